//! Background tasks: commands that go on while the model does other things, and end with their Run.
//! In a Session they outlast the reply.

mod cancel_task;
mod lasting;
mod list_tasks;
mod log;
mod read_task_log;
mod record;
mod redactor;
mod spool;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use engine::{Abort, Tool, ToolError, Toolbox};
use host::Secrets;
use host::process::{Background, Ending};
use parking_lot::Mutex;
use tokio::sync::watch;

use self::log::Writer;
use self::record::{Record, State};
pub use self::record::{Record as TaskRecord, State as TaskState};
use crate::Bench;

const MOST_RUNNING: usize = 16;
/// With the size of a log, this bounds what one Action keeps on disk.
const MOST_TASKS: usize = 200;

/// The tools that are of use once a task has started.
pub(crate) const FOLLOWERS: [&str; 2] = [read_task_log::ReadTaskLog::NAME, cancel_task::CancelTask::NAME];

/// ListTasks, ReadTaskLog and CancelTask.
pub fn tasks(bench: &Bench) -> Toolbox {
    Toolbox::default()
        .with(list_tasks::ListTasks { tasks: bench.tasks.clone() })
        .with(read_task_log::ReadTaskLog::new(bench.clone()))
        .with(cancel_task::CancelTask { bench: bench.clone() })
}

/// The tasks of one Action. Dropping the last clone ends those that run.
#[derive(Clone)]
pub struct Tasks {
    owner: Arc<Owner>,
}

/// The running tasks hold the book but not this, so that they do not keep themselves alive.
struct Owner(Arc<Book>);

struct Book {
    folder: PathBuf,
    secrets: Secrets,
    entries: Mutex<BTreeMap<u32, Entry>>,
    /// A task printed something or ended.
    changed: watch::Sender<()>,
    /// For tasks that outlast a reply. It is called when one begins or ends.
    watcher: Option<Box<dyn Fn() + Send + Sync>>,
}

struct Entry {
    record: Record,
    /// `None` once it has ended.
    live: Option<Live>,
}

struct Live {
    began: Instant,
    abort: Abort,
    /// What the record will say if it is aborted.
    reason: State,
}

impl Tasks {
    /// Call it once for each Run, with the Action's folder, which is created with the first task.
    /// What is recorded as running there was left by a crash, and becomes `orphaned`.
    pub fn open(folder: &Path, secrets: Secrets) -> Self {
        Self::watched(folder, secrets, None)
    }

    fn watched(folder: &Path, secrets: Secrets, watcher: Option<Box<dyn Fn() + Send + Sync>>) -> Self {
        let mut entries = BTreeMap::new();
        for mut record in record::load(folder) {
            if record.state == State::Running {
                record.state = State::Orphaned;
                record.update(folder);
            }
            entries.insert(record.number, Entry { record, live: None });
        }
        let book = Book {
            folder: folder.into(),
            secrets,
            entries: Mutex::new(entries),
            changed: watch::Sender::new(()),
            watcher,
        };
        Self { owner: Arc::new(Owner(Arc::new(book))) }
    }

    /// The number of each task that has ended, and a line about it, until it is marked as told in this Run or a later one.
    pub fn notices(&self) -> Vec<(u32, String)> {
        let entries = self.book().entries.lock();
        let untold = entries.values().filter(|entry| entry.live.is_none() && !entry.record.told);
        untold
            .map(|Entry { record, .. }| {
                (record.number, format!("Background task {record}. ReadTaskLog has its output."))
            })
            .collect()
    }

    /// The model knows that it ended, so a notice would only invite a second look.
    pub fn mark_told(&self, number: u32) {
        if let Some(Entry { record, .. }) = self.book().entries.lock().get_mut(&number).filter(|it| !it.record.told) {
            record.told = true;
            record.update(&self.book().folder);
        }
    }

    /// Ends the tasks that run, and returns once their records say so. More can be started afterwards.
    pub async fn close(&self) {
        self.end(|_| true, State::Closed).await;
    }

