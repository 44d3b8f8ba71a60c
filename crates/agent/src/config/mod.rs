//! `config.toml`. It is read again at each use, so a change needs no restart. `docs/configuration.md` describes it.

mod agents;
mod edit;
pub mod keys;
#[cfg(test)]
mod tests;
mod typed;
mod values;
pub mod vps;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use agents::Remote;
pub use edit::{Saved, configure, save_provider, values};
use host::Secrets;
use host::files::Canonical;
use host::process::Environment;
use llm::{Protocol, catalogue};
use serde::Deserialize;
use values::{Address, Amount, Count, Weight};
use work::assignment::{self, Effort, Models, Policy};
use work::{Access, ActionType, Fault, FaultKind, LimitChanges, Limits, MAX_LIMIT, Refusal, Terms};

type Limit = Option<Count<MAX_LIMIT>>;
type Seconds = Option<Count<86_400>>;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub providers: BTreeMap<String, Provider>,
    pub forges: BTreeMap<String, Forge>,
    pub models: Models,
    pub coordinator: Coordinator,
    pub assignment: BTreeMap<ActionType, Policy>,
    pub work: Work,
    pub commands: Commands,
    pub checkpoints: Checkpoints,
    pub retention: Retention,
    pub notifications: Notifications,
    pub editor: Editor,
    /// By path.
    workspaces: BTreeMap<String, Workspace>,
    pub web: tools::web::Web,
    pub images: tools::web::Images,
    pub mcp: BTreeMap<String, tools::mcp::Server>,
    pub agents: BTreeMap<agents::Name, Remote>,
    pub callers: Callers,
    budget: Budget,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Provider {
    pub protocol: Option<Protocol>,
    pub base_url: Address,
    pub api_key_env: Option<values::VariableName>,
    pub api_key_command: Option<String>,
    idle_timeout: Seconds,
    #[serde(default)]
    pub models: BTreeMap<String, Model>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Forge {
    pub kind: forge::Kind,
    pub base_url: Address,
    pub token_env: Option<values::VariableName>,
    pub token_command: Option<String>,
}

impl Forge {
    pub fn new(kind: forge::Kind, base_url: String) -> Self {
        Self { kind, base_url: Address(base_url), token_env: None, token_command: None }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub protocol: Option<Protocol>,
    pub context_window: Limit,
    pub max_output: Limit,
    pub prices: Option<Prices>,
}

/// In dollars for a million tokens. Cached tokens cost as much as input, unless they have a price.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prices {
    input: Amount,
    output: Amount,
    cache_read: Option<Amount>,
    cache_write: Option<Amount>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Coordinator {
    pub model: Option<String>,
    pub effort: Option<Effort>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Work {
    max_concurrent_actions: Option<Count<12>>,
    check_timeout: Seconds,
    memory: Option<bool>,
    keep_awake: Option<bool>,
    pub separate_review: bool,
    pub access: Access,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Commands {
    pub pass_env: Vec<String>,
    pub writable: Vec<PathBuf>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Notifications {
    desktop: Option<bool>,
    command: Option<String>,
    /// The secrets that `command` is given.
    pub pass_env: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Editor {
    pub command: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Callers {
    folders: Vec<values::WholePath>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Checkpoints {
    max_days: Option<Count<36_500>>,
    max_megabytes: Option<Count<100_000_000>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Retention {
    journal_days: Option<Count<36_500>>,
    log_days: Option<Count<3_650>>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Workspace {
    setup: Option<String>,
    /// The secrets of this folder alone.
    pass_env: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Budget {
    requests: Limit,
    tokens: Limit,
    run_requests: Limit,
    attempts: Limit,
    failures: Limit,
    overnight: Overnight,
    cache_read_weight: Option<Weight>,
    daily_tokens: Limit,
}

/// Not flattened into [`Budget`], since an error could then name neither its line nor its key.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Overnight {
    requests: Limit,
    tokens: Limit,
    run_requests: Limit,
    attempts: Limit,
    failures: Limit,
}

impl Config {
    pub fn load(path: &Path) -> Result<Self, Fault> {
        Ok(Self::parse(path, &source(path)?)?.with_environment(|name| std::env::var(name).ok()))
    }

    fn parse(path: &Path, text: &str) -> Result<Self, Fault> {
        Self::read(text).or_else(|_| {
            let text = typed::respelled(text.into());
            Self::read(&text).map_err(|(key, error)| broken(path, &text, key, &error))
        })
    }

    fn read(text: &str) -> Result<Self, (Option<String>, Box<toml_edit::de::Error>)> {
        let document = toml_edit::de::Deserializer::parse(text).map_err(|error| (None, error.into()))?;
        serde_path_to_error::deserialize(document)
            .map_err(|error| (Some(error.path().to_string()), error.into_inner().into()))
    }

    /// A provider whose usual key variable is set needs no configuration.
    fn with_environment(mut self, variable: impl Fn(&str) -> Option<String>) -> Self {
        let value = |name: &Option<String>| variable(name.as_ref()?).filter(|value| !value.trim().is_empty());
        for preset in catalogue::presets().iter().filter(|preset| value(&preset.key_env).is_some()) {
            self.providers.entry(preset.name.clone()).or_insert_with(|| {
                let base_url = value(&preset.base_url_env).unwrap_or_else(|| preset.base_url.clone());
                let api_key_env = preset.key_env.clone().map(values::VariableName);
                Provider { api_key_env, ..Provider::new(preset.protocol, &base_url) }
            });
            let model = preset.default_model.as_ref().map(|model| format!("{}/{model}", preset.name));
            self.models.primary = self.models.primary.take().or(model);
        }
        self
    }

    /// The provider's name, the provider and the model's id, for `provider/model`.
    pub fn route<'a>(&'a self, model: &'a str) -> Result<(&'a str, &'a Provider, &'a str), Fault> {
        let cause = match model.split_once('/') {
            Some((name, id)) if !id.trim().is_empty() => match self.providers.get(name) {
                Some(provider) => return Ok((name, provider, id)),
                None => format!("there is no provider called {name}. Add [providers.{name}] to config.toml"),
            },
            _ => "a model is written as provider/model. Mend the name".into(),
        };
        Err(Fault::new(
            FaultKind::Settings,
            format!("The model \"{model}\" cannot be used: {cause}, or choose another."),
        ))
    }

    pub fn cost(&self, model: &str, usage: llm::Usage) -> Option<f64> {
        let (_, provider, id) = self.route(model).ok()?;
        let Prices { input, output, cache_read, cache_write } = provider.models.get(id)?.prices?;
        let parts = [
            (usage.input, input),
            (usage.output, output),
            (usage.cache_read, cache_read.unwrap_or(input)),
            (usage.cache_write, cache_write.unwrap_or(input)),
        ];
        Some(parts.into_iter().map(|(tokens, price)| tokens as f64 * price.0 / 1e6).sum())
    }

    pub fn terms(&self, overnight: bool, changes: &LimitChanges) -> Result<Terms, Refusal> {
        let (usual, night) = (&self.budget, &self.budget.overnight);
        let (preset, configured) = if overnight {
            (Limits::OVERNIGHT, [night.requests, night.tokens, night.run_requests, night.attempts, night.failures])
        } else {
            (Limits::STANDARD, [usual.requests, usual.tokens, usual.run_requests, usual.attempts, usual.failures])
        };
        let [requests, tokens, run_requests, attempts, failures] = configured.map(|limit| limit.map(u64::from));
        let limits =
            preset.with(&LimitChanges { requests, tokens, run_requests, attempts, failures })?.with(changes)?;
        let cache_read_weight = usual.cache_read_weight.map_or(Terms::STANDARD.cache_read_weight, |weight| weight.0);
        Ok(Terms { limits, cache_read_weight, overnight })
    }

    /// With its fallback.
    pub fn coordinator_model(&self) -> Result<(String, Option<String>), Fault> {
        assignment::model(self.coordinator.model.as_deref().unwrap_or("primary"), &self.models)
    }

    pub fn daily_tokens(&self) -> Option<u64> {
        self.budget.daily_tokens.map(u64::from)
    }

    /// The variables that hold the keys of providers, forges, services and MCP servers.
    pub fn key_variables(&self) -> Vec<String> {
        let providers = self.providers.values().filter_map(|provider| Some(provider.api_key_env.as_ref()?.0.as_str()));
        let forges = self.forges.values().filter_map(|forge| Some(forge.token_env.as_ref()?.0.as_str()));
        let services =
            providers.chain(forges).chain(self.web.key_variable()).chain(self.images.key_variable()).map(String::from);
        services.chain(self.mcp.values().flat_map(tools::mcp::Server::key_variables)).collect()
    }

    /// Those that are named for a single folder. One may hold an ordinary word.
    pub fn folder_variables(&self) -> impl Iterator<Item = String> {
        self.workspaces.values().flat_map(|workspace| workspace.pass_env.iter().cloned())
    }

    /// The variables that a child gets only if they are passed to it.
    pub fn withheld(&self) -> Vec<String> {
        self.key_variables().into_iter().chain(self.folder_variables()).collect()
    }

    /// For a command. It has no key and nothing that looks like one, but for the variables that are `passed`.
    pub async fn environment(&self, secrets: &Secrets, passed: &[String]) -> Environment {
        Environment::for_commands(secrets, &self.withheld(), passed).await
    }

    /// What is passed to commands in this canonical folder and its worktrees.
    pub fn pass_env(&self, folder: &str) -> Vec<String> {
        let own = self.workspace(folder).into_iter().flat_map(|workspace| &workspace.pass_env);
        self.commands.pass_env.iter().chain(own).cloned().collect()
    }

    /// The command that prepares a new worktree of this canonical folder.
    pub fn setup(&self, folder: &str) -> Option<&str> {
        self.workspace(folder)?.setup.as_deref()
    }

    fn workspace(&self, folder: &str) -> Option<&Workspace> {
        let is_it = |path: &str| host::files::with_home(path).canonical().is_ok_and(|real| real == Path::new(folder));
        self.workspaces.iter().find(|(path, _)| is_it(path)).map(|(_, workspace)| workspace)
    }
}

impl Callers {
    /// Whether their items start by themselves in this canonical folder.
    pub fn may_start_in(&self, folder: &str) -> bool {
        let mut allowed = self.folders.iter().filter_map(|path| path.0.canonical().ok());
        allowed.any(|allowed| Path::new(folder).starts_with(allowed))
    }
}

impl Checkpoints {
    pub fn max_age(self) -> Duration {
        Duration::from_hours(24 * self.max_days.map_or(30, u64::from))
    }

    pub fn max_bytes(self) -> u64 {
        1_000_000 * self.max_megabytes.map_or(2_000, u64::from)
    }
}

impl Retention {
    pub fn journal_days(self) -> u64 {
        self.journal_days.map_or(365, u64::from)
    }

    pub fn log_days(self) -> usize {
        self.log_days.map_or(7, u64::from) as usize
    }
}

impl Provider {
    pub fn new(protocol: Protocol, base_url: &str) -> Self {
        Self {
            protocol: Some(protocol),
            base_url: Address(base_url.trim().into()),
            api_key_env: None,
            api_key_command: None,
            idle_timeout: None,
            models: BTreeMap::new(),
        }
    }

    pub fn idle_timeout(&self) -> Duration {
        Duration::from_secs(self.idle_timeout.map_or(300, u64::from))
    }
}

impl Work {
    pub fn slots(&self) -> usize {
        self.max_concurrent_actions.map_or(3, u64::from) as usize
    }

    pub fn check_timeout(&self) -> Duration {
        Duration::from_secs(self.check_timeout.map_or(1_800, u64::from))
    }

    pub fn memory(&self) -> bool {
        self.memory.unwrap_or(true)
    }

    pub fn keep_awake(&self) -> bool {
        self.keep_awake.unwrap_or(true)
    }
}

impl Notifications {
    pub fn desktop(&self) -> bool {
        self.desktop.unwrap_or(true)
    }

    pub fn command(&self) -> Option<&str> {
        self.command.as_deref().filter(|command| !command.trim().is_empty())
    }
}

fn source(path: &Path) -> Result<String, Fault> {
    let unread = |cause: String| {
        Fault::new(FaultKind::Settings, format!("{} cannot be read: {cause}. Mend the file.", path.display()))
    };
    let text = crate::text::read(path).map_err(|cause| unread(cause.to_string()))?.unwrap_or_default();
    match typed::too_deep(&text) {
        Some(line) => Err(unread(format!("line {line} is nested more than {} levels deep", typed::DEEPEST))),
        None => Ok(text),
    }
}

/// The line is never quoted, since it may hold a key.
fn broken(path: &Path, text: &str, key: Option<String>, error: &toml_edit::de::Error) -> Fault {
    let before = text.get(..error.span().unwrap_or_default().start).unwrap_or_default();
    let number = before.matches('\n').count();
    let on_the_line = || Some(text.lines().nth(number)?.split_once('=')?.0.trim().to_owned());
    // A table that is keyed by an enum shows in the path as `?`.
    let key = key
        .filter(|key| !key.contains('?'))
        .or_else(on_the_line)
        .map(|key| format!(", key `{}`", work::text::headline(&key, 200)))
        .unwrap_or_default();
    let (path, line, cause) = (path.display(), number + 1, error.message().trim());
    Fault::new(FaultKind::Settings, format!("{path}, line {line}{key}: {cause}. Mend that line, then try again."))
}
