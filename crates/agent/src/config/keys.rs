//! The keys of providers, and what a person is told when a key or a forge's token cannot be had.

use host::Secrets;
use host::keys::{Finder, KeyError, Sources};
use llm::Key;
use work::{Fault, FaultKind};

use crate::config::{Config, Provider};

#[derive(Clone)]
pub struct Keys {
    pub finder: Finder,
    secrets: Secrets,
}

impl Keys {
    pub fn new(secrets: Secrets) -> Self {
        Self { finder: Finder::new(secrets.clone()), secrets }
    }

    /// From then on the key is redacted everywhere.
    pub fn adopt(&self, key: String) -> Key {
        let key = Key::new(key);
        self.secrets.add(key.expose());
        key
    }

    /// Has all commands asked again, as after the settings were changed.
    pub async fn forget(&self) {
        self.finder.forget(|_, _| true).await;
    }

    pub async fn find(&self, name: &str, provider: &Provider) -> Result<Option<Key>, Fault> {
        let variable = provider.api_key_env.as_ref().map(|variable| variable.0.as_str());
        let sources = Sources { variable, command: provider.api_key_command.as_deref(), keychain: Some(name) };
        let why = match (self.finder.find(sources).await, variable) {
            (Ok(Some(key)), _) => return Ok(Some(self.adopt(key))),
            (Err(KeyError::Command(cause)), _) => format!("Its api_key_command gave none. {cause}"),
            (_, Some(variable)) => format!(
                "{variable} is not set where the Agent runs. Set it and start Work Center again, or put the key in \
                 the keychain, in Settings or with `workcenter key set {}`.",
                shlex::try_quote(name).unwrap_or_default()
            ),
            // A server on this machine seldom wants a key, so a locked keychain is no reason to stop.
            (Err(KeyError::Keychain(cause)), None) if !cause.is_absent() && !is_local(provider) => cause.to_string(),
            _ => return Ok(None),
        };
        Err(Fault::new(FaultKind::Key, format!("The key of {name} cannot be had. {why}")))
    }

    /// Another key than the one that was refused, if there is one by now. Of all who ask at once, one runs the command.
    pub async fn renew(&self, name: &str, provider: &Provider, refused: &Key) -> Result<Option<Key>, Fault> {
        self.finder.forget(|_, key| key == refused.expose()).await;
        Ok(self.find(name, provider).await?.filter(|key| key != refused))
    }
}

/// How a forge's token is given without the keychain.
pub fn token_ways(config: &Config, forge: &str) -> String {
    let table = format!("[forges.{}] in config.toml", toml_edit::Key::new(forge));
    let rest = if config.forges.contains_key(forge) { "" } else { ", with its kind and base_url" };
    format!("set token_env or token_command under {table}{rest}")
}

fn is_local(provider: &Provider) -> bool {
    url::Url::parse(&provider.base_url.0).is_ok_and(|url| match url.host() {
        Some(url::Host::Ipv4(address)) => address.is_loopback(),
        Some(url::Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(url::Host::Domain("localhost")),
    })
}
