use super::prelude::*;

fn crash(job: &mut Job, fruitless: &[u32]) {
    job.must(Command::Recover { fruitless: fruitless.into() });
}

fn doubt(entry: u64) -> Command {
    Command::Doubt { action: 1, entry, command: "make deploy".into() }
}

fn cut_off() -> Job {
    let mut job = Job::new().planned(&[READ, READ]);
    job.begin(1);
    crash(&mut job, &[]);
    job.must(doubt(4));
    job
}

#[test]
fn after_a_crash_the_work_goes_on_and_the_lost_request_is_paid_for() {
    let (mut job, duty) = Job::new().running();
    job.reserve(duty, 5_000);
    crash(&mut job, &[]);
    assert_eq!((job.runs(1), job.executing(), job.action(1).attempts), (vec![RunStatus::Interrupted], vec![1], 1));
    let budget = &job.item.budget;
    assert_eq!((budget.requests(), budget.actions.unknown, budget.reserved()), (1, 5_000, 0));
}

#[test]
fn a_turn_or_a_baseline_that_a_crash_cut_off_is_taken_again() {
    let mut job = Job::new();
    job.occupy();
    crash(&mut job, &[]);
    assert_eq!((job.status(), job.item.duties(), job.item.budget.failures), (Status::Ready, vec![job.turn()], 0));

    let mut job = Job::with(|new| new.template.criteria = vec![by_command(CHECK)]);
    job.must(Command::Occupy { duty: job.item.duties()[0], occupation: Occupation::Baseline });
    crash(&mut job, &[]);
    assert!(matches!(job.item.duties()[..], [Duty::Baseline { .. }]));
}

#[test]
fn a_crash_disturbs_neither_a_question_nor_a_wait_nor_a_stop() {
    let ends: [fn(&mut Job, Duty); 3] = [
        |job, duty| job.submit(duty, waiting()),
        |job, duty| job.fault(duty, FaultKind::RateLimit, Some(900)),
        |job, _| job.user(Change::Stop),
    ];
    for end in ends {
        let (mut job, duty) = Job::new().running();
        end(&mut job, duty);
        let before = (job.cause(), job.item.duties(), job.item.actions.clone());
        crash(&mut job, &[1]);
        assert_eq!((job.cause(), job.item.duties(), job.item.actions), before);
    }
}

#[test]
fn a_run_that_keeps_taking_the_agent_down_runs_out_of_attempts() {
    let mut job = Job::new().planned(&[WRITE]);
    for _ in 0..3 {
        job.begin(1);
        crash(&mut job, &[1, 1, 7]);
    }
    assert_eq!((job.actions(), job.wakes()), (vec![ActionStatus::Failed], vec![Wake::ActionFailed(1)]));
}

#[test]
fn a_command_that_was_cut_off_is_named_and_asked_about_once() {
    let mut job = cut_off();
    assert_eq!(job.cause(), Some(Cause::Uncertain { action: 1, command: "make deploy".into() }));
    assert!(job.need().text.ends_with("make deploy"));
    assert_eq!(job.executing(), [2]);
    job.user(reply(Some(1), "It ran. Go on."));
    assert_eq!((job.apply(doubt(4)), job.executing()), (Err(Refusal::Late), vec![1, 2]));
    job.must(doubt(9));
}

#[test]
fn the_coordinator_settles_a_cut_off_command_only_on_the_users_word() {
    let mut job = cut_off();
    job.run(2, failed());
    for instruction in [Some("Just go on."), None] {
        assert_eq!(job.try_decide(guide(1, instruction)), Err(Refusal::NeedsPerson { number: 1 }));
    }
    job.user(reply(None, "It ran. Let it go on."));
    job.decide(guide(1, Some("It ran.")));
    assert_eq!(job.executing(), [1]);
}
