use crate::support::*;

/// Each step shows something new, so the Run is making progress.
fn busy_executor() -> Cast {
    Cast::solo((0..4).map(|number| shell(&format!("echo {number}"))).chain([mend(), finish(&[])]))
}

#[test]
fn the_limit_of_a_run_is_a_budget_stop_that_takes_no_attempt() {
    let world = World::new(busy_executor());
    let item = world.run(NEEDS_A_PERSON, &["--max-run-requests", "4"]);
    assert_eq!((&item["budget"]["stopReason"], world.requests_of("solo").len()), (&json!("run_requests"), 4));
    world.ask(&["resume", &id(&item)]);
    assert_eq!(world.wait(DONE, &id(&item))["actions"][0]["attempts"]["used"], 1);
    assert_eq!(world.requests_of("solo").len(), 6);
}

#[test]
fn overnight_a_run_that_makes_progress_goes_on_inside_the_lifetime_limits() {
    let world = World::new(busy_executor());
    let item = world.run(DONE, &["--overnight", "--max-run-requests", "2"]);
    assert_eq!(each(&item["actions"][0]["runs"], "status"), ["interrupted", "interrupted", "completed"]);
    assert_eq!(item["budget"]["requests"]["limit"], 2_000);

    let item =
        world.ends(NEEDS_A_PERSON, &["run", GOAL, "--overnight", "--max-run-requests", "2", "--max-requests", "4"]);
    assert_eq!((&item["budget"]["stopReason"], &item["budget"]["requests"]["used"]), (&json!("requests"), &json!(4)));
}

#[test]
fn the_coordinator_and_the_actions_are_counted_apart_and_priced() {
    let world = World::new(Cast::usual());
    world.configure("[providers.test.models.main.prices]\ninput = 1000\noutput = 0\n[budget]\nrequests = 9");
    let budget = world.run(DONE, &[])["budget"].clone();
    assert_eq!(
        [&budget["coordinator"]["requests"], &budget["actions"]["requests"], &budget["requests"]["limit"]],
        [2, 2, 9]
    );
    let input = ["coordinator", "actions"].map(|who| budget[who]["reported"]["input"].as_f64().unwrap());
    assert!(input[0] > 0.0 && (budget["cost"].as_f64().unwrap() - (input[0] + input[1]) / 1_000.0).abs() < 1e-9);
}

#[test]
fn a_reply_that_cannot_be_kept_is_counted_once_and_its_call_is_not_made() {
    let world = World::new(Cast::usual());
    let item = world.add(&[]);
    Database::of(&world).execute(
        "CREATE TRIGGER refuse BEFORE INSERT ON journal WHEN new.entry ->> 'type' = 'reply'
         BEGIN SELECT raise(FAIL, 'no room'); END",
    );
    let budget = world.wait(NEEDS_A_PERSON, &item)["budget"].clone();
    let reported = |who: &str| ["input", "output"].map(|kind| budget[who]["reported"][kind].as_u64().unwrap());
    assert!(reported("actions")[0] > 0);
    assert_eq!(budget["tokens"]["used"], [reported("coordinator"), reported("actions")].concat().iter().sum::<u64>());
    assert_eq!((world.requests_of("solo").len(), world.repository.git(&["status", "--porcelain"]).trim()), (1, ""));
}

#[test]
fn cache_reads_are_shown_apart_and_count_at_their_weight() {
    let call = json!({"index": 0, "id": "a", "function": {"name": "AskHuman", "arguments": r#"{"message": "Well?"}"#}});
    let usage =
        json!({"prompt_tokens": 5_000, "completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": 4_000}});
    let choice = json!({"delta": {"tool_calls": [call]}, "finish_reason": "tool_calls"});
    let world = World::new(Cast::new(Answer::events(&[json!({"choices": [choice], "usage": usage})]).into()));
    world.configure("[budget]\ncache_read_weight = 0.25");
    let budget = world.run(NEEDS_A_PERSON, &[])["budget"].clone();
    assert_eq!([&budget["coordinator"]["reported"]["cacheRead"], &budget["tokens"]["used"]], [4_000, 2_010]);
}

#[test]
fn the_daily_cap_holds_across_items_and_parks_them_until_midnight() {
    let world = World::new(Cast::usual());
    let spent = world.run(DONE, &[])["budget"]["tokens"]["used"].as_u64().unwrap();
    world.configure(&format!("[budget]\ndaily_tokens = {}", spent + 100));
    let _agent = world.serve();
    let item = world.add(&[]);
    until("the item is parked", || world.show(&item)["parked"].is_object());
    let parked = world.show(&item)["parked"].clone();
    assert_says(&parked["reason"], "daily cap");
    assert_says(&parked["until"], ":00:00Z");
    assert_eq!(world.model.requests().len(), 4);
    world.configure("");
    world.ask(&["resume", &item]);
    world.wait(DONE, &item);
}
