//! Recurring schedules as clients see them, and what can be asked of one.

use chrono::{DateTime, FixedOffset, NaiveDateTime};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use work::schedule::{NewPlan, Occurrence, OccurrenceResult, Plan, Schedule, ScheduleState, Slot};
use work::{Attachment, LimitChanges, Limits, Template, Time};

use crate::{ItemSummary, NewItem};

const UPCOMING: u32 = 5;

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[ts(optional_fields)]
pub enum ScheduleChange {
    /// Work that is under way goes on.
    Pause,
    /// The times that passed meanwhile stay skipped.
    Resume,
    /// Its items are left as they are.
    Cancel,
    /// Runs the condition and creates an item, outside the plan and its count. The view's `last` says how it went.
    RunNow,
    /// What is left out stays. `item` takes the place of the whole work, and its attachments join those whose ids are
    /// in `keepAttachments` (by default all). An empty `onlyIf` takes the condition away.
    Edit {
        plan: Option<NewPlan>,
        item: Option<Box<NewItem>>,
        keep_attachments: Option<Vec<String>>,
        only_if: Option<String>,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ScheduleSummary {
    pub id: String,
    pub title: String,
    pub status: ScheduleState,
    /// What a person is needed for, in words.
    pub attention: Option<String>,
    pub plan: Plan,
    /// With the offset of the plan's zone. It lies in the past while no Agent is there to run it.
    pub next: Option<DateTime<FixedOffset>>,
    /// How many items its occurrences have created. Rehearsals are not counted.
    pub created: u32,
    /// The id of its latest item.
    pub latest: Option<String>,
    pub workspace: String,
    /// What a change is based on. It rises when the status, the plan or the work changes.
    pub revision: u64,
    /// Rises with every change of any kind.
    pub version: u64,
    pub created_at: Time,
    pub updated_at: Time,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ScheduleView {
    #[serde(flatten)]
    pub summary: ScheduleSummary,
    /// What each item is made from, in the form that `edit` takes. Its attachments are beside it.
    pub item: NewItem,
    pub attachments: Vec<Attachment>,
    pub only_if: Option<String>,
    /// The next few times, which a paused schedule will skip.
    pub upcoming: Preview,
    /// The newest line of its history.
    pub last: Option<OccurrenceView>,
    /// How many lines its history has.
    pub occurrences: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct OccurrenceView {
    #[serde(flatten)]
    pub occurrence: Occurrence,
    /// Why it was skipped, in words.
    pub reason: Option<String>,
    /// The item that it created, unless that has been deleted.
    pub item: Option<ItemSummary>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Preview {
    pub zone: String,
    /// With the zone's offset at each.
    pub due: Vec<DateTime<FixedOffset>>,
    /// The local times among them that do not exist, and are skipped.
    pub gaps: Vec<NaiveDateTime>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Zones {
    /// That of the Agent's machine, if it is known.
    pub own: Option<String>,
    pub all: Vec<String>,
}

impl Preview {
    pub fn of(plan: &Plan, slots: &[Slot]) -> Self {
        let (due, gaps): (Vec<&Slot>, Vec<_>) = slots.iter().partition(|slot| slot.exists);
        Self {
            zone: plan.zone.name().into(),
            due: due.iter().map(|slot| slot.at.with_timezone(&plan.zone).fixed_offset()).collect(),
            gaps: gaps.iter().map(|slot| slot.local).collect(),
        }
    }
}

impl ScheduleSummary {
    pub fn of(schedule: &Schedule, now: Time) -> Self {
        Self {
            id: schedule.id.clone(),
            title: schedule.title(),
            status: schedule.state,
            attention: schedule.attention(),
            plan: schedule.plan.clone(),
            next: schedule.next(now).map(|at| at.with_timezone(&schedule.plan.zone).fixed_offset()),
            created: schedule.created,
            latest: schedule.latest.clone(),
            workspace: schedule.template.workspace.clone(),
            revision: schedule.control,
            version: schedule.revision,
            created_at: schedule.created_at,
            updated_at: schedule.updated_at,
        }
    }
}

impl ScheduleView {
    pub fn of(schedule: &Schedule, last: Option<OccurrenceView>, now: Time) -> Self {
        Self {
            summary: ScheduleSummary::of(schedule, now),
            item: schedule.template.clone().into(),
            attachments: schedule.template.attachments.clone(),
            only_if: schedule.only_if.clone(),
            upcoming: Preview::of(&schedule.plan, &schedule.preview(now, UPCOMING)),
            last,
            occurrences: schedule.occurrences,
        }
    }
}

impl OccurrenceView {
    pub fn of(occurrence: Occurrence, item: Option<ItemSummary>) -> Self {
        let reason = match &occurrence.result {
            OccurrenceResult::Skipped { skip } => Some(skip.to_string()),
            OccurrenceResult::Started { .. } => None,
        };
        Self { occurrence, reason, item }
    }
}

impl From<Template> for NewItem {
    fn from(template: Template) -> Self {
        let Limits { requests, tokens, run_requests, attempts, failures } = template.terms.limits;
        let [requests, tokens, run_requests, attempts, failures] =
            [requests, tokens, run_requests, attempts, failures].map(Some);
        Self {
            goal: template.goal,
            workspace: Some(template.workspace),
            title: template.title,
            criteria: template.criteria,
            target: Some(template.target),
            custom_delivery: template.custom_delivery,
            access: Some(template.access),
            isolation: template.isolation,
            setup: template.setup,
            limits: Some(LimitChanges { requests, tokens, run_requests, attempts, failures }),
            overnight: Some(template.terms.overnight),
            memory: Some(template.memory),
            unattended: Some(template.unattended),
            ..Self::default()
        }
    }
}
