//! Which addresses WebFetch may connect to. Nothing here touches the network.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use engine::ToolError;
use serde::Deserialize;
use url::{Host, Url};

/// An entry of `allow_hosts`. With no port it stands for every port.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct AllowedHost {
    host: Host,
    port: Option<u16>,
}

impl TryFrom<String> for AllowedHost {
    type Error = &'static str;

    fn try_from(given: String) -> Result<Self, Self::Error> {
        const FORM: &str = "it must be one host with or without a port, such as wiki.internal or localhost:3000";
        let given = given.trim();
        if let Ok(address) = given.parse() {
            return Ok(Self { host: Host::Ipv6(address), port: None });
        }
        let (host, port) = match given.rsplit_once(':').filter(|_| !given.ends_with(']')) {
            Some((host, port)) => (host, Some(port.parse().map_err(|_| FORM)?)),
            None => (given, None),
        };
        let host = Host::parse(host.trim_end_matches('.')).ok().filter(|_| !given.contains('*')).ok_or(FORM)?;
        Ok(Self { host, port })
    }
}

impl AllowedHost {
    fn covers(&self, url: &Url) -> bool {
        let host = url.host_str().and_then(|host| Host::parse(host.trim_end_matches('.')).ok());
        host.as_ref() == Some(&self.host) && (self.port.is_none() || self.port == url.port_or_known_default())
    }
}

#[derive(Debug, Clone, Default)]
pub struct Reach {
    pub allowed: Vec<AllowedHost>,
    pub use_proxy: bool,
}

#[derive(Debug, PartialEq)]
pub struct Route {
    /// The only addresses that a direct connection may use.
    pub addresses: Vec<SocketAddr>,
    pub by_proxy: bool,
}

impl Reach {
    /// `addresses` is all that the host of `url` resolved to.
    pub fn route(&self, url: &Url, addresses: Vec<SocketAddr>) -> Result<Route, ToolError> {
        let host = url.host_str().unwrap_or_default();
        let is_inward = addresses.iter().any(|address| !is_public(address.ip()));
        if is_inward && !self.allowed.iter().any(|allowed| allowed.covers(url)) {
            let entry = url.port().map_or(host.to_owned(), |port| format!("{host}:{port}"));
            return Err(ToolError::new(format!(
                "{host} is not a public address, so it was not fetched. Only the user can allow it, by adding \
                 \"{entry}\" to allow_hosts under [web] in config.toml."
            )));
        } else if addresses.is_empty() && !self.use_proxy {
            return Err(ToolError::new(format!(
                "The name {host} was not found. Check it. If this network needs a proxy, the user can set \
                 use_proxy = true under [web] in config.toml."
            )));
        }
        Ok(Route { addresses, by_proxy: self.use_proxy && !is_inward })
    }
}

pub fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let is_special = matches!(
        address.octets(),
        // This network, carrier NAT, protocol assignments, 6to4 relays, benchmarks, and multicast and above.
        [0, ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [192, 88, 99, _] | [198, 18..=19, ..] | [224..=255, ..]
    );
    !(is_special
        || address.is_loopback()
        || address.is_private()
        || address.is_link_local()
        || address.is_documentation())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let carried = |high: u16, low: u16| is_public_v4(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)));
    match address.segments() {
        // NAT64 and 6to4 lead to the IPv4 address that they carry.
        [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => carried(high, low),
        // Protocol assignments, Teredo among them, and documentation.
        [0x2001, 0..=0x1ff | 0xdb8, ..] | [0x3fff, 0..=0xfff, ..] => false,
        [first, ..] => (0x2000..=0x3fff).contains(&first),
    }
}
