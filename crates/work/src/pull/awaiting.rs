//! What stands between a pull request and its target. The display and the gate to merging are this one function.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ForgeRules, JobState, Pull, Report, Stage};
use crate::status::{Cause, Need, Way};
use crate::{Item, Phase, Target};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Awaiting {
    /// The Agent is committing, checking and pushing.
    Push,
    /// The forge has yet to work something out, or to confirm it.
    Forge,
    Ci,
    /// Nothing is in the way of merging.
    Merge,

    // A person is needed for the rest.
    /// CI was expected, and has not reported.
    SilentCi,
    /// A job is still red, and the Coordinator has pushed nothing for it.
    RedCi,
    Approval,
    /// It is approved, and the forge's own rules are not met.
    Rules,
    /// The forge has not answered for some time.
    Unreachable,
    /// The item changed no file.
    Empty,
}

pub fn awaiting(item: &Item) -> Option<Awaiting> {
    let pull = item.pull().filter(|_| item.phase == Phase::Open && !item.coordinator.is_due())?;
    Some(match pull.stage {
        Stage::Empty => Awaiting::Empty,
        _ if !item.is_being_delivered() => return None,
        _ if pull.trouble.as_ref().is_some_and(|trouble| trouble.lasting) => Awaiting::Unreachable,
        Stage::Watching => pull.obstacle(item.contract.target).unwrap_or(Awaiting::Forge),
        _ => Awaiting::Push,
    })
}

/// Whether all that a look does is clear the trouble of a merge that is to be tried again. Time that passes is no news.
pub fn is_merging_again(before: &Item, after: &Item) -> bool {
    let settled = |item: &Item| {
        item.pull().map(|pull| Pull { trouble: None, ci_is_young: false, ci_is_silent: false, ..pull.clone() })
    };
    let had_trouble = before.pull().is_some_and(|pull| pull.trouble.is_some());
    had_trouble && awaiting(after) == Some(Awaiting::Merge) && settled(before) == settled(after)
}

impl Pull {
    /// `None` once a `pull_request` target is reached.
    pub(crate) fn obstacle(&self, target: Target) -> Option<Awaiting> {
        let Some(report) = self.current().filter(|report| report.conflict != Some(true)) else {
            return Some(Awaiting::Forge);
        };
        let expects_ci = self.published.as_ref().is_some_and(|it| it.expects_ci) && !self.without_ci;
        Some(match &report.rules {
            _ if report.has(JobState::Failed) => Awaiting::RedCi,
            _ if report.has(JobState::Pending) => Awaiting::Ci,
            _ if report.jobs.is_empty() && expects_ci && self.ci_is_silent => Awaiting::SilentCi,
            _ if (report.jobs.is_empty() || self.ci_is_young) && expects_ci => Awaiting::Ci,
            _ if target != Target::Merge => return None,
            ForgeRules::Behind => Awaiting::Forge,
            _ if !self.is_approved() => Awaiting::Approval,
            ForgeRules::Unmet { .. } => Awaiting::Rules,
            ForgeRules::Unknown => Awaiting::Forge,
            ForgeRules::Met => Awaiting::Merge,
        })
    }

    /// Whether a person has approved the very commit that was proven and is the head.
    pub fn is_approved(&self) -> bool {
        self.current().is_some_and(|report| {
            self.approved.as_ref() == Some(&report.head) || report.is_approved() && !self.retargeted
        })
    }

    pub(crate) fn name(&self) -> String {
        self.number.map_or_else(|| "The pull request".into(), |number| format!("Pull request #{number}"))
    }
}

impl Awaiting {
    /// In words.
    pub fn describe(self, pull: &Pull) -> String {
        let (name, report) = (pull.name(), pull.report.as_ref());
        match self {
            Self::Push => "Committing the work, checking that commit and pushing it.".into(),
            Self::Forge => format!("{name} is waiting for the forge."),
            Self::Ci => format!("{name} is waiting for CI."),
            Self::Merge => format!("{name} is being merged."),
            Self::SilentCi => format!(
                "{name} is open, and no CI job has reported on it, though the repository seems to have CI. Start that \
                 on the forge, or go on without it."
            ),
            Self::RedCi => format!(
                "{name} still has a failed CI job, and the Coordinator changed nothing for it. Run the job again on \
                 the forge, or say what to do."
            ),
            Self::Approval if report.is_some_and(Report::has_an_objection) => format!(
                "{name} is proven, but a reviewer's request for changes still stands. Ask them to look again on the \
                 forge. An approval here counts only if the forge's rules allow the merge without theirs."
            ),
            Self::Approval => {
                format!(
                    "{name} is proven, and is merged once a person approves its latest commit, here or on the forge."
                )
            }
            Self::Rules => {
                let rules = report.map(|report| &report.rules);
                let reason = if let Some(ForgeRules::Unmet { reason }) = rules { reason.as_str() } else { "" };
                format!("{name} is approved, and is merged once the forge's own rules are met. {reason}")
            }
            Self::Unreachable => {
                let cause = pull.trouble.as_ref().map_or("", |trouble| &trouble.text);
                format!("The work is kept, and Work Center goes on trying. {cause}")
            }
            Self::Empty => format!(
                "The item changed nothing against {}, so there is no pull request to open. Say what is missing, or \
                 choose another delivery.",
                pull.route.base
            ),
        }
    }

    pub(crate) fn need(self, pull: &Pull) -> Option<Need> {
        let reply = Way::Reply { action: None };
        let ways = match self {
            Self::Push | Self::Forge | Self::Ci | Self::Merge => return None,
            Self::SilentCi => vec![Way::Refresh, Way::SkipCi],
            Self::RedCi => vec![Way::Refresh, reply],
            Self::Approval => vec![Way::Approve, Way::Refresh, reply],
            Self::Rules => vec![Way::Refresh, reply],
            Self::Unreachable => vec![Way::Refresh, Way::Deliver],
            Self::Empty => vec![reply, Way::Deliver],
        };
        Some(Need { cause: Cause::Pull { awaiting: self }, text: self.describe(pull), ways })
    }
}
