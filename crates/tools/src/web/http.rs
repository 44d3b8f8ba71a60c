//! HTTP clients, and reading an answer within limits.

use std::error::Error;
use std::time::Duration;

use engine::{Abort, ToolError};
use reqwest::{Client, ClientBuilder, RequestBuilder, Response, redirect};
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::{Host, Url};

use super::key::Key;
use super::presentation::one_line;
use super::reach;

pub fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// It follows no redirect, which could carry a key elsewhere or lead to an address that nobody checked.
pub fn builder(url: &Url) -> ClientBuilder {
    let builder = Client::builder()
        .user_agent(concat!("workcenter/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(15))
        .redirect(redirect::Policy::none());
    // Loading the system's certificates takes time, and fails on a machine that has none.
    if url.scheme() == "https" { builder } else { builder.tls_certs_only([]) }
}

pub async fn build(builder: ClientBuilder) -> Result<Client, ToolError> {
    let built = tokio::task::spawn_blocking(|| builder.build()).await.map_err(ToolError::new)?;
    built.map_err(|cause| ToolError::new(format!("No connection can be prepared: {}.", root_cause(&cause))))
}

/// For an address that the user configured. The environment's proxy applies unless it is plainly a local one.
pub async fn client(url: &Url) -> Result<Client, ToolError> {
    let is_local = match url.host() {
        Some(Host::Ipv4(address)) => !reach::is_public(address.into()),
        Some(Host::Ipv6(address)) => !reach::is_public(address.into()),
        host => host == Some(Host::Domain("localhost")),
    };
    build(if is_local { builder(url).no_proxy() } else { builder(url) }).await
}

/// The innermost error says what happened. The outer ones only repeat the address.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}

pub fn unreachable(url: &Url, cause: &(dyn Error + 'static)) -> ToolError {
    let origin = url.origin().ascii_serialization();
    ToolError::new(format!("The request to {origin} failed: {}. Check the address, or try later.", root_cause(cause)))
}

pub struct Body {
    pub bytes: Vec<u8>,
    /// There was more than the limit.
    pub cut: bool,
}

pub async fn body(mut response: Response, limit: usize) -> Result<Body, ToolError> {
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|cause| unreachable(response.url(), &cause))? {
        let room = limit - bytes.len();
        bytes.extend_from_slice(&chunk[..chunk.len().min(room)]);
        if chunk.len() > room {
            return Ok(Body { bytes, cut: true });
        }
    }
    Ok(Body { bytes, cut: false })
}

/// Asks a service that answers in JSON. `denied` is what a 401 or 403 may mean.
pub(super) async fn ask<T: DeserializeOwned>(
    request: RequestBuilder,
    key: &Key,
    limit: usize,
    denied: &str,
) -> Result<T, ToolError> {
    let (client, request) = request.header("accept", "application/json").build_split();
    let request =
        request.map_err(|_| ToolError::new(format!("The key is not one line of text, so {}", key.advice())))?;
    let url = request.url().clone();
    let response = client.execute(request).await.map_err(|cause| unreachable(&url, &cause))?;
    let (status, origin) = (response.status(), url.origin().ascii_serialization());
    let Body { bytes, cut } = body(response, limit).await?;
    if status.is_success() {
        return serde_json::from_slice(&bytes).map_err(|_| {
            let fault = if cut { format!("is over {} MiB", limit >> 20) } else { "is not what its API gives".into() };
            ToolError::new(format!("The answer of {origin} {fault}. Go on without it, and {}", key.advice()))
        });
    }
    let json: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    let places = ["/error/message", "/error/detail", "/detail/error", "/detail", "/error", "/message"];
    let said = places.iter().find_map(|place| json.pointer(place)?.as_str());
    let said = said.map(|said| format!(": {}", one_line(&key.redact(said), 400))).unwrap_or_default();
    let advice = match status.as_u16() {
        400 | 422 => "Change the request.".into(),
        429 | 500.. => "Try once more later.".into(),
        401 | 403 => format!("{denied} Go on without it, and {}", key.advice()),
        _ => format!("Go on without it, and {}", key.advice()),
    };
    Err(ToolError::new(format!("{origin} answered {status}{}. {advice}", said.trim_end_matches('.'))))
}

/// Drops `work`, and so its connection, at a stop or when the time is up.
pub async fn within<T>(
    time: Duration,
    abort: &Abort,
    work: impl Future<Output = Result<T, ToolError>>,
) -> Result<T, ToolError> {
    let late = |_| ToolError::new(format!("There was no whole answer within {} seconds. Try later.", time.as_secs()));
    abort.run_until_cancelled(tokio::time::timeout(time, work)).await.ok_or_else(crate::stopped)?.map_err(late)?
}
