//! An item as clients see it. All that is derived has been derived.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use work::assignment::Policy;
use work::changes::{self, Fate, Paths, Worktree};
use work::evidence::{self, Basis, Check, CriterionState, DeliveryGap, Evidence, Flag, Source, Standing};
use work::schedule::{Occasion, Start};
use work::session::Origin;
use work::status::{self, Lane, Need, Status, StopReason, Way};
use work::{
    Access, Action, ActionStatus, Assumption, Attachment, Brief, Isolation, Item, Letter, Limits, Link, Occupation,
    Parked, Proposal, Run, Spend, Target, Time, Wait, outputs,
};

use crate::{PullSummary, PullView};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ItemSummary {
    pub id: String,
    pub title: String,
    pub status: Status,
    pub lane: Lane,
    /// What a person is needed for, in words.
    pub attention: Option<String>,
    pub need: Option<Need>,
    /// Something is running, or will without a person.
    pub busy: bool,
    pub parked: Option<Parked>,
    /// What is being done outside any Action.
    pub occupation: Option<Occupation>,
    pub underway: Vec<Underway>,
    pub verified: usize,
    pub criteria_count: usize,
    /// Verified criteria that have a flag beside them.
    pub flagged: usize,
    /// A schedule's item that is done, changed nothing, and has no flags but `passed_before` and `nothing_changed`.
    #[serde(default)]
    pub nothing_to_do: bool,
    pub workspace: String,
    /// Its changes are in a worktree of its own, and not in the user's folder.
    pub unapplied: bool,
    /// Deleting it would lose work that is only in its worktrees.
    pub only_copy: bool,
    /// The user has taken all its changes back.
    pub undone: bool,
    /// The tour, whose model is scripted.
    pub scripted: bool,
    /// Its one time to start. It waits for that only while its status is `scheduled`.
    pub start: Option<Start>,
    /// The schedule that created it.
    pub occasion: Option<Occasion>,
    /// It finished or came to need a person, and the user has not looked since.
    #[serde(default)]
    pub unread: bool,
    /// While its delivery target is on a forge.
    pub pull: Option<PullSummary>,
    /// What a change is based on. It rises when the phase, the limits or the contract change.
    pub revision: u64,
    /// Rises with every change of any kind. Of two views, the one with the higher version is the newer.
    pub version: u64,
    pub created_at: Time,
    pub updated_at: Time,
}

