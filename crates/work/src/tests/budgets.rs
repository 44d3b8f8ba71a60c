use super::prelude::*;
use crate::status::StopReason;

fn stopped_by(reason: StopReason, lifted: bool) -> Option<Cause> {
    Some(Cause::Budget { reason, lifted })
}

fn out_of_requests() -> Job {
    let (mut job, duty) = Job::limited(|limits| limits.requests = 1).running();
    job.request(duty, 100, used(10));
    assert_eq!(job.reserve(duty, 100), None);
    job
}

#[test]
fn a_reservation_counts_in_full_until_it_is_known_what_it_cost() {
    let usage = Usage { input: 10, cache_read: 1_001, cache_write: 20, output: 30 };
    for (charge, requests, tokens) in [
        (Charge::Reported { usage, cost: None }, 1, 161),
        (Charge::Unreported, 1, 5_000),
        (Charge::Lost, 1, 5_000),
        (Charge::Refused, 1, 0),
        (Charge::Unsent, 0, 0),
    ] {
        let (mut job, duty) = Job::new().running();
        let settle = Command::Settle { reservation: job.reserve(duty, 5_000).unwrap(), charge };
        assert_eq!((job.item.budget.requests(), job.item.budget.tokens()), (1, 5_000));
        job.must(settle.clone());
        assert_eq!((job.item.budget.requests(), job.item.budget.tokens()), (requests, tokens), "{charge:?}");
        assert_eq!(job.action(1).runs[0].requests, requests);
        assert_eq!(job.apply(settle), Err(Refusal::Late));
    }
}

#[test]
fn the_coordinator_and_the_actions_are_counted_apart() {
    let priced = |input| Charge::Reported { usage: Usage { input, ..Usage::default() }, cost: Some(0.25) };
    let mut job = Job::new();
    job.request(job.turn(), 100, used(7));
    let (mut job, duty) = job.running();
    [priced(20), used(1), priced(30)].into_iter().for_each(|charge| job.request(duty, 100, charge));
    let parts = [job.item.budget.coordinator, job.item.budget.actions];
    assert_eq!(
        parts.map(|spend| (spend.requests, spend.reported.input, spend.cost)),
        [(1, 7, None), (3, 51, Some(0.5))]
    );
}

#[test]
fn tokens_are_granted_up_to_the_limit_with_those_in_flight() {
    let mut job = Job::limited(|limits| limits.tokens = 1_000).planned(&[READ, READ, READ]);
    let duties = [1, 2, 3].map(|action| job.begin(action));
    let granted = [(0, 600), (1, 400), (2, 1)].map(|(run, tokens)| job.reserve(duties[run], tokens).is_some());
    assert_eq!((granted, job.cause()), ([true, true, false], stopped_by(StopReason::Tokens, false)));
}

#[test]
fn extending_and_resuming_are_two_steps() {
    let mut job = out_of_requests();
    assert_eq!((job.cause(), job.need().ways), (stopped_by(StopReason::Requests, false), vec![Way::Extend]));
    assert!(matches!(job.try_user(Change::Resume), Err(Refusal::Exhausted { .. })));
    job.user(Change::Extend(limits(|more| more.requests = Some(10))));
    assert_eq!((job.cause(), job.need().ways), (stopped_by(StopReason::Requests, true), vec![Way::Resume]));
    assert_eq!((job.item.duties(), status::stop_reason(&job.item)), (vec![], Some(StopReason::Requests)));
    job.user(Change::Resume);
    assert_eq!((job.executing(), job.item.budget.requests(), job.action(1).attempts), (vec![1], 1, 1));
}

#[test]
fn nothing_but_resuming_clears_a_budget_stop() {
    let mut job = out_of_requests();
    for change in
        [Change::Stop, reply(None, "Go on."), reply(Some(1), "Go on."), retry(1), Change::Deliver(Target::Ask)]
    {
        job.user(change);
        assert_eq!((job.cause(), job.item.duties()), (stopped_by(StopReason::Requests, false), vec![]));
    }
}

#[test]
fn resuming_needs_room_for_the_request_that_did_not_fit() {
    let mut job = Job::limited(|limits| limits.tokens = 500);
    assert_eq!(job.reserve(job.turn(), 9_000), None);
    assert_eq!(job.need().text, "The next request may take 9,000 tokens, and the budget has 500 of 500 left.");
    job.user(Change::Extend(limits(|more| more.tokens = Some(8_499))));
    assert!(job.try_user(Change::Resume).is_err());
    job.user(Change::Extend(limits(|more| more.tokens = Some(1))));
    job.user(Change::Resume);
    assert!(job.reserve(job.turn(), 9_000).is_some());
}

