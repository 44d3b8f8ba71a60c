//! What an item changed and where that now is, and what an undo, a redo or an apply wrote.

use std::collections::BTreeSet;

use api::{ActionView, ItemView, Written};
use work::WorkspaceMode;
use work::changes::{Fate, Worktree};
use work::status::Lane;

use super::ways::{self, Hint, hint, hints};
use super::words::{actions, counted, head};
use crate::page::{Page, bold, dim, indent, plain, warn};

const LISTED_FILES: usize = 40;

/// Empty if the item changed nothing.
pub fn overview(item: &ItemView) -> Page {
    let (summary, mut body, mut offers) = (&item.summary, Page::default(), Vec::new());
    let (id, is_at_rest) = (&summary.id, !summary.busy);
    if item.footprint.can_undo {
        body.wrap(indent(2), [plain(files(item, |action| action.footprint.can_undo))]);
        offers.push(hint("See the changes", format!("diff {id}")));
    }
    if item.footprint.can_redo {
        body.wrap([dim("  Undone: ")], [plain(files(item, |action| action.footprint.can_redo))]);
        offers.extend(is_at_rest.then(|| reverse(id, None, true)));
    }
    for action in &item.actions {
        let is_left_out = |tree: &&Worktree| !matches!(tree.fate, Fate::Merged { .. }) && !tree.paths.is_empty();
        let Some(tree) = action.worktree.as_ref().filter(is_left_out) else { continue };
        let number = action.number;
        let place = if tree.fate == Fate::Dropped { "Left out with" } else { "Not merged from" };
        body.wrap([dim(format!("  {place} Action {number}: "))], [plain(&tree.paths)]);
        offers.push(hint(format!("See those of Action {number}"), format!("diff {id} --action {number}")));
    }
    if summary.unapplied && !body.is_empty() {
        body.wrap([warn("  ! ")], [warn(format!("Not applied: {} is untouched.", summary.workspace))]);
        offers.extend((summary.lane == Lane::Closed).then(|| ways::apply(id)));
    } else if item.footprint.can_undo && is_at_rest && summary.pull.is_none() {
        offers.push(reverse(id, None, false));
    }
    let mut page = Page::default();
    if !body.is_empty() {
        page.keep([], [bold("Changes"), dim(format!("  in {}", item.folder))]);
        page.append(body);
        page.append(hints(&offers));
    }
    page
}

fn files(item: &ItemView, is_meant: fn(&ActionView) -> bool) -> String {
    let changed = || item.actions.iter().filter(|action| is_meant(action)).map(|action| &action.changed);
    let named: BTreeSet<_> = changed().flat_map(|paths| &paths.named).map(String::as_str).collect();
    // Actions may have changed the same files, so those that are not named cannot be counted.
    let is_partial = named.len() > LISTED_FILES || changed().any(|paths| !paths.is_whole());
    Vec::from_iter(named.into_iter().take(LISTED_FILES)).join(", ") + if is_partial { " and more" } else { "" }
}

pub fn of_action(action: &ActionView) -> Page {
    let mut page = Page::default();
    if action.brief.workspace == WorkspaceMode::Integrate && !action.brief.sources.is_empty() {
        page.wrap([dim("Sources: ")], [dim(actions(&action.brief.sources))]);
    }
    if !action.changed.is_empty() {
        let is_undone = action.footprint.can_redo && !action.footprint.can_undo;
        page.wrap([dim(if is_undone { "Changed, and undone: " } else { "Changed: " })], [plain(&action.changed)]);
    }
    if let Some(tree) = &action.worktree {
        page.wrap([dim("Worktree: ")], [dim(fate(tree, false))]);
    }
    page
}

pub fn fate(tree: &Worktree, is_the_items: bool) -> String {
    let fate = match tree.fate {
        Fate::Apart if is_the_items => "not applied".into(),
        Fate::Apart => "not merged".into(),
        Fate::Merged { by: Some(action) } => format!("merged by Action {action}"),
        Fate::Merged { by: None } => "applied".into(),
        Fate::Dropped if is_the_items => "dropped".into(),
        Fate::Dropped => "left out".into(),
    };
    if tree.removed { format!("{fate}, and its folder is removed") } else { format!("{fate}, in {}", tree.folder) }
}

fn reverse(id: &str, action: Option<u32>, redo: bool) -> Hint {
    let (purpose, command) = if redo { ("Bring them back", "redo") } else { ("Take them back", "undo") };
    hint(purpose, format!("{command} {id}{}", ways::only(action)))
}

pub fn reversed(written: &Written, action: Option<u32>, redo: bool) -> Page {
    let whose = action.map_or("the item".into(), |number| format!("Action {number}"));
    let done = format!("{} the changes of {whose}", if redo { "Brought back" } else { "Took back" });
    let id = &written.item.summary.id;
    let mut page = what_was_written(written, &done);
    let along = written.item.actions.iter().find(|it| Some(it.number) == action).map(|it| &it.undone_with);
    if let Some(along) = along.filter(|along| !along.is_empty()) {
        page.warning(format!("Those changes hold the work of {}.", actions(along)));
    }
    let verify = (redo && has_lapsed(&written.item)).then(|| ways::verify(id));
    page.append(hints(&Vec::from_iter(verify.into_iter().chain([reverse(id, action, !redo)]))));
    page
}

pub fn applied(written: &Written) -> Page {
    let (item, id) = (&written.item, &written.item.summary.id);
    let mut page = what_was_written(written, "Applied the item's work");
    let verify = has_lapsed(item).then(|| ways::verify(id));
    let undo = item.footprint.can_undo.then(|| reverse(id, None, false));
    page.append(hints(&Vec::from_iter(verify.into_iter().chain(undo))));
    page
}

fn has_lapsed(item: &ItemView) -> bool {
    item.summary.verified < item.summary.criteria_count
}

fn what_was_written(Written { item, paths, left }: &Written, done: &str) -> Page {
    let mut page = Page::of([plain(match paths.len() as u64 {
        0 => format!("{done}. No file in {} had to be written.", item.folder),
        count => format!("{done}, in {} of {}:", counted(count, "file"), item.folder),
    })]);
    let list = |page: &mut Page, paths: &[String]| {
        if !paths.is_empty() {
            page.keep(indent(2), [plain(head(&paths.join("\n"), LISTED_FILES))]);
        }
    };
    list(&mut page, paths);
    if !left.is_empty() {
        page.warning("Ignored or too large for checkpoints, and so left as they are:");
        list(&mut page, left);
    }
    page.gap();
    if has_lapsed(item) {
        let (verified, all) = (item.summary.verified, item.summary.criteria_count);
        page.wrap(
            [],
            [warn(format!("With the files as they now are, the verified criteria are {verified} of {all}."))],
        );
    }
    page
}
