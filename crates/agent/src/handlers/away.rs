//! Requests of a user who leaves, or comes back: the overview, the digest, unread marks and Pause all.

use std::sync::Arc;

use api::{
    BudgetView, ChangeSize, Digest, Finished, ItemSummary, News, OccurrenceView, Overview, Response, ScheduleSummary,
    Skipped, Swept, Upcoming,
};
use store::{Filter, Paused};
use work::schedule::{self, Amendment, Schedule, ScheduleState};
use work::session;
use work::status::{Lane, Status};
use work::{Alert, AlertKind, Change, Command, Item, Phase, Refusal, Time, evidence};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::ids::new_id;
use crate::workspaces::changes;
use crate::{alerts, sessions};

const IN_THE_TRAY: u32 = 10;
const IN_A_DIGEST: u32 = 100;
const ANY: Filter = Filter { lane: None, statuses: &[], workspace: None, search: None, before: None, limit: 0 };

async fn needing_attention(agent: &Agent, limit: u32) -> Result<(Vec<ItemSummary>, u64), Failure> {
    let (items, count) = agent.store.list(Filter { lane: Some(Lane::NeedsAttention), limit, ..ANY }).await?;
    Ok((items.iter().map(ItemSummary::of).collect(), count))
}

fn stalled(schedules: &[Schedule], now: Time) -> Vec<ScheduleSummary> {
    let stalled = schedules.iter().filter(|schedule| schedule.state == ScheduleState::NeedsAttention);
    stalled.map(|schedule| ScheduleSummary::of(schedule, now)).collect()
}

pub async fn overview(agent: &Agent) -> Result<Response, Failure> {
    let (store, now, config) = (&agent.store, agent.clock.now(), agent.config().unwrap_or_default());
    let (schedules, (waiting, waiting_count)) =
        (store.schedules(false).await?, needing_attention(agent, IN_THE_TRAY).await?);
    let (scheduled, _) = store.list(Filter { statuses: &[Status::Scheduled], limit: u32::MAX, ..ANY }).await?;
    let once = scheduled.into_iter().filter_map(|item| {
        let at = item.timed().filter(|start| !start.paused)?.at;
        Some(Upcoming { at, title: item.title, item: Some(item.id), schedule: None })
    });
    let recurring = schedules.iter().filter_map(|it| {
        Some(Upcoming { at: it.next(now)?, title: it.title(), item: None, schedule: Some(it.id.clone()) })
    });
    let next = once.chain(recurring).min_by_key(|upcoming| upcoming.at);
    let (_, running) = store.list(Filter { statuses: &[Status::Ready, Status::Running], ..ANY }).await?;
    Ok(Response::Overview(Box::new(Overview {
        working: running + sessions::at_work(agent).len() as u64,
        waiting,
        waiting_count,
        stalled: stalled(&schedules, now),
        next,
        unread: store.unread().await?.len() as u64,
        all_paused: !still_paused(agent).await?.is_empty(),
        notifications: config.notifications.desktop(),
        hook_problem: agent.hook_problem().filter(|_| config.notifications.command().is_some()),
    })))
}

pub async fn digest(agent: &Arc<Agent>, since: Option<&str>) -> Result<Response, Failure> {
    let until = agent.now_between_changes().await;
    let since = match since {
        Some(text) => {
            let zone = schedule::zone(None, host::clock::zone().as_deref()).unwrap_or_default();
            Some(schedule::since(text, zone, until).map_err(Refusal::from)?)
        }
        None => agent.store.caught_up().await?,
    };
    let (done, finished_count) = agent.store.done_in((since, until), IN_A_DIGEST).await?;
    let (skips, skipped_count) = agent.store.skipped_in((since, until), IN_A_DIGEST).await?;
    let (mut finished, mut skipped) = (Vec::new(), Vec::new());
    for (item, at) in done {
        finished.push(summed_up(agent, &item, at).await);
    }
    for (schedule, occurrence) in skips {
        let title = agent.store.schedule(&schedule).await?.title();
        skipped.push(Skipped { schedule, title, occurrence: OccurrenceView::of(occurrence, None) });
    }
    let (blocked, blocked_count) = needing_attention(agent, IN_A_DIGEST).await?;
    let stalled = stalled(&agent.store.schedules(false).await?, until);
    let digest =
        Digest { since, until, finished, finished_count, blocked, blocked_count, stalled, skipped, skipped_count };
    Ok(Response::Digest(Box::new(digest)))
}

async fn summed_up(agent: &Arc<Agent>, item: &Item, at: Time) -> Finished {
    let (standings, mut flags) = (evidence::progress(item).criteria, Vec::new());
    for flag in standings.iter().flat_map(|standing| &standing.flags) {
        if !flags.contains(flag) {
            flags.push(*flag);
        }
    }
    let verified = standings.iter().filter(|standing| standing.is_verified());
    let diff = changes::diff(agent, item, None, None, false).await.ok();
    Finished {
        item: ItemSummary::of(item),
        at,
        account: item.account().into(),
        proof: verified.filter_map(|standing| standing.basis).collect(),
        flags,
        assumptions: item.assumptions.clone(),
        change: diff.map(|diff| ChangeSize { files: diff.count, added: diff.added, removed: diff.removed }),
        usage: BudgetView::of(item),
    }
}

