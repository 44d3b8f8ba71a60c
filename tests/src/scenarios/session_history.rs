use std::process::Stdio;

use crate::support::*;

fn search(arguments: Value) -> Line {
    call("HistorySearch", arguments)
}

#[test]
fn a_search_leaves_out_this_turn_and_covers_the_projects_other_sessions_whole() {
    let mut lines = vec![words("Noted."); 4];
    lines.extend([search(json!({"query": "WOMBAT"})), search(json!({"query": "wombat", "includeCurrentTurn": true}))]);
    let first_listed = line(|request| {
        let other = request.last_result().lines().find(|line| !line.contains("(this one)")).unwrap();
        Answer::call("HistorySearch", json!({"session": other["Session ".len()..][..12]}))
    });
    lines.extend([search(json!({})), first_listed, words("Found.")]);
    let world = World::new(Cast::usual().talking("Builder", lines));
    world.ask(&["project", "add", "Zoo 动物", "--instruction", "Mind the animals."]);
    let (sibling, _) = world.chat(0, &["Hello", "--project", "zoo 动物"]);
    sibling.say("Hello again");
    sibling.say("The wombat sleeps");
    world.chat(0, &["The wombat of a stranger"]);
    world.chat(0, &["Where is the wombat?", "--project", "Zoo 动物"]);

    let asked = world.asked_of("Builder");
    assert_eq!(
        Vec::from_iter(asked.iter().map(|it| it.text().contains("Mind the animals.")))[2..5],
        [true, false, true]
    );
    let [earlier, all] = &asked[6].results[..] else { panic!("two searches") };
    assert_says(earlier, &format!("Message 5 of Session {}", sibling.id));
    assert_eq!((earlier.lines().count(), all.lines().count()), (1, 2));
    assert_says(all, "Message 1 of this Session");
    let [.., listed, read] = &asked[8].results[..] else { panic!("two more") };
    assert_eq!((listed.lines().count(), read.matches("<message ").count()), (2, 6));

    world.ask(&["project", "remove", "zoo 动物"]);
    assert_eq!(sibling.view()["project"], Value::Null);
}

#[test]
fn a_long_session_gets_a_recap_and_a_new_window_and_loses_no_message() {
    let cast =
        Cast::usual().talking("Builder", [words("Noted.")]).when("You write the recap", [words("They counted.")]);
    let world = World::new(cast);
    let lines: String = (1..=52).map(|number| format!("Number <{number}>\n")).collect();
    let mut command = world.command(World::program(), &["chat", "--json"]);
    command.stdin(Stdio::from(std::fs::File::open(world.file("lines", lines)).unwrap()));
    let id = Process::start(command).ends(0)["session"].as_str().unwrap().to_owned();
    let (chat, _) = world.chat(0, &["And now?", "--session", &id]);

    let last = world.asked_of("Builder").pop().unwrap().text();
    assert!(last.contains("They counted.") && last.contains("<52>") && !last.contains("<1>"), "{last}");
    let recaps: Vec<_> =
        world.model.requests().into_iter().filter(|it| it.text().contains("You write the recap")).collect();
    let [recap] = &recaps[..] else { panic!("{} recaps", recaps.len()) };
    for number in 1..=52 {
        assert_ne!(recap.text().contains(&format!("<{number}>")), last.contains(&format!("<{number}>")), "{number}");
    }
    assert_eq!(chat.view()["recaps"]["requests"], 1);
    assert_eq!(chat.ask("export", &[])["text"].as_str().unwrap().matches("\n## ").count(), 106);
}

#[test]
fn a_message_too_long_for_the_model_does_not_block_the_next() {
    let small = line(|request| match request.text().len() {
        ..80_000 => Answer::text("Noted."),
        _ => Answer::refuse(400, "context_length_exceeded", "This model's maximum context length is 20000 tokens."),
    });
    let world = World::new(Cast::usual().talking("Builder", [small]));
    world.configure("[providers.test.models.small]\ncontext_window = 20000\nmax_output = 1000");
    let (chat, _) = world.chat(1, &[&"A long log line. ".repeat(5_500), "--model", "test/small"]);
    assert_eq!(chat.say("Forget that, and say hello"), ["Builder: Noted."]);
}

#[test]
fn the_debug_view_is_what_the_model_was_sent() {
    let lines = [call("TodoWrite", json!({"todos": [{"content": "Look", "status": "pending"}]})), words("Listed.")];
    let world = World::new(Cast::usual().talking("Builder", lines));
    let (chat, _) = world.chat(0, &["Plan it", "--attach", &world.file("my notes.txt", "\u{feff}Be brief.\r\n")]);
    world.put("AGENTS.md", "A later instruction.");
    chat.say("Thanks");

    let last = chat.ask("request", &["2"]);
    let first = chat.ask("request", &["2", "--step", &last["steps"][0].to_string()]);
    for (shown, sent) in [first, last, chat.ask("request", &["4"])].iter().zip(world.model.requests()) {
        let messages = sent.body["messages"].as_array().unwrap();
        assert_eq!(shown["system"], messages[0]["content"]);
        assert_eq!(each(&shown["tools"], "name"), sent.tools());
        assert_eq!(each(&shown["messages"], "role"), each(&json!(messages[1..]), "role"));
        assert_eq!(shown["messages"][0]["text"], messages[1]["content"]);
        assert_says(&shown["messages"][0], "Be brief.");
    }
    assert_says(world.refuses(&["session", "request", &chat.id, "1"]), "no reply");
}

#[test]
fn sessions_are_renamed_pinned_archived_found_and_deleted() {
    let world = World::new(Cast::usual().talking("Builder", [words("The café is shut.")]));
    let (old, new) = (world.chat(0, &["请修复加法函数"]).0, world.chat(0, &["Something else"]).0);
    let listed = |options: &[&str]| each(&world.ask(&[&["session", "list"], options].concat())["sessions"], "id");
    assert_eq!(listed(&[]), [&*new.id, &old.id]);
    old.ask("pin", &[]);
    new.ask("rename", &["Quokka \"AND\" OR*"]);
    assert_eq!(listed(&[]), [&*old.id, &new.id]);
    old.ask("archive", &[]);
    assert_eq!((listed(&[]), listed(&["--archived"])), (vec![new.id.clone()], vec![old.id.clone()]));
    assert_eq!(
        (listed(&["--search", "加法"]), listed(&["--search", "quok \"or*"])),
        (vec![old.id.clone()], vec![new.id.clone()])
    );
    let hits = world.ask(&["session", "list", "--search", "CAFE shut"])["hits"].clone();
    assert_eq!(
        (each(&hits, "message"), &hits[0]["excerpt"]),
        (vec!["2".into(), "2".to_owned()], &json!("The café is shut."))
    );

    old.say("Back again");
    assert_eq!(old.view()["archived"], false);
    old.ask("delete", &[]);
    assert!(listed(&["--search", "加法"]).is_empty() && !world.home.join("items").join(&old.id).exists());
    assert_says(world.refuses(&["chat", "Hello", "--session", &old.id]), "There is no Session");
}
