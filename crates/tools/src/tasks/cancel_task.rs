//! Ending a task, or what an earlier command left running.

use async_trait::async_trait;
use engine::{Abort, Output, Replay, Tool, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use super::record::State;
use crate::Bench;

pub struct CancelTask {
    pub bench: Bench,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The task's number.
    task: Option<u32>,
    /// Instead of `task`: the id of a process that an earlier command left running.
    pid: Option<i32>,
}

#[async_trait]
impl Tool for CancelTask {
    type Args = Args;
    const NAME: &'static str = "CancelTask";
    const DESCRIPTION: &'static str = "End a background task and all that it started. Its log stays. Use this in place of \
        `kill`, which a sandbox refuses for the processes of an earlier command.";
    const REPLAY: Replay = Replay::Witnessed;

    async fn run(&self, args: Args, _abort: &Abort) -> Result<Output, ToolError> {
        let Bench { tasks, shell, .. } = &self.bench;
        match (args.task, args.pid) {
            (Some(task), _) => {
                tasks.end(|number| number == task, State::Cancelled).await;
                Ok(Output::text(format!("Task {}.", tasks.record(task)?)))
            }
            (None, Some(pid)) if shell.end_process(pid).await => {
                Ok(Output::text(format!("Process {pid} was ended, with the rest of what its command left running.")))
            }
            (None, Some(pid)) => Err(ToolError::new(format!(
                "Process {pid} has ended already, or none of your commands started it. Check with `ps`."
            ))),
            (None, None) => Err(ToolError::new("Give `task` or `pid`. ListTasks shows the tasks.")),
        }
    }

    /// Always the same: after a crash the call can simply be made again.
    async fn witness(&self, _args: &Args) -> Option<String> {
        Some(String::new())
    }
}
