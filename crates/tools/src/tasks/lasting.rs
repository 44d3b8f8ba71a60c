//! The tasks of a Session's VP, which outlast its replies and which the user sees too.

use std::io;
use std::path::Path;

use bstr::ByteSlice;
use host::Secrets;

use super::record::{self, Record, State};
use super::{Tasks, log};

impl Tasks {
    /// As [`Tasks::open`], once in an Agent's life. `watcher` is called whenever one begins or ends.
    pub fn lasting(folder: &Path, secrets: Secrets, watcher: impl Fn() + Send + Sync + 'static) -> Self {
        Self::watched(folder, secrets, Some(Box::new(watcher)))
    }

    pub(crate) fn are_lasting(&self) -> bool {
        self.book().watcher.is_some()
    }

    pub fn records(&self) -> Vec<Record> {
        self.book().entries.lock().values().map(|entry| entry.record.clone()).collect()
    }

    pub fn running(&self) -> Vec<u32> {
        self.book().entries.lock().iter().filter(|(_, entry)| entry.live.is_some()).map(|(number, _)| *number).collect()
    }

    /// One of them, or all.
    pub async fn cancel(&self, number: Option<u32>) {
        self.end(|task| number.is_none_or(|number| number == task), State::Cancelled).await;
    }

    /// For when the Agent ends.
    pub async fn orphan(&self) {
        self.end(|_| true, State::Orphaned).await;
    }

    /// The last `bytes` of a task's output. This blocks.
    pub fn tail(&self, number: u32, bytes: usize) -> io::Result<String> {
        let all = log::read(&record::folder(&self.book().folder, number), 0)?.bytes;
        Ok(all[all.len().saturating_sub(bytes)..].to_str_lossy().into())
    }
}
