use super::prelude::*;
use crate::ActionType::{Implement, Review};
use crate::assignment::{Assignment, Effort, Models, Policy, Vp, VpChoice, assign};

fn roster() -> Vec<Vp> {
    let vp = |name: &str, capabilities: &[ActionType]| Vp {
        name: name.into(),
        capabilities: capabilities.into(),
        model: None,
        effort: None,
        persona: String::new(),
    };
    let quick = Vp { model: Some("fast".into()), effort: Some(Effort::Low), ..vp("quick", &[Implement]) };
    vec![vp("builder", &[Implement, Review]), quick, vp("critic", &[Review])]
}

fn models() -> Models {
    let [primary, fast, fallback] = ["a/large", "a/small", "b/spare"].map(|name| Some(name.into()));
    Models { primary, fast, fallback }
}

fn policy(vp: &[&str], model: Option<&str>) -> Policy {
    let vp = match vp {
        [] => None,
        [name] => Some(VpChoice::Fixed(name.to_string())),
        names => Some(VpChoice::Pool(names.iter().map(ToString::to_string).collect())),
    };
    Policy { vp, model: model.map(String::from), effort: None }
}

/// For the item's last Action.
fn assigned(job: &Job, configured: &Policy, models: &Models) -> Result<Assignment, Fault> {
    assign(&job.item, job.item.actions.last().unwrap(), &roster(), configured, models).map(|(chosen, _)| chosen)
}

fn vp(job: &Job, choice: &[&str]) -> Result<String, Fault> {
    assigned(job, &policy(choice, None), &models()).map(|chosen| chosen.vp)
}

#[track_caller]
fn assert_fault<T: std::fmt::Debug>(result: Result<T, Fault>, kind: FaultKind, words: &str) {
    let fault = result.unwrap_err();
    assert!(fault.kind == kind && fault.message.contains(words), "{fault:?}");
}

#[test]
fn a_vp_is_chosen_by_capability_from_a_pool_or_by_name() {
    let job = Job::new().planned(&[WRITE]);
    for (choice, expected) in
        [(&[][..], "builder"), (&["Auto"], "builder"), (&["critic", "quick"], "quick"), (&["Critic"], "critic")]
    {
        assert_eq!(vp(&job, choice).unwrap(), expected);
    }
}

#[test]
fn a_missing_vp_is_a_fault_and_nobody_stands_in() {
    let job = Job::new().planned(&[READ]);
    assert_fault(vp(&job, &[]), FaultKind::Vp, "capability `research`");
    assert_fault(vp(&job, &["ghost"]), FaultKind::Vp, "no VP called ghost");
    assert_fault(vp(&job, &["builder", "ghost"]), FaultKind::Vp, "no VP called ghost");
}

#[test]
fn a_review_goes_to_someone_else_and_must_where_it_is_separate() {
    let built = |separate| {
        let mut job = Job::with(|new| new.template.separate_review = separate).planned(&[WRITE, REVIEW]);
        job.run(1, completed(&[]));
        job
    };
    assert_eq!(vp(&built(false), &[]).unwrap(), "critic");
    assert_eq!(vp(&built(false), &["builder"]).unwrap(), "builder");
    assert_fault(vp(&built(true), &["builder"]), FaultKind::Vp, "review must be separate");
}

#[test]
fn an_action_keeps_its_vp_unless_the_user_retries_it_with_another() {
    let mut job = Job::new().planned(&[WRITE]);
    let duty = job.begin_as(1, "quick");
    job.submit(duty, failed());
    assert_eq!(vp(&job, &[]).unwrap(), "quick");
    job.user(Change::Retry { action: 1, generation: None, policy: policy(&["critic"], None) });
    assert_eq!(vp(&job, &["builder"]).unwrap(), "critic");
    assert_eq!(job.action(1).runs[0].assignment, by("quick"));
}

#[test]
fn the_policy_decides_the_model_before_the_vp_does_and_a_named_one_has_no_fallback() {
    let job = Job::new().planned(&[WRITE]);
    for (vp, wanted, model, fallback) in [
        ("builder", None, "a/large", Some("b/spare")),
        ("quick", None, "a/small", Some("b/spare")),
        ("quick", Some("Inherit"), "a/small", Some("b/spare")),
        ("quick", Some("Primary"), "a/large", Some("b/spare")),
        ("quick", Some("c/Mine"), "c/Mine", None),
    ] {
        let chosen = assigned(&job, &policy(&[vp], wanted), &models()).unwrap();
        assert_eq!((chosen.model.as_str(), chosen.fallback.as_deref()), (model, fallback));
    }
}

#[test]
fn the_policy_decides_the_effort_before_the_vp_does() {
    let job = Job::new().planned(&[WRITE]);
    let effort = |effort| assigned(&job, &Policy { effort, ..policy(&["quick"], None) }, &models()).unwrap().effort;
    assert_eq!([effort(None), effort(Some(Effort::Max))], [Some(Effort::Low), Some(Effort::Max)]);
}

#[test]
fn a_missing_model_is_a_fault_that_names_its_key() {
    let job = Job::new().planned(&[WRITE]);
    assert_fault(assigned(&job, &Policy::default(), &Models::default()), FaultKind::Settings, "`primary`");
    let no_fast = Models { fast: None, ..models() };
    assert_fault(assigned(&job, &policy(&["quick"], None), &no_fast), FaultKind::Settings, "`fast`");
}
