use std::process::Stdio;

use crate::support::*;

fn forward(to: &str) -> Line {
    call("RouteForward", json!({"to": to, "message": format!("Over to you, {to}.")}))
}

#[test]
fn mentions_fan_out_at_once_and_each_vp_keeps_a_context_of_its_own() {
    let gate = Gate::default();
    let cast = Cast::usual()
        .talking("Builder", [gate.before(shell("cat greeting.txt")), words("It says helo."), words("I agree.")])
        .talking("Reviewer", [gate.before(words("It lacks an l.")), words("Thanks.")]);
    let world = World::new(cast);
    let turn = world.start(&["chat", "@builder and @Reviewer: what is wrong?", "--json"]);
    gate.wait_for(2);
    gate.open();
    let turn = turn.ends(0);
    let expected = json!([{"vp": "Builder", "text": "It says helo."}, {"vp": "Reviewer", "text": "It lacks an l."}]);
    assert_eq!(turn, json!({"session": turn["session"], "replies": expected}));

    let (chat, turn) = world.chat(0, &["Do you agree?", "--session", turn["session"].as_str().unwrap()]);
    assert_eq!(replies(&turn), ["Builder: I agree."]);
    assert_eq!(chat.say("@Reviewer well done"), ["Reviewer: Thanks."]);
    let done = ["user", "Builder done", "Reviewer done", "user", "Builder done", "user", "Reviewer done"];
    assert_eq!(chat.outline(), done);

    let (builder, reviewer) = (world.asked_of("Builder"), world.asked_of("Reviewer"));
    assert_says(builder[2].text(), "It lacks an l.");
    assert_says(builder[2].text(), "Find the cause before you change anything");
    assert_eq!(reviewer[1].text().matches("what is wrong?").count(), 1);
    assert!(reviewer[1].text().contains("I agree.") && reviewer[1].results.is_empty());
    let messages = |request: &Request| request.body["messages"].as_array().unwrap().clone();
    assert!(messages(&builder[2]).starts_with(&messages(&builder[1])), "a later turn only appends");
    assert_eq!(builder[2].body["tools"], builder[0].body["tools"]);
}

#[test]
fn an_unknown_mention_is_pointed_out_and_nothing_is_sent_or_kept() {
    let world = World::new(Cast::usual().talking("Tester", [words("Here.")]));
    assert_says(world.refuses(&["chat", "@Revewer look"]), "@Revewer is not in this Session");
    assert_says(world.refuses(&["chat", "@Builder look", "--vp", "tester"]), "It has Tester.");
    assert_says(world.refuses(&["chat", "Hello", "--vp", "nobody"]), "There is no VP called nobody");
    assert_says(world.refuses(&["chat", " \r\n"]), "empty");
    assert!(world.model.requests().is_empty());
    assert_eq!(world.ask(&["session", "list"])["sessions"], json!([]));
    assert_eq!(replies(&world.chat(0, &["What is @Override?", "--to", "tester"]).1), ["Tester: Here."]);
}

#[test]
fn a_turn_is_handed_over_until_the_guard_ends_the_circle() {
    let until_refused = |to: &'static str| {
        line(move |request| match request.last_result() {
            refusal if refusal.contains("twice") => Answer::text("I will stop here."),
            _ => forward(to).say(request),
        })
    };
    let cast = Cast::usual()
        .talking("Builder", [forward("Builder"), forward("Nobody"), until_refused("reviewer")])
        .talking("Reviewer", [until_refused("Builder")]);
    let world = World::new(cast);
    let (chat, turn) = world.chat(0, &["Mend it, and have it reviewed"]);
    assert_eq!(replies(&turn), ["Builder: I will stop here."]);
    assert_eq!(chat.outline().iter().filter(|kind| *kind == "handover").count(), 4);
    assert_eq!(chat.outline().iter().filter(|kind| *kind == "user").count(), 1);
    let results = world.asked_of("Builder").pop().unwrap().results;
    assert_says(&results[0], "yourself");
    assert_says(&results[1], "Nobody is not in this Session");
    let first = world.asked_of("Reviewer")[0].text();
    assert!(first.contains("have it reviewed") && first.contains("Builder hands the turn to you"), "{first}");
}

