use super::prelude::*;

#[test]
fn readers_run_side_by_side_and_a_writer_runs_alone() {
    let mut job = Job::new().planned(&[READ, READ, WRITE, WRITE, READ]);
    let mut rounds = Vec::new();
    while !job.executing().is_empty() {
        rounds.push(job.executing());
        job.executing().into_iter().for_each(|action| job.run(action, completed(&[])));
    }
    assert_eq!(rounds, [vec![1, 2], vec![3], vec![4], vec![5]]);
}

#[test]
fn a_reader_waits_for_its_sources() {
    let mut job = Job::new();
    job.decide(create_actions(vec![brief(READ, &[]), brief(READ, &[1]), brief(READ, &[])]));
    assert_eq!(job.executing(), [1, 3]);
}

#[test]
fn after_a_failure_the_rest_of_the_plan_waits_for_the_coordinator() {
    let mut job = Job::new().planned(&[WRITE, WRITE]);
    job.run(1, failed());
    assert_eq!(job.item.duties(), [job.turn()]);
    job.decide(answer());
    assert_eq!(job.executing(), [2]);
}

#[test]
fn a_waiting_action_holds_up_its_own_plan_but_not_a_later_one() {
    let mut job = Job::new().planned(&[WRITE, READ]);
    job.run(1, waiting());
    assert_eq!(job.executing(), [0; 0]);
    job.user(reply(None, "Meanwhile, look at the docs."));
    job.decide(plan(&[READ]));
    assert_eq!(job.executing(), [3]);
}

#[test]
fn nothing_new_begins_while_the_coordinator_waits_for_an_answer() {
    let mut job = Job::new().planned(&[WRITE]);
    job.user(reply(None, "Wait."));
    job.decide(ask_human());
    assert_eq!((job.item.duties(), job.cause()), (vec![], Some(Cause::Question { action: None })));
}
