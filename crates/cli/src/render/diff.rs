//! A patch for a terminal, its list of files, and what a reader should know of either.

use api::{ActionView, Diff, ItemView};
use work::changes::{Fate, Worktree};
use work::text::grouped;

use super::ways::{hint, hints, only};
use super::words::{counted, spoken};
use crate::page::{Page, accent, bad, bold, dim, good, is_unsafe, plain};

pub fn patch(patch: &str) -> Page {
    let (mut page, mut in_hunk) = (Page::default(), false);
    for line in patch.lines() {
        // An escape sequence is part of the change, so it leaves a mark and is not dropped.
        let line = line.replace(|character| character != '\t' && is_unsafe(character), "\u{fffd}");
        in_hunk = line.starts_with("@@") || in_hunk && !line.starts_with("diff ");
        let span = match line.chars().next() {
            _ if !in_hunk => bold(line),
            Some('@') => accent(line),
            Some('+') => good(line),
            Some('-') => bad(line),
            _ => plain(line),
        };
        page.keep([], [span]);
    }
    page
}

/// A diff, with what it was asked for.
pub struct Shown<'a> {
    pub item: &'a ItemView,
    pub diff: &'a Diff,
    pub action: Option<u32>,
    pub path: Option<&'a str>,
}

impl Shown<'_> {
    pub fn stat(&self) -> Page {
        let (files, mut page) = (&self.diff.files, Page::default());
        let Some(width) = files.iter().map(|file| plain(&file.path).width() + 2).max() else { return page };
        let lines = |added, removed| vec![good(format!("+{}", grouped(added))), bad(format!(" -{}", grouped(removed)))];
        for file in files {
            let size = if file.binary { vec![dim("binary or very large")] } else { lines(file.added, file.removed) };
            page.keep([dim(spoken(&file.kind)).padded(9), plain(&file.path).padded(width)], size);
        }
        let Diff { count, added, removed, .. } = *self.diff;
        page.keep([plain(format!("{}, ", counted(count, "file")))], lines(added, removed));
        page
    }

    pub fn note(&self, is_stat: bool) -> Page {
        let (Self { item, diff, .. }, mut page) = (self, Page::default());
        let command = format!("diff {}{}", item.summary.id, only(self.action));
        let list = hint("List the files", format!("{command} --stat"));
        if diff.count == 0 {
            let is_undone = self.action.is_none() && item.footprint.can_redo;
            let is_apart = |tree: &Worktree| tree.fate == Fate::Apart && !tree.paths.is_empty();
            let apart =
                item.actions.iter().filter(|it| self.action.is_none() && it.worktree.as_ref().is_some_and(is_apart));
            let unmerged = apart.map(|ActionView { number, .. }| {
                hint(format!("See the unmerged work of Action {number}"), format!("{command} --action {number}"))
            });
            let text = match self.path {
                Some(path) => format!("No change is at {path}. Paths start at the top of the workspace."),
                None if is_undone => "No file is changed: the changes are undone.".into(),
                None => "No file is changed.".into(),
            };
            page.wrap([], [plain(text)]);
            page.append(hints(&Vec::from_iter(self.path.map(|_| list).into_iter().chain(unmerged))));
        } else if diff.truncated && !is_stat {
            page.warning("The patch is cut short, so do not apply it. Ask for one path at a time.");
            page.append(hints(&[list, hint("See one", format!("{command} PATH"))]));
        } else if is_stat && diff.count > diff.files.len() as u64 {
            let text = format!("Only the first {} files are listed.", grouped(diff.files.len() as u64));
            page.warning(text);
        }
        if diff.patch.lines().any(|line| line.starts_with("Binary files ") || line.starts_with("Not shown: ")) {
            let text = "The patch names some large files without their content, so `git apply` cannot bring those.";
            page.warning(text);
        }
        if diff.mixed {
            let text =
                "This holds edits that others made between the Actions too, since they overlap with the Actions' own.";
            page.warning(text);
        }
        page
    }
}
