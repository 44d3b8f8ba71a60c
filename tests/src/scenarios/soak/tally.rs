//! What a soak has exercised, and whether that is enough.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Mutex;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Count {
    Kills,
    KillsAtStart,
    KillsInARun,
    Items,
    Applied,
    Schedules,
    Sessions,
    Commands,
    Changes,
    Unanswered,
    MadeUnanswered,
    Messages,
    Stops,
    Doubts,
    OutOfAttempts,
    OtherNeeds,
    Replies,
    RateLimits,
    Overloads,
    CutStreams,
}

/// Each with its words and, if it is required, the number of kills for which there must be one.
const LINES: [(Count, &str, Option<u64>); 20] = [
    (Count::Kills, "kills", Some(1)),
    (Count::KillsAtStart, "kills before the Agent answered", Some(25)),
    (Count::KillsInARun, "kills that hit a running Run", Some(5)),
    (Count::Items, "items done", Some(12)),
    (Count::Applied, "isolated items applied", Some(100)),
    (Count::Schedules, "items that a schedule made", Some(100)),
    (Count::Sessions, "Sessions", Some(100)),
    (Count::Commands, "commands that ran, each once", Some(5)),
    (Count::Changes, "changes sent", Some(2)),
    (Count::Unanswered, "changes whose answer a kill cut off", Some(50)),
    (Count::MadeUnanswered, "of these, made all the same", None),
    (Count::Messages, "messages from a person", Some(5)),
    (Count::Stops, "stops", Some(100)),
    (Count::Doubts, "commands in doubt, which a person let go on", Some(25)),
    (Count::OutOfAttempts, "Actions that a person gave more attempts", None),
    (Count::OtherNeeds, "other needs of a person", None),
    (Count::Replies, "whole replies from the model", Some(1)),
    (Count::RateLimits, "answers of 429", Some(25)),
    (Count::Overloads, "answers of 529", Some(25)),
    (Count::CutStreams, "cut streams", Some(25)),
];

#[derive(Default)]
pub struct Tally(Mutex<BTreeMap<Count, u64>>);

impl Tally {
    pub fn add(&self, count: Count, more: u64) {
        *self.0.lock().unwrap().entry(count).or_default() += more;
    }

    pub fn get(&self, count: Count) -> u64 {
        self.0.lock().unwrap().get(&count).copied().unwrap_or_default()
    }

    /// What a soak of so many kills has too little of.
    pub fn lacks(&self, kills: u64) -> Vec<&'static str> {
        let is_short = |count, per: u64| self.get(count) < kills.div_ceil(per);
        LINES.iter().filter(|(count, _, per)| per.is_some_and(|per| is_short(*count, per))).map(|it| it.1).collect()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        LINES.iter().try_for_each(|(count, words, _)| writeln!(out, "{:>7} {words}", self.get(*count)))
    }
}
