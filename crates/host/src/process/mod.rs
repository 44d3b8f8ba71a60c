//! Every child process: the user's login PATH, no secrets, no terminal, and a group of its own that can be ended.

mod capture;
mod child;
mod detached;
mod editor;
mod environment;
#[cfg_attr(windows, path = "job.rs")]
mod family;
mod hook;
mod key_command;
mod ledger;
#[cfg(unix)]
mod login;
mod server;
mod shell;
mod spawn;
mod system;
mod table;
pub mod terminal;
#[cfg(test)]
mod tests;
mod tunnel;

use std::io;
use std::path::PathBuf;
use std::time::Duration;

pub use capture::WHOLE_OUTPUT;
pub use detached::Detached;
pub use editor::{EditorError, open_in_editor};
pub use environment::Environment;
pub use hook::run_hook;
pub use key_command::read_secret;
pub use ledger::{descends_from_a_run, end_leftovers};
pub use server::{Complaints, Launch, Server};
pub use shell::{Background, Shell};
pub use tunnel::Tunnel;

/// The variable that every command of a [`Shell`], and all that it starts, carries.
pub const MARKER: &str = "WORKCENTER_RUN";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finished {
    pub ending: Ending,
    /// Standard output and error as they were interleaved. Of a flood, the head and the tail. Not redacted.
    pub output: String,
    pub duration: Duration,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut,
    Aborted,
}

#[derive(Debug, thiserror::Error)]
pub enum ProcessError {
    #[error("The folder {} no longer exists, so the command was not run. Restore the folder.", .0.display())]
    MissingFolder(PathBuf),
    #[error("The command is {length} bytes long and the limit is {limit}. Put it in a script file and run that.")]
    TooLong { length: usize, limit: usize },
    #[error("The command contains a NUL character, which no shell accepts. Remove it.")]
    Nul,
    #[error("{} could not be run: {cause}. Check that it is installed, and that the folder can be entered.", program.display())]
    Run { program: PathBuf, cause: io::Error },
    #[cfg(windows)]
    #[error(
        "The command was not run, because Work Center runs commands with the bash of Git for Windows, and found none. Install it from https://git-scm.com, and start Work Center again."
    )]
    NoGitBash,
    #[error("The command was not run, because it could not be recorded in {}: {cause}. Check that the disk has room and the folder is writable.", ledger.display())]
    Unrecorded { ledger: PathBuf, cause: io::Error },
    #[error(
        "The command was not run, because its sandbox could not be set up: {0}. Only the user can choose to do without one, with `--access full`."
    )]
    Unconfined(io::Error),
    #[error("The command failed with exit code {0}. Run it in a terminal to see why.")]
    KeyCommandFailed(i32),
    #[error("The command did not finish within {} seconds. It must print the key without asking for input.", .0.as_secs())]
    KeyCommandTimedOut(Duration),
    #[error("The command printed no key. It must print the key, and nothing else, on standard output.")]
    KeyCommandPrintedNoKey,
}
