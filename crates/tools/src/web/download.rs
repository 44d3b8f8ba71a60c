//! Getting one address. Each hop is resolved once and checked, and the connection goes to what was checked.

use std::net::SocketAddr;

use engine::ToolError;
use mime::Mime;
use reqwest::header::{ACCEPT, CONTENT_TYPE, LOCATION};
use reqwest::{Response, StatusCode};
use url::{Host, Url};

use super::http::{self, Body};
use super::reach::{Reach, Route};

pub const LARGEST: usize = 5 << 20;
const MOST_REDIRECTS: usize = 10;

pub struct Download {
    /// After redirects.
    pub url: Url,
    pub status: StatusCode,
    pub media_type: Option<Mime>,
    pub body: Body,
}

pub async fn get(reach: &Reach, mut url: Url) -> Result<Download, ToolError> {
    for _ in 0..=MOST_REDIRECTS {
        if !http::is_web(&url) {
            return Err(ToolError::new(format!("Only http and https addresses are fetched, not {}:.", url.scheme())));
        }
        let response = send(&url, reach.route(&url, resolve(&url).await)?).await?;
        let header = |name| response.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
        let status = response.status();
        if let Some(location) = header(LOCATION).filter(|_| status.is_redirection()) {
            let broken = |cause| ToolError::new(format!("{url} redirects to a broken address ({cause}). Try another."));
            url = url.join(&location).map_err(broken)?;
        } else {
            let media_type = header(CONTENT_TYPE).and_then(|value| value.parse().ok());
            return Ok(Download { url, status, media_type, body: http::body(response, LARGEST).await? });
        }
    }
    Err(ToolError::new(format!(
        "It redirects more than {MOST_REDIRECTS} times, and may want cookies. Try another source."
    )))
}

async fn resolve(url: &Url) -> Vec<SocketAddr> {
    let port = url.port_or_known_default().unwrap_or_default();
    match url.host() {
        Some(Host::Ipv4(address)) => vec![(address, port).into()],
        Some(Host::Ipv6(address)) => vec![(address, port).into()],
        Some(Host::Domain(name)) => tokio::net::lookup_host((name, port)).await.into_iter().flatten().collect(),
        None => Vec::new(),
    }
}

pub(super) async fn send(url: &Url, route: Route) -> Result<Response, ToolError> {
    // This holds with a proxy too, since NO_PROXY may exempt the host.
    let pinned = http::builder(url).resolve_to_addrs(url.host_str().unwrap_or_default(), &route.addresses);
    let client = http::build(if route.by_proxy { pinned } else { pinned.no_proxy() }).await?;
    let request = client.get(url.clone()).header(ACCEPT, "text/html, */*;q=0.9");
    request.send().await.map_err(|cause| http::unreachable(url, &cause))
}
