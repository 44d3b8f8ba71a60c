//! Long polls for changes to files. A watch lasts for as long as it is asked again.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use api::workbench::files::FileNews;
use api::{Error, ErrorCode};
use host::Workspace;
use host::browse::{Changes, Watch};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::agent::Agent;
use crate::failure::Failure;
use crate::spawning::off_thread;

const LONGEST_POLL: Duration = Duration::from_secs(50);
/// Between an answer and the next poll.
const GRACE: Duration = Duration::from_secs(15);
const MOST_WATCHES: usize = 64;
const MOST_PATHS: usize = 2_000;

/// By id, each with what ends its latest poll.
#[derive(Default)]
pub struct Watches(Mutex<HashMap<String, (Arc<Watch>, CancellationToken)>>);

pub async fn wait(
    agent: &Arc<Agent>,
    workspace: Workspace,
    id: String,
    paths: Vec<String>,
    cursor: u64,
) -> Result<FileNews, Failure> {
    if paths.len() > MOST_PATHS {
        return Err(Failure::invalid("At most 2,000 files and folders can be watched. Close some of them."));
    }
    let (ending, quiet) = (agent.stopping.child_token(), FileNews { cursor, changed: Vec::new(), unwatched: None });
    let watch = {
        let mut all = agent.files.watches.0.lock();
        let earlier = all.remove(&id).inspect(|(_, poll)| poll.cancel());
        if paths.is_empty() {
            return Ok(quiet);
        } else if all.len() >= MOST_WATCHES {
            return Err(Failure::refused("64 watches are open already. One that is not asked again ends in a minute."));
        }
        let watch = earlier.map(|(watch, _)| watch).unwrap_or_default();
        all.insert(id.clone(), (watch.clone(), ending.clone()));
        watch
    };
    let covering = watch.clone();
    let news = async {
        let blind = off_thread(move || covering.cover(&workspace, &paths)).await?;
        Ok(match tokio::time::timeout(LONGEST_POLL, watch.after(cursor, blind)).await {
            Ok(Changes { cursor, paths, blind }) => FileNews { cursor, changed: paths, unwatched: blind },
            Err(_) => quiet.clone(),
        })
    };
    let news = ending.run_until_cancelled(news).await;
    tokio::spawn(expire(agent.clone(), id, ending));
    // A quiet answer would be asked for again at once, for as long as the stop takes.
    if agent.stopping.is_cancelled() {
        return Err(Error::new(ErrorCode::Disconnected, "The Agent is stopping. Ask again once it is back.").into());
    }
    news.unwrap_or(Ok(quiet))
}

async fn expire(agent: Arc<Agent>, id: String, asked_again: CancellationToken) {
    asked_again.run_until_cancelled(tokio::time::sleep(GRACE)).await;
    let mut all = agent.files.watches.0.lock();
    if !asked_again.is_cancelled() {
        all.remove(&id);
    }
}
