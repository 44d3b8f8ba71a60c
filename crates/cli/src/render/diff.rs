//! A patch for a terminal, its list of files, and what a reader should know of either.

use std::path::Path;

use api::{Diff, FileChange, ItemView};
use work::changes::Paths;
use work::text::grouped;

use super::ways::{hint, hints, only};
use super::words::{counted, spoken};
use crate::page::{Page, accent, bad, bold, dim, good, is_unsafe, plain, warn};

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
    fn files(&self) -> Vec<&FileChange> {
        let is_meant = |file: &&FileChange| self.path.is_none_or(|path| Path::new(&file.path).starts_with(path));
        self.diff.files.iter().filter(is_meant).collect()
    }

    pub fn stat(&self) -> Page {
        let (files, mut page) = (self.files(), Page::default());
        let Some(width) = files.iter().map(|file| plain(&file.path).width() + 2).max() else { return page };
        let lines = |added, removed| vec![good(format!("+{}", grouped(added))), bad(format!(" -{}", grouped(removed)))];
        for file in &files {
            let size = if file.binary { vec![dim("binary or very large")] } else { lines(file.added, file.removed) };
            page.keep([dim(spoken(&file.kind)).padded(9), plain(&file.path).padded(width)], size);
        }
        let sum = |of: fn(&FileChange) -> u64| files.iter().map(|file| of(file)).sum();
        let (count, added, removed) = match self.path {
            None => (self.diff.count, self.diff.added, self.diff.removed),
            Some(_) => (files.len() as u64, sum(|file| file.added), sum(|file| file.removed)),
        };
        page.keep([plain(format!("{}, ", counted(count, "file")))], lines(added, removed));
        page
    }

    pub fn note(&self, is_stat: bool) -> Page {
        let (Self { item, diff, .. }, mut page) = (self, Page::default());
        let command = format!("diff {}{}", item.summary.id, only(self.action));
        let list = hint("List the files", format!("{command} --stat"));
        if diff.patch.is_empty() && !diff.truncated && self.files().is_empty() {
            let is_undone = self.action.is_none() && item.footprint.can_redo;
            let text = match self.path {
                Some(path) => format!("No change is at {path}. Paths start at the top of the workspace."),
                None if is_undone => "No file is changed: the changes are undone.".into(),
                None => "No file is changed.".into(),
            };
            page.wrap([], [plain(text)]);
            page.append(hints((diff.count > 0).then_some(list).as_slice()));
        } else if diff.truncated && !is_stat {
            page.wrap([warn("! ")], [warn("The patch is cut short, so do not apply it. Ask for one path at a time.")]);
            page.append(hints(&[list, hint("See one", format!("{command} PATH"))]));
        } else if is_stat && diff.count > diff.files.len() as u64 {
            let text = format!("Only the first {} files are listed.", grouped(diff.files.len() as u64));
            page.wrap([warn("! ")], [warn(text)]);
        }
        let binary: Paths = self.files().into_iter().filter(|file| file.binary).map(|file| file.path.clone()).collect();
        if !is_stat && !binary.is_empty() {
            let text = format!("The patch names these without their content, as binary or very large: {binary}");
            page.wrap([warn("! ")], [warn(text)]);
        }
        if !is_stat && diff.patch.contains(char::REPLACEMENT_CHARACTER) {
            page.wrap([warn("! ")], [warn("The patch has � for any bytes that are not UTF-8, so it may not apply.")]);
        }
        if diff.mixed {
            let text =
                "This holds edits that others made between the Actions too, since they overlap with the Actions' own.";
            page.wrap([warn("! ")], [warn(text)]);
        }
        page
    }
}
