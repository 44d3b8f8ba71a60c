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
