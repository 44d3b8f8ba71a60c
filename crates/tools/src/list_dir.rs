//! What is in one folder.

use std::fs::{self, DirEntry};

use async_trait::async_trait;
use engine::{Abort, Output, Replay, Tool, ToolError};
use host::Workspace;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::listing::Listing;
use crate::text::size;
use crate::walk;

const MOST_ENTRIES: usize = 300;
const MOST_BYTES: usize = 30_000;

#[derive(Clone)]
pub struct ListDir {
    pub workspace: Workspace,
    pub page: usize,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// Default: the workspace.
    path: Option<String>,
    /// The first entry to show, counted from 1.
    offset: Option<usize>,
}

#[async_trait]
impl Tool for ListDir {
    type Args = Args;
    const NAME: &'static str = "ListDir";
    const DESCRIPTION: &'static str =
        "List one folder: its folders, then its files with their sizes. Hidden and ignored ones too.";
    const REPLAY: Replay = Replay::Safe;
    const PARALLEL: bool = true;

    async fn run(&self, args: Args, abort: &Abort) -> Result<Output, ToolError> {
        let (tool, abort) = (self.clone(), abort.clone());
        crate::blocking(move || tool.list(&args, &abort)).await
    }
}

impl ListDir {
    fn list(&self, args: &Args, abort: &Abort) -> Result<String, ToolError> {
        let (_, name, entries) = walk::folder(&self.workspace, args.path.as_deref())?;
        let mut entries: Vec<DirEntry> = entries.flatten().take_while(|_| !abort.is_cancelled()).collect();
        if abort.is_cancelled() {
            return Err(crate::stopped());
        }
        entries.sort_by_cached_key(|entry| (!entry.file_type().is_ok_and(|kind| kind.is_dir()), entry.file_name()));
        let first = args.offset.unwrap_or(1).max(1);
        let mut listing = Listing::new(MOST_ENTRIES, self.page.min(MOST_BYTES));
        if !entries.iter().skip(first - 1).all(|entry| listing.push(&line(entry))) {
            let next = first + listing.lines();
            listing.note(&format!("{name} has {} entries. Continue with offset {next}.", entries.len()));
        } else if entries.is_empty() {
            listing.note(&format!("{name} is empty."));
        } else if listing.lines() == 0 {
            return Err(ToolError::new(format!("{name} ends at entry {}. Use a smaller offset.", entries.len())));
        }
        Ok(listing.into_text())
    }
}

fn line(entry: &DirEntry) -> String {
    let name = entry.file_name().to_string_lossy().replace('\n', "\\n");
    match (entry.metadata(), fs::read_link(entry.path())) {
        (_, Ok(target)) => format!("{name} -> {}", target.display()),
        (Ok(metadata), _) if metadata.is_dir() => format!("{name}/"),
        (Ok(metadata), _) if metadata.is_file() => format!("{name}\t{}", size(metadata.len())),
        (Ok(_), _) => format!("{name}\t(a pipe, socket or device)"),
        (Err(_), _) => name,
    }
}
