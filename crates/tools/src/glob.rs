//! Finding files by name.

use async_trait::async_trait;
use engine::{Abort, Fault, Output, Replay, Tool, ToolError};
use host::Workspace;
use schemars::JsonSchema;
use serde::Deserialize;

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

    fn fault(error: &ToolError) -> Fault {
        crate::text::fault(error)
    }
}

fn list(workspace: &Workspace, page: usize, args: &Args, abort: &Abort) -> Result<String, ToolError> {
    let mut listing = Listing::new(MOST_FILES, page.min(MOST_BYTES));
    let mut left_out = 0;
    let unreadable = Walk::new(workspace, args.path.as_deref(), Some(&args.pattern))?.each(abort, |entry| {
        left_out += usize::from(listing.is_full() || !listing.push(&workspace.relative(entry.path())));
        true
    })?;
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
