use crate::support::*;

#[test]
fn the_tour_needs_no_model_and_has_its_first_claim_refused() {
    let world = World::new(Cast::usual());
    world.put("config.toml", "this file is broken");
    let item = world.ask(&["demo"]);
    assert_eq!((&item["status"], &item["criteria"][0]["basis"]), (&json!("done"), &json!("proven")));
    assert_eq!(item["actions"][0]["runs"][0]["refusals"], 1);
    assert_says(world.ask(&["log", &id(&item)]), "scripted");
    assert!(world.model.requests().is_empty());
}

#[test]
fn no_other_item_can_use_the_tours_model() {
    let world = World::new(Cast::usual());
    world.put("config.toml", "[models]\nprimary = 'tour/scripted'");
    assert_says(world.refuses(&["run", GOAL]), "no provider called tour");
}

#[test]
fn the_checks_run_again_at_complete() {
    let gate = Gate::default();
    let complete = gate.before(say("Complete", "Finished."));
    let coordinator = one_by_one([plan(&[part("a", "implement", "shared")]), complete, say("AskHuman", "And now?")]);
    let world = World::new(Cast::new(coordinator).with("a", [mend(), finish(&["greeting.txt"])]));
    let run = world.start(&["run", GOAL, "--check", CHECK, "--json"]);
    gate.wait_for(1);
    world.repository.write("greeting.txt", "broken by hand\n");
    gate.open();
    assert_eq!(run.ends(NEEDS_A_PERSON)["criteria"][0]["state"], "failed");
    assert_says(world.reports()[2].last_result(), "wrong greeting: broken by hand");
}

#[test]
fn the_coordinator_and_the_executor_are_shown_the_baseline() {
    let world = World::new(Cast::usual());
    world.run(DONE, &[]);
    for request in &world.model.requests()[..2] {
        assert_says(request.text(), "wrong greeting: helo");
    }
}

#[test]
fn three_coordinator_failures_stop_the_item_until_it_is_extended_and_resumed() {
    let prose = vec![Line::from(Answer::text("I would rather chat.")); 9];
    let world = World::new(Cast::new(one_by_one(prose.into_iter().chain([say("AskHuman", "Which one?")]))));
    let item = world.run(NEEDS_A_PERSON, &[]);
    assert_eq!((&item["budget"]["stopReason"], world.model.requests().len()), (&json!("failures"), 9));
    assert_says(&item["attention"], "I would rather chat.");
    assert_says(world.refuses(&["resume", &id(&item)]), "Extend");
    world.ask(&["extend", &id(&item), "--failures", "1"]);
    world.ask(&["resume", &id(&item)]);
    assert_eq!(world.wait(NEEDS_A_PERSON, &id(&item))["attention"], "Which one?");
}

#[test]
fn a_judgement_needs_its_reason() {
    let bare = claim(&[], json!([{"criterion": 1, "status": "passed"}]));
    let world = World::new(Cast::solo([bare, finish(&[])]));
    assert_eq!(world.ask(&["run", GOAL])["criteria"][0]["basis"], "attested");
    assert_says(world.requests_of("solo")[1].last_result(), "`note`");
}

#[test]
fn instructions_are_read_from_the_repositorys_root_down_to_the_workspace() {
    let world = World::new(Cast::solo([finish(&[])]));
    world.repository.write("AGENTS.md", "\u{feff}Rule of the root.\r\n");
    world.repository.write("my app/claude.md", "Rule of the folder.");
    world.ask(&["run", GOAL, "--dir", "my app"]);
    let text = world.requests_of("solo")[0].text();
    assert!(text.find("Rule of the root.").unwrap() < text.find("Rule of the folder.").unwrap());
}

#[test]
fn bad_input_gets_one_message_and_stores_nothing() {
    let world = World::new(Cast::usual());
    assert_says(world.refuses(&["run", " \n"]), "goal is empty");
    assert_says(world.refuses(&["run", GOAL, "--dir", "nowhere"]), "nowhere does not exist");
    assert_says(world.refuses(&["run", GOAL, "--max-tokens", "0"]), "tokens must be a whole number");
    assert_says(world.refuses(&["run", GOAL, "--max-requests", "9007199254740992"]), "requests must be a whole number");
    world.configure("[work]\nmax_concurrent_actions = 0");
    assert_says(world.refuses(&["run", GOAL]), "config.toml, line 11, key `work.max_concurrent_actions`");
    world.put("config.toml", "");
    assert_says(world.refuses(&["run", GOAL]), "No model is configured");
    assert_eq!(world.ask(&["list"]), json!([]));
}

#[test]
fn a_key_that_is_typed_or_printed_reaches_neither_the_model_nor_the_home() {
    let world = World::new(Cast::solo([shell("cat leak.txt"), mend(), finish(&[])]));
    world.repository.write("leak.txt", KEY);
    world.ask(&["run", &format!("Use {KEY}"), "--check", &format!("cat leak.txt; {CHECK}")]);
    assert_says(world.requests_of("solo")[1].last_result(), "[redacted secret]");
    assert!(world.model.requests().iter().all(|request| !request.text().contains(KEY)));
    let search = world.command("grep", &["-rl", "-D", "skip", KEY, world.home.to_str().unwrap()]).output().unwrap();
    assert_eq!((search.status.code(), String::from_utf8_lossy(&search.stdout).as_ref()), (Some(1), ""));
}

#[test]
fn a_workspace_that_has_vanished_stops_the_item_until_it_is_back() {
    let world = World::new(Cast::usual());
    world.repository.write("app/greeting.txt", "helo\n");
    let item = id(&world.ask(&["add", GOAL, "--dir", "app"]));
    let (there, away) = (world.repository.path().join("app"), world.repository.path().join("away"));
    std::fs::rename(&there, &away).unwrap();
    assert_says(&world.wait(NEEDS_A_PERSON, &item)["attention"], "app does not exist");
    std::fs::rename(&away, &there).unwrap();
    world.ask(&["resume", &item]);
    world.wait(DONE, &item);
}
