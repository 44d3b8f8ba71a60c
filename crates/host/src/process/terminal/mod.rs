//! The user's own shell on a pseudo-terminal. It is in no sandbox and no ledger, since no model chose it.

mod output;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
mod tape;
#[cfg(test)]
#[cfg(unix)]
mod tests;

use std::io::Write;
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread::Builder;
use std::time::Duration;

use parking_lot::Mutex;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

pub use output::Excerpt;
use output::Output;
pub use tape::Piece;

use super::Environment;

/// The most input that may wait for a program to read it.
pub const MOST_INPUT: usize = 4 << 20;
const LARGEST_SIDE: u16 = 2000;
/// For a shell to save its history.
const GRACE: Duration = Duration::from_secs(1);
/// For the last output, where something that left the session still holds the terminal.
const LAST_WORDS: Duration = Duration::from_secs(1);
/// A shell that outlasts this is stuck in the kernel.
const PATIENCE: Duration = Duration::from_secs(8);

#[derive(Debug, thiserror::Error)]
pub enum TerminalError {
    #[error("The shell {shell} could not be started: {cause}. Check the variable SHELL, or close some terminals.")]
    Start { shell: String, cause: String },
    #[error("A terminal has 1 to {LARGEST_SIDE} columns and rows, not {} by {}.", .0.columns, .0.rows)]
    Size(Size),
    #[error("The terminal's shell has ended. Open a new terminal.")]
    Ended,
    #[error(
        "That input was not sent: at most {} MiB can wait for the terminal's program to read it. Put it in a file instead.",
        MOST_INPUT >> 20
    )]
    TooMuchInput,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Size {
    pub columns: u16,
    pub rows: u16,
}

impl Size {
    fn checked(self) -> Result<PtySize, TerminalError> {
        let fits = [self.columns, self.rows].iter().all(|side| (1..=LARGEST_SIDE).contains(side));
        fits.then(|| PtySize { cols: self.columns, rows: self.rows, ..PtySize::default() })
            .ok_or(TerminalError::Size(self))
    }
}

/// Dropping it hangs the shell up. [`Terminal::close`] also waits, and insists.
pub struct Terminal {
    /// The name of the shell's program.
    pub shell: String,
    pid: u32,
    shared: Arc<Shared>,
    room_for_input: Arc<Semaphore>,
}

struct Shared {
    output: Output,
    /// `None` once the shell and its jobs have ended.
    line: Mutex<Option<Line>>,
    /// The shell is reaped, and its id may name another process.
    exited: CancellationToken,
    ended: CancellationToken,
}

struct Line {
    master: Box<dyn MasterPty + Send>,
    input: mpsc::Sender<(Vec<u8>, OwnedSemaphorePermit)>,
}

impl Terminal {
    /// Blocks for a moment.
    pub fn open(folder: &Path, environment: &Environment, size: Size) -> Result<Self, TerminalError> {
        let (command, program) = system::shell();
        Self::run(command, &program, folder, environment, size)
    }

