//! What the evidence amounts to. The progress view and the completion gate are one function: [`progress`].

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Check, CheckEnding, Evidence, Ground, Source};
use crate::{Action, ActionType, Criterion, Item, Phase, Run, RunStatus, Target, changes, text};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CriterionState {
    Verified,
    Failed,
    Unverified,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    Proven,
    Checked,
    Attested,
}

/// What a reader of the proof should know.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Flag {
    /// It held once, and the files may have changed since.
    Stale,
    /// The check passed before any work was done.
    PassedBefore,
    /// Review must be separate, and the judgement is the implementer's own.
    OwnWork,
    /// The Agent never saw the command fail, so it may not be able to.
    NeverFailed,
    TestsChanged,
    /// A file that the command names was added or changed.
    CheckChanged,
    /// Files changed while the check ran.
    Wrote,
    /// Files are to be delivered, and the item changed none.
    NothingChanged,
    /// Files that the judgement does not cite are no longer as they were judged.
    LaterWork,
    /// The workspace has no checkpoints, so the evidence is tied to no exact files.
    NoCheckpoint,
}

/// Why completed work is not yet what the delivery target asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum DeliveryGap {
    NoResponse,
    Unmerged { action: u32 },
    OnlyInWorktrees,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Standing {
    pub state: CriterionState,
    pub basis: Option<Basis>,
    pub flags: Vec<Flag>,
}

impl Standing {
    pub fn is_verified(&self) -> bool {
        self.state == CriterionState::Verified
    }