    pub(crate) fn start(&self, command: &str, background: Background, timeout: Duration) -> Result<u32, ToolError> {
        let book = self.book().clone();
        let mut entries = book.entries.lock();
        // A Session has no end, so its oldest task makes room.
        let oldest = entries.iter().find(|(_, entry)| entry.live.is_none()).map(|(number, _)| *number);
        if let Some(oldest) = oldest.filter(|_| self.are_lasting() && entries.len() >= MOST_TASKS) {
            entries.remove(&oldest);
            drop(std::fs::remove_dir_all(record::folder(&book.folder, oldest)));
        }
        if entries.values().filter(|entry| entry.live.is_some()).count() >= MOST_RUNNING {
            return Err(ToolError::new(format!(
                "{MOST_RUNNING} tasks are running, which is the limit. Wait for one, or cancel one."
            )));
        } else if entries.len() >= MOST_TASKS {
            return Err(ToolError::new(format!(
                "This Action has had {MOST_TASKS} tasks, which is the limit. Leave `background` out."
            )));
        }
        let unrecorded = |cause| {
            ToolError::new(format!(
                "The command was not run, because its record could not be written: {cause}. Leave `background` out."
            ))
        };
        let record = Record::create(&book.folder, &book.secrets.redact(command)).map_err(unrecorded)?;
        let (number, abort) = (record.number, Abort::new());
        let live = Live { began: Instant::now(), abort: abort.clone(), reason: State::Closed };
        entries.insert(number, Entry { record, live: Some(live) });
        drop(entries);
        book.watcher.iter().for_each(|tell| tell());

        let mut log = Writer::new(record::folder(&book.folder, number), book.secrets.clone());
        let changed = book.changed.clone();
        let listener = move |bytes: &[u8]| {
            log.push(bytes);
            changed.send_replace(());
        };
        tokio::spawn(async move {
            let finished = background.run(timeout, &abort, listener).await;
            book.finish(number, finished.map(|finished| finished.ending).map_err(|cause| cause.to_string()));
        });
        Ok(number)
    }

    async fn end(&self, is_meant: impl Fn(u32) -> bool, reason: State) {
        let mut ending = Vec::new();
        for (number, entry) in self.book().entries.lock().iter_mut().filter(|(number, _)| is_meant(**number)) {
            if let Some(live) = &mut entry.live {
                live.reason = reason.clone();
                live.abort.cancel();
                ending.push(*number);
            }
        }
        self.ended(&ending).await;
    }

    /// Until none of these runs.
    pub async fn ended(&self, numbers: &[u32]) {
        let mut changes = self.book().changed.subscribe();
        let runs = |number| self.book().entries.lock().get(number).is_some_and(|entry| entry.live.is_some());
        while numbers.iter().any(runs) && changes.changed().await.is_ok() {}
    }

    fn record(&self, number: u32) -> Result<Record, ToolError> {
        let record = self.book().entries.lock().get(&number).map(|entry| entry.record.clone());
        record.ok_or_else(|| ToolError::new(format!("There is no task {number}. ListTasks shows yours.")))
    }

    fn book(&self) -> &Arc<Book> {
        &self.owner.0
    }
}

impl Book {
    fn finish(&self, number: u32, ending: Result<Ending, String>) {
        if let Some(Entry { record, live }) = self.entries.lock().get_mut(&number)
            && let Some(Live { began, reason, .. }) = live.take()
        {
            record.seconds = Some(began.elapsed().as_secs());
            record.state = match ending {
                Ok(Ending::Exited(code)) => State::Exited { code },
                Ok(Ending::Signalled(signal)) => State::Signalled { signal },
                Ok(Ending::TimedOut) => State::TimedOut,
                Ok(Ending::Aborted) => reason,
                Err(cause) => State::Failed { cause },
            };
            record.update(&self.folder);
        }
        self.changed.send_replace(());
        self.watcher.iter().for_each(|tell| tell());
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        self.0.entries.lock().values().filter_map(|entry| entry.live.as_ref()).for_each(|live| live.abort.cancel());
    }
}