#[test]
fn a_failed_or_deleted_vp_leaves_the_others_replies_and_can_be_resumed() {
    let refusal = Answer::refuse(401, "authentication_error", "Bad key").into();
    let world =
        World::new(Cast::usual().talking("Builder", [words("Fine.")]).talking("Tester", [refusal, words("Back.")]));
    world.put("vps/poet.md", "---\nname: Poet\ncapabilities: [research]\n---\nRhyme.");
    let chat = world.empty_chat();
    std::fs::remove_file(world.home.join("vps/poet.md")).unwrap();
    let turn = chat.begin("@Tester @Builder @Poet hello").ends(1);
    assert_eq!(replies(&turn), ["Builder: Fine."]);
    assert_eq!(each(&turn["failures"], "vp"), ["Tester", "Poet"]);
    assert_says(&turn["failures"][1]["reason"], "no VP called Poet any more");
    assert_eq!(replies(&chat.ask("resume", &["tester"])), ["Tester: Back."]);
    assert_eq!(world.asked_of("Tester")[1].text().matches("@Poet hello").count(), 1);
}

#[test]
fn stop_ends_the_command_and_the_next_turn_is_told() {
    let lines = [shell("echo $$ > pid.tmp; sleep 600"), words("Very well.")];
    let world = World::new(Cast::usual().talking("Builder", lines));
    let chat = world.empty_chat();
    let turn = chat.begin("Wait");
    until("the command runs", || world.has("pid.tmp") && is_alive(&world, "pid.tmp"));
    chat.ask("stop", &[]);
    assert_says(&turn.ends(1)["failures"], "stopped");
    assert!(!is_alive(&world, "pid.tmp"));
    assert_eq!(chat.say("Leave that"), ["Builder: Very well."]);
    assert_eq!(chat.outline(), ["user", "Builder stopped", "user", "Builder done"]);
    assert_says(world.asked_of("Builder")[1].last_result(), "effect unknown");
}

#[test]
fn a_crash_keeps_what_was_said_marks_the_turn_and_runs_no_call_again() {
    let both = Answer::text("I will wait.")
        .and_call("Bash", json!({"command": "echo $$ > pid.tmp; sleep 600"}))
        .and_call("Bash", json!({"command": "touch second"}));
    let world = World::new(Cast::usual().talking("Builder", [both.into(), words("Very well.")]));
    let chat = world.empty_chat();
    let turn = chat.begin("Wait, then touch");
    until("the command runs", || world.has("pid.tmp") && is_alive(&world, "pid.tmp"));
    drop(turn);

    assert_eq!(chat.outline(), ["user", "Builder interrupted"]);
    assert_eq!(each(&json!(chat.bodies()), "text"), ["Wait, then touch", "I will wait."]);
    assert!(!is_alive(&world, "pid.tmp"));
    chat.say("Do not touch");
    let results = world.asked_of("Builder").pop().unwrap().results;
    assert!(results[0].contains("unknown") && results[1].contains("Not run"), "{results:?}");
    assert!(!world.has("second"));
}

#[test]
fn words_that_were_streaming_are_kept_at_a_crash_and_a_stop_and_the_vp_is_told() {
    let halting = |text| Answer::text(text).silent().into();
    let lines = [halting("First, the numbat"), halting("Second, the quokka"), words("Very well.")];
    let world = World::new(Cast::usual().talking("Builder", lines));
    let chat = world.empty_chat();
    let is_saved = || world.home.join("items").join(&chat.id).join("streamed-1.txt").exists();
    let turn = chat.begin("@Builder @builder  Name two");
    until("the words are on disk", is_saved);
    drop(turn);
    assert_eq!((&chat.bodies()[1]["text"], is_saved()), (&json!("First, the numbat"), false));
    assert_eq!(chat.view()["title"], "Name two");

    let turn = chat.begin("Go on");
    until("the words are on disk", is_saved);
    assert_eq!(world.ask(&["pause-all"])["sessions"], json!([chat.id]));
    assert_eq!(replies(&turn.ends(1)), ["Builder: Second, the quokka"]);
    chat.say("Never mind");
    let told = world.asked_of("Builder")[2].text();
    assert_says(&told, r"First, the numbat\n[Interrupted]");
    assert_says(&told, r"Second, the quokka\n[Stopped by the user]");
}

