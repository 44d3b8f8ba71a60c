//! Adding, changing, moving and deleting files with one patch.

mod finder;
mod parse;
mod plan;
mod transaction;
mod update;

use async_trait::async_trait;
use engine::{Abort, Output, Replay, Tool, ToolError};
use host::Workspace;
use host::files::digest_bytes;
use schemars::JsonSchema;
use serde::Deserialize;

use self::parse::{Operation, parse};
use self::plan::Plan;
use self::transaction::Transaction;
use crate::listing::Listing;
use crate::seen::Seen;
use crate::target;

const MOST_OPERATIONS: usize = 500;
const UNTOUCHED: &str = "The patch changed no file.";

#[derive(Clone)]
pub struct ApplyPatch {
    pub workspace: Workspace,
    pub seen: Seen,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(alias = "input")]
    patch: String,
}

#[async_trait]
impl Tool for ApplyPatch {
    type Args = Args;
    const NAME: &'static str = "ApplyPatch";
    const DESCRIPTION: &'static str = "Add, change, move and delete files of the workspace in one call: all or nothing.
*** Begin Patch
*** Add File: new.txt
+every line
*** Update File: src/app.py
*** Move to: src/main.py
@@ def greet():
 context
-old
+new
*** Delete File: old.txt
*** End Patch
Move is optional. Start each hunk with @@, in the file's order, and give about 3 lines of context on each side. If that \
        is not unique, put a line from above it after the @@.";
    const REPLAY: Replay = Replay::Witnessed;

    async fn run(&self, args: Args, abort: &Abort) -> Result<Output, ToolError> {
        let (tool, abort) = (self.clone(), abort.clone());
        crate::blocking(move || tool.apply(&args.patch, &abort)).await
    }

    /// What a crash left half done is undone first, so the files are either as before the patch or as after it.
    async fn witness(&self, args: &Args) -> Option<String> {
        let (workspace, patch) = (self.workspace.clone(), args.patch.clone());
        let look = move || {
            Transaction::new(&workspace, &patch).undo().ok()?;
            let operations = operations(&patch).unwrap_or_default();
            let paths = operations.iter().flat_map(|operation| match *operation {
                Operation::Add { path, .. } | Operation::Delete { path } => [Some(path), None],
                Operation::Update { path, to, .. } => [Some(path), to],
            });
            let is_there = |path| workspace.resolve(path).symlink_metadata().is_ok();
            let states =
                paths.flatten().map(|path| format!("{} {}\n", is_there(path), target::state(&workspace, path)));
            Some(digest_bytes(states.collect::<String>().as_bytes()))
        };
        tokio::task::spawn_blocking(look).await.ok()?
    }
}

impl ApplyPatch {
    fn apply(&self, patch: &str, abort: &Abort) -> Result<String, ToolError> {
        let mut seen = self.seen.lock();
        let plan = operations(patch).and_then(|operations| Plan::of(&operations, &self.workspace, &seen));
        let plan = plan.map_err(|cause| ToolError::new(format!("{UNTOUCHED} {cause}")))?;
        match (&plan.writes[..], &plan.moves[..]) {
            ([only], []) => only.target.save(&only.content)?,
            _ => {
                let transaction = Transaction::new(&self.workspace, patch);
                transaction.carry_out(&plan, || !abort.is_cancelled()).map_err(|cause| match transaction.undo() {
                    Ok(()) => ToolError::new(format!("{UNTOUCHED} It could not be written ({cause}).")),
                    Err(worse) => ToolError::uncertain(format!(
                        "The patch may be partly applied. It failed ({cause}), and so did undoing it: {worse}."
                    )),
                })?;
            }
        }
        for write in plan.writes {
            let before = write.target.content.filter(|_| !write.is_whole);
            seen.changed(write.target.path, before.as_deref(), &write.content);
        }
        let mut listing = Listing::new(MOST_OPERATIONS, 20_000);
        if !plan.report.iter().all(|line| listing.push(line)) {
            listing.note("The rest was applied too.");
        }
        Ok(listing.into_text())
    }

    /// Stops after some steps and undoes nothing, as a crash does.
    #[cfg(test)]
    pub fn crash_after(&self, steps: usize, patch: &str) -> bool {
        let plan = Plan::of(&operations(patch).unwrap(), &self.workspace, &self.seen.lock()).unwrap();
        let mut left = 0..steps;
        Transaction::new(&self.workspace, patch).carry_out(&plan, || left.next().is_some()).is_err()
    }
}

fn operations(patch: &str) -> Result<Vec<Operation<'_>>, ToolError> {
    match parse(patch).map_err(ToolError::new)? {
        many if many.len() > MOST_OPERATIONS => {
            Err(ToolError::new(format!("It names over {MOST_OPERATIONS} files. Split it.")))
        }
        operations => Ok(operations),
    }
}
