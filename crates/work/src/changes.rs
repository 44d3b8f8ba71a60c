//! What an item did to files, told by checkpoints: what its diff is, and what undo takes back.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::pull::PullState;
use crate::{Action, ActionStatus, Item, Refusal};

const MAX_NAMED: usize = 30;

/// Two checkpoints: a base, and what became of it.
pub type Delta = (String, String);

/// The first few of possibly very many.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Paths {
    pub named: Vec<String>,
    pub count: u64,
}

impl FromIterator<String> for Paths {
    fn from_iter<I: IntoIterator<Item = String>>(paths: I) -> Self {
        let mut paths = paths.into_iter();
        let named: Vec<_> = paths.by_ref().take(MAX_NAMED).collect();
        Self { count: (named.len() + paths.count()) as u64, named }
    }
}

impl Paths {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Whether all of them are named.
    pub fn is_whole(&self) -> bool {
        self.count <= self.named.len() as u64
    }
}

impl std::fmt::Display for Paths {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}", self.named.join(", "))?;
        match self.count.saturating_sub(self.named.len() as u64) {
            0 => Ok(()),
            more => write!(formatter, " and {more} more"),
        }
    }
}

/// A stretch of time in which an Action had the canonical workspace to itself, or the merge of its worktree.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Span {
    /// The item's epoch when it began, which puts the spans of all Actions in order.
    pub epoch: u64,
    pub from: String,
    /// `None` while it lasts.
    pub to: Option<String>,
    pub paths: Paths,
    pub undone: bool,
}

impl Span {
    /// `None` while it lasts.
    pub fn delta(&self) -> Option<Delta> {
        Some((self.from.clone(), self.to.clone()?))
    }
}

/// A folder under the home, in which an Action or a whole item works apart.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Worktree {
    pub folder: String,
    /// The checkpoint that it started from. That holds its sources, unless it `contains` them.
    pub base: String,
    /// Its content when it was last looked at, and the paths in which that differs from `base`.
    pub tip: String,
    pub paths: Paths,
    /// The Actions whose worktrees it takes the place of, because they could not be merged without it.
    pub contains: Vec<u32>,
    /// The files in which they conflicted.
    pub conflicts: Paths,
    pub fate: Fate,
    /// The folder is gone. Its content is in `tip`.
    pub removed: bool,
    /// It is no longer needed, and stays until the item is deleted, since removing it might lose something.
    pub kept: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Fate {
    Apart,
    /// By an Action, or else by the user, who applied the whole item.
    Merged {
        by: Option<u32>,
    },
    Dropped,
}

impl Worktree {
    pub fn new(folder: String, base: String) -> Self {
        Self {
            folder,
            tip: base.clone(),
            base,
            paths: Paths::default(),
            contains: Vec::new(),
            conflicts: Paths::default(),
            fate: Fate::Apart,
            removed: false,
            kept: false,
        }
    }

    pub fn delta(&self) -> Delta {
        (self.base.clone(), self.tip.clone())
    }
}

impl Action {
    /// Its worktree, while what was completed there has been neither integrated nor dropped.
    pub fn pending(&self) -> Option<&Worktree> {
        self.worktree.as_ref().filter(|tree| tree.fate == Fate::Apart && self.status == ActionStatus::Completed)
    }

    /// Whether what it wrote is, or once was, in the canonical workspace.
    pub fn has_landed(&self) -> bool {
        self.writes_in_place() || self.worktree.as_ref().is_some_and(|tree| matches!(tree.fate, Fate::Merged { .. }))
    }

    pub fn open_span(&self) -> Option<&Span> {
        self.spans.last().filter(|span| span.to.is_none())
    }

    /// The files that it changed, as far as they are named.
    pub fn changed(&self) -> Paths {
        if let Some(tree) = &self.worktree {
            return tree.paths.clone();
        }
        let named: std::collections::BTreeSet<_> = self.spans.iter().flat_map(|span| &span.paths.named).collect();
        let paths: Paths = named.into_iter().cloned().collect();
        Paths { count: self.spans.iter().map(|span| span.paths.count).fold(paths.count, u64::max), ..paths }
    }
}

