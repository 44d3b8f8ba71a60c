//! Status, lane and the need for a person. All are derived here, and nowhere else.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::changes::{self, Paths};
use crate::pull::{self, Awaiting};
use crate::text::{actions, clip, grouped};
use crate::{Action, ActionStatus, FaultKind, Halt, Item, Limit, Phase, Wait, evidence};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Draft,
    Scheduled,
    Ready,
    Running,
    Waiting,
    NeedsAttention,
    Done,
    Cancelled,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Lane {
    InProgress,
    NeedsAttention,
    Closed,
}

/// Why a person is needed, and what they can do about it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Need {
    pub cause: Cause,
    pub text: String,
    /// The likeliest first.
    pub ways: Vec<Way>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Cause {
    Draft,
    /// A draft that a model created.
    Proposal,
    Stopped,
    /// Its one time to start is paused.
    Paused,
    /// `lifted` once the limits leave room again. The item still waits to be resumed.
    Budget {
        reason: StopReason,
        lifted: bool,
    },
    Fault {
        kind: FaultKind,
    },
    /// From the Coordinator, if no Action is named.
    Question {
        action: Option<u32>,
    },
    Uncertain {
        action: u32,
        command: String,
    },
    /// An `integrate` Action's sources conflict in these files or, if there are none, did not all complete.
    Conflict {
        action: u32,
        paths: Paths,
    },
    Delivery,
    /// The Agent goes on watching the pull request meanwhile.
    Pull {
        awaiting: Awaiting,
    },
    /// The Coordinator's turn left nothing to run.
    Idle,
}

