use super::prelude::*;

fn causes(job: &Job) -> Vec<Cause> {
    status::needs(&job.item).into_iter().map(|need| need.cause).collect()
}

fn ways(job: &Job, action: u32) -> Vec<Way> {
    status::ways(&job.item, job.action(action))
}

#[test]
fn every_action_that_waits_is_a_need_also_behind_a_stop() {
    let mut job = Job::new().planned(&[READ, READ]);
    job.run(1, waiting());
    job.must(Command::Doubt { action: 2, entry: 1, command: "make deploy".into() });
    job.user(reply(None, "What is going on?"));
    job.decide(ask_human());
    let (asking, cut_off) =
        (Cause::Question { action: Some(1) }, Cause::Uncertain { action: 2, command: "make deploy".into() });
    assert_eq!(causes(&job), [asking.clone(), cut_off.clone(), Cause::Question { action: None }]);
    job.user(Change::Stop);
    assert_eq!(causes(&job), [Cause::Stopped, asking, cut_off]);
    job.user(Change::Cancel);
    assert_eq!((causes(&job), ways(&job, 1)), (vec![], vec![]));
}

#[test]
fn a_failed_action_with_no_attempt_left_is_offered_more_before_a_retry() {
    let mut job = Job::limited(|limits| limits.attempts = 1).planned(&[WRITE]);
    let (write, give_up) = (Way::Reply { action: Some(1) }, Way::Close { action: 1 });
    assert_eq!(ways(&job, 1), [write, give_up]);
    job.run(1, failed());
    assert_eq!(ways(&job, 1), [Way::Extend, give_up]);
    job.user(Change::Extend(limits(|more| more.attempts = Some(1))));
    assert_eq!(ways(&job, 1), [write, Way::Retry { action: 1 }, give_up]);
    job.user(retry(1));
}
