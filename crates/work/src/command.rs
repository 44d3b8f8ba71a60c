//! All that can happen to an item.

use std::time::Duration;

use crate::assignment::{Assignment, Policy};
use crate::changes::{Paths, Worktree};
use crate::evidence::{Check, Cited, Finding};
use crate::pull::{PullFact, Route};
use crate::schedule::Start;
use crate::{
    Access, Attachment, Brief, Charge, Day, Duty, Fault, Isolation, LimitChanges, NewCriterion, Occupation, Seen,
    Target,
};

#[derive(Debug, Clone)]
pub enum Command {
    /// `control` is the item's, as the user saw it.
    User {
        change: Change,
        control: Option<u64>,
    },
    /// A caller's message to the Coordinator, or to this Action.
    Relay {
        text: String,
        action: Option<u32>,
    },

    /// The baseline or the Coordinator's turn is now at this.
    Occupy {
        duty: Duty,
        occupation: Occupation,
    },
    Baseline {
        duty: Duty,
        checks: Vec<Check>,
    },
    Decide {
        seen: Seen,
        decision: Decision,
    },
    CoordinatorFailed {
        duty: Duty,
        reason: String,
    },
    /// The Agent looked at the workspace, as it was in `epoch`.
    Inspect {
        contract: u64,
        epoch: u64,
        findings: Vec<Finding>,
        vanished: Vec<String>,
    },

    Begin {
        duty: Duty,
        assignment: Assignment,
    },
    /// The Action's journal ends in a command with no result. `entry` is its place there.
    Doubt {
        action: u32,
        entry: u64,
        command: String,
    },
    /// An `integrate` Action's sources cannot be merged. `paths` are those in conflict, if that is why.
    Unmerged {
        duty: Duty,
        paths: Paths,
    },
    /// The first `letters` of the inbox are now in the journal.
    Hear {
        duty: Duty,
        letters: usize,
    },
    Submit {
        duty: Duty,
        outcome: Outcome,
    },
    /// The Run ended without an outcome, by its own fault.
    RunFailed {
        duty: Duty,
        reason: String,
    },

    /// Grants the request, or stops whoever asked.
    Reserve {
        duty: Duty,
        tokens: u64,
        progressing: bool,
        day: Option<Day>,
    },
    Settle {
        reservation: u64,
        charge: Charge,
    },
    /// Parks the item or halts it for a person.
    Fault {
        duty: Duty,
        fault: Fault,
        retry_after: Option<Duration>,
    },
    Unpark {
        duty: Duty,
    },
    /// The item's time to start has come.
    Arrive {
        duty: Duty,
    },
    /// The user has seen what it last told them.
    Read,
    /// Tells the user something that changes nothing.
    Note {
        duty: Duty,
        text: String,
    },

    Record(Fact),
    /// With no `duty`, it is a look that the user asked for, or a fact about the worktree.
    Pull {
        duty: Option<Duty>,
        fact: PullFact,
    },

    /// Nothing is running any more. `fruitless` are the Actions whose Run crashed with nothing new in its journal.
    Recover {
        fruitless: Vec<u32>,
    },
    /// As `Recover`, when the Agent has stopped so that the desktop app can go on.
    Relieved,
    /// The item that this one is held for has closed, or is gone.
    Release {
        done: bool,
        result: String,
    },
}

