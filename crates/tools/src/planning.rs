//! The model's own plan and list of steps. They live in the journal alone, as results that compaction keeps.

use async_trait::async_trait;
use engine::{Abort, Output, Replay, Tool, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

/// Of a plan or a list, which stay in every later request.
const MOST_BYTES: usize = 6000;

pub struct StartPlan;
pub struct TodoWrite;

#[derive(Deserialize, JsonSchema)]
pub struct Plan {
    /// What will be true when you are done.
    goal: String,
    /// How you will get there: what you found, the steps in order, the risks, and how you will check the result.
    approach: String,
}

#[async_trait]
impl Tool for StartPlan {
    type Args = Plan;
    const NAME: &'static str = "StartPlan";
    const DESCRIPTION: &'static str = "Write down your plan for long or unclear work, once you have looked around and \
        before you change anything. It stays in view when older steps are taken out of your context. Nobody approves \
        it, so go straight on. Call it again to replace it.";
    const REPLAY: Replay = Replay::Safe;

    async fn run(&self, Plan { goal, approach }: Plan, _abort: &Abort) -> Result<Output, ToolError> {
        if goal.trim().is_empty() || approach.trim().is_empty() {
            return Err(ToolError::new("A plan needs a `goal` and an `approach`. Give both."));
        }
        Ok(kept("plan", format!("Goal: {}\n{}", goal.trim(), approach.trim()))?.loading(TodoWrite::NAME))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct List {
    todos: Vec<Todo>,
}

#[derive(Deserialize, JsonSchema)]
struct Todo {
    content: String,
    status: Status,
}

#[derive(PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    Pending,
    InProgress,
    Completed,
}

#[async_trait]
impl Tool for TodoWrite {
    type Args = List;
    const NAME: &'static str = "TodoWrite";
    const DESCRIPTION: &'static str = "Keep a checklist for work of many steps; it outlasts older context. Send the whole \
        list each time, along with your other calls.";
    const REPLAY: Replay = Replay::Safe;

    async fn run(&self, List { todos }: List, _abort: &Abort) -> Result<Output, ToolError> {
        let done = todos.iter().filter(|todo| todo.status == Status::Completed).count();
        let mut text = format!("{done} of {} done.", todos.len());
        for (place, Todo { content, status }) in todos.iter().enumerate() {
            let content = content.split_whitespace().collect::<Vec<_>>().join(" ");
            if content.is_empty() {
                return Err(ToolError::new(format!("Todo {} has no `content`. Say what is to be done.", place + 1)));
            }
            let mark = match status {
                Status::Pending => ' ',
                Status::InProgress => '>',
                Status::Completed => 'x',
            };
            text += &format!("\n[{mark}] {content}");
        }
        kept("list", text)
    }
}

fn kept(what: &str, text: String) -> Result<Output, ToolError> {
    if text.len() > MOST_BYTES {
        return Err(ToolError::new(format!("The {what} has {} bytes. Shorten it to {MOST_BYTES}.", text.len())));
    }
    Ok(Output::pinned(text))
}
