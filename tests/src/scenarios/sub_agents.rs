use crate::support::*;

const TASK: &str = "Find out what the greeting says.";

fn spawn(more: Value) -> Line {
    let mut arguments = json!({"task": TASK});
    arguments.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    call("SpawnAgent", arguments)
}

fn wait() -> Line {
    call("WaitAgent", json!({"agent": 1}))
}

fn text(words: &str) -> Line {
    Answer::text(words).into()
}

/// What the executor was answered, by its last request.
fn answers(world: &World) -> Vec<String> {
    world.requests_of("solo").pop().unwrap().results
}

fn of_the_sub_agent(world: &World) -> Vec<Request> {
    world.model.requests().into_iter().filter(|request| request.text().contains("You are a sub-agent")).collect()
}

#[test]
fn a_sub_agent_has_its_own_log_reads_only_and_spends_from_the_items_budget() {
    let cast = Cast::solo([spawn(json!({})), wait(), mend(), finish(&[])]);
    let world = World::new(cast.when(TASK, [shell("cat greeting.txt"), text("It says helo.")]));
    let item = world.run(DONE, &[]);
    assert_says(&answers(&world)[1], "revision 1 of 1:\nIt says helo.");
    assert_eq!(item["budget"]["requests"]["used"], 8);
    let first = &of_the_sub_agent(&world)[0];
    assert!(
        ["FileWrite", "SubmitOutcome", "SpawnAgent", GOAL].iter().all(|word| !first.body.to_string().contains(word))
    );
    assert_says(world.ask(&["log", &id(&item), "--action", "1", "--sub-agent", "1"]), "cat greeting.txt");
    assert!(!world.requests_of("solo").pop().unwrap().text().contains("cat greeting.txt"));
}

#[test]
fn a_delegation_is_reused_until_it_is_redirected_and_replies_come_by_revision() {
    let keyed = || spawn(json!({"task_key": "look"}));
    let lines = [
        keyed(),
        keyed(),
        spawn(json!({"task_key": "look", "writes": true})),
        wait(),
        call("PromptAgent", json!({"agent": 1, "message": "And in French?"})),
        keyed(),
        wait(),
        call("WaitAgent", json!({"agent": 1, "revision": 1})),
        call("ListAgents", json!({})),
        mend(),
        finish(&[]),
    ];
    let world = World::new(Cast::solo(lines).when(TASK, [one_by_one([text("Helo."), text("Bonjur.")])]));
    world.run(DONE, &[]);
    let expected = [
        "has begun",
        "already",
        "another task",
        "Helo.",
        "revision 2",
        "since prompted",
        "Bonjur.",
        "Helo.",
        "is idle",
    ];
    answers(&world).iter().zip(expected).for_each(|(answer, words)| assert_says(answer, words));
    assert_eq!(of_the_sub_agent(&world).len(), 2);
}

#[test]
fn a_sub_agent_stops_at_its_allowance_and_the_executor_is_told() {
    let look = line(|request| Answer::call("Bash", json!({"command": format!("echo {}", request.results.len())})));
    let idle = line(|request| match request.text().contains("has stopped short") {
        true => Answer::call("WaitAgent", json!({"agent": 1})),
        false => Answer::call("Bash", json!({"command": format!("sleep 0.3; echo {}", request.results.len())})),
    });
    let then = line(move |request| match request.last_result().contains("revision 1 of 1") {
        true => Answer::call("SubmitOutcome", json!({"outcome": "waiting", "summary": request.last_result()})),
        false => idle.say(request),
    });
    let world = World::new(Cast::solo([spawn(json!({"max_requests": 2})), then]).when(TASK, [look]));
    assert_says(&world.run(NEEDS_A_PERSON, &["--max-run-requests", "150"])["attention"], "used its 2 requests");
    let requests = of_the_sub_agent(&world);
    assert_eq!(requests.len(), 2);
    assert_says(requests[1].text(), "your last request");
}

#[test]
fn completion_waits_for_sub_agents_and_closing_one_ends_its_command() {
    let started = shell("until test -s pid.tmp; do sleep 0.05; done");
    let lines = [
        mend(),
        spawn(json!({"writes": true})),
        started,
        finish(&[]),
        call("CloseAgent", json!({"agent": 1})),
        finish(&[]),
    ];
    let world = World::new(Cast::solo(lines).when(TASK, [shell("echo $$ > pid.tmp; sleep 600")]));
    let item = world.run(DONE, &[]);
    assert_says(&answers(&world)[3], "still at work");
    assert_eq!((is_alive(&world, "pid.tmp"), &item["actions"][0]["runs"][0]["refusals"]), (false, &json!(0)));
}

#[test]
fn a_crash_in_a_sub_agents_command_is_named_and_the_sub_agent_goes_on_from_there() {
    let command = "echo ran >> count.tmp; sleep 600";
    let cast = Cast::solo([spawn(json!({"writes": true})), wait(), mend(), finish(&[])]);
    let world = World::new(cast.when(TASK, [shell(command), text("Found.")]));
    let agent = world.serve();
    let item = world.add(&[]);
    until("the command runs", || world.has("count.tmp"));
    drop(agent);
    assert_says(&world.wait(NEEDS_A_PERSON, &item)["attention"], command);
    world.ask(&["reply", &item, "Go on.", "--action", "1"]);
    world.wait(DONE, &item);
    assert_says(&answers(&world)[1], "Found.");
    assert_eq!(world.repository.read("count.tmp"), "ran\n");
}

#[test]
fn a_notice_that_could_not_be_journalled_is_given_later() {
    let background = call("Bash", json!({"command": "true", "background": true}));
    for (start, notice) in [(spawn(json!({})), "Sub-agent 1 has replied"), (background, "Background task 1 (")] {
        let idle = line(move |request| match request.text().contains(notice) {
            true => Answer::call("SubmitOutcome", json!({"outcome": "waiting", "summary": "Told."})),
            false => Answer::call("Bash", json!({"command": "sleep 0.3"})),
        });
        let world = World::new(Cast::solo([start, idle]).when(TASK, [text("It says helo.")]));
        let item = world.add(&["--max-run-requests", "150"]);
        Database::of(&world).execute(&format!(
            "CREATE TRIGGER no_room BEFORE INSERT ON journal WHEN NEW.entry LIKE '%{notice}%'
             BEGIN SELECT RAISE(ABORT, 'no room'); END"
        ));
        assert_ne!(world.wait(NEEDS_A_PERSON, &item)["attention"], "Told.");
        Database::of(&world).execute("DROP TRIGGER no_room");
        world.ask(&["resume", &item]);
        assert_eq!(world.wait(NEEDS_A_PERSON, &item)["attention"], "Told.");
    }
}