    fn run(
        mut command: CommandBuilder,
        program: &str,
        folder: &Path,
        environment: &Environment,
        size: Size,
    ) -> Result<Self, TerminalError> {
        let failed = |cause: &dyn ToString| TerminalError::Start { shell: program.into(), cause: cause.to_string() };
        command.env_clear();
        environment.variables().for_each(|(name, value)| command.env(name, value));
        command.env("PWD", folder);
        command.cwd(folder);
        let pair = native_pty_system().openpty(size.checked()?).map_err(|cause| failed(&cause))?;
        system::prepare(&*pair.master);
        let reader = pair.master.try_clone_reader().map_err(|cause| failed(&cause))?;
        let mut writer = pair.master.take_writer().map_err(|cause| failed(&cause))?;
        let child = pair.slave.spawn_command(command).map_err(|cause| failed(&cause))?;
        let pid = child.process_id().ok_or(TerminalError::Ended)?;

        let (input, typed) = mpsc::channel();
        let shared = Arc::new(Shared {
            output: Output::new(size),
            line: Mutex::new(Some(Line { master: pair.master, input })),
            exited: CancellationToken::new(),
            ended: CancellationToken::new(),
        });
        let shell = Path::new(program).file_stem().unwrap_or_default().to_string_lossy().into();
        let terminal = Self { shell, pid, shared: shared.clone(), room_for_input: Semaphore::new(MOST_INPUT).into() };
        let ((pumping, pumped), pump) = (mpsc::channel::<()>(), shared.clone());
        let jobs: [Box<dyn FnOnce() + Send>; 3] = [
            Box::new(move || shared.see_out(child, pid, &pumped)),
            Box::new(move || {
                pump.output.pump(reader);
                drop(pumping);
            }),
            // A writer that is dropped types Enter, so this one lives until nobody is left to run a half-typed line.
            Box::new(move || typed.into_iter().for_each(|(bytes, _room)| drop(writer.write_all(&bytes)))),
        ];
        for job in jobs {
            Builder::new().name("terminal".into()).spawn(job).map_err(|cause| failed(&cause))?;
        }
        Ok(terminal)
    }

    /// It is queued behind earlier input, and never blocks.
    pub fn write(&self, bytes: Vec<u8>) -> Result<(), TerminalError> {
        let length = u32::try_from(bytes.len()).unwrap_or(u32::MAX);
        let room =
            self.room_for_input.clone().try_acquire_many_owned(length).map_err(|_| TerminalError::TooMuchInput)?;
        self.shared
            .line
            .lock()
            .as_ref()
            .and_then(|line| line.input.send((bytes, room)).ok())
            .ok_or(TerminalError::Ended)
    }

    pub fn resize(&self, size: Size) -> Result<(), TerminalError> {
        let (checked, line) = (size.checked()?, self.shared.line.lock());
        // First, since what the program then draws is of the new size.
        self.shared.output.resize(size);
        line.as_ref().and_then(|line| line.master.resize(checked).ok()).ok_or(TerminalError::Ended)
    }

    pub fn read(&self, cursor: Option<u64>) -> Excerpt {
        self.shared.output.read(cursor)
    }

    /// As [`Terminal::read`], but waits for output. The programs cannot run far ahead of the next call.
    pub async fn follow(&self, cursor: Option<u64>, patience: Duration) -> Excerpt {
        self.shared.output.follow(cursor, patience).await
    }

    pub fn exit(&self) -> Option<u32> {
        self.shared.output.exit()
    }

    /// Whether a program other than the shell is in front.
    pub fn is_busy(&self) -> bool {
        self.shared.line.lock().as_ref().is_some_and(|line| system::is_busy(&*line.master, self.pid))
    }

    /// Ends the shell and all its jobs.
    pub async fn close(&self) {
        self.hang_up();
        if timeout(GRACE, self.shared.exited.cancelled()).await.is_err() {
            system::kill(self.pid);
        }
        if timeout(PATIENCE, self.shared.ended.cancelled()).await.is_err() {
            tracing::warn!("a terminal's shell could not be ended");
        }
    }

    fn hang_up(&self) {
        self.shared.output.release();
        if !self.shared.exited.is_cancelled() {
            system::hang_up(self.pid);
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.hang_up();
    }
}

impl Shared {
    /// Blocks until the shell exits, and then ends what it left.
    fn see_out(&self, mut shell: Box<dyn Child + Send + Sync>, pid: u32, pumped: &mpsc::Receiver<()>) {
        let code = shell.wait().map_or(1, |status| status.exit_code());
        self.exited.cancel();
        self.output.release();
        system::end_jobs(pid);
        let line = self.line.lock().take();
        drop(line);
        let _ = pumped.recv_timeout(LAST_WORDS);
        self.output.finish(code);
        self.ended.cancel();
    }
}
