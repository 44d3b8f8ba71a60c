//! Finding files by name.

use std::sync::atomic::{AtomicUsize, Ordering};

use async_trait::async_trait;
use engine::{Abort, Output, Replay, Tool, ToolError};
use host::Workspace;
use ignore::DirEntry;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::earliest::Earliest;
use crate::listing::Listing;
use crate::text::counted;
use crate::walk::{IGNORED, Walk};

const MOST_FILES: usize = 300;
const MOST_BYTES: usize = 30_000;

pub struct Glob {
    pub workspace: Workspace,
    pub page: usize,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// Such as `src/**/*.{ts,tsx}`. With no `/` it matches names at any depth; `./*` lists one folder.
    pattern: String,
    /// The folder to search. Default: the workspace.
    path: Option<String>,
}

#[async_trait]
impl Tool for Glob {
    type Args = Args;
    const NAME: &'static str = "Glob";
    const DESCRIPTION: &'static str = "List the files whose path matches a glob. Skips what .gitignore names.";
    const REPLAY: Replay = Replay::Safe;
    const PARALLEL: bool = true;

    async fn run(&self, args: Args, abort: &Abort) -> Result<Output, ToolError> {
        let (workspace, page, abort) = (self.workspace.clone(), self.page, abort.clone());
        crate::blocking(move || list(&workspace, page, &args, &abort)).await
    }
}

fn list(workspace: &Workspace, page: usize, args: &Args, abort: &Abort) -> Result<String, ToolError> {
    let (earliest, found) = (Earliest::new(MOST_FILES), AtomicUsize::new(0));
    let note = |entry: &DirEntry| {
        found.fetch_add(1, Ordering::Relaxed);
        if !earliest.is_past(entry.path()) {
            earliest.add(entry.path(), vec![workspace.relative(entry.path())]);
        }
    };
    let unreadable = Walk::new(workspace, args.path.as_deref(), Some(&args.pattern))?.each(abort, |_| true, || note)?;
    let mut listing = Listing::new(MOST_FILES, page.min(MOST_BYTES));
    listing.extend(earliest.take_lines());
    let left_out = found.into_inner() - listing.lines();
    if left_out > 0 {
        listing.note(&format!("{} left out. Narrow `pattern` or `path`.", counted(left_out, "more file")));
    } else if listing.lines() == 0 {
        listing.note(&format!("No file matches. {IGNORED}"));
    }
    if unreadable > 0 {
        listing.note(&format!("{} could not be read.", counted(unreadable, "folder")));
    }
    Ok(listing.into_text())
}
