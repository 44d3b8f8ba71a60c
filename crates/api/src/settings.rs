//! The configuration, as clients see and change it.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use work::assignment::{Models, Vp};
use work::{Access, Limits};

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    /// Of config.toml.
    pub path: String,
    /// What is wrong with config.toml or a VP's file. With a broken config.toml, the rest shows the defaults.
    pub problem: Option<String>,
    /// With no `primary`, no item can run yet.
    pub models: Models,
    pub providers: Vec<Provider>,
    pub presets: Vec<Preset>,
    /// Those in config.toml.
    #[serde(default)]
    pub forges: Vec<ForgeSetting>,
    pub vps: Vec<Vp>,
    /// The names of those that are the user's files. The others are built in.
    pub own_vps: Vec<String>,
    pub defaults: Defaults,
    /// Workspaces of earlier items, the latest first.
    pub recent_folders: Vec<String>,
    /// Custom delivery texts of earlier items, the latest first.
    pub recent_deliveries: Vec<String>,
    /// What config.toml holds, as it is written.
    #[ts(type = "Record<string, unknown>")]
    pub values: serde_json::Value,
    /// How many items are halted by a fault that a key or a setting can mend.
    pub blocked: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ForgeSetting {
    pub name: String,
    #[ts(type = r#""github" | "gitlab" | "gitea""#)]
    pub kind: String,
    pub base_url: String,
    pub token: KeySource,
}

/// What a new item gets unless it says otherwise.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Defaults {
    pub limits: Limits,
    pub overnight_limits: Limits,
    pub memory: bool,
    pub access: Access,
}

/// One key of config.toml.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Setting {
    /// The tables that lead to it, then its name.
    pub path: Vec<String>,
    /// `null` removes the key, so that its default holds.
    #[ts(type = "unknown")]
    pub value: serde_json::Value,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Provider {
    pub name: String,
    /// `None` leaves it to each model's id.
    pub protocol: Option<Protocol>,
    pub base_url: String,
    pub key: KeySource,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum KeySource {
    Variable {
        name: String,
    },
    Command,
    /// If the keychain holds none, no key is sent.
    Keychain,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Protocol {
    Anthropic,
    OpenaiResponses,
    OpenaiChat,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Preset {
    pub name: String,
    pub label: String,
    pub protocol: Protocol,
    pub base_url: String,
    pub needs_key: bool,
    pub default_model: Option<String>,
}

/// A provider that need not have been saved yet.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Connection {
    pub name: String,
    pub protocol: Protocol,
    pub base_url: String,
    /// Left out, the provider's present key is used, as long as its address is the same.
    pub key: Option<Secret>,
    /// In place of a `key`, for a machine with no keychain: a command there that prints it.
    pub key_command: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields = nullable)]
pub struct ModelChoice {
    pub id: String,
    pub name: Option<String>,
    /// As the provider lists it.
    pub context_window: Option<u64>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TestReport {
    pub millis: u64,
    /// A model that answers and calls no tool cannot do the work.
    pub called_tool: bool,
}

/// A key on its way to the Agent. `Debug` hides it.
#[derive(Clone, Serialize, Deserialize, TS)]
pub struct Secret(pub String);

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret(hidden)")
    }
}
