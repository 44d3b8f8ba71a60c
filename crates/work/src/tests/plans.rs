use chrono::{Datelike, TimeDelta, Timelike, Weekday};
use chrono_tz::{TZ_VARIANTS, Tz};

use super::prelude::*;
use super::schedules::{daily, tick, time};
use crate::schedule::{self, Every, Mistake, NewPlan, OccurrenceResult, Plan, Schedule, Skip};

fn read(change: impl FnOnce(&mut NewPlan)) -> Result<Plan, Mistake> {
    let mut new = daily("09:00", "UTC");
    change(&mut new);
    Plan::read(&new, Some("Asia/Tokyo"), time("2027-01-01T20:00:00Z"))
}

fn on(every: Every, days: &str) -> impl FnOnce(&mut NewPlan) {
    move |new| (new.every, new.on) = (every, Some(days.split(',').map(String::from).collect()))
}

#[test]
fn days_times_and_zones_are_read_as_people_type_them() {
    let weekly = read(on(Every::Week, "THU, monday,Mon,")).unwrap();
    assert_eq!(weekly.weekdays, [Weekday::Mon, Weekday::Thu]);
    assert_eq!(read(|new| new.at = " 9:00".into()), read(|_| ()));
    for (typed, name) in
        [("europe/berlin", "Europe/Berlin"), ("america/new york ", "America/New_York"), ("", "Asia/Tokyo")]
    {
        assert_eq!(read(|new| new.zone = Some(typed.into())).unwrap().zone.name(), name);
    }
    assert_eq!(read(|new| new.zone = None).unwrap().from.to_string(), "2027-01-02", "today is the zone's");
    assert_eq!(read(|new| *new = NewPlan::from(&weekly)), Ok(weekly.clone()));
}

