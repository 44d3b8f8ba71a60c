//! What the Agent has seen of each criterion. The progress view and the completion gate are one function: [`progress`].

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Action, ActionType, Criterion, Item, Run, RunStatus, Target, Time, text};

/// In bytes, of the output that is kept of a check.
const KEPT_OUTPUT: usize = 6_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Evidence {
    pub ground: Ground,
    /// The Run that claimed the criterion. `None` if no Run did, and the Agent ran the check by itself.
    pub source: Option<Source>,
    pub at: Time,
    pub epoch: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Source {
    pub action: u32,
    pub run: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Ground {
    Check(Check),
    Judgement(Judgement),
}

/// A command, as the Agent saw it run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Check {
    pub command: String,
    pub ending: CheckEnding,
    pub output: String,
    pub millis: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum CheckEnding {
    Exited { code: i32 },
    Signalled { signal: i32 },
    TimedOut,
    NotStarted,
}

impl Check {
    pub fn new(command: &str, ending: CheckEnding, output: &str, millis: u64) -> Self {
        Self { command: command.into(), ending, output: text::clip(output, KEPT_OUTPUT).into(), millis }
    }

    pub fn passed(&self) -> bool {
        self.ending == CheckEnding::Exited { code: 0 }
    }
}

impl std::fmt::Display for CheckEnding {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exited { code } => write!(formatter, "exited with {code}"),
            Self::Signalled { signal } => write!(formatter, "was ended by signal {signal}"),
            Self::TimedOut => write!(formatter, "ran out of time"),
            Self::NotStarted => write!(formatter, "could not be started"),
        }
    }
}

/// An executor's word, where no command decides.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Judgement {
    pub met: bool,
    pub note: String,
    pub files: Vec<Cited>,
    /// Those of `files` that are no longer as they were.
    pub changed: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Cited {
    /// From the workspace.
    pub path: String,
    pub digest: String,
}

/// What was seen of one criterion.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub criterion: u32,
    pub ground: Ground,
}

impl Criterion {
    /// The command that decides it. The user's always wins, and words cannot pass where a proposed one decides.
    pub fn command<'a>(&'a self, proposed: Option<&'a str>) -> Option<&'a str> {
        let earlier = match &self.evidence {
            Some(Evidence { ground: Ground::Check(check), .. }) => Some(check.command.as_str()),
            _ => None,
        };
        self.check.as_deref().or(proposed.filter(|command| !command.trim().is_empty())).or(earlier)
    }

    /// Whether this is of the kind that decides it.
    pub(crate) fn admits(&self, ground: &Ground) -> bool {
        match ground {
            Ground::Check(check) => self.command(Some(&check.command)) == Some(&check.command),
            Ground::Judgement(judgement) => self.command(None).is_none() || !judgement.met && self.can_be_disputed(),
        }
    }

    /// A command that a model chose may pass and prove nothing, so a Run that finds the criterion unmet is heard.
    fn can_be_disputed(&self) -> bool {
        let passed = matches!(&self.evidence, Some(Evidence { ground: Ground::Check(check), .. }) if check.passed());
        passed && self.check.is_none()
    }

    /// Whether this is a second look at what decides it now: the same command, or the files of the same judgement.
    pub(crate) fn is_revisited_by(&self, ground: &Ground) -> bool {
        match (ground, self.evidence.as_ref().map(|evidence| &evidence.ground)) {
            (Ground::Check(check), _) => self.command(None) == Some(&check.command),
            (Ground::Judgement(new), Some(Ground::Judgement(old))) => {
                (new.met, &new.note, &new.files) == (old.met, &old.note, &old.files)
            }
            (Ground::Judgement(_), _) => false,
        }
    }

    /// A judgement lapses as soon as one of its files is seen with other content.
    pub(crate) fn compare_files(&mut self, seen: &[Cited]) {
        let Some(Evidence { ground: Ground::Judgement(judgement), .. }) = &mut self.evidence else { return };
        for file in &judgement.files {
            let differs = seen.iter().any(|now| now.path == file.path && now.digest != file.digest);
            if differs && !judgement.changed.contains(&file.path) {
                judgement.changed.push(file.path.clone());
            }
        }
    }
}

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
}

#[derive(Debug, Clone, PartialEq)]
pub struct Standing {
    pub state: CriterionState,
    pub basis: Option<Basis>,
    pub flags: Vec<Flag>,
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

/// The gaps that no check can close.
pub fn gaps_in_the_work(item: &Item) -> Vec<String> {
    let unfinished = |action: &Action| format!("Action {} is still {}.", action.number, text::word(&action.status));
    let mut gaps: Vec<_> = item.unfinished().map(unfinished).collect();
    if completed_runs(item).next().is_none() {
        gaps.push("No Action has completed, so there is nothing to deliver.".into());
    } else if item.contract.target == Target::Response && response(item).is_none() {
        gaps.push("The delivery target is a response, and no completed Action gave one.".into());
    }
    gaps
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
            (basis, check.passed(), (evidence.epoch != item.epoch).then_some(Flag::Stale))
        }
        Ground::Judgement(judgement) => {
            let stale = (!judgement.changed.is_empty()).then_some(Flag::Stale);
            (Basis::Attested, judgement.met, stale.or(is_own_work(item, evidence).then_some(Flag::OwnWork)))
        }
    };
    let state = match (holds, doubt) {
        (false, _) => CriterionState::Failed,
        (true, None) => CriterionState::Verified,
        (true, Some(flag)) => {
            flags.push(flag);
            CriterionState::Unverified
        }
    };
    Standing { state, basis: Some(basis), flags }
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
        (Some(Ground::Check(check)), CriterionState::Failed) => {
            format!("failed: `{}` {}.\n{}", check.command, check.ending, text::clip(check.output.trim(), 2_000))
        }
        (Some(Ground::Check(_)), _) => "was checked before later work, and has not been checked since.".into(),
        (Some(Ground::Judgement(judgement)), CriterionState::Failed) => format!("is not met: {}", judgement.note),
        (Some(Ground::Judgement(_)), _) if standing.flags.contains(&Flag::OwnWork) => {
            "was judged only by the VP that did the work. A review Action has to judge it.".into()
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

/// The latest that a completed Run gave.
pub fn response(item: &Item) -> Option<&str> {
    let given = completed_runs(item).filter(|(_, run)| run.response.is_some());
    given.max_by_key(|(action, _)| action.generation).and_then(|(_, run)| run.response.as_deref())
}

/// The files that completed Runs wrote and that are still there, each with the last Action that cited it.
pub fn outputs(item: &Item) -> std::collections::BTreeMap<&str, u32> {
    let writers = completed_runs(item).filter(|(action, _)| action.writes());
    let cited = writers.flat_map(|(action, run)| run.files.iter().map(|file| (file.path.as_str(), action.number)));
    cited.filter(|(path, _)| !item.vanished.iter().any(|gone| gone == path)).collect()
}
