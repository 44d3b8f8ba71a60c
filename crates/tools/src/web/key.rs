//! The key of a search or image service: from a variable, else from a command, else from the keychain.

use engine::ToolError;
use host::Secrets;
use tokio::sync::OnceCell;

pub struct Key {
    /// Where it is set in `config.toml`.
    table: &'static str,
    variable: Option<String>,
    command: Option<String>,
    secrets: Secrets,
    found: OnceCell<String>,
}

impl Key {
    /// A key in a variable is a secret from now on. A command waits for the first call, since it may ask the user.
    pub fn new(table: &'static str, variable: Option<String>, command: Option<String>, secrets: &Secrets) -> Self {
        let set = variable.as_ref().and_then(|name| std::env::var(name).ok()).filter(|key| !key.trim().is_empty());
        let set = set.map(|key| key.trim().to_owned()).inspect(|key| secrets.add(key));
        Self { table, variable, command, secrets: secrets.clone(), found: OnceCell::new_with(set) }
    }

    /// `None` if the settings name no key.
    pub async fn get(&self) -> Result<Option<&str>, ToolError> {
        if self.variable.is_none() && self.command.is_none() {
            return Ok(None);
        }
        Ok(Some(self.found.get_or_try_init(|| self.ask()).await?))
    }

    async fn ask(&self) -> Result<String, ToolError> {
        let variable = self.variable.as_deref().unwrap_or_default();
        let found = match &self.command {
            Some(command) => host::process::read_secret(command).await.map_err(|cause| cause.to_string()),
            None => host::keychain::get(variable).await.ok().flatten().ok_or_else(|| {
                format!("{variable} is not set where the Agent runs, and the keychain gives no key of that name.")
            }),
        };
        let missing =
            |cause| ToolError::new(format!("There is no key. {cause} Go on without this tool, and {}", self.advice()));
        found.inspect(|key| self.secrets.add(key)).map_err(missing)
    }

    pub fn redact(&self, text: &str) -> String {
        self.secrets.redact(text)
    }

    pub fn advice(&self) -> String {
        format!("tell the user to check [{}] in config.toml.", self.table)
    }
}
