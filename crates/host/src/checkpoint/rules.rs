//! Which files belong in a checkpoint: all that Git would not ignore, and all that it tracks.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{CheckpointError, Result};
use crate::files;
use crate::git::index::Index;
use crate::git::layout::{self, Layout};

const LONGEST_PATTERNS: u64 = 4 << 20;

/// The rules for the entries of one folder.
#[derive(Clone)]
pub(crate) struct Rules {
    innermost: Option<Arc<Level>>,
    tracked: Option<Arc<Tracked>>,
    any_case: bool,
    /// The folder is ignored, and is entered only for the tracked files in it.
    ignored: bool,
}

struct Level {
    patterns: Gitignore,
    outer: Option<Arc<Level>>,
}

struct Tracked {
    layout: Layout,
    /// Read when the first ignored name is met.
    index: OnceLock<Option<Index>>,
}

impl Rules {
    /// The rules that reach a canonical folder from above. The search for a repository stops at the `ceilings`.
    pub fn above(folder: &Path, ceilings: &[PathBuf]) -> Result<Self> {
        let Some(layout) = Layout::around(folder, ceilings) else { return Self::start(folder, None) };
        let top = layout.top.clone();
        let mut rules = Self::start(&top, Some(layout))?;
        let way: Vec<_> = folder.ancestors().take_while(|step| step.starts_with(&top)).collect();
        for step in way.windows(2).rev() {
            rules = rules.with_file(step[1], &step[1].join(".gitignore"))?;
            if rules.ignores(step[0], true) {
                // Work was asked for here, so an empty checkpoint would hide all of it.
                return Ok(Self { tracked: rules.tracked, ..Self::start(folder, None)? });
            }
        }
        Ok(rules)
    }

    fn start(top: &Path, layout: Option<Layout>) -> Result<Self> {
        let config = layout::settings(layout.as_ref());
        let any_case = config.as_ref().is_some_and(|config| config.get_bool("core.ignorecase").unwrap_or(false));
        let global = config.and_then(|config| config.get_path("core.excludesfile").ok());
        let global = global.or_else(ignore::gitignore::gitconfig_excludes_path).map(|path| top.join(path));
        let local = layout.as_ref().map(|layout| layout.common.join("info/exclude"));
        let tracked = layout.map(|layout| Arc::new(Tracked { layout, index: OnceLock::new() }));
        let rules = Self { innermost: None, tracked, any_case, ignored: false };
        global.into_iter().chain(local).try_fold(rules, |rules, file| rules.with_file(top, &file))
    }

    /// Adds what the folder itself brings. `has` says whether it holds a name.
    pub fn inside(mut self, folder: &Path, has: impl Fn(&str) -> bool) -> Result<Self> {
        let is_known = self.tracked.as_ref().is_some_and(|tracked| tracked.layout.top == folder);
        if has(".git")
            && !is_known
            && let Some(layout) = Layout::at(folder)
        {
            self = Self::start(folder, Some(layout))?;
        }
        if has(".gitignore") { self.with_file(folder, &folder.join(".gitignore")) } else { Ok(self) }
    }

    fn with_file(mut self, folder: &Path, file: &Path) -> Result<Self> {
        let patterns = patterns(folder, file, read_patterns(file).lines(), self.any_case)?;
        if !patterns.is_empty() {
            self.innermost = Some(Arc::new(Level { patterns, outer: self.innermost }));
        }
        Ok(self)
    }

    pub fn admits_file(&self, path: &Path) -> Result<bool> {
        Ok(!self.ignores(path, false) || self.tracks(path)?)
    }

    /// The rules to go on with, unless nothing in the folder belongs.
    pub fn admits_folder(&self, path: &Path) -> Result<Option<Self>> {
        let ignored = self.ignores(path, true);
        Ok((!ignored || self.tracks(path)?).then(|| Self { ignored, ..self.clone() }))
    }

    /// On the rules from [`Rules::above`], for a file anywhere below `root`, whether Git tracks it or not.
    pub fn ignores_below(&self, root: &Path, file: &Path) -> Result<bool> {
        let mut rules = self.clone();
        let way: Vec<_> = file.ancestors().take_while(|step| step.starts_with(root)).collect();
        for step in way.windows(2).rev() {
            rules = rules.inside(step[1], |_| true)?;
            if rules.ignores(step[0], step[0] != file) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        let levels = std::iter::successors(self.innermost.as_deref(), |level| level.outer.as_deref());
        let mut verdicts = levels.map(|level| level.patterns.matched(path, is_folder));
        self.ignored || verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }

    fn tracks(&self, path: &Path) -> Result<bool> {
        let Some(Tracked { layout, index }) = self.tracked.as_deref() else { return Ok(false) };
        let index = index.get_or_init(|| Index::read(layout)).as_ref();
        let index = index.ok_or_else(|| CheckpointError::Index(layout.own.join("index")))?;
        Ok(path.strip_prefix(&layout.top).is_ok_and(|inside| index.has_at_or_below(inside)))
    }
}

/// Like Git, this takes a file that cannot be read for an empty one.
pub(crate) fn read_patterns(file: &Path) -> String {
    let mut bytes = Vec::new();
    let _ = files::open_regular(file).and_then(|file| file.take(LONGEST_PATTERNS).read_to_end(&mut bytes));
    bytes.to_str_lossy().trim_start_matches('\u{feff}').to_owned()
}

pub(crate) fn patterns(
    folder: &Path,
    file: &Path,
    lines: impl Iterator<Item = impl AsRef<str>>,
    any_case: bool,
) -> Result<Gitignore> {
    let unusable = |cause| CheckpointError::Patterns { path: file.to_owned(), cause };
    let mut builder = GitignoreBuilder::new(folder);
    builder.case_insensitive(any_case).map_err(unusable)?;
    for line in lines {
        // To Git, a malformed pattern matches nothing.
        let _ = builder.add_line(None, &with_plain_braces(line.as_ref()));
    }
    builder.build().map_err(unusable)
}

/// The matcher reads `*.{js,css}` as a choice. Git does not, and goes on seeing those files.
fn with_plain_braces(line: &str) -> String {
    let (mut plain, mut escaped) = (String::new(), false);
    for letter in line.chars() {
        if !escaped && matches!(letter, '{' | '}') {
            plain.push('\\');
        }
        escaped = !escaped && letter == '\\';
        plain.push(letter);
    }
    plain
}
