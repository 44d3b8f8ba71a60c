//! What is kept of a task: `record.json`, in a folder that is named by its number and also holds its log.

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use bstr::ByteSlice;
use host::files;
use serde::{Deserialize, Serialize};

use crate::text::clip;

const FILE: &str = "record.json";
const SHOWN_COMMAND: usize = 100;

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub number: u32,
    /// Redacted.
    pub command: String,
    #[serde(flatten)]
    pub state: State,
    /// How long it ran, once it has ended.
    pub seconds: Option<u64>,
    /// The notice of its end was given.
    pub told: bool,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum State {
    Running,
    Exited {
        code: i32,
    },
    Signalled {
        signal: i32,
    },
    TimedOut,
    Cancelled,
    /// It was ended with its Run.
    Closed,
    /// The Agent died while it ran.
    Orphaned,
    Failed {
        cause: String,
    },
}

impl Record {
    /// Its number follows every folder that is there, so the log of a damaged record is never written over.
    pub fn create(tasks: &Path, command: &str) -> io::Result<Self> {
        let number = numbers(tasks).max().unwrap_or(0).saturating_add(1);
        files::create_private_dir(&folder(tasks, number))?;
        let record = Self { number, command: command.into(), state: State::Running, seconds: None, told: false };
        record.save(tasks).map(|()| record)
    }

    /// If this fails, the present Run still knows the state, and a later one finds the task `orphaned`.
    pub fn update(&self, tasks: &Path) {
        if let Err(cause) = self.save(tasks) {
            tracing::warn!(%cause, task = self.number, "the record of a task could not be written");
        }
    }

    fn save(&self, tasks: &Path) -> io::Result<()> {
        files::write_atomically(&folder(tasks, self.number).join(FILE), &serde_json::to_vec(self)?)
    }
}

/// Reads on from the word "task".
impl fmt::Display for Record {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let command = self.command.split_whitespace().collect::<Vec<_>>().join(" ");
        let shown = clip(command.as_bytes(), SHOWN_COMMAND).to_str_lossy();
        write!(out, "{} (`{shown}{}`) ", self.number, if shown.len() < command.len() { "…" } else { "" })?;
        let seconds = self.seconds.unwrap_or(0);
        match &self.state {
            State::Running => write!(out, "is running"),
            State::Exited { code } => write!(out, "exited with code {code} after {seconds} s"),
            State::Signalled { signal } => write!(out, "was ended by signal {signal} after {seconds} s"),
            State::TimedOut => write!(out, "timed out after {seconds} s"),
            State::Cancelled => write!(out, "was cancelled after {seconds} s"),
            State::Closed => write!(out, "was ended after {seconds} s, when you stopped or gave an outcome"),
            State::Orphaned => {
                write!(out, "is orphaned: Work Center went down while it ran, and its effect is unknown")
            }
            State::Failed { cause } => write!(out, "failed: {}", cause.trim_end_matches('.')),
        }
    }
}

pub fn folder(tasks: &Path, number: u32) -> PathBuf {
    tasks.join(number.to_string())
}

/// A record that cannot be read is left out, and left alone.
pub fn load(tasks: &Path) -> Vec<Record> {
    let read = |number| serde_json::from_slice(&fs::read(folder(tasks, number).join(FILE)).ok()?).ok();
    numbers(tasks).filter_map(read).collect()
}

fn numbers(tasks: &Path) -> impl Iterator<Item = u32> {
    fs::read_dir(tasks).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}
