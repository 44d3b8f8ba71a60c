//! Sessions and Projects: what can be asked of them, and how they are shown.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use work::assignment::Effort;
use work::session::{Project, Quote, Recap, Session, SessionWorktree};
use work::{Access, Spend, Time};

use crate::{Counters, Step, SubAgent, Upload};

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct NewSession {
    /// An absolute path on the Agent's machine, which may start with `~`.
    pub workspace: String,
    /// By default the start of its first message.
    pub title: Option<String>,
    /// Names of VPs, the default one first. By default all, led by one that implements.
    pub roster: Option<Vec<String>>,
    /// A Project's id or name.
    pub project: Option<String>,
    /// `primary`, `fast` or `provider/model`, in place of each VP's own.
    pub model: Option<String>,
    pub effort: Option<Effort>,
    pub access: Option<Access>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
#[ts(optional_fields)]
pub enum SessionChange {
    /// To the VPs that it mentions, else to the default one. An unknown mention is refused. With `to`, mentions are
    /// only text. A VP that is at work hears it before its next request.
    Send {
        text: String,
        to: Option<Vec<String>>,
        quote: Option<Quote>,
        attachments: Option<Vec<Upload>>,
    },
    /// The reply of one VP, or all. Background tasks go on.
    Stop {
        vp: Option<String>,
    },
    /// Has a VP go on after a stop, an interruption or a failure.
    Resume {
        vp: String,
    },
    Rename {
        title: String,
    },
    Pin {
        pinned: bool,
    },
    /// Archiving stops its replies and its tasks. A message brings it back.
    Archive {
        archived: bool,
    },
    /// Into the Project with this id or name, or out of any.
    Move {
        project: Option<String>,
    },
    /// The default VP comes first.
    Roster {
        roster: Vec<String>,
    },
    /// For later replies. What is left out is each VP's own again.
    Model {
        model: Option<String>,
        effort: Option<Effort>,
    },
    /// Only while no VP is at work.
    Access {
        access: Access,
    },
    /// Merges the worktree's changes into the Session's folder, or with `discard` gives them up, and removes it.
    LeaveWorktree {
        discard: Option<bool>,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[ts(optional_fields)]
pub enum SessionOp {
    /// Answered with `session`.
    Show,
    /// The newest messages below the number `before`, oldest first. Answered with `posts`.
    Posts { before: Option<u32>, limit: Option<u32> },
    /// Whom this text would go to. Answered with `address`.
    Address { text: String },
    /// The newest steps of a reply, or of a sub-agent of its window, below the number `before`. They come oldest
    /// first, with long texts shortened. Answered with `steps`.
    Steps { message: u32, sub_agent: Option<u32>, before: Option<u64>, limit: Option<u32> },
    /// One step, whole. Answered with `steps`.
    Step { message: u32, sub_agent: Option<u32>, number: u64 },
    /// What a model was sent for the `reply` step with this number, by default for the reply's last request. It is
    /// derived from the journal again. Answered with `sent`.
    Sent { message: u32, step: Option<u64> },
    /// Those of the reply's window. Answered with `subAgents`.
    SubAgents { message: u32 },
    /// Answered with `tasks`.
    Tasks,
    /// The end of a task's output. Answered with `text`.
    TaskLog { vp: String, task: u32 },
    /// Answered with `tasks`.
    CancelTask { vp: String, task: u32 },
    /// One of a message's attachments. Answered with `upload`.
    Attachment { message: u32, id: String },
    /// The whole transcript, in Markdown. Answered with `text`.
    Export,
    /// Ends its replies, tasks and terminals. Its items and its folder stay. One with changes that are only in its
    /// worktree takes `discard`. Answered with `done`.
    Delete { discard: Option<bool> },
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SessionView {
    pub id: String,
    /// Null until it is named, or has a message.
    pub title: Option<String>,
    /// The user's folder.
    pub workspace: String,
    /// Where its tools work: that folder, or the worktree that it has entered.
    pub folder: String,
    pub worktree: Option<SessionWorktree>,
    /// The first is the default VP.
    pub roster: Vec<String>,
    pub model: Option<String>,
    pub effort: Option<Effort>,
    pub access: Access,
    /// A Project's id.
    pub project: Option<String>,
    pub pinned: bool,
    pub archived: bool,
    /// The VPs whose replies are under way.
    pub working: Vec<String>,
    /// A reply has ended in a question, and the user has not written since.
    pub asking: bool,
    /// How many messages the transcript holds.
    pub messages: u32,
    /// The user's latest message.
    pub turn: u32,
    /// What new windows are given in place of the transcript's start. Lists and notices leave it out.
    pub recap: Option<Recap>,
    pub recapping: bool,
    /// Of all replies, and of all recaps.
    pub replies: Spend,
    pub recaps: Spend,
    /// As they count towards the daily cap.
    pub tokens: u64,
    /// Rises with every change. Of two views, the one with the higher version is the newer.
    pub version: u64,
    pub created_at: Time,
    /// When a message was last added.
    pub active_at: Time,
}

impl SessionView {
    pub fn of(session: &Session) -> Self {
        Self { recap: session.recap.clone(), ..Self::in_short(session) }
    }

    pub fn in_short(session: &Session) -> Self {
        Self {
            id: session.id.clone(),
            title: session.title.clone(),
            workspace: session.workspace.clone(),
            folder: session.folder().into(),
            worktree: session.worktree.clone(),
            roster: session.roster.clone(),
            model: session.model.clone(),
            effort: session.effort,
            access: session.access,
            project: session.project.clone(),
            pinned: session.pinned,
            archived: session.archived,
            working: session.at_work().map(|seat| seat.vp.clone()).collect(),
            asking: session.asking,
            messages: session.messages,
            turn: session.turn,
            recap: None,
            recapping: session.recapping,
            replies: session.budget.actions,
            recaps: session.budget.coordinator,
            tokens: session.budget.tokens(),
            version: session.revision,
            created_at: session.created_at,
            active_at: session.active_at,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct SessionListing {
    /// The pinned ones first, then the latest.
    pub sessions: Vec<SessionView>,
    /// For a search: the latest message that matches in each of them. A Session whose title alone matches has none.
    pub hits: Vec<SessionHit>,
    /// More match than were asked for.
    pub more: bool,
    /// All, by name.
    pub projects: Vec<Project>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct SessionHit {
    pub session: String,
    pub message: u32,
    pub excerpt: String,
}

/// What happens while a model works. None of it is stored, but for the steps and the sub-agents.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Happening {
    Step {
        step: Step,
    },
    /// A request is being sent. Earlier deltas are void.
    Asking,
    /// More of what is being written. The `reply` step takes the place of these.
    Delta {
        text: String,
        reasoning: bool,
    },
    /// A request failed, and is tried again after a short wait.
    Retrying {
        reason: String,
        millis: u64,
    },
    Counted {
        counters: Counters,
    },
    /// A sub-agent began, took a step or ended.
    SubAgent {
        sub_agent: Box<SubAgent>,
    },
}

/// A command that runs in the background, or did.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TaskView {
    pub vp: String,
    /// From 1, for each VP.
    pub number: u32,
    pub command: String,
    pub state: TaskState,
    pub exit_code: Option<i32>,
    /// How long it ran, once it has ended.
    pub seconds: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TaskState {
    Running,
    Exited,
    /// It could not be run, ran out of time or was ended by a signal.
    Failed,
    Cancelled,
    /// The Agent ended or died while it ran.
    Orphaned,
}

/// One request to a model, before it is put into a provider's protocol.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Sent {
    pub model: String,
    pub system: String,
    pub tools: Vec<SentTool>,
    pub messages: Vec<SentMessage>,
    /// Work Center's estimate, which errs on the high side.
    pub estimated_tokens: u64,
    /// The step that answered it. Null if none has.
    pub step: Option<u64>,
    /// The steps of all the reply's requests.
    pub steps: Vec<u64>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct SentTool {
    pub name: String,
    pub description: String,
    /// A JSON Schema, as text.
    pub parameters: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct SentMessage {
    pub role: SentRole,
    /// With an assistant's calls, and the names of images and PDFs.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SentRole {
    User,
    Assistant,
    Tool,
}
