use super::prelude::*;
use crate::evidence::CriterionState;

/// Two isolated Actions, the one that integrates them, and a review.
fn planned() -> Job {
    let mut job = Job::checked(&[]);
    job.decide(create_actions(vec![brief(APART, &[]), brief(APART, &[]), brief(JOIN, &[1, 2]), brief(REVIEW, &[])]));
    job.must(isolated(1, &[]));
    job.must(isolated(2, &[]));
    job
}

fn in_conflict() -> Job {
    let mut job = planned();
    job.run(1, completed(&[]));
    job.run(2, completed(&[]));
    job.must(Command::Unmerged { duty: job.duty(3), paths: paths(&["calc.py"]) });
    job
}

fn to_merge(job: &Job) -> Vec<u32> {
    changes::to_merge(&job.item, job.action(3)).into_iter().map(|(source, _)| source).collect()
}

#[test]
fn isolated_actions_run_side_by_side_and_their_evidence_is_their_own() {
    let mut job = planned();
    assert_eq!(job.executing(), [1, 2]);
    job.run(1, completed(&[ran(1, CHECK, 0)]));
    assert_eq!((job.standing(1).0, job.action(1).runs[0].findings.len()), (CriterionState::Unverified, 1));
}

#[test]
fn an_integration_needs_an_isolated_source() {
    let refusal = Job::new().try_decide(create_actions(vec![brief(WRITE, &[]), brief(JOIN, &[1])]));
    assert_eq!(refusal, Err(Refusal::NothingToIntegrate));
}

#[test]
fn the_action_that_resolves_a_conflict_goes_first_and_is_then_merged_alone() {
    let mut job = in_conflict();
    let drops = [Way::DropSource { source: 1 }, Way::DropSource { source: 2 }];
    assert_eq!(job.need().ways[..3], [Way::Resolve { action: 3 }, drops[0], drops[1]]);
    job.user(Change::Resolve { action: 3 });
    assert_eq!(job.executing(), [5]);
    job.must(isolated(5, &[1, 2]));
    job.run(5, completed(&[]));
    assert_eq!((job.executing(), to_merge(&job)), (vec![3], vec![5]));
    job.must(Command::Record(Fact::Integrated { action: 3 }));
    assert_eq!((changes::spans(&job.item, Some(3)).len(), changes::spent(&job.item).len()), (1, 3));
}

#[test]
fn dropping_a_source_lets_the_others_be_merged() {
    let mut job = in_conflict();
    job.user(Change::DropSource { source: 2 });
    assert_eq!((job.executing(), to_merge(&job)), (vec![3], vec![1]));
    assert_eq!(job.try_user(Change::DropSource { source: 2 }), Err(Refusal::NotASource { number: 2 }));
}

#[test]
fn a_source_that_failed_stops_the_integration_until_it_is_mended() {
    let mut job = planned();
    job.run(1, completed(&[]));
    job.run(2, failed());
    job.decide(answer());
    job.must(Command::Unmerged { duty: job.duty(3), paths: paths(&[]) });
    assert_eq!((job.wakes(), job.need().ways[0]), (vec![Wake::Unmerged(3)], Way::Retry { action: 2 }));
    job.decide(guide(2, Some("Try the other way.")));
    job.run(2, completed(&[]));
    assert_eq!((job.executing(), to_merge(&job)), (vec![3], vec![1, 2]));
}

#[test]
fn work_that_is_left_apart_keeps_the_item_open_until_it_is_dropped() {
    let mut job = Job::checked(&[]).planned(&[APART, WRITE]);
    job.must(isolated(1, &[]));
    job.run(1, completed(&[]));
    job.run(2, completed(&[ran(1, CHECK, 0)]));
    assert!(job.gaps().contains("Action 1 are only in its worktree"));
    job.decide(guide(1, None));
    job.user(reply(None, "Finish."));
    job.decide(complete());
    assert_eq!(job.status(), Status::Done);
}
