use crate::support::*;

fn exit(action: &str) -> Line {
    call("ExitWorktree", json!({"action": action}))
}

#[test]
fn a_models_item_is_stamped_by_the_agent_and_does_nothing_until_it_is_confirmed() {
    let check = format!("touch ran.tmp; {CHECK}");
    let work = json!({
        "goal": GOAL, "criteria": [{"text": "It greets", "check": check}],
        "session": "forged", "origin": {"session": "forged"}, "access": "full", "workspace": "/", "draft": false,
    });
    let world = World::new(Cast::usual().talking("Builder", [call("CreateWorkItem", work), words("Drafted.")]));
    let notes = world.file("notes.txt", "The numbat is shy.");
    let (chat, _) = world.chat(0, &["Have the greeting mended, and mind the quokka", "--attach", &notes]);
    let item = chat.bodies()[2]["item"].as_str().unwrap().to_owned();

    let draft = world.show(&item);
    assert_eq!((&draft["origin"]["session"], &draft["origin"]["vp"]), (&json!(chat.id), &json!("Builder")));
    assert_eq!((&draft["status"], &draft["access"]), (&json!("draft"), &json!("workspace")));
    assert_eq!(draft["workspace"], chat.view()["workspace"]);
    assert_says(world.refuses(&["start", &item]), "Confirm its checks");
    assert_says(world.refuses(&["reschedule", &item, "--at", "2099-01-01 09:00"]), "Confirm its checks");
    world.output(&["verify", &item]);
    assert!(!world.has("ran.tmp") && world.reports().is_empty());

    chat.ask("delete", &[]);
    world.ask(&["confirm", &item]);
    let done = world.wait(DONE, &item);
    assert_eq!((&done["criteria"][0]["basis"], &done["criteria"][0]["check"]), (&json!("proven"), &json!(check)));
    assert_says(world.reports()[0].text(), "mind the quokka");
    assert_says(world.requests_of("solo")[0].text(), "mind the quokka");
    assert_says(world.requests_of("solo")[0].text(), "The numbat is shy.");
    assert_says(world.refuses(&["confirm", &item]), "needs no confirming");
}

#[test]
fn the_users_item_from_a_session_starts_at_once_with_bounded_context_or_none() {
    let read = line(|request| {
        let item = request.text().split("Created the work item ").nth(1).unwrap()[..12].to_owned();
        Answer::call("ReadWorkItem", json!({"item": item}))
    });
    let world = World::new(Cast::usual().talking("Builder", [words("Noted."), read, words("It is done.")]));
    world.ask(&["project", "add", "Zoo", "--instruction", "Mind the animals."]);
    let (chat, _) = world.chat(0, &[&format!("Begin {} end", "quokka ".repeat(9_000)), "--project", "Zoo"]);
    let with = world.run(DONE, &["--session", &chat.id[..6]]);
    let context = with["origin"]["context"].as_str().unwrap();
    assert!(context.len() <= 12_000 && context.contains("Begin") && context.contains("Noted."), "{context}");
    let without = world.show(&world.add(&["--session", &chat.id, "--no-context", "--draft"]));
    assert_eq!((&without["origin"]["session"], &without["origin"]["context"]), (&json!(chat.id), &Value::Null));
    assert_eq!(each(&json!(chat.bodies()[2..]), "item"), [id(&with), id(&without)]);
    assert_says(world.requests_of("solo")[0].text(), "Mind the animals.");
    chat.say("How did it go?");
    assert_says(world.asked_of("Builder")[2].last_result(), "Criterion, proven");
}

