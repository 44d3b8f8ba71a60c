//! Runs the user's `git` on the repository that is named and no other, and with no hook unless that is asked for.

use std::ffi::OsStr;
use std::fs;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;
use tokio_util::sync::CancellationToken;

use super::error::at;
use super::{GitError, Result};
use crate::process::{Ending, Shell};

/// A checkout may have to download its LFS files.
const PATIENCE_MINUTES: u64 = 30;
const NOT_FOUND: i32 = 127;
/// An Agent that was started from a Git hook has these variables, and they lead to that hook's repository.
pub(super) const UNSET: &str =
    "unset GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_NAMESPACE";
const NO_HOOKS: [&str; 2] = ["-c", "core.hooksPath=/dev/null"];

#[derive(Clone, Copy)]
pub(super) struct Git<'a> {
    pub shell: &'a Shell,
    pub abort: &'a CancellationToken,
}

impl Git<'_> {
    /// Standard output, whole. `arguments` begin with the command, after any `--option`.
    pub async fn run(&self, folder: &Path, arguments: &[&str], input: &[u8]) -> Result<String> {
        let printed = self.bytes(folder, arguments, input, &[0], u64::MAX).await?;
        String::from_utf8(printed).map_err(|cause| at(folder)(std::io::Error::other(cause)))
    }

    /// The first `limit` bytes of standard output, if Git exits with one of the `codes`.
    pub async fn bytes(
        &self,
        folder: &Path,
        arguments: &[&str],
        input: &[u8],
        codes: &[i32],
        limit: u64,
    ) -> Result<Vec<u8>> {
        // The Shell mixes warnings into the output, and cuts a long one.
        let (printed, mut bytes) = (scratch()?, Vec::new());
        let to = format!(">{}", quoted(printed.path())?);
        let (code, output) = self.call(folder, &[&NO_HOOKS, arguments].concat(), input, &to).await?;
        if !codes.contains(&code) {
            return Err(GitError::Failed { command: name_of(arguments), folder: folder.to_owned(), code, output });
        }
        fs::File::open(&printed)
            .and_then(|file| file.take(limit).read_to_end(&mut bytes))
            .map_err(at(printed.path()))?;
        Ok(bytes)
    }

    /// Whether Git succeeded, and all that it printed, for the user to read.
    pub async fn aloud(&self, folder: &Path, arguments: &[&str], input: &str, hooks: bool) -> Result<(bool, String)> {
        let arguments = [if hooks { &[][..] } else { &NO_HOOKS }, arguments].concat();
        self.call(folder, &arguments, input.as_bytes(), "").await.map(|(code, output)| (code == 0, output))
    }

    async fn call(&self, folder: &Path, arguments: &[&str], input: &[u8], to: &str) -> Result<(i32, String)> {
        let given = scratch()?;
        fs::write(&given, input).map_err(at(given.path()))?;
        let words = arguments.iter().map(quoted).collect::<Result<Vec<_>>>()?.join(" ");
        let line = format!("{UNSET}; git -c core.fsmonitor=false {words} <{} {to}", quoted(given.path())?);
        let finished = self.shell.run(&line, folder, Duration::from_mins(PATIENCE_MINUTES), self.abort).await?;
        let code = match finished.ending {
            Ending::Exited(NOT_FOUND) => return Err(GitError::NotInstalled),
            Ending::TimedOut => {
                return Err(GitError::TimedOut { command: name_of(arguments), minutes: PATIENCE_MINUTES });
            }
            Ending::Aborted => return Err(GitError::Aborted),
            Ending::Exited(code) => code,
            Ending::Signalled(signal) => 128 + signal,
        };
        Ok((code, finished.output.trim().to_owned()))
    }

    /// In the checkout whose top is `top`. Git does not search, so it cannot come upon a repository further up.
    pub async fn run_in_checkout(&self, top: &Path, arguments: &[&str], input: &[u8]) -> Result<String> {
        self.run(top, &[&["--git-dir=.git", "--work-tree=."], arguments].concat(), input).await
    }

    /// The full id of the commit that `name` stands for, if there is one.
    pub async fn commit(&self, top: &Path, name: &str) -> Result<Option<String>> {
        let name = format!("{name}^{{commit}}");
        match self.run(top, &["rev-parse", "--verify", "--quiet", "--end-of-options", &name], b"").await {
            // Of `^main`, Git prints the id with the caret before it.
            Ok(id) => Ok(Some(id.trim().to_owned()).filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()))),
            Err(GitError::Failed { code: 1, .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

fn scratch() -> Result<NamedTempFile> {
    NamedTempFile::new().map_err(at(&std::env::temp_dir()))
}

fn name_of(arguments: &[&str]) -> String {
    arguments.iter().find(|word| !word.starts_with('-') && !word.contains('=')).copied().unwrap_or_default().into()
}

pub(super) fn text(name: &(impl AsRef<OsStr> + ?Sized)) -> Result<&str> {
    name.as_ref().to_str().ok_or_else(|| GitError::UnusableName(name.as_ref().display().to_string()))
}

fn quoted(word: impl AsRef<OsStr>) -> Result<String> {
    let word = text(&word)?;
    shlex::try_quote(word).map(String::from).map_err(|_| GitError::UnusableName(word.escape_debug().to_string()))
}
