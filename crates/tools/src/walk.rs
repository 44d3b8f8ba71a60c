//! The files and folders that the searching tools look at.

use std::ffi::OsStr;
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

pub struct Walk {
    workspace: Workspace,
    start: PathBuf,
    filter: Option<Filter>,
    /// How deep the filter can match.
    depth: Option<usize>,
}

#[derive(Clone)]
struct Filter {
    glob: GlobMatcher,
    /// It is for a file's path below this folder, or else for its own name.
    below: Option<PathBuf>,
}

impl Filter {
    fn admits(&self, entry: &DirEntry, name: &OsStr) -> bool {
        let below = self.below.as_ref().filter(|_| entry.depth() > 0);
        let path = below.and_then(|start| entry.path().strip_prefix(start).ok());
        is_folder(entry) || self.glob.is_match(path.unwrap_or(Path::new(name)))
    }
}

impl Walk {
    /// The files at or under `path` that match `glob`.
    pub fn new(workspace: &Workspace, path: Option<&str>, glob: Option<&str>) -> Result<Self, ToolError> {
        let mut start = workspace.resolve(path.unwrap_or_default());
        if !start.exists() {
            return Err(absent(&workspace.relative(&start)));
        }
        let Some(glob) = glob.filter(|glob| !glob.is_empty()) else {
            return Ok(Self { workspace: workspace.clone(), start, filter: None, depth: None });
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
        let filter = Some(Filter { glob: filter.compile_matcher(), below: (!is_by_name).then(|| start.clone()) });
        Ok(Self { workspace: workspace.clone(), start, filter, depth })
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
        let (is_open, filter) = (is_open(&self.workspace, &self.start), self.filter.clone());
        // What is turned down here is never queued for another thread. The start does not come this way.
        walk.filter_entry(move |entry| {
            let name = entry.file_name();
            filter.as_ref().is_none_or(|filter| filter.admits(entry, name)) && name != ".git" && is_open(entry)
        });
        let is_admitted = |entry: &DirEntry| {
            entry.depth() > 0 || self.filter.as_ref().is_none_or(|filter| filter.admits(entry, entry.file_name()))
        };
        let (unreadable, is_wanted) = (&AtomicUsize::new(0), &is_wanted);
        walk.build_parallel().run(|| {
            let mut visit = visitor();
            Box::new(move |entry| {
                match entry {
                    _ if abort.is_cancelled() => return WalkState::Quit,
                    Ok(entry) if !is_wanted(entry.path()) => return WalkState::Skip,
                    Ok(entry) if !is_folder(&entry) && is_admitted(&entry) => visit(&entry),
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
}

fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}

pub fn is_too_deep(entry: &DirEntry) -> bool {
    entry.depth() == DEEPEST && is_folder(entry)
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
