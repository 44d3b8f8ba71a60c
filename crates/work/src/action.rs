//! Actions and their Runs.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::assignment::{Assignment, Policy};
use crate::changes::{Paths, Span, Worktree};
use crate::evidence::{Cited, Finding};
use crate::{Access, Attachment, Speaker, Time, Usage};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Action {
    /// From 1, within the item.
    pub number: u32,
    pub brief: Brief,
    pub status: ActionStatus,
    /// The item's revision when the status last changed, a Run's beginning aside. A generation has at most one Run.
    pub generation: u64,
    /// The item's revision when it was created, which the Actions of one plan share.
    pub plan: u64,
    pub created_at: Time,
    pub attempts: u64,
    /// What was chosen for this Action alone. The rest comes from the configuration.
    pub policy: Policy,
    /// Why it is `waiting`.
    pub wait: Option<Wait>,
    /// The journal entry of the last cut-off command that a person was asked about.
    pub doubted: Option<u64>,
    /// Messages that its executor has not heard yet.
    pub inbox: Vec<Letter>,
    /// What it changed in the canonical workspace.
    pub spans: Vec<Span>,
    pub worktree: Option<Worktree>,
    /// Stored as rows of their own.
    #[serde(skip)]
    pub runs: Vec<Run>,
}

impl Action {
    pub fn writes(&self) -> bool {
        self.brief.workspace != WorkspaceMode::Read
    }

    /// Whether it writes in the canonical workspace, and so needs the turn.
    pub fn writes_in_place(&self) -> bool {
        matches!(self.brief.workspace, WorkspaceMode::Shared | WorkspaceMode::Integrate)
    }

    pub fn is_isolated(&self) -> bool {
        self.brief.workspace == WorkspaceMode::IsolatedWrite
    }

    pub fn running(&self) -> Option<&Run> {
        self.runs.last().filter(|run| run.status == RunStatus::Running)
    }

    pub(crate) fn running_mut(&mut self) -> Option<&mut Run> {
        self.runs.last_mut().filter(|run| run.status == RunStatus::Running)
    }

    /// Whether the user may still write to it or close it.
    pub fn is_eligible(&self) -> bool {
        self.status.is_unfinished() || self.status == ActionStatus::Failed
    }
}

/// What the Coordinator asked for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Brief {
    pub r#type: ActionType,
    pub objective: String,
    pub approach: String,
    pub expected_result: String,
    pub workspace: WorkspaceMode,
    /// The Actions whose results it builds on.
    pub sources: Vec<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ActionType {
    Research,
    Implement,
    Test,
    Review,
    Integrate,
    Deliver,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum WorkspaceMode {
    Read,
    Shared,
    IsolatedWrite,
    Integrate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ActionStatus {
    Ready,
    Running,
    Waiting,
    Completed,
    Failed,
    Closed,
    /// The goal changed before it began.
    Superseded,
    Cancelled,
}

impl ActionStatus {
    pub fn is_unfinished(self) -> bool {
        matches!(self, Self::Ready | Self::Running | Self::Waiting)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wait {
    Question(String),
    /// A crash cut this command off.
    Uncertain(String),
    /// Its sources cannot all be merged, because of these files.
    Conflict(Paths),
    /// These sources did not complete, so there is no telling whether their work is whole.
    Sources(Vec<u32>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Letter {
    pub from: Speaker,
    pub text: String,
    pub attachments: Vec<Attachment>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    /// From 1, within the Action.
    pub number: u32,
    pub status: RunStatus,
    pub assignment: Assignment,
    pub access: Access,
    /// What is not shielded, and what of its tools was not available.
    pub warnings: Vec<String>,
    pub started_at: Time,
    pub ended_at: Option<Time>,
    /// It was interrupted by a wait that ends by itself, and goes on afterwards.
    pub parked: bool,
    pub requests: u64,
    pub usage: Usage,
    /// Claims of completion that the Agent's checks did not bear out.
    pub refusals: u32,
    /// What its executor reported, or else why it ended.
    pub summary: Option<String>,
    pub response: Option<String>,
    pub files: Vec<Cited>,
    /// What the Agent saw in its worktree, which supports this Action only.
    pub findings: Vec<Finding>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunStatus {
    Running,
    Completed,
    Waiting,
    Retryable,
    Failed,
    Interrupted,
    Cancelled,
}
