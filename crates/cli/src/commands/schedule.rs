//! `schedule` and its commands.

use std::path::Path;

use api::{
    Change, ErrorCode, ItemView, Listing, NewItem, OccurrenceView, Preview, Request, ScheduleChange, ScheduleSummary,
    ScheduleView,
};
use serde_json::json;
use work::schedule::NewPlan;
use work::status::Status;
use work::{Isolation, NewCriterion};

use super::{change, create};
use crate::args::schedule::{Days, Edit, Plan, Schedule, Target};
use crate::args::{Guard, Subject, Work};
use crate::channel::{Channel, request_id};
use crate::failure::Failure;
use crate::input;
use crate::page::Page;
use crate::render::{schedule as render, ways};
use crate::terminal::Answer;

pub async fn carry_out(channel: &mut Channel, command: Schedule) -> Result<Answer, Failure> {
    match command {
        Schedule::Preview { plan, count } => preview(channel, plan, count).await,
        Schedule::Add { plan, count, only_if, work } => add(channel, new_plan(plan, count), only_if, *work).await,
        Schedule::List => list(channel).await,
        Schedule::Show { id, limit } => show(channel, id, limit).await,
        Schedule::Edit(wanted) => edit(channel, *wanted).await,
        Schedule::Pause(target) => either(channel, target, ScheduleChange::Pause, Change::Stop).await,
        Schedule::Resume(target) => either(channel, target, ScheduleChange::Resume, Change::Resume).await,
        Schedule::Cancel(target) => either(channel, target, ScheduleChange::Cancel, Change::Cancel).await,
        Schedule::RunNow(target) => either(channel, target, ScheduleChange::RunNow, Change::Start).await,
        Schedule::Delete { id } => delete(channel, id).await,
    }
}

fn new_plan(Plan { every, at, days }: Plan, count: Option<i64>) -> NewPlan {
    let Days { on, zone, from, until } = days;
    NewPlan { every: every.into(), on, at, zone, from, until, count }
}

async fn preview(channel: &mut Channel, plan: Plan, limit: Option<i64>) -> Result<Answer, Failure> {
    let from_start = Some(plan.days.from.is_some());
    let request = Request::Preview { plan: new_plan(plan, None), limit, from_start, schedule: None };
    let preview: Preview = channel.ask(request).await?;
    Ok(Answer::new(render::preview(&preview), &preview.due))
}

async fn add(channel: &mut Channel, plan: NewPlan, only_if: Option<String>, mut work: Work) -> Result<Answer, Failure> {
    if work.goal == input::STANDARD_STREAM {
        // So that nobody types a goal for a plan that is then refused.
        let preview = Request::Preview { plan: plan.clone(), limit: None, from_start: None, schedule: None };
        channel.ask::<Preview>(preview).await?;
        channel.close().await;
    }
    let suggested = create::suggestions(channel, &work, None, None).await?;
    let request_id = request_id(work.request_id.take());
    let item = Box::new(create::new_work(work, suggested, Some(Path::new(".")))?);
    let schedule: Box<ScheduleView> = channel.ask(Request::CreateSchedule { request_id, plan, item, only_if }).await?;
    let mut page = render::whole(&schedule, &[]);
    page.gap();
    page.append(ways::hints(&[ways::hint("Rehearse it", format!("schedule run-now {}", schedule.summary.id))]));
    Ok(Answer::new(page, &schedule).noting(ways::who_keeps_time(channel.status().await?.host)))
}

async fn list(channel: &mut Channel) -> Result<Answer, Failure> {
    let schedules: Vec<ScheduleSummary> = channel.ask(Request::Schedules).await?;
    let (statuses, limit) = (Some(vec![Status::Scheduled]), Some(u32::MAX));
    let request = Request::List { lane: None, statuses, workspace: None, search: None, before: None, limit };
    let mut once = channel.ask::<Listing>(request).await?.items;
    once.retain(|item| item.start.is_some());
    let is_idle = schedules.iter().all(|schedule| schedule.next.is_none()) && once.iter().all(|item| !item.busy);
    let note = if is_idle { Page::default() } else { ways::who_keeps_time(channel.status().await?.host) };
    Ok(Answer::new(render::rows(&schedules, &once), &schedules).noting(note))
}

/// The item of this id, if the failure is that no schedule has it, and it has one time to start.
async fn timed(channel: &mut Channel, id: &str, failure: Failure) -> Result<Box<ItemView>, Failure> {
    let item = if failure.code == Some(ErrorCode::NotFound) { channel.show(id).await.ok() } else { None };
    item.filter(|item| item.summary.start.is_some() && item.summary.status == Status::Scheduled).ok_or(failure)
}

