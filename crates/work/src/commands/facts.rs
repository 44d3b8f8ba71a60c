//! Recording what has happened to files.

use super::{Step, integration};
use crate::changes::{self, Fate, Paths, Span, Worktree};
use crate::{Event, Fact, Refusal, Speaker, Topic};

const MAX_WARNINGS: usize = 20;

pub(crate) fn record(step: &mut Step, fact: Fact) -> Result<(), Refusal> {
    match fact {
        Fact::Seen(tree) => see(step, tree, true),
        Fact::Checked(tree) => see(step, tree, false),
        Fact::Unrecorded(reason) => {
            if step.item.unrecorded.replace(reason.clone()).is_none() {
                let text = format!("Work goes on with no checkpoints, so there is no diff and no undo. {reason}");
                step.say(Speaker::Agent, None, &text, Topic::Plain);
            }
        }
        Fact::Opened { action, from } => open(step, action, from)?,
        Fact::Closed { action, to, paths } => close(step, action, to, paths)?,
        Fact::Isolated { action, worktree } => {
            *slot(step, action)? = Some(worktree);
            step.events.push(Event::Isolated { action });
        }
        Fact::Tip { action, tip, paths } => {
            let tree = worktree(step, action)?;
            (tree.tip, tree.paths) = (tip, paths);
        }
        Fact::Integrated { action } => integration::land(step, action)?,
        Fact::Applied => {
            worktree(step, None)?.fate = Fate::Merged { by: None };
            step.events.push(Event::Applied);
        }
        Fact::Released => worktree(step, None)?.fate = Fate::Dropped,
        Fact::Removed { action, kept } => {
            worktree(step, action)?.removed = true;
            if !kept.is_empty() {
                let text = format!("A worktree was removed. Its commits are kept as {}.", kept.join(", "));
                step.say(Speaker::Agent, action, &text, Topic::Plain);
            }
        }
        Fact::Kept { action, why } => {
            let tree = worktree(step, action)?;
            tree.kept = true;
            let text = format!("The worktree {} stays until you delete this item. {why}", tree.folder);
            step.say(Speaker::Agent, action, &text, Topic::Plain);
        }
        Fact::Disowned { action, paths } => {
            let text = format!("These changed after the Agent had ended, so diff and undo leave them out: {paths}.");
            step.say(Speaker::Agent, Some(action), &text, Topic::Plain);
        }
        Fact::Untouched(paths) => step.item.untouched.extend(paths),
        Fact::Vanished(paths) => step.item.vanished = paths,
        Fact::Undone { action, redo, left } => undo(step, action, redo, &left),
        Fact::Warned { action, mut warnings } => {
            warnings.truncate(MAX_WARNINGS);
            step.item.action_mut(action)?.runs.last_mut().ok_or(Refusal::Late)?.warnings = warnings;
        }
    }
    Ok(())
}

fn slot(step: &mut Step, action: Option<u32>) -> Result<&mut Option<Worktree>, Refusal> {
    Ok(match action {
        Some(number) => &mut step.item.action_mut(number)?.worktree,
        None => &mut step.item.worktree,
    })
}

fn worktree(step: &mut Step, action: Option<u32>) -> Result<&mut Worktree, Refusal> {
    slot(step, action)?.as_mut().ok_or(Refusal::Late)
}

fn see(step: &mut Step, tree: String, stales: bool) {
    let item = &mut step.item;
    item.epoch += u64::from(stales && item.checkpoint.as_ref().is_some_and(|last| *last != tree));
    if item.origin.is_none() || item.actions.is_empty() {
        item.origin = Some(tree.clone());
    }
    item.checkpoint = Some(tree);
}

fn open(step: &mut Step, number: u32, from: String) -> Result<(), Refusal> {
    see(step, from.clone(), true);
    step.item.epoch += 1;
    let (epoch, latest) = (step.item.epoch, changes::spans(&step.item, None).last().map(|span| span.epoch));
    let action = step.item.action_mut(number)?;
    match action.spans.last_mut() {
        Some(last) if last.to.is_none() => {}
        Some(last) if Some(last.epoch) == latest && last.to.as_ref() == Some(&from) && !last.undone => {
            (last.epoch, last.to) = (epoch, None);
        }
        _ => action.spans.push(Span { epoch, from, to: None, paths: Paths::default(), undone: false }),
    }
    Ok(())
}

fn close(step: &mut Step, number: u32, to: String, paths: Paths) -> Result<(), Refusal> {
    let spans = &mut step.item.action_mut(number)?.spans;
    let span = spans.pop_if(|span| span.to.is_none()).ok_or(Refusal::Late)?;
    if span.from != to {
        spans.push(Span { to: Some(to.clone()), paths, ..span });
    }
    see(step, to, true);
    Ok(())
}

fn undo(step: &mut Step, action: Option<u32>, redo: bool, left: &Paths) {
    for meant in step.item.actions.iter_mut().filter(|each| changes::is_meant(each, action)) {
        meant.spans.iter_mut().for_each(|span| span.undone = !redo);
    }
    step.item.epoch += 1;
    let whose = action.map_or_else(|| "this item".into(), |number| format!("Action {number}"));
    let mut text = format!("The changes of {whose} were {}.", if redo { "brought back" } else { "undone" });
    if !left.is_empty() {
        text += &format!(" These are ignored or too large for checkpoints, and were left as they are: {left}.");
    }
    step.say(Speaker::Agent, action, &text, Topic::Plain);
    step.events.push(Event::Undone { action, redo });
}
