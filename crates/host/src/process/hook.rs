//! Handing an event to the user's own command.

use std::io::{Seek, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::child::{Child, Stderr};
use super::{Environment, Finished, ProcessError, system};

/// It has no sandbox, and is no Run's, so it may ask the Agent for more. `input` is its standard input.
pub async fn run_hook(
    command: &str,
    environment: &Environment,
    input: &[u8],
    timeout: Duration,
    abort: &CancellationToken,
) -> Result<Finished, ProcessError> {
    let (program, began) = (system::plain_shell(environment), Instant::now());
    let not_run = |cause| ProcessError::Run { program: program.clone(), cause };
    // A file, so that a command which never reads it holds nothing up.
    let mut file = tempfile::tempfile().map_err(not_run)?;
    file.write_all(input).and_then(|()| file.rewind()).map_err(not_run)?;
    let folder = std::env::home_dir().filter(|home| home.is_dir()).unwrap_or_else(|| PathBuf::from("/"));
    let mut shell = environment.command(&program);
    system::give_script(shell.current_dir(folder), command, program.as_os_str(), &[])?;
    let child = Child::start(shell, Some(file.into()), Stderr::Merged, None).map_err(not_run)?;
    let collected = child.finish(timeout, abort).await.map_err(not_run)?;
    Ok(Finished { ending: collected.ending, output: collected.capture.into_text(), duration: began.elapsed() })
}
