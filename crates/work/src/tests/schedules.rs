use super::prelude::*;
use crate::schedule::*;

pub fn time(text: &str) -> Time {
    text.parse().unwrap()
}

pub fn daily(at: &str, zone: &str) -> NewPlan {
    NewPlan {
        every: Every::Day,
        on: None,
        at: at.into(),
        zone: Some(zone.into()),
        from: None,
        until: None,
        count: None,
    }
}

pub fn tick(now: Time) -> Tick {
    Tick { now, rehearsal: false, overlaps: false, condition: None, id: "item".into() }
}

/// A day and a time in March 2027, in UTC.
fn march(day: u32, clock: &str) -> Time {
    time(&format!("2027-03-{day:02}T{clock}:00Z"))
}

fn make(plan: &NewPlan, only_if: Option<&str>) -> Result<Schedule, Refusal> {
    let now = march(1, "00:00");
    Ok(Schedule::create("s".into(), Plan::read(plan, None, now)?, new_item().template, only_if, now)?.schedule)
}

fn at_nine(change: impl FnOnce(&mut NewPlan)) -> Schedule {
    let mut plan = daily("09:00", "UTC");
    change(&mut plan);
    make(&plan, None).unwrap()
}

/// Commits it, and gives each new line of the history as its day and what became of it.
fn keep(schedule: &mut Schedule, next: Result<Advance, Refusal>) -> String {
    let Advance { schedule: after, history, item } = next.unwrap();
    let line = |it: &Occurrence| {
        let what = match &it.result {
            OccurrenceResult::Started { .. } => "ran".into(),
            OccurrenceResult::Skipped { skip } => serde_json::json!(skip)["type"].as_str().unwrap().to_owned(),
        };
        format!("{} {what}", it.due.format("%-d"))
    };
    let lines = Vec::from_iter(history.iter().map(line)).join(", ");
    assert_eq!(item.is_some(), lines.contains("ran"));
    *schedule = after;
    lines
}

fn take(schedule: &mut Schedule, tick: Tick) -> String {
    keep(schedule, schedule.take_tick(tick))
}

fn amend(schedule: &mut Schedule, amendment: Amendment, now: Time) -> String {
    keep(schedule, schedule.amend(amendment, None, now))
}

fn replan(plan: &NewPlan) -> Amendment {
    Amendment::Edit { plan: Some(Plan::read(plan, None, march(1, "00:00")).unwrap()), template: None, only_if: None }
}

#[test]
fn missed_times_coalesce_into_the_latest_which_runs_once() {
    let mut it = at_nine(|_| ());
    assert_eq!(take(&mut it, tick(march(1, "08:59"))), "");
    assert_eq!(take(&mut it, tick(march(4, "08:00"))), "1 missed, 2 missed, 3 ran");
    assert_eq!(take(&mut it, tick(march(4, "08:00"))), "");
    assert_eq!((it.created, it.next(march(4, "08:00"))), (1, Some(march(4, "09:00"))));
}

#[test]
fn a_time_is_skipped_for_overlap_and_takes_nothing_from_the_count() {
    let mut it = at_nine(|plan| plan.count = Some(2));
    take(&mut it, tick(march(1, "09:00")));
    assert_eq!(take(&mut it, Tick { overlaps: true, ..tick(march(2, "09:00")) }), "2 overlap");
    assert_eq!((it.state, it.preview(march(2, "09:00"), 5).len()), (ScheduleState::Active, 1));
    assert_eq!(take(&mut it, tick(march(3, "09:00"))), "3 ran");
    assert_eq!((it.state, it.wakes(march(3, "09:00"))), (ScheduleState::Finished, None));
    assert_eq!(it.amend(Amendment::Resume, None, march(4, "00:00")), Err(Refusal::ScheduleClosed(it.state)));
}

#[test]
fn the_last_day_is_that_of_the_zone() {
    let mut it =
        at_nine(|plan| *plan = NewPlan { until: Some("2027-03-01".into()), ..daily("23:30", "America/Los_Angeles") });
    assert_eq!(take(&mut it, tick(march(1, "07:30"))), "1 ran");
    assert_eq!((take(&mut it, tick(march(2, "07:30"))).as_str(), it.state), ("2 ran", ScheduleState::Finished));
}

#[test]
fn a_time_that_does_not_exist_is_recorded_with_its_reason() {
    let mut it =
        at_nine(|plan| *plan = NewPlan { from: Some("2027-03-14".into()), ..daily("02:30", "America/New_York") });
    assert_eq!(it.next(march(1, "00:00")), Some(march(15, "06:30")));
    assert_eq!(take(&mut it, tick(march(14, "07:30"))), "14 gap");
}

