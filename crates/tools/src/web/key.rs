//! The key of a search or image service, and what the model is told when there is none.

use engine::ToolError;
use host::Secrets;
use host::keys::{Finder, KeyError, Sources};
use tokio::sync::OnceCell;

pub struct Key {
    /// Where it is set in `config.toml`.
    table: &'static str,
    variable: Option<String>,
    command: Option<String>,
    secrets: Secrets,
    finder: Finder,
    found: OnceCell<String>,
}

impl Key {
    /// A key in a variable is a secret from now on. A command waits for the first call, since it may ask the user.
    pub fn new(table: &'static str, variable: Option<String>, command: Option<String>, secrets: &Secrets) -> Self {
        let finder = Finder::new(secrets.clone());
        let found = OnceCell::new_with(variable.as_deref().and_then(|name| finder.in_variable(name)));
        Self { table, variable, command, secrets: secrets.clone(), finder, found }
    }

    /// `None` if the settings name no key.
    pub async fn get(&self) -> Result<Option<&str>, ToolError> {
        if self.variable.is_none() && self.command.is_none() {
            return Ok(None);
        }
        Ok(Some(self.found.get_or_try_init(|| self.ask()).await?))
    }

    async fn ask(&self) -> Result<String, ToolError> {
        let variable = self.variable.as_deref();
        let sources = Sources { variable, command: self.command.as_deref(), keychain: variable };
        let why = match self.finder.find(sources).await {
            Ok(Some(key)) => return Ok(key),
            Err(KeyError::Command(cause)) => format!("api_key_command gave none. {cause}"),
            Ok(None) | Err(KeyError::Keychain(_)) => format!(
                "{} is not set where the Agent runs, and the keychain gives no key of that name.",
                variable.unwrap_or_default()
            ),
        };
        Err(ToolError::new(format!("There is no key. {why} Go on without this tool, and {}", self.advice())))
    }

    pub fn redact(&self, text: &str) -> String {
        self.secrets.redact(text)
    }

    pub fn advice(&self) -> String {
        format!("tell the user to check [{}] in config.toml.", self.table)
    }
}
