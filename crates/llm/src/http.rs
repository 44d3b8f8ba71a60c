//! Reaching a provider over HTTP, and saying in words what went wrong.

use std::time::Duration;

use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use reqwest::{Method, RequestBuilder, Response, redirect};
use serde_json::Value;
use tokio::sync::OnceCell;
use url::{Host, Url};

use crate::refusal::{self, header};
use crate::{Endpoint, Error, ErrorKind, Key, Protocol, endpoint};

/// Long enough for a resolver to give up on its first name server, which takes five seconds.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const ANTHROPIC_VERSION: &str = "2026-10-21";
/// How much of a body that is not a stream is read to learn why.
pub(crate) const MAX_ERROR_BYTES: usize = 64 * 1024;
const ERROR_BODY_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_QUOTED_CHARACTERS: usize = 600;
/// A shorter key is a placeholder for a local server, and hiding it would garble ordinary words.
const SHORTEST_SECRET: usize = 4;

/// A checked endpoint.
#[derive(Debug)]
pub(crate) struct Provider {
    pub name: String,
    root: Url,
    headers: HeaderMap,
    key: Option<Key>,
}

impl Provider {
    pub(crate) fn new(endpoint: &Endpoint) -> Result<Self, Error> {
        let name = endpoint.provider.clone();
        let root = endpoint::api_root(&endpoint.base_url, endpoint.protocol)?;
        let key = endpoint.key.clone().filter(|key| !key.expose().is_empty());
        let mut headers = HeaderMap::new();
        if let Some(key) = &key {
            headers.insert(AUTHORIZATION, secret_header(&name, &format!("Bearer {}", key.expose()))?);
        }
        match endpoint.protocol {
            Protocol::Anthropic => {
                headers.insert("anthropic-version", HeaderValue::from_static(ANTHROPIC_VERSION));
                // Compatible servers may know only the header of Anthropic's earlier version.
                if let Some(key) = key.as_ref().filter(|_| root.host_str() != Some("api.anthropic.com")) {
                    headers.insert("x-api-key", secret_header(&name, key.expose())?);
                }
            }
            Protocol::OpenaiResponses | Protocol::OpenaiChat => {}
        }
        Ok(Self { name, root, headers, key })
    }

    pub(crate) fn host(&self) -> &str {
        self.root.host_str().unwrap_or_default()
    }

    pub(crate) fn url(&self, operation: &str) -> Url {
        let mut url = self.root.clone();
        url.set_path(&format!("{}/{operation}", self.root.path()));
        url
    }

    /// Without the query, which may hold a secret.
    pub(crate) fn address(&self) -> String {
        self.quote(&self.root[..url::Position::AfterPath])
    }

    pub(crate) async fn request(&self, method: Method, url: Url) -> Result<RequestBuilder, Error> {
        Ok(shared_client(&self.root).await?.request(method, url).headers(self.headers.clone()))
    }

    /// Gives a response only if its status is a success.
    pub(crate) async fn send(&self, request: RequestBuilder) -> Result<Response, Error> {
        let mut response = request.send().await.map_err(|error| self.transport_error(error))?;
        if response.status().is_success() {
            return Ok(response);
        }
        let mut body = Vec::new();
        // The status is enough to go on if the body never comes.
        let _ = tokio::time::timeout(ERROR_BODY_TIMEOUT, read_into(&mut body, &mut response, MAX_ERROR_BYTES)).await;
        Err(self.refusal(response.status().as_u16(), response.headers(), &String::from_utf8_lossy(&body)))
    }

    pub(crate) fn transport_error(&self, error: reqwest::Error) -> Error {
        let (name, never_connected) = (&self.name, error.is_connect());
        let cause = self.quote(&root_cause(&error.without_url()));
        if never_connected {
            let advice = "Check that the server is running, and its base URL and your network";
            Error::new(ErrorKind::Unreachable, format!("Cannot reach {name} at {}: {cause}. {advice}.", self.address()))
        } else {
            Error::new(ErrorKind::Broken, format!("The connection to {name} broke: {cause}.")).charged()
        }
    }

    /// An error object that came inside a 200.
    pub(crate) fn failure(&self, error: &Value) -> Error {
        self.explain(refusal::classify(None, error), "", &refusal::words(error))
    }

    /// A 200 whose body is not what was asked for. `wanted` names what that was.
    pub(crate) fn unexpected(&self, body: &[u8], wanted: &str) -> Error {
        let (name, address) = (&self.name, self.address());
        let body = String::from_utf8_lossy(body);
        if is_page(&body) {
            let message = format!("{name} sent a web page instead of {wanted}. Check that {address} is its API.");
            return Error::new(ErrorKind::NotFound, message);
        }
        let Ok(payload) = serde_json::from_str::<Value>(&body) else {
            return Error::new(ErrorKind::Broken, format!("{name} ended its answer without {wanted}.")).charged();
        };
        if let Some(error) = refusal::error_in(&payload) {
            return self.failure(error);
        }
        let message =
            format!("{name} sent other JSON instead of {wanted}. Check its protocol and base URL, {address}.");
        Error::new(ErrorKind::Invalid, message).charged()
    }

