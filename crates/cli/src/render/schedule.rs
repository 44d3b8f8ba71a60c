//! Schedules, their plans and their histories.

use api::{ItemSummary, OccurrenceView, Preview, ScheduleChange, ScheduleSummary, ScheduleView};
use chrono::{DateTime, FixedOffset, Timelike};
use work::Time;
use work::schedule::{Every, OccurrenceResult, Plan, ScheduleState, Skip, Start};

use super::item;
use super::ways::{self, hint};
use super::words::{self, counted, dotted, spoken};
use crate::page::{Page, Span, accent, bad, bold, dim, indent, plain, warn};

fn clock(time: impl Timelike) -> String {
    let seconds = if time.second() == 0 { String::new() } else { format!(":{:02}", time.second()) };
    format!("{:02}:{:02}{seconds}", time.hour(), time.minute())
}

fn local(time: DateTime<FixedOffset>) -> String {
    format!("{} {}", time.format("%a %Y-%m-%d"), clock(time))
}

fn in_zone_of(plan: &Plan, time: Time) -> String {
    local(time.with_timezone(&plan.zone).fixed_offset())
}

/// An item's one time.
pub fn start(start: &Start) -> String {
    format!("{} {}", local(start.at.with_timezone(&start.zone).fixed_offset()), start.zone)
}

fn plan(plan: &Plan) -> String {
    let days = match plan.every {
        Every::Day => "Every day".into(),
        Every::Weekdays => "Weekdays".into(),
        Every::Week => format!("Every {}", Vec::from_iter(plan.weekdays.iter().map(ToString::to_string)).join(", ")),
        Every::Month => format!("Monthly on day {}", plan.month_day.unwrap_or_default()),
    };
    format!("{days} at {} {}", clock(plan.at), plan.zone)
}

fn status(status: ScheduleState) -> Span {
    match status {
        ScheduleState::Active => accent(spoken(&status)),
        ScheduleState::Paused => warn(spoken(&status)),
        ScheduleState::NeedsAttention => bad(spoken(&status)),
        ScheduleState::Finished | ScheduleState::Cancelled => dim(spoken(&status)),
    }
}

pub fn preview(preview: &Preview) -> Page {
    let due = preview.due.iter().map(|time| {
        (time.naive_local(), [plain(local(*time)), dim(format!("  {} ({})", preview.zone, time.format("%:z")))])
    });
    let gaps = preview.gaps.iter().map(|time| {
        (*time, [dim(local(time.and_utc().fixed_offset())), warn("  skipped: the clocks jump over this time")])
    });
    let (mut lines, mut page) = (Vec::from_iter(due.chain(gaps)), Page::default());
    lines.sort_by_key(|(time, _)| *time);
    lines.into_iter().for_each(|(_, line)| page.keep([], line));
    page
}

fn progress(schedule: &ScheduleSummary) -> String {
    let created = u64::from(schedule.created);
    match (schedule.plan.count, schedule.plan.until) {
        (Some(count), _) => format!("{created} of {} on schedule", counted(count.into(), "item")),
        (_, Some(until)) => format!("{} on schedule, until {until}", counted(created, "item")),
        _ => format!("{} on schedule", counted(created, "item")),
    }
}

fn row(page: &mut Page, (id, status, title): (&str, Span, &str), about: String) {
    page.cut([plain(id).padded(14), status.padded(17)], [plain(title)]);
    page.cut(indent(31), [dim(about)]);
}

pub fn rows(schedules: &[ScheduleSummary], once: &[ItemSummary]) -> Page {
    let mut page = Page::default();
    for it in schedules {
        let next = it.next.map(|next| format!("next {}", local(next)));
        let about = dotted([plan(&it.plan)].into_iter().chain(next).chain([progress(it)]));
        row(&mut page, (&it.id, status(it.status), &it.title), about);
    }
    for (it, time) in once.iter().filter_map(|item| Some((item, item.start?))) {
        let state = if time.paused { status(ScheduleState::Paused) } else { accent(spoken(&it.status)) };
        row(&mut page, (&it.id, state, &it.title), format!("Once, on {}", start(&time)));
    }
    if page.is_empty() {
        page = Page::of([plain("There are no schedules yet.")]);
        page.append(ways::hints(&[hint("Add one", "schedule add \"…\" --every weekdays --at 07:00")]));
    }
    page
}

