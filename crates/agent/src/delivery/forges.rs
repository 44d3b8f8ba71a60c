//! Which forge an address leads to, and the token for it.

use forge::{Address, Error, ErrorKind, Forge, Kind};
use host::keys::{KeyError, Sources};
use work::pull::Route;

use crate::agent::Agent;
use crate::config::keys::token_ways;
use crate::config::{self, Config};
use crate::failure::Failure;

pub struct Located {
    /// In config.toml, or else its host's.
    pub name: String,
    pub setting: config::Forge,
    pub project: String,
}

pub fn refusal(kind: ErrorKind, message: String) -> Failure {
    Error { kind, message, retry_after: None }.into()
}

fn known(address: &Address) -> Option<config::Forge> {
    address.known().map(|(kind, base_url)| config::Forge::new(kind, base_url))
}

/// Whether a secret of this name is a forge's token.
pub fn is_forge(config: &Config, name: &str) -> bool {
    let is_a_host =
        || Address::of_remote(&format!("https://{name}/owner/project")).is_some_and(|it| it.known().is_some());
    !config.providers.contains_key(name) && (config.forges.contains_key(name) || is_a_host())
}

pub fn locate(config: &Config, address: &Address) -> Option<Located> {
    let configured = config.forges.iter().map(|(name, setting)| (name.clone(), setting.clone()));
    let mut all = configured.chain(known(address).map(|setting| (address.host.clone(), setting)));
    all.find_map(|(name, setting)| Some(Located { project: address.on(&setting.base_url.0)?, name, setting }))
}

impl Located {
    /// From then on it is redacted everywhere.
    async fn token(&self, agent: &Agent, config: &Config) -> Result<Option<llm::Key>, Failure> {
        let (keys, Self { name, setting, .. }) = (&agent.keys, self);
        let missing = |cause: String| refusal(ErrorKind::Token, format!("The token of {name} cannot be had. {cause}"));
        let is_a_provider = config.providers.contains_key(name);
        let sources = Sources {
            variable: setting.token_env.as_ref().map(|variable| variable.0.as_str()),
            command: setting.token_command.as_deref(),
            keychain: (!is_a_provider).then_some(name.as_str()),
        };
        let of_the_keychain = match keys.finder.find(sources).await {
            Ok(Some(token)) => return Ok(Some(keys.adopt(token))),
            Ok(None) if is_a_provider => {
                return Err(missing("A provider has the same name, and the two would share a key. Rename one.".into()));
            }
            Ok(None) => None,
            Err(KeyError::Command(cause)) => return Err(missing(format!("Its token_command gave none. {cause}"))),
            Err(KeyError::Keychain(cause)) => Some(cause).filter(|cause| !cause.is_absent()),
        };
        let url = url::Url::parse(&setting.base_url.0).ok().filter(|_| setting.kind == Kind::Github);
        if let Some(host) = url.as_ref().and_then(url::Url::host_str)
            && let Ok(host) = shlex::try_quote(host.trim_start_matches("api."))
            && let Ok(token) = keys.finder.printed_by(&format!("gh auth token --hostname {host}")).await
        {
            return Ok(Some(keys.adopt(token)));
        }
        of_the_keychain.map_or(Ok(None), |cause| Err(missing(cause.offering(&token_ways(config, name)))))
    }

    /// A public issue can be read with no token.
    pub async fn connect(&self, agent: &Agent, config: &Config, needs_token: bool) -> Result<Forge, Failure> {
        let (token, Self { name, setting, project }) = (self.token(agent, config).await?, self);
        if token.is_none() && needs_token {
            let unset = setting.token_env.as_ref().map(|it| format!(" {} is not set where the Agent runs.", it.0));
            let gh = if setting.kind == Kind::Github { ", or log in with `gh auth login`" } else { "" };
            let message = format!(
                "There is no token for {name}.{} Store one in Settings or with `workcenter key set {}`, or {}{gh}.",
                unset.unwrap_or_default(),
                shlex::try_quote(name).unwrap_or_default(),
                token_ways(config, name)
            );
            return Err(refusal(ErrorKind::Token, message));
        }
        Ok(Forge::new(setting.kind, &setting.base_url.0, project, token.as_ref().map(llm::Key::expose))?)
    }
}

pub fn of_route(config: &Config, route: &Route) -> Result<Located, Failure> {
    let Route { forge: name, project, .. } = route;
    let by_host = || known(&Address::of_remote(&format!("https://{name}/{project}"))?);
    let gone = || format!("The forge {name} is no longer in config.toml. Put [forges.{name}] back, then resume.");
    let setting = config.forges.get(name).cloned().or_else(by_host);
    let setting = setting.ok_or_else(|| refusal(ErrorKind::NotFound, gone()))?;
    Ok(Located { name: name.clone(), setting, project: project.clone() })
}

pub async fn connect(agent: &Agent, route: &Route) -> Result<Forge, Failure> {
    let config = agent.config()?;
    of_route(&config, route)?.connect(agent, &config, true).await
}

/// Has the forge's `token_command` run again at the next connection. Says whether it has one.
pub async fn forget_token(agent: &Agent, route: &Route) -> Result<bool, Failure> {
    let Some(own) = of_route(&agent.config()?, route)?.setting.token_command else { return Ok(false) };
    agent.keys.finder.forget(|command, _| command == own).await;
    Ok(true)
}