async fn show(channel: &mut Channel, id: String, limit: u32) -> Result<Answer, Failure> {
    let schedule: Box<ScheduleView> = match channel.ask(Request::Schedule { schedule: id.clone() }).await {
        Ok(schedule) => schedule,
        Err(error) => {
            let item = timed(channel, &id, error.into()).await?;
            return Ok(Answer::new(crate::render::item::whole(&item), &item));
        }
    };
    let history: Vec<OccurrenceView> =
        channel.ask(Request::Occurrences { schedule: id, before: None, limit: Some(limit) }).await?;
    let mut answer = Answer::new(render::whole(&schedule, &history), &schedule);
    answer.json["history"] = json!(history);
    Ok(answer)
}

async fn make(channel: &mut Channel, id: &str, guard: &Guard, change: ScheduleChange) -> Result<Answer, Failure> {
    let (request_id, revision) = (request_id(guard.request_id.clone()), guard.revision);
    let request = Request::ChangeSchedule { request_id, schedule: id.into(), revision, change: change.clone() };
    let schedule: Box<ScheduleView> = channel.ask(request).await?;
    let host = channel.status().await?.host;
    let note = match (&change, schedule.last.as_ref().and_then(|last| last.item.as_ref())) {
        (ScheduleChange::RunNow, Some(item)) => ways::after_run_now(item, channel.is_alone()),
        (ScheduleChange::Resume | ScheduleChange::Edit { .. }, _) => ways::who_keeps_time(host),
        _ => Page::default(),
    };
    Ok(Answer::new(render::confirmation(&change, &schedule), &schedule).noting(note))
}

/// Changes a schedule, or else an item that waits for its one time.
async fn either(
    channel: &mut Channel,
    target: Target,
    of_schedule: ScheduleChange,
    of_item: Change,
) -> Result<Answer, Failure> {
    let Target { id, guard } = target;
    match make(channel, &id, &guard, of_schedule).await {
        Err(failure) => {
            let id = timed(channel, &id, failure).await?.summary.id;
            change::make(channel, Subject { id, guard }, of_item).await
        }
        made => made,
    }
}

async fn edit(channel: &mut Channel, mut edit: Edit) -> Result<Answer, Failure> {
    edit.goal = edit.goal.map(|goal| input::text(goal, "goal")).transpose()?;
    let now: Box<ScheduleView> = channel.ask(Request::Schedule { schedule: edit.id.clone() }).await?;
    let (plan, item) = (edited_plan(&edit, NewPlan::from(&now.summary.plan)), edited_work(&edit, now.item.clone()));
    let (plan_differs, work_differs) = (plan != NewPlan::from(&now.summary.plan), json!(item) != json!(now.item));
    let change = ScheduleChange::Edit {
        plan: plan_differs.then_some(plan),
        item: work_differs.then(|| Box::new(item)),
        keep_attachments: None,
        only_if: edit.only_if,
    };
    // What was left out is sent back as it was read, and must not undo another's change.
    let guard = Guard { revision: edit.guard.revision.or(Some(now.summary.revision)), ..edit.guard };
    make(channel, &now.summary.id, &guard, change).await
}

fn edited_plan(edit: &Edit, plan: NewPlan) -> NewPlan {
    let Days { on, zone, from, until } = &edit.days;
    let every = edit.every.map_or(plan.every, Into::into);
    let keeps_its_end = !edit.no_end && until.is_none() && edit.count.is_none();
    NewPlan {
        on: on.clone().or(plan.on.filter(|_| every == plan.every)),
        every,
        at: edit.at.clone().unwrap_or(plan.at),
        zone: zone.clone().or(plan.zone),
        from: from.clone().or(plan.from),
        until: if keeps_its_end { plan.until } else { until.clone() },
        count: if keeps_its_end { plan.count } else { edit.count },
    }
}

fn edited_work(edit: &Edit, mut item: NewItem) -> NewItem {
    if !edit.check.is_empty() {
        item.criteria.retain(|criterion| criterion.check.is_none());
        let of_check = |check: &String| NewCriterion { check: Some(check.clone()), ..NewCriterion::default() };
        item.criteria.splice(..0, edit.check.iter().map(of_check));
    }
    let limits = item.limits.get_or_insert_default();
    (limits.requests, limits.tokens) = (edit.max_requests.or(limits.requests), edit.max_tokens.or(limits.tokens));
    NewItem {
        goal: edit.goal.clone().unwrap_or(item.goal),
        title: edit.title.clone().or(item.title),
        access: edit.access.map(Into::into).or(item.access),
        isolation: match edit.isolate {
            Some(isolate) => item.isolation.or(Some(Isolation::default())).filter(|_| isolate),
            None => item.isolation,
        },
        unattended: edit.unattended.or(item.unattended),
        ..item
    }
}

async fn delete(channel: &mut Channel, id: String) -> Result<Answer, Failure> {
    let ScheduleSummary { id, title, .. } =
        channel.ask::<Box<ScheduleView>>(Request::Schedule { schedule: id }).await?.summary;
    channel.ask::<()>(Request::DeleteSchedule { schedule: id.clone() }).await?;
    Ok(Answer::saying(format!("Deleted {id}: {title}"), &json!({ "id": id, "deleted": true })))
}
