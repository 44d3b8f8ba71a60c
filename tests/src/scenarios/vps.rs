use crate::support::*;

const AUDITOR: &str =
    "---\nname: Auditor\ncapabilities: [implement, review]\nmodel: fast\neffort: high\n---\nTrust nothing.";

fn build_and_review() -> Cast {
    let parts = [part("build", "implement", "shared"), part("judge", "review", "read")];
    Cast::new(plain_coordinator(&parts)).with("build", [mend(), finish(&[])]).with("judge", [finish(&[])])
}

#[test]
fn the_users_vp_is_frozen_into_the_run_and_does_not_review_its_own_work() {
    let world = World::new(build_and_review());
    let traits = ["--can", "implement,review", "--model", "fast", "--effort", "high"];
    world.ask(&[&["vp", "add", "Auditor", "Trust nothing."], &traits[..]].concat());
    world.configure("fast = 'test/quick'");
    let actions = world.run(DONE, &[])["actions"].clone();
    let frozen = json!({"vp": "Auditor", "model": "test/quick", "fallback": null, "effort": "high"});
    assert_eq!(actions[0]["runs"][0]["assignment"], frozen);
    assert_eq!(actions[1]["runs"][0]["assignment"]["vp"], "Reviewer");
    let request = &world.requests_of("build")[0];
    assert_eq!([&request.body["model"], &request.body["reasoning_effort"]], ["quick", "high"]);
    assert_says(request.text(), "Trust nothing.");
    assert_eq!(world.ask(&["settings"])["ownVps"], json!(["Auditor"]));
    assert_eq!(world.ask(&["vp", "remove", "auditor"])["ownVps"], json!([]));
}

#[test]
fn a_model_that_is_not_there_means_attention_until_the_action_is_given_another() {
    let world = World::new(Cast::usual());
    world.put("vps/auditor.md", AUDITOR);
    let item = world.run(NEEDS_A_PERSON, &[]);
    assert_says(&item["attention"], "fast model");
    assert!(world.requests_of("solo").is_empty());
    world.ask(&["retry", &id(&item), "--action", "1", "--model", "primary"]);
    assert_eq!(world.wait(DONE, &id(&item))["actions"][0]["runs"][0]["assignment"]["model"], "test/main");
}

#[test]
fn where_review_must_be_separate_the_implementer_is_not_put_in() {
    let world = World::new(build_and_review());
    world.configure("[work]\nseparate_review = true\n[assignment.review]\nvp = ['Builder']");
    assert_says(&world.run(NEEDS_A_PERSON, &[])["attention"], "Builder implemented or tested this work");
    assert!(world.requests_of("judge").is_empty());
}
