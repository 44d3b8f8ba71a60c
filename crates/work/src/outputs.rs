//! What an item delivers, and which Runs it comes from.

use std::collections::{BTreeMap, BTreeSet};

use crate::changes::Span;
use crate::evidence::{Cited, Source, completed_runs};
use crate::{Action, ActionStatus, Item, Phase, Run, Target};

/// The latest that a completed Run gave.
pub fn response(item: &Item) -> Option<&str> {
    responder(item).and_then(|(_, run)| run.response.as_deref())
}

fn responder(item: &Item) -> Option<(&Action, &Run)> {
    completed_runs(item).filter(|(_, run)| run.response.is_some()).max_by_key(|(action, _)| action.generation)
}

/// The files that writers cited and that are still there, each with the last Action that cited it.
pub fn cited_files(item: &Item) -> BTreeMap<&str, u32> {
    let writers = completed_runs(item).filter(|(action, _)| action.has_landed());
    let cited = writers.flat_map(|(action, run)| run.files.iter().map(|file| (file.path.as_str(), action.number)));
    cited.filter(|(path, _)| !item.vanished.iter().any(|gone| gone == path)).collect()
}

/// The files that the item wrote in its workspace and that are still there, each with the last Action that wrote it.
pub fn files(item: &Item) -> BTreeMap<&str, u32> {
    let mut files = BTreeMap::new();
    for (action, run) in completed_runs(item).filter(|(action, _)| stands(action)) {
        // Where checkpoints cannot tell, as of an ignored file, a writer's citing it is all that there is to go by.
        let changed = action.changed();
        let is_seen =
            |path: &String| changed.named.contains(path) || changed.is_whole() && item.untouched.contains(path);
        let may_be_written = |path: &&String| !item.tracks_deletions || !is_seen(path);
        let cited = run.files.iter().map(|file| &file.path).filter(may_be_written);
        files.extend(cited.map(|path| (path.as_str(), action.number)));
    }
    for (number, span) in spans(item).into_iter().filter(|_| item.tracks_deletions) {
        files.extend(span.paths.named.iter().map(|path| (path.as_str(), number)));
    }
    for gone in &item.vanished {
        files.remove(gone.as_str());
    }
    files
}

/// Whether Actions changed more files than are named, so that only the diff has them all.
pub fn has_more(item: &Item) -> bool {
    spans(item).iter().any(|(_, span)| !span.paths.is_whole())
}

/// The Runs that gave the response, or wrote the files, that the delivery target asks for.
pub fn sources(item: &Item) -> Vec<Source> {
    let target = item.contract.target;
    let answer = responder(item).filter(|_| matches!(target, Target::Response | Target::Ask));
    let answerer = answer.map(|(action, _)| action.number);
    let mut writers = BTreeSet::<u32>::new();
    if target != Target::Response {
        writers.extend(files(item).into_values());
        writers.extend(spans(item).into_iter().map(|(number, _)| number));
    }
    let is_meant = |(action, _): &(&Action, &Run)| answerer == Some(action.number) || writers.contains(&action.number);
    let source = |(action, run): (&Action, &Run)| Source { action: action.number, run: run.number };
    completed_runs(item).filter(is_meant).map(source).collect()
}

/// Every path that is an output if it is there, which is for the Agent to look up.
pub fn candidates(item: &Item) -> BTreeSet<String> {
    let cited = completed_runs(item).flat_map(|(_, run)| &run.files).map(|file| &file.path);
    let changed = item.actions.iter().flat_map(|action| &action.spans).flat_map(|span| &span.paths.named);
    cited.chain(changed).cloned().collect()
}

/// Those of the files that a writer cites which it was not seen to change.
pub fn unchanged(action: &Action, cited: &[Cited]) -> Vec<String> {
    let changed = action.changed();
    if !action.writes() || !changed.is_whole() {
        return Vec::new();
    }
    cited.iter().map(|file| file.path.clone()).filter(|path| !changed.named.contains(path)).collect()
}

/// Whether its work is in the workspace, and was not taken back.
fn stands(action: &Action) -> bool {
    action.has_landed() && (action.spans.is_empty() || action.spans.iter().any(|span| !span.undone))
}

/// Oldest first. What an Action left without completing counts once the item is done with it in place.
fn spans(item: &Item) -> Vec<(u32, &Span)> {
    let ended = item.actions.iter().filter(|it| it.status == ActionStatus::Completed || item.phase == Phase::Done);
    let all = ended.flat_map(|action| action.spans.iter().map(move |span| (action.number, span)));
    let mut spans: Vec<_> = all.filter(|(_, span)| !span.undone).collect();
    spans.sort_by_key(|(_, span)| span.epoch);
    spans
}
