//! The names of a workspace's files, and finding one by a few of its letters.

use std::cmp::Reverse;
use std::path::Path;

use ignore::{DirEntry, WalkBuilder};
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

use crate::Workspace;

const MOST_NAMES: usize = 500_000;
const LONGEST_QUERY: usize = 500;

/// What every search of a folder covers: hidden files too, and nothing that is ignored. It follows no link.
pub fn walker(start: &Path) -> WalkBuilder {
    // Inside a repository, the ignore files above its root must not apply. Outside one, .gitignore still should.
    let in_repository = start.ancestors().any(|folder| folder.join(".git").exists());
    let mut walk = WalkBuilder::new(start);
    walk.hidden(false).require_git(in_repository);
    walk
}

/// The regular files, in order of path.
pub(super) fn files(workspace: &Workspace) -> impl Iterator<Item = String> {
    let name = |entry: DirEntry| {
        let path = entry.path().strip_prefix(workspace.root()).ok()?.to_str()?;
        Some(path.replace(std::path::MAIN_SEPARATOR, "/"))
    };
    let mut walk = walker(workspace.root());
    let walk = walk.sort_by_file_name(Ord::cmp).filter_entry(|entry| entry.file_name() != ".git").build();
    walk.flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file())).filter_map(name)
}

pub struct Names(Vec<String>);

impl Names {
    pub fn of(workspace: &Workspace) -> Self {
        Self(files(workspace).take(MOST_NAMES).collect())
    }

    pub fn is_whole(&self) -> bool {
        self.0.len() < MOST_NAMES
    }

    /// The best `limit` of those that hold the letters of each word in order, and how many do.
    pub fn matching(&self, query: &str, limit: usize) -> (Vec<String>, usize) {
        let query: String = query.chars().take(LONGEST_QUERY).collect();
        let pattern = Pattern::new(&query, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
        let (mut matcher, mut buffer) = (Matcher::new(Config::DEFAULT.match_paths()), Vec::new());
        let mut score = |text: &str| pattern.score(Utf32Str::new(text, &mut buffer), &mut matcher);
        let rank = |(index, path): (usize, &String)| {
            // A match in the file's own name counts twice.
            let points = score(path)? + path.rsplit('/').next().and_then(&mut score).unwrap_or(0);
            Some((Reverse(points), path.len(), index))
        };
        let mut ranked: Vec<_> = self.0.iter().enumerate().filter_map(rank).collect();
        ranked.sort_unstable();
        (ranked.iter().take(limit).map(|(.., index)| self.0[*index].clone()).collect(), ranked.len())
    }
}
