//! A program that stays running, and is spoken to over its standard input and output.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;
use parking_lot::Mutex;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout};
use tokio_util::sync::CancellationToken;

use super::ledger::Page;
use super::{Environment, MARKER, ProcessError, family, system};
use crate::sandbox::{Rules, Sandbox};

/// The program begins once it is recorded. A shell reads no further than the line that it waits for.
const HELD: &str = r#"read -r __held || exit 125; exec "$@""#;
const KEPT: usize = 8192;
/// For a program to end by itself once its input has closed.
const MOMENT: Duration = Duration::from_millis(500);

pub struct Launch<'a> {
    /// Looked up on the login PATH, unless it has a `/`.
    pub program: &'a str,
    pub arguments: &'a [String],
    /// Added to `environment`.
    pub variables: &'a BTreeMap<String, String>,
    pub environment: &'a Environment,
    pub dir: &'a Path,
    pub sandbox: Option<&'a Rules>,
}

/// Dropping it ends the program and all that the program started.
pub struct Server {
    page: Page,
    process: Child,
    complaints: Complaints,
}

/// The end of what a server wrote to standard error.
#[derive(Clone, Default)]
pub struct Complaints {
    tail: Arc<Mutex<Vec<u8>>>,
    ended: CancellationToken,
}

impl Server {
    pub async fn start(launch: Launch<'_>, ledger: &Path) -> Result<(Self, ChildStdout, ChildStdin), ProcessError> {
        let Launch { program, arguments, variables, environment, dir, sandbox } = launch;
        let not_run = |cause: io::Error| ProcessError::Run { program: PathBuf::from(program), cause };
        let unrecorded = |cause| ProcessError::Unrecorded { ledger: ledger.to_owned(), cause };
        if !dir.is_dir() {
            return Err(ProcessError::MissingFolder(dir.to_owned()));
        } else if !program.contains(std::path::is_separator)
            && !variables.contains_key("PATH")
            && environment.find(program).is_none()
        {
            return Err(not_run(io::Error::other("it is not on the PATH")));
        }
        let mut page = Page::create(ledger).map_err(unrecorded)?;
        let (shell, sandbox) =
            (&system::plain_shell(environment), sandbox.map(|rules| Sandbox::new(rules, environment)));
        let mut command =
            sandbox.as_ref().map_or_else(|| environment.command(shell), |it| it.command(environment, shell));
        let words: Vec<_> = [program].into_iter().chain(arguments.iter().map(String::as_str)).collect();
        system::give_script(command.current_dir(dir).envs(variables), HELD, "sh".as_ref(), &words)?;
        command.env(MARKER, page.next_mark()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        system::leave_the_terminal(command.kill_on_drop(true));
        let started = match &sandbox {
            Some(sandbox) => sandbox.enter(|| command.spawn()).map_err(ProcessError::Unconfined)?,
            None => command.spawn(),
        };
        let mut process = started.map_err(not_run)?;
        let identity = family::adopt(&process).map_err(not_run)?;
        let (Some(identity), Some(mut input), Some(output), Some(errors)) =
            (identity, process.stdin.take(), process.stdout.take(), process.stderr.take())
        else {
            return Err(not_run(io::Error::other("it ended at once")));
        };
        page.record(identity).map_err(unrecorded)?;
        input.write_all(b"\n").await.map_err(not_run)?;
        Ok((Self { page, process, complaints: Complaints::of(errors) }, output, input))
    }

    pub fn complaints(&self) -> Complaints {
        self.complaints.clone()
    }

    /// Close its input first, which asks it to end.
    pub async fn close(mut self) {
        let _ = tokio::time::timeout(MOMENT, self.process.wait()).await;
        self.page.close().await;
    }
}

impl Complaints {
    pub(super) fn of(errors: ChildStderr) -> Self {
        let complaints = Self::default();
        tokio::spawn(complaints.clone().collect(errors));
        complaints
    }

    /// Waits a moment for the last words of a server that is ending. Not redacted.
    pub async fn text(&self) -> String {
        let _ = tokio::time::timeout(MOMENT, self.ended.cancelled()).await;
        self.tail.lock().to_str_lossy().into_owned()
    }

    async fn collect(self, mut errors: ChildStderr) {
        let mut buffer = vec![0; KEPT];
        while let Ok(length @ 1..) = errors.read(&mut buffer).await {
            let mut tail = self.tail.lock();
            tail.extend_from_slice(&buffer[..length]);
            let excess = tail.len().saturating_sub(KEPT);
            tail.drain(..excess);
        }
        self.ended.cancel();
    }
}
