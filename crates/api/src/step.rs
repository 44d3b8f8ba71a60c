//! An Action's conversation, as clients see it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use work::{Speaker, Time, Usage};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Step {
    /// Rises within the Action, across its Runs, with gaps.
    pub number: u64,
    pub run: u32,
    pub at: Time,
    /// A long text was cut short. The `step` request gives it whole.
    pub shortened: bool,
    pub body: StepBody,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum StepBody {
    /// The assignment, as the executor was given it.
    Brief {
        text: String,
    },
    /// Something said to the executor.
    Message {
        from: Speaker,
        text: String,
    },
    Reply {
        model: String,
        text: String,
        reasoning: String,
        calls: Vec<ToolCall>,
        usage: Option<Usage>,
        millis: u64,
    },
    /// A call of the reply before it has begun.
    Started {
        call_id: String,
    },
    Result {
        call_id: String,
        text: String,
        is_error: bool,
        millis: u64,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ToolCall {
    /// Unique within its reply.
    pub id: String,
    pub name: String,
    /// What it is about, in one line: the file, the command, the pattern or the outcome.
    pub subject: String,
    /// As the model wrote them, which need not be JSON.
    pub arguments: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Counters {
    pub requests: u64,
    /// Calls that reached their tool.
    pub executed: u64,
    /// Calls that were answered with earlier work.
    pub reused: u64,
    /// Calls that gave a result which they had given before.
    pub repeated: u64,
    pub failed: u64,
}

/// A model to which an executor handed a part of its work. This is stored as it is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SubAgent {
    /// From 1, within the Action.
    pub number: u32,
    pub task: String,
    pub key: Option<String>,
    pub writes: bool,
    pub state: SubAgentState,
    /// Requests that it may make for each task or prompt.
    pub allowance: u64,
    /// The count of `requests` at which it has to stop.
    pub limit: u64,
    pub requests: u64,
    pub tokens: u64,
    pub active_at: Time,
    /// Prompts that it has not read yet.
    pub inbox: Vec<String>,
    /// It was prompted or closed, so its latest reply is no longer to `task`.
    pub redirected: bool,
    /// The first is revision 1.
    pub replies: Vec<String>,
    /// The last revisions that the executor has taken, and been told of.
    pub collected: u32,
    pub announced: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SubAgentState {
    /// It goes on whenever its Action runs.
    Working,
    Idle,
    Failed,
    Closed,
}
