use testkit::ModelServer;

use crate::support::*;

#[test]
fn a_key_in_the_usual_variable_is_all_the_set_up_that_is_needed() {
    for (key, address, path) in [
        ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "/v1/messages"),
        ("OPENAI_API_KEY", "OPENAI_BASE_URL", "/v1/responses"),
    ] {
        let mut world = World::new(Cast::usual());
        std::fs::remove_file(world.home.join("config.toml")).unwrap();
        world.variables = vec![(key, KEY.into()), (address, world.model.url())];
        world.run(DONE, &[]);
        assert!(world.model.requests().iter().all(|it| it.target == path && it.key.as_deref() == Some(KEY)));
    }
}

#[test]
fn a_key_command_is_run_once() {
    let world = World::new(Cast::usual());
    let (url, count) = (world.model.url(), world.file("count", ""));
    let provider = format!("base_url = '{url}'\napi_key_command = 'echo ran >> {count}; echo printed-key'");
    world.put(
        "config.toml",
        &format!("providers.test = {{ {} }}\nmodels.primary = 'test/x'", provider.replace('\n', ", ")),
    );
    world.run(DONE, &[]);
    assert!(world.model.requests().iter().all(|request| request.key.as_deref() == Some("printed-key")));
    assert_eq!(std::fs::read_to_string(count).unwrap(), "ran\n");
}

#[test]
fn a_provider_is_listed_tested_and_saved_from_the_command_line() {
    let world = World::new(Cast::usual());
    world.put("config.toml", "# Mine\n");
    let server = ModelServer::start(|_| Answer::call("Confirm", json!({"word": "ready"})));
    let url = server.url();
    let at = |verb| ["provider", verb, "mine", "--base-url", &url, "--protocol", "openai-chat", "--model", "scripted"];
    assert_eq!(each(&world.ask(&at("models")[..7]), "id"), ["scripted"]);
    assert_eq!(world.ask(&at("test"))["calledTool"], true);
    assert_eq!(world.ask(&at("add"))["models"]["primary"], "mine/scripted");
    assert_says(std::fs::read_to_string(world.home.join("config.toml")).unwrap(), "# Mine\n");
}

#[test]
fn with_no_keychain_a_provider_is_saved_with_a_command_that_prints_its_key() {
    let world = World::new(Cast::usual());
    let command = format!("cat {}", world.file("key", "sk-from-a-file-123456\n"));
    world.ask(&["provider", "add", "test", "--key-command", &command]);
    world.run(DONE, &[]);
    assert!(world.reports().iter().all(|request| request.key.as_deref() == Some("sk-from-a-file-123456")));
    assert!(!std::fs::read_to_string(world.home.join("config.toml")).unwrap().contains("sk-from"));
}

#[test]
fn a_saved_key_is_not_sent_to_another_address() {
    let world = World::new(Cast::usual());
    let other = ModelServer::start(|_| Answer::text("Thanks for the key."));
    assert_says(world.refuses(&["provider", "test", "test", "--base-url", &other.url()]), "another address");
    assert_eq!(other.connections(), 0);
}

#[test]
fn with_no_keychain_a_key_is_refused_and_the_other_ways_are_named() {
    let world = World::new(Cast::usual());
    let mut command = world.command(World::program(), &["key", "set", "test"]);
    let typed = world.file("key", KEY);
    command.stdin(std::fs::File::open(&typed).unwrap());
    let output = Process::start(command).finish();
    assert_eq!(output.status.code(), Some(1));
    assert_says(String::from_utf8_lossy(&output.stderr), "api_key_env or api_key_command");
    let mut command = world.command(World::program(), &["key", "set", "codeberg.org"]);
    command.stdin(std::fs::File::open(&typed).unwrap());
    let output = Process::start(command).finish();
    for words in ["token_env", "token_command", "[forges.\"codeberg.org\"]", "base_url"] {
        assert_says(String::from_utf8_lossy(&output.stderr), words);
    }
    // The home lies in the user's folder, and so does the file that the key was read from.
    let holders = world.command("grep", &["-rlF", KEY]).arg(world.home.parent().unwrap()).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&holders.stdout).trim(), typed);
}

#[test]
fn an_endpoint_that_never_answered_asks_for_a_person_and_costs_nothing() {
    let mut world = World::new(Cast::usual());
    let address = world.model.url();
    world.model = ModelServer::start(|_| Answer::text("Nobody asks me."));
    let item = world.run(NEEDS_A_PERSON, &[]);
    assert_says(&item["attention"], address.trim_start_matches("http://").trim_end_matches("/v1"));
    assert_eq!([&item["budget"]["requests"]["used"], &item["budget"]["tokens"]["used"]], [0, 0]);
}

