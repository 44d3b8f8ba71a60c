//! An issue's address, given as the goal.

use forge::Address;
use minijinja::context;

use super::forges;
use crate::agent::Agent;
use crate::failure::Failure;
use crate::turns::prompts;

pub struct Imported {
    pub title: String,
    pub goal: String,
    /// The forge's name and the project's.
    pub from: (String, String),
    pub number: u64,
}

/// `None` unless the whole goal is the address of an issue on a known forge. No other host is ever asked.
pub async fn import(agent: &Agent, goal: &str) -> Result<Option<Imported>, Failure> {
    let Some((address, number)) = Address::of_issue(goal.trim_start_matches('\u{feff}').trim()) else {
        return Ok(None);
    };
    let config = agent.config()?;
    let Some(located) = forges::locate(&config, &address) else { return Ok(None) };
    let read = located.connect(agent, &config, false).await?.issue(number).await;
    let named = |cause: forge::Error| forges::refusal(cause.kind, format!("Issue {number} cannot be read. {cause}"));
    let forge::Issue { title, body, url } = read.map_err(named)?;
    let goal = prompts::render("issue.md", &context! { title, body, url })?;
    Ok(Some(Imported { title: work::text::headline(&title, 120), goal, from: (located.name, located.project), number }))
}
