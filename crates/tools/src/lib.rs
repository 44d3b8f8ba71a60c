//! The tools that a model works with. Each result is bounded, and each error says what to do next.

mod apply_patch;
mod bash;
mod disk_usage;
mod earliest;
mod file_edit;
mod file_read;
mod file_write;
pub mod front_matter;
mod glob;
mod grep;
mod history;
mod js_repl;
mod list_dir;
mod listing;
pub mod mcp;
mod nearest;
mod notebook;
mod pdf;
mod planning;
mod seen;
pub mod skills;
mod target;
mod tasks;
#[cfg(test)]
mod tests;
mod text;
mod view_image;
mod walk;
pub mod web;

use engine::{Output, ToolError, Toolbox};
use host::Workspace;
use host::process::Shell;

pub use crate::history::History;
use crate::seen::Seen;
pub use crate::tasks::{TaskRecord, TaskState, Tasks};

/// What the tools of one Run work on.
#[derive(Clone)]
pub struct Bench {
    pub workspace: Workspace,
    pub shell: Shell,
    pub tasks: Tasks,
    /// The most bytes that a read gives at once. Each tool has a limit of its own besides.
    page: usize,
}

impl Bench {
    /// The file tools then keep out of whatever the Shell's sandbox denies to commands.
    pub fn new(workspace: Workspace, shell: Shell, tasks: Tasks) -> Self {
        Self { workspace: workspace.under(shell.sandbox()), shell, tasks, page: usize::MAX }
    }

    /// Reads then come in pages that a model with these limits is shown whole.
    #[must_use]
    pub fn fitting(self, limits: llm::Limits) -> Self {
        Self { page: engine::page_bytes(limits), ..self }
    }

    /// Ends the background tasks, and all else that commands left running. The Bench can still be used.
    pub async fn close(&self) {
        self.tasks.close().await;
        self.shell.close().await;
    }
}

/// The local tools that write no file. FileRead, Grep, Glob and Bash are offered, and the rest are deferred.
pub fn reading(bench: &Bench) -> Toolbox {
    looking(bench, Seen::default())
}

/// All local tools: those of [`reading`], FileWrite and FileEdit, and deferred ApplyPatch and NotebookEdit.
/// Keep one for each conversation, since it remembers which files the model has read.
pub fn writing(bench: &Bench) -> Toolbox {
    let (workspace, seen) = (|| bench.workspace.clone(), Seen::default());
    let deferred = Toolbox::default()
        .with(apply_patch::ApplyPatch { workspace: workspace(), seen: seen.clone() })
        .with(notebook::NotebookEdit { workspace: workspace(), seen: seen.clone() });
    looking(bench, seen.clone())
        .with(file_write::FileWrite { workspace: workspace(), seen: seen.clone() })
        .with(file_edit::FileEdit { workspace: workspace(), seen })
        .deferring(deferred)
}

/// HistorySearch over the journal of the conversation that gets it, deferred.
pub fn history(bench: &Bench, journal: impl History) -> Toolbox {
    let search = history::HistorySearch { history: Box::new(journal), page: bench.page };
    Toolbox::default().deferring(Toolbox::default().with(search))
}

fn looking(bench: &Bench, seen: Seen) -> Toolbox {
    let (workspace, page) = (|| bench.workspace.clone(), bench.page);
    let deferred = Toolbox::default()
        .with(list_dir::ListDir { workspace: workspace(), page })
        .with(disk_usage::DiskUsage { workspace: workspace() })
        .with(view_image::ViewImage { workspace: workspace() })
        .with(js_repl::JsRepl::new(page))
        .with(planning::StartPlan)
        .with(planning::TodoWrite)
        .and(tasks::tasks(bench));
    Toolbox::default()
        .with(file_read::FileRead { workspace: workspace(), shell: bench.shell.clone(), seen, page })
        .with(grep::Grep { workspace: workspace(), page })
        .with(glob::Glob { workspace: workspace(), page })
        .with(bash::Bash { bench: bench.clone() })
        .deferring(deferred)
}

/// Does a tool's work off the async threads.
async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, ToolError> + Send + 'static,
) -> Result<T, ToolError> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|cause| ToolError::new(format!("The tool failed unexpectedly ({cause}). Do it another way.")))?
}

/// The same, for a result that is only text.
async fn blocking(work: impl FnOnce() -> Result<String, ToolError> + Send + 'static) -> Result<Output, ToolError> {
    off_thread(work).await.map(Output::text)
}

fn stopped() -> ToolError {
    ToolError::new("The call was stopped before it finished. It changed nothing.")
}
