//! `[agents.NAME]`: the Agents on other machines.

use std::collections::BTreeMap;

use api::Error;
use serde::Deserialize;

use super::Config;
use crate::Home;
use crate::failure::Failure;

const LONGEST_NAME: usize = 40;

/// How an Agent on another machine is reached.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Remote {
    ssh: Destination,
    #[serde(default)]
    pub(crate) ssh_args: Vec<String>,
    program: Option<String>,
}

impl Remote {
    /// It stands for the Agent of this machine.
    pub const LOCAL: &str = "local";

    /// Those in config.toml, by name.
    pub fn all(home: &Home) -> Result<BTreeMap<String, Self>, Error> {
        let config = Config::load(&home.config()).map_err(Failure::from)?;
        Ok(config.agents.into_iter().map(|(name, remote)| (name.0, remote)).collect())
    }

    /// Gives it back if an Agent may be called so.
    pub fn name(given: String) -> Result<String, Error> {
        Name::try_from(given)
            .map(|name| name.0)
            .map_err(|why| Failure::invalid(format!("That will not do: {why}.")).into())
    }

    /// From the keys that its table would have.
    pub fn read(table: serde_json::Value) -> Result<Self, Error> {
        let refusal = |cause| Failure::invalid(format!("That Agent cannot be used, because of {cause}.")).into();
        serde_path_to_error::deserialize(table).map_err(refusal)
    }

    pub fn host(&self) -> &str {
        &self.ssh.0
    }

    pub fn program(&self) -> &str {
        self.program.as_deref().map(str::trim).filter(|path| !path.is_empty()).unwrap_or("workcenter")
    }
}

/// It stands in routes and on command lines as it is.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);

impl TryFrom<String> for Name {
    type Error = &'static str;

    fn try_from(given: String) -> Result<Self, Self::Error> {
        let is_plain = given.starts_with(|first: char| first.is_ascii_alphanumeric())
            && given.chars().all(|letter| letter.is_ascii_alphanumeric() || "_.-".contains(letter));
        if !is_plain || given.len() > LONGEST_NAME {
            Err("an Agent's name has at most 40 of A-Z, 0-9, _, . and -, and begins with a letter or a digit")
        } else if given.eq_ignore_ascii_case(Remote::LOCAL) {
            Err("the name `local` stands for this machine's own Agent, so choose another")
        } else {
            Ok(Self(given))
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
struct Destination(String);

impl TryFrom<String> for Destination {
    type Error = &'static str;

    /// `ssh` must not take it for an option, and may itself hand its parts to a shell or to another `ssh`.
    fn try_from(given: String) -> Result<Self, Self::Error> {
        let host = given.trim();
        let is_host = !host.is_empty()
            && host.chars().all(|letter| letter.is_alphanumeric() || "._-+@:/[]%".contains(letter))
            && !host.split(['@', '/', '[']).any(|part| part.starts_with('-'));
        is_host.then(|| Self(host.into())).ok_or(
            "it must be a host or an alias as `ssh` takes it, such as `build` or `me@build`. Options go into ssh_args",
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_cannot_become_an_option_or_a_command() {
        let is_taken = |host: &&str| Destination::try_from(host.to_string()).is_ok();
        assert!(["build", " me@build.lan ", "ssh://me@[fe80::1%eth0]:2222", "构建机"].iter().all(is_taken));
        let bad = ["", "-oProxyCommand=x", " -V", "me@-oX", "ssh://-oX", "a b", "a\nb", "$(x)", "`x`", "a;b", "a\0"];
        assert_eq!(bad.into_iter().find(is_taken), None);
    }

    #[test]
    fn a_name_is_plain_and_not_that_of_the_local_agent() {
        let is_taken = |name: &&str| Name::try_from(name.to_string()).is_ok();
        assert!(["build", "GPU-2.lan_a"].iter().all(is_taken));
        assert_eq!(["", "Local", "-a", "a/b", "a b", &"a".repeat(41)].into_iter().find(is_taken), None);
    }
}
