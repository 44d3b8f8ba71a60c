//! `--agent`: the Agent on another machine that this whole process speaks to.

use std::sync::OnceLock;

use agent::{Home, Remote};

use crate::failure::Failure;
use crate::render::ways::{hint, quote};

static CHOSEN: OnceLock<String> = OnceLock::new();

#[cfg(test)]
thread_local! {
    /// Tests share a process, so each chooses for its own thread.
    pub static CHOSEN_IN_TEST: std::cell::Cell<Option<&'static str>> = const { std::cell::Cell::new(None) };
}

/// `None` for this machine's Agent.
pub fn name() -> Option<&'static str> {
    #[cfg(test)]
    if let Some(name) = CHOSEN_IN_TEST.get() {
        return Some(name);
    }
    CHOSEN.get().map(String::as_str)
}

pub fn choose(home: &Home, typed: Option<&str>) -> Result<Option<Remote>, Failure> {
    let Some(typed) = typed.filter(|typed| !typed.eq_ignore_ascii_case(Remote::LOCAL)) else { return Ok(None) };
    let (name, remote) = find(home, typed)?;
    CHOSEN.get_or_init(|| name);
    Ok(Some(remote))
}

/// With its name as config.toml spells it.
pub fn find(home: &Home, typed: &str) -> Result<(String, Remote), Failure> {
    let mut all = Remote::all(home)?;
    let alike = Vec::from_iter(all.keys().filter(|name| name.eq_ignore_ascii_case(typed)).cloned());
    let name = if let [only] = &alike[..] { only } else { typed };
    all.remove_entry(name).ok_or_else(|| {
        let names = Vec::from_iter([Remote::LOCAL].into_iter().chain(all.keys().map(String::as_str))).join(", ");
        let add = hint("Add it", format!("agent add {} --ssh HOST", quote(typed)));
        Failure::new(format!("There is no Agent called {typed}, only {names}.")).offering(add)
    })
}

/// With the commands that a message names sent to the same Agent. A key must not be stored on the wrong one.
pub fn aimed(message: &str) -> String {
    name()
        .map_or_else(|| message.into(), |name| message.replace("`workcenter ", &format!("`workcenter --agent {name} ")))
}

/// For what makes sense only on this machine.
pub fn refuse(why: &str) -> Result<(), Failure> {
    name().map_or(Ok(()), |_| Err(Failure::new(format!("This takes no --agent, since {why}."))))
}