    fn refusal(&self, status: u16, headers: &HeaderMap, body: &str) -> Error {
        let plain = if is_page(body) { Value::Null } else { body.into() };
        let payload = serde_json::from_str(body).unwrap_or(plain);
        // Some servers wrap the error in a list.
        let payload = payload.get(0).unwrap_or(&payload);
        let error = refusal::error_in(payload).unwrap_or(payload);
        let words = match header(headers, "location") {
            Some(place) if (300..400).contains(&status) => format!("it redirects to {place}, which is not followed"),
            _ => refusal::words(error),
        };
        let request_id = header(headers, "request-id").or(header(headers, "x-request-id"));
        let request_id = request_id.map(|id| format!(", request {}", self.quote(id))).unwrap_or_default();
        let kind = refusal::classify(Some(status), error);
        Error {
            kind: refusal::heed_retry_hint(kind, headers),
            retry_after: refusal::retry_after(headers),
            // A gateway that gave up waiting does not stop the model behind it.
            maybe_charged: matches!(status, 504 | 524),
            ..self.explain(kind, &format!(" (HTTP {status}{request_id})"), &words)
        }
    }

    fn explain(&self, kind: ErrorKind, reference: &str, words: &str) -> Error {
        let (what, way_out) = match kind {
            ErrorKind::Key if self.key.is_none() => ("needs a key", " Set one for this provider.".into()),
            ErrorKind::Key => ("refused the key", " Check the key and what it may use, or set a new one.".into()),
            ErrorKind::Billing => ("wants payment", " Add credit or raise the spending limit there.".into()),
            ErrorKind::RateLimit => ("is limiting requests", String::new()),
            ErrorKind::Overflow => {
                ("found the prompt too long", " Check that context_window matches the model's real window.".into())
            }
            ErrorKind::NotFound => {
                ("has no such model or address", format!(" Check the model, the protocol and {}.", self.address()))
            }
            ErrorKind::Invalid => ("refused the request", String::new()),
            ErrorKind::Server | ErrorKind::Unreachable | ErrorKind::Broken | ErrorKind::Idle => {
                ("had a fault", String::new())
            }
        };
        let words = self.quote(words);
        let separator = if words.is_empty() { "" } else { ": " };
        Error::new(kind, format!("{} {what}{reference}{separator}{}.{way_out}", self.name, words.trim_end_matches('.')))
    }

    /// Someone else's words as one short line. The key goes before the line is cut, so that no part of it is left.
    fn quote(&self, words: &str) -> String {
        let words = match &self.key {
            Some(key) if key.expose().len() >= SHORTEST_SECRET => words.replace(key.expose(), "[key]"),
            _ => words.to_owned(),
        };
        let pieces = words.split(|c: char| c.is_whitespace() || c.is_control()).filter(|piece| !piece.is_empty());
        pieces.collect::<Vec<_>>().join(" ").chars().take(MAX_QUOTED_CHARACTERS).collect()
    }
}

/// Stops early once `body` is longer than `limit`.
pub(crate) async fn read_into(body: &mut Vec<u8>, response: &mut Response, limit: usize) -> reqwest::Result<()> {
    while body.len() <= limit
        && let Some(chunk) = response.chunk().await?
    {
        body.extend_from_slice(&chunk);
    }
    Ok(())
}

fn secret_header(provider: &str, value: &str) -> Result<HeaderValue, Error> {
    let mut header = HeaderValue::from_str(value).ok().filter(|_| value.is_ascii()).ok_or_else(|| {
        let cause = "holds a line break or another character that no key has";
        Error::new(ErrorKind::Key, format!("The key for {provider} {cause}. Copy it and set it again."))
    })?;
    header.set_sensitive(true);
    Ok(header)
}

fn is_page(body: &str) -> bool {
    body.trim_start().starts_with('<')
}

fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

/// One client, and so one pool of connections, for each kind of address. Each is built when first needed.
async fn shared_client(url: &Url) -> Result<&'static reqwest::Client, Error> {
    static CLIENTS: [[OnceCell<reqwest::Client>; 2]; 2] = [const { [const { OnceCell::const_new() }; 2] }; 2];
    let (is_tls, is_local) = (url.scheme() == "https", is_local(url));
    let build = || async move {
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!("workcenter/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(CONNECT_TIMEOUT)
            // A redirect would carry the key and the prompt to a place that the user never named.
            .redirect(redirect::Policy::none());
        if is_local {
            builder = builder.no_proxy();
        }
        if !is_tls {
            // Loading the system's certificates takes time, and fails on a machine that has none.
            builder = builder.tls_certs_only([]);
        }
        let built = tokio::task::spawn_blocking(|| builder.build().map_err(|error| root_cause(&error))).await;
        built.unwrap_or_else(|error| Err(error.to_string())).map_err(|cause| {
            let advice = "Check that the system's CA certificates are installed";
            Error::new(ErrorKind::Invalid, format!("Cannot prepare a connection: {cause}. {advice}."))
        })
    };
    CLIENTS[usize::from(is_tls)][usize::from(is_local)].get_or_try_init(build).await
}

fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback() || address.is_unspecified(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_counts_as_local() {
        let local = |host: &str| is_local(&Url::parse(&format!("http://{host}:8080")).unwrap());
        assert!(["localhost", "LOCALHOST", "127.0.0.1", "127.1.2.3", "[::1]", "0.0.0.0"].into_iter().all(local));
        assert!(!["localhost.example", "192.0.2.1", "a.example"].into_iter().any(local));
    }

    #[test]
    fn anthropic_itself_gets_the_key_once_and_debug_output_never_does() {
        let key = Some(Key::new("sk-secret".into()));
        let base_url = "https://api.anthropic.com".into();
        let provider =
            Provider::new(&Endpoint { provider: "a".into(), base_url, protocol: Protocol::Anthropic, key }).unwrap();
        assert_eq!(provider.headers.keys().collect::<Vec<_>>(), ["authorization", "anthropic-version"]);
        assert!(!format!("{provider:?}").contains("secret"));
    }
}
