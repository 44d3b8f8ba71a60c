//! On Windows the shell is the bash of Git for Windows, so that a command or a check means the same everywhere.

use std::env::{join_paths, split_paths};
use std::ffi::{OsStr, OsString};
use std::io::{self, PipeReader, Read};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use tokio::process::Command;
use tokio::sync::mpsc;
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

use crate::process::child::CHUNK;
use crate::process::{Ending, Environment, ProcessError};

/// A variable holds 32,767 characters.
pub const LONGEST_COMMAND: usize = 30_000;
/// Not `bin\bash.exe`, which would start this one before it is in its job, and not the system's, which is WSL.
const BASH: &str = r"usr\bin\bash.exe";
const USUAL_GIT: &str = r"C:\Program Files\Git";
const SCRIPT: &str = "WORKCENTER_SCRIPT";
/// How long output is waited for that something in the background holds open.
const LAST_WORDS: Duration = Duration::from_millis(500);

/// Around the `git` on the PATH, else where its installer puts it.
fn git_folder(environment: &Environment) -> PathBuf {
    let git = environment.find("git").unwrap_or_default();
    let around = git.ancestors().filter(|folder| folder.is_absolute()).skip(2).take(2).map(Path::to_owned);
    let own = environment.folder("LOCALAPPDATA").map(|folder| folder.join(r"Programs\Git"));
    around.chain(own).find(|folder| folder.join(BASH).is_file()).unwrap_or_else(|| USUAL_GIT.into())
}

/// For commands. If it is not there, [`give_script`] says so.
pub fn shell(environment: &Environment) -> PathBuf {
    git_folder(environment).join(BASH)
}

pub use self::shell as plain_shell;

/// Has `shell` run `script`, with `name` as `$0` and the `arguments` from `$1` on.
///
/// They go in a variable, because this bash expands wildcards and backslashes in its own command line.
pub fn give_script(shell: &mut Command, script: &str, name: &OsStr, arguments: &[&str]) -> Result<(), ProcessError> {
    if !Path::new(shell.as_std().get_program()).is_file() {
        return Err(ProcessError::NoGitBash);
    }
    let words = shlex::try_join(arguments.iter().copied()).map_err(|_| ProcessError::Nul)?;
    shell.env(SCRIPT, format!("unset {SCRIPT}; set -- {words}; {script}"));
    shell.args(["-c", &format!(r#"eval "${SCRIPT}""#)]).arg(name);
    Ok(())
}

/// An app that was started from an icon has the user's PATH already. Git's tools go first, as in Git Bash.
pub async fn login_path(environment: &Environment) -> Option<OsString> {
    let git = git_folder(environment);
    let tools = [r"mingw64\bin", r"clangarm64\bin", r"usr\bin"].map(|folder| git.join(folder));
    let inherited = environment.get("PATH").into_iter().flat_map(split_paths);
    join_paths(tools.into_iter().filter(|folder| folder.is_dir()).chain(inherited)).ok()
}

pub fn is_same_variable(one: &str, other: &str) -> bool {
    one.eq_ignore_ascii_case(other)
}

/// The child gets a console of its own that is never shown, so no window opens and the user's Ctrl-C misses it.
pub fn leave_the_terminal(command: &mut Command) {
    command.creation_flags(CREATE_NO_WINDOW);
}

/// Every process ends with a code here.
pub fn ending(status: ExitStatus) -> Ending {
    Ending::Exited(status.code().unwrap_or(-1))
}

/// Our end of a child's output. Such a pipe cannot be polled, so a thread reads it until it closes.
pub struct Output(mpsc::Receiver<Vec<u8>>);

impl Output {
    pub fn new(mut reader: PipeReader) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel(1);
        std::thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; CHUNK];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                let _ = sender.blocking_send(buffer[..length].to_vec());
            }
        })?;
        Ok(Self(receiver))
    }

    /// `buffer` has room for a [`CHUNK`].
    pub async fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.recv().await.unwrap_or_default().as_slice().read(buffer)
    }

    /// `None` once all that the child wrote before it `exited` must have come.
    pub async fn read_rest(&mut self, buffer: &mut [u8], exited: Instant) -> io::Result<Option<usize>> {
        tokio::time::timeout_at((exited + LAST_WORDS).into(), self.read(buffer)).await.ok().transpose()
    }

    /// Reads on, and keeps nothing.
    pub fn discard(&mut self) -> io::Result<()> {
        self.0.close();
        Ok(())
    }
}
