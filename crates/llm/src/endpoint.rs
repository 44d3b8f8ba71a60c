//! Where a provider is, and the key that opens it.

use std::fmt;

use url::Url;

use crate::{Error, ErrorKind, Protocol};

/// A secret. It has no `Display` or `Serialize`, and `Debug` hides it.
#[derive(Clone, PartialEq, Eq)]
pub struct Key(String);

impl Key {
    /// Drops the white space and byte order mark that pasting or a file leaves around a key.
    pub fn new(key: String) -> Self {
        Self(key.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}').to_owned())
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Key(hidden)")
    }
}

#[derive(Debug, Clone)]
pub struct Endpoint {
    /// The provider's name in the configuration.
    pub provider: String,
    /// With or without `/v1` or a trailing slash.
    pub base_url: String,
    pub protocol: Protocol,
    pub key: Option<Key>,
}

/// Says what is wrong with an address, without connecting to it.
pub fn check_base_url(base_url: &str) -> Result<(), Error> {
    parse(base_url).map(drop)
}

/// The address is never quoted, since people paste keys into the wrong field.
fn parse(base_url: &str) -> Result<Url, Error> {
    let invalid = |why: &str| {
        Error::new(ErrorKind::Invalid, format!("The address {why}. Write it like http://127.0.0.1:8080/v1."))
    };
    let lower = base_url.trim().to_ascii_lowercase();
    if !lower.starts_with("http://") && !lower.starts_with("https://") {
        return Err(invalid("must start with http:// or https://"));
    }
    let url = Url::parse(base_url.trim()).map_err(|error| invalid(&format!("is not valid ({error})")))?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(invalid("must not hold a user name or password, which belongs in the provider's key"));
    }
    Ok(url)
}

/// The address under which `messages`, `models` and the like are found. Its path has no trailing slash.
pub(crate) fn api_root(base_url: &str, protocol: Protocol) -> Result<Url, Error> {
    let mut url = parse(base_url)?;
    let path = url.path().trim_end_matches('/');
    // Providers' pages often show the address of one operation.
    let operations = ["/chat/completions", "/responses", "/messages"];
    let path = operations.iter().find_map(|operation| path.strip_suffix(operation)).unwrap_or(path);
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|rest| rest.starts_with(char::is_numeric));
    let has_version = match protocol {
        // Anthropic's clients add the version themselves, so a gateway's address may hold one of its own.
        Protocol::Anthropic => path.rsplit('/').next().is_some_and(is_version),
        Protocol::OpenaiResponses | Protocol::OpenaiChat => path.split('/').any(is_version),
    };
    let path = if has_version { path.to_owned() } else { format!("{path}/v1") };
    url.set_path(&path);
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_works_however_it_was_typed() {
        for (typed, root) in [
            ("http://localhost:8080", "http://localhost:8080/v1"),
            (" HTTP://localhost:8080/ ", "http://localhost:8080/v1"),
            ("http://localhost:8080/v1/", "http://localhost:8080/v1"),
            ("http://localhost:8080/v1/chat/completions", "http://localhost:8080/v1"),
            ("https://openrouter.ai/api", "https://openrouter.ai/api/v1"),
            ("https://openrouter.ai/api/v1", "https://openrouter.ai/api/v1"),
            ("https://a.example/api/paas/v4", "https://a.example/api/paas/v4"),
            ("https://a.example/v1beta/openai/", "https://a.example/v1beta/openai"),
            ("https://a.example/vendor?api-version=1", "https://a.example/vendor/v1?api-version=1"),
        ] {
            assert_eq!(api_root(typed, Protocol::OpenaiChat).unwrap().as_str(), root);
        }
        let gateway = api_root("https://a.example/v1/team/anthropic", Protocol::Anthropic).unwrap();
        assert_eq!(gateway.path(), "/v1/team/anthropic/v1");
    }

    #[test]
    fn a_bad_address_is_refused_with_its_cause_and_never_quoted() {
        for (typed, cause) in [
            ("", "must start with"),
            ("localhost:8080", "must start with"),
            ("sk-secret", "must start with"),
            ("http://", "The address is not valid"),
            ("http://localhost:port", "The address is not valid"),
            ("https://me:secret@a.example", "password"),
        ] {
            let message = check_base_url(typed).unwrap_err().message;
            assert!(message.contains(cause) && !message.contains("secret"), "{message}");
        }
    }

    #[test]
    fn a_key_is_trimmed_and_hidden() {
        let key = Key::new("\u{feff} sk-secret\r\n".into());
        assert_eq!((key.expose(), format!("{key:?}").as_str()), ("sk-secret", "Key(hidden)"));
    }
}
