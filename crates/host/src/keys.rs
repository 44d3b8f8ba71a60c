//! Finds a key: in a variable, else from a command, else in the keychain.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::Mutex;

use crate::Secrets;
use crate::keychain::{self, KeychainError};
use crate::process::{ProcessError, read_secret};

#[derive(Clone, Copy, Default)]
pub struct Sources<'a> {
    pub variable: Option<&'a str>,
    /// Where there is one, the keychain is not asked.
    pub command: Option<&'a str>,
    /// The key's name there.
    pub keychain: Option<&'a str>,
}

#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error(transparent)]
    Command(#[from] ProcessError),
    #[error(transparent)]
    Keychain(#[from] KeychainError),
}

/// Each key that it finds is a known secret from then on. Clones share what commands printed.
#[derive(Clone)]
pub struct Finder {
    secrets: Secrets,
    /// By command. It may ask for a fingerprint or a password, which must not happen at every Run.
    printed: Arc<Mutex<HashMap<String, String>>>,
}

impl Finder {
    pub fn new(secrets: Secrets) -> Self {
        Self { secrets, printed: Arc::default() }
    }

    pub async fn find(&self, sources: Sources<'_>) -> Result<Option<String>, KeyError> {
        if let Some(key) = sources.variable.and_then(|name| self.in_variable(name)) {
            return Ok(Some(key));
        }
        Ok(match (sources.command, sources.keychain) {
            (Some(command), _) => Some(self.printed_by(command).await?),
            (None, Some(name)) => keychain::get(name).await?.inspect(|key| self.secrets.add(key)),
            (None, None) => None,
        })
    }

    pub fn in_variable(&self, name: &str) -> Option<String> {
        let key = std::env::var(name).ok()?.trim().to_owned();
        self.secrets.add(&key);
        Some(key).filter(|key| !key.is_empty())
    }

    pub async fn printed_by(&self, command: &str) -> Result<String, ProcessError> {
        let mut printed = self.printed.lock().await;
        if let Some(key) = printed.get(command) {
            return Ok(key.clone());
        }
        let key = read_secret(command).await?;
        self.secrets.add(&key);
        printed.insert(command.into(), key.clone());
        Ok(key)
    }

    /// Has each command run again whose text and key `is_meant` holds for.
    pub async fn forget(&self, is_meant: impl Fn(&str, &str) -> bool) {
        self.printed.lock().await.retain(|command, key| !is_meant(command, key));
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_variable_goes_before_a_command_which_is_run_once_until_its_key_is_forgotten() {
        let (secrets, folder) = (Secrets::default(), tempfile::tempdir().unwrap());
        let finder = Finder::new(secrets.clone());
        let command = format!("cd '{}'; echo >> count; echo key-number-$(grep -c ^ count)", folder.path().display());
        let find = async |variable: &str| {
            let sources = Sources { variable: Some(variable), command: Some(&command), keychain: None };
            finder.find(sources).await.unwrap().unwrap()
        };
        assert_eq!(find("PATH").await, std::env::var("PATH").unwrap());
        assert_eq!(find("HOST_TEST_UNSET").await, "key-number-1");
        finder.forget(|_, key| key == "key-number-0").await;
        assert_eq!(find("HOST_TEST_UNSET").await, "key-number-1");
        finder.forget(|_, key| key == "key-number-1").await;
        assert_eq!(find("HOST_TEST_UNSET").await, "key-number-2");
        assert_eq!(secrets.redact("key-number-1 key-number-2"), [Secrets::MASK; 2].join(" "));
        assert_eq!(finder.find(Sources::default()).await.unwrap(), None);
    }
}
