//! Runs the commands of one Run, and ends what they leave behind.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustix::process::{Pid, test_kill_process_group};
use tokio::io::AsyncWriteExt;
use tokio_util::sync::CancellationToken;

use super::child::{Child, Stderr};
use super::ledger::Page;
use super::{Ending, Environment, Finished, MARKER, ProcessError, table};

/// Linux takes 128 KiB in one argument.
const LONGEST_COMMAND: usize = 120_000;

/// The shell waits for one line, which is sent once it is recorded. If the Agent dies first, nothing runs.
/// It is all one line, so that the shell's messages number the lines of the command.
const HELD: &str = r#"read -r __command || exit 125; exec </dev/null; __command=$1; shift; eval "$__command""#;

#[derive(Clone)]
pub struct Shell {
    shared: Arc<Shared>,
}

struct Shared {
    environment: Environment,
    program: PathBuf,
    ledger: PathBuf,
    /// From the first command until `close`.
    page: Mutex<Option<Page>>,
}

impl Shell {
    /// `ledger` is the folder that [`end_leftovers`](super::end_leftovers) is given after a crash.
    pub fn new(environment: Environment, ledger: &Path) -> Self {
        let program = environment.find("bash").unwrap_or_else(|| "/bin/sh".into());
        Self { shared: Arc::new(Shared { environment, program, ledger: ledger.to_owned(), page: Mutex::default() }) }
    }

    pub fn program(&self) -> &Path {
        &self.shared.program
    }

    /// Returns when the command's shell exits. What it left in the background runs on until `close`.
    pub async fn run(
        &self,
        command: &str,
        dir: &Path,
        timeout: Duration,
        abort: &CancellationToken,
    ) -> Result<Finished, ProcessError> {
        if command.len() > LONGEST_COMMAND {
            return Err(ProcessError::TooLong { length: command.len(), limit: LONGEST_COMMAND });
        } else if command.contains('\0') {
            return Err(ProcessError::Nul);
        } else if !dir.is_dir() {
            return Err(ProcessError::MissingFolder(dir.to_owned()));
        } else if abort.is_cancelled() {
            return Ok(Finished { ending: Ending::Aborted, output: String::new(), duration: Duration::ZERO });
        }
        let began = Instant::now();
        let mut child = self.start_held(command, dir)?;
        if let Some(mut hold) = child.take_input() {
            // If the shell has died already, its exit status and output say why.
            let _ = hold.write_all(b"\n").await;
        }
        let leader = child.identity.pid;
        let collected = child.finish(timeout, abort).await.map_err(|cause| self.not_run(cause))?;
        if collected.still_open || Pid::from_raw(leader).is_some_and(|group| test_kill_process_group(group).is_ok()) {
            self.record_survivors(leader);
        }
        Ok(Finished { ending: collected.ending, output: collected.capture.into_text(), duration: began.elapsed() })
    }

    /// Ends all that the commands left behind. The Shell can still be used.
    pub async fn close(&self) {
        let page = self.page().take();
        if let Some(page) = page {
            page.close().await;
        }
    }

    fn start_held(&self, command: &str, dir: &Path) -> Result<Child, ProcessError> {
        let Shared { environment, program, ledger, .. } = &*self.shared;
        let unrecorded = |cause| ProcessError::Unrecorded { ledger: ledger.clone(), cause };
        let mut slot = self.page();
        let page = match &mut *slot {
            Some(page) => page,
            empty => empty.insert(Page::create(ledger).map_err(unrecorded)?),
        };
        let mark = page.next_mark();
        let mut shell = environment.command(program);
        shell.args(["-c", HELD]).arg(program.file_name().unwrap_or_default()).arg(command);
        shell.current_dir(dir).env(MARKER, &mark).stdin(Stdio::piped());
        let child = Child::start(shell, Stderr::Merged, Some(mark)).map_err(|cause| self.not_run(cause))?;
        page.record(child.identity).map_err(unrecorded)?;
        Ok(child)
    }

    /// With its leader gone, only these can show that a session is still ours.
    fn record_survivors(&self, session: i32) {
        let survivors = table::processes().into_iter().filter(|process| process.session == session);
        if let Some(page) = &mut *self.page() {
            for survivor in survivors {
                if let Err(cause) = page.record(survivor.identity) {
                    tracing::warn!(%cause, "a background process could not be recorded");
                }
            }
        }
    }

    fn page(&self) -> MutexGuard<'_, Option<Page>> {
        self.shared.page.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn not_run(&self, cause: io::Error) -> ProcessError {
        ProcessError::Run { program: self.shared.program.clone(), cause }
    }
}
