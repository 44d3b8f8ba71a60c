use super::prelude::*;
use crate::evidence::Basis::{Attested, Checked, Proven};
use crate::evidence::CriterionState::{Failed, Unverified, Verified};
use crate::evidence::{Check, CheckEnding, Finding, Flag, Ground};
use crate::outputs::{cited_files, response};

/// After a plan of one writer, which found this.
fn found(job: Job, findings: &[Finding]) -> Job {
    let mut job = job.planned(&[WRITE]);
    job.run(1, completed(findings));
    job
}

fn citing(path: &str, digest: &str) -> Outcome {
    Outcome::Completed(Completion { files: vec![file(path, digest)], ..claim(&[]) })
}

#[test]
fn the_basis_says_who_decided() {
    let job =
        found(Job::checked(&["Fast", "Tidy", "Safe"]), &[ran(1, CHECK, 0), ran(2, "bench", 0), judged(3, true, &[])]);
    let expected =
        [(Verified, Some(Proven)), (Verified, Some(Checked)), (Verified, Some(Attested)), (Unverified, None)];
    assert_eq!([1, 2, 3, 4].map(|number| job.standing(number)).map(|(state, basis, _)| (state, basis)), expected);
    assert_eq!([1, 2, 3].map(|number| job.standing(number).2), [vec![], vec![Flag::NeverFailed], vec![]]);
}

#[test]
fn the_users_checks_run_before_the_coordinator_and_one_that_passed_is_flagged() {
    let mut job = Job::with(|new| new.template.criteria = vec![by_command(CHECK)]);
    assert_eq!(job.try_decide(plan(&[WRITE])), Err(Refusal::Late));
    job.must(Command::Baseline { duty: job.item.duties()[0], checks: vec![check(CHECK, 0)] });
    assert_eq!(job.standing(1), (Unverified, None, vec![Flag::PassedBefore]));
    assert_eq!(found(job, &[ran(1, CHECK, 0)]).standing(1), (Verified, Some(Proven), vec![Flag::PassedBefore]));
}

#[test]
fn neither_words_nor_another_command_stand_in_for_the_users_check() {
    for finding in [ran(1, "true", 0), judged(1, true, &[])] {
        assert!(found(Job::checked(&[]), &[finding]).gaps().starts_with("Criterion 1 has no evidence"));
    }
}

#[test]
fn words_that_come_after_a_failed_command_end_the_run_but_prove_nothing() {
    let mut job = Job::new().planned(&[READ, READ]);
    let [first, second] = [1, 2].map(|action| job.begin(action));
    job.submit(first, completed(&[ran(1, "pytest", 1)]));
    job.submit(second, completed(&[judged(1, true, &[])]));
    assert_eq!((job.runs(2), job.standing(1)), (vec![RunStatus::Completed], (Failed, Some(Checked), vec![])));
}

#[test]
fn a_review_overturns_only_a_passing_command_that_a_model_chose() {
    for (job, first, expected) in [
        (Job::new(), ran(1, "true", 0), (Failed, Some(Attested))),
        (Job::new(), ran(1, "pytest", 1), (Failed, Some(Checked))),
        (Job::checked(&[]), ran(1, CHECK, 0), (Verified, Some(Proven))),
    ] {
        let mut job = job.planned(&[WRITE, REVIEW]);
        job.run(1, Outcome::Completed(Completion { claimed: Vec::new(), ..claim(&[first]) }));
        job.run(2, completed(&[judged(1, false, &[])]));
        assert_eq!(job.standing(1), (expected.0, expected.1, vec![]));
    }
}

#[test]
fn only_a_check_that_exits_with_zero_passes() {
    let endings = [
        CheckEnding::Exited { code: 2 },
        CheckEnding::Signalled { signal: 9 },
        CheckEnding::TimedOut,
        CheckEnding::NotStarted,
    ];
    for ending in endings {
        let mut job = found(Job::checked(&[]), &[ran(1, CHECK, 0)]);
        job.must(job.inspection(&[Finding { criterion: 1, ground: Ground::Check(Check::new(CHECK, ending, "", 1)) }]));
        assert!(job.gaps().contains(&ending.to_string()));
    }
}

#[test]
fn a_refused_claim_attests_nothing() {
    let (mut job, duty) = Job::checked(&["Tidy"]).running();
    job.submit(duty, completed(&[ran(1, CHECK, 1), judged(2, true, &[])]));
    assert_eq!([job.standing(1).0, job.standing(2).0], [Failed, Unverified]);
}

#[test]
fn a_later_writer_stales_a_check_until_it_is_run_again_but_a_reader_does_not() {
    let mut job = found(Job::checked(&[]), &[ran(1, CHECK, 0)]).planned(&[READ, WRITE]);
    job.run(2, completed(&[]));
    assert_eq!(job.standing(1).0, Verified);
    job.run(3, failed());
    assert_eq!(job.standing(1), (Unverified, Some(Proven), vec![Flag::Stale]));
    assert!(job.gaps().contains("has not been checked since"));
    job.must(job.inspection(&[ran(1, CHECK, 0)]));
    job.decide(complete());
}

#[test]
fn a_check_that_passed_in_the_middle_of_a_run_does_not_cover_the_rest_of_it() {
    let looks: [fn(&mut Job, Duty); 2] = [
        |job, _| job.must(job.inspection(&[ran(1, CHECK, 0)])),
        |job, duty| {
            job.submit(
                duty,
                Outcome::Completed(Completion { missing: vec!["a".into()], ..claim(&[ran(1, CHECK, 0)]) }),
            );
        },
    ];
    for look in looks {
        let (mut job, duty) = Job::checked(&[]).running();
        look(&mut job, duty);
        job.submit(duty, completed(&[]));
        assert!(job.gaps().contains("has not been checked since"));
    }
}

