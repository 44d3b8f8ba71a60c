//! This very program, started again so that it outlives this process and its login.

use std::io;
use std::path::Path;
use std::process::Stdio;

use tokio::process::{Child, Command};

use super::{Complaints, system};

/// Dropping it leaves the program running.
pub struct Detached {
    process: Child,
    complaints: Complaints,
}

impl Detached {
    /// It gets all of this process's variables, keys included, and these besides.
    pub fn start(argument: &str, variables: Option<(&str, &Path)>, dir: &Path) -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(argument).envs(variables).current_dir(dir);
        system::leave_the_terminal(command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()));
        let mut process = command.spawn()?;
        let complaints = Complaints::of(process.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { process, complaints })
    }

    /// What it wrote to standard error, once it has ended.
    pub async fn failure(&mut self) -> Option<String> {
        self.process.try_wait().ok()??;
        Some(self.complaints.text().await)
    }
}
