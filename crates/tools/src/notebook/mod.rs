//! Changing one cell of a Jupyter notebook, and no other byte.

mod cells;
mod layout;

use async_trait::async_trait;
use engine::{Abort, Output, Replay, Tool, ToolError};
use host::Workspace;
use schemars::JsonSchema;
use serde::Deserialize;

use self::cells::{Kind, Notebook};
use crate::seen::Seen;
use crate::target::{self, Target};
use crate::text::counted;

#[derive(Clone)]
pub struct NotebookEdit {
    pub workspace: Workspace,
    pub seen: Seen,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(alias = "notebook_path")]
    file_path: String,
    /// Default: replace.
    edit_mode: Option<Mode>,
    cell_id: Option<String>,
    /// Counted from 0. For a cell with no id.
    cell_index: Option<usize>,
    /// The cell's whole text, to replace or insert.
    new_source: Option<String>,
    /// Default: as it is, or code for a new cell.
    cell_type: Option<Kind>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Mode {
    #[default]
    Replace,
    Insert,
    Delete,
}

#[async_trait]
impl Tool for NotebookEdit {
    type Args = Args;
    const NAME: &'static str = "NotebookEdit";
    const DESCRIPTION: &'static str = "Replace, insert or delete one cell of a Jupyter notebook (.ipynb). Read the \
        notebook first, and name the cell by id or index. A new cell goes before the one that you name, or last if you \
        name none. Changed code loses its outputs, and nothing is run.";
    const REPLAY: Replay = Replay::Witnessed;

    async fn run(&self, args: Args, _abort: &Abort) -> Result<Output, ToolError> {
        let tool = self.clone();
        crate::blocking(move || tool.edit(&args)).await
    }

    async fn witness(&self, args: &Args) -> Option<String> {
        target::witness(&self.workspace, &args.file_path).await
    }
}

impl NotebookEdit {
    fn edit(&self, args: &Args) -> Result<String, ToolError> {
        let mut seen = self.seen.lock();
        let target = Target::open(&self.workspace, &args.file_path)?;
        let refused =
            |cause: &dyn std::fmt::Display| ToolError::new(format!("{} was not changed: {cause}", target.name));
        let foreign = |cause: &dyn std::fmt::Display| {
            refused(&format!("it is not a notebook of format 4 ({cause}). Mend it with FileEdit."))
        };
        let content =
            target.content.as_deref().ok_or_else(|| refused(&"it does not exist. Create it with FileWrite."))?;
        let text = str::from_utf8(content).map_err(|cause| foreign(&cause))?;
        let notebook = Notebook::parse(text).map_err(|cause| foreign(&cause))?;
        let index = choose(&notebook, args).ok_or_else(|| {
            refused(&format!("name one of its cells by `cell_id` or `cell_index`.\n{}", notebook.outline()))
        })?;
        let source = || args.new_source.as_deref().ok_or_else(|| refused(&"`new_source` is missing."));
        let count = notebook.count();
        let (verb, count, edited) = match args.edit_mode.unwrap_or_default() {
            Mode::Replace => ("Replaced", count, notebook.replace(index, source()?, args.cell_type)),
            Mode::Insert => {
                ("Inserted", count + 1, notebook.insert(index, source()?, args.cell_type.unwrap_or(Kind::Code)))
            }
            Mode::Delete => ("Deleted", count - 1, notebook.delete(index)),
        };
        target.save(edited.as_bytes())?;
        seen.changed(target.path.clone(), Some(content), edited.as_bytes());
        Ok(format!("{verb} cell {index} of {}, which has {}.", target.name, counted(count, "cell")))
    }
}

/// An id is surer than an index, so it wins.
fn choose(notebook: &Notebook, args: &Args) -> Option<usize> {
    let end = (args.edit_mode == Some(Mode::Insert)).then_some(notebook.count());
    match (args.cell_id.as_deref().filter(|id| !id.is_empty()), args.cell_index) {
        (Some(id), _) => notebook.index_of(id),
        (None, Some(index)) => (index < notebook.count() || Some(index) == end).then_some(index),
        (None, None) => end,
    }
}
