//! What each of the Coordinator's decisions does, once it has passed the fence.

use super::{Step, delivery, integration, lifecycle};
use crate::assignment::Policy;
use crate::{
    Action, ActionStatus, Brief, Decision, Event, Guidance, Item, Letter, Phase, Refusal, Speaker, Target, Topic, Wait,
    WorkspaceMode, evidence, fence, text,
};

const MAX_IN_ONE_PLAN: usize = 12;
const MAX_ACTIONS: usize = 1_000;
const TITLE: usize = 80;
/// So that a caller's words do not become the user's by being passed on.
const AFTER_A_CALLER: &str =
    "\n\n(Work Center adds: this follows a message from a model in another program. The user has said nothing new.)";

/// The Actions whose state the decision rests on.
pub(super) fn named(item: &Item, decision: &Decision) -> Vec<u32> {
    match decision {
        Decision::CreateActions { actions, .. } => {
            actions.iter().flat_map(|(brief, _)| &brief.sources).copied().collect()
        }
        Decision::GuideActions { guidance, .. } => guidance.iter().map(|guidance| guidance.action).collect(),
        Decision::Complete { .. } => item.actions.iter().map(|action| action.number).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn carry_out(step: &mut Step, decision: Decision, asker: Option<Speaker>) -> Result<(), Refusal> {
    let mut then_guide = Vec::new();
    let (name, message, topic) = match decision {
        Decision::CreateActions { message, title, actions, assumptions } => {
            step.assume(None, &assumptions)?;
            ("CreateActions", message, plan(step, title, actions)?)
        }
        Decision::GuideActions { guidance, .. } if guidance.is_empty() => {
            return Err(Refusal::Empty { what: "list of guidance" });
        }
        Decision::GuideActions { message, guidance } => {
            then_guide = guidance;
            ("GuideActions", message, Topic::Plain)
        }
        Decision::RefineContract { .. } if asker != Some(Speaker::User) => return Err(Refusal::NotAskedToRefine),
        Decision::RefineContract { message, goal, criteria } => {
            ("RefineContract", message, refine(step, goal.as_deref(), criteria.as_deref())?)
        }
        Decision::AskHuman { message, title } => {
            entitle(&mut step.item, title);
            ("AskHuman", message, Topic::Question)
        }
        Decision::Reply { message, title } => {
            entitle(&mut step.item, title);
            ("Reply", message, Topic::Plain)
        }
        Decision::Complete { message, commit_message } => {
            let topic = complete(step, &message, commit_message.as_deref())?;
            ("Complete", message, topic)
        }
    };
    let message = text::required("message", &message, text::SHORT)?;
    if topic == Topic::Question {
        step.item.coordinator.question = Some(message.clone());
    }
    step.say(Speaker::Coordinator, None, &message, topic);
    step.item.coordinator.last_words = message;
    step.events.push(Event::Decided { decision: name.into() });
    then_guide.into_iter().try_for_each(|guidance| guide(step, guidance, asker))
}

/// An item is named once, and by its first plan at the latest.
fn entitle(item: &mut Item, title: Option<String>) {
    let title = text::headline(&title.unwrap_or_default(), TITLE);
    if !item.title_is_final && !title.is_empty() {
        (item.title, item.title_is_final) = (title, true);
    }
}

fn plan(step: &mut Step, title: Option<String>, actions: Vec<(Brief, Policy)>) -> Result<Topic, Refusal> {
    if actions.is_empty() {
        return Err(Refusal::Empty { what: "list of Actions" });
    } else if actions.len() > MAX_IN_ONE_PLAN {
        return Err(Refusal::TooMany { what: "Actions in one call", limit: MAX_IN_ONE_PLAN });
    } else if step.item.actions.len() + actions.len() > MAX_ACTIONS {
        return Err(Refusal::TooMany { what: "Actions in one item", limit: MAX_ACTIONS });
    }
    entitle(&mut step.item, title);
    step.item.title_is_final = true;
    step.item.coordinator.awaits_target = false;
    let numbers = actions.into_iter().map(|(brief, policy)| add(step, brief, policy));
    Ok(Topic::Plan { actions: numbers.collect::<Result<_, _>>()? })
}

pub(super) fn add(step: &mut Step, brief: Brief, policy: Policy) -> Result<u32, Refusal> {
    let item = &mut step.item;
    brief.sources.iter().try_for_each(|source| item.action(*source).map(drop))?;
    let is_isolated = |source: &u32| item.action(*source).is_ok_and(Action::is_isolated);
    if brief.workspace == WorkspaceMode::Integrate && !brief.sources.iter().any(is_isolated) {
        return Err(Refusal::NothingToIntegrate);
    }
    let brief = Brief {
        objective: text::required("objective", &brief.objective, text::SHORT)?,
        approach: text::required("approach", &brief.approach, text::SHORT)?,
        expected_result: text::required("expected result", &brief.expected_result, text::SHORT)?,
        ..brief
    };
    let number = item.actions.last().map_or(1, |last| last.number + 1);
    item.actions.push(Action {
        number,
        brief,
        status: ActionStatus::Ready,
        generation: item.revision,
        plan: item.revision,
        created_at: step.now,
        attempts: 1,
        policy,
        wait: None,
        doubted: None,
        inbox: Vec::new(),
        spans: Vec::new(),
        worktree: None,
        runs: Vec::new(),
    });
    step.events.push(Event::Action { action: number, status: ActionStatus::Ready });
    Ok(number)
}

fn guide(step: &mut Step, guidance: Guidance, asker: Option<Speaker>) -> Result<(), Refusal> {
    let number = guidance.action;
    if guidance.close && step.item.action(number)?.pending().is_some() {
        return integration::give_up(step, number);
    }
    if matches!(fence::target(&step.item, number, None)?.wait, Some(Wait::Uncertain(_))) && asker != Some(Speaker::User)
    {
        return Err(Refusal::NeedsPerson { number });
    }
    if guidance.close {
        return step.close_action(number, "Closed by the Coordinator.");
    }
    let text = text::required("instruction", &guidance.instruction.unwrap_or_default(), text::SHORT)?;
    step.say(Speaker::Coordinator, Some(number), &text, Topic::Plain);
    let text = if asker == Some(Speaker::Caller) { text + AFTER_A_CALLER } else { text };
    step.write_to(number, Letter { from: Speaker::Coordinator, text, attachments: Vec::new() })
}

fn refine(step: &mut Step, goal: Option<&str>, criteria: Option<&[String]>) -> Result<Topic, Refusal> {
    let before = step.item.contract.wording();
    step.item.contract.reword(goal, criteria)?;
    let after = step.item.contract.wording();
    if after == before {
        return Err(Refusal::NothingRefined);
    }
    step.item.contract.replaced = Some(before.clone());
    step.follow_contract(&before)?;
    Ok(Topic::Refinement { before, after })
}

fn complete(step: &mut Step, account: &str, commit_message: Option<&str>) -> Result<Topic, Refusal> {
    let gaps = evidence::progress(&step.item).gaps;
    if !gaps.is_empty() {
        return Err(Refusal::Incomplete { gaps });
    }
    if step.item.contract.target == Target::Ask {
        step.item.coordinator.awaits_target = true;
        return Ok(Topic::Plain);
    } else if step.item.contract.target.is_on_a_forge() {
        return delivery::begin(step, account, commit_message).map(|()| Topic::Plain);
    }
    lifecycle::close(step, Phase::Done);
    Ok(Topic::Completion)
}
