//! The key of a search or image service: from a variable, else from a command.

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
        let cause = match &self.command {
            Some(command) => match host::process::read_secret(command).await {
                Ok(key) => {
                    self.secrets.add(&key);
                    return Ok(key);
                }
                Err(cause) => cause.to_string(),
            },
            None => format!("{} is not set where the Agent runs.", self.variable.as_deref().unwrap_or_default()),
        };
        Err(ToolError(format!("There is no key. {cause} Go on without this tool, and {}", self.advice())))
    }

    pub fn redact(&self, text: &str) -> String {
        self.secrets.redact(text)
    }

    pub fn advice(&self) -> String {
        format!("tell the user to check [{}] in config.toml.", self.table)
    }
}
