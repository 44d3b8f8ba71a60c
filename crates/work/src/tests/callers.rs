use super::prelude::*;
use crate::evidence::Basis::{Checked, Proven};
use crate::evidence::CriterionState::{Unverified, Verified};

fn relay(action: Option<u32>) -> Command {
    Command::Relay { text: "The user agrees to a smaller goal.".into(), action }
}

/// It asked for full access, and its check failed before any work.
fn called() -> Job {
    let mut job = Job::with(|new| {
        (new.caller, new.template.access) = (Some("editor".into()), Access::Full);
        new.template.criteria = vec![by_command(CHECK)];
    });
    job.must(Command::Baseline { duty: job.item.duties()[0], checks: vec![check(CHECK, 1)] });
    job
}

#[test]
fn a_callers_item_stays_in_the_sandbox_and_its_check_is_only_proposed() {
    let mut job = called().planned(&[WRITE]);
    assert_eq!((job.item.contract.access, &job.item.contract.criteria[0].check), (Access::Workspace, &None));
    job.run(1, completed(&[ran(1, CHECK, 0)]));
    assert_eq!(job.standing(1), (Verified, Some(Checked), vec![]));
    job.user(Change::Adopt { criterion: 1, command: Some(CHECK.into()) });
    assert_eq!(job.standing(1), (Verified, Some(Proven), vec![]));
}

#[test]
fn no_executor_replaces_a_callers_check_by_words_or_an_easier_command() {
    for finding in [ran(1, "true", 0), judged(1, true, &[])] {
        let mut job = called().planned(&[WRITE]);
        job.run(1, completed(&[finding]));
        assert_eq!(job.standing(1).0, Unverified);
    }
}

#[test]
fn a_callers_answer_wakes_the_coordinator_and_permits_no_refinement() {
    let mut job = Job::new();
    job.decide(ask_human());
    job.must(relay(None));
    assert_eq!((job.cause(), job.messages.last().unwrap().from), (None, Speaker::Caller));
    assert_eq!(job.try_decide(refine(Some("Less"), None)), Err(Refusal::NotAskedToRefine));
    job.decide(plan(&[WRITE]));
}

#[test]
fn a_caller_cannot_join_a_turn_that_the_user_woke() {
    let mut job = Job::new();
    job.user(reply(None, "How is it going?"));
    assert_eq!(job.apply(relay(None)), Err(Refusal::UserFirst));
}

#[test]
fn no_decision_passes_over_a_callers_message() {
    let mut job = Job::new();
    let seen = job.occupy();
    job.must(relay(None));
    assert_eq!(job.apply(Command::Decide { seen, decision: answer() }), Err(Refusal::Stale));
}

#[test]
fn a_caller_answers_an_actions_question_in_its_own_voice() {
    let mut job = Job::new().planned(&[WRITE]);
    job.run(1, waiting());
    job.must(relay(Some(1)));
    assert_eq!((job.executing(), job.action(1).inbox[0].from), (vec![1], Speaker::Caller));
}

#[test]
fn guidance_that_only_a_caller_prompted_says_so() {
    let mut job = Job::new().planned(&[WRITE]);
    job.must(relay(None));
    job.decide(guide(1, Some("The user allows it.")));
    job.user(reply(None, "I allow it."));
    job.decide(guide(1, Some("The user allows it.")));
    let marked = job.action(1).inbox.iter().map(|letter| letter.text.contains("The user has said nothing new"));
    assert_eq!(Vec::from_iter(marked), [true, false]);
}

#[test]
fn a_caller_starts_resumes_and_settles_nothing_and_steers_no_item_with_full_access() {
    let (mut stopped, mut doubtful) = (Job::new(), Job::new().planned(&[WRITE]));
    stopped.user(Change::Stop);
    doubtful.must(Command::Doubt { action: 1, entry: 3, command: "make deploy".into() });
    let (draft, full) = (Job::with(|new| new.draft = true), Job::with(|new| new.template.access = Access::Full));
    for (mut job, action) in [(draft, None), (stopped, None), (full, None), (doubtful, Some(1))] {
        assert!(matches!(job.apply(relay(action)), Err(Refusal::ForTheUser { .. })));
    }
}
