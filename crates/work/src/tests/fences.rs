use super::prelude::*;

/// All that a Run can send.
fn output_of(duty: Duty) -> [Command; 7] {
    [
        Command::Begin { duty, assignment: by("builder") },
        Command::Hear { duty, letters: 1 },
        Command::Submit { duty, outcome: completed(&[judged(1, true, &[])]) },
        Command::RunFailed { duty, reason: "No outcome.".into() },
        Command::Reserve { duty, tokens: 1, progressing: true, day: None },
        Command::Fault { duty, fault: Fault::new(FaultKind::Key, "Refused."), retry_after: None },
        Command::Note { duty, text: "Still here.".into() },
    ]
}

#[track_caller]
fn assert_fenced_out_by(end: impl FnOnce(&mut Job, Duty)) {
    let (mut job, duty) = Job::new().running();
    end(&mut job, duty);
    for command in output_of(duty) {
        assert_eq!(job.apply(command.clone()), Err(Refusal::Late), "{command:?}");
    }
}

#[test]
fn output_that_comes_after_a_run_has_ended_changes_nothing() {
    assert_fenced_out_by(|job, _| job.user(Change::Stop));
    assert_fenced_out_by(|job, _| job.user(Change::Cancel));
    assert_fenced_out_by(|job, _| job.user(close(1)));
    assert_fenced_out_by(|job, duty| job.submit(duty, completed(&[])));
    assert_fenced_out_by(|job, _| job.must(Command::Recover { fruitless: Vec::new() }));
}

#[test]
fn an_earlier_run_cannot_speak_for_a_later_one() {
    assert_fenced_out_by(|job, duty| {
        job.submit(duty, retryable());
        job.begin(1);
    });
    assert_fenced_out_by(|job, _| {
        job.user(Change::Stop);
        job.user(Change::Resume);
        job.begin(1);
    });
}

#[test]
fn a_generation_has_one_run_and_no_outcome_before_it() {
    let mut job = Job::new().planned(&[WRITE]);
    let duty = job.duty(1);
    assert_eq!(job.apply(Command::Submit { duty, outcome: failed() }), Err(Refusal::Late));
    job.begin(1);
    assert_eq!(job.apply(Command::Begin { duty, assignment: by("other") }), Err(Refusal::Late));
}

#[test]
fn a_decision_is_applied_once() {
    let mut job = Job::new();
    let decide = Command::Decide { seen: job.occupy(), decision: plan(&[WRITE]) };
    job.must(decide.clone());
    job.user(reply(None, "How is it going?"));
    assert_eq!(job.apply(decide), Err(Refusal::Late));
}

/// The Coordinator is woken while Actions 1 and 2 run, and `meanwhile` happens before it has decided.
fn decided_after(meanwhile: impl FnOnce(&mut Job), decision: Decision) -> Result<(), Refusal> {
    let mut job = Job::new().planned(&[READ, READ]);
    job.begin(1);
    job.begin(2);
    job.user(reply(None, "How is it going?"));
    let seen = job.occupy();
    meanwhile(&mut job);
    let result = job.apply(Command::Decide { seen, decision });
    if result.is_err() {
        assert!(job.item.duties().contains(&job.turn()), "it is asked again");
        assert_eq!(job.item.budget.failures, 0);
    }
    result
}

#[test]
fn a_decision_is_stale_once_the_user_has_written_or_changed_the_contract() {
    assert_eq!(decided_after(|job| job.user(reply(None, "No, wait.")), answer()), Err(Refusal::Stale));
    assert_eq!(decided_after(|job| job.user(Change::Deliver(Target::Response)), answer()), Err(Refusal::Stale));
}

#[test]
fn a_decision_is_stale_only_for_the_actions_that_it_names() {
    let first_waits = |job: &mut Job| job.submit(job.duty(1), waiting());
    assert_eq!(decided_after(first_waits, guide(1, None)), Err(Refusal::Stale));
    assert_eq!(decided_after(first_waits, create_actions(vec![brief(READ, &[1])])), Err(Refusal::Stale));
    assert_eq!(decided_after(first_waits, guide(2, None)), Ok(()));
}

#[test]
fn an_item_is_not_completed_over_a_failure_that_the_coordinator_has_not_seen() {
    let both_end = |job: &mut Job| {
        job.submit(job.duty(1), completed(&[judged(1, true, &[])]));
        job.submit(job.duty(2), failed());
    };
    assert_eq!(decided_after(both_end, complete()), Err(Refusal::Stale));
}

#[test]
fn what_happens_during_a_turn_earns_another() {
    let (mut job, duty) = Job::new().running();
    job.user(reply(None, "How is it going?"));
    let seen = job.occupy();
    job.submit(duty, failed());
    job.must(Command::Decide { seen, decision: answer() });
    assert_eq!(job.wakes(), [Wake::ActionFailed(1)]);
}

#[test]
fn a_users_change_outlives_the_steps_of_a_run_but_not_another_change() {
    let (mut job, duty) = Job::new().running();
    let extend = Change::Extend(limits(|more| more.requests = Some(5)));
    let extend = Command::User { change: extend, control: Some(job.item.control) };
    job.request(duty, 100, used(10));
    job.must(extend.clone());
    assert_eq!(job.apply(extend), Err(Refusal::Stale));
    assert_eq!(job.item.budget.terms.limits.requests, 205);
}

#[test]
fn an_answer_to_an_earlier_question_is_not_taken_for_the_present_one() {
    let mut job = Job::new().planned(&[WRITE]);
    job.run(1, waiting());
    let generation = Some(job.action(1).generation);
    let blue = Change::Reply { text: "Blue".into(), action: Some(1), generation, attachments: Vec::new() };
    job.user(blue.clone());
    job.run(1, waiting());
    assert_eq!(job.try_user(blue), Err(Refusal::Stale));
    assert_eq!(job.try_user(Change::Close { action: 1, generation }), Err(Refusal::Stale));
}