pub fn whole(schedule: &ScheduleView, history: &[OccurrenceView]) -> Page {
    let (summary, work) = (&schedule.summary, &schedule.item);
    let mut page = Page::of([bold(&summary.title)]);
    let about = dotted([String::new(), summary.id.clone(), plan(&summary.plan), progress(summary)]);
    page.wrap([], [status(summary.status), dim(about)]);
    page.heading("Goal");
    page.wrap(indent(2), [plain(&work.goal)]);
    page.heading("Each item");
    page.append(details(schedule));
    if summary.next.is_some() {
        page.heading("Next");
        page.append(preview(&schedule.upcoming).behind(plain("  ")));
    }
    if !history.is_empty() {
        page.heading("History");
    }
    history.iter().for_each(|line| page.append(occurrence(&summary.plan, line).behind(plain("  "))));
    if (1..schedule.occurrences).contains(&(history.len() as u64)) {
        page.wrap(
            indent(2),
            [dim(format!("The newest {} of {}. For more, add --limit.", history.len(), schedule.occurrences))],
        );
    }
    if let Some(attention) = &summary.attention {
        page.heading("Needs you");
        page.wrap(indent(2), [plain(attention)]);
        page.gap();
        page.append(ways::hints(&[hint("Go on", format!("schedule resume {}", summary.id))]));
    }
    page
}

fn details(ScheduleView { summary, item: work, attachments, only_if, .. }: &ScheduleView) -> Page {
    let mut page = Page::default();
    let mut line = |label: &str, text: &str| page.keep([dim(format!("  {label}")).padded(14)], [plain(text)]);
    line("Workspace", &summary.workspace);
    only_if.iter().for_each(|command| line("Only if", command));
    for criterion in &work.criteria {
        criterion.text.iter().for_each(|text| line("Criterion", text));
        criterion.check.iter().for_each(|command| line("Check", command));
    }
    attachments.iter().for_each(|attachment| line("Attachment", &attachment.name));
    line("Delivery", item::target(work.target.unwrap_or_default()));
    line("Access", item::access(work.access.unwrap_or_default()));
    if let Some(isolation) = &work.isolation {
        line("Isolated", &format!("from {}", isolation.base.as_deref().unwrap_or("the workspace as it then is")));
    }
    if work.unattended == Some(true) {
        line("Unattended", item::UNATTENDED);
    }
    let limits = work.limits.unwrap_or_default();
    let limit = |limit: Option<u64>, noun| counted(limit.unwrap_or_default(), noun);
    line("Budget", &dotted([limit(limits.requests, "request"), limit(limits.tokens, "token")]));
    page
}

fn occurrence(plan: &Plan, OccurrenceView { occurrence, reason, item }: &OccurrenceView) -> Page {
    let due = match &occurrence.result {
        OccurrenceResult::Skipped { skip: Skip::Gap { local: time } } => local(time.and_utc().fixed_offset()),
        _ => in_zone_of(plan, occurrence.due),
    };
    let (lead, mut page) = ([dim(format!("{due}  "))], Page::default());
    let rehearsal = occurrence.rehearsal.then(|| dim("  (Run now)"));
    let body = match (&occurrence.result, item) {
        (_, Some(item)) => [plain(format!("{}  ", item.id)), words::status(item.status)],
        (OccurrenceResult::Started { item }, None) => [plain(format!("{item}  ")), dim("deleted")],
        (OccurrenceResult::Skipped { .. }, None) => [warn("skipped  "), plain(reason.as_deref().unwrap_or_default())],
    };
    page.wrap(lead, body.into_iter().chain(rehearsal));
    if let OccurrenceResult::Skipped { skip: Skip::Condition { check } } = &occurrence.result
        && !check.output.trim().is_empty()
    {
        page.keep(indent(due.len() + 2), [dim(words::tail(&check.output, 3))]);
    }
    page
}

pub fn confirmation(change: &ScheduleChange, schedule: &ScheduleView) -> Page {
    let summary = &schedule.summary;
    let mut page = match (change, &schedule.last) {
        (ScheduleChange::RunNow, Some(last)) => occurrence(&summary.plan, last),
        (ScheduleChange::Pause, _) => Page::of([plain("Paused. An item that is under way goes on.")]),
        (ScheduleChange::Resume, _) => Page::of([plain("Resumed.")]),
        (ScheduleChange::Cancel, _) => Page::of([plain("Cancelled. Its items are left as they are.")]),
        _ => Page::of([plain("Changed.")]),
    };
    page.append(rows(std::slice::from_ref(summary), &[]));
    page
}
