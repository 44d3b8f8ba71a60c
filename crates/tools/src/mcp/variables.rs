//! `${NAME}` and `${NAME:-default}` in a server's definition, and which of the values are secret.

use host::Secrets;
use url::Url;

use super::settings::{Server, Transport};

struct Reference<'a> {
    before: &'a str,
    name: &'a str,
    default: Option<&'a str>,
    after: &'a str,
}

fn first(text: &str) -> Option<Reference<'_>> {
    let (before, rest) = text.split_once("${")?;
    let (inside, after) = rest.split_once('}')?;
    let (name, default) = inside.split_once(":-").map_or((inside, None), |(name, default)| (name, Some(default)));
    Some(Reference { before, name, default, after })
}

pub fn named(text: &str) -> impl Iterator<Item = String> {
    std::iter::successors(first(text), |reference| first(reference.after)).map(|reference| reference.name.to_owned())
}

pub fn value(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn unset(name: &str) -> String {
    format!("the variable {name} is not set where the Agent runs. Set it, and start Work Center again")
}

pub fn expand(mut text: &str) -> Result<String, String> {
    let mut expanded = String::new();
    while let Some(Reference { before, name, default, after }) = first(text) {
        expanded.extend([before, value(name).as_deref().or(default).ok_or_else(|| unset(name))?]);
        text = after;
    }
    Ok(expanded + text)
}

/// The server with the keys filled in that the keychain holds for its unset variables. It is for the user's own servers
/// only: a workspace must not be able to name a key of the keychain.
pub(super) async fn with_kept_keys(server: &Server, secrets: &Secrets) -> Server {
    let mut filled = server.clone();
    for name in server.key_variables().into_iter().filter(|name| value(name).is_none()) {
        let Ok(Some(key)) = host::keychain::get(&name).await else { continue };
        secrets.add(&key);
        match &mut filled.transport {
            Some(Transport::Stdio { env, pass_env, .. }) => {
                pass_env.retain(|passed| *passed != name);
                env.entry(name).or_insert(key);
            }
            Some(Transport::Http { headers, .. }) => {
                headers.values_mut().for_each(|text| *text = text.replace(&format!("${{{name}}}"), &key));
            }
            None => {}
        }
    }
    filled
}

/// Not every value that a server is given: `${HOME}` must not be blanked in every result.
pub(super) fn learn_secrets(server: &Server, secrets: &Secrets) {
    for key in server.key_variables().iter().filter_map(|name| value(name)) {
        secrets.add(&key);
    }
    let mut given: Vec<_> = server.variables().into_iter().filter_map(|name| Some((value(&name)?, name))).collect();
    if let Some(Transport::Stdio { env: pairs, .. } | Transport::Http { headers: pairs, .. }) = &server.transport {
        given.extend(pairs.iter().filter_map(|(name, text)| Some((expand(text).ok()?, name.clone()))));
    }
    for (value, name) in given {
        if name.eq_ignore_ascii_case("authorization") {
            secrets.add(value.split_whitespace().last().unwrap_or_default());
        } else if Url::parse(&value).is_ok_and(|url| url.password().is_some()) {
            secrets.add(&value);
        } else {
            secrets.consider(&name, &value);
        }
    }
}
