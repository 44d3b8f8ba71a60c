//! The files and folders that the searching tools look at.

use std::fs::{self, ReadDir};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use engine::{Abort, ToolError};
use globset::{GlobBuilder, GlobMatcher};
use host::Workspace;
use ignore::DirEntry;

use crate::text::ABSENT;

pub const IGNORED: &str = "Ignored files were skipped; to include a folder of them, name it as `path`.";

/// Levels of folders. Each costs more to enter than the one above it, so a runaway tree would take minutes.
pub const DEEPEST: usize = 128;

pub struct Walk {
    workspace: Workspace,
    start: PathBuf,
    filter: Option<GlobMatcher>,
    /// How deep the filter can match.
    depth: Option<usize>,
}

impl Walk {
    /// The files at or under `path` that match `glob`.
    pub fn new(workspace: &Workspace, path: Option<&str>, glob: Option<&str>) -> Result<Self, ToolError> {
        let mut start = workspace.resolve(path.unwrap_or_default());
        if !start.exists() {
            return Err(ToolError(format!("{} {ABSENT}", workspace.relative(&start))));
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
        let pattern = match rest {
            "" => "**".to_owned(),
            _ if glob.contains('/') => rest.to_owned(),
            _ => format!("**/{rest}"),
        };
        let filter = GlobBuilder::new(&pattern).literal_separator(true).build().map_err(|cause| {
            ToolError(format!("{glob} is not a valid glob: {}. Put \\ before a literal [ or {{.", cause.kind()))
        })?;
        let depth = (!pattern.contains("**")).then(|| pattern.split('/').count());
        Ok(Self { workspace: workspace.clone(), start, filter: Some(filter.compile_matcher()), depth })
    }

    /// Calls `visit` for each, in order of path, until it returns false. Says how many places could not be read.
    pub fn each(&self, abort: &Abort, mut visit: impl FnMut(&DirEntry) -> bool) -> Result<usize, ToolError> {
        self.workspace.admit(&self.start).map_err(ToolError::new)?;
        let mut walk = host::browse::walker(&self.start);
        walk.max_depth(Some(self.depth.map_or(DEEPEST, |depth| depth.min(DEEPEST))));
        let is_open = is_open(&self.workspace);
        walk.filter_entry(move |entry| entry.file_name() != ".git" && is_open(entry));
        let mut unreadable = 0;
        for entry in walk.build().take_while(|_| !abort.is_cancelled()) {
            match entry {
                Ok(entry) if self.includes(&entry) && !visit(&entry) => break,
                Ok(entry) => unreadable += usize::from(is_too_deep(&entry)),
                Err(cause) => unreadable += usize::from(cause.is_io()),
            }
        }
        if abort.is_cancelled() { Err(crate::stopped()) } else { Ok(unreadable) }
    }

    fn includes(&self, entry: &DirEntry) -> bool {
        let below = entry.path().strip_prefix(&self.start).ok().filter(|_| entry.depth() > 0);
        let name = below.unwrap_or(Path::new(entry.file_name()));
        entry.file_type().is_some_and(|kind| !kind.is_dir()) && self.filter.as_ref().is_none_or(|it| it.is_match(name))
    }
}

pub fn is_too_deep(entry: &DirEntry) -> bool {
    entry.depth() == DEEPEST && entry.file_type().is_some_and(|kind| kind.is_dir())
}

/// Keeps a walk out of the folders that are closed to the model.
pub fn is_open(workspace: &Workspace) -> impl Fn(&DirEntry) -> bool + use<> {
    let workspace = workspace.clone();
    move |entry| entry.file_type().is_some_and(|kind| !kind.is_dir()) || workspace.admit(entry.path()).is_ok()
}

/// The place, name and entries of the folder at `path`, which is by default the workspace.
pub fn folder(workspace: &Workspace, path: Option<&str>) -> Result<(PathBuf, String, ReadDir), ToolError> {
    let folder = workspace.resolve(path.unwrap_or_default());
    workspace.admit(&folder).map_err(ToolError::new)?;
    let name = workspace.relative(&folder);
    let entries = fs::read_dir(&folder).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => ToolError(format!("{name} {ABSENT}")),
        io::ErrorKind::NotADirectory => ToolError(format!("{name} is not a folder. Name the folder that it is in.")),
        _ => ToolError(format!("{name} cannot be read: {cause}.")),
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
