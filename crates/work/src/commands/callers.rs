//! What a model in another program may do. It has none of the user's authority.

use super::{Step, conversation};
use crate::{Access, Item, Letter, Phase, Refusal, Speaker, Wait, status, text};

const LONGEST_NAME: usize = 60;

/// Whatever was asked for, a caller's new item stays in the sandbox, and none of its checks is the user's.
pub(super) fn stamp(item: &mut Item, name: &str) {
    let name = text::headline(name, LONGEST_NAME);
    item.caller = Some(if name.is_empty() { "MCP".into() } else { name });
    item.contract.access = Access::Workspace;
    for criterion in &mut item.contract.criteria {
        criterion.proposed = criterion.check.take();
    }
}

/// Unlike the user's reply, it starts and resumes nothing, and permits no refinement.
pub(crate) fn relay(step: &mut Step, words: &str, action: Option<u32>) -> Result<(), Refusal> {
    let item = &step.item;
    let wait = action.map(|number| item.action(number)).transpose()?.and_then(|action| action.wait.as_ref());
    let why = match item.phase {
        Phase::Done | Phase::Cancelled => return Err(Refusal::Closed(status::status(item))),
        Phase::Draft => "this draft has not been started",
        Phase::Halted(_) => "this item is halted",
        _ if item.contract.access == Access::Full => "this item's commands run outside the sandbox",
        // Its words would share the one turn in which the contract may be refined.
        _ if action.is_none() && item.coordinator.asker() == Some(Speaker::User) => return Err(Refusal::UserFirst),
        _ if matches!(wait, Some(Wait::Uncertain(_))) => "a crash cut off one of this Action's commands",
        _ => {
            let text = text::required("message", words, text::LONG)?;
            let letter = Letter { from: Speaker::Caller, text, attachments: Vec::new() };
            return conversation::pass_on(step, letter, action, None);
        }
    };
    Err(Refusal::ForTheUser { why })
}