#[test]
fn a_signal_ends_a_conversation_and_a_deletion_ends_a_reply() {
    let world = World::new(Cast::usual().talking("Builder", [shell("echo $$ > pid.tmp; sleep 600")]));
    let (_agent, chat) = (world.serve(), world.empty_chat());
    let runs = || world.has("pid.tmp") && is_alive(&world, "pid.tmp");
    let mut command = world.command(World::program(), &["chat", "--session", &chat.id]);
    command.stdin(Stdio::from(std::fs::File::open(world.file("lines", "One\nTwo\n")).unwrap()));
    let conversation = Process::start(command);
    until("the command runs", runs);
    conversation.terminate();
    assert_eq!((chat.outline(), runs()), (vec!["user".into(), "Builder stopped".into()], false));

    let turn = chat.begin("Again");
    until("the command runs", runs);
    chat.ask("delete", &[]);
    let ended = turn.finish();
    assert!(!ended.status.success(), "{ended:?}");
    assert!(!runs(), "the command outlives its Session");
    assert_eq!(world.ask(&["session", "list"])["sessions"], json!([]));
}

#[test]
fn a_message_in_mid_turn_is_heard_before_the_next_request_and_answered_below_it() {
    let gate = Gate::default();
    let looking = Answer::text("Looking.").and_call("Bash", json!({"command": "touch too-late"}));
    let world = World::new(Cast::usual().talking("Builder", [gate.before(looking.into()), words("In French, then.")]));
    let chat = world.empty_chat();
    let first = chat.begin("Mend it");
    gate.wait_for(1);
    let second = chat.begin("In French");
    chat.until_it_has(3);
    gate.open();
    assert_eq!(replies(&second.ends(0)), ["Builder: In French, then."]);
    assert_eq!(replies(&first.ends(0)), ["Builder: Looking.", "Builder: In French, then."]);
    assert_eq!(chat.outline(), ["user", "Builder continued", "user", "Builder done"]);
    assert_eq!(world.model.requests().len(), 2);
    assert_says(world.model.requests()[1].text(), "In French");
    assert_says(world.model.requests()[1].last_result(), "Not run: the user wrote meanwhile");
    assert!(!world.has("too-late"));
}

#[test]
fn a_conversation_goes_line_by_line_and_a_question_is_answered_by_the_next() {
    let ask = call("AskUser", json!({"question": "Which one?", "options": ["Hello", "Hi"]}));
    let world =
        World::new(Cast::usual().talking("Tester", [ask, words("Hi it is.")]).talking("Builder", [words("好")]));
    let mut command = world.command(World::program(), &["chat", "--json"]);
    command.stdin(Stdio::from(
        std::fs::File::open(world.file("lines", "\u{feff}@Tester Greet me\r\n\r\n2\r\n你好\r\n")).unwrap(),
    ));
    let turn = Process::start(command).ends(0);
    assert_eq!(replies(&turn), ["Tester: Which one?\n1. Hello\n2. Hi", "Tester: Hi it is.", "Builder: 好"]);
    assert_eq!(
        world.asked_of("Tester")[1].body["messages"].as_array().unwrap().last().unwrap()["content"],
        "The user writes:\nHi"
    );
    let listed = &world.ask(&["session", "list"])["sessions"][0];
    assert_eq!((&listed["title"], &listed["asking"]), (&json!("Greet me"), &json!(false)));
}

#[test]
fn replies_count_towards_the_daily_cap_and_no_key_is_kept() {
    let world = World::new(Cast::usual().talking("Builder", [words(&format!("It is {KEY}."))]));
    let (chat, turn) = world.chat(0, &[&format!("Is my key {KEY}?")]);
    assert!(!format!("{turn} {}", chat.ask("export", &[])).contains(KEY));
    assert!(!world.model.requests()[0].text().contains(KEY));
    world.configure(&format!("[budget]\ndaily_tokens = {}", chat.view()["tokens"].as_u64().unwrap() + 100));
    assert_says(&chat.begin("Again").ends(1)["failures"], "daily cap");
    assert_eq!(world.model.requests().len(), 1);
}