impl Item {
    /// The canonical workspace: the item's own worktree while it has one, else the user's folder.
    pub fn folder(&self) -> &str {
        self.apart().map_or(&self.contract.workspace, |tree| &tree.folder)
    }

    /// The item's own worktree, until it is applied.
    pub fn apart(&self) -> Option<&Worktree> {
        self.worktree.as_ref().filter(|tree| tree.fate == Fate::Apart)
    }

    /// Whether its own worktree holds changes that are neither in the user's folder nor pushed.
    pub fn has_work_apart(&self) -> bool {
        self.apart().is_some_and(|tree| !tree.paths.is_empty()) && !self.is_pushed()
    }

    /// Its files are nowhere on this machine, so nothing can be checked, undone or applied there.
    pub fn require_its_files(&self) -> Result<(), Refusal> {
        if self.worktree.as_ref().is_some_and(|tree| tree.fate == Fate::Dropped) {
            Err(Refusal::Released)
        } else {
            Ok(())
        }
    }

    /// Whether its work reaches the user's folder by a merge on the forge, and not from its worktree.
    fn is_merged_on_the_forge(&self) -> bool {
        let is_applied = self.worktree.as_ref().is_some_and(|tree| matches!(tree.fate, Fate::Merged { .. }));
        let report = self.pull().and_then(|pull| pull.report.as_ref());
        !is_applied && report.is_some_and(|report| report.state == PullState::Merged)
    }

    fn worktrees(&self) -> impl Iterator<Item = &Worktree> {
        self.actions.iter().filter_map(|action| action.worktree.as_ref()).chain(&self.worktree)
    }

    /// The item's own, or an Action's.
    pub fn worktree_of(&self, action: Option<u32>) -> Option<&Worktree> {
        match action {
            None => self.worktree.as_ref(),
            Some(number) => self.action(number).ok()?.worktree.as_ref(),
        }
    }
}

/// Whether `action` is the one that was named, or one whose worktree that one integrated.
pub(crate) fn is_meant(action: &Action, named: Option<u32>) -> bool {
    named.is_none_or(|number| {
        action.number == number || action.worktree.as_ref().is_some_and(|it| it.fate == Fate::Merged { by: named })
    })
}

/// Of the item or of one Action, oldest first.
pub fn spans(item: &Item, action: Option<u32>) -> Vec<&Span> {
    let meant = item.actions.iter().filter(|each| is_meant(each, action));
    let mut spans: Vec<_> = meant.flat_map(|action| &action.spans).collect();
    spans.sort_by_key(|span| span.epoch);
    spans
}

/// What to merge into the workspace to take changes back or, for `redo`, to bring them back.
pub fn reversal(item: &Item, action: Option<u32>, redo: bool) -> Result<Vec<Delta>, Refusal> {
    action.map(|number| item.action(number)).transpose()?;
    if !redo && item.is_merged_on_the_forge() {
        return Err(Refusal::PullMerged);
    }
    item.require_its_files()?;
    if !item.duties().is_empty() {
        return Err(Refusal::AtWork);
    }
    if let Some(number) = action
        && let Some(through) = merged_through(item, number)
    {
        return Err(Refusal::MergedThrough { number, through });
    }
    let meant = spans(item, action).into_iter().filter(|span| span.undone == redo);
    let forward: Vec<_> = meant.filter_map(Span::delta).collect();
    match redo {
        _ if forward.is_empty() => Err(if redo { Refusal::NothingUndone } else { Refusal::NoChanges }),
        true => Ok(forward),
        false => Ok(forward.into_iter().rev().map(|(from, to)| (to, from)).collect()),
    }
}

