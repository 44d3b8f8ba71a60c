//! The tools that only a Session has. A call that a crash cuts off is never made again.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use async_trait::async_trait;
use engine::{Abort, Output, Replay, Tool, ToolError, Toolbox};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;
use work::session::Command;
use work::text::{clip, headline};
use work::{NewCriterion, Proposal, Target};

use super::handing;
use super::replier::Replier;
use super::worktree::{self, Leaving, Mover};
use crate::workshop::Team;

const MOST_OPTIONS: usize = 8;
/// Of one reply.
const MOST_ITEMS: u32 = 10;

/// Why a call ended the turn, where the reply does not simply end.
pub enum Conclusion {
    Asked {
        question: String,
        options: Vec<String>,
    },
    /// The Session works in another folder now, and the reply goes on there with new tools.
    Moved,
}

/// What the tools of one reply share.
pub struct ReplyTools {
    replier: Arc<Replier>,
    team: Team,
    conclusion: Mutex<Option<Conclusion>>,
}

impl ReplyTools {
    pub fn new(replier: Arc<Replier>, team: Team) -> Arc<Self> {
        Arc::new(Self { replier, team, conclusion: Mutex::default() })
    }

    pub fn conclusion(&self) -> Option<Conclusion> {
        self.conclusion.lock().take()
    }

    fn conclude(&self, conclusion: Conclusion, words: impl Into<String>) -> Output {
        *self.conclusion.lock() = Some(conclusion);
        Output::concluding(words)
    }

    async fn mover(&self) -> Result<Mover<'_>, ToolError> {
        match self.team.at_work().await {
            Some(number) => {
                Err(ToolError::new(format!("Sub-agent {number} is at work in this folder. Wait for it first.")))
            }
            None => Ok(Mover { seat: Some(self.replier.seat), abort: &self.replier.abort, request_id: None }),
        }
    }
}

pub fn toolbox(shared: &Arc<ReplyTools>, has_peers: bool) -> Toolbox {
    let shared = || shared.clone();
    let offered = Toolbox::default().with(AskUser(shared())).with(CreateWorkItem(shared()));
    let offered = if has_peers { offered.with(RouteForward(shared())) } else { offered };
    let rare =
        Toolbox::default().with(EnterWorktree(shared())).with(ExitWorktree(shared())).with(ReadWorkItem(shared()));
    offered.deferring(rare)
}

struct AskUser(Arc<ReplyTools>);

#[derive(Deserialize, JsonSchema)]
struct Question {
    question: String,
    /// Short answers to choose from, the one that you recommend first. The user can also write their own.
    options: Option<Vec<String>>,
}

#[async_trait]
impl Tool for AskUser {
    type Args = Question;
    const NAME: &'static str = "AskUser";
    const DESCRIPTION: &'static str =
        "Put a question to the user, as a card with a button for each option. This ends your turn.";
    const REPLAY: Replay = Replay::Safe;

    async fn run(&self, Question { question, options }: Question, _: &Abort) -> Result<Output, ToolError> {
        let (secrets, options) = (&self.0.replier.agent.secrets, options.unwrap_or_default());
        if question.trim().is_empty() || options.len() > MOST_OPTIONS {
            return Err(ToolError::new(format!("Give a `question`, and at most {MOST_OPTIONS} options.")));
        }
        let question = clip(&secrets.redact(question.trim()), 8_000).into_owned();
        let options = options.iter().map(|option| headline(&secrets.redact(option), 300));
        let options = options.filter(|option| !option.is_empty()).collect();
        Ok(self.0.conclude(Conclusion::Asked { question, options }, "Asked. The user's next message is the answer."))
    }
}

struct RouteForward(Arc<ReplyTools>);

#[derive(Deserialize, JsonSchema)]
struct Forward {
    /// The name of another VP of this Session.
    to: String,
    /// What it is to do, with what you found that it needs. It sees the Session's messages, and none of your calls.
    message: String,
}

#[async_trait]
impl Tool for RouteForward {
    type Args = Forward;
    const NAME: &'static str = "RouteForward";
    const DESCRIPTION: &'static str = "Hand the turn to another VP, when the user asks for that or its skill is needed. \
        This ends your turn, so finish your own part first. It answers the user, and you get no result.";
    const REPLAY: Replay = Replay::Safe;

    async fn run(&self, Forward { to, message }: Forward, _: &Abort) -> Result<Output, ToolError> {
        let replier = &self.0.replier;
        let forward = Command::Forward { seat: replier.seat, to, text: replier.agent.secrets.redact(&message) };
        replier.apply(forward).await.map_err(ToolError::new)?;
        Ok(Output::concluding("Handed over."))
    }
}

struct CreateWorkItem(Arc<ReplyTools>);

#[derive(Deserialize, JsonSchema)]
struct Work {
    /// All that is wanted and every constraint that was agreed, so that it can be done without this conversation.
    goal: String,
    /// A few words.
    title: Option<String>,
    /// What must hold for the work to be done.
    criteria: Option<Vec<Criterion>>,
    /// `workspace_files` unless told.
    target: Option<Delivery>,
}

