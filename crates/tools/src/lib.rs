//! The tools that a model works with. Each result is bounded, and each error says what to do next.

mod bash;
mod file_edit;
mod file_read;
mod file_write;
mod glob;
mod grep;
mod listing;
mod seen;
mod target;
mod tasks;
#[cfg(test)]
mod tests;
mod text;
mod walk;

use engine::{Output, ToolError, Toolbox};
use host::Workspace;
use host::process::Shell;

use crate::seen::Seen;
pub use crate::tasks::{Tasks, tasks};

/// What the tools of one Run work on.
#[derive(Clone)]
pub struct Bench {
    pub workspace: Workspace,
    pub shell: Shell,
    pub tasks: Tasks,
}

impl Bench {
    /// The file tools then keep out of whatever the Shell's sandbox denies to commands.
    pub fn new(workspace: Workspace, shell: Shell, tasks: Tasks) -> Self {
        Self { workspace: workspace.under(shell.sandbox()), shell, tasks }
    }

    /// Ends the background tasks, and all else that commands left running. The Bench can still be used.
    pub async fn close(&self) {
        self.tasks.close().await;
        self.shell.close().await;
    }
}

/// FileRead, Grep, Glob and Bash.
pub fn reading(bench: &Bench) -> Toolbox {
    looking(bench, Seen::default())
}

/// The reading tools, FileWrite and FileEdit. Keep one for a whole Run: it remembers which files the model has read.
pub fn writing(bench: &Bench) -> Toolbox {
    let seen = Seen::default();
    looking(bench, seen.clone())
        .with(file_write::FileWrite { workspace: bench.workspace.clone(), seen: seen.clone() })
        .with(file_edit::FileEdit { workspace: bench.workspace.clone(), seen })
}

fn looking(bench: &Bench, seen: Seen) -> Toolbox {
    Toolbox::default()
        .with(file_read::FileRead { workspace: bench.workspace.clone(), seen })
        .with(grep::Grep { workspace: bench.workspace.clone() })
        .with(glob::Glob { workspace: bench.workspace.clone() })
        .with(bash::Bash { bench: bench.clone() })
}

/// Does a tool's work off the async threads.
async fn blocking(work: impl FnOnce() -> Result<String, ToolError> + Send + 'static) -> Result<Output, ToolError> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|cause| ToolError(format!("The tool failed unexpectedly ({cause}). Do it another way.")))?
        .map(Output::text)
}

fn stopped() -> ToolError {
    ToolError::new("The call was stopped before it finished. It changed nothing.")
}
