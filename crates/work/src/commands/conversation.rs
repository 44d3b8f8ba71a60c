//! What the user says to the Coordinator and to Actions.

use super::{Step, lifecycle};
use crate::assignment::Policy;
use crate::{ActionStatus, Attachment, Duty, Letter, Refusal, Speaker, Topic, Wait, Wake, fence, question, text};

pub(crate) fn reply(
    step: &mut Step,
    words: &str,
    action: Option<u32>,
    generation: Option<u64>,
    attachments: Vec<Attachment>,
) -> Result<(), Refusal> {
    let text = match text::optional("message", words, text::LONG)? {
        None if attachments.is_empty() => return Err(Refusal::Empty { what: "message" }),
        text => text.unwrap_or_default(),
    };
    step.item.contract.attach(&attachments)?;
    pass_on(step, Letter { from: Speaker::User, text, attachments }, action, generation)?;
    lifecycle::go_on(step);
    Ok(())
}

/// To the Coordinator, unless an Action is named.
pub(super) fn pass_on(
    step: &mut Step,
    letter: Letter,
    action: Option<u32>,
    generation: Option<u64>,
) -> Result<(), Refusal> {
    step.say(letter.from, action, &letter.text, Topic::Plain).attachments.clone_from(&letter.attachments);
    let Some(number) = action else {
        let wake = if letter.from == Speaker::User { Wake::Message } else { Wake::Called };
        step.wake(wake(step.item.messages));
        step.item.coordinator.question = None;
        return Ok(());
    };
    if fence::target(&step.item, number, generation)?.status == ActionStatus::Failed {
        // As with a retry, reopening it answers what the Coordinator asked about its failure.
        step.item.coordinator.question = None;
    }
    let gloss = match &step.item.action(number)?.wait {
        Some(Wait::Question(asked)) => question::gloss(&question::options(asked), &letter.text),
        _ => None,
    };
    step.write_to(number, letter)?;
    step.item.action_mut(number)?.inbox.extend(gloss.as_deref().map(Letter::from_agent));
    Ok(())
}

pub(crate) fn retry(step: &mut Step, number: u32, generation: Option<u64>, policy: &Policy) -> Result<(), Refusal> {
    match fence::target(&step.item, number, generation)?.status {
        ActionStatus::Running => return Err(Refusal::StillRunning { number }),
        ActionStatus::Ready => step.move_action(number, ActionStatus::Ready)?,
        _ => {
            let words = "The user asks you to go on from here. Use your own judgement where something is still open.";
            step.write_to(number, Letter::from_agent(words))?;
        }
    }
    let action = step.item.action_mut(number)?;
    action.policy = policy.or(&action.policy);
    // Retrying is the user's answer to whatever the Coordinator asked about the Action.
    step.item.coordinator.question = None;
    step.unpark();
    lifecycle::go_on(step);
    Ok(())
}

pub(crate) fn close(step: &mut Step, number: u32, generation: Option<u64>) -> Result<(), Refusal> {
    fence::target(&step.item, number, generation)?;
    step.say(Speaker::Agent, Some(number), &format!("Action {number} was closed."), Topic::Plain);
    step.close_action(number, "Closed by the user.")
}

pub(crate) fn undo_refinement(step: &mut Step) -> Result<(), Refusal> {
    let after = step.item.contract.replaced.take().ok_or(Refusal::NothingToUndo)?;
    let before = step.item.contract.wording();
    step.item.contract.reword(Some(&after.goal), Some(&after.criteria))?;
    step.follow_contract(&before)?;
    step.say(Speaker::Agent, None, "The refinement was undone.", Topic::Refinement { before, after });
    step.item.coordinator.question = None;
    step.wake(Wake::ContractChanged);
    Ok(())
}

pub(crate) fn note(step: &mut Step, duty: Duty, text: &str) -> Result<(), Refusal> {
    fence::duty(&step.item, duty)?;
    let action = if let Duty::Execute { action, .. } = duty { Some(action) } else { None };
    step.say(Speaker::Agent, action, text, Topic::Plain);
    Ok(())
}
