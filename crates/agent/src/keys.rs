//! Finds a provider's key: in a variable, else from a command, else in the keychain.

use std::collections::HashMap;

use host::{Secrets, keychain};
use llm::Key;
use tokio::sync::Mutex;
use work::{Fault, FaultKind};

use crate::config::Provider;

pub struct Keys {
    secrets: Secrets,
    /// By command. It may ask for a fingerprint or a password, which must not happen at every Run.
    printed: Mutex<HashMap<String, Key>>,
}

impl Keys {
    pub fn new(secrets: Secrets) -> Self {
        Self { secrets, printed: Mutex::default() }
    }

    /// From then on the key is redacted everywhere.
    pub fn adopt(&self, key: String) -> Key {
        let key = Key::new(key);
        self.secrets.add(key.expose());
        key
    }

    /// Has commands asked again, as after a key was refused.
    pub async fn forget(&self) {
        self.printed.lock().await.clear();
    }

    pub async fn find(&self, name: &str, provider: &Provider) -> Result<Option<Key>, Fault> {
        let variable = provider.api_key_env.as_ref().map(|variable| &variable.0);
        if let Some(key) = variable.and_then(|name| std::env::var(name).ok()).filter(|key| !key.trim().is_empty()) {
            return Ok(Some(self.adopt(key)));
        }
        let missing = |cause: String| Fault::new(FaultKind::Key, format!("The key of {name} cannot be had. {cause}"));
        if let Some(command) = &provider.api_key_command {
            return self.printed_by(command).await.map(Some).map_err(|cause| missing(cause.to_string()));
        }
        match (keychain::get(name).await, variable) {
            (Ok(Some(key)), _) => Ok(Some(self.adopt(key))),
            (_, Some(variable)) => Err(missing(format!(
                "{variable} is not set where the Agent runs. Set it and start Work Center again, or put the key in \
                 the keychain, in Settings or with `workcenter key set {name}`."
            ))),
            // A server on this machine seldom wants a key, so a locked keychain is no reason to stop.
            (Err(cause), None) if !cause.is_absent() && !is_local(provider) => Err(missing(cause.to_string())),
            _ => Ok(None),
        }
    }

    pub async fn printed_by(&self, command: &str) -> Result<Key, host::process::ProcessError> {
        let mut printed = self.printed.lock().await;
        if let Some(key) = printed.get(command) {
            return Ok(key.clone());
        }
        let key = self.adopt(host::process::read_secret(command).await?);
        printed.insert(command.into(), key.clone());
        Ok(key)
    }
}

fn is_local(provider: &Provider) -> bool {
    url::Url::parse(&provider.base_url.0).is_ok_and(|url| match url.host() {
        Some(url::Host::Ipv4(address)) => address.is_loopback(),
        Some(url::Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(url::Host::Domain("localhost")),
    })
}
