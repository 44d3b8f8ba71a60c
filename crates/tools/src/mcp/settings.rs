//! `[mcp.NAME]` in `config.toml`.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::Deserialize;

use super::variables;
use crate::web::settings::VariableName;

/// The default is a server that is turned off.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(try_from = "Written")]
pub struct Server {
    /// `None` if it is turned off.
    pub(super) transport: Option<Transport>,
    /// If given, only these are offered.
    pub(super) tools: Option<Vec<String>>,
    pub(super) connect_timeout: Duration,
    pub(super) call_timeout: Duration,
}

/// Its texts may hold `${NAME}`.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Transport {
    Stdio {
        command: String,
        args: Vec<String>,
        env: BTreeMap<String, String>,
        pass_env: Vec<String>,
        cwd: Option<String>,
    },
    Http {
        url: String,
        headers: BTreeMap<String, String>,
    },
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Written {
    pub command: Option<String>,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub pass_env: Vec<VariableName>,
    pub cwd: Option<String>,
    pub url: Option<String>,
    pub headers: BTreeMap<String, String>,
    pub bearer_token_env: Option<VariableName>,
    pub tools: Option<Vec<String>>,
    pub enabled: Option<bool>,
    pub connect_timeout: Option<u64>,
    pub call_timeout: Option<u64>,
}

impl TryFrom<Written> for Server {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        let Written { args, env, pass_env, cwd, mut headers, .. } = written;
        headers
            .extend(written.bearer_token_env.map(|name| ("Authorization".into(), format!("Bearer ${{{}}}", name.0))));
        let is_for_a_program = !(args.is_empty() && env.is_empty() && pass_env.is_empty() && cwd.is_none());
        let transport = match (written.command.filter(|command| !command.trim().is_empty()), written.url) {
            (Some(_), None) if !headers.is_empty() => return Err("headers and bearer_token_env go with url only"),
            (None, Some(_)) if is_for_a_program => return Err("args, env, pass_env and cwd go with command only"),
            (Some(command), None) => {
                let pass_env = pass_env.into_iter().map(|name| name.0).collect();
                Transport::Stdio { command, args, env, pass_env, cwd }
            }
            (None, Some(url)) => Transport::Http { url, headers },
            _ => return Err("a server needs either command or url, and not both"),
        };
        let seconds = |given: Option<u64>, usual| match given.unwrap_or(usual) {
            seconds @ 1..=86_400 => Ok(Duration::from_secs(seconds)),
            _ => Err("a timeout must be from 1 to 86,400 seconds"),
        };
        Ok(Self {
            transport: written.enabled.unwrap_or(true).then_some(transport),
            tools: written.tools,
            connect_timeout: seconds(written.connect_timeout, 30)?,
            call_timeout: seconds(written.call_timeout, 300)?,
        })
    }
}

impl Server {
    /// The variables that are meant for this server alone, which commands must not get.
    pub fn key_variables(&self) -> Vec<String> {
        match &self.transport {
            Some(Transport::Stdio { pass_env, .. }) => pass_env.clone(),
            Some(Transport::Http { headers, .. }) => headers.values().flat_map(|text| variables::named(text)).collect(),
            None => Vec::new(),
        }
    }

    /// Every variable of the Agent's that it asks for.
    pub(super) fn variables(&self) -> BTreeSet<String> {
        let texts: Vec<&String> = match &self.transport {
            Some(Transport::Stdio { command, args, env, cwd, .. }) => {
                [command].into_iter().chain(args).chain(env.values()).chain(cwd).collect()
            }
            Some(Transport::Http { url, .. }) => vec![url],
            None => Vec::new(),
        };
        texts.into_iter().flat_map(|text| variables::named(text)).chain(self.key_variables()).collect()
    }
}