/// Unless it became unread after `until`.
pub async fn mark_read(agent: &Arc<Agent>, id: &str, until: Option<Time>) -> Result<Response, Failure> {
    if agent.item(id).await?.unread.is_some_and(|since| until.is_none_or(|until| since <= until)) {
        agent.change_item(id, Command::Read).await?;
    }
    Ok(Response::Done(()))
}

pub async fn catch_up(agent: &Arc<Agent>, until: Option<Time>) -> Result<Response, Failure> {
    let now = agent.now_between_changes().await;
    let until = until.map_or(now, |until| until.min(now));
    for id in agent.store.unread().await? {
        mark_read(agent, &id, Some(until)).await?;
    }
    agent.store.catch_up(until).await?;
    agent.tell(News::Overview);
    Ok(Response::Done(()))
}

/// A refusal means that someone else has seen to it since.
fn unless_refused<T>(changed: Result<T, Failure>) -> Result<Option<T>, Failure> {
    if matches!(changed, Err(Failure::Refused(_))) { Ok(None) } else { changed.map(Some) }
}

async fn amend(agent: &Arc<Agent>, id: &str, amendment: Amendment, control: u64) -> Result<Option<Schedule>, Failure> {
    let amend = move |schedule: &Schedule, now| schedule.amend(amendment, Some(control), now).map(Some);
    unless_refused(agent.change_schedule(id, None, amend).await)
}

pub async fn pause_all(agent: &Arc<Agent>) -> Result<Response, Failure> {
    let mut swept = Swept::default();
    // First, so that none of them adds an item behind the sweep.
    for active in agent.store.schedules(false).await?.iter().filter(|it| it.state == ScheduleState::Active) {
        if let Some(it) = amend(agent, &active.id, Amendment::Pause, active.control).await? {
            agent.store.mark_paused(&Paused { id: it.id.clone(), is_schedule: true, control: it.control }).await?;
            swept.schedules.push(ScheduleSummary::of(&it, it.updated_at));
        }
    }
    let goes_on = |item: &&Item| matches!(item.phase, Phase::Open | Phase::Timed) && !item.duties().is_empty();
    for busy in agent.store.busy().await?.iter().filter(goes_on) {
        let stop = Command::User { change: Change::Stop, control: None };
        if let Some(it) = unless_refused(agent.change_item(&busy.id, stop).await)?.map(|changed| changed.item) {
            agent.store.mark_paused(&Paused { id: it.id.clone(), is_schedule: false, control: it.control }).await?;
            swept.items.push(ItemSummary::of(&it));
        }
    }
    for id in sessions::at_work(agent) {
        agent.change_session(&id, session::Command::User(session::Change::Stop(None))).await?;
        swept.sessions.push(id);
    }
    agent.tell(News::Overview);
    Ok(Response::Swept(swept))
}

async fn still_paused(agent: &Agent) -> Result<Vec<Paused>, Failure> {
    let mut still = Vec::new();
    for paused in agent.store.paused().await? {
        let control = if paused.is_schedule {
            agent.store.schedule(&paused.id).await.ok().map(|schedule| schedule.control)
        } else {
            agent.item(&paused.id).await.ok().map(|item| item.control)
        };
        still.extend((control == Some(paused.control)).then_some(paused));
    }
    Ok(still)
}

pub async fn resume_all(agent: &Arc<Agent>) -> Result<Response, Failure> {
    let mut swept = Swept::default();
    for Paused { id, is_schedule, control } in still_paused(agent).await? {
        if is_schedule {
            let resumed = amend(agent, &id, Amendment::Resume, control).await?;
            swept.schedules.extend(resumed.map(|it| ScheduleSummary::of(&it, it.updated_at)));
            continue;
        }
        let resume = Command::User { change: Change::Resume, control: Some(control) };
        match unless_refused(agent.change_item(&id, resume).await)? {
            Some(changed) => swept.items.push(ItemSummary::of(&changed.item)),
            None => swept.left.push(ItemSummary::of(&*agent.item(&id).await?)),
        }
    }
    agent.store.forget_paused().await?;
    agent.tell(News::Overview);
    Ok(Response::Swept(swept))
}

pub async fn test_alert(agent: &Agent) -> Result<Response, Failure> {
    let text = "This is how Work Center tells you that an item is done, or needs you.";
    let alert = Alert::new(new_id(), AlertKind::Test, agent.clock.now(), "A test from Work Center", text);
    agent.tell(News::Alert { alert: Box::new(alert.clone()) });
    alerts::hand_on(agent, &agent.config()?, &alert, &agent.stopping).await?;
    Ok(Response::Done(()))
}
