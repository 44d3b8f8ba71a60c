//! Keys in the operating system's keychain. There is no fallback to a file.

use std::time::Duration;

use keyring::Entry;

const SERVICE: &str = "workcenter";
/// Long enough to type a password into an unlock prompt.
const PATIENCE: Duration = Duration::from_secs(30);
const OTHER_WAYS: &str =
    "name a command that prints the key in Settings, or set api_key_env or api_key_command in config.toml";

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum KeychainError {
    #[error(
        "This machine has no keychain service. Start one, such as GNOME Keyring, and restart Work Center, or {OTHER_WAYS}."
    )]
    Absent,
    #[error("The keychain did not answer within {} seconds. Unlock it and try again, or {OTHER_WAYS}.", .0.as_secs())]
    TimedOut(Duration),
    #[error("The keychain is locked or has not been set up ({0}). Unlock it and try again, or {OTHER_WAYS}.")]
    Locked(String),
    #[error("The keychain failed ({0}). Try again, or {OTHER_WAYS}.")]
    Failed(String),
}

impl KeychainError {
    pub fn is_absent(&self) -> bool {
        *self == Self::Absent
    }

    /// The message for a secret that has other ways to be given than a provider's key.
    pub fn offering(&self, other_ways: &str) -> String {
        self.to_string().replace(OTHER_WAYS, other_ways)
    }
}

impl From<keyring::Error> for KeychainError {
    // Only text is kept, because some of the library's errors carry the stored bytes.
    fn from(error: keyring::Error) -> Self {
        match error {
            keyring::Error::NoDefaultStore => Self::Absent,
            keyring::Error::NoStorageAccess(cause) => Self::Locked(cause.to_string()),
            other => Self::Failed(other.to_string()),
        }
    }
}

pub async fn get(name: &str) -> Result<Option<String>, KeychainError> {
    with_entry(name, |entry| found(entry.get_password())).await
}

pub async fn set(name: &str, key: &str) -> Result<(), KeychainError> {
    let key = key.to_owned();
    with_entry(name, move |entry| entry.set_password(&key)).await
}

/// Whether there was a key to remove.
pub async fn remove(name: &str) -> Result<bool, KeychainError> {
    with_entry(name, |entry| Ok(found(entry.delete_credential())?.is_some())).await
}

fn found<T>(result: keyring::Result<T>) -> keyring::Result<Option<T>> {
    match result {
        Err(keyring::Error::NoEntry) => Ok(None),
        other => other.map(Some),
    }
}

async fn with_entry<T: Send + 'static>(
    name: &str,
    call: impl FnOnce(Entry) -> keyring::Result<T> + Send + 'static,
) -> Result<T, KeychainError> {
    let name = name.to_owned();
    within(PATIENCE, move || call(Entry::new(SERVICE, &name)?)).await
}

/// On a thread of its own: the runtime waits for `spawn_blocking` at exit, and a locked keychain may never return.
async fn within<T: Send + 'static>(
    patience: Duration,
    call: impl FnOnce() -> keyring::Result<T> + Send + 'static,
) -> Result<T, KeychainError> {
    let (sender, answer) = tokio::sync::oneshot::channel();
    std::thread::Builder::new()
        .name("keychain".to_owned())
        .spawn(move || drop(sender.send(call())))
        .map_err(|cause| KeychainError::Failed(cause.to_string()))?;
    let answer = tokio::time::timeout(patience, answer).await.map_err(|_| KeychainError::TimedOut(patience))?;
    Ok(answer.map_err(|_| KeychainError::Failed("its library stopped unexpectedly".to_owned()))??)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offers_other_ways(error: &KeychainError) -> bool {
        ["api_key_env", "api_key_command"].iter().all(|way| error.to_string().contains(way))
    }

    #[test]
    fn a_call_that_hangs_times_out_and_does_not_hold_up_the_exit() {
        let (_never, hang) = std::sync::mpsc::channel::<()>();
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let error = runtime.block_on(within(Duration::from_millis(20), move || Ok(hang.recv()))).unwrap_err();
        drop(runtime);
        assert!(matches!(error, KeychainError::TimedOut(_)) && offers_other_ways(&error) && !error.is_absent());
    }

    #[cfg(target_os = "linux")]
    mod secret_service {
        use super::*;
        use crate::testing::{Apart, apart};

        #[tokio::test]
        async fn a_machine_without_one_is_told_the_other_ways() {
            if apart().is_none() {
                let mut test = Apart::new();
                let no_bus = format!("unix:path={}", test.path("no-bus").display());
                test.command.env("DBUS_SESSION_BUS_ADDRESS", no_bus);
                return test.passes();
            }
            let error = set("local", "sk-0123456789").await.unwrap_err();
            assert!(error.is_absent() && offers_other_ways(&error), "{error}");
        }

        #[tokio::test]
        async fn a_key_is_kept_and_removed_in_gnome_keyring_on_a_private_bus() {
            if apart().is_none() {
                let unlock =
                    r#"printf test | gnome-keyring-daemon --unlock --components=secrets >/dev/null; exec "$@""#;
                return Apart::under(&["dbus-run-session", "--", "sh", "-c", unlock, "sh"]).passes();
            }
            assert_eq!(get("local").await, Ok(None));
            set("local", "sk-0123456789").await.unwrap();
            assert_eq!(get("local").await, Ok(Some("sk-0123456789".to_owned())));
            assert_eq!((remove("local").await, remove("local").await), (Ok(true), Ok(false)));
        }
    }
}
