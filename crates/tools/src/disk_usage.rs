//! Where the space in a folder goes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use engine::{Abort, Output, Replay, Tool, ToolError};
use host::Workspace;
use ignore::WalkBuilder;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::listing::Listing;
use crate::text::{counted, size};
use crate::walk;

const MOST_ENTRIES: usize = 30;
const MOST_BYTES: usize = 6000;
const LONGEST: Duration = Duration::from_secs(60);

pub struct DiskUsage {
    pub workspace: Workspace,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// A folder. Default: the workspace.
    path: Option<String>,
}

#[derive(Default)]
struct Share {
    bytes: u64,
    files: usize,
    is_folder: bool,
}

#[async_trait]
impl Tool for DiskUsage {
    type Args = Args;
    const NAME: &'static str = "DiskUsage";
    const DESCRIPTION: &'static str = "Show how much disk space a folder takes, and its largest files and folders by \
        size. Counts ignored files, and follows no link. Call it again on a large folder to look inside.";
    const REPLAY: Replay = Replay::Safe;
    const PARALLEL: bool = true;

    async fn run(&self, args: Args, abort: &Abort) -> Result<Output, ToolError> {
        let (workspace, abort) = (self.workspace.clone(), abort.clone());
        crate::blocking(move || measure(&workspace, &args, &abort)).await
    }
}

fn measure(workspace: &Workspace, args: &Args, abort: &Abort) -> Result<String, ToolError> {
    let (folder, name, _) = walk::folder(workspace, args.path.as_deref())?;
    let (mut shares, mut linked) = (BTreeMap::<PathBuf, Share>::new(), HashSet::new());
    let (deadline, mut unreadable) = (Instant::now() + LONGEST, 0);
    let mut walk = WalkBuilder::new(&folder);
    walk.standard_filters(false).same_file_system(true).filter_entry(walk::is_open(workspace, &folder));
    let mut walk = walk.max_depth(Some(walk::DEEPEST)).build().peekable();
    while let Some(entry) = walk.next_if(|_| Instant::now() < deadline) {
        if abort.is_cancelled() {
            return Err(crate::stopped());
        }
        let Ok((metadata, entry)) = entry.and_then(|entry| Ok((entry.metadata()?, entry))) else {
            unreadable += 1;
            continue;
        };
        unreadable += usize::from(walk::is_too_deep(&entry));
        let Some(top) = entry.path().strip_prefix(&folder).ok().and_then(|below| below.iter().next()) else { continue };
        let share = shares.entry(top.into()).or_default();
        share.is_folder |= metadata.is_dir();
        share.files += usize::from(!metadata.is_dir());
        let footprint = host::files::footprint(entry.path(), &metadata);
        if footprint.shared.is_none_or(|file| linked.insert(file)) {
            share.bytes += footprint.bytes;
        }
    }

    let mut shares = Vec::from_iter(shares);
    shares.sort_by_key(|(_, share)| Reverse(share.bytes));
    let (bytes, files) = shares.iter().fold((0, 0), |(bytes, files), (_, it)| (bytes + it.bytes, files + it.files));
    let mut listing = Listing::new(1 + MOST_ENTRIES, MOST_BYTES);
    listing.push(&format!("{name} takes {} in {}.", size(bytes), counted(files, "file")));
    let line = |(top, share): &(PathBuf, Share)| {
        let inside = if share.is_folder { format!("/ ({})", counted(share.files, "file")) } else { String::new() };
        format!("{}\t{}{inside}", size(share.bytes), top.display())
    };
    let rest = &shares[shares.iter().take_while(|share| listing.push(&line(share))).count()..];
    if !rest.is_empty() {
        listing.note(&format!("The other {} take {}.", rest.len(), size(rest.iter().map(|(_, it)| it.bytes).sum())));
    }
    if unreadable > 0 {
        listing.note(&format!("{} could not be read.", counted(unreadable, "folder")));
    }
    if walk.peek().is_some() {
        listing.note(&format!("Counting was ended after {LONGEST:?}, so there is more. Name a smaller folder."));
    }
    Ok(listing.into_text())
}