#[test]
fn a_background_task_outlives_its_turn_and_is_orphaned_by_a_restart() {
    let task = call("Bash", json!({"command": "echo $$ > pid.tmp; echo listening; sleep 600", "background": true}));
    let lines = [task.clone(), words("It runs."), words("Still."), words("Gone."), task, words("Again.")];
    let world = World::new(Cast::usual().talking("Builder", lines));
    let (agent, chat) = (world.serve(), world.empty_chat());
    chat.say("Start the server");
    chat.say("And now?");
    until("it has printed", || chat.ask("task-log", &["builder", "1"])["text"] == "listening\n");
    assert!(is_alive(&world, "pid.tmp"));
    assert_eq!(each(&chat.ask("tasks", &[]), "state"), ["running"]);

    drop(agent);
    let _agent = world.serve();
    assert_eq!(each(&chat.ask("tasks", &[]), "state"), ["orphaned"]);
    chat.say("And now?");
    assert_says(world.asked_of("Builder")[3].text(), "is orphaned");
    chat.say("Start it again");
    assert_eq!(each(&chat.ask("cancel-task", &["Builder", "2"]), "state"), ["orphaned", "cancelled"]);
}

#[test]
fn a_worktree_keeps_the_users_folder_as_it_is_until_it_is_merged() {
    let enter = || call("EnterWorktree", json!({}));
    let lines = [enter(), mend(), exit("keep"), words("Tried."), enter(), exit("merge"), words("Merged.")];
    let world = World::new(Cast::usual().talking("Builder", lines));
    world.repository.write("mine.txt", "unsaved\n");
    let (chat, _) = world.chat(0, &["Try it apart"]);
    assert_eq!((world.repository.read("greeting.txt"), world.worktrees()), ("helo\n".into(), 1));
    assert_says(world.asked_of("Builder")[1].text(), "It is a worktree of");
    assert_says(world.ask(&["files", "show", &chat.id, "greeting.txt", "--session", "--worktree"]), "hello");
    assert_says(world.ask(&["git", &chat.id, "--session"]), "mine.txt");
    assert_says(world.refuses(&["session", "delete", &chat.id]), "only in its worktree");

    world.repository.write("greeting.txt", "hi\n");
    assert_says(world.refuses(&["session", "merge", &chat.id]), "same lines of greeting.txt");
    world.repository.write("greeting.txt", "helo\n");
    assert_eq!(chat.say("Bring it over"), ["Builder: Merged."]);
    assert_eq!((world.repository.read("greeting.txt"), world.worktrees()), ("hello\n".into(), 0));
    assert_eq!((world.repository.read("mine.txt"), &chat.view()["worktree"]), ("unsaved\n".into(), &Value::Null));
}

#[test]
fn a_vp_has_sub_agents_and_the_sandbox_as_an_executor_does() {
    let lines = [
        call("SpawnAgent", json!({"task": "Read the greeting."})),
        call("WaitAgent", json!({"agent": 1})),
        shell("echo x > $OUTSIDE/by-vp"),
        words("Done."),
    ];
    let cast = Cast::usual().talking("Builder", lines).when("You are a sub-agent", [words("It says helo.")]);
    let (outside, mut world) = (super::sandbox::beyond_temporary_folders(), World::new(cast));
    world.variables.push(("OUTSIDE", outside.path().to_str().unwrap().into()));
    let (chat, _) = world.chat(0, &["Ask a helper"]);
    let results = world.asked_of("Builder").pop().unwrap().results;
    assert_says(&results[1], "It says helo.");
    assert_says(&results[2], "Permission denied");
    assert_says(chat.ask("steps", &["2", "--sub-agent", "1"]), "Read the greeting.");
    assert_eq!(chat.bodies()[1]["spend"]["requests"], 5);
}

#[test]
fn a_task_of_an_earlier_reply_is_done_anew() {
    let spawn = || call("SpawnAgent", json!({"task": "Review the diff.", "task_key": "review"}));
    let wait = |agent: u32| call("WaitAgent", json!({"agent": agent}));
    let lines = [spawn(), wait(1), words("Faulty."), spawn(), spawn(), wait(2), words("Sound.")];
    let reviews = one_by_one([words("A typo."), words("No fault.")]);
    let world = World::new(Cast::usual().talking("Builder", lines).when("You are a sub-agent", [reviews]));
    world.chat(0, &["Have it reviewed"]).0.say("I mended that. Again");
    let results = world.asked_of("Builder").pop().unwrap().results;
    assert_says(&results[2], "Sub-agent 2 has begun");
    assert_says(&results[3], "Sub-agent 2 has this task already");
    assert_says(&results[4], "No fault.");
}

