//! `[web]` and `[images]` in `config.toml`. Values are checked as they are read, so that an error has a line.

use serde::Deserialize;
use url::Url;

use super::reach::AllowedHost;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Web {
    pub(super) fetch: Option<bool>,
    pub(super) allow_hosts: Vec<AllowedHost>,
    pub(super) use_proxy: bool,
    pub(super) search: Option<Search>,
}

impl Web {
    /// The variable that holds the key, which commands must not get.
    pub fn key_variable(&self) -> Option<&str> {
        self.search.as_ref()?.api_key_env.as_deref()
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "WrittenSearch")]
pub(super) struct Search {
    pub provider: Provider,
    pub base_url: Address,
    pub api_key_env: Option<String>,
    pub api_key_command: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Provider {
    #[serde(alias = "SearXNG")]
    Searxng,
    #[serde(alias = "Brave")]
    Brave,
    #[serde(alias = "Tavily")]
    Tavily,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenSearch {
    provider: Provider,
    base_url: Option<Address>,
    api_key_env: Option<VariableName>,
    api_key_command: Option<String>,
}

impl TryFrom<WrittenSearch> for Search {
    type Error = &'static str;

    fn try_from(written: WrittenSearch) -> Result<Self, Self::Error> {
        let WrittenSearch { provider, base_url, api_key_env, api_key_command } = written;
        let vendor = match provider {
            Provider::Searxng => None,
            Provider::Brave => Some(("https://api.search.brave.com", "BRAVE_API_KEY")),
            Provider::Tavily => Some(("https://api.tavily.com", "TAVILY_API_KEY")),
        };
        let (base_url, api_key_env) = completed(base_url, api_key_env, api_key_command.is_some(), vendor)?;
        Ok(Self { provider, base_url, api_key_env, api_key_command })
    }
}

/// The default has no model, and offers no tool.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(try_from = "WrittenImages")]
pub struct Images {
    pub(super) service: Option<ImageService>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct ImageService {
    pub model: String,
    pub base_url: Address,
    pub api_key_env: Option<String>,
    pub api_key_command: Option<String>,
}

impl Images {
    /// The variable that holds the key, which commands must not get.
    pub fn key_variable(&self) -> Option<&str> {
        self.service.as_ref()?.api_key_env.as_deref()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenImages {
    model: String,
    base_url: Option<Address>,
    api_key_env: Option<VariableName>,
    api_key_command: Option<String>,
}

impl TryFrom<WrittenImages> for Images {
    type Error = &'static str;

    fn try_from(written: WrittenImages) -> Result<Self, Self::Error> {
        let WrittenImages { model, base_url, api_key_env, api_key_command } = written;
        if model.trim().is_empty() {
            return Err("model must name an image model, such as gpt-image-1");
        }
        let vendor = Some(("https://api.openai.com", "OPENAI_API_KEY"));
        let (base_url, api_key_env) = completed(base_url, api_key_env, api_key_command.is_some(), vendor)?;
        Ok(Self { service: Some(ImageService { model: model.trim().into(), base_url, api_key_env, api_key_command }) })
    }
}

/// A vendor's usual variable is assumed for the vendor's own address only.
fn completed(
    base_url: Option<Address>,
    variable: Option<VariableName>,
    has_command: bool,
    vendor: Option<(&str, &str)>,
) -> Result<(Address, Option<String>), &'static str> {
    let variable = variable.map(|name| name.0);
    match (base_url, vendor) {
        (Some(base_url), _) => Ok((base_url, variable)),
        (None, Some((address, usual))) => {
            Ok((address.to_owned().try_into()?, variable.or_else(|| (!has_command).then(|| usual.into()))))
        }
        (None, None) => Err("SearXNG needs base_url, the address of your instance"),
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Address(pub Url);

impl TryFrom<String> for Address {
    type Error = &'static str;

    fn try_from(given: String) -> Result<Self, Self::Error> {
        let url = Url::parse(given.trim()).ok().filter(super::http::is_web);
        url.map(Self).ok_or("it must be an address that begins with http:// or https://")
    }
}

impl Address {
    /// The address of `path`, of which the user may have written the beginning, or all.
    pub fn endpoint(&self, path: &str) -> Url {
        let base = self.0.path().trim_end_matches('/');
        let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        let written = ends.rev().find(|end| base.ends_with(&path[..*end])).unwrap_or(0);
        let mut url = self.0.clone();
        url.set_path(&format!("{base}{}", &path[written..]));
        url
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct VariableName(pub String);

impl TryFrom<String> for VariableName {
    type Error = &'static str;

    fn try_from(given: String) -> Result<Self, Self::Error> {
        let is_name = !given.is_empty() && given.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        is_name.then_some(Self(given)).ok_or("it must name a variable, such as MY_KEY, and not hold the key itself")
    }
}