#[derive(Deserialize, JsonSchema)]
struct Criterion {
    text: String,
    /// A shell command, run in the folder and safe to repeat, that exits with 0 only if this holds.
    check: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Delivery {
    Response,
    WorkspaceFiles,
    PullRequest,
    Merge,
}

#[async_trait]
impl Tool for CreateWorkItem {
    type Args = Work;
    const NAME: &'static str = "CreateWorkItem";
    const DESCRIPTION: &'static str = "Draft a work item in this Session's folder. It gets the end of this \
        conversation, its attachments and the Project's instruction. Nothing runs until the user confirms it on the card \
        that they are shown. `response` delivers an answer, and `workspace_files` changed files.";
    const REPLAY: Replay = Replay::Safe;

    async fn run(&self, Work { goal, title, criteria, target }: Work, _: &Abort) -> Result<Output, ToolError> {
        if self.0.replier.items.load(Ordering::SeqCst) >= MOST_ITEMS {
            return Err(ToolError::new(format!(
                "One reply may create {MOST_ITEMS} items. Let the user look at these first."
            )));
        }
        let criterion = |Criterion { text, check }| NewCriterion {
            text: Some(text),
            check: check.filter(|check| !check.trim().is_empty()),
            suggested: None,
        };
        let target = match target {
            Some(Delivery::Response) => Target::Response,
            Some(Delivery::WorkspaceFiles) | None => Target::WorkspaceFiles,
            Some(Delivery::PullRequest) => Target::PullRequest,
            Some(Delivery::Merge) => Target::Merge,
        };
        let proposal = Proposal { criteria: criteria.into_iter().flatten().map(criterion).collect(), target };
        let words = handing::propose(&self.0.replier, goal, title, proposal).await.map_err(ToolError::new)?;
        self.0.replier.items.fetch_add(1, Ordering::SeqCst);
        Ok(Output::text(words).loading(ReadWorkItem::NAME))
    }
}

struct ReadWorkItem(Arc<ReplyTools>);

#[derive(Deserialize, JsonSchema)]
struct Which {
    /// Its id.
    item: String,
}

#[async_trait]
impl Tool for ReadWorkItem {
    type Args = Which;
    const NAME: &'static str = "ReadWorkItem";
    const DESCRIPTION: &'static str =
        "Get the status, the results and the proof of a work item that was created from this Session.";
    const REPLAY: Replay = Replay::Safe;
    const PARALLEL: bool = true;
    const INSPECTS: bool = false;

    async fn run(&self, Which { item }: Which, _: &Abort) -> Result<Output, ToolError> {
        handing::tell_of(&self.0.replier, &item).await.map(Output::text).map_err(ToolError::new)
    }
}

struct EnterWorktree(Arc<ReplyTools>);

#[derive(Deserialize, JsonSchema)]
struct Enter {
    /// A branch, tag or commit to start from. Unless told, the folder as it is, with its uncommitted changes.
    base: Option<String>,
}

#[async_trait]
impl Tool for EnterWorktree {
    type Args = Enter;
    const NAME: &'static str = "EnterWorktree";
    const DESCRIPTION: &'static str = "Move this Session into a worktree of its own, to try something without touching \
        the user's folder. It has one at most, and a kept one is entered again. Make no other call in the same reply.";
    const REPLAY: Replay = Replay::Safe;

    async fn run(&self, Enter { base }: Enter, _: &Abort) -> Result<Output, ToolError> {
        let (Replier { agent, id, .. }, base) = (&*self.0.replier, base.filter(|base| !base.trim().is_empty()));
        let words = worktree::enter(agent, id, base, self.0.mover().await?).await.map_err(ToolError::new)?;
        Ok(self.0.conclude(Conclusion::Moved, words).loading(ExitWorktree::NAME))
    }
}

struct ExitWorktree(Arc<ReplyTools>);

#[derive(Deserialize, JsonSchema)]
struct Exit {
    action: Fate,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Fate {
    Merge,
    Keep,
}

#[async_trait]
impl Tool for ExitWorktree {
    type Args = Exit;
    const NAME: &'static str = "ExitWorktree";
    const DESCRIPTION: &'static str = "Move this Session back to the user's folder. `merge` brings the worktree's changes \
        along, uncommitted, and removes it, with the folders that Git ignores. `keep` leaves all there, for the user to \
        merge or discard. Make no other call in the same reply.";
    const REPLAY: Replay = Replay::Safe;

    async fn run(&self, Exit { action }: Exit, _: &Abort) -> Result<Output, ToolError> {
        let Replier { agent, id, .. } = &*self.0.replier;
        let leaving = if matches!(action, Fate::Merge) { Leaving::Merge } else { Leaving::Keep };
        let words = worktree::leave(agent, id, leaving, self.0.mover().await?).await.map_err(ToolError::new)?;
        Ok(self.0.conclude(Conclusion::Moved, words))
    }
}
