//! Zones, days and times, as people type them.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike, Weekday};
use chrono_tz::{TZ_VARIANTS, Tz};

use super::{Mistake, Slot, Start};
use crate::Time;
use crate::text::headline;

/// The zone tables hold no rules for later years.
const YEARS: std::ops::RangeInclusive<i32> = 2000..=2099;
const NEAR_ENOUGH: f64 = 0.6;

fn quoted(given: &str) -> String {
    headline(given, 60)
}

pub fn zones() -> impl Iterator<Item = &'static str> {
    TZ_VARIANTS.iter().map(|zone| zone.name())
}

/// The one that was given, or else the machine's own.
pub fn zone(given: Option<&str>, own: Option<&str>) -> Result<Tz, Mistake> {
    let Some(given) = given.map(str::trim).filter(|given| !given.is_empty()) else {
        return own.and_then(|own| own.parse().ok()).ok_or(Mistake::NoZone);
    };
    let name = quoted(given).replace(' ', "_");
    Tz::from_str_insensitive(&name).map_err(|_| Mistake::Zone { given: quoted(given), near: near(&name) })
}

/// Compared by the place alone, since people get the continent wrong or leave it out.
fn near(given: &str) -> Vec<&'static str> {
    let place = |name: &str| name.rsplit('/').next().unwrap_or_default().to_lowercase();
    let wanted = place(given);
    let scored = zones().map(|name| (strsim::normalized_damerau_levenshtein(&wanted, &place(name)), name));
    let mut near = Vec::from_iter(scored.filter(|(score, _)| *score >= NEAR_ENOUGH));
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = near.first().map_or(0.0, |(score, _)| *score);
    near.into_iter().take_while(|(score, _)| *score > best - 0.1).take(3).map(|(_, name)| name).collect()
}

pub(super) fn time(given: &str) -> Result<NaiveTime, Mistake> {
    let read = ["%H:%M", "%H:%M:%S"].iter().find_map(|form| NaiveTime::parse_from_str(given.trim(), form).ok());
    // A second of 60 is read as a leap second.
    read.filter(|time| time.nanosecond() == 0).ok_or_else(|| Mistake::Time(quoted(given)))
}

pub(super) fn date(given: &str) -> Result<NaiveDate, Mistake> {
    let read = NaiveDate::parse_from_str(given.trim(), "%Y-%m-%d").ok();
    read.filter(|date| YEARS.contains(&date.year())).ok_or_else(|| Mistake::Date(quoted(given)))
}

pub(super) fn weekdays(given: &[&str]) -> Result<Vec<Weekday>, Mistake> {
    let read = given.iter().map(|day| day.parse().map_err(|_| Mistake::Weekday(quoted(day))));
    let mut days: Vec<Weekday> = read.collect::<Result<_, _>>()?;
    days.sort_by_key(Weekday::num_days_from_monday);
    days.dedup();
    Ok(days)
}

pub(super) fn month_day(given: &str) -> Result<u32, Mistake> {
    given.parse().ok().filter(|day| (1..=31).contains(day)).ok_or_else(|| Mistake::MonthDay(quoted(given)))
}

/// In RFC 3339, or a date and time in the zone.
fn moment(given: &str, zone: Tz) -> Result<Time, Mistake> {
    if let Ok(instant) = DateTime::parse_from_rfc3339(given) {
        return date(&instant.date_naive().to_string()).map(|_| instant.to_utc());
    }
    let (day, hour) = given.split_once([' ', 'T', 't']).ok_or_else(|| Mistake::Moment(quoted(given)))?;
    if hour.contains(|letter: char| letter.is_alphabetic() || "+-".contains(letter)) {
        return Err(Mistake::Moment(quoted(given)));
    }
    let slot = Slot::new(NaiveDateTime::new(date(day)?, time(hour)?), zone);
    if slot.exists { Ok(slot.at) } else { Err(Mistake::Gap { local: quoted(given), zone: zone.name() }) }
}

/// When the clocks next show this time, as a daily schedule would have it.
fn next(given: &str, zone: Tz, now: Time) -> Result<Time, Mistake> {
    let (hour, today) = (time(given)?, now.with_timezone(&zone).date_naive());
    let mut slots = today.iter_days().map(|day| Slot::new(day.and_time(hour), zone));
    slots.find(|slot| slot.exists && slot.at > now).map(|slot| slot.at).ok_or_else(|| Mistake::Past(quoted(given)))
}

/// The one time at which an item starts. It must be still to come.
pub fn start(given: &str, zone: Tz, now: Time) -> Result<Start, Mistake> {
    let text = given.trim();
    let is_time_alone = text.contains(':') && text.chars().all(|letter| letter.is_ascii_digit() || letter == ':');
    let at = if is_time_alone { next(text, zone, now)? } else { moment(text, zone)? };
    if at > now { Ok(Start { at, zone, paused: false }) } else { Err(Mistake::Past(quoted(given))) }
}

/// A span that ends now, the start of a day, or a moment.
pub fn since(given: &str, zone: Tz, now: Time) -> Result<Time, Mistake> {
    let text = given.trim();
    let start_of = |day: NaiveDate| Slot::new(day.into(), zone).at;
    let today = now.with_timezone(&zone).date_naive();
    let day = match text.to_lowercase().as_str() {
        "today" => Some(today),
        "yesterday" => today.pred_opt(),
        other => date(other).ok(),
    };
    let found = day.map(start_of).or_else(|| now.checked_sub_signed(span(text)?)).or_else(|| moment(text, zone).ok());
    found.ok_or_else(|| Mistake::Since(quoted(given)))
}

fn span(text: &str) -> Option<TimeDelta> {
    let (count, unit) = text.split_at(text.find(|letter: char| !letter.is_ascii_digit())?);
    let minutes = match unit.trim().to_lowercase().as_str() {
        "m" | "min" | "minute" | "minutes" => 1,
        "h" | "hour" | "hours" => 60,
        "d" | "day" | "days" => 24 * 60,
        "w" | "week" | "weeks" => 7 * 24 * 60,
        _ => return None,
    };
    TimeDelta::try_minutes(i64::from(count.parse::<u16>().ok()?) * minutes)
}
