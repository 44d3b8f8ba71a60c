//! Shells on Linux and macOS.

use std::ffi::{OsStr, OsString};
use std::io::{self, PipeReader};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Instant;

use rustix::io::Errno;
use tokio::io::AsyncReadExt;
use tokio::net::unix::pipe;
use tokio::process::Command;

use crate::process::{Ending, Environment, ProcessError, login};

/// Linux takes 128 KiB in one argument.
pub const LONGEST_COMMAND: usize = 120_000;

/// For commands.
pub fn shell(environment: &Environment) -> PathBuf {
    environment.find("bash").unwrap_or_else(|| plain_shell(environment))
}

/// For scripts that any POSIX shell runs.
pub fn plain_shell(_environment: &Environment) -> PathBuf {
    "/bin/sh".into()
}

/// Has `shell` run `script`, with `name` as `$0` and the `arguments` from `$1` on.
pub fn give_script(shell: &mut Command, script: &str, name: &OsStr, arguments: &[&str]) -> Result<(), ProcessError> {
    shell.args(["-c", script]).arg(name).args(arguments);
    Ok(())
}

pub async fn login_path(environment: &Environment) -> Option<OsString> {
    login::merge(environment.get("PATH"), login::path().await?)
}

pub fn is_same_variable(one: &str, other: &str) -> bool {
    one == other
}

/// A new session is a new group too, and has no terminal: opening `/dev/tty` fails at once.
#[allow(unsafe_code)]
pub fn leave_the_terminal(command: &mut Command) {
    // SAFETY: the closure runs between fork and exec. It makes one async-signal-safe call and does not allocate.
    unsafe {
        command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?));
    }
}

pub fn ending(status: ExitStatus) -> Ending {
    status.code().map_or(Ending::Signalled(status.signal().unwrap_or(0)), Ending::Exited)
}

/// Our end of a child's output.
pub struct Output(pipe::Receiver);

impl Output {
    pub fn new(reader: PipeReader) -> io::Result<Self> {
        pipe::Receiver::from_owned_fd(reader.into()).map(Self)
    }

    pub async fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).await
    }

    /// `None` if the pipe is empty. It asks the kernel, since the runtime may not have heard of the last write.
    pub async fn read_rest(&mut self, buffer: &mut [u8], _exited: Instant) -> io::Result<Option<usize>> {
        match rustix::io::read(&self.0, buffer) {
            Err(Errno::AGAIN) => Ok(None),
            read => Ok(Some(read?)),
        }
    }

    /// Reads on, and keeps nothing.
    pub fn discard(&mut self) -> io::Result<()> {
        let mut rest = pipe::Receiver::from_owned_fd(self.0.as_fd().try_clone_to_owned()?)?;
        tokio::spawn(async move { tokio::io::copy(&mut rest, &mut tokio::io::sink()).await });
        Ok(())
    }
}
