//! What can be wrong with a time or a plan as it was typed.

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Mistake {
    #[error("There is no time zone called \"{given}\". {}", offer(near))]
    Zone { given: String, near: Vec<&'static str> },
    #[error("This machine's time zone is not known. Name one, such as Europe/Berlin.")]
    NoZone,
    #[error("\"{0}\" is not a time of day. Write it on the 24-hour clock, from 00:00 to 23:59.")]
    Time(String),
    #[error("\"{0}\" is not a date from 2000 to 2099. Write it as YYYY-MM-DD.")]
    Date(String),
    #[error(
        "\"{0}\" is not a date and time. Write it as 09:00, as 2027-03-01 09:00, or in RFC 3339 as 2027-03-01T09:00:00Z."
    )]
    Moment(String),
    #[error("\"{0}\" does not say since when. Write a span such as 90m, 12h or 3d, a date, or a date and time.")]
    Since(String),
    #[error("\"{0}\" is not a day of the week. Write it as mon or monday.")]
    Weekday(String),
    #[error("\"{0}\" is not a day of the month. Write one number from 1 to 31.")]
    MonthDay(String),
    #[error("A weekly schedule needs its days, such as mon,thu.")]
    NoWeekday,
    #[error("A monthly schedule needs its day, from 1 to 31.")]
    NoMonthDay,
    #[error("Only a weekly or a monthly schedule takes days. Leave them out, or repeat every week.")]
    NeedlessDays,
    #[error("The count is {0}, and a schedule can end after 1 to 1,000 items. Leave it out to repeat for good.")]
    Count(i64),
    #[error("A preview shows 1 to 1,000 times, and not {0}.")]
    PreviewCount(i64),
    #[error("A schedule ends on a date or after a count of items. Give one of the two.")]
    TwoEnds,
    #[error("The end, {until}, is before the start, {from}. Choose a later end.")]
    EndBeforeStart { from: String, until: String },
    #[error("{0} is in the past. Choose a time that is still to come.")]
    Past(String),
    #[error("The plan ends before it is next due. Choose a later end, or a higher count.")]
    NeverDue,
    #[error("{local} does not exist in {zone}: the clocks jump over it. Choose another time.")]
    Gap { local: String, zone: &'static str },
}

fn offer(near: &[&str]) -> String {
    match near {
        [] => "Write its IANA name, such as Europe/Berlin.".into(),
        near => format!("Did you mean {}?", near.join(" or ")),
    }
}
