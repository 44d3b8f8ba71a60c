//! Asking the user's own command, such as a password manager, for a key.

use std::path::PathBuf;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::child::{Child, Stderr};
use super::{Ending, Environment, ProcessError, system};

/// Long enough to answer a password manager's unlock dialog.
const PATIENCE: Duration = Duration::from_secs(30);

/// What `command` prints on standard output, trimmed. No error quotes the command or its output.
pub async fn read_secret(command: &str) -> Result<String, ProcessError> {
    read_within(command, PATIENCE).await
}

pub(super) async fn read_within(command: &str, patience: Duration) -> Result<String, ProcessError> {
    // Only the user sets this command, and it may need their variables, such as a vault's token.
    let environment = Environment::inherited().with_login_path().await;
    let program = &system::plain_shell(&environment);
    let mut shell = environment.command(program);
    // Not wherever the Agent was started, which may be a workspace that a model writes to.
    let folder = std::env::home_dir().filter(|home| home.is_dir()).unwrap_or_else(|| PathBuf::from("/"));
    system::give_script(shell.current_dir(folder), command, program.as_os_str(), &[])?;
    let not_run = |cause| ProcessError::Run { program: program.to_owned(), cause };
    let child = Child::start(shell, None, Stderr::Discarded, None).map_err(not_run)?;
    let collected = child.finish(patience, &CancellationToken::new()).await.map_err(not_run)?;
    match collected.ending {
        Ending::Exited(0) => {}
        Ending::Exited(code) => return Err(ProcessError::KeyCommandFailed(code)),
        Ending::Signalled(signal) => return Err(ProcessError::KeyCommandFailed(128 + signal)),
        Ending::TimedOut | Ending::Aborted => return Err(ProcessError::KeyCommandTimedOut(patience)),
    }
    let whole = collected.capture.is_whole();
    match collected.capture.into_text().trim_start_matches('\u{FEFF}').trim() {
        key if whole && !key.is_empty() => Ok(key.to_owned()),
        _ => Err(ProcessError::KeyCommandPrintedNoKey),
    }
}
