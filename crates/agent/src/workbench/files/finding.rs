//! Quick open, and search in files.

use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use api::Response;
use api::workbench::files::{FoundFiles, FoundLine, FoundLines};
use host::Workspace;
use host::browse::{self, Hit, Names, Query};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::agent::Agent;
use crate::failure::Failure;
use crate::spawning::off_thread;

const MOST_FOUND: usize = 50;
/// As long as someone may take to type a name.
const NAMES_KEPT: Duration = Duration::from_secs(30);
const LONGEST_SEARCH: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Finder {
    /// Held while they are read, so that a keystroke in the meantime waits and does not read them again.
    names: tokio::sync::Mutex<(PathBuf, Weak<Names>)>,
    search: Mutex<(PathBuf, CancellationToken)>,
}

pub async fn find(agent: &Agent, workspace: Workspace, query: String, reuse: bool) -> Result<Response, Failure> {
    let mut last = agent.files.finder.names.lock().await;
    let names = match last.1.upgrade().filter(|_| reuse && last.0 == workspace.root()) {
        Some(names) => names,
        None => {
            let root = workspace.root().to_owned();
            let names = Arc::new(off_thread(move || Names::of(&workspace)).await?);
            *last = (root, Arc::downgrade(&names));
            let kept = names.clone();
            tokio::spawn(async move {
                tokio::time::sleep(NAMES_KEPT).await;
                drop(kept);
            });
            names
        }
    };
    drop(last);
    let truncated = !names.is_whole();
    let (paths, total) = off_thread(move || names.matching(&query, MOST_FOUND)).await?;
    Ok(Response::FoundFiles(FoundFiles { paths, total: total as u64, truncated }))
}

pub async fn search(agent: &Agent, workspace: Workspace, query: Query) -> Result<Response, Failure> {
    let (stop, began) = (agent.stopping.child_token(), Instant::now());
    let ours = (workspace.root().to_owned(), stop.clone());
    let (folder, earlier) = std::mem::replace(&mut *agent.files.finder.search.lock(), ours);
    if folder == workspace.root() {
        earlier.cancel();
    }
    let must_stop = move || stop.is_cancelled() || began.elapsed() > LONGEST_SEARCH;
    let found = off_thread(move || browse::search(&workspace, &query, must_stop)).await??;
    let line = |Hit { path, line, before, matched, after }| FoundLine { path, line, before, matched, after };
    let lines = found.hits.into_iter().map(line).collect();
    Ok(Response::FoundLines(FoundLines { lines, truncated: found.is_cut_short, unread: found.unread as u64 }))
}