    /// Verified, with something that a reader of the proof should know.
    pub fn is_flagged(&self) -> bool {
        self.is_verified() && !self.flags.is_empty()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Progress {
    pub criteria: Vec<Standing>,
    /// What keeps the item from being complete, in words.
    pub gaps: Vec<String>,
}

pub fn progress(item: &Item) -> Progress {
    let criteria: Vec<_> = item.contract.criteria.iter().map(|criterion| standing(item, criterion)).collect();
    let unmet = (1..)
        .zip(item.contract.criteria.iter().zip(&criteria))
        .filter(|(_, (_, standing))| standing.state != CriterionState::Verified)
        .map(|(number, (criterion, standing))| format!("Criterion {number} {}", gap(criterion, standing)));
    Progress { gaps: unmet.chain(gaps_in_the_work(item)).collect(), criteria }
}

/// Whether a schedule's item found all in order. Its flags then say what was hoped for, and are no cause for doubt.
pub fn had_nothing_to_do(item: &Item, criteria: &[Standing]) -> bool {
    let is_calm = |standing: &Standing| {
        standing.is_verified()
            && matches!(standing.flags[..], [Flag::NothingChanged] | [Flag::PassedBefore, Flag::NothingChanged])
    };
    item.occasion.is_some()
        && item.phase == Phase::Done
        && criteria.iter().all(is_calm)
        && !item.has_work_apart()
        && crate::outputs::files(item).is_empty()
}

/// The gaps that no check can close.
pub fn gaps_in_the_work(item: &Item) -> Vec<String> {
    let unfinished = |action: &Action| format!("Action {} is still {}.", action.number, text::word(&action.status));
    let mut gaps: Vec<_> = item.unfinished().map(unfinished).collect();
    if completed_runs(item).next().is_none() {
        gaps.push("No Action has completed, so there is nothing to deliver.".into());
    }
    gaps.extend(short_of_the_target(item).into_iter().map(|gap| match gap {
        DeliveryGap::NoResponse => "The delivery target is a response, and no completed Action gave one.".into(),
        DeliveryGap::Unmerged { action } => {
            format!("The changes of Action {action} are only in its worktree. Integrate it, or close it to drop them.")
        }
        DeliveryGap::OnlyInWorktrees => "No Action has completed in the workspace itself.".into(),
    }));
    gaps
}

/// What holds the delivery up. While Actions are still to run, they may well provide it, and nothing is said.
pub fn delivery_gaps(item: &Item) -> Vec<DeliveryGap> {
    if item.is_closed() || item.unfinished().next().is_some() { Vec::new() } else { short_of_the_target(item) }
}

fn short_of_the_target(item: &Item) -> Vec<DeliveryGap> {
    let apart = item.actions.iter().filter(|action| action.pending().is_some_and(|tree| !tree.paths.is_empty()));
    let unmerged: Vec<_> = apart.map(|action| DeliveryGap::Unmerged { action: action.number }).collect();
    if completed_runs(item).next().is_none() {
        Vec::new()
    } else if item.contract.target == Target::Response {
        Vec::from_iter(crate::outputs::response(item).is_none().then_some(DeliveryGap::NoResponse))
    } else if unmerged.is_empty() && completed_runs(item).all(|(action, _)| action.is_isolated()) {
        vec![DeliveryGap::OnlyInWorktrees]
    } else {
        unmerged
    }
}

fn standing(item: &Item, criterion: &Criterion) -> Standing {
    let mut flags =
        Vec::from_iter(criterion.baseline.as_ref().is_some_and(Check::passed).then_some(Flag::PassedBefore));
    let Some(evidence) = &criterion.evidence else {
        return Standing { state: CriterionState::Unverified, basis: None, flags };
    };
    let (basis, holds, doubt) = match &evidence.ground {
        Ground::Check(check) => {
            let basis = if criterion.check.is_some() { Basis::Proven } else { Basis::Checked };
            // No Run comes after a done item's checks, so the same files mean the same proof, as after a redo.
            let is_back =
                item.phase == Phase::Done && item.checkpoint.is_some() && check.scene.checkpoint == item.checkpoint;
            (basis, check.passed(), (evidence.epoch != item.epoch && !is_back).then_some(Flag::Stale))
        }
        Ground::Judgement(judgement) => {
            let is_taken_back = changes::is_undone(item) && judgement.checkpoint != item.checkpoint;
            let stale = (!judgement.changed.is_empty() || is_taken_back).then_some(Flag::Stale);
            (Basis::Attested, judgement.met, stale.or(is_own_work(item, evidence).then_some(Flag::OwnWork)))
        }
    };
    let state = match (holds, doubt) {
        (false, _) if could_not_start(evidence) => CriterionState::Unverified,
        (false, _) => CriterionState::Failed,
        (true, None) => CriterionState::Verified,
        (true, Some(flag)) => {
            flags.push(flag);
            CriterionState::Unverified
        }
    };
    if holds {
        flags.extend(cautions(item, criterion, evidence));
    }
    // That it was undone explains all of these, and is said once for the whole item.
    if item.is_closed() && changes::is_undone(item) {
        flags.retain(|flag| !matches!(flag, Flag::Stale | Flag::NothingChanged | Flag::LaterWork));
    }
    Standing { state, basis: Some(basis), flags }
}

fn could_not_start(evidence: &Evidence) -> bool {
    matches!(&evidence.ground, Ground::Check(check) if check.ending == CheckEnding::NotStarted)
}

/// What does not keep a criterion from holding, and is shown beside it.
fn cautions(item: &Item, criterion: &Criterion, evidence: &Evidence) -> impl Iterator<Item = Flag> {
    let spans = changes::spans(item, None);
    let mut flags = match &evidence.ground {
        Ground::Check(check) => vec![
            (criterion.baseline.is_none() && !criterion.has_failed_before(check), Flag::NeverFailed),
            (!check.scene.tests.is_empty(), Flag::TestsChanged),
            (check.scene.is_check_altered(), Flag::CheckChanged),
            (!check.scene.wrote.is_empty(), Flag::Wrote),
        ],
        Ground::Judgement(judgement) => {
            let is_later = spans.iter().any(|span| span.epoch > evidence.epoch && span.to.is_some());
            let is_later = is_later || judgement.checkpoint != item.checkpoint && evidence.epoch != item.epoch;
            vec![(is_later && judgement.changed.is_empty(), Flag::LaterWork)]
        }
    };
    let wants_files = item.contract.target != Target::Response && item.origin.is_some();
    let is_as_before = spans.is_empty() || item.origin == item.checkpoint;
    flags.push((wants_files && is_as_before && item.unrecorded.is_none(), Flag::NothingChanged));
    flags.push((item.unrecorded.is_some(), Flag::NoCheckpoint));
    flags.into_iter().filter_map(|(applies, flag)| applies.then_some(flag))
}

fn is_own_work(item: &Item, evidence: &Evidence) -> bool {
    let is_source =
        |(action, run): &(&Action, &Run)| evidence.source == Some(Source { action: action.number, run: run.number });
    // The Coordinator chooses the type, so calling the work research must not be a way round the review.
    let made_it = |(action, run): (&Action, &Run)| {
        action.writes() && action.brief.r#type != ActionType::Review
            || crate::assignment::makers(item).contains(&run.assignment.vp.as_str())
    };
    item.contract.separate_review && completed_runs(item).find(is_source).is_some_and(made_it)
}

fn gap(criterion: &Criterion, standing: &Standing) -> String {
    match (criterion.evidence.as_ref().map(|evidence| &evidence.ground), standing.state) {
        (None, _) => "has no evidence: no completed Action has reported it as passed.".into(),
        (Some(Ground::Check(check)), state) if !check.passed() => {
            let verdict = if state == CriterionState::Failed { "failed" } else { "is not decided" };
            format!("{verdict}: `{}` {}.\n{}", check.command, check.ending, text::clip(check.output.trim(), 2_000))
        }
        (Some(Ground::Check(_)), _) => "was checked before later work, and has not been checked since.".into(),
        (Some(Ground::Judgement(judgement)), CriterionState::Failed) => format!("is not met: {}", judgement.note),
        (Some(Ground::Judgement(_)), _) if standing.flags.contains(&Flag::OwnWork) => {
            "was judged only by the VP that did the work. A review Action has to judge it.".into()
        }
        (Some(Ground::Judgement(judgement)), _) if judgement.changed.is_empty() => {
            "was judged before the user undid the work. An Action has to judge it again.".into()
        }
        (Some(Ground::Judgement(judgement)), _) => {
            format!("was judged before {} changed. An Action has to judge it again.", judgement.changed.join(", "))
        }
    }
}

pub fn completed_runs(item: &Item) -> impl Iterator<Item = (&Action, &Run)> {
    let runs = item.actions.iter().flat_map(|action| action.runs.iter().map(move |run| (action, run)));
    runs.filter(|(_, run)| run.status == RunStatus::Completed)
}