#[test]
fn resuming_skips_the_times_that_were_paused() {
    let mut it = at_nine(|_| ());
    amend(&mut it, Amendment::Pause, march(1, "08:00"));
    assert_eq!((it.next(march(1, "08:00")), take(&mut it, tick(march(1, "09:00")))), (None, "1 paused".into()));
    assert_eq!(amend(&mut it, Amendment::Resume, march(3, "10:00")), "2 paused, 3 paused");
    assert_eq!(take(&mut it, tick(march(3, "10:00"))), "");
    assert_eq!(it.amend(Amendment::Pause, Some(1), march(3, "10:00")), Err(Refusal::StaleSchedule));
}

#[test]
fn nothing_runs_until_the_condition_has_passed() {
    let mut it = make(&daily("09:00", "UTC"), Some("test -e new")).unwrap();
    let due = tick(march(1, "09:00"));
    assert_eq!(it.condition_for(&tick(march(1, "08:00"))), None);
    assert_eq!(it.condition_for(&Tick { overlaps: true, ..due.clone() }), None);
    assert_eq!(it.condition_for(&due), Some("test -e new"));
    assert!(it.take_tick(due.clone()).is_err());
    assert_eq!(take(&mut it, Tick { condition: Some(check("test -e new", 1)), ..due }), "1 condition");
    assert_eq!(take(&mut it, Tick { condition: Some(check("test -e new", 0)), ..tick(march(2, "09:00")) }), "2 ran");
}

#[test]
fn a_rehearsal_is_outside_the_plan_and_its_count() {
    let mut it = at_nine(|plan| plan.count = Some(1));
    let rehearsal = Tick { rehearsal: true, ..tick(march(1, "08:00")) };
    assert_eq!(take(&mut it, rehearsal.clone()), "1 ran");
    assert_eq!((it.created, it.next(march(1, "08:00"))), (0, Some(march(1, "09:00"))));
    assert_eq!(it.take_tick(Tick { overlaps: true, ..rehearsal }), Err(Refusal::Overlap { item: "item".into() }));
}

#[test]
fn a_new_plan_begins_now_and_must_have_a_time_to_come() {
    let mut it = at_nine(|_| ());
    take(&mut it, tick(march(1, "09:00")));
    amend(&mut it, replan(&daily("10:00", "UTC")), march(1, "11:00"));
    assert_eq!(
        (take(&mut it, tick(march(1, "11:00"))), it.next(march(1, "11:00"))),
        ("".into(), Some(march(2, "10:00")))
    );
    let counted_out = it.amend(replan(&NewPlan { count: Some(1), ..daily("10:00", "UTC") }), None, march(1, "11:00"));
    assert_eq!(counted_out, Err(Mistake::NeverDue.into()));
    let past = make(&NewPlan { from: Some("2027-02-28".into()), ..daily("09:00", "UTC") }, None);
    assert!(past.unwrap_err().to_string().contains("2027-02-28, is in the past"));
}

#[test]
fn a_clock_that_was_far_ahead_does_not_silence_it() {
    let mut it = at_nine(|_| ());
    assert_eq!(take(&mut it, tick(time("2090-01-01T00:00:00Z"))).split(", ").count(), 400);
    assert_eq!(it.wakes(march(2, "08:00")), Some(march(2, "08:00")));
    assert_eq!(take(&mut it, tick(march(2, "08:00"))), "");
    assert_eq!(take(&mut it, tick(march(2, "09:00"))), "2 ran");
}

#[test]
fn three_items_in_a_row_that_needed_a_person_pause_it() {
    let mut it = at_nine(|_| ());
    let [calm, troubled] = [false, true].map(|needed_person| Item { needed_person, ..Job::new().item });
    for day in 1..=4 {
        take(&mut it, Tick { id: day.to_string(), ..tick(march(day, "09:00")) });
    }
    assert_eq!(it.recent, ["2", "3", "4"]);
    assert_eq!(it.guard(&[troubled.clone(), calm, troubled.clone()], march(4, "10:00")), None);
    it = it.guard(&[0; 3].map(|_| troubled.clone()), march(4, "10:00")).unwrap().schedule;
    assert!(Alert::of_schedule(&it).unwrap().text.contains("paused itself"));
    assert_eq!(take(&mut it, tick(march(5, "09:00"))), "5 paused");
    amend(&mut it, Amendment::Resume, march(5, "10:00"));
    assert_eq!((it.attention(), it.recent.len()), (None, 0));
}

#[test]
fn a_new_end_does_not_cost_the_time_that_is_due() {
    let mut it = at_nine(|_| ());
    assert_eq!(amend(&mut it, replan(&NewPlan { count: Some(5), ..daily("09:00", "UTC") }), march(1, "09:01")), "");
    assert_eq!(take(&mut it, tick(march(1, "09:01"))), "1 ran");
}
