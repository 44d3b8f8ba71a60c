use super::prelude::*;

/// A Run whose model has answered once.
fn answered() -> (Job, Duty) {
    let (mut job, duty) = Job::new().running();
    job.request(duty, 100, used(10));
    (job, duty)
}

/// In seconds: each wait, as the same fault comes up to ten times in a row.
fn waits(kind: FaultKind) -> Vec<i64> {
    let (mut job, mut duty) = answered();
    let wait = std::iter::from_fn(|| {
        job.fault(duty, kind, None);
        let seconds = job.parked_for()?;
        job.unpark();
        duty = job.begin(1);
        Some(seconds)
    });
    wait.take(10).collect()
}

#[test]
fn a_fault_that_will_not_pass_asks_a_person_at_once() {
    let in_settings = &[Way::Settings, Way::Resume][..];
    for (kind, ways) in
        [(FaultKind::Key, in_settings), (FaultKind::Billing, in_settings), (FaultKind::Workspace, &[Way::Resume])]
    {
        let (mut job, duty) = answered();
        job.fault(duty, kind, Some(5));
        assert_eq!((job.cause(), &job.need().ways[..]), (Some(Cause::Fault { kind }), ways));
        assert_eq!(job.item.duties(), []);
        job.user(Change::Resume);
        assert_eq!((job.executing(), job.action(1).attempts), (vec![1], 1));
    }
}

#[test]
fn a_fault_is_no_failure_of_the_coordinator() {
    let mut job = Job::new();
    job.occupy();
    job.fault(job.turn(), FaultKind::Key, None);
    job.user(Change::Resume);
    assert_eq!((job.item.duties(), job.item.budget.failures), (vec![job.turn()], 0));
}

#[test]
fn a_long_rate_limit_frees_the_slot_and_the_same_run_goes_on_by_itself() {
    let (mut job, duty) = answered();
    job.fault(duty, FaultKind::RateLimit, Some(86_400));
    let tomorrow = Duty::Unpark { at: noon() + chrono::Duration::days(1) };
    assert_eq!((job.cause(), &job.effects[..]), (None, &[Effect::Abort(duty), Effect::Start(tomorrow)][..]));
    job.unpark();
    job.begin(1);
    assert_eq!((job.runs(1), job.action(1).runs[0].requests), (vec![RunStatus::Running], 1));
}

#[test]
fn a_parked_run_does_not_go_on_under_another_assignment() {
    let (mut job, duty) = answered();
    job.fault(duty, FaultKind::Network, None);
    job.unpark();
    job.begin_as(1, "other");
    assert_eq!(job.runs(1), [RunStatus::Interrupted, RunStatus::Running]);
}

#[test]
fn a_failing_provider_is_given_up_on_but_a_lost_network_is_waited_out() {
    assert_eq!(waits(FaultKind::Outage), [30, 60, 120, 240, 480, 600]);
    assert_eq!(waits(FaultKind::RateLimit), [30, 60, 120, 240, 480, 600]);
    assert_eq!(waits(FaultKind::Network), [30, 60, 120, 240, 480, 600, 600, 600, 600, 600]);
}

#[test]
fn an_answer_starts_the_backoff_afresh() {
    let (mut job, duty) = answered();
    job.fault(duty, FaultKind::Outage, None);
    job.unpark();
    let duty = job.begin(1);
    job.request(duty, 100, used(10));
    job.fault(duty, FaultKind::Outage, None);
    assert_eq!(job.parked_for(), Some(30));
}

#[test]
fn an_absurd_wait_is_cut_to_a_week() {
    let (mut job, duty) = answered();
    job.fault(duty, FaultKind::RateLimit, Some(u64::MAX));
    assert_eq!(job.parked_for(), Some(7 * 86_400));
}

#[test]
fn an_endpoint_that_never_answered_is_reported_and_not_waited_for() {
    let mut job = Job::new();
    job.fault(job.turn(), FaultKind::Network, None);
    assert_eq!((job.cause(), job.parked_for()), (Some(Cause::Fault { kind: FaultKind::Network }), None));
}

#[test]
fn of_two_waits_the_longer_stands() {
    let mut job = Job::new().planned(&[READ, READ]);
    let [first, second] = [1, 2].map(|action| job.begin(action));
    job.fault(first, FaultKind::RateLimit, Some(900));
    job.fault(second, FaultKind::RateLimit, Some(100));
    assert_eq!(job.parked_for(), Some(900));
}

#[test]
fn the_user_can_end_a_wait_early() {
    for (change, executing) in [(Change::Resume, vec![1]), (retry(1), vec![1]), (Change::Stop, vec![])] {
        let (mut job, duty) = answered();
        job.fault(duty, FaultKind::RateLimit, Some(86_400));
        job.user(change);
        assert_eq!((job.parked_for(), job.executing(), job.action(1).runs[0].parked), (None, executing, false));
    }
}

#[test]
fn the_run_of_a_closed_action_is_not_shown_as_parked() {
    let (mut job, duty) = answered();
    job.fault(duty, FaultKind::Network, None);
    job.user(close(1));
    assert!(!job.action(1).runs[0].parked);
}

#[test]
fn a_full_disk_stops_every_run() {
    let mut job = Job::new().planned(&[READ, READ]);
    let [first, _] = [1, 2].map(|action| job.begin(action));
    job.fault(first, FaultKind::Storage, None);
    assert_eq!((job.item.duties(), job.actions()), (vec![], vec![ActionStatus::Ready; 2]));
}
