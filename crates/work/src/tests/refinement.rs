use super::prelude::*;
use crate::evidence::CriterionState::{Unverified, Verified};

const EASIER: &str = "Make add() return";

fn refined(mut job: Job, goal: Option<&str>, criteria: Option<&[&str]>) -> Job {
    job.user(reply(None, "Change it, please."));
    job.decide(refine(goal, criteria));
    job
}

#[test]
fn only_a_turn_that_the_user_woke_may_refine() {
    let mut job = Job::new();
    assert_eq!(job.try_decide(refine(Some(EASIER), None)), Err(Refusal::NotAskedToRefine));
    job.user(reply(None, "Go on."));
    job.decide(plan(&[WRITE]));
    job.user(reply(Some(1), "This is for the executor."));
    job.run(1, failed());
    assert_eq!(job.try_decide(refine(Some(EASIER), None)), Err(Refusal::NotAskedToRefine));
}

#[test]
fn a_refinement_keeps_the_requirement_and_shows_before_and_after() {
    let job = refined(Job::new(), Some(EASIER), None);
    assert_eq!((job.item.requirement.as_str(), job.criteria()), (GOAL, vec![EASIER]));
    let [before, after] = [GOAL, EASIER].map(|goal| Wording { goal: goal.into(), criteria: vec![goal.into()] });
    assert_eq!(job.messages.last().unwrap().topic, Topic::Refinement { before, after });
}

#[test]
fn the_turn_goes_on_to_plan_after_refining() {
    let mut job = Job::new();
    job.user(reply(None, "Change it, please."));
    let seen = job.occupy();
    job.must(Command::Decide { seen, decision: refine(Some(EASIER), None) });
    assert_eq!(job.effects, []);
    job.must(Command::Decide { seen: seen.refined(), decision: plan(&[WRITE]) });
    assert_eq!(job.item.duties(), [job.duty(1)]);
}

#[test]
fn no_refinement_drops_or_rewrites_a_users_check() {
    let proof = "`make test` passes";
    for (criteria, expected) in [(&["Easy"][..], &[proof, "Easy"][..]), (&[], &[proof]), (&[proof], &[proof])] {
        let job = refined(Job::checked(&["It is tidy"]), None, Some(criteria));
        assert_eq!(job.criteria(), expected);
        assert_eq!(job.item.contract.criteria[0].check.as_deref(), Some(CHECK));
    }
}

#[test]
fn an_item_is_never_left_without_a_criterion() {
    let job = Job::with(|new| new.template.criteria = vec![in_words("It is tidy")]);
    assert_eq!(refined(job, None, Some(&[])).criteria(), [GOAL]);
}

#[test]
fn evidence_stays_only_with_words_that_stay() {
    let mut job = Job::checked(&["It is tidy", "It is fast"]).planned(&[WRITE]);
    job.run(1, completed(&[ran(1, CHECK, 0), judged(2, true, &[]), judged(3, true, &[])]));
    let job = refined(job, None, Some(&["It is fast", "It is very tidy"]));
    assert_eq!([1, 2, 3].map(|criterion| job.standing(criterion).0), [Verified, Verified, Unverified]);

    let mut job = Job::new().planned(&[WRITE]);
    job.run(1, completed(&[judged(1, true, &[])]));
    assert_eq!(refined(job, Some(EASIER), None).standing(1).0, Unverified);
}

#[test]
fn a_refinement_that_changes_nothing_is_refused() {
    let mut job = Job::new();
    job.user(reply(None, "Change it, please."));
    assert_eq!(job.try_decide(refine(Some(GOAL), Some(&[GOAL]))), Err(Refusal::NothingRefined));
}

#[test]
fn a_new_goal_supersedes_what_has_not_begun_and_is_told_to_what_has() {
    let mut job = Job::new().planned(&[WRITE, WRITE, WRITE]);
    let duty = job.begin(1);
    job.user(reply(Some(3), "The user's words are not thrown away."));
    let mut job = refined(job, Some(EASIER), None);
    assert_eq!(job.actions(), [ActionStatus::Running, ActionStatus::Superseded, ActionStatus::Ready]);
    assert!(job.action(1).inbox[0].text.contains(EASIER));
    let outcome = completed(&[judged(1, true, &[])]);
    assert_eq!(job.apply(Command::Submit { duty, outcome }), Err(Refusal::Unheard));
}

#[test]
fn undo_brings_back_the_wording_once_and_wakes_the_coordinator() {
    for job in [Job::new(), Job::checked(&[]), Job::checked(&["It is tidy"])] {
        let before = job.item.contract.criteria.clone();
        let mut job = refined(job, Some(EASIER), Some(&["Easy"]));
        job.decide(ask_human());
        job.user(Change::UndoRefinement);
        assert_eq!((job.item.contract.goal.as_str(), &job.item.contract.criteria), (GOAL, &before));
        assert_eq!((job.status(), job.wakes()), (Status::Ready, vec![Wake::ContractChanged]));
        assert_eq!(job.try_user(Change::UndoRefinement), Err(Refusal::NothingToUndo));
        assert_eq!(job.try_decide(refine(Some(EASIER), None)), Err(Refusal::NotAskedToRefine));
    }
}

#[test]
fn undo_supersedes_the_plan_for_the_goal_that_it_takes_back() {
    let mut job = refined(Job::new(), Some(EASIER), None).planned(&[WRITE]);
    job.user(Change::UndoRefinement);
    assert_eq!(job.actions(), [ActionStatus::Superseded]);
}

#[test]
fn custom_delivery_text_goes_and_comes_back_with_its_criterion() {
    let job = Job::with(|new| new.template.custom_delivery = Some("A release".into()));
    let job = refined(job, Some(EASIER), None);
    assert_eq!(job.item.contract.delivery_text(), Some("A release"));
    let mut job = refined(job, None, Some(&["Easy"]));
    assert_eq!(job.item.contract.delivery_text(), None);
    job.user(Change::UndoRefinement);
    assert_eq!(job.item.contract.delivery_text(), Some("A release"));
}
