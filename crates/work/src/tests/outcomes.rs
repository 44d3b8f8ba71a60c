use super::prelude::*;

#[test]
fn each_outcome_leaves_the_action_where_it_belongs() {
    for (outcome, run, action, wakes) in [
        (completed(&[]), RunStatus::Completed, ActionStatus::Completed, vec![Wake::ActionsEnded]),
        (waiting(), RunStatus::Waiting, ActionStatus::Waiting, vec![]),
        (retryable(), RunStatus::Retryable, ActionStatus::Ready, vec![]),
        (failed(), RunStatus::Failed, ActionStatus::Failed, vec![Wake::ActionFailed(1)]),
    ] {
        let mut job = Job::new().planned(&[WRITE]);
        job.run(1, outcome);
        assert_eq!((job.runs(1), job.actions(), job.wakes()), (vec![run], vec![action], wakes));
    }
}

#[test]
fn the_coordinator_sleeps_until_the_last_action_ends() {
    let mut job = Job::new().planned(&[READ, READ]);
    job.run(2, completed(&[]));
    assert_eq!(job.wakes(), []);
    job.user(close(1));
    assert_eq!(job.wakes(), [Wake::ActionsEnded]);
}

#[test]
fn a_run_that_gives_no_outcome_fails_its_action() {
    let (mut job, duty) = Job::new().running();
    job.must(Command::RunFailed { duty, reason: "It made no progress.".into() });
    assert_eq!((job.actions(), job.wakes()), (vec![ActionStatus::Failed], vec![Wake::ActionFailed(1)]));
    assert_eq!(job.action(1).runs[0].summary.as_deref(), Some("It made no progress."));
}

#[test]
fn an_outcome_without_its_words_is_refused() {
    let (mut job, duty) = Job::new().running();
    for (outcome, what) in [
        (Outcome::Failed { summary: " ".into() }, "summary"),
        (Outcome::Waiting { summary: "Unsure.".into(), question: String::new() }, "question"),
    ] {
        assert_eq!(job.apply(Command::Submit { duty, outcome }), Err(Refusal::Empty { what }));
    }
}

fn out_of_attempts() -> Job {
    let mut job = Job::new().planned(&[WRITE]);
    (0..3).for_each(|_| job.run(1, retryable()));
    job
}

#[test]
fn the_third_retryable_outcome_fails_the_action() {
    let job = out_of_attempts();
    assert_eq!((job.runs(1), job.actions()), (vec![RunStatus::Retryable; 3], vec![ActionStatus::Failed]));
    assert_eq!(job.wakes(), [Wake::ActionFailed(1)]);
}

#[test]
fn nobody_reopens_an_action_past_its_attempts_until_the_user_adds_one() {
    let mut job = out_of_attempts();
    let refused = Err(Refusal::NoAttemptsLeft { number: 1, limit: 3 });
    assert_eq!(job.try_user(retry(1)), refused);
    assert_eq!(job.try_user(reply(Some(1), "Once more.")), refused);
    assert_eq!(job.try_decide(guide(1, Some("Once more."))), refused);
    job.user(Change::Extend(limits(|more| more.attempts = Some(1))));
    job.user(retry(1));
    assert_eq!((job.executing(), job.action(1).attempts), (vec![1], 4));
}

#[test]
fn questions_take_no_attempt() {
    let mut job = Job::limited(|limits| limits.attempts = 1).planned(&[WRITE]);
    for _ in 0..5 {
        job.run(1, waiting());
        job.user(reply(Some(1), "Blue."));
    }
    assert_eq!((job.executing(), job.action(1).attempts), (vec![1], 1));
}

#[test]
fn retrying_a_failed_action_calls_off_the_turn_about_its_failure() {
    let mut job = Job::new().planned(&[WRITE]);
    job.run(1, failed());
    let (seen, turn) = (job.occupy(), job.turn());
    job.user(retry(1));
    assert_eq!(job.effects, [Effect::Abort(turn), Effect::Start(job.duty(1))]);
    assert_eq!(job.apply(Command::Decide { seen, decision: plan(&[WRITE]) }), Err(Refusal::Late));
}

#[test]
fn a_running_action_is_not_retried() {
    assert_eq!(Job::new().running().0.try_user(retry(1)), Err(Refusal::StillRunning { number: 1 }));
}

#[test]
fn a_refused_claim_can_be_mended_in_the_same_run() {
    let (mut job, duty) = Job::checked(&[]).running();
    job.submit(duty, completed(&[ran(1, CHECK, 1)]));
    assert_eq!((job.runs(1), job.action(1).runs[0].refusals), (vec![RunStatus::Running], 1));
    job.submit(duty, completed(&[ran(1, CHECK, 0)]));
    job.decide(complete());
    assert_eq!((job.runs(1), job.status()), (vec![RunStatus::Completed], Status::Done));
}

#[test]
fn the_third_refused_claim_fails_the_run_and_says_why() {
    let missing = Outcome::Completed(Completion { missing: vec!["report.md".into()], ..claim(&[]) });
    for (outcome, why) in [(completed(&[ran(1, CHECK, 1)]), "add is wrong"), (missing, "report.md")] {
        let (mut job, duty) = Job::checked(&[]).running();
        (0..3).for_each(|_| job.submit(duty, outcome.clone()));
        assert_eq!((job.runs(1), job.actions()), (vec![RunStatus::Failed], vec![ActionStatus::Failed]));
        assert!(job.action(1).runs[0].summary.as_ref().unwrap().contains(why));
    }
}

#[test]
fn a_failing_check_that_was_not_claimed_refuses_nothing() {
    let mut job = Job::checked(&[]).planned(&[WRITE]);
    job.run(1, Outcome::Completed(Completion { claimed: Vec::new(), ..claim(&[ran(1, CHECK, 1)]) }));
    assert_eq!(job.actions(), [ActionStatus::Completed]);
    assert!(job.gaps().contains("add is wrong"));
}
