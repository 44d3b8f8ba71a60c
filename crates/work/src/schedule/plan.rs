//! The times at which a recurring schedule is due.

use chrono::{Datelike, Days, NaiveDate, NaiveDateTime, NaiveTime, Offset, TimeZone, Weekday};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{MAX_COUNT, Mistake, reading};
use crate::Time;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Every {
    Day,
    /// Monday to Friday, holidays included.
    Weekdays,
    Week,
    Month,
}

/// A plan as a person types it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct NewPlan {
    pub every: Every,
    /// Days of the week such as `mon` or `Monday`, or one day of the month.
    pub on: Option<Vec<String>>,
    /// On the 24-hour clock.
    pub at: String,
    /// By default that of the Agent's machine.
    pub zone: Option<String>,
    /// The first day, as YYYY-MM-DD. By default today.
    pub from: Option<String>,
    /// The last day.
    pub until: Option<String>,
    /// How many items it creates before it ends.
    pub count: Option<i64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub every: Every,
    /// Of a weekly plan, from Monday on.
    #[ts(type = r#"Array<"Mon" | "Tue" | "Wed" | "Thu" | "Fri" | "Sat" | "Sun">"#)]
    pub weekdays: Vec<Weekday>,
    /// Of a monthly plan. A shorter month has it on its last day.
    pub month_day: Option<u32>,
    /// As HH:MM:SS.
    pub at: NaiveTime,
    #[ts(type = "string")]
    pub zone: Tz,
    pub from: NaiveDate,
    pub until: Option<NaiveDate>,
    pub count: Option<u32>,
}

/// One day's time in a plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slot {
    pub local: NaiveDateTime,
    /// Of a time that happens twice, the first. Of one that does not exist, when it would have been.
    pub at: Time,
    /// False if the clocks jump over it.
    pub exists: bool,
}

impl Slot {
    pub(super) fn new(local: NaiveDateTime, zone: Tz) -> Self {
        match zone.from_local_datetime(&local).earliest() {
            Some(at) => Self { local, at: at.to_utc(), exists: true },
            None => {
                let before_the_jump = zone.offset_from_utc_datetime(&(local - Days::new(1))).fix();
                Self { local, at: (local - before_the_jump).and_utc(), exists: false }
            }
        }
    }
}

impl Plan {
    /// `own_zone` is the machine's.
    pub fn read(new: &NewPlan, own_zone: Option<&str>, now: Time) -> Result<Self, Mistake> {
        let zone = reading::zone(new.zone.as_deref(), own_zone)?;
        let on = Vec::from_iter(new.on.iter().flatten().map(|day| day.trim()).filter(|day| !day.is_empty()));
        let (weekdays, month_day) = match (new.every, &on[..]) {
            (Every::Week, []) => return Err(Mistake::NoWeekday),
            (Every::Month, []) => return Err(Mistake::NoMonthDay),
            (Every::Week, days) => (reading::weekdays(days)?, None),
            (Every::Month, days) => (Vec::new(), Some(reading::month_day(&days.join(","))?)),
            (_, []) => (Vec::new(), None),
            _ => return Err(Mistake::NeedlessDays),
        };
        let at = reading::time(&new.at)?;
        let from = new.from.as_deref().map_or(Ok(now.with_timezone(&zone).date_naive()), reading::date)?;
        let until = new.until.as_deref().map(reading::date).transpose()?;
        let in_range = |count| u32::try_from(count).ok().filter(|count| (1..=MAX_COUNT).contains(count));
        let count = new.count.map(|count| in_range(count).ok_or(Mistake::Count(count))).transpose()?;
        match until {
            Some(_) if count.is_some() => Err(Mistake::TwoEnds),
            Some(until) if until < from => {
                Err(Mistake::EndBeforeStart { from: from.to_string(), until: until.to_string() })
            }
            _ => Ok(Self { every: new.every, weekdays, month_day, at, zone, from, until, count }),
        }
    }

    /// A new schedule cannot begin before today.
    pub fn require_fresh(&self, now: Time) -> Result<(), Mistake> {
        let is_past = self.from < now.with_timezone(&self.zone).date_naive();
        if is_past { Err(Mistake::Past(format!("The start, {},", self.from))) } else { Ok(()) }
    }

    /// How many more items it allows after so many, up to `limit`.
    pub fn left(&self, created: u32, limit: u32) -> u32 {
        self.count.map_or(limit, |count| count.saturating_sub(created).min(limit))
    }

    /// In order, up to the last day. The `count` is for whoever counts the items.
    pub fn slots(&self, after: Time) -> impl Iterator<Item = Slot> {
        // No zone is further from UTC than a day, and a skipped time lies no further from its own.
        let first = after.date_naive().checked_sub_days(Days::new(2)).map_or(self.from, |day| day.max(self.from));
        let days = first.iter_days().take_while(|day| self.until.is_none_or(|until| *day <= until));
        let slots = days.filter(|day| self.is_on(*day)).map(|day| Slot::new(day.and_time(self.at), self.zone));
        slots.filter(move |slot| slot.at > after)
    }

    fn is_on(&self, day: NaiveDate) -> bool {
        match self.every {
            Every::Day => true,
            Every::Weekdays => !matches!(day.weekday(), Weekday::Sat | Weekday::Sun),
            Every::Week => self.weekdays.contains(&day.weekday()),
            Every::Month => self.month_day.map(|wanted| wanted.min(day.num_days_in_month().into())) == Some(day.day()),
        }
    }

    /// The next `limit` times at which it is due, with the skipped ones that lie among them.
    pub fn preview(&self, after: Time, limit: u32) -> Vec<Slot> {
        let mut left = limit;
        let is_wanted = |slot: &Slot| {
            let has_room = left > 0;
            left = left.saturating_sub(slot.exists.into());
            has_room
        };
        self.slots(after).take_while(is_wanted).collect()
    }
}

impl From<&Plan> for NewPlan {
    fn from(plan: &Plan) -> Self {
        let days = plan.weekdays.iter().map(Weekday::to_string).chain(plan.month_day.map(|day| day.to_string()));
        Self {
            every: plan.every,
            on: Some(days.collect()),
            at: plan.at.to_string(),
            zone: Some(plan.zone.name().into()),
            from: Some(plan.from.to_string()),
            until: plan.until.map(|until| until.to_string()),
            count: plan.count.map(i64::from),
        }
    }
}
