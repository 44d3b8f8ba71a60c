//! Requests about recurring schedules, and about when something would run.

use std::sync::Arc;

use api::{
    ItemSummary, NewItem, OccurrenceView, Preview, Response, ScheduleChange, ScheduleSummary, ScheduleView, Zones,
};
use chrono::{TimeDelta, TimeZone};
use work::schedule::{self, Amendment, MAX_COUNT, Mistake, NewPlan, OccurrenceResult, Plan, Schedule, Start};
use work::{Phase, Refusal, Time};

use super::{changes, reading, request_ids};
use crate::agent::Agent;
use crate::attachments::Received;
use crate::failure::Failure;
use crate::ids::new_id;
use crate::items::template::{self, require_a_model, require_no_secret};
use crate::scheduler;

const MAX_OPEN: usize = 500;

pub fn zones() -> Response {
    let own = schedule::zone(None, host::clock::zone().as_deref()).ok().map(|zone| zone.name().into());
    Response::Zones(Zones { own, all: schedule::zones().map(String::from).collect() })
}

fn plan(new: &NewPlan, now: Time) -> Result<Plan, Refusal> {
    Ok(Plan::read(new, host::clock::zone().as_deref(), now)?)
}

pub fn start(agent: &Agent, at: &str, zone: Option<&str>) -> Result<Start, Refusal> {
    Ok(schedule::start(at, schedule::zone(zone, host::clock::zone().as_deref())?, agent.clock.now())?)
}

pub fn preview_once(agent: &Agent, at: &str, zone: Option<&str>) -> Result<Response, Failure> {
    let Start { at, zone, .. } = start(agent, at, zone)?;
    let due = vec![at.with_timezone(&zone).fixed_offset()];
    Ok(Response::Preview(Preview { zone: zone.name().into(), due, gaps: Vec::new() }))
}

pub async fn preview(
    agent: &Agent,
    new: &NewPlan,
    limit: Option<i64>,
    from_start: bool,
    schedule: Option<String>,
) -> Result<Response, Failure> {
    let (now, limit) = (agent.clock.now(), limit.unwrap_or(5));
    let plan = plan(new, now)?;
    let in_range = u32::try_from(limit).ok().filter(|limit| (1..=MAX_COUNT).contains(limit));
    let limit = in_range.ok_or(Refusal::from(Mistake::PreviewCount(limit)))?;
    let created = match schedule {
        Some(start) => agent.store.schedule(&agent.schedule_id(&start).await?).await?.created,
        None if from_start => 0,
        None => plan.require_fresh(now).map(|()| 0).map_err(Refusal::from)?,
    };
    let before_its_start = chrono::Utc.from_utc_datetime(&plan.from.into()) - TimeDelta::days(2);
    let slots = plan.preview(if from_start { before_its_start } else { now }, plan.left(created, limit));
    if slots.iter().all(|slot| !slot.exists) {
        return Err(Refusal::from(Mistake::NeverDue).into());
    }
    Ok(Response::Preview(Preview::of(&plan, &slots)))
}

/// Makes a change, which gives the id of its schedule, unless that request was applied before.
pub async fn change_schedule_once(
    agent: &Agent,
    request_id: &str,
    change: impl Future<Output = Result<String, Failure>>,
) -> Result<Response, Failure> {
    let id = request_ids::unless_applied(request_id, || agent.store.applied_to_schedule(request_id), change).await?;
    show(agent, &id).await
}

/// As [`template::fill_in`], for work that is done again and again.
async fn template(agent: &Agent, id: &str, new: NewItem) -> Result<(work::Template, Received), Failure> {
    if new.draft == Some(true) || new.at.is_some() || new.after.is_some() || new.follows.is_some() {
        return Err(Failure::invalid(
            "A schedule's items start by its plan alone, so they take no draft, time or earlier item. Leave that out.",
        ));
    } else if new.session.is_some() {
        return Err(Failure::invalid("A schedule cannot come from a Session. Leave that out, or create one item."));
    }
    template::fill_in(agent, id, new, None).await
}

pub async fn create(
    agent: &Arc<Agent>,
    request_id: &str,
    new_plan: &NewPlan,
    item: NewItem,
    only_if: Option<String>,
) -> Result<String, Failure> {
    let (id, now) = (new_id(), agent.clock.now());
    let plan = plan(new_plan, now)?;
    only_if.iter().try_for_each(|command| require_no_secret(agent, command))?;
    let (template, received) = template(agent, &id, item).await?;
    let created = Schedule::create(id.clone(), plan, template, only_if.as_deref(), now)?;
    require_a_model(agent)?;
    let _counting = agent.saving.lock().await;
    if agent.store.schedules(false).await?.len() >= MAX_OPEN {
        return Err(Refusal::TooMany { what: "open schedules", limit: MAX_OPEN }.into());
    }
    agent.create_schedule(created, request_id.into()).await?;
    received.keep();
    Ok(id)
}

