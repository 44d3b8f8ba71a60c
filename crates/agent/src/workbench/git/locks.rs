//! One change to a repository at a time, and the way to stop it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::failure::Failure;

/// Staging ends sooner than this. A hook or a remote may take minutes.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct GitLocks {
    taken: Mutex<HashMap<PathBuf, CancellationToken>>,
    freed: Notify,
}

pub struct GitLock<'a> {
    locks: &'a GitLocks,
    root: PathBuf,
    pub abort: CancellationToken,
}

impl GitLocks {
    pub async fn take(&self, root: &Path, stopping: &CancellationToken) -> Result<GitLock<'_>, Failure> {
        let abort = stopping.child_token();
        let wait = async {
            loop {
                let freed = self.freed.notified();
                if *self.taken.lock().entry(root.into()).or_insert_with(|| abort.clone()) == abort {
                    return;
                }
                freed.await;
            }
        };
        let busy = |_| Failure::refused("Git is still at work on an earlier request here. Wait for it, or stop it.");
        tokio::time::timeout(PATIENCE, wait).await.map_err(busy)?;
        Ok(GitLock { locks: self, root: root.into(), abort })
    }

    pub fn is_taken(&self, root: &Path) -> bool {
        self.taken.lock().contains_key(root)
    }

    pub fn stop(&self, root: &Path) {
        self.taken.lock().get(root).inspect(|abort| abort.cancel());
    }
}

impl Drop for GitLock<'_> {
    fn drop(&mut self) {
        self.locks.taken.lock().remove(&self.root);
        self.locks.freed.notify_waiters();
    }
}
