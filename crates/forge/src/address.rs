//! Which forge, and which project on it, an address names.

use std::fmt;

use percent_encoding::percent_decode_str;
use serde::Deserialize;
use url::Url;

use crate::error::{Error, ErrorKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Github,
    Gitlab,
    #[serde(alias = "forgejo")]
    Gitea,
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Github => "GitHub",
            Self::Gitlab => "GitLab",
            Self::Gitea => "Gitea",
        })
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct Address {
    /// In lower case.
    pub host: String,
    /// `None` for the usual port of HTTP or HTTPS.
    pub port: Option<u16>,
    /// HTTP or HTTPS, so that the port and the start of the path are those of the forge's pages.
    pub is_web: bool,
    /// `owner/name`, which may be nested on GitLab, after the forge's own sub-path if it has one.
    pub path: String,
    pub password: Option<String>,
}

impl fmt::Debug for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, port, is_web, path, password } = self;
        let mut fields = formatter.debug_struct("Address");
        fields.field("host", host).field("port", port).field("is_web", is_web).field("path", path);
        fields.field("password", &password.as_ref().map(|_| "hidden")).finish()
    }
}

impl Address {
    /// Takes any form that Git takes. `None` for a local path.
    pub fn of_remote(url: &str) -> Option<Self> {
        let url = url.trim();
        if url.contains("://") {
            return Self::of_url(&Url::parse(url).ok()?);
        }
        let after_brackets = url.find("]:").unwrap_or(0);
        let (host, path) = url.split_at(after_brackets + url[after_brackets..].find(':')?);
        // A slash before the colon makes it a path, one letter is a drive, and two colons name a remote helper.
        if host.contains(['/', '\\']) || host.len() < 2 || path.starts_with("::") {
            return None;
        }
        // Git also takes a port inside the brackets: [git@host:2222]:owner/name.
        let inside = host.strip_prefix('[').and_then(|host| host.strip_suffix(']'));
        let host = inside.filter(|inside| inside.matches(':').count() < 2).unwrap_or(host);
        Self::of_url(&Url::parse(&format!("ssh://{host}/{}", &path[1..])).ok()?)
    }

    /// Only if the whole text is the address of one issue.
    pub fn of_issue(url: &str) -> Option<(Self, u64)> {
        let url = Some(url.trim()).filter(|url| !url.contains(char::is_whitespace))?;
        let mut address = Self::of_url(&Url::parse(url).ok()?).filter(|address| address.is_web)?;
        let (rest, number) = address.path.rsplit_once('/')?;
        let number = number.parse().ok().filter(|number| *number > 0)?;
        let project = ["/-/issues", "/-/work_items", "/issues"].iter().find_map(|end| rest.strip_suffix(end))?;
        address.path = Some(project).filter(|project| project.contains('/'))?.into();
        Some((address, number))
    }

    /// The kind and the base URL, where the host's name tells them.
    pub fn known(&self) -> Option<(Kind, String)> {
        let host = web_host(&self.host);
        let kind = match (host, host.split_once('.')?.0) {
            _ if host.ends_with(".ghe.com") => Kind::Github,
            (_, "github") => Kind::Github,
            (_, "gitlab") => Kind::Gitlab,
            ("codeberg.org", _) | (_, "gitea" | "forgejo") => Kind::Gitea,
            _ => return None,
        };
        let port = self.port.filter(|_| self.is_web).map(|port| format!(":{port}")).unwrap_or_default();
        Some((kind, format!("https://{host}{port}")))
    }

    /// The project's path, if it lies on the forge at this base URL.
    pub fn on(&self, base_url: &str) -> Option<String> {
        let site = site(base_url).ok()?;
        if site.host_str()? != web_host(&self.host) || (self.is_web && self.port != site.port()) {
            return None;
        }
        let prefix = format!("{}/", decoded(site.path())?.trim_matches('/'));
        let below = self.path.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(&prefix));
        let path = match below {
            // SSH knows nothing of the sub-path that the pages are served under.
            _ if prefix == "/" || !self.is_web => &self.path,
            Some((_, path)) => path,
            None => return None,
        };
        path.contains('/').then(|| path.into())
    }

    fn of_url(url: &Url) -> Option<Self> {
        let is_web = matches!(url.scheme(), "http" | "https");
        if !is_web && !matches!(url.scheme(), "ssh" | "git" | "git+ssh" | "ssh+git") {
            return None;
        }
        let path = decoded(url.path())?;
        let path = path.trim_matches('/');
        let path = path.strip_suffix(".git").unwrap_or(path).trim_end_matches('/');
        Some(Self {
            host: url.host_str().filter(|host| !host.is_empty())?.to_lowercase(),
            port: url.port(),
            is_web,
            path: Some(path).filter(|path| !path.is_empty())?.into(),
            password: url.password().and_then(decoded),
        })
    }
}

/// Where a forge's pages are, from a base URL that may have been typed as that of its API.
pub(crate) fn site(base_url: &str) -> Result<Url, Error> {
    // The address is not repeated, since it may hold a password.
    let refusal = || {
        let message = "A forge's base_url is a web address with no user, password or query. \
            Write it like https://git.example.org.";
        Error::new(ErrorKind::Refused, message)
    };
    let typed = base_url.trim();
    let whole = if typed.contains("://") { typed.into() } else { format!("https://{typed}") };
    let mut url = Url::parse(&whole).map_err(|_| refusal())?;
    let is_plain = url.username().is_empty() && url.password().is_none() && url.query().is_none();
    if !matches!(url.scheme(), "http" | "https") || !is_plain {
        return Err(refusal());
    }
    let path = url.path().trim_end_matches('/');
    let path =
        ["/api/v1", "/api/v3", "/api/v4"].iter().find_map(|end| path.strip_suffix(end)).unwrap_or(path).to_owned();
    let host = web_host(url.host_str().ok_or_else(refusal)?).to_owned();
    url.set_host(Some(&host)).map_err(|_| refusal())?;
    url.set_path(&path);
    url.set_fragment(None);
    Ok(url)
}

/// The hosted forges serve their API, and SSH on port 443, under other names than their pages.
fn web_host(host: &str) -> &str {
    match host {
        "api.github.com" | "ssh.github.com" | "www.github.com" => "github.com",
        "altssh.gitlab.com" | "www.gitlab.com" => "gitlab.com",
        _ => host.strip_prefix("api.").filter(|rest| rest.ends_with(".ghe.com")).unwrap_or(host),
    }
}

fn decoded(text: &str) -> Option<String> {
    percent_decode_str(text).decode_utf8().ok().map(Into::into)
}