#[test]
fn a_vp_is_warned_once_before_its_reply_ends_a_sub_agent() {
    let spawn = |task: &str| call("SpawnAgent", json!({"task": task}));
    let gate = Gate::default();
    let opened = gate.clone();
    let wait = line(move |_| {
        opened.open();
        Answer::call("WaitAgent", json!({"agent": 1}))
    });
    let promise = || words("It will report back.");
    let lines = [spawn("Look."), promise(), wait, words("It says helo."), spawn("Linger."), promise()];
    let cast = Cast::usual().talking("Builder", lines).when("Linger.", [shell("sleep 600")]);
    let world = World::new(cast.when("You are a sub-agent", [gate.before(words("Helo."))]));
    let (chat, turn) = world.chat(0, &["Ask a helper"]);
    assert_eq!(replies(&turn), ["Builder: It will report back.\n\nIt says helo."]);
    assert_says(world.asked_of("Builder")[2].text(), "Sub-agent 1 is still at work");

    chat.say("Ask another");
    let asked = world.asked_of("Builder");
    assert_eq!((asked.len(), asked[6].text().matches("Sub-agent 2 is still at work").count()), (7, 1));
}

#[test]
fn an_item_outlives_the_vp_that_drafted_it() {
    let world =
        World::new(Cast::usual().talking("Poet", [call("CreateWorkItem", json!({"goal": GOAL})), words("Done.")]));
    world.put("vps/poet.md", "---\nname: Poet\ncapabilities: [research]\n---\nRhyme.");
    let item = world.chat(0, &["@Poet have it mended"]).0.bodies()[2]["item"].as_str().unwrap().to_owned();
    std::fs::remove_file(world.home.join("vps/poet.md")).unwrap();
    world.ask(&["confirm", &item, "--check", CHECK]);
    assert_eq!(world.wait(DONE, &item)["origin"]["vp"], "Poet");
}

#[test]
fn a_worktree_stays_for_an_ignored_file_until_the_user_discards_it() {
    let write = shell("echo hello > greeting.txt; echo A=1 > .env; mkdir out; touch out/built");
    let lines = [call("EnterWorktree", json!({})), write, exit("merge"), words("Merged.")];
    let world = World::new(Cast::usual().talking("Builder", lines));
    world.repository.write(".gitignore", ".env\nout/\n");
    let (chat, _) = world.chat(0, &["Try it apart"]);
    assert_eq!((world.repository.read("greeting.txt"), world.worktrees()), ("hello\n".into(), 1));
    assert_says(world.asked_of("Builder")[3].text(), "only there: .env.");
    assert_says(world.refuses(&["session", "delete", &chat.id]), "only in its worktree");
    chat.ask("merge", &[]);
    assert_eq!(world.worktrees(), 1);
    chat.ask("discard", &[]);
    assert_eq!((world.worktrees(), &chat.view()["worktree"]), (0, &Value::Null));
}

#[test]
fn a_sub_agent_does_not_go_on_by_itself_after_a_crash() {
    let both = Answer::call("Bash", json!({"command": "echo $$ > pid.tmp; sleep 600"}))
        .and_call("Bash", json!({"command": "touch second"}));
    let wait = || call("WaitAgent", json!({"agent": 1}));
    let lines = [
        call("SpawnAgent", json!({"task": "Wait, then touch.", "write": true})),
        wait(),
        words("Very well."),
        wait(),
        call("PromptAgent", json!({"agent": 1, "message": "How far did you come?"})),
        wait(),
        words("Not far."),
    ];
    let cast = Cast::usual().talking("Builder", lines).when("You are a sub-agent", [both.into(), words("Halfway.")]);
    let world = World::new(cast);
    let chat = world.empty_chat();
    let turn = chat.begin("Ask a helper");
    until("both wait", || world.has("pid.tmp") && world.asked_of("Builder").len() == 2);
    drop(turn);

    chat.say("Do not touch");
    assert_eq!(world.model.requests().len(), 4);
    assert_eq!(chat.say("Ask it how far it came"), ["Builder: Not far."]);
    assert_says(world.asked_of("Builder").pop().unwrap().text(), "Halfway.");
    assert!(!world.has("second"));
}
