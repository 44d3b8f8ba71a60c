//! The wire: connections, redirects, limits of time and size, and conditional requests.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::Duration;

use parking_lot::Mutex;
use reqwest::header::{AUTHORIZATION, ETAG, HeaderMap, HeaderValue, IF_NONE_MATCH, LOCATION};
use reqwest::{Client, Method, Response, StatusCode, redirect};
use serde_json::Value;
use tokio::sync::OnceCell;
use url::{Host, Url};

use crate::address::Kind;
use crate::error::{Error, ErrorKind};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// A merge in a large repository takes long, and so does a large log.
const TIMEOUT: Duration = Duration::from_secs(120);
const MAX_REDIRECTS: usize = 5;
const MAX_ANSWER_BYTES: usize = 16 << 20;
const MAX_REMEMBERED_BYTES: usize = 32 << 20;

/// One forge, and the token for it.
#[derive(Clone)]
pub(crate) struct Wire {
    pub kind: Kind,
    /// The token goes to this origin and to no other.
    pub root: Url,
    token: Option<String>,
    headers: HeaderMap,
}

#[derive(Clone)]
pub(crate) struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

/// How far a redirect may lead.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    Forge,
    /// Logs lie in a store of their own, at an address that is signed and so needs no token.
    Anywhere,
}

impl Wire {
    pub fn new(kind: Kind, root: Url, token: Option<&str>) -> Result<Self, Error> {
        let token = token.map(|token| token.trim_start_matches('\u{feff}').trim()).filter(|token| !token.is_empty());
        let mut headers = HeaderMap::new();
        if let Some(token) = token {
            let scheme = kind.auth_scheme();
            let value = HeaderValue::from_str(&format!("{scheme} {token}")).ok();
            let mut value = value.filter(|_| token.bytes().all(|byte| byte.is_ascii_graphic())).ok_or_else(|| {
                let message = format!("The {kind} token holds a space or a sign that no token has. Copy it again.");
                Error::new(ErrorKind::Token, message)
            })?;
            value.set_sensitive(true);
            headers.insert(AUTHORIZATION, value);
        }
        for &(name, value) in kind.headers() {
            headers.insert(name, HeaderValue::from_static(value));
        }
        Ok(Self { kind, root, token: token.map(Into::into), headers })
    }

    /// Such as "GitLab at gitlab.com".
    pub fn name(&self) -> String {
        format!("{} at {}", self.kind, self.root.authority())
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    /// For text that the forge sent, which may repeat what it was sent.
    pub fn redact(&self, text: &str) -> String {
        self.token.as_ref().map_or_else(|| text.into(), |token| text.replace(token, "[token]"))
    }

    /// The whole answer, whatever its status. What has not changed since it was last read is not sent again.
    pub async fn ask(&self, method: Method, url: Url, body: Option<&Value>) -> Result<Reply, Error> {
        let is_read = method == Method::GET;
        let known = if is_read { Remembered::with(|all| all.replies.get(&url).cloned()) } else { None };
        let tag = known.as_ref().and_then(|known| known.headers.get(ETAG));
        let response = self.send(method, url.clone(), body, tag, Reach::Forge).await?;
        if let Some(known) = known.filter(|_| response.status() == StatusCode::NOT_MODIFIED) {
            return Ok(known);
        }
        let reply = self.read(response).await?;
        if is_read && reply.status == StatusCode::OK && reply.headers.contains_key(ETAG) {
            Remembered::with(|all| all.add(url, reply.clone()));
        }
        Ok(reply)
    }

    pub async fn send(
        &self,
        method: Method,
        mut url: Url,
        body: Option<&Value>,
        tag: Option<&HeaderValue>,
        reach: Reach,
    ) -> Result<Response, Error> {
        let mut has_left = false;
        for _ in 0..=MAX_REDIRECTS {
            let mut request = client(&url).await?.request(method.clone(), url.clone());
            if !has_left {
                request = request.headers(self.headers.clone());
            }
            if let Some(tag) = tag {
                request = request.header(IF_NONE_MATCH, tag);
            }
            if let Some(body) = body {
                request = request.json(body);
            }
            let response = request.send().await.map_err(|error| self.down(error))?;
            let place = response.headers().get(LOCATION).filter(|_| response.status().is_redirection());
            let Some(next) = place.and_then(|place| url.join(place.to_str().ok()?).ok()) else {
                return Ok(response);
            };
            has_left |= next.origin() != self.root.origin();
            let is_as_safe = next.scheme() == "https" || next.scheme() == url.scheme();
            if has_left && !(reach == Reach::Anywhere && is_as_safe) {
                let (name, place) = (self.name(), self.redact(&next.origin().ascii_serialization()));
                let message = format!("{name} redirects to {place}. If the forge has moved there, set its base_url.");
                return Err(Error::new(ErrorKind::Refused, message));
            }
            url = next;
        }
        Err(Error::new(ErrorKind::Unreadable, format!("{} redirects in a circle. Check its base_url.", self.name())))
    }

    pub async fn read(&self, mut response: Response) -> Result<Reply, Error> {
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| self.down(error))? {
            if body.len() + chunk.len() > MAX_ANSWER_BYTES {
                let (name, limit) = (self.name(), MAX_ANSWER_BYTES >> 20);
                let message = format!("{name} sent an answer of more than {limit} MB. Check its base_url.");
                return Err(Error::new(ErrorKind::Unreadable, message));
            }
            body.extend_from_slice(&chunk);
        }
        Ok(Reply { status: response.status(), headers: std::mem::take(response.headers_mut()), body })
    }