/// What has happened to files. It is recorded whatever has become of the item.
#[derive(Debug, Clone)]
pub enum Fact {
    /// The canonical workspace is at this checkpoint.
    Seen(String),
    /// It is at this one through what checks wrote, which stales nothing.
    Checked(String),
    /// It cannot be checkpointed, for this reason.
    Unrecorded(String),
    /// From here on, what changes there is this Action's doing.
    Opened {
        action: u32,
        from: String,
    },
    Closed {
        action: u32,
        to: String,
        paths: Paths,
    },
    /// A worktree is ready for an Action, or else for the whole item.
    Isolated {
        action: Option<u32>,
        worktree: Worktree,
    },
    Tip {
        action: Option<u32>,
        tip: String,
        paths: Paths,
    },
    /// All the sources of this Action are now in the canonical workspace.
    Integrated {
        action: u32,
    },
    /// The item's worktree is now in the user's folder.
    Applied,
    /// The item's worktree holds nothing that is not somewhere else, and may go.
    Released,
    /// `kept` are the refs that hold the commits which were made there.
    Removed {
        action: Option<u32>,
        kept: Vec<String>,
    },
    /// A worktree that is no longer needed stays, for this reason.
    Kept {
        action: Option<u32>,
        why: String,
    },
    /// These files changed while no Agent ran, and count as the user's work and not as this Action's.
    Disowned {
        action: u32,
        paths: Paths,
    },
    /// A writer cites these files, which a checkpoint holds, and has not changed them.
    Untouched(Vec<String>),
    /// Of the files that were cited or changed, just these are not in the canonical workspace.
    Vanished(Vec<String>),
    Undone {
        action: Option<u32>,
        redo: bool,
        left: Paths,
    },
    Warned {
        action: u32,
        warnings: Vec<String>,
    },
}

/// What a user can ask for. `generation` is that of the Action as they saw it.
#[derive(Debug, Clone)]
pub enum Change {
    Confirm(Box<Confirmation>),
    Start,
    Stop,
    Resume,
    Cancel,
    /// Gives a time to an item that has not started.
    Reschedule(Start),
    Reply {
        text: String,
        action: Option<u32>,
        generation: Option<u64>,
        attachments: Vec<Attachment>,
    },
    Retry {
        action: u32,
        generation: Option<u64>,
        policy: Policy,
    },
    Close {
        action: u32,
        generation: Option<u64>,
    },
    Extend(LimitChanges),
    Deliver(Target),
    /// For a target on a forge.
    DeliverBy(Target, Route),
    /// Lets the head of the pull request be merged. `commit` is the one that the user saw, or its start.
    Approve {
        commit: Option<String>,
    },
    /// No CI is going to report.
    SkipCi,
    UndoRefinement,
    /// Gives a criterion this check, or adds a criterion that has it.
    SetCheck {
        criterion: Option<u32>,
        command: String,
    },
    /// Makes a proposed command the user's. `command` is the one that they saw.
    Adopt {
        criterion: u32,
        command: Option<String>,
    },
    Access(Access),
    /// Has a new Action resolve, in a worktree, the conflict that stopped this one.
    Resolve {
        action: u32,
    },
    DropSource {
        source: u32,
    },
}

/// The user's word on a draft that a model created.
#[derive(Debug, Clone)]
pub struct Confirmation {
    pub criteria: Vec<NewCriterion>,
    pub access: Access,
    pub target: Target,
    pub isolation: Option<Isolation>,
    /// For a target on a forge.
    pub route: Option<Route>,
    /// It stays a draft.
    pub draft: bool,
}

#[derive(Debug, Clone)]
pub enum Decision {
    CreateActions { message: String, title: Option<String>, actions: Vec<(Brief, Policy)>, assumptions: Vec<String> },
    GuideActions { message: String, guidance: Vec<Guidance> },
    RefineContract { message: String, goal: Option<String>, criteria: Option<Vec<String>> },
    AskHuman { message: String, title: Option<String> },
    Reply { message: String, title: Option<String> },
    Complete { message: String, commit_message: Option<String> },
}

#[derive(Debug, Clone)]
pub struct Guidance {
    pub action: u32,
    pub instruction: Option<String>,
    pub close: bool,
}

#[derive(Debug, Clone)]
pub enum Outcome {
    Completed(Completion),
    Waiting { summary: String, question: String },
    Retryable { summary: String },
    Failed { summary: String },
}

/// A claim of completion, with what the Agent found when it looked.
#[derive(Debug, Clone)]
pub struct Completion {
    pub summary: String,
    pub response: Option<String>,
    pub files: Vec<Cited>,
    /// Cited, and not there.
    pub missing: Vec<String>,
    pub findings: Vec<Finding>,
    /// The criteria that were claimed as passed.
    pub claimed: Vec<u32>,
    /// Those of them for which this Run gave the command.
    pub proposed: Vec<u32>,
    pub assumptions: Vec<String>,
}
