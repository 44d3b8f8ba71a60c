use crate::support::*;

#[test]
fn a_retryable_outcome_takes_an_attempt_and_the_last_one_fails_the_action() {
    let world = World::new(Cast::solo([outcome("retryable", "The mirror is down.")]));
    let item = world.run(NEEDS_A_PERSON, &["--max-attempts", "2"]);
    assert_eq!(each(&item["actions"][0]["runs"], "status"), ["retryable", "retryable"]);
    assert_eq!(item["actions"][0]["status"], "failed");
    assert_says(world.refuses(&["retry", &id(&item), "--action", "1"]), "all 2 of its attempts");
}

#[test]
fn a_retried_action_goes_on_with_its_conversation() {
    let world = World::new(Cast::solo([mend(), outcome("failed", "I give up."), finish(&["greeting.txt"])]));
    let item = id(&world.run(NEEDS_A_PERSON, &[]));
    world.ask(&["retry", &item, "--action", "1"]);
    assert_eq!(each(&world.wait(DONE, &item)["actions"][0]["runs"], "status"), ["failed", "completed"]);
    assert_eq!(world.requests_of("solo").len(), 3);
}

#[test]
fn a_closed_action_takes_no_reply_and_none_is_stored() {
    let world = World::new(Cast::solo([outcome("waiting", "May I?")]));
    let item = id(&world.run(NEEDS_A_PERSON, &[]));
    assert_eq!(world.ask(&["close", &item, "--action", "1"])["actions"][0]["status"], "closed");
    let note = world.file("note.txt", "Late.");
    assert_says(world.refuses(&["reply", &item, "Too late", "--action", "1", "--attach", &note]), "Action 1 is closed");
    assert!(!world.ask(&["log", &item]).to_string().contains("Too late"));
    assert!(!world.home.join("items").join(&item).join("attachments").exists());
}

#[test]
fn a_request_id_is_applied_once_and_a_stale_revision_is_refused() {
    let world = World::new(Cast::usual());
    let item = world.add(&["--request-id", "make"]);
    assert_eq!(world.add(&["--request-id", "make"]), item);
    let seen = world.show(&item)["revision"].to_string();
    let extend = ["extend", &item, "--requests", "5", "--revision", &seen, "--request-id", "more"];
    for _ in 0..2 {
        assert_eq!(world.ask(&extend)["budget"]["requests"]["limit"], 205);
    }
    assert_says(world.refuses(&["cancel", &item, "--revision", &seen]), "has changed");
    assert_eq!(each(&world.ask(&["list"]), "status"), ["ready"]);
}

#[test]
fn only_a_closed_item_is_deleted_and_its_files_go_with_it() {
    let world = World::new(Cast::usual());
    let item = world.add(&["--attach", &world.file("note.txt", "A note.")]);
    assert_says(world.refuses(&["delete", &item]), "Cancel this one first");
    world.wait(DONE, &item);
    assert!(world.home.join("items").join(&item).exists());
    world.ask(&["delete", &item]);
    assert!(!world.home.join("items").join(&item).exists());
    assert_says(world.refuses(&["show", &item]), "There is no item");
    assert_eq!(world.repository.read("greeting.txt"), "hello\n");
}

#[test]
fn the_start_of_an_id_is_enough_unless_it_is_ambiguous() {
    let world = World::new(Cast::usual());
    let mut ids: Vec<String> = Vec::new();
    let (first, second) = loop {
        let new = world.add(&["--draft"]);
        match ids.iter().find(|old| old[..1] == new[..1]) {
            Some(old) => break (old.clone(), new),
            None => ids.push(new),
        }
    };
    let message = world.refuses(&["cancel", &first[..1]]);
    assert!(message.contains(&first) && message.contains(&second), "{message}");
    assert_eq!(id(&world.show(&first[..10].to_uppercase())), first);
}

#[test]
fn a_held_item_runs_after_the_other_and_is_given_its_result() {
    let world = World::new(Cast::usual());
    let first = world.add(&["--no-memory"]);
    let second = world.add(&["--no-memory", "--after", &first]);
    let bystander = world.add(&[]);
    assert_eq!(world.show(&second)["status"], "scheduled");
    world.wait(DONE, &second);
    assert_eq!([&first, &bystander].map(|id| world.show(id)["status"].clone()), ["done", "ready"]);
    let told: Vec<_> = world.requests_of("solo").iter().map(|it| it.text().contains("It now says hello.")).collect();
    assert_eq!(told, [false, false, true, true]);
}

#[test]
fn a_held_item_needs_a_person_when_the_other_is_cancelled() {
    let world = World::new(Cast::usual());
    let first = world.add(&[]);
    let second = world.add(&["--after", &first]);
    world.ask(&["cancel", &first]);
    assert_says(&world.wait(NEEDS_A_PERSON, &second)["attention"], &first);
    world.ask(&["resume", &second]);
    world.wait(DONE, &second);
}

#[test]
fn memory_is_marked_as_reference_and_can_be_turned_off() {
    let world = World::new(Cast::usual());
    let recalls = |options: &[&str]| {
        world.run(DONE, options);
        let text = world.requests_of("solo").last().unwrap().text();
        text.contains("For reference only") && text.contains("Done: The greeting is mended.")
    };
    assert_eq!([recalls(&[]), recalls(&[]), recalls(&["--no-memory"])], [false, true, false]);
}

#[test]
fn search_finds_a_chinese_word_of_two_characters_in_the_conversation_and_a_name_in_the_outputs() {
    let world = World::new(Cast::usual());
    let (talked, done) = (world.add(&["--draft"]), id(&world.run(DONE, &[])));
    world.ask(&["reply", &talked, "请修复登录页面的错误"]);
    let found = |words| each(&world.ask(&["list", "--search", words]), "id");
    assert_eq!((found("登录"), found("greeting.txt"), found("注册")), (vec![talked], vec![done], vec![]));
}

#[test]
fn writers_in_nested_folders_take_turns_across_items_and_others_do_not() {
    let gate = Gate::default();
    let world = World::new(Cast::solo([gate.before(finish(&[]))]));
    for folder in ["a/inner", "b"] {
        world.repository.write(&format!("{folder}/file"), "");
    }
    let _agent = world.serve();
    let add = |folder| id(&world.ask(&["add", GOAL, "--dir", folder]));
    let outer = add("a");
    gate.wait_for(1);
    let inner = add("a/inner");
    until("the inner item is planned", || world.show(&inner)["actions"][0].is_object());
    let beside = add("b");
    gate.wait_for(2);
    assert_eq!([&outer, &inner, &beside].map(|id| world.show(id)["status"].clone()), ["running", "ready", "running"]);
    gate.open();
    world.wait(DONE, &inner);
}
