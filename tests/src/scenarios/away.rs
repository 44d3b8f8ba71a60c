use super::schedules;
use crate::support::*;

/// What `cat >> alerts`, as the alert command, has been given.
pub fn alerts(world: &World) -> Value {
    let text = std::fs::read_to_string(world.home.with_file_name("alerts")).unwrap_or_default();
    text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()).collect()
}

#[test]
fn the_alert_command_gets_the_event_as_json_and_only_the_secrets_named_for_it() {
    let mut world = World::new(Cast::usual());
    world.variables.extend([("CHAT_TOKEN", "for-the-chat".into()), ("OTHER_TOKEN", "not-for-it".into())]);
    world.configure("[notifications]\ncommand = 'env > variables; cat >> alerts'\npass_env = ['CHAT_TOKEN']");
    let title = "$(touch ran) \"quoted\" 你好";
    let item = world.run(DONE, &["--title", title]);
    let told = alerts(&world);
    assert_eq!(each(&told, "kind"), ["done"]);
    let expected = [json!(title), item["id"].clone(), json!("Finished."), json!(1)];
    assert_eq!(["title", "item", "text", "verified"].map(|field| told[0][field].clone()), expected);
    let variables = std::fs::read_to_string(world.home.with_file_name("variables")).unwrap();
    assert_eq!(["for-the-chat", "not-for-it", KEY].map(|secret| variables.contains(secret)), [true, false, false]);
}

#[test]
fn an_alert_that_was_not_taken_is_handed_on_at_the_next_start() {
    let world = World::new(Cast::usual());
    world.configure("[notifications]\ncommand = 'echo no route to the phone; exit 7'");
    world.run(DONE, &[]);
    assert_says(world.refuses(&["test-alert"]), "exit code 7. Mend `command` under [notifications].\n       no route");
    world.configure("[notifications]\ncommand = 'cat >> alerts'");
    for _ in 0..2 {
        world.serve().terminate();
    }
    assert_eq!(each(&alerts(&world), "kind"), ["done"]);
}

#[test]
fn the_digest_tells_what_finished_is_blocked_and_was_skipped_until_it_is_marked_read() {
    let world = World::new(Cast::usual());
    let (done, blocked) = (id(&world.run(DONE, &[])), id(&world.run(NEEDS_A_PERSON, &["--max-requests", "1"])));
    schedules::add(&world, &["--only-if", "false"]);
    schedules::neglect(&world, 2);
    let _agent = world.serve();
    until("both times are skipped", || world.ask(&["digest"])["skippedCount"] == 2);
    let digest = world.ask(&["digest"]);
    let finished = &digest["finished"][0];
    assert_eq!([&finished["item"]["id"], &digest["blocked"][0]["id"]], [&done, &blocked]);
    assert_eq!(
        (&finished["proof"], &finished["change"]),
        (&json!(["proven"]), &json!({"files": 1, "added": 1, "removed": 1}))
    );
    assert_says(world.print(&["digest"]), "1 of 1 verified (1 proven) · 1 file, +1 −1 · 4 requests");
    assert_eq!(each(&world.ask(&["list"]), "unread"), ["true", "true"]);

    world.ask(&["digest", "--mark-read"]);
    let counts =
        |digest: Value| ["finishedCount", "blockedCount", "skippedCount"].map(|it| digest[it].as_u64().unwrap());
    assert_eq!(
        (counts(world.ask(&["digest"])), counts(world.ask(&["digest", "--since", "1h"]))),
        ([0, 1, 0], [1, 1, 2])
    );
    assert_eq!(each(&world.ask(&["list"]), "unread"), ["false", "false"]);
}

#[test]
fn resume_all_resumes_what_pause_all_paused_and_nothing_else() {
    let gate = Gate::default();
    let world = World::new(Cast::solo([gate.before(mend()), finish(&[])]));
    let (active, paused, stopped) = (schedules::add(&world, &[]), schedules::add(&world, &[]), world.add(&[]));
    world.ask(&["schedule", "pause", &paused]);
    world.ask(&["stop", &stopped]);
    let (agent, timed, running) = (world.serve(), world.add(&["--at", "2090-01-01T00:00:00Z"]), world.add(&[]));
    gate.wait_for(1);
    let swept = world.ask(&["pause-all"]);
    assert_eq!(
        (each(&swept["items"], "id"), each(&swept["schedules"], "id")),
        (vec![timed, running.clone()], vec![active])
    );
    agent.terminate();

    gate.open();
    assert_eq!(world.ask(&["resume-all"])["items"].as_array().unwrap().len(), 2);
    world.wait(DONE, &running);
    assert_eq!(each(&world.ask(&["list"]), "status"), ["done", "scheduled", "needs_attention"]);
    assert_eq!(each(&world.ask(&["schedule", "list"]), "status"), ["paused", "active"]);
}

#[test]
fn an_unattended_item_is_told_to_assume_and_its_receipt_lists_what_was_assumed() {
    let plan = json!({"message": "A plan.", "actions": [part("solo", "implement", "shared")], "assumptions": ["English is meant."]});
    let checks = json!([{"criterion": 1, "status": "passed"}]);
    let claim =
        json!({"outcome": "completed", "summary": "Done.", "checks": checks, "assumptions": ["Lower <case> stays."]});
    let coordinator = one_by_one([call("CreateActions", plan), say("Complete", "Finished.")]);
    let world = World::new(Cast::new(coordinator).with("solo", [mend(), call("SubmitOutcome", claim)]));
    let item = id(&world.run(DONE, &["--unattended"]));
    for request in [&world.reports()[0], &world.requests_of("solo")[0]] {
        assert_says(request.text(), "easiest to take back");
    }
    let listed = "### Assumptions\n\n- English is meant. (Coordinator)\n- Lower \\<case> stays. (Action 1)\n";
    assert_says(world.print(&["report", &item]), listed);

    let attended = World::new(Cast::usual());
    attended.run(DONE, &[]);
    assert!(attended.model.requests().iter().all(|request| !request.text().contains("unattended")));
}

#[test]
fn each_shell_is_given_completions() {
    let world = World::new(Cast::usual());
    for shell in ["bash", "zsh", "fish"] {
        assert_says(world.print(&["completions", shell]), "only-if");
    }
    assert!(!world.home.join("workcenter.db").exists());
}
