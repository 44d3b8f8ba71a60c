//! Listing the tasks of an Action.

use async_trait::async_trait;
use engine::{Abort, Output, Replay, Tool, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Tasks;

pub struct ListTasks {
    pub tasks: Tasks,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {}

#[async_trait]
impl Tool for ListTasks {
    type Args = Args;
    const NAME: &'static str = "ListTasks";
    const DESCRIPTION: &'static str = "List your background tasks, with the number, command and state of each.";
    const REPLAY: Replay = Replay::Safe;
    const PARALLEL: bool = true;

    async fn run(&self, _args: Args, _abort: &Abort) -> Result<Output, ToolError> {
        let lines: Vec<_> =
            self.tasks.book().entries.lock().values().map(|entry| format!("Task {}.", entry.record)).collect();
        let none = "There is no task. Start one with Bash and `background: true`.";
        Ok(Output::text(if lines.is_empty() { none.into() } else { lines.join("\n") }))
    }
}