/// The Action whose worktree was merged in the place of this one's.
fn merged_through(item: &Item, number: u32) -> Option<u32> {
    let holds_it = |action: &&Action| action.worktree.as_ref().is_some_and(|tree| tree.contains.contains(&number));
    let holder = item.actions.iter().filter(holds_it).find(|action| !action.spans.is_empty())?;
    spans(item, Some(number)).is_empty().then_some(holder.number)
}

/// The worktrees that an Action builds on or integrates, and those that they built on, in the order of merging.
pub fn to_merge<'a>(item: &'a Item, action: &Action) -> Vec<(u32, &'a Worktree)> {
    let (mut reached, mut waiting) = (BTreeMap::new(), action.brief.sources.clone());
    while let Some(number) = waiting.pop() {
        if let Ok(source) = item.action(number)
            && reached.insert(number, source).is_none()
            && source.is_isolated()
        {
            waiting.extend(&source.brief.sources);
        }
    }
    let pending: Vec<_> = reached.values().filter_map(|source| Some((source.number, source.pending()?))).collect();
    let is_inside = |number: &u32| pending.iter().any(|(_, tree)| tree.contains.contains(number));
    let mut merged: Vec<_> = pending.iter().filter(|(number, _)| !is_inside(number)).copied().collect();
    // Others may build on what one of these contains.
    merged.sort_by_key(|(_, tree)| tree.contains.is_empty());
    merged
}

/// Whether work that is in no other place would go with the item.
pub fn is_only_copy(item: &Item) -> bool {
    item.worktrees().any(|tree| tree.kept) || item.has_work_apart()
}

/// Whether its worktree holds something to apply or, while the item is open, may come to.
pub fn is_unapplied(item: &Item) -> bool {
    if item.pull().is_some() {
        return item.is_closed() && item.has_work_apart();
    }
    // An output that Git ignores is in no checkpoint, and applying copies it.
    item.apart().is_some() && (!item.is_closed() || item.has_work_apart() || !crate::outputs::files(item).is_empty())
}

/// Whether the user has taken back all that the item changed.
pub fn is_undone(item: &Item) -> bool {
    let spans = spans(item, None);
    !spans.is_empty() && spans.iter().all(|span| span.undone)
}

/// The worktree that `apply` brings into the user's folder.
pub fn applicable(item: &Item) -> Result<&Worktree, Refusal> {
    if item.is_merged_on_the_forge() && !item.has_work_apart() {
        return Err(Refusal::PullMerged);
    }
    item.require_its_files()?;
    match &item.worktree {
        None => Err(Refusal::NotIsolated),
        Some(tree) if tree.fate != Fate::Apart => Err(Refusal::Applied),
        Some(_) if !item.is_closed() => Err(Refusal::StillOpen),
        Some(tree) => Ok(tree),
    }
}

/// The worktrees whose folders nobody needs any more, each with its Action. The item's own comes last.
pub fn spent(item: &Item) -> Vec<(Option<u32>, &Worktree)> {
    let of_actions = item.actions.iter().filter_map(|action| {
        let tree = action.worktree.as_ref()?;
        let is_needed = tree.fate == Fate::Apart && (action.is_eligible() || action.pending().is_some());
        (item.is_closed() || !is_needed).then_some((Some(action.number), tree))
    });
    let own = item.worktree.iter().filter(|tree| tree.fate != Fate::Apart).map(|tree| (None, tree));
    of_actions.chain(own).filter(|(_, tree)| !tree.removed && !tree.kept).collect()
}

/// Every checkpoint that its diff, its undo or its flags need.
pub fn checkpoints(item: &Item) -> Vec<String> {
    let of_spans = spans(item, None).into_iter().flat_map(|span| span.to.iter().chain([&span.from]));
    let of_trees = item.worktrees().flat_map(|tree| [&tree.base, &tree.tip]);
    let of_branch = item.pull.iter().flat_map(|pull| &pull.checkpoint);
    of_spans.chain(of_trees).chain(of_branch).chain(&item.origin).chain(&item.checkpoint).cloned().collect()
}
