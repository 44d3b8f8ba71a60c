//! How numbers, times and states are written.

use std::time::Duration;

use api::BudgetView;
use chrono::Local;
use serde::Serialize;
use work::status::Status;
pub use work::text::actions;
use work::text::{grouped, word};
use work::{Limits, Time, Usage};

use crate::page::{Span, accent, bad, dim, good, plain, warn};

pub fn spoken(variant: &impl Serialize) -> String {
    word(variant).replace('_', " ")
}

pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// The start of a tree hash.
pub fn checkpoint(hash: &str) -> &str {
    hash.get(..12).unwrap_or(hash)
}

pub fn dotted(parts: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(parts).join(" · ")
}

pub fn status(status: Status) -> Span {
    let words = spoken(&status);
    match status {
        Status::Draft | Status::Scheduled => plain(words),
        Status::Ready | Status::Running => accent(words),
        Status::Waiting => warn(words),
        Status::NeedsAttention => bad(words),
        Status::Done => good(words),
        Status::Cancelled => dim(words),
    }
}

pub fn duration(millis: u64) -> String {
    match millis / 1000 {
        0 => format!("{millis} ms"),
        1..60 => format!("{}.{} s", millis / 1000, millis % 1000 / 100),
        seconds @ 60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds % 3600 / 60),
    }
}

pub fn stopwatch(elapsed: Duration) -> String {
    match elapsed.as_secs() {
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3600, seconds % 3600 / 60, seconds % 60),
    }
}

pub fn ago(then: Time, now: Time) -> String {
    match (now - then).num_minutes() {
        ..1 => "just now".into(),
        minutes @ 1..60 => format!("{minutes} min ago"),
        minutes @ 60..2880 => format!("{} h ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

/// In the user's time zone.
pub fn moment(time: Time) -> String {
    time.with_timezone(&Local).format("%Y-%m-%d %H:%M:%S").to_string()
}

pub fn size(bytes: u64) -> String {
    match bytes {
        ..1024 => counted(bytes, "byte"),
        1024..1_048_576 => format!("{} KiB", bytes / 1024),
        _ => format!("{:.1} MiB", bytes as f64 / 1_048_576.0),
    }
}

pub fn tokens(usage: Usage) -> String {
    let fresh = counted(usage.input + usage.cache_write + usage.output, "token");
    if usage.cache_read == 0 { fresh } else { format!("{fresh} and {} from cache", grouped(usage.cache_read)) }
}

/// Without what is only held for requests in flight, so that the figure never falls.
pub fn spent(budget: &BudgetView) -> String {
    let tokens = counted(budget.tokens.used.saturating_sub(budget.reserved), "token");
    dotted([counted(budget.requests.used, "request"), tokens].into_iter().chain(cost(budget)))
}

pub fn cost(budget: &BudgetView) -> Option<String> {
    budget.cost.map(dollars)
}

pub fn dollars(cost: f64) -> String {
    if cost < 0.01 { "under $0.01".into() } else { format!("about ${cost:.2}") }
}

pub fn limits(limits: Limits) -> String {
    let Limits { requests, tokens, run_requests, attempts, failures } = limits;
    [
        counted(requests, "request"),
        counted(tokens, "token"),
        format!("{} a Run", counted(run_requests, "request")),
        format!("{} an Action", counted(attempts, "attempt")),
        counted(failures, "Coordinator failure"),
    ]
    .join(", ")
}

/// The first lines of a text, and a count of the others.
pub fn head(text: &str, most: usize) -> String {
    let lines = Vec::from_iter(text.trim().lines());
    match lines.split_at_checked(most) {
        Some((shown, left)) if left.len() > 1 => format!("{}\n… {} more lines", shown.join("\n"), left.len()),
        _ => lines.join("\n"),
    }
}

/// The last lines, where a failing command usually gives its verdict.
pub fn tail(text: &str, most: usize) -> String {
    let lines = Vec::from_iter(text.trim().lines());
    match lines.split_at(lines.len().saturating_sub(most)) {
        (left, shown) if left.len() > 1 => format!("… {} earlier lines\n{}", left.len(), shown.join("\n")),
        _ => lines.join("\n"),
    }
}