    pub fn down(&self, error: reqwest::Error) -> Error {
        let cause = root_cause(&error.without_url());
        let message = format!("{} cannot be reached: {cause}. Check the network and its address.", self.name());
        Error::new(ErrorKind::Down, message)
    }
}

/// Answers with an ETag, for the whole process. The forge vouches for each anew, to whichever token asks.
#[derive(Default)]
struct Remembered {
    replies: HashMap<Url, Reply>,
    bytes: usize,
}

impl Remembered {
    fn with<T>(use_it: impl FnOnce(&mut Self) -> T) -> T {
        static ALL: LazyLock<Mutex<Remembered>> = LazyLock::new(Mutex::default);
        use_it(&mut ALL.lock())
    }

    fn add(&mut self, url: Url, reply: Reply) {
        // With an allowance for the headers.
        let size = |reply: &Reply| reply.body.len() + 4096;
        if self.bytes + size(&reply) > MAX_REMEMBERED_BYTES {
            *self = Self::default();
        }
        self.bytes += size(&reply);
        self.bytes -= self.replies.insert(url, reply).as_ref().map_or(0, size);
    }
}

fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

/// One for each kind of address, built when first needed.
async fn client(url: &Url) -> Result<&'static Client, Error> {
    static CLIENTS: [[OnceCell<Client>; 2]; 2] = [const { [const { OnceCell::const_new() }; 2] }; 2];
    let is_tls = url.scheme() == "https";
    let is_local = match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    };
    let build = || async move {
        let mut builder = Client::builder()
            .user_agent(concat!("workcenter/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(TIMEOUT)
            .redirect(redirect::Policy::none());
        if is_local {
            // Connecting costs nothing here, and a kept connection would die with the runtime that opened it.
            builder = builder.no_proxy().pool_max_idle_per_host(0);
        }
        if !is_tls {
            // Loading the system's certificates takes time, and fails on a machine that has none.
            builder = builder.tls_certs_only([]);
        }
        let built = tokio::task::spawn_blocking(|| builder.build().map_err(|error| root_cause(&error))).await;
        built.unwrap_or_else(|error| Err(error.to_string())).map_err(|cause| {
            let advice = "Check that the system's CA certificates are installed";
            Error::new(ErrorKind::Refused, format!("No connection can be prepared: {cause}. {advice}."))
        })
    };
    CLIENTS[usize::from(is_tls)][usize::from(is_local)].get_or_try_init(build).await
}
