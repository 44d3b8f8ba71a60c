use super::prelude::*;
use crate::changes::{self, reversal};
use crate::evidence::{Basis, CriterionState, Flag};

fn write(job: &mut Job, action: u32, (from, to): (&str, &str), findings: &[evidence::Finding]) {
    let duty = job.begin(action);
    job.must(Command::Record(Fact::Opened { action, from: from.into() }));
    job.must(Command::Record(Fact::Closed { action, to: to.into(), paths: paths(&["calc.py"]) }));
    job.submit(duty, completed(findings));
}

fn deltas(pairs: &[(&str, &str)]) -> Result<Vec<changes::Delta>, Refusal> {
    Ok(pairs.iter().map(|(from, to)| (from.to_string(), to.to_string())).collect())
}

#[test]
fn undo_takes_back_the_latest_first_and_leaves_out_what_came_between() {
    let mut job = Job::checked(&[]).planned(&[WRITE, WRITE]);
    write(&mut job, 1, ("a", "b"), &[]);
    assert_eq!(reversal(&job.item, None, false), Err(Refusal::AtWork));
    write(&mut job, 2, ("c", "d"), &[ran(1, CHECK, 0)]);
    job.decide(complete());
    assert_eq!(reversal(&job.item, None, false), deltas(&[("d", "c"), ("b", "a")]));
    assert_eq!(reversal(&job.item, None, true), Err(Refusal::NothingUndone));

    job.must(Command::Record(Fact::Undone { action: Some(1), redo: false, left: paths(&[]) }));
    assert_eq!(reversal(&job.item, None, false), deltas(&[("d", "c")]));
    assert_eq!(reversal(&job.item, None, true), deltas(&[("a", "b")]));
    assert_eq!(reversal(&job.item, Some(1), false), Err(Refusal::NoChanges));
    assert_eq!((job.status(), job.standing(1).0), (Status::Done, CriterionState::Unverified));
}

#[test]
fn a_new_checkpoint_stales_a_check_unless_checks_wrote_it() {
    let mut job = Job::checked(&[]).planned(&[WRITE]);
    write(&mut job, 1, ("a", "b"), &[ran(1, CHECK, 0)]);
    for fact in [Fact::Seen("b".into()), Fact::Checked("c".into()), Fact::Seen("c".into())] {
        job.must(Command::Record(fact));
        assert_eq!(job.standing(1), (CriterionState::Verified, Some(Basis::Proven), vec![]));
    }
    job.must(Command::Record(Fact::Seen("d".into())));
    assert_eq!(job.standing(1), (CriterionState::Unverified, Some(Basis::Proven), vec![Flag::Stale]));
}

#[test]
fn adopting_keeps_the_evidence_and_its_flag_and_editing_drops_it() {
    let mut job = Job::new().planned(&[WRITE]);
    write(&mut job, 1, ("a", "b"), &[ran(1, "true", 0)]);
    let adopt = |command: &str| Change::Adopt { criterion: 1, command: Some(command.into()) };
    assert_eq!(job.try_user(adopt("make test")), Err(Refusal::Stale));
    job.user(adopt("true"));
    assert_eq!(job.standing(1), (CriterionState::Verified, Some(Basis::Proven), vec![Flag::NeverFailed]));
    assert_eq!(job.try_user(adopt("true")), Err(Refusal::NothingProposed { number: 1 }));
    job.user(Change::SetCheck { criterion: Some(1), command: CHECK.into() });
    assert_eq!((job.standing(1), job.criteria()), ((CriterionState::Unverified, None, vec![]), vec![GOAL]));
}

#[test]
fn a_suggested_check_and_custom_delivery_text_leave_the_goal_a_criterion() {
    let job = Job::with(|new| {
        new.template.criteria = vec![NewCriterion { suggested: Some(true), ..by_command(CHECK) }];
        new.template.custom_delivery = Some("A release on the registry".into());
    });
    assert_eq!(job.criteria(), ["`make test` passes", GOAL, "To deliver: A release on the registry"]);
    assert_eq!((job.item.contract.target, job.item.contract.access), (Target::WorkspaceFiles, Access::Workspace));
}

#[test]
fn a_change_of_access_ends_the_run_that_had_the_old_one() {
    let (mut job, _) = Job::with(|new| new.template.access = Access::Full).running();
    job.user(Change::Access(Access::Workspace));
    job.begin(1);
    let runs: Vec<_> = job.action(1).runs.iter().map(|run| (run.status, run.access)).collect();
    assert_eq!(runs, [(RunStatus::Interrupted, Access::Full), (RunStatus::Running, Access::Workspace)]);
}

#[test]
fn a_named_test_that_only_grew_raises_one_flag_and_any_other_edit_two() {
    let flags = |grown, altered: &[&str]| {
        let scene =
            evidence::Scene { tests: paths(&["test.py"]), grown, altered: paths(altered), ..Default::default() };
        let ground = evidence::Ground::Check(evidence::Check { scene, ..check(CHECK, 0) });
        let mut job = Job::checked(&[]).planned(&[WRITE]);
        write(&mut job, 1, ("a", "b"), &[evidence::Finding { criterion: 1, ground }]);
        job.standing(1).2
    };
    assert_eq!(flags(true, &["test.py"]), [Flag::TestsChanged]);
    assert_eq!(flags(false, &["test.py"]), [Flag::TestsChanged, Flag::CheckChanged]);
    assert_eq!(flags(true, &["Makefile", "test.py"]), [Flag::TestsChanged, Flag::CheckChanged]);
}