#[test]
fn a_mistake_is_refused_by_name() {
    let zone = |name: &str| read(|new| new.zone = Some(name.into()));
    let ends = |until: &str| read(|new| (new.from, new.until) = (Some("2027-02-01".into()), Some(until.into())));
    for (read, words) in [
        (zone("Europe/Berlni"), "\"Europe/Berlni\". Did you mean Europe/Berlin?"),
        (zone("new york"), "Did you mean America/New_York?"),
        (zone("Mars/Olympus"), "\"Mars/Olympus\". Write its IANA name"),
        (read(|new| new.at = "25:00".into()), "\"25:00\" is not a time of day"),
        (read(|new| new.at = "23:59:60".into()), "is not a time of day"),
        (read(|new| new.count = Some(0)), "The count is 0"),
        (read(|new| new.count = Some(1_001)), "The count is 1001"),
        (ends("2027-01-31"), "The end, 2027-01-31, is before the start, 2027-02-01"),
        (ends("2027-02-30"), "\"2027-02-30\" is not a date"),
        (read(on(Every::Week, "mon,funday")), "\"funday\" is not a day of the week"),
        (read(on(Every::Week, "")), "needs its days"),
        (read(on(Every::Month, "32")), "\"32\" is not a day of the month"),
        (read(on(Every::Month, "1,15")), "\"1,15\" is not a day of the month"),
        (read(on(Every::Day, "mon")), "Only a weekly or a monthly schedule takes days"),
    ] {
        let said = read.unwrap_err().to_string();
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn one_time_is_an_instant_or_a_local_time_that_exists_and_is_to_come() {
    let start = |typed| schedule::start(typed, Tz::America__New_York, time("2027-01-01T00:00:00Z")).map(|it| it.at);
    assert_eq!(start("2027-03-01T09:00:00+08:00"), Ok(time("2027-03-01T01:00:00Z")));
    assert_eq!(
        [start("2027-03-01 9:00"), start("2027-03-01T09:00:00")],
        [0; 2].map(|_| Ok(time("2027-03-01T14:00:00Z")))
    );
    assert_eq!(start("2027-11-07 01:30"), Ok(time("2027-11-07T05:30:00Z")), "the first of two");
    assert!(matches!(start("2027-03-14 02:30"), Err(Mistake::Gap { .. })));
    assert_eq!(start("2026-12-31 09:00"), Err(Mistake::Past("2026-12-31 09:00".into())));
    assert_eq!(start("2027-03-01 25:00"), Err(Mistake::Time("25:00".into())));
    assert_eq!(start("tomorrow"), Err(Mistake::Moment("tomorrow".into())));
}

#[test]
fn a_time_alone_is_when_the_zones_clocks_next_show_it() {
    let start = |typed, now| schedule::start(typed, Tz::America__New_York, time(now)).map(|it| it.at);
    for (typed, now, expected) in [
        ("21:00", "2027-01-01T00:00:00Z", "2027-01-01T02:00:00Z"),
        (" 7:38 ", "2027-01-01T00:00:00Z", "2027-01-01T12:38:00Z"),
        ("19:00", "2027-01-01T00:00:00Z", "2027-01-02T00:00:00Z"),
        // Summer time begins on 14 March, and ends on 7 November.
        ("07:00", "2027-03-13T20:00:00Z", "2027-03-14T11:00:00Z"),
        ("02:30", "2027-03-13T20:00:00Z", "2027-03-15T06:30:00Z"),
        ("01:30", "2027-11-06T20:00:00Z", "2027-11-07T05:30:00Z"),
    ] {
        assert_eq!(start(typed, now), Ok(time(expected)), "{typed} at {now}");
    }
    assert_eq!(start("25:00", "2027-01-01T00:00:00Z"), Err(Mistake::Time("25:00".into())));
}

#[test]
fn since_is_a_span_a_day_or_a_moment() {
    let since = |typed| schedule::since(typed, Tz::Asia__Shanghai, time("2027-01-10T20:00:00Z"));
    for (typed, expected) in [
        ("90m", "2027-01-10T18:30:00Z"),
        ("3 days", "2027-01-07T20:00:00Z"),
        ("Yesterday", "2027-01-09T16:00:00Z"),
        ("2027-01-02", "2027-01-01T16:00:00Z"),
        ("2027-01-02 08:00", "2027-01-02T00:00:00Z"),
    ] {
        assert_eq!(since(typed), Ok(time(expected)), "{typed}");
    }
    assert!(
        ["soon", "12", "99999999999d", "3🙂"].into_iter().all(|typed| matches!(since(typed), Err(Mistake::Since(_))))
    );
}

const QUARTER: TimeDelta = TimeDelta::minutes(15);
const DAYS: i32 = 8;

/// Just before the zone's clocks change in a random year, if they do.
fn near_a_change(rng: &mut fastrand::Rng, zone: Tz) -> Time {
    let begin = time(&format!("{}-01-01T00:00:00Z", rng.u32(2005..2035))) + TimeDelta::days(rng.i64(0..365));
    let offset = |day: i64| *(begin + TimeDelta::days(day)).with_timezone(&zone).fixed_offset().offset();
    begin + TimeDelta::days((0..365).find(|day| offset(*day) != offset(day + 1)).unwrap_or_default() - 3)
}

/// Found the other way round: by reading the zone's clock at every quarter of an hour.
fn read_off_the_clock(plan: &Plan, begin: Time) -> Vec<Time> {
    let (mut days, mut due) = (Vec::new(), Vec::new());
    for at in (-8..=DAYS * 96).map(|quarter| begin + QUARTER * quarter) {
        let local = at.with_timezone(&plan.zone).naive_local();
        let is_last_day = local.date().succ_opt().unwrap().day() == 1;
        let is_the_day = match (plan.every, plan.month_day) {
            (Every::Weekdays, _) => local.weekday().number_from_monday() <= 5,
            (Every::Week, _) => plan.weekdays.contains(&local.weekday()),
            (_, Some(day)) => local.day() == day || is_last_day && day > local.day(),
            _ => true,
        };
        if is_the_day && local.time() == plan.at && !days.contains(&local.date()) {
            days.push(local.date());
            due.extend((at > begin).then_some(at));
        }
    }
    due
}

#[test]
fn in_every_zone_the_scheduler_runs_what_the_preview_shows_and_the_clock_reads() {
    let (mut rng, mut gaps) = (fastrand::Rng::with_seed(7), 0);
    for zone in TZ_VARIANTS {
        let begin = near_a_change(&mut rng, zone);
        let (end, today) = (begin + QUARTER * DAYS * 96, begin.with_timezone(&zone));
        let mut new = daily(&format!("{}:{}", [23, 0, 1, 2, 2, 3, 9][rng.usize(..7)], 15 * rng.u8(..4)), zone.name());
        match rng.u8(..6) {
            0 => new.every = Every::Weekdays,
            1 => on(Every::Week, ["sat,sun", "sun,fri,mon"][rng.usize(..2)])(&mut new),
            2 => on(Every::Month, &(today.day() + rng.u32(..5)).min(31).to_string())(&mut new),
            _ => {}
        }
        let plan = Plan::read(&new, None, begin).unwrap();
        let previewed = plan.preview(begin, 12).into_iter().filter(|slot| slot.exists && slot.at <= end);
        let previewed = Vec::from_iter(previewed.map(|slot| slot.at));

        let created = Schedule::create("s".into(), plan.clone(), new_item().template, None, begin);
        let (mut schedule, mut ran) = (created.unwrap().schedule, Vec::new());
        while let Some(wakes) = schedule.wakes(schedule.updated_at).filter(|wakes| *wakes <= end) {
            // It is also woken early, and again after a clock was set back.
            for now in [wakes - QUARTER, wakes + TimeDelta::seconds(rng.i64(0..600)), wakes] {
                let next = schedule.take_tick(tick(now)).unwrap();
                ran.extend(next.item.map(|created| created.item.occasion.unwrap().due));
                gaps += next
                    .history
                    .iter()
                    .filter(|it| matches!(it.result, OccurrenceResult::Skipped { skip: Skip::Gap { .. } }))
                    .count();
                schedule = next.schedule;
            }
        }
        assert_eq!(ran, previewed, "{new:?} from {begin}");
        assert_eq!(ran, read_off_the_clock(&plan, begin), "{new:?} from {begin}");
        assert!(ran.iter().all(|at| at.with_timezone(&zone).minute() == plan.at.minute()));
    }
    assert!(gaps >= 10, "only {gaps} skipped times were met");
}
