//! Seeded sequences of commands, some of them late, doubled or out of order. A failure prints its seed and commands.

mod commands;
mod invariants;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use fastrand::Rng;

use super::prelude::*;

const SEEDS: u64 = 250;
const STEPS: usize = 150;
/// A closed item is sent this many more commands, to see that it stays closed.
const STEPS_WHEN_CLOSED: usize = 10;

/// Without these the invariants would hold for want of trying.
const MUST_REACH: &[&str] = &[
    "item done",
    "item cancelled",
    "item scheduled",
    "item parked",
    "need draft",
    "need stopped",
    "need fault",
    "need question",
    "need uncertain",
    "need delivery",
    "need idle",
    "stop requests",
    "stop tokens",
    "stop run_requests",
    "stop failures",
    "action failed",
    "action closed",
    "action superseded",
    "run retryable",
    "run interrupted",
    "done proven",
    "done checked",
    "done attested",
    "refined",
    "delayed and applied",
    "refused Late",
    "refused Stale",
    "refused Incomplete",
    "refused Exhausted",
    "refused NoAttemptsLeft",
    "refused NotAskedToRefine",
    "refused Unheard",
];

#[test]
fn no_sequence_of_commands_breaks_an_invariant() {
    let mut reached = BTreeMap::<String, u64>::new();
    for seed in 0..SEEDS {
        let mut applied = Vec::new();
        let mut marks = catch_unwind(AssertUnwindSafe(|| play(seed, &mut applied))).unwrap_or_else(|panic| {
            applied.iter().for_each(|command| println!("{command:?}"));
            println!("Seed {seed} broke an invariant with the last of these commands.");
            resume_unwind(panic)
        });
        marks.sort();
        marks.dedup();
        marks.into_iter().for_each(|mark| *reached.entry(mark).or_default() += 1);
    }
    println!("Sequences that reached each state: {reached:#?}");
    let rare: Vec<_> = MUST_REACH.iter().filter(|mark| reached.get(**mark).is_none_or(|count| *count < 3)).collect();
    assert!(rare.is_empty(), "too few sequences reached {rare:?}");
}

/// Returns what the sequence reached.
fn play(seed: u64, applied: &mut Vec<Command>) -> Vec<String> {
    let rng = &mut Rng::with_seed(seed);
    let mut item = create(commands::item(rng), noon()).unwrap().item;
    let mut referee = invariants::Referee::of(&item);
    let (mut delayed, mut marks, mut left) = (Vec::<Command>::new(), marks_of(&item), STEPS);
    while left > 0 {
        left = if item.is_closed() { left.min(STEPS_WHEN_CLOSED) } else { left } - 1;
        let is_delayed = !delayed.is_empty() && rng.u8(..5) == 0;
        let command = if is_delayed { delayed.remove(rng.usize(..delayed.len())) } else { commands::next(rng, &item) };
        let fate = rng.u8(..10);
        if fate < 2 {
            // It comes later: instead of now, or as well.
            delayed.push(command.clone());
            if fate == 0 {
                continue;
            }
        }
        let now = item.updated_at + chrono::Duration::seconds(rng.i64(-5..60));
        match apply(&item, command.clone(), now) {
            Ok(next) => {
                applied.push(command.clone());
                referee.judge(&item, &command, &next);
                item = next.item;
                marks.extend(marks_of(&item));
                marks.extend(is_delayed.then(|| "delayed and applied".into()));
            }
            Err(refusal) => {
                let name: String = format!("{refusal:?}").chars().take_while(char::is_ascii_alphabetic).collect();
                marks.push(format!("refused {name}"));
            }
        }
    }
    marks
}

fn marks_of(item: &Item) -> Vec<String> {
    let mut marks = vec![format!("item {}", text::word(&status::status(item)))];
    marks.extend(item.parked.as_ref().map(|_| "item parked".into()));
    marks.extend(item.contract.replaced.as_ref().map(|_| "refined".into()));
    marks.extend(status::stop_reason(item).map(|reason| format!("stop {}", text::word(&reason))));
    let cause = status::need(item).map(|need| serde_json::to_value(need.cause).unwrap());
    marks.extend(cause.map(|cause| format!("need {}", cause["type"].as_str().unwrap())));
    for action in &item.actions {
        marks.push(format!("action {}", text::word(&action.status)));
        marks.extend(action.runs.last().map(|run| format!("run {}", text::word(&run.status))));
    }
    if item.phase == Phase::Done {
        let bases = evidence::progress(item).criteria.into_iter().filter_map(|standing| standing.basis);
        marks.extend(bases.map(|basis| format!("done {}", text::word(&basis))));
    }
    marks
}
