use crate::support::*;

#[test]
fn a_message_to_a_running_action_is_heard_before_it_can_finish() {
    let gate = Gate::default();
    let world = World::new(Cast::solo([mend(), gate.before(finish(&[])), finish(&[])]));
    let _agent = world.serve();
    let item = world.add(&[]);
    gate.wait_for(1);
    world.ask(&["reply", &item, "Mind the capital letter", "--action", "1"]);
    gate.open();
    let runs = world.wait(DONE, &item)["actions"][0]["runs"].clone();
    assert_eq!((each(&runs, "status"), each(&runs, "refusals")), (vec!["completed".into()], vec!["0".into()]));
    assert_says(world.requests_of("solo")[2].text(), "Mind the capital letter");
}

#[test]
fn the_coordinator_guides_a_failed_action_on() {
    let guidance = json!({"message": "Again.", "guidance": [{"action": 1, "instruction": "Look at greeting.txt"}]});
    let decisions =
        [plan(&[part("a", "implement", "shared")]), call("GuideActions", guidance), say("Complete", "Done.")];
    let lines = [outcome("failed", "I cannot find the greeting."), mend(), finish(&[])];
    let world = World::new(Cast::new(one_by_one(decisions)).with("a", lines));
    assert_eq!(world.run(DONE, &[])["actions"][0]["attempts"]["used"], 2);
    assert_says(world.reports()[1].text(), "I cannot find the greeting.");
    assert_says(world.requests_of("a")[1].text(), "Look at greeting.txt");
}

#[test]
fn a_decision_that_a_message_overtook_is_asked_again_and_is_no_failure() {
    let gate = Gate::default();
    let late = gate.before(plan(&[part("a", "implement", "shared")]));
    let world = World::new(Cast::new(one_by_one([late, say("Reply", "Understood.")])));
    let _agent = world.serve();
    let item = world.add(&[]);
    gate.wait_for(1);
    world.ask(&["reply", &item, "Wait, do nothing yet"]);
    gate.open();
    let item = world.wait(NEEDS_A_PERSON, &item);
    assert_eq!((&item["actions"], &item["budget"]["failures"]["used"]), (&json!([]), &json!(0)));
    assert_says(world.reports()[1].text(), "NEW. The user: Wait, do nothing yet");
}

#[test]
fn an_item_that_opens_with_a_question_is_named_by_it_and_takes_a_number_for_an_answer() {
    let question = json!({"message": "Which language?", "options": ["French", "Welsh"], "title": "A greeting"});
    let world = World::new(Cast::new(one_by_one([call("AskHuman", question), say("AskHuman", "Sure?")])));
    let item = world.ends(NEEDS_A_PERSON, &["run", GOAL]);
    assert_eq!(item["title"], "A greeting");
    assert_eq!(item["attention"], "Which language?\n\n1. French\n2. Welsh");
    world.ask(&["reply", &id(&item), "2"]);
    world.wait(NEEDS_A_PERSON, &id(&item));
    assert_says(world.model.requests().pop().unwrap().text(), "NEW. The user: 2 [Option 2 was: Welsh]");
    assert_says(world.print(&["log", &id(&item)]), "2 [Option 2 was: Welsh]");
}

#[test]
fn a_refinement_keeps_the_requirement_and_can_be_undone() {
    let refine = call("RefineContract", json!({"message": "Changed.", "goal": "Greet in French"}));
    let world =
        World::new(Cast::new(one_by_one([say("AskHuman", "Which language?"), refine, say("AskHuman", "Sure?")])));
    let item = id(&world.ends(NEEDS_A_PERSON, &["run", GOAL]));
    world.ask(&["reply", &item, "French"]);
    let wording = |item: Value| [&item["requirement"], &item["goal"], &item["criteria"][0]["text"]].map(Value::clone);
    assert_eq!(wording(world.wait(NEEDS_A_PERSON, &item)), [GOAL, "Greet in French", "Greet in French"]);
    assert_eq!(wording(world.ask(&["undo-refinement", &item])), [GOAL; 3]);
}

#[test]
fn writing_to_a_closed_item_offers_a_follow_up_that_is_given_its_result() {
    let world = World::new(Cast::usual());
    let first = id(&world.run(DONE, &[]));
    assert_says(world.refuses(&["reply", &first, "One more thing"]), "--follows");
    let second = world.run(DONE, &["--follows", &first, "--no-memory"]);
    assert_eq!((&second["link"]["item"], &second["link"]["kind"]), (&json!(first), &json!("follow_up")));
    assert_says(world.reports()[2].text(), "Response: It now says hello.");
}

#[test]
fn the_coordinators_report_stays_bounded_however_long_the_item_lives() {
    let long = "word ".repeat(3_000);
    let plans = vec![plan(&vec![part("a", "research", "read"); 12]); 4];
    let coordinator = one_by_one(plans.into_iter().chain([say("Reply", &long)]));
    let world = World::new(Cast::new(coordinator).with("a", [outcome("completed", &long)]));
    let item = id(&world.ends(NEEDS_A_PERSON, &["run", GOAL]));
    let _agent = world.serve();
    for number in 0..12 {
        world.ask(&["reply", &item, &format!("{long} Question {number}?")]);
        world.wait(NEEDS_A_PERSON, &item);
    }
    let reports = world.reports();
    assert!(reports.iter().all(|report| report.body["messages"][1].to_string().len() < 50_000));
    for words in [GOAL, "48. [completed]", "Question 11?", "Why you were woken"] {
        assert_says(reports.last().unwrap().text(), words);
    }
}