/// An Action that is ready, running or waiting.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Underway {
    pub number: u32,
    pub objective: String,
    pub status: ActionStatus,
    pub vp: Option<String>,
    pub created_at: Time,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ItemView {
    #[serde(flatten)]
    pub summary: ItemSummary,
    pub goal: String,
    /// The goal as it was first written.
    pub requirement: String,
    pub can_undo_refinement: bool,
    /// All that a person is needed for at once. The first is `need`.
    #[serde(default)]
    pub needs: Vec<Need>,
    pub criteria: Vec<CriterionView>,
    pub delivery: Delivery,
    pub response: Option<String>,
    pub outputs: Vec<Output>,
    /// Actions changed more files than `outputs` names. The diff has them all.
    #[serde(default)]
    pub more_outputs: bool,
    pub attachments: Vec<Attachment>,
    pub actions: Vec<ActionView>,
    pub budget: BudgetView,
    pub access: Access,
    pub isolation: Option<Isolation>,
    /// The command that is run in each new worktree.
    pub setup: Option<String>,
    pub worktree: Option<Worktree>,
    /// The canonical workspace: the item's worktree until that is applied, else the user's folder.
    pub folder: String,
    /// The tree hash of that folder when it was last looked at.
    pub checkpoint: Option<String>,
    pub footprint: Footprint,
    pub link: Option<Link>,
    /// The Session that it was created from, which may since have been deleted.
    pub origin: Option<Origin>,
    /// What the model that created it suggests, until the user has confirmed it.
    pub proposal: Option<Proposal>,
    /// The program whose model created it, by the name that it gave itself.
    pub caller: Option<String>,
    pub memory: bool,
    #[serde(default)]
    pub unattended: bool,
    /// What models chose where they could have asked.
    #[serde(default)]
    pub assumptions: Vec<Assumption>,
    /// How many messages the conversation holds.
    pub messages: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct CriterionView {
    pub text: String,
    pub state: CriterionState,
    pub basis: Option<Basis>,
    pub flags: Vec<Flag>,
    /// The user's command.
    pub check: Option<String>,
    /// The command of the caller that created the item.
    pub proposed: Option<String>,
    pub baseline: Option<Check>,
    pub evidence: Option<Evidence>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Delivery {
    pub target: Target,
    pub state: DeliveryState,
    /// The user's own words for it, while they are a criterion.
    pub custom: Option<String>,
    pub pull: Option<PullView>,
    /// What holds it up, once no Action is left to run.
    #[serde(default)]
    pub gaps: Vec<DeliveryGap>,
    /// The Runs that gave the response or wrote the files.
    #[serde(default)]
    pub sources: Vec<Source>,
}

/// Whether changes are in the canonical workspace, and whether any were taken back.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Footprint {
    pub can_undo: bool,
    pub can_redo: bool,
}

impl Footprint {
    fn of(item: &Item, action: Option<u32>) -> Self {
        let spans = changes::spans(item, action);
        let has = |undone| spans.iter().any(|span| span.undone == undone && span.to.is_some());
        Self { can_undo: has(false), can_redo: has(true) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DeliveryState {
    Pending,
    Delivered,
}

/// A file that an Action wrote, and that is still there.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Output {
    /// From the workspace.
    pub path: String,
    pub action: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ActionView {
    pub number: u32,
    #[serde(flatten)]
    pub brief: Brief,
    pub status: ActionStatus,
    pub generation: u64,
    /// Whether the user can write to it or close it.
    pub eligible: bool,
    /// What the user can do about it, the likeliest first.
    #[serde(default)]
    pub ways: Vec<Way>,
    pub question: Option<String>,
    pub attempts: Meter,
    pub policy: Policy,
    /// Messages that its executor has not read yet.
    pub unread: Vec<Letter>,
    /// The files that the Agent saw it change.
    pub changed: Paths,
    pub worktree: Option<Worktree>,
    pub footprint: Footprint,
    /// The other Actions whose work is undone and redone with its own.
    #[serde(default)]
    pub undone_with: Vec<u32>,
    /// Why it merged nothing.
    pub conflict: Option<String>,
    pub runs: Vec<Run>,
    pub created_at: Time,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Meter {
    pub used: u64,
    pub limit: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BudgetView {
    pub requests: Meter,
    /// Reported tokens with cache reads at their weight, unknown usage and `reserved`.
    pub tokens: Meter,
    pub stop_reason: Option<StopReason>,
    /// Of the Coordinator.
    pub failures: Meter,
    pub limits: Limits,
    /// Tokens held for requests in flight.
    pub reserved: u64,
    pub coordinator: Spend,
    pub actions: Spend,
    pub cache_read_weight: f64,
    pub overnight: bool,
    /// An estimate in dollars, where prices are configured.
    pub cost: Option<f64>,
}

impl ItemSummary {
    pub fn of(item: &Item) -> Self {
        Self::with(item, &evidence::progress(item).criteria)
    }

    fn with(item: &Item, criteria: &[Standing]) -> Self {
        let (status, need) = (status::status(item), status::need(item));
        let underway = |action: &Action| Underway {
            number: action.number,
            objective: work::text::headline(&action.brief.objective, 200),
            status: action.status,
            vp: action.runs.last().map(|run| run.assignment.vp.clone()),
            created_at: action.created_at,
        };
        Self {
            id: item.id.clone(),
            title: item.title.clone(),
            status,
            lane: status::lane(status),
            attention: need.as_ref().map(|need| need.text.clone()),
            // Watching a pull request for a person's move is no work.
            busy: !(item.duties().is_empty() || item.is_being_delivered() && need.is_some())
                || item.held_for().is_some(),
            need,
            parked: item.parked.clone(),
            occupation: item.coordinator.occupation,
            underway: item.unfinished().map(underway).collect(),
            verified: criteria.iter().filter(|standing| standing.is_verified()).count(),
            flagged: criteria.iter().filter(|standing| standing.is_flagged()).count(),
            nothing_to_do: evidence::had_nothing_to_do(item, criteria),
            unapplied: changes::is_unapplied(item),
            only_copy: changes::is_only_copy(item),
            undone: changes::is_undone(item),
            criteria_count: criteria.len(),
            workspace: item.contract.workspace.clone(),
            scripted: item.scripted,
            start: item.start,
            occasion: item.occasion.clone(),
            unread: item.unread.is_some(),
            pull: PullSummary::of(item),
            revision: item.control,
            version: item.revision,
            created_at: item.created_at,
            updated_at: item.updated_at,
        }
    }
}

impl ItemView {
    pub fn of(item: &Item) -> Self {
        let (contract, standings) = (&item.contract, evidence::progress(item).criteria);
        let summary = ItemSummary::with(item, &standings);
        let is_done = summary.status == Status::Done;
        let criteria = contract.criteria.iter().zip(standings).map(|(criterion, standing)| CriterionView {
            text: criterion.text.clone(),
            state: standing.state,
            basis: standing.basis,
            flags: standing.flags,
            check: criterion.check.clone(),
            proposed: criterion.proposed.clone(),
            baseline: criterion.baseline.clone(),
            evidence: criterion.evidence.clone(),
        });
        let state = if is_done { DeliveryState::Delivered } else { DeliveryState::Pending };
        let files = outputs::files(item).into_iter().map(|(path, action)| Output { path: path.into(), action });
        Self {
            summary,
            goal: contract.goal.clone(),
            requirement: item.requirement.clone(),
            can_undo_refinement: contract.replaced.is_some() && !item.is_closed(),
            needs: status::needs(item),
            criteria: criteria.collect(),
            delivery: Delivery {
                target: contract.target,
                state,
                custom: contract.delivery_text().map(String::from),
                pull: PullView::of(item),
                gaps: evidence::delivery_gaps(item),
                sources: outputs::sources(item),
            },
            response: outputs::response(item).filter(|_| is_done || item.coordinator.awaits_target).map(String::from),
            outputs: files.collect(),
            more_outputs: outputs::has_more(item),
            attachments: contract.attachments.clone(),
            actions: item.actions.iter().map(|action| ActionView::of(item, action)).collect(),
            budget: BudgetView::of(item),
            access: contract.access,
            isolation: contract.isolation.clone(),
            setup: contract.setup.clone(),
            worktree: item.worktree.clone(),
            folder: item.folder().into(),
            checkpoint: item.checkpoint.clone(),
            footprint: Footprint::of(item, None),
            link: item.link.clone(),
            origin: item.session.clone(),
            caller: item.caller.clone(),
            proposal: item.proposal.clone().filter(|_| !item.is_closed()),
            memory: contract.memory,
            unattended: contract.unattended,
            assumptions: item.assumptions.clone(),
            messages: item.messages,
        }
    }
}

impl ActionView {
    fn of(item: &Item, action: &Action) -> Self {
        Self {
            number: action.number,
            brief: action.brief.clone(),
            status: action.status,
            generation: action.generation,
            eligible: action.is_eligible() && !item.is_closed(),
            ways: status::ways(item, action),
            question: if let Some(Wait::Question(question)) = &action.wait { Some(question.clone()) } else { None },
            attempts: Meter { used: action.attempts, limit: item.budget.terms.limits.attempts },
            policy: action.policy.clone(),
            unread: action.inbox.clone(),
            changed: action.changed(),
            worktree: action.worktree.clone(),
            footprint: Footprint::of(item, Some(action.number)),
            undone_with: undone_with(item, action),
            conflict: match action.wait {
                Some(Wait::Conflict(_) | Wait::Sources(_)) => status::of_action(item, action).map(|need| need.text),
                _ => None,
            },
            runs: action.runs.clone(),
            created_at: action.created_at,
        }
    }
}

/// The Actions whose worktrees this one merged, or took the place of.
fn undone_with(item: &Item, action: &Action) -> Vec<u32> {
    let is_inside = |number: u32| action.worktree.as_ref().is_some_and(|tree| tree.contains.contains(&number));
    let is_merged = |tree: &Worktree| tree.fate == Fate::Merged { by: Some(action.number) };
    let along = item.actions.iter().filter(|it| is_inside(it.number) || it.worktree.as_ref().is_some_and(is_merged));
    along.map(|other| other.number).collect()
}

impl BudgetView {
    pub fn of(item: &Item) -> Self {
        let (budget, terms) = (&item.budget, item.budget.terms);
        Self {
            requests: Meter { used: budget.requests(), limit: terms.limits.requests },
            tokens: Meter { used: budget.tokens(), limit: terms.limits.tokens },
            stop_reason: status::stop_reason(item),
            failures: Meter { used: budget.failures, limit: terms.limits.failures },
            limits: terms.limits,
            reserved: budget.reserved(),
            coordinator: budget.coordinator,
            actions: budget.actions,
            cache_read_weight: terms.cache_read_weight,
            overnight: terms.overnight,
            cost: [budget.coordinator.cost, budget.actions.cost].into_iter().flatten().reduce(|a, b| a + b),
        }
    }
}