#[test]
fn a_look_that_later_work_overtook_is_stale() {
    for (kind, later) in [(WRITE, vec![]), (READ, vec![judged(1, false, &[])]), (READ, vec![ran(1, "pytest", 0)])] {
        let mut job = found(Job::new(), &[judged(1, true, &[])]).planned(&[kind]);
        let look = job.inspection(&[judged(1, true, &[])]);
        job.run(2, completed(&later));
        assert_eq!(job.apply(look), Err(Refusal::Stale));
    }
}

#[test]
fn a_look_cannot_attest_what_no_run_judged() {
    let mut job = found(Job::new(), &[]);
    assert_eq!(job.apply(job.inspection(&[judged(1, true, &[])])), Err(Refusal::Stale));
}

#[test]
fn a_judgement_holds_only_while_its_files_are_as_they_were() {
    let mut job = found(Job::new(), &[judged(1, true, &[])]).planned(&[WRITE, WRITE]);
    job.run(2, citing("calc.py", "a"));
    assert_eq!(job.standing(1).0, Verified);
    job.run(3, citing("calc.py", "b"));
    assert!(job.gaps().contains("was judged before calc.py changed"));
    job.must(job.inspection(&[judged(1, true, &[])]));
    assert_eq!(job.standing(1).0, Verified, "the file was put back");
    job.must(job.inspection(&[judged(1, true, &["calc.py"])]));
    assert_eq!(job.standing(1), (Unverified, Some(Attested), vec![Flag::Stale]));
}

#[test]
fn where_review_is_separate_whoever_did_the_work_cannot_attest_it() {
    for kind in [WRITE, (ActionType::Research, WorkspaceMode::Shared)] {
        let mut job = Job::with(|new| new.template.separate_review = true).planned(&[kind]);
        job.run(1, completed(&[judged(1, true, &[])]));
        assert_eq!(job.standing(1), (Unverified, Some(Attested), vec![Flag::OwnWork]));
        job.decide(plan(&[REVIEW]));
        let duty = job.begin_as(2, "reviewer");
        job.submit(duty, completed(&[judged(1, true, &[])]));
        job.decide(complete());
    }
}

#[test]
fn passing_checks_do_not_complete_an_item_whose_work_is_not_over() {
    let mut job = Job::checked(&[]);
    job.must(job.inspection(&[ran(1, CHECK, 0)]));
    assert_eq!(job.gaps(), "No Action has completed, so there is nothing to deliver.");
    let mut job = job.planned(&[READ, READ]);
    job.run(1, completed(&[]));
    job.user(reply(None, "Finish now."));
    assert_eq!(job.gaps(), "Action 2 is still ready.");
}

#[test]
fn the_response_is_the_latest_that_a_completed_run_gave() {
    let saying = |text: &str| Outcome::Completed(Completion { response: Some(text.into()), ..claim(&[]) });
    let mut job = found(Job::with(|new| new.template.target = Target::Response), &[judged(1, true, &[])]);
    assert!(job.gaps().contains("no completed Action gave one"));
    job.decide(plan(&[READ, READ, READ]));
    [(3, "Earlier"), (2, "Later"), (4, " ")].into_iter().for_each(|(action, text)| job.run(action, saying(text)));
    job.decide(complete());
    assert_eq!(response(&job.item), Some("Later"));
}

#[test]
fn cited_files_are_those_of_writers_that_are_still_there() {
    let mut job = Job::new().planned(&[WRITE, WRITE, READ, WRITE]);
    (1..)
        .zip(["gone.md", "calc.py", "read.md", "calc.py"])
        .for_each(|(action, path)| job.run(action, citing(path, "a")));
    let (contract, epoch) = (job.item.contract.revision, job.item.epoch);
    job.must(Command::Inspect { contract, epoch, findings: Vec::new(), vanished: vec!["gone.md".into()] });
    assert_eq!(Vec::from_iter(cited_files(&job.item)), [("calc.py", 4)]);
}

fn awaiting_a_target() -> Job {
    let mut job = found(Job::checked(&[]), &[ran(1, CHECK, 0)]);
    job.user(Change::Deliver(Target::Ask));
    job.decide(complete());
    job
}

#[test]
fn under_ask_the_item_is_done_only_once_the_user_has_chosen() {
    let mut job = awaiting_a_target();
    assert_eq!(
        (job.status(), job.cause(), job.need().ways),
        (Status::Waiting, Some(Cause::Delivery), vec![Way::Deliver])
    );
    job.user(Change::Deliver(Target::WorkspaceFiles));
    job.decide(complete());
    assert_eq!(job.status(), Status::Done);
}

#[test]
fn work_that_breaks_while_it_awaits_a_target_is_not_called_whole() {
    let mut job = awaiting_a_target();
    job.must(job.inspection(&[ran(1, CHECK, 1)]));
    assert!(job.need().text.contains("Criterion 1 failed"));
    job.user(Change::Deliver(Target::WorkspaceFiles));
    assert!(job.gaps().contains("add is wrong"));
}

#[test]
fn a_later_look_at_a_done_item_changes_its_proof_and_not_its_status() {
    let mut job = found(Job::checked(&[]), &[ran(1, CHECK, 0)]);
    job.decide(complete());
    job.must(job.inspection(&[ran(1, CHECK, 1)]));
    assert_eq!((job.status(), job.standing(1).0), (Status::Done, Failed));
}
