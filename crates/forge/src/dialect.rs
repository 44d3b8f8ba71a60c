//! How each kind of forge wants a request addressed and signed.

use url::Url;

use crate::address::Kind;
use crate::api::part;

impl Kind {
    /// `site` is where its pages are.
    pub(crate) fn api_root(self, site: &Url) -> String {
        let (host, pages) = (site.host_str().unwrap_or_default(), site.as_str().trim_end_matches('/'));
        match self {
            Self::Github if host == "github.com" || host.ends_with(".ghe.com") => format!("https://api.{host}"),
            Self::Github => format!("{pages}/api/v3"),
            Self::Gitlab => format!("{pages}/api/v4"),
            Self::Gitea => format!("{pages}/api/v1"),
        }
    }

    /// Below the API's root. `None` if no project can have that name here.
    pub(crate) fn project_path(self, project: &str) -> Option<String> {
        if project.split('/').any(|name| matches!(name, "" | "." | "..")) {
            return None;
        }
        let (owner, name) = project.split_once('/')?;
        match self {
            Self::Gitlab => Some(format!("projects/{}", part(project))),
            Self::Github | Self::Gitea => {
                (!name.contains('/')).then(|| format!("repos/{}/{}", part(owner), part(name)))
            }
        }
    }

    pub(crate) fn auth_scheme(self) -> &'static str {
        match self {
            Self::Github | Self::Gitlab => "Bearer",
            Self::Gitea => "token",
        }
    }

    /// Sent with every request.
    pub(crate) fn headers(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Github => &[("accept", "application/vnd.github+json"), ("x-github-api-version", "2022-11-28")],
            Self::Gitlab | Self::Gitea => &[],
        }
    }

    /// In the query of a list.
    pub(crate) fn page_size_name(self) -> &'static str {
        match self {
            Self::Github | Self::Gitlab => "per_page",
            Self::Gitea => "limit",
        }
    }
}
