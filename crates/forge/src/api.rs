//! One project's corner of a forge's API: its addresses, its JSON and its pages.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};
use reqwest::Method;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use crate::address::{Kind, site};
use crate::error::{Error, ErrorKind};
use crate::http::{Reply, Wire};

const MAX_PAGES: usize = 30;
/// What each reviewer may do is a request of its own. Those past this many count as having no right to write.
pub(crate) const MAX_REVIEWERS: usize = 100;

#[derive(Clone)]
pub(crate) struct Api {
    pub wire: Wire,
    /// `owner/name`.
    pub project: String,
    pub page_size: usize,
    site: Url,
    /// The project's address in the API.
    home: String,
}

/// Makes any text one part of a path, or one value in a query.
pub(crate) fn part(text: &str) -> PercentEncode<'_> {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    utf8_percent_encode(text, RESERVED)
}

impl Api {
    pub fn new(kind: Kind, base_url: &str, project: &str, token: Option<&str>) -> Result<Self, Error> {
        let site = site(base_url)?;
        let root = kind.api_root(&site);
        let home = kind.project_path(project).map(|path| format!("{root}/{path}"));
        let home = home.ok_or_else(|| {
            let message =
                format!("\"{project}\" is not a project on {kind}, like owner/name. Check the remote's address.");
            Error::new(ErrorKind::Refused, message)
        })?;
        let wire = Wire::new(kind, parse(&format!("{root}/"))?, token)?;
        Ok(Self { wire, project: project.into(), page_size: 100, site, home })
    }

    /// Below the project or, if it starts with a slash, below the API's root.
    pub fn url(&self, path: &str) -> Result<Url, Error> {
        parse(&match path.strip_prefix('/') {
            Some(path) => format!("{}{path}", self.wire.root),
            None if path.is_empty() => self.home.clone(),
            None => format!("{}/{path}", self.home),
        })
    }

    /// An address that the forge reports, made whole. Whoever sets a status chooses it, so only a web page passes.
    pub fn page(&self, address: Option<&str>) -> Option<String> {
        let url = self.site.join(address.filter(|address| !address.is_empty())?).ok()?;
        matches!(url.scheme(), "http" | "https").then(|| url.into())
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Error> {
        self.decode(&self.wire.ask(Method::GET, self.url(path)?, None).await?)
    }

    pub async fn change<T: DeserializeOwned>(&self, method: Method, path: &str, body: &Value) -> Result<T, Error> {
        self.decode(&self.attempt(method, path, body).await?)
    }

    /// Leaves it to the caller to tell what a refusal means.
    pub async fn attempt(&self, method: Method, path: &str, body: &Value) -> Result<Reply, Error> {
        self.wire.ask(method, self.url(path)?, Some(body)).await
    }

    pub async fn list<T: DeserializeOwned>(&self, path: &str) -> Result<Vec<T>, Error> {
        self.pages(path, None).await
    }

    /// For a list that comes as one field of an object.
    pub async fn list_in<T: DeserializeOwned>(&self, path: &str, field: &str) -> Result<Vec<T>, Error> {
        self.pages(path, Some(field)).await
    }

    async fn pages<T: DeserializeOwned>(&self, path: &str, field: Option<&str>) -> Result<Vec<T>, Error> {
        let kind = self.wire.kind;
        let first = self.url(path)?;
        let numbered = |page: usize| {
            let mut url = first.clone();
            let size = kind.page_size_name();
            url.query_pairs_mut().append_pair(size, &self.page_size.to_string()).append_pair("page", &page.to_string());
            url
        };
        let (mut all, mut url) = (Vec::new(), numbered(1));
        for page in 1..=MAX_PAGES {
            let reply = self.wire.ask(Method::GET, url.clone(), None).await?;
            let mut value: Value = self.decode(&reply)?;
            if let Some(field) = field {
                value = value.get_mut(field).ok_or_else(|| self.unreadable(&format!("no {field}")))?.take();
            }
            // Gitea writes an empty list as null.
            let entries: Option<Vec<T>> =
                serde_json::from_value(value).map_err(|error| self.unreadable(&error.to_string()))?;
            let count = entries.as_ref().map_or(0, Vec::len);
            all.extend(entries.into_iter().flatten());
            // Gitea links only some lists, and has a largest page of its own. Elsewhere a full page may have been
            // remembered from before it had a next one.
            let total = reply.header("x-total-count").and_then(|total| total.parse().ok());
            let may_go_on = match kind {
                Kind::Gitea => count > 0 && total.is_none_or(|total: usize| all.len() < total),
                Kind::Github | Kind::Gitlab => count == self.page_size,
            };
            match next_query(&reply) {
                Some(query) => url.set_query(Some(query)),
                None if may_go_on => url = numbered(page + 1),
                None => return Ok(all),
            }
        }
        let name = self.wire.name();
        let message =
            format!("{name} has a list here of more than {MAX_PAGES} pages. Go on with this one on the forge.");
        Err(Error::new(ErrorKind::Unreadable, message))
    }

    pub fn decode<T: DeserializeOwned>(&self, reply: &Reply) -> Result<T, Error> {
        if !reply.status.is_success() {
            return Err(self.refusal(reply));
        }
        serde_json::from_slice(&reply.body).map_err(|error| self.unreadable(&error.to_string()))
    }

    pub fn unreadable(&self, cause: &str) -> Error {
        let (name, cause) = (self.wire.name(), self.quote(cause));
        let message = format!("The answer of {name} cannot be read ({cause}). Check the forge's kind and base_url.");
        Error::new(ErrorKind::Unreadable, message)
    }
}

/// Only the query of the link is used, so that no link leads the token elsewhere.
fn next_query(reply: &Reply) -> Option<&str> {
    let mut links = reply.header("link")?.split('<').filter_map(|link| link.split_once('>'));
    let (address, _) = links.find(|(_, about)| about.contains("rel=\"next\""))?;
    Some(address.split_once('?')?.1)
}

fn parse(url: &str) -> Result<Url, Error> {
    Url::parse(url).map_err(|cause| {
        Error::new(ErrorKind::Refused, format!("The forge's address is not valid: {cause}. Check its base_url."))
    })
}
