//! The files and folders that the searching tools look at.

use std::fs::{self, ReadDir};
use std::io::{self, Read};
use std::path::{Path, PathBuf, is_separator};
use std::sync::atomic::{AtomicUsize, Ordering};

use engine::{Abort, ToolError};
use globset::{GlobBuilder, GlobMatcher};
use host::Workspace;
use ignore::{DirEntry, WalkState};

use crate::text::absent;

pub const IGNORED: &str = "Ignored files were skipped; to include a folder of them, name it as `path`.";

/// Levels of folders. Each costs more to enter than the one above it, so a runaway tree would take minutes.
pub const DEEPEST: usize = 128;

/// Entries, from one look at the abort to the next.
const BETWEEN_LOOKS: usize = 64;

pub struct Walk {
    workspace: Workspace,
    start: PathBuf,
    filter: Option<GlobMatcher>,
    /// The filter is for a file's own name, and not for its path below `start`.
    is_by_name: bool,
    /// How deep the filter can match.
    depth: Option<usize>,
}

impl Walk {
    /// The files at or under `path` that match `glob`.
    pub fn new(workspace: &Workspace, path: Option<&str>, glob: Option<&str>) -> Result<Self, ToolError> {
        let mut start = workspace.resolve(path.unwrap_or_default());
        if !start.exists() {
            return Err(absent(&workspace.relative(&start)));
        }
        let Some(glob) = glob.filter(|glob| !glob.is_empty()) else {
            return Ok(Self { workspace: workspace.clone(), start, filter: None, is_by_name: false, depth: None });
        };
        // Leading folders that exist are entered, not matched. That serves absolute patterns and `app/[id]/*` too.
        let mut rest = glob;
        while let Some((folder, below)) = rest.split_once('/') {
            let inside = start.join(if folder.is_empty() && rest == glob { "/" } else { folder });
            if !inside.is_dir() {
                break;
            }
            (start, rest) = (inside, below);
        }
        let (pattern, is_by_name) = (if rest.is_empty() { "**" } else { rest }, !glob.contains(is_separator));
        let filter = GlobBuilder::new(pattern).literal_separator(true).build().map_err(|cause| {
            ToolError::new(format!("{glob} is not a valid glob: {}. Put \\ before a literal [ or {{.", cause.kind()))
        })?;
        let depth = (!is_by_name && !pattern.contains("**")).then(|| pattern.split(is_separator).count());
        Ok(Self { workspace: workspace.clone(), start, filter: Some(filter.compile_matcher()), is_by_name, depth })
    }

    /// Gives each file to one of several threads, for which `visitor` is called once each. A folder or file that
    /// `is_wanted` turns down is passed over. Says how many places could not be read.
    pub fn each<V: FnMut(&DirEntry) + Send>(
        &self,
        abort: &Abort,
        is_wanted: impl Fn(&Path) -> bool + Sync,
        visitor: impl Fn() -> V,
    ) -> Result<usize, ToolError> {
        self.workspace.admit(&self.start).map_err(ToolError::new)?;
        let mut walk = host::browse::walker(&self.start);
        walk.max_depth(Some(self.depth.map_or(DEEPEST, |depth| depth.min(DEEPEST))));
        let is_open = is_open(&self.workspace, &self.start);
        walk.filter_entry(move |entry| entry.file_name() != ".git" && is_open(entry));
        let (unreadable, is_wanted) = (&AtomicUsize::new(0), &is_wanted);
        walk.build_parallel().run(|| {
            // Threads that share a matcher, or ask about the abort at every name, wait for each other's locks.
            let (mut visit, filter, mut seen) = (visitor(), self.filter.clone(), 0_usize);
            Box::new(move |entry| {
                seen += 1;
                match entry {
                    _ if seen % BETWEEN_LOOKS == 1 && abort.is_cancelled() => return WalkState::Quit,
                    Ok(entry) if !is_wanted(entry.path()) => return WalkState::Skip,
                    Ok(entry) if self.includes(&entry, filter.as_ref()) => visit(&entry),
                    entry if entry.as_ref().map_or_else(ignore::Error::is_io, is_too_deep) => {
                        unreadable.fetch_add(1, Ordering::Relaxed);
                    }
                    _ => {}
                }
                WalkState::Continue
            })
        });
        if abort.is_cancelled() { Err(crate::stopped()) } else { Ok(unreadable.load(Ordering::Relaxed)) }
    }

    fn includes(&self, entry: &DirEntry, filter: Option<&GlobMatcher>) -> bool {
        let name = || {
            let below = (entry.depth() > 0 && !self.is_by_name).then(|| entry.path().strip_prefix(&self.start).ok());
            below.flatten().unwrap_or(Path::new(entry.file_name()))
        };
        entry.file_type().is_some_and(|kind| !kind.is_dir()) && filter.is_none_or(|it| it.is_match(name()))
    }
}

pub fn is_too_deep(entry: &DirEntry) -> bool {
    entry.depth() == DEEPEST && entry.file_type().is_some_and(|kind| kind.is_dir())
}

/// Keeps a walk out of the folders that are closed to the model.
pub fn is_open(workspace: &Workspace, start: &Path) -> impl Fn(&DirEntry) -> bool + use<> {
    let (workspace, is_all_open) = (workspace.clone(), workspace.admits_all_of(start));
    move |entry| {
        is_all_open || entry.file_type().is_some_and(|kind| !kind.is_dir()) || workspace.admit(entry.path()).is_ok()
    }
}

/// The place, name and entries of the folder at `path`, which is by default the workspace.
pub fn folder(workspace: &Workspace, path: Option<&str>) -> Result<(PathBuf, String, ReadDir), ToolError> {
    let folder = workspace.resolve(path.unwrap_or_default());
    workspace.admit(&folder).map_err(ToolError::new)?;
    let name = workspace.relative(&folder);
    let entries = fs::read_dir(&folder).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => absent(&name),
        io::ErrorKind::NotADirectory => {
            ToolError::new(format!("{name} is not a folder. Name the folder that it is in."))
        }
        _ => ToolError::new(format!("{name} cannot be read: {cause}.")),
    })?;
    Ok((folder, name, entries))
}

/// Fails once the turn is aborted, so that a huge file does not hold up a stop.
pub struct Abortable<'a, R> {
    pub reader: R,
    pub abort: &'a Abort,
}

impl<R: Read> Read for Abortable<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.abort.is_cancelled() { Err(io::Error::other("stopped")) } else { self.reader.read(buffer) }
    }
}
