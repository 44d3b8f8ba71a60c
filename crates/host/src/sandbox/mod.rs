//! What the commands of a Shell may write and read, and plain words for what this machine cannot enforce.

#[cfg(windows)]
mod absent;
mod advice;
mod bus;
mod caches;
mod git_folder;
#[cfg(target_os = "linux")]
mod landlock;
mod layout;
#[cfg(any(target_os = "macos", test))]
mod seatbelt;
mod shield;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};

use tokio::process::Command;

#[cfg(windows)]
use self::absent::Kernel;
#[cfg(target_os = "linux")]
use self::landlock::Kernel;
use self::layout::Layout;
#[cfg(target_os = "macos")]
use self::seatbelt::Kernel;
pub(crate) use self::shield::Shield;
use crate::process::Environment;

/// What the Agent knows. The Git folder, temporary folders, devices, usual caches and session bus are found here.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Rules {
    /// It may lie inside a denied folder.
    pub workspace: PathBuf,
    /// Whether the workspace and its Git folder may be written.
    pub writes_workspace: bool,
    /// What the user added, as they wrote it: `~` is their own folder.
    pub writable: Vec<PathBuf>,
    /// The Agent's own folders. No file in them can be read or written, and no socket reached.
    pub denied: Vec<PathBuf>,
    /// Files and folders inside those that may be read all the same. They need not exist yet.
    pub readable: Vec<PathBuf>,
}

#[derive(Debug)]
pub struct Sandbox {
    layout: Layout,
    kernel: Kernel,
}

impl Sandbox {
    /// Creates the missing caches of installed tools, since a command could not.
    pub fn new(rules: &Rules, environment: &Environment) -> Self {
        Self { layout: Layout::new(rules, environment, layout::temporary(environment)), kernel: Kernel::detect() }
    }

    /// What is not shielded on this machine or in this layout, in sentences for the user. Usually there is none.
    pub fn gaps(&self) -> Vec<String> {
        [self.kernel.gaps(&self.layout), self.layout.ignored.clone()].concat()
    }

    /// For tools that read within the Agent. It holds whatever the kernel can enforce.
    pub fn may_read(&self, path: &Path) -> bool {
        self.layout.shield.admits(path)
    }

    /// A note for the model, if the `output` of a failed command suggests that the sandbox refused something.
    pub fn advice(&self, output: &str) -> Option<String> {
        advice::on(output, &self.layout).filter(|_| self.kernel.confines())
    }

    pub(crate) fn shield(&self) -> &Shield {
        &self.layout.shield
    }

    /// As [`Environment::command`]. It must be started within [`Self::enter`].
    pub(crate) fn command(&self, environment: &Environment, program: &Path) -> Command {
        match self.kernel.wrapper(&self.layout) {
            Some((wrapper, arguments)) => {
                let mut command = environment.command(wrapper);
                command.args(arguments).arg(program);
                command
            }
            None => environment.command(program),
        }
    }

    /// Confines the processes that `start` starts. If that fails, `start` is not called.
    pub(crate) fn enter<T: Send>(&self, start: impl FnOnce() -> T + Send) -> io::Result<T> {
        self.kernel.enter(&self.layout, start)
    }
}

fn unconfined(reason: &str) -> String {
    format!(
        "Commands run with no sandbox, because {reason}. They can change whatever you can, Work Center's own data too."
    )
}
