//! Everything that can be asked of an Agent.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use work::assignment::{Policy, Vp};
use work::schedule::NewPlan;
use work::status::{Lane, Status};
use work::{Access, Isolation, LimitChanges, NewCriterion, Target, Time};

use crate::workbench::Place;
use crate::workbench::review::ReviewComment;
use crate::{Connection, ModelChoice, NewSession, ScheduleChange, Secret, SessionChange, SessionOp, Setting};

/// Wherever an `item` is named, the start of its id is enough. A `requestId` is applied once: the same request sent
/// again changes nothing, and is answered with the item as it now is.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[ts(optional_fields)]
pub enum Request {
    /// Answered with `status`.
    Status,
    /// Answered with `item`.
    Create { request_id: String, item: Box<NewItem> },
    /// Whether a change with this request id has been made. It makes none. Answered with `applied`.
    Applied { request_id: String },
    /// Creates an item for a caller: a model in the program of that name. It is a draft for the user to confirm, unless
    /// config.toml lets callers start work in its folder. Answered with `item`.
    Propose { request_id: String, caller: String, item: Box<ProposedItem> },
    /// A caller's message to the Coordinator, unless an Action is named. Answered with `item`.
    Relay { request_id: String, item: String, text: String, action: Option<u32> },
    /// Creates the tour's item, whose model is scripted. Answered with `item`.
    Demo { request_id: String },
    /// `revision` is the item's, as the user saw it. Answered with `item`.
    Change { request_id: String, item: String, revision: Option<u64>, change: Change },
    /// Deletes a closed item with its attachments and worktrees. The workspace is left alone. One whose
    /// `onlyCopy` is set takes `discard`. Answered with `done`.
    Delete { item: String, discard: Option<bool> },
    /// Runs the item's checks again, with no model. It changes no status. Answered with `item`.
    Verify { item: String },
    /// Of the item or of one Action, for all files or for those at `path`. With `patch: false` they are only listed.
    /// Answered with `diff`.
    Diff { item: String, action: Option<u32>, path: Option<String>, patch: Option<bool> },
    /// Takes back the changes of the item or of one Action or, with `redo`, brings them back. Answered with `written`.
    Undo { request_id: Option<String>, item: String, action: Option<u32>, redo: Option<bool> },
    /// Merges an isolated item's worktree into the user's folder. Answered with `written`.
    Apply { request_id: Option<String>, item: String },
    /// Asks the forge about the item's pull request now, done or not. Answered with `item`.
    Refresh { item: String },
    /// Where a pull request from this folder would go, once the forge and Git have confirmed the right to push.
    /// Answered with `route`.
    Route { path: String, base: Option<String> },
    /// Answered with `receipt`.
    Report { item: String },
    /// Answered with `subAgents`.
    SubAgents { item: String, action: u32 },
    /// Answered with `item`.
    Show { item: String },
    /// Newest first, from the one after the item `before`. Each filter narrows the others. Answered with
    /// `listing`.
    List {
        lane: Option<Lane>,
        statuses: Option<Vec<Status>>,
        workspace: Option<String>,
        search: Option<String>,
        before: Option<String>,
        limit: Option<u32>,
    },
    /// The newest messages below the number `before`, oldest first. Answered with `messages`.
    Messages { item: String, before: Option<u64>, limit: Option<u32> },
    /// The newest steps of an Action below the number `before`, oldest first, with long texts shortened. Answered with
    /// `steps`.
    Steps { item: String, action: u32, sub_agent: Option<u32>, before: Option<u64>, limit: Option<u32> },
    /// One step, whole. Answered with `steps`.
    Step { item: String, action: u32, sub_agent: Option<u32>, number: u64 },
    /// The newest Events below the number `before`, oldest first. Answered with `events`.
    Events { item: String, before: Option<u64>, limit: Option<u32> },
    /// Answered with `upload`.
    Attachment { item: String, id: String },

    /// Answered with `zones`.
    Zones,
    /// The next `limit` times of a plan (5 by default). With `fromStart` they begin with its first day, past or not.
    /// With `schedule`, the items that this one has created count towards the plan's `count`. Answered with `preview`.
    Preview { plan: NewPlan, limit: Option<i64>, from_start: Option<bool>, schedule: Option<String> },
    /// When an item with this `at` and `zone` would start. Answered with `preview`.
    PreviewOnce { at: String, zone: Option<String> },
    /// Each occurrence creates an item from `item`, unless the command `onlyIf` fails. Answered with `schedule`.
    CreateSchedule { request_id: String, plan: NewPlan, item: Box<NewItem>, only_if: Option<String> },
    /// `revision` is the schedule's, as the user saw it. Answered with `schedule`.
    ChangeSchedule { request_id: String, schedule: String, revision: Option<u64>, change: ScheduleChange },
    /// Deletes a finished or cancelled schedule with its history. Its items stay. Answered with `done`.
    DeleteSchedule { schedule: String },
    /// Answered with `schedule`.
    Schedule { schedule: String },
    /// Newest first: all that are open, and the last 100 others. Answered with `schedules`.
    Schedules,
    /// A schedule's history below the number `before`, newest first. Answered with `occurrences`.
    Occurrences { schedule: String, before: Option<u64>, limit: Option<u32> },

