//! Bringing worktrees together, and the ways out when that fails.

use super::{Step, decision, lifecycle};
use crate::assignment::Policy;
use crate::changes::{self, Fate, Paths, Span};
use crate::{
    Action, ActionStatus, ActionType, Brief, Duty, Event, Item, Refusal, Speaker, Topic, Wait, Wake, WorkspaceMode,
    fence,
};

impl Item {
    /// The isolated sources of an Action that neither completed nor were dropped.
    pub fn incomplete_sources(&self, action: &Action) -> Vec<u32> {
        let sources = self.actions.iter().filter(|source| action.brief.sources.contains(&source.number));
        let incomplete = sources.filter(|source| {
            let is_apart = source.worktree.as_ref().is_none_or(|tree| tree.fate == Fate::Apart);
            source.is_isolated() && is_apart && source.status != ActionStatus::Completed
        });
        incomplete.map(|source| source.number).collect()
    }
}

pub(crate) fn stop(step: &mut Step, duty: Duty, paths: Paths) -> Result<(), Refusal> {
    let number = fence::execution(&step.item, duty, false)?;
    let incomplete = step.item.incomplete_sources(step.item.action(number)?);
    step.move_action(number, ActionStatus::Waiting)?;
    if !incomplete.is_empty() {
        step.wake(Wake::Unmerged(number));
    }
    step.item.action_mut(number)?.wait =
        Some(if incomplete.is_empty() { Wait::Conflict(paths) } else { Wait::Sources(incomplete) });
    Ok(())
}

pub(super) fn land(step: &mut Step, number: u32) -> Result<(), Refusal> {
    let merged = changes::to_merge(&step.item, step.item.action(number)?);
    let inside: Vec<_> = merged.iter().flat_map(|(_, tree)| tree.contains.clone()).collect();
    let sources: Vec<_> = merged.into_iter().map(|(source, _)| source).collect();
    for source in sources.iter().chain(&inside) {
        step.item.epoch += 1;
        let epoch = step.item.epoch;
        let action = step.item.action_mut(*source)?;
        let Some(tree) = action.worktree.as_mut().filter(|tree| tree.fate == Fate::Apart) else { continue };
        tree.fate = Fate::Merged { by: Some(number) };
        if sources.contains(source) && tree.base != tree.tip {
            let (from, to) = tree.delta();
            action.spans.push(Span { epoch, from, to: Some(to), paths: tree.paths.clone(), undone: false });
        }
    }
    step.events.push(Event::Integrated { action: number, sources });
    Ok(())
}

pub(crate) fn resolve(step: &mut Step, number: u32) -> Result<(), Refusal> {
    let action = step.item.action(number)?;
    let Some(Wait::Conflict(paths)) = &action.wait else { return Err(Refusal::NoConflict { number }) };
    let brief = Brief {
        r#type: ActionType::Integrate,
        objective: format!("Resolve the conflict that stopped Action {number}"),
        approach: format!(
            "Your folder holds the workspace with all the sources merged into it. These conflicted: {paths}."
        ),
        expected_result: "No marker and no `~conflict` file is left, and the work of every source holds.".into(),
        workspace: WorkspaceMode::IsolatedWrite,
        sources: action.brief.sources.clone(),
    };
    let resolver = decision::add(step, brief, Policy::default())?;
    step.item.action_mut(number)?.brief.sources.push(resolver);
    let text = format!("Action {resolver} was added to resolve the conflict in a worktree.");
    step.say(Speaker::Agent, Some(number), &text, Topic::Plan { actions: vec![resolver] });
    step.move_action(number, ActionStatus::Ready)?;
    lifecycle::go_on(step);
    Ok(())
}

pub(crate) fn drop_source(step: &mut Step, source: u32) -> Result<(), Refusal> {
    give_up(step, source)?;
    step.say(Speaker::Agent, Some(source), &format!("The changes of Action {source} were left out."), Topic::Plain);
    lifecycle::go_on(step);
    Ok(())
}

/// No Action will merge this one's worktree. Its diff stays.
pub(super) fn give_up(step: &mut Step, source: u32) -> Result<(), Refusal> {
    let action = step.item.action_mut(source)?;
    if !action.is_isolated() || action.worktree.as_ref().is_some_and(|tree| tree.fate != Fate::Apart) {
        return Err(Refusal::NotASource { number: source });
    }
    action.worktree.iter_mut().for_each(|tree| tree.fate = Fate::Dropped);
    if action.is_eligible() {
        step.close_action(source, "Its changes were left out.")?;
    }
    step.events.push(Event::Dropped { action: source });
    wake_integrators(step, source)?;
    for action in step.item.actions.iter_mut().filter(|action| action.status.is_unfinished()) {
        action.brief.sources.retain(|number| *number != source);
    }
    Ok(())
}

/// What stopped those that merge `source` may be gone.
pub(super) fn wake_integrators(step: &mut Step, source: u32) -> Result<(), Refusal> {
    let is_stopped = |action: &&Action| {
        matches!(action.wait, Some(Wait::Conflict(_) | Wait::Sources(_))) && action.brief.sources.contains(&source)
    };
    let stopped: Vec<_> = step.item.actions.iter().filter(is_stopped).map(|action| action.number).collect();
    stopped.into_iter().try_for_each(|number| step.move_action(number, ActionStatus::Ready))
}