#[test]
fn what_is_paid_for_outlives_a_budget_stop_but_asks_for_no_more() {
    let mut job = Job::limited(|limits| limits.tokens = 1_000).planned(&[READ, READ, READ]);
    let [first, second, third] = [1, 2, 3].map(|action| job.begin(action));
    job.reserve(third, 1_001);
    job.submit(first, completed(&[]));
    assert_eq!(job.reserve(second, 1), None);
    assert_eq!(job.actions(), [ActionStatus::Completed, ActionStatus::Ready, ActionStatus::Ready]);
}

fn at_the_limit_of_a_run(overnight: bool, progressing: bool, requests: u64) -> Job {
    let limits = Limits { run_requests: 1, requests, ..Limits::STANDARD };
    let (mut job, duty) =
        Job::with(|new| new.template.terms = Terms { limits, overnight, ..new.template.terms }).running();
    job.request(duty, 100, used(10));
    assert_eq!(job.ask(Command::Reserve { duty, tokens: 100, progressing, day: None }), None);
    job
}

#[test]
fn the_limit_of_a_run_is_resumed_in_a_new_run_without_extending() {
    let mut job = at_the_limit_of_a_run(false, true, 200);
    assert_eq!(job.cause(), stopped_by(StopReason::RunRequests, true));
    job.user(Change::Resume);
    let duty = job.begin(1);
    assert!(job.reserve(duty, 100).is_some());
}

#[test]
fn overnight_a_run_goes_on_only_with_progress_and_inside_the_lifetime_limits() {
    let job = at_the_limit_of_a_run(true, true, 200);
    assert_eq!((job.cause(), job.executing(), job.action(1).attempts), (None, vec![1], 1));
    assert_eq!(at_the_limit_of_a_run(true, false, 200).cause(), stopped_by(StopReason::RunRequests, true));
    assert_eq!(at_the_limit_of_a_run(true, true, 1).cause(), stopped_by(StopReason::Requests, false));
}

#[test]
fn three_failures_of_the_coordinator_stop_the_item_whatever_lies_between() {
    let mut job = Job::new();
    for _ in 0..3 {
        job.decide(answer());
        job.user(reply(None, "Go on."));
        job.must(Command::CoordinatorFailed { duty: job.turn(), reason: "It only talked.".into() });
    }
    assert_eq!(job.cause(), stopped_by(StopReason::Failures, false));
    assert!(job.need().text.ends_with("3 times. It only talked."));
    job.user(Change::Extend(limits(|more| more.failures = Some(1))));
    job.user(Change::Resume);
    assert_eq!(job.item.duties(), [job.turn()]);
}

#[test]
fn an_addition_must_be_positive_and_safe() {
    let mut job = Job::new();
    for tokens in [0, MAX_LIMIT, u64::MAX] {
        let additions = LimitChanges { requests: Some(1), tokens: Some(tokens), ..LimitChanges::default() };
        assert_eq!(job.try_user(Change::Extend(additions)), Err(Refusal::BadLimit { what: "tokens" }));
    }
    assert_eq!(job.try_user(Change::Extend(LimitChanges::default())), Err(Refusal::NothingToExtend));
}

#[test]
fn absurd_usage_stops_the_item_and_overflows_nothing() {
    let usage = Usage { input: u64::MAX, cache_read: u64::MAX, cache_write: u64::MAX, output: u64::MAX };
    let mut job = Job::new();
    job.request(job.turn(), 100, Charge::Reported { usage, cost: None });
    assert_eq!((job.reserve(job.turn(), u64::MAX), job.item.budget.tokens()), (None, MAX_LIMIT));
}

#[test]
fn a_request_that_ends_after_cancelling_is_still_charged() {
    let (mut job, duty) = Job::new().running();
    let reservation = job.reserve(duty, 100).unwrap();
    job.user(Change::Cancel);
    assert!(job.item.is_busy());
    job.must(Command::Settle { reservation, charge: used(40) });
    assert_eq!((job.item.budget.tokens(), job.status(), job.item.is_busy()), (40, Status::Cancelled, false));
}

#[test]
fn the_daily_cap_parks_until_tomorrow_unless_no_day_would_do() {
    let asking = |tokens| {
        let (mut job, duty) = Job::new().running();
        let day = Some(Day { cap: 1_000, spent: 900, ends: noon() + chrono::Duration::hours(12) });
        let granted = job.ask(Command::Reserve { duty, tokens, progressing: false, day }).is_some();
        (granted, job.parked_for(), job.cause())
    };
    assert_eq!(asking(100), (true, None, None));
    assert_eq!(asking(101), (false, Some(12 * 3_600), None));
    assert_eq!(asking(1_001), (false, None, Some(Cause::Fault { kind: FaultKind::Settings })));
}
