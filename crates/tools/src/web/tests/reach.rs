//! The rule for addresses as a pure function. Nothing here opens a connection or looks up a name.

use std::net::SocketAddr;

use url::{Host, Url};

use super::{refused, settings};
use crate::web::Web;
use crate::web::reach::{Reach, is_public};

/// Whether the request would go by the proxy, if the host of `url` resolved to `addresses`.
fn route(toml: &str, url: &str, addresses: &[&str]) -> Result<bool, String> {
    let web: Web = settings(toml).unwrap();
    let addresses = addresses.iter().map(|address| SocketAddr::new(address.parse().unwrap(), 80)).collect();
    let reach = Reach { allowed: web.allow_hosts, use_proxy: web.use_proxy };
    reach.route(&Url::parse(url).unwrap(), addresses).map(|route| route.by_proxy).map_err(|error| error.text)
}

#[test]
fn only_global_addresses_are_public() {
    let inward = "0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 100.127.255.255 127.0.0.1 127.255.0.3 169.254.1.1 172.16.0.1 \
        172.31.255.255 192.0.0.8 192.0.2.1 192.168.1.1 198.18.0.1 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 \
        255.255.255.255 :: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 \
        64:ff9b:1::1 100::1 2001::1 2001:db8::1 2002:7f00:1:: 3fff::1 fc00::1 fd12::1 fe80::1 fec0::1 ff02::1";
    let outward = "9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.0.1 172.32.0.1 223.255.255.254 \
        ::ffff:11.0.0.1 64:ff9b::11.0.0.1 2001:200::1 2002:b00:1:: 2a00::1";
    for (addresses, public) in [(inward, false), (outward, true)] {
        for address in addresses.split(' ') {
            assert_eq!(is_public(address.parse().unwrap()), public, "{address}");
        }
    }
}

#[test]
fn other_spellings_of_an_address_are_that_address() {
    for host in ["2130706433", "0x7f.1", "0177.0.0.1", "127.1", "a.example@127.0.0.1", "１２７.0.0.1"] {
        let url = Url::parse(&format!("http://{host}/")).unwrap();
        assert!(matches!(url.host(), Some(Host::Ipv4(address)) if !is_public(address.into())), "{host}");
    }
}

#[test]
fn one_inward_address_among_those_of_a_name_refuses_it() {
    assert_eq!(route("", "http://a.example", &["11.0.0.1", "2a00::1"]), Ok(false));
    refused(route("", "http://a.example:81", &["11.0.0.1", "10.0.0.1"]), "\"a.example:81\" to allow_hosts");
    refused(route("", "http://a.example", &[]), "not found");
}

#[test]
fn an_entry_allows_that_host_and_port_and_nothing_like_it() {
    let toml = r#"allow_hosts = ["Wiki.Internal", " localhost:3000", "::1", "[fd12::1]:443", "文档.example"]"#;
    let allowed = |url| route(toml, url, &["10.0.0.1"]).is_ok();
    for url in [
        "https://wiki.internal.:8",
        "http://LOCALHOST:3000",
        "http://[::1]:9",
        "https://[fd12::1]",
        "http://文档.example",
    ] {
        assert!(allowed(url), "{url}");
    }
    for url in ["http://a.wiki.internal", "http://wiki.internal@a.example", "http://localhost", "http://[fd12::1]"] {
        assert!(!allowed(url), "{url}");
    }
    for entry in ["", "*.internal", "http://wiki.internal", "wiki.internal/a", "10.0.0.0/8", "a:99999"] {
        refused(settings::<Web>(&format!("allow_hosts = [{entry:?}]")), "one host");
    }
}

#[test]
fn a_proxy_is_used_only_by_choice_and_lifts_no_refusal() {
    let toml = "use_proxy = true\nallow_hosts = ['wiki.internal']";
    assert_eq!(route(toml, "http://a.example", &["11.0.0.1"]), Ok(true));
    assert_eq!(route(toml, "http://a.example", &[]), Ok(true));
    assert_eq!(route(toml, "http://wiki.internal", &["10.0.0.1"]), Ok(false));
    refused(route(toml, "http://a.example", &["10.0.0.1"]), "not a public address");
}