pub async fn change(
    agent: &Arc<Agent>,
    request_id: &str,
    schedule: &str,
    control: Option<u64>,
    change: ScheduleChange,
) -> Result<String, Failure> {
    let id = agent.schedule_id(schedule).await?;
    let (seen, mut received) = (agent.store.schedule(&id).await?, Received::default());
    seen.require_control(control)?;
    let amendment = match change {
        ScheduleChange::RunNow => return run_now(agent, &id, request_id).await.map(|()| id),
        ScheduleChange::Pause => Amendment::Pause,
        ScheduleChange::Resume => Amendment::Resume,
        ScheduleChange::Cancel => Amendment::Cancel,
        ScheduleChange::Edit { plan: new_plan, item, keep_attachments, only_if } => {
            only_if.iter().try_for_each(|command| require_no_secret(agent, command))?;
            let plan = new_plan.map(|new| plan(&new, agent.clock.now())).transpose()?;
            let mut work = None;
            if let Some(item) = item {
                let mut new;
                (new, received) = template(agent, &id, *item).await?;
                let is_kept = |id: &String| keep_attachments.as_ref().is_none_or(|kept| kept.contains(id));
                new.attachments.splice(..0, seen.template.attachments.into_iter().filter(|old| is_kept(&old.id)));
                work = Some(Box::new(new));
            }
            Amendment::Edit { plan, template: work, only_if }
        }
    };
    let amend = move |schedule: &Schedule, now| schedule.amend(amendment, control, now).map(Some);
    agent.change_schedule(&id, Some(request_id.into()), amend).await?;
    received.keep();
    Ok(id)
}

async fn run_now(agent: &Arc<Agent>, id: &str, request_id: &str) -> Result<(), Failure> {
    let item = match scheduler::rehearse(agent, id, request_id).await {
        Err(Failure::Refused(Refusal::Overlap { item })) => item,
        outcome => return outcome,
    };
    // Only its pull request keeps a done item in the way.
    let is_done = agent.item(&item).await?.phase == Phase::Done;
    Err(if is_done { Refusal::PullOpen { item } } else { Refusal::Overlap { item } }.into())
}

pub async fn delete(agent: &Agent, schedule: &str) -> Result<Response, Failure> {
    let id = agent.schedule_id(schedule).await?;
    if !agent.store.schedule(&id).await?.state.is_closed() {
        return Err(Failure::refused("Only a finished or cancelled schedule can be deleted. Cancel this one first."));
    }
    agent.store.delete_schedule(&id).await?;
    agent.tell(api::News::ScheduleDeleted { schedule: id.clone() });
    changes::remove_files(agent, &id).await
}

pub async fn show(agent: &Agent, id: &str) -> Result<Response, Failure> {
    let schedule = agent.store.schedule(id).await?;
    let last = history(agent, id, Some(schedule.occurrences + 1), 1).await?.pop();
    Ok(Response::Schedule(Box::new(ScheduleView::of(&schedule, last, agent.clock.now()))))
}

pub async fn list(agent: &Agent) -> Result<Response, Failure> {
    let (schedules, now) = (agent.store.schedules(true).await?, agent.clock.now());
    Ok(Response::Schedules(schedules.iter().map(|schedule| ScheduleSummary::of(schedule, now)).collect()))
}

pub async fn occurrences(
    agent: &Agent,
    schedule: &str,
    before: Option<u64>,
    limit: Option<u32>,
) -> Result<Response, Failure> {
    history(agent, &agent.schedule_id(schedule).await?, before, reading::page(limit)).await.map(Response::Occurrences)
}

async fn history(agent: &Agent, id: &str, before: Option<u64>, limit: u32) -> Result<Vec<OccurrenceView>, Failure> {
    let mut views = Vec::new();
    for occurrence in agent.store.occurrences(id, before, limit).await? {
        let item = match &occurrence.result {
            OccurrenceResult::Started { item } => agent.store.load(item).await?,
            OccurrenceResult::Skipped { .. } => None,
        };
        views.push(OccurrenceView::of(occurrence, item.as_ref().map(ItemSummary::of)));
    }
    Ok(views)
}
