//! Commands that mostly fit the item as it is, so that a sequence gets far, and sometimes do not.

use std::time::Duration;

use fastrand::Rng;

use crate::evidence::{Finding, Ground};
use crate::tests::prelude::*;

fn one_in(rng: &mut Rng, chances: u8) -> bool {
    rng.u8(..chances) == 0
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

pub fn item(rng: &mut Rng) -> NewItem {
    let limits = Limits {
        requests: pick(rng, &[3, 8, 200]),
        tokens: pick(rng, &[2_000, 8_000, 2_000_000]),
        run_requests: pick(rng, &[1, 2, 40]),
        attempts: rng.u64(1..=3),
        failures: rng.u64(1..=3),
    };
    let template = Template {
        criteria: [by_command(CHECK), in_words("It is tidy")].into_iter().filter(|_| rng.bool()).collect(),
        target: target(rng),
        terms: Terms { limits, cache_read_weight: 0.5, overnight: one_in(rng, 3) },
        separate_review: one_in(rng, 4),
        ..new_item().template
    };
    match rng.u8(..8) {
        0 => NewItem { template, start: Some(tomorrow()), ..new_item() },
        _ => {
            NewItem { template, link: after("earlier").filter(|_| one_in(rng, 8)), draft: one_in(rng, 8), ..new_item() }
        }
    }
}

fn target(rng: &mut Rng) -> Target {
    pick(rng, &[Target::WorkspaceFiles, Target::Response, Target::Ask])
}

pub fn next(rng: &mut Rng, item: &Item) -> Command {
    let (duties, in_flight) = (item.duties(), &item.budget.in_flight);
    let ways = status::need(item).map(|need| need.ways).unwrap_or_default();
    match rng.u8(..100) {
        0..10 => Command::User { change: change(rng, item), control: rng.bool().then_some(item.control) },
        10..12 => Command::Recover { fruitless: Vec::from_iter(rng.bool().then(|| action(rng, item))) },
        12..14 => Command::Doubt { action: action(rng, item), entry: rng.u64(1..4), command: "make deploy".into() },
        14..16 => Command::Release { done: !one_in(rng, 3), result: "It adds now.".into() },
        16..20 => inspection(rng, item),
        20 if !item.is_closed() => Command::Record(Fact::Seen(pick(rng, &["one", "two"]).into())),
        21..50 if !in_flight.is_empty() => {
            let charges = [used(rng.u64(..2_000)), Charge::Unreported, Charge::Lost, Charge::Refused, Charge::Unsent];
            Command::Settle { reservation: pick(rng, in_flight).id, charge: pick(rng, &charges) }
        }
        _ if !ways.is_empty() && (duties.is_empty() || one_in(rng, 4)) => {
            Command::User { change: way_out(pick(rng, &ways)), control: None }
        }
        _ if one_in(rng, 40) => Command::Relay { text: "Go on.".into(), action: rng.bool().then(|| action(rng, item)) },
        _ if duties.is_empty() => Command::Release { done: !one_in(rng, 3), result: "It adds now.".into() },
        _ => {
            let duty = pick(rng, &duties);
            in_the_name_of(rng, item, duty)
        }
    }
}

/// What a user does to take it.
pub fn way_out(way: Way) -> Change {
    match way {
        Way::Reschedule => Change::Reschedule(tomorrow()),
        Way::Start => Change::Start,
        Way::Confirm => unreachable!("no item here is drafted by a model"),
        Way::Resume | Way::Settings => Change::Resume,
        Way::Extend => {
            let few = Some(2);
            Change::Extend(LimitChanges { requests: few, tokens: Some(3_000), failures: few, ..Default::default() })
        }
        Way::Reply { action } => reply(action, "Go on."),
        Way::Retry { action } => retry(action),
        Way::Close { action } => close(action),
        Way::Approve | Way::Refresh => Change::Approve { commit: None },
        Way::SkipCi => Change::SkipCi,
        Way::Deliver => Change::Deliver(Target::WorkspaceFiles),
        Way::EditCheck => Change::SetCheck { criterion: Some(1), command: "make check".into() },
        Way::Resolve { action } => Change::Resolve { action },
        Way::DropSource { source } => Change::DropSource { source },
    }
}

/// One of the newest, or one that does not exist.
fn action(rng: &mut Rng, item: &Item) -> u32 {
    let count = item.actions.len() as u32;
    if one_in(rng, 12) { count + 1 } else { rng.u32(count.saturating_sub(2).max(1)..=count.max(1)) }
}

fn change(rng: &mut Rng, item: &Item) -> Change {
    let action = action(rng, item);
    let generation = item.action(action).ok().map(|action| action.generation).filter(|_| rng.bool());
    match rng.u8(..35) {
        0 => Change::Cancel,
        1 => Change::Start,
        2..5 => Change::Stop,
        5..7 => Change::Resume,
        7..14 => reply(None, "Change it, please."),
        14..19 => Change::Reply { text: "Use tabs.".into(), action: Some(action), generation, attachments: Vec::new() },
        19..22 => retry(action),
        22..24 => Change::Close { action, generation },
        24 => Change::Extend(limits(|more| more.attempts = Some(rng.u64(..2)))),
        25..27 => Change::Deliver(target(rng)),
        27 => Change::SetCheck { criterion: rng.bool().then(|| rng.u32(1..3)), command: "make lint".into() },
        28 => Change::Adopt { criterion: rng.u32(1..3), command: None },
        29 => Change::Access(pick(rng, &[Access::Workspace, Access::Full])),
        30 => Change::Resolve { action },
        31 => Change::DropSource { source: action },
        _ => Change::UndoRefinement,
    }
}

fn in_the_name_of(rng: &mut Rng, item: &Item, duty: Duty) -> Command {
    use FaultKind::{Check, Key, Network, Outage, RateLimit, Storage};
    let action = if let Duty::Execute { action, .. } = duty { item.action(action).ok() } else { None };
    match (duty, rng.u8(..100)) {
        (_, 0..4) => Command::Fault {
            duty,
            fault: Fault::new(pick(rng, &[Check, Key, Network, Outage, RateLimit, Storage]), "It failed."),
            retry_after: rng.bool().then_some(Duration::from_hours(1)),
        },
        (_, 4) => Command::Note { duty, text: "For the record.".into() },
        (_, 5) => Command::CoordinatorFailed { duty, reason: "It only talked.".into() },
        (_, 6..8) => Command::RunFailed { duty, reason: "No outcome.".into() },
        (Duty::Await { .. }, _) => Command::Arrive { duty },
        (Duty::Unpark { .. }, _) => Command::Unpark { duty },
        (Duty::Execute { .. }, _) if action.is_some_and(|action| action.running().is_none()) => {
            if let Some(preparation) = action.and_then(|action| prepare(rng, item, action, duty)) {
                return preparation;
            }
            let reviews = action.is_some_and(|action| action.brief.r#type == ActionType::Review);
            Command::Begin { duty, assignment: by(if reviews { "critic" } else { "builder" }) }
        }
        (_, 8..38) => {
            let day = Day { cap: 1_400, spent: 500, ends: item.updated_at + chrono::Duration::hours(1) };
            let day = one_in(rng, 10).then_some(day);
            Command::Reserve { duty, tokens: rng.u64(1..1_500), progressing: rng.bool(), day }
        }
        (Duty::Baseline { .. } | Duty::Coordinate { .. }, 38..50) => {
            Command::Occupy { duty, occupation: Occupation::Deciding }
        }
        (Duty::Baseline { .. }, _) => Command::Baseline { duty, checks: vec![check(CHECK, rng.i32(0..2))] },
        (Duty::Coordinate { .. }, 50..54) => Command::CoordinatorFailed { duty, reason: "It only talked.".into() },
        (Duty::Coordinate { .. }, _) => Command::Decide { seen: Seen::of(item), decision: decision(rng, item) },
        (_, 38..80) if action.is_some_and(|action| !action.inbox.is_empty()) => {
            Command::Hear { duty, letters: rng.usize(1..4) }
        }
        _ => Command::Submit { duty, outcome: outcome(rng, item) },
    }
}

/// What the Agent does with worktrees before a Run begins.
fn prepare(rng: &mut Rng, item: &Item, action: &Action, duty: Duty) -> Option<Command> {
    let sources: Vec<_> = changes::to_merge(item, action).into_iter().map(|(source, _)| source).collect();
    match action.brief.workspace {
        WorkspaceMode::IsolatedWrite if action.worktree.is_none() => Some(isolated(action.number, &sources)),
        WorkspaceMode::Integrate
            if !item.incomplete_sources(action).is_empty() || !sources.is_empty() && rng.bool() =>
        {
            Some(Command::Unmerged { duty, paths: paths(&["calc.py"]) })
        }
        WorkspaceMode::Integrate if !sources.is_empty() => {
            Some(Command::Record(Fact::Integrated { action: action.number }))
        }
        _ => None,
    }
}

fn decision(rng: &mut Rng, item: &Item) -> Decision {
    match rng.u8(..20) {
        0..5 => complete(),
        5..7 => guide(action(rng, item), rng.bool().then_some("Use tabs.")),
        7..10 => {
            let goal = pick(rng, &[None, Some(GOAL), Some("Make add() return")]);
            refine(goal, pick(rng, &[None, Some(&[][..]), Some(&["It is tidy", "It is fast"])]))
        }
        10 => ask_human(),
        11 => answer(),
        12 if item.unfinished().count() < 2 => {
            let next = item.actions.len() as u32 + 1;
            create_actions(vec![brief(APART, &[]), brief(JOIN, &[next])])
        }
        _ if item.unfinished().count() > 2 => answer(),
        _ => {
            let one = |rng: &mut Rng| {
                let sources = Vec::from_iter(one_in(rng, 5).then(|| action(rng, item)));
                brief(pick(rng, &[WRITE, WRITE, READ, REVIEW]), &sources)
            };
            create_actions((0..rng.u8(1..=3)).map(|_| one(rng)).collect())
        }
    }
}

fn outcome(rng: &mut Rng, item: &Item) -> Outcome {
    match rng.u8(..10) {
        0 => return waiting(),
        1 => return retryable(),
        2 => return failed(),
        _ => {}
    }
    let findings = (1..).zip(&item.contract.criteria).filter_map(|(number, criterion)| {
        let code = i32::from(one_in(rng, 5));
        match (rng.u8(..12), criterion.command(None)) {
            (0..3, _) => None,
            (3, _) => Some(ran(number, "true", code)),
            (4, _) | (_, None) => Some(judged(number, code == 0, &[])),
            (_, Some(command)) => Some(ran(number, command, code)),
        }
    });
    let findings: Vec<_> = findings.collect();
    Outcome::Completed(Completion {
        assumptions: Vec::new(),
        response: rng.bool().then(|| "It adds now.".into()),
        files: vec![file("calc.py", if one_in(rng, 6) { "b" } else { "a" })],
        missing: Vec::from_iter(one_in(rng, 8).then(|| "report.md".into())),
        ..claim(&findings)
    })
}

fn inspection(rng: &mut Rng, item: &Item) -> Command {
    let findings = (1..).zip(&item.contract.criteria).filter_map(|(number, criterion)| -> Option<Finding> {
        let is_broken = one_in(rng, 6);
        match (criterion.command(None), criterion.evidence.as_ref().map(|evidence| &evidence.ground)) {
            (Some(command), _) => Some(ran(number, command, i32::from(is_broken))),
            // Now and then the look is of a judgement that has been replaced.
            (_, Some(Ground::Judgement(old))) => {
                Some(judged(number, old.met || is_broken, &["calc.py"][..usize::from(is_broken)]))
            }
            _ => None,
        }
    });
    let (contract, epoch) = (item.contract.revision, item.epoch);
    Command::Inspect { contract, epoch, findings: findings.collect(), vanished: Vec::new() }
}