    /// Answered with `session`.
    CreateSession { request_id: String, session: NewSession },
    /// Answered with `session`.
    ChangeSession { request_id: String, session: String, change: SessionChange },
    /// Each operation says what it is answered with.
    Session { session: String, op: SessionOp },
    /// The archived ones or the others; a `search` covers both unless told. In a search, every word must occur in the
    /// title or in one message. Answered with `sessions`.
    Sessions { search: Option<String>, archived: Option<bool>, project: Option<String>, limit: Option<u32> },
    /// Whom a text would go to in a Session with this roster, before there is one. Answered with `address`.
    Address { text: String, roster: Option<Vec<String>> },
    /// Creates a Project, or changes the one with the id or name `project`. Answered with `project`.
    SaveProject { project: Option<String>, name: String, instruction: String },
    /// Its Sessions stay, in no Project. Answered with `done`.
    DeleteProject { project: String },

    /// Answered with `overview`.
    Overview,
    /// `since` is a span such as `12h`, a date, or a date and time. By default it is when the user last caught up.
    /// Answered with `digest`.
    Digest { since: Option<String> },
    /// Takes an item's unread mark away. Answered with `done`.
    MarkRead { item: String },
    /// Marks all up to `until` (by default now) as read, and the next digest begins there. Answered with `done`.
    CatchUp { until: Option<Time> },
    /// Stops every item that is at work or waits for its time, and pauses every schedule. Answered with `swept`.
    PauseAll,
    /// Resumes what `pauseAll` paused, and nobody has changed since. Answered with `swept`.
    ResumeAll,
    /// Sends an alert of the kind `test`, and fails if the alert command does. Answered with `done`.
    TestAlert,

    /// Answered with `folder`.
    Folder { path: String },
    /// By default those in the user's own folder, and none whose name begins with a dot. Answered with `folders`.
    Folders { path: Option<String>, hidden: Option<bool> },
    /// Allows one of a folder's own MCP servers, or takes that back. Answered with `folder`.
    Consent { path: String, digest: String, allow: bool },

    /// Answered with `workbench`.
    Workbench { place: Place },
    /// Only at a repository's root. Each operation names its answer.
    Git { place: Place, op: crate::workbench::git::GitOp },
    /// Sends comments on the item's diff to its Coordinator as one message, after the `note`. If the item is closed,
    /// that is the goal of a new follow-up item. Answered with `item`: the one that has the message.
    Review { request_id: String, item: String, comments: Vec<ReviewComment>, note: Option<String> },
    /// Each operation says what it is answered with.
    Files { place: Place, op: crate::workbench::files::FilesOp },
    /// Each operation says what it is answered with.
    Terminal { op: crate::workbench::terminal::TerminalOp },

    /// Answered with `settings`.
    Settings,
    /// Changes config.toml, wholly or not at all. Answered with `settings`.
    Configure { settings: Vec<Setting> },
    /// Answered with `models`.
    ListModels { connection: Connection },
    /// Makes one small request that asks for a tool call. Answered with `testReport`.
    TestConnection { connection: Connection, model: ModelChoice },
    /// Puts the key into the keychain and the rest into config.toml, with `model` as the primary one, unless
    /// `keepPrimary` is set. Answered with `settings`.
    SaveProvider { connection: Connection, model: ModelChoice, keep_primary: Option<bool> },
    /// `name` is a provider's, a forge's, or that of a key variable of a web service or an MCP server. Answered with `settings`.
    SetKey { name: String, key: Secret },
    /// Answered with `settings`.
    RemoveKey { name: String },
    /// Writes one of the user's VP files: a new one, or that of the VP named by `replaces`. Answered with `settings`.
    SaveVp { vp: Vp, replaces: Option<String> },
    /// Deletes one of the user's VP files. Answered with `settings`.
    RemoveVp { name: String },
    /// Looks at the configuration, the providers, the keychain, Git, the sandbox and the store. It spends no tokens.
    /// Answered with `diagnoses`.
    Doctor,
    /// Copies the data and the settings into a new folder, named by the time, inside `folder`. Work goes on meanwhile.
    /// Answered with `backup`.
    Backup { folder: String },
    /// Resumes every item in the settings' `blocked`. Answered with a `listing` of them.
    ResumeBlocked,