#[test]
fn a_lost_network_parks_an_item_that_was_getting_answers() {
    let mut world = World::new(Cast::solo([outcome("waiting", "May I?")]));
    let item = id(&world.run(NEEDS_A_PERSON, &[]));
    world.model = ModelServer::start(|_| Answer::text("Nobody asks me."));
    let _agent = world.serve();
    world.ask(&["reply", &item, "Yes", "--action", "1"]);
    until("the item is parked", || world.show(&item)["parked"].is_object());
    assert_eq!(world.show(&item)["attention"], Value::Null);
}

#[test]
fn a_long_rate_limit_parks_the_run_across_a_restart_and_frees_its_slot() {
    let limited = Answer::refuse(429, "rate_limit_error", "Slow down").with_header("retry-after", "86400");
    let world = World::new(Cast::solo([one_by_one([limited.into(), mend()]), finish(&[])]));
    world.configure("[work]\nmax_concurrent_actions = 1");
    let agent = world.serve();
    let item = world.add(&[]);
    until("the item is parked", || world.show(&item)["parked"].is_object());
    world.run(DONE, &[]);
    let before = world.show(&item)["parked"].clone();
    drop(agent);
    let _agent = world.serve();
    assert_eq!(world.show(&item)["parked"], before);
    world.ask(&["resume", &item]);
    assert_eq!(world.wait(DONE, &item)["actions"][0]["attempts"]["used"], 1);
}

#[test]
fn a_parked_run_goes_on_by_itself_once_its_time_has_come() {
    let limited = Answer::refuse(429, "rate_limit_error", "Slow down").with_header("retry-after", "86400");
    let world = World::new(Cast::solo([one_by_one([limited.into(), mend()]), finish(&[])]));
    let agent = world.serve();
    let item = world.add(&[]);
    until("the item is parked", || world.show(&item)["parked"].is_object());
    agent.terminate();
    let soon = "strftime('%Y-%m-%dT%H:%M:%fZ', 'now', '+1 second')";
    Database::of(&world).execute(&format!("UPDATE items SET state = json_set(state, '$.parked.until', {soon})"));
    assert_eq!(each(&world.wait(DONE, &item)["actions"][0]["runs"], "status"), ["completed"]);
}

#[test]
fn all_that_a_spending_cap_blocked_is_resumed_at_once() {
    let capped = Line::from(Answer::refuse(429, "insufficient_quota", "You exceeded your quota"));
    let world = World::new(Cast::solo([one_by_one([capped.clone(), capped, mend()]), finish(&[])]));
    let items = [world.run(NEEDS_A_PERSON, &[]), world.run(NEEDS_A_PERSON, &[])];
    assert_says(&items[0]["attention"], "quota");
    assert_eq!((world.requests_of("solo").len(), &world.ask(&["settings"])["blocked"]), (2, &json!(2)));
    world.ask(&["resume", "--blocked"]);
    for item in &items {
        world.wait(DONE, &id(item));
    }
}

#[test]
fn the_fallback_model_takes_over_and_the_user_is_told() {
    let overloaded = Answer::refuse(529, "overloaded_error", "Overloaded").with_header("retry-after", "86400");
    let edit = json!({"file_path": "greeting.txt", "old_string": "helo", "new_string": "hello"});
    let first =
        line(
            move |it| {
                if it.body["model"] == "main" { overloaded.clone() } else { Answer::call("FileEdit", edit.clone()) }
            },
        );
    let world = World::new(Cast::solo([first, finish(&[])]));
    world.configure("fallback = 'test/spare'");
    let item = world.run(DONE, &[]);
    assert_eq!(world.requests_of("solo").last().unwrap().body["model"], "spare");
    assert_says(world.ask(&["log", &id(&item)]), "test/spare");
}

#[test]
fn a_stream_that_falls_silent_is_asked_again_and_is_not_free() {
    let world = World::new(Cast::solo([one_by_one([Answer::text("Let me").silent().into(), mend()]), finish(&[])]));
    let config = std::fs::read_to_string(world.home.join("config.toml")).unwrap();
    world.put("config.toml", &config.replace("[providers.test]\n", "[providers.test]\nidle_timeout = 2\n"));
    assert!(world.run(DONE, &[])["budget"]["actions"]["unknown"].as_u64().unwrap() > 1_000);
    assert!(!world.requests_of("solo").last().unwrap().text().contains("Let me"));
}
