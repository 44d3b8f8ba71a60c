//! Runs the commands of one Run, and ends what they leave behind.

use std::io::{self, PipeWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::child::{Child, Stderr};
use super::family::{self, Family};
use super::ledger::Page;
use super::system::{self, LONGEST_COMMAND};
use super::table::Identity;
use super::{Ending, Environment, Finished, MARKER, ProcessError};
use crate::sandbox::{Rules, Sandbox};

/// The shell waits for one line, which is sent once it is recorded. If the Agent dies first, nothing runs.
/// It is all one line, so that the shell's messages number the lines of the command.
const HELD: &str = r#"read -r __command || exit 125; exec </dev/null; __command=$1; shift; eval "$__command""#;

const THEN_WAIT: &str = r#"; __status=$?; wait; exit "$__status""#;

#[derive(Clone)]
pub struct Shell {
    shared: Arc<Shared>,
}

struct Shared {
    environment: Environment,
    program: PathBuf,
    ledger: PathBuf,
    sandbox: Option<Sandbox>,
    /// From the first command until `close`.
    page: Mutex<Option<Page>>,
}

/// A command that is recorded and has not begun. If this is dropped, it never does.
struct Held {
    child: Child,
    hold: PipeWriter,
}

/// A held command that nobody waits for.
pub struct Background {
    shell: Shell,
    held: Held,
}

impl Background {
    /// Runs it to its end. `listener` is given all of its output as it comes, not redacted.
    pub async fn run(
        mut self,
        timeout: Duration,
        abort: &CancellationToken,
        listener: impl FnMut(&[u8]) + Send + 'static,
    ) -> Result<Finished, ProcessError> {
        self.held.child.listen(Box::new(listener));
        self.shell.finish(self.held, Instant::now(), timeout, abort).await
    }
}

impl Shell {
    /// `ledger` is the folder that [`end_leftovers`](super::end_leftovers) is given after a crash.
    pub fn new(environment: Environment, ledger: &Path) -> Self {
        Self::with_sandbox(environment, ledger, None)
    }

    /// A Shell whose commands all run in a sandbox.
    pub fn confined(environment: Environment, ledger: &Path, rules: &Rules) -> Self {
        let sandbox = Sandbox::new(rules, &environment);
        Self::with_sandbox(environment, ledger, Some(sandbox))
    }

    pub(crate) fn with_sandbox(environment: Environment, ledger: &Path, sandbox: Option<Sandbox>) -> Self {
        let program = system::shell(&environment);
        Self {
            shared: Arc::new(Shared {
                environment,
                program,
                ledger: ledger.to_owned(),
                sandbox,
                page: Mutex::default(),
            }),
        }
    }

    pub fn program(&self) -> &Path {
        &self.shared.program
    }

    pub fn sandbox(&self) -> Option<&Sandbox> {
        self.shared.sandbox.as_ref()
    }

    /// Returns when the command's shell exits. What it left in the background runs on until `close`.
    pub async fn run(
        &self,
        command: &str,
        dir: &Path,
        timeout: Duration,
        abort: &CancellationToken,
    ) -> Result<Finished, ProcessError> {
        self.run_with_listener(command, dir, timeout, abort, |_| ()).await
    }

    /// As `run`. `listener` is given all of its output as it comes, not redacted.
    pub async fn run_with_listener(
        &self,
        command: &str,
        dir: &Path,
        timeout: Duration,
        abort: &CancellationToken,
        listener: impl FnMut(&[u8]) + Send + 'static,
    ) -> Result<Finished, ProcessError> {
        self.run_with_arguments(command, &[], dir, timeout, abort, listener).await
    }

    /// As `run_with_listener`. The command has `arguments` as `$1` and so on, so the shell never reads them as code.
    pub async fn run_with_arguments(
        &self,
        command: &str,
        arguments: &[&str],
        dir: &Path,
        timeout: Duration,
        abort: &CancellationToken,
        listener: impl FnMut(&[u8]) + Send + 'static,
    ) -> Result<Finished, ProcessError> {
        check(command, dir)?;
        if abort.is_cancelled() {
            return Ok(Finished { ending: Ending::Aborted, output: String::new(), duration: Duration::ZERO });
        }
        let began = Instant::now();
        let mut held = self.start_held(HELD, command, arguments, dir)?;
        held.child.listen(Box::new(listener));
        self.finish(held, began, timeout, abort).await
    }

    /// Prepares a command that nobody waits for. Unlike `run`, it lasts as long as the jobs that it starts with `&`.
    pub fn background(&self, command: &str, dir: &Path) -> Result<Background, ProcessError> {
        check(command, dir)?;
        Ok(Background { shell: self.clone(), held: self.start_held(&format!("{HELD}{THEN_WAIT}"), command, &[], dir)? })
    }

    /// Ends a process that a command left, with the rest of its session. False if `pid` is not one of those.
    pub async fn end_process(&self, pid: i32) -> bool {
        let family = self.shared.page.lock().as_ref().map(Page::family);
        match tokio::task::spawn_blocking(move || family?.member(pid)).await {
            Ok(Some(member)) => Family::new(None, vec![member]).end().await > 0,
            _ => false,
        }
    }

    /// Ends all that the commands left behind. The Shell can still be used.
    pub async fn close(&self) {
        let page = self.shared.page.lock().take();
        if let Some(page) = page {
            page.close().await;
        }
    }

    async fn finish(
        &self,
        Held { child, mut hold }: Held,
        began: Instant,
        timeout: Duration,
        abort: &CancellationToken,
    ) -> Result<Finished, ProcessError> {
        // If the shell has died already, its exit status and output say why.
        let _ = hold.write_all(b"\n");
        drop(hold);
        let leader = child.identity.pid;
        let collected = child.finish(timeout, abort).await.map_err(|cause| self.not_run(cause))?;
        self.record(family::survivors(leader, collected.still_open));
        Ok(Finished { ending: collected.ending, output: collected.capture.into_text(), duration: began.elapsed() })
    }

    fn start_held(&self, script: &str, command: &str, arguments: &[&str], dir: &Path) -> Result<Held, ProcessError> {
        let Shared { environment, program, ledger, sandbox, .. } = &*self.shared;
        let unrecorded = |cause| ProcessError::Unrecorded { ledger: ledger.clone(), cause };
        let mut slot = self.shared.page.lock();
        let page = match &mut *slot {
            Some(page) => page,
            empty => empty.insert(Page::create(ledger).map_err(unrecorded)?),
        };
        let mark = page.next_mark();
        let mut shell = match sandbox {
            Some(sandbox) => sandbox.command(environment, program),
            None => environment.command(program),
        };
        let words = [&[command][..], arguments].concat();
        system::give_script(&mut shell, script, program.file_name().unwrap_or_default(), &words)?;
        shell.current_dir(dir).env(MARKER, &mark);
        let (input, hold) = io::pipe().map_err(|cause| self.not_run(cause))?;
        let start = || Child::start(shell, Some(input.into()), Stderr::Merged, Some(mark));
        let started = match sandbox {
            Some(sandbox) => sandbox.enter(start).map_err(ProcessError::Unconfined)?,
            None => start(),
        };
        let child = started.map_err(|cause| self.not_run(cause))?;
        page.record(child.identity).map_err(unrecorded)?;
        Ok(Held { child, hold })
    }

    fn record(&self, survivors: Vec<Identity>) {
        for survivor in survivors {
            if let Some(Err(cause)) = self.shared.page.lock().as_mut().map(|page| page.record(survivor)) {
                tracing::warn!(%cause, "a background process could not be recorded");
            }
        }
    }

    fn not_run(&self, cause: io::Error) -> ProcessError {
        ProcessError::Run { program: self.shared.program.clone(), cause }
    }
}

fn check(command: &str, dir: &Path) -> Result<(), ProcessError> {
    if command.len() > LONGEST_COMMAND {
        Err(ProcessError::TooLong { length: command.len(), limit: LONGEST_COMMAND })
    } else if command.contains('\0') {
        Err(ProcessError::Nul)
    } else if !dir.is_dir() {
        Err(ProcessError::MissingFolder(dir.to_owned()))
    } else {
        Ok(())
    }
}
