//! A program of the user's own, such as `ssh`, whose standard input and output lead somewhere else.

use std::io;
use std::process::Stdio;
use std::time::Duration;

use tokio::process::{Child, ChildStdin, ChildStdout};

use super::family::{self, Family};
use super::{Complaints, Environment, system};

/// For a program whose output has closed to end.
const MOMENT: Duration = Duration::from_secs(2);

/// Dropping it ends the program. If this process dies, the program sees its input close.
pub struct Tunnel {
    process: Child,
    complaints: Complaints,
    /// With whatever it starts, such as a proxy.
    family: Option<Family>,
}

impl Drop for Tunnel {
    fn drop(&mut self) {
        self.family.take().into_iter().for_each(Family::end_now);
    }
}

impl Tunnel {
    /// With no terminal, it cannot prompt.
    pub fn open(
        environment: &Environment,
        program: &str,
        arguments: &[String],
    ) -> io::Result<(Self, ChildStdout, ChildStdin)> {
        let mut command = environment.command(&environment.find(program).ok_or(io::ErrorKind::NotFound)?);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        system::leave_the_terminal(command.kill_on_drop(true));
        let mut process = command.spawn()?;
        let family = family::adopt(&process)?.map(|head| Family::new(None, vec![head]));
        match (process.stdout.take(), process.stdin.take(), process.stderr.take()) {
            (Some(output), Some(input), Some(errors)) => {
                Ok((Self { process, complaints: Complaints::of(errors), family }, output, input))
            }
            _ => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }

    /// Its exit code, if it ends by itself within a moment, and the end of what it wrote to standard error.
    pub async fn last_words(&mut self) -> (Option<i32>, String) {
        let status = tokio::time::timeout(MOMENT, self.process.wait()).await;
        (status.ok().and_then(|status| status.ok()?.code()), self.complaints.text().await)
    }
}