    /// From now on this connection gets notices: of one item, or of everything. Answered with `done`.
    Subscribe { item: Option<String> },
    /// As `subscribe`, and a temporary Agent works on the item while this connection lasts. Answered with `item`.
    Follow { item: String },
    /// This connection gets a Session's notices, and a temporary Agent stays while it lasts. Answered with `session`.
    Attend { session: String },
    /// Asks a temporary Agent to give the home up. Answered with `done`.
    Handover,
    /// As `handover`, but only once nothing is under way, and only if this connection lasts until then. Answered at once
    /// with `done`. The connection ends when the home is free.
    Relieve,
}

/// An unknown field is refused, so that a misspelt `isolation` never means work in the user's folder. So a field that
/// an earlier release lacks is not sent unless it is set.
#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct NewItem {
    /// The address of an issue on a known forge is replaced by that issue.
    pub goal: String,
    /// An absolute path on the Agent's machine, which may start with `~`. A follow-up may leave it out.
    pub workspace: Option<String>,
    pub title: Option<String>,
    #[serde(default)]
    pub criteria: Vec<NewCriterion>,
    pub target: Option<Target>,
    /// The user's own words for what is to be delivered. They become a criterion, and grant nothing.
    pub custom_delivery: Option<String>,
    pub access: Option<Access>,
    /// Gives the item a worktree of its own. For a target on a forge it always has one, and `base` is the branch there.
    pub isolation: Option<Isolation>,
    /// A command that is run in each new worktree.
    pub setup: Option<String>,
    #[serde(default)]
    pub attachments: Vec<Upload>,
    pub limits: Option<LimitChanges>,
    pub overnight: Option<bool>,
    pub memory: Option<bool>,
    pub draft: Option<bool>,
    /// Holds the item until this other one is done, and hands it that one's result.
    pub after: Option<String>,
    /// The closed item that this one goes on from.
    pub follows: Option<String>,
    /// Holds the item until then: in RFC 3339, or as `YYYY-MM-DD HH:MM` or the next `HH:MM` in `zone`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// By default that of the Agent's machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zone: Option<String>,
    /// Models take the most reversible assumption, list it in the receipt, and ask only when none is safe.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unattended: Option<bool>,
    /// The Session that it comes from, which then shows it. The folder may be left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    /// Whether its models are given the end of that Session's conversation. They are, unless told.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_context: Option<bool>,
}

/// All that a caller may choose.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ProposedItem {
    pub goal: String,
    pub workspace: String,
    pub title: Option<String>,
    #[serde(default)]
    pub criteria: Vec<NewCriterion>,
    /// One on a forge always waits for the user.
    pub target: Option<Target>,
    /// Gives the item a worktree of its own.
    pub isolate: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Upload {
    pub name: String,
    pub base64: String,
}

/// `generation` is the Action's, as the user saw it.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
#[ts(optional_fields)]
pub enum Change {
    /// Settles a draft that a model created, and starts it unless `draft` is set. The checks become the user's own.
    Confirm {
        criteria: Vec<NewCriterion>,
        access: Access,
        target: Target,
        isolation: Option<Isolation>,
        draft: Option<bool>,
    },
    /// A draft, or an item that waits for its time.
    Start,
    /// An item that waits for its time is paused by it.
    Stop,
    /// Goes on after a stop or a mended fault, or ends a parked item's wait.
    Resume,
    Cancel,
    /// Gives a time to a draft, or a new one to an item that waits for its time, which is then no longer paused.
    Reschedule {
        at: String,
        zone: Option<String>,
    },
    /// To the Coordinator, unless an Action is named.
    Reply {
        text: String,
        action: Option<u32>,
        generation: Option<u64>,
        attachments: Option<Vec<Upload>>,
    },
    /// Lets a failed or waiting Action go on, with another VP, model or effort if `policy` names one.
    Retry {
        action: u32,
        generation: Option<u64>,
        policy: Option<Policy>,
    },
    Close {
        action: u32,
        generation: Option<u64>,
    },
    /// Adds to the limits, and never resumes.
    Extend {
        additions: LimitChanges,
    },
    Deliver {
        target: Target,
    },
    /// Lets the head of the pull request be merged. `commit` is the one that the user saw, or its start.
    Approve {
        commit: Option<String>,
    },
    /// Says that no CI is going to report on the pull request.
    SkipCi,
    UndoRefinement,
    /// Gives a criterion this check or, if none is named, adds a criterion that has it.
    SetCheck {
        criterion: Option<u32>,
        command: String,
    },
    /// Makes the command that an executor proposed the user's check. `command` is the one that they saw.
    Adopt {
        criterion: u32,
        command: Option<String>,
    },
    Access {
        access: Access,
    },
    /// Has a new Action resolve, in a worktree, the conflict that stopped this one.
    Resolve {
        action: u32,
    },
    /// Gives up an isolated Action's changes, so that the others can be integrated.
    DropSource {
        source: u32,
    },
}
