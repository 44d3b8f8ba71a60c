//! What a person who has walked away is told.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::evidence;
use crate::schedule::Schedule;
use crate::status::{self, Lane};
use crate::{Item, Phase, Time, text};

const LONGEST_TEXT: usize = 2_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Alert {
    /// The same each time that this alert is handed on.
    pub id: String,
    pub kind: AlertKind,
    pub at: Time,
    pub item: Option<String>,
    /// The schedule that paused itself, or that created the item.
    pub schedule: Option<String>,
    pub title: String,
    /// The Coordinator's account of what was done, or what a person is needed for.
    pub text: String,
    pub workspace: String,
    /// The address of the item's pull request.
    pub pull_request: Option<String>,
    pub verified: usize,
    pub criteria_count: usize,
    /// Verified criteria that have a flag beside them.
    pub flagged: usize,
    /// A schedule's item found all in order, so its flags are no cause for doubt.
    #[serde(default)]
    pub nothing_to_do: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AlertKind {
    Done,
    NeedsPerson,
    SchedulePaused,
    /// The user asked for it, to see that alerts arrive.
    Test,
}

impl Alert {
    /// For a change that the user did not make.
    pub(crate) fn of_change(before: &Item, after: &Item) -> Option<Self> {
        let blocked = |item: &Item| match status::lane(status::status(item)) {
            Lane::NeedsAttention => status::needs(item),
            _ => Vec::new(),
        };
        let known = blocked(before);
        // The words of a need may move while its cause stays, as a budget's do.
        let new =
            blocked(after).into_iter().find(|need| !known.iter().any(|earlier| earlier.cause.is_like(&need.cause)));
        let (kind, text) = match new {
            Some(need) => (AlertKind::NeedsPerson, need.text),
            None if after.phase == Phase::Done && before.phase != Phase::Done => {
                (AlertKind::Done, after.account().into())
            }
            None => return None,
        };
        let criteria = evidence::progress(after).criteria;
        Some(Self {
            item: Some(after.id.clone()),
            schedule: after.occasion.as_ref().map(|occasion| occasion.schedule.clone()),
            pull_request: after.pull().and_then(|pull| Some(pull.report.as_ref()?.url.clone())),
            workspace: after.contract.workspace.clone(),
            verified: criteria.iter().filter(|standing| standing.is_verified()).count(),
            criteria_count: criteria.len(),
            flagged: criteria.iter().filter(|standing| standing.is_flagged()).count(),
            nothing_to_do: evidence::had_nothing_to_do(after, &criteria),
            ..Self::new(format!("{}-{}", after.id, after.revision), kind, after.updated_at, &after.title, &text)
        })
    }

    /// `None` unless it has paused itself.
    pub fn of_schedule(schedule: &Schedule) -> Option<Self> {
        let (id, text) = (format!("{}-{}", schedule.id, schedule.revision), schedule.attention()?);
        Some(Self {
            schedule: Some(schedule.id.clone()),
            workspace: schedule.template.workspace.clone(),
            ..Self::new(id, AlertKind::SchedulePaused, schedule.updated_at, &schedule.title(), &text)
        })
    }

    pub fn new(id: String, kind: AlertKind, at: Time, title: &str, text: &str) -> Self {
        Self {
            id,
            kind,
            at,
            item: None,
            schedule: None,
            title: text::headline(title, 200),
            text: text::clip(text, LONGEST_TEXT).into(),
            workspace: String::new(),
            pull_request: None,
            verified: 0,
            criteria_count: 0,
            flagged: 0,
            nothing_to_do: false,
        }
    }
}
