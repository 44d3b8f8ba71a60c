//! The commands under `config`, `provider`, `key` and `vp`.

use api::Protocol;
use clap::{Args, Subcommand};
use work::ActionType;
use work::assignment::Effort;

use super::word;

#[derive(Debug, Subcommand)]
pub enum Config {
    /// Give a key a value
    #[command(allow_negative_numbers = true)]
    Set {
        /// As in TOML: work.access, or 'providers.local.models."qwen3.5".max_output'
        #[arg(value_parser = dotted_key)]
        key: DottedKey,
        /// A TOML value, such as 4, true or '["a", "b"]'. Anything else is a string
        value: String,
    },
    /// Remove a key, so that its default holds
    Unset {
        /// As in TOML: work.access, or 'providers.local.models."qwen3.5".max_output'
        #[arg(value_parser = dotted_key)]
        key: DottedKey,
    },
}

#[derive(Debug, Clone)]
pub struct DottedKey {
    pub typed: String,
    pub path: Vec<String>,
}

fn dotted_key(text: &str) -> Result<DottedKey, &'static str> {
    let parts = toml_edit::Key::parse(text)
        .map_err(|_| "join its parts with dots, and put any that holds more than A-Z, 0-9, _ and - in double quotes")?;
    Ok(DottedKey { typed: text.trim().into(), path: parts.iter().map(|part| part.get().into()).collect() })
}

#[derive(Debug, Subcommand)]
pub enum Provider {
    /// Save a provider, and make one of its models the primary one
    Add {
        #[command(flatten)]
        endpoint: Endpoint,
        /// The model's id [default: the primary one if it is this provider's, else the preset's]
        #[arg(long)]
        model: Option<String>,
        /// Leave the primary model as it is
        #[arg(long)]
        keep_primary: bool,
    },
    /// List the models that a provider offers
    Models(Endpoint),
    /// Send one small request, to see that a model answers and calls tools
    Test {
        #[command(flatten)]
        endpoint: Endpoint,
        /// The model's id [default: the primary one if it is this provider's, else the preset's]
        #[arg(long)]
        model: Option<String>,
    },
}

#[derive(Debug, Args)]
pub struct Endpoint {
    /// A saved provider, a preset (`settings` lists both) or a new name
    pub name: String,
    /// The address of its API [default: the saved provider's or the preset's]
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// anthropic, openai-responses or openai-chat [default: the saved provider's or the preset's]
    #[arg(long, value_parser = word::<Protocol>)]
    pub protocol: Option<Protocol>,
    /// Read the key from standard input
    #[arg(long)]
    pub key_stdin: bool,
    /// Have the Agent get the key from what this command prints, as on a machine with no keychain
    #[arg(long, value_name = "COMMAND", conflicts_with = "key_stdin")]
    pub key_command: Option<String>,
}

#[derive(Debug, Subcommand)]
pub enum Key {
    /// Read a key from standard input into the keychain
    Set {
        /// A provider's name, or the key variable of a web service or an MCP server
        name: String,
    },
    /// Remove a key from the keychain
    Remove {
        /// A provider's name, or the key variable of a web service or an MCP server
        name: String,
    },
}

#[derive(Debug, Subcommand)]
pub enum Vp {
    /// Save a VP of your own
    Add {
        name: String,
        /// Who it is and how it works, or - to read that from standard input
        persona: String,
        /// The types of Action that it takes: research, implement, test, review, integrate, deliver
        #[arg(long, required = true, value_name = "TYPES", value_delimiter = ',', value_parser = word::<ActionType>)]
        can: Vec<ActionType>,
        /// primary, fast or provider/model
        #[arg(long)]
        model: Option<String>,
        /// low, medium, high, xhigh or max
        #[arg(long, value_parser = word::<Effort>)]
        effort: Option<Effort>,
        /// Overwrite your VP of this name
        #[arg(long)]
        force: bool,
    },
    /// Delete one of your own VPs
    Remove { name: String },
}