impl Cause {
    /// Whether a person who knows of one learns nothing from the other.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self == other || matches!((self, other), (Self::Budget { .. }, Self::Budget { .. }))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    Requests,
    Tokens,
    RunRequests,
    Failures,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Way {
    Confirm,
    Start,
    Resume,
    Reschedule,
    Extend,
    Settings,
    Reply {
        action: Option<u32>,
    },
    Retry {
        action: u32,
    },
    Close {
        action: u32,
    },
    Deliver,
    Approve,
    /// Ask the forge now.
    Refresh,
    SkipCi,
    EditCheck,
    Resolve {
        action: u32,
    },
    DropSource {
        source: u32,
    },
}

pub fn status(item: &Item) -> Status {
    match item.phase {
        Phase::Draft => Status::Draft,
        Phase::Held | Phase::Timed => Status::Scheduled,
        Phase::Halted(_) => Status::NeedsAttention,
        Phase::Done => Status::Done,
        Phase::Cancelled => Status::Cancelled,
        Phase::Open if need(item).is_some() => Status::Waiting,
        Phase::Open if is_at_work(item) => Status::Running,
        Phase::Open => Status::Ready,
    }
}

pub fn lane(status: Status) -> Lane {
    match status {
        Status::Draft | Status::Scheduled | Status::Ready | Status::Running => Lane::InProgress,
        Status::Waiting | Status::NeedsAttention => Lane::NeedsAttention,
        Status::Done | Status::Cancelled => Lane::Closed,
    }
}

fn is_at_work(item: &Item) -> bool {
    item.is_being_delivered()
        || item.coordinator.occupation.is_some()
        || item.actions.iter().any(|action| action.running().is_some())
}

pub fn stop_reason(item: &Item) -> Option<StopReason> {
    match item.halt()? {
        Halt::Budget(limit) => Some(reason(*limit)),
        _ => None,
    }
}

fn reason(limit: Limit) -> StopReason {
    match limit {
        Limit::Requests => StopReason::Requests,
        Limit::Tokens { .. } => StopReason::Tokens,
        Limit::RunRequests { .. } => StopReason::RunRequests,
        Limit::Failures => StopReason::Failures,
    }
}

/// All that a person is needed for at once. The first is [`need`].
pub fn needs(item: &Item) -> Vec<Need> {
    let of_actions = item.actions.iter().filter_map(|action| of_action(item, action));
    match item.phase {
        Phase::Open => of_actions.chain(of_coordinator(item)).collect(),
        // They are there again after resuming, and can be answered before.
        Phase::Halted(_) => need(item).into_iter().chain(of_actions).collect(),
        _ => Vec::from_iter(need(item)),
    }
}

/// What the user can do about one Action, the likeliest first.
pub fn ways(item: &Item, action: &Action) -> Vec<Way> {
    let number = action.number;
    let (reply, close) = (Way::Reply { action: Some(number) }, Way::Close { action: number });
    match (action.status, &action.wait) {
        _ if item.is_closed() || !action.is_eligible() => Vec::new(),
        (_, Some(Wait::Conflict(_) | Wait::Sources(_))) => {
            of_action(item, action).map(|need| need.ways).unwrap_or_default()
        }
        (ActionStatus::Failed, _) if !item.has_attempts(action) => vec![Way::Extend, close],
        (ActionStatus::Failed | ActionStatus::Waiting, _) => vec![reply, Way::Retry { action: number }, close],
        _ => vec![reply, close],
    }
}

/// The first thing that a person is needed for.
pub fn need(item: &Item) -> Option<Need> {
    match &item.phase {
        Phase::Held | Phase::Done | Phase::Cancelled => None,
        Phase::Timed => item.start.filter(|start| start.paused).map(|_| {
            let ways = [Way::Resume, Way::Reschedule, Way::Start];
            Need::new(Cause::Paused, "This item is paused, and will not start at its time.", &ways)
        }),
        Phase::Draft if item.proposal.is_some() => {
            let text =
                "A model created this draft. It waits for you to confirm its checks, access and delivery target.";
            Some(Need::new(Cause::Proposal, text, &[Way::Confirm]))
        }
        Phase::Draft => Some(Need::new(Cause::Draft, "This draft has not been started.", &[Way::Start])),
        Phase::Halted(Halt::Stopped) => Some(Need::new(Cause::Stopped, "You stopped this item.", &[Way::Resume])),
        Phase::Halted(Halt::Budget(limit)) => Some(of_budget(item, *limit)),
        Phase::Halted(Halt::Fault(fault)) => {
            let ways: &[Way] = match fault.kind {
                FaultKind::Check => &[Way::EditCheck, Way::Resume],
                FaultKind::Forge => &[Way::Resume, Way::Reply { action: None }, Way::Deliver],
                kind if kind.is_mended_in_settings() => &[Way::Settings, Way::Resume],
                _ => &[Way::Resume],
            };
            Some(Need::new(Cause::Fault { kind: fault.kind }, &fault.message, ways))
        }
        Phase::Open => item.actions.iter().find_map(|action| of_action(item, action)).or_else(|| of_coordinator(item)),
    }
}

impl Need {
    fn new(cause: Cause, text: &str, ways: &[Way]) -> Self {
        Self { cause, text: text.into(), ways: ways.into() }
    }
}

/// The limit that still stands in the way of resuming.
pub(crate) fn exhausted(item: &Item, stopped_by: Limit) -> Option<Limit> {
    item.budget.exceeded_by(if let Limit::Tokens { needed } = stopped_by { needed } else { 1 })
}

fn of_budget(item: &Item, limit: Limit) -> Need {
    let (text, way) = match (exhausted(item, limit), limit) {
        (Some(limit), _) => (describe(item, limit), Way::Extend),
        (None, Limit::RunRequests { .. }) => (describe(item, limit), Way::Resume),
        (None, _) => ("The budget stopped this item, and now has room again.".into(), Way::Resume),
    };
    let reason = reason(exhausted(item, limit).unwrap_or(limit));
    Need::new(Cause::Budget { reason, lifted: way == Way::Resume }, &text, &[way])
}

pub(crate) fn describe(item: &Item, limit: Limit) -> String {
    let (budget, limits) = (&item.budget, item.budget.terms.limits);
    match limit {
        Limit::Requests => format!("All {} requests of the budget are used.", grouped(limits.requests)),
        Limit::Tokens { needed } => {
            let left = limits.tokens.saturating_sub(budget.tokens());
            let [needed, left, all] = [needed, left, limits.tokens].map(grouped);
            format!("The next request may take {needed} tokens, and the budget has {left} of {all} left.")
        }
        Limit::RunRequests { action } => {
            format!("Action {action} made the {} requests that one Run may make.", grouped(limits.run_requests))
        }
        Limit::Failures => {
            let last = item.coordinator.last_failure.as_deref().unwrap_or_default();
            format!("The Coordinator failed to make a decision {} times. {last}", budget.failures).trim_end().into()
        }
    }
}

pub fn of_action(item: &Item, action: &Action) -> Option<Need> {
    let number = action.number;
    let (reply, close) = (Way::Reply { action: Some(number) }, Way::Close { action: number });
    Some(match action.wait.as_ref()? {
        Wait::Question(question) => Need::new(Cause::Question { action: Some(number) }, question, &[reply, close]),
        Wait::Uncertain(command) => {
            let text = format!(
                "The Agent ended while Action {number} was running a command, so what it did is not known. Look, then \
                 let the Action go on. The command: {}",
                clip(command, 2_000)
            );
            let cause = Cause::Uncertain { action: number, command: command.clone() };
            Need::new(cause, &text, &[reply, Way::Retry { action: number }, close])
        }
        Wait::Conflict(paths) => {
            let text = format!(
                "Action {number} merged nothing, since {} in {paths}. Have an Action resolve that in a worktree, or \
                 leave a source out.",
                rivalry(item, action, paths)
            );
            let drops = changes::to_merge(item, action).into_iter().map(|(source, _)| Way::DropSource { source });
            let ways = [Way::Resolve { action: number }].into_iter().chain(drops);
            let ways: Vec<_> = ways.chain([Way::Retry { action: number }]).collect();
            Need::new(Cause::Conflict { action: number, paths: paths.clone() }, &text, &ways)
        }
        Wait::Sources(sources) => {
            let list = sources.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
            let text = format!("Action {number} merged nothing, since these sources did not complete: {list}.");
            let has_attempts = |it: &Action| it.status == ActionStatus::Failed && item.has_attempts(it);
            let retries = sources.iter().filter(|source| item.action(**source).is_ok_and(has_attempts));
            let drops = sources.iter().map(|source| Way::DropSource { source: *source });
            let ways: Vec<_> =
                retries.map(|source| Way::Retry { action: *source }).chain(drops).chain([close]).collect();
            Need::new(Cause::Conflict { action: number, paths: Paths::default() }, &text, &ways)
        }
    })
}

/// Who conflicts with whom, as far as the files that each source changed can tell.
fn rivalry(item: &Item, action: &Action, conflicts: &Paths) -> String {
    let is_in_conflict = |path: &String| conflicts.named.iter().any(|it| std::path::Path::new(path).starts_with(it));
    let mut rivals = changes::to_merge(item, action);
    rivals.retain(|(_, tree)| {
        !conflicts.is_whole() || !tree.paths.is_whole() || tree.paths.named.iter().any(is_in_conflict)
    });
    let who = actions(&Vec::from_iter(rivals.iter().map(|(number, _)| *number)));
    let is_workspace_as_it_was = rivals.iter().all(|(_, tree)| item.checkpoint.as_ref() == Some(&tree.base));
    match rivals.len() {
        0 => "its sources conflict".into(),
        1 => format!("{who} conflicts with later edits to the workspace"),
        _ if is_workspace_as_it_was => format!("{who} conflict with each other"),
        _ => format!("{who} conflict with each other or with later edits to the workspace"),
    }
}

fn of_coordinator(item: &Item) -> Option<Need> {
    let (coordinator, reply) = (&item.coordinator, Way::Reply { action: None });
    if coordinator.is_due() {
        None
    } else if let Some(question) = &coordinator.question {
        Some(Need::new(Cause::Question { action: None }, question, &[reply]))
    } else if let Some((awaiting, pull)) = pull::awaiting(item).zip(item.pull()) {
        awaiting.need(pull)
    } else if coordinator.awaits_target {
        let text = match evidence::progress(item).gaps.first() {
            None => "Every criterion holds. Choose how the work is delivered.".into(),
            Some(gap) => {
                format!("The work no longer holds. Choose how it is delivered, and it is taken up again. {gap}")
            }
        };
        Some(Need::new(Cause::Delivery, &text, &[Way::Deliver]))
    } else {
        item.unfinished().next().is_none().then(|| Need::new(Cause::Idle, &coordinator.last_words, &[reply]))
    }
}
