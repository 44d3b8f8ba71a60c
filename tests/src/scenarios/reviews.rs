//! Comments on an item's diff.

use crate::support::*;

/// How often the Coordinator's latest report holds the words.
fn heard(world: &World, words: &str) -> usize {
    world.reports().last().unwrap().text().matches(json!(words).to_string().trim_matches('"')).count()
}

#[test]
fn comments_reach_the_coordinator_once_as_one_message_whose_code_stays_fenced() {
    let write = shell("printf 'intro\\n```\\n# Goal\\n```\\n' > 'my 笔记.md'");
    let ask = call("AskUser", json!({"question": "Is it right?"}));
    let coordinator = one_by_one([plan(&[part("solo", "implement", "shared")]), say("AskHuman", "Noted.")]);
    let world = World::new(Cast::new(coordinator).with("solo", [mend(), write, ask]));
    let item = id(&world.run(NEEDS_A_PERSON, &[]));
    assert_says(world.refuses(&["review", &item, "--comment", "greeting.txt:9", "Why?"]), "does not show line 9");
    assert_says(world.refuses(&["review", &item, "--comment", "greeting.txt:1", " "]), "is empty");
    assert_says(world.refuses(&["review", &item, "--comment", "greeting.txt", "Why?"]), "names no lines");

    let comments = ["--comment", "my 笔记.md:2-4", "Drop this.", "--before", "greeting.txt:1", "Like so:\r\n```\r\nhi"];
    let review = [&["review", &item, "--request-id", "once", "--note", "Close."], &comments[..]].concat();
    assert_eq!(world.ask(&review)["messages"], world.ask(&review)["messages"]);
    world.wait(NEEDS_A_PERSON, &item);
    let message = "I have reviewed the changes. Please address these 2 comments.\n\nClose.\n\n\
                   1. `greeting.txt`, line 1 before the change:\n```text\nhelo\n```\nLike so:\n```\nhi\n```\n\n\
                   2. `my 笔记.md`, lines 2-4:\n````text\n```\n# Goal\n```\n````\nDrop this.";
    assert_eq!(heard(&world, message), 1);
}

/// The first Run mends the greeting, and any later one signs it.
fn reviewed(options: &[&str]) -> (World, String, Value) {
    let work =
        shell("if grep -q helo greeting.txt; then echo hello > greeting.txt; else echo Signed >> greeting.txt; fi");
    let claims =
        |count: u32| (1..=count).map(|n| json!({"criterion": n, "status": "passed", "note": "Seen."})).collect();
    let finish = one_by_one([claim(&["greeting.txt"], claims(1)), claim(&["greeting.txt"], claims(2))]);
    let world = World::new(Cast::solo([work, finish]));
    let first = id(&world.run(DONE, options));
    let review = ["review", &first, "--request-id", "once", "--comment", "greeting.txt:1", "Sign it."];
    let second = id(&world.ask(&review));
    assert_eq!(id(&world.ask(&review)), second);
    let second = world.wait(DONE, &second);
    (world, first, second)
}

#[test]
fn on_a_done_item_they_start_a_follow_up_that_keeps_the_checks() {
    let (world, first, second) = reviewed(&[]);
    assert_eq!((&second["link"]["item"], &second["criteria"][0]["check"]), (&json!(first), &json!(CHECK)));
    assert_eq!(heard(&world, "`greeting.txt`, line 1:\n```text\nhello\n```\nSign it."), 1);
    assert_eq!(world.repository.read("greeting.txt"), "hello\nSigned\n");
}

#[test]
fn the_follow_up_of_unapplied_work_goes_on_from_it_and_one_apply_brings_both() {
    let (world, first, second) = reviewed(&["--isolate"]);
    assert_eq!(world.repository.read("greeting.txt"), "helo\n");
    world.ask(&["apply", &id(&second)]);
    assert_eq!(world.repository.read("greeting.txt"), "hello\nSigned\n");
    assert_eq!((&world.show(&first)["unapplied"], world.worktrees()), (&json!(false), 0));
}

#[test]
fn the_two_can_also_be_applied_one_after_the_other() {
    let (world, first, second) = reviewed(&["--isolate"]);
    world.ask(&["apply", &first]);
    world.ask(&["apply", &id(&second)]);
    assert_eq!(world.repository.read("greeting.txt"), "hello\nSigned\n");
}

#[test]
fn an_edit_to_the_earlier_worktree_after_the_copy_outlives_the_follow_ups_apply() {
    for is_applied_first in [false, true] {
        let (world, first, second) = reviewed(&["--isolate"]);
        let folder = world.ask(&["workbench", &first])["folder"].as_str().unwrap().to_owned();
        let notes = std::path::Path::new(&folder).join("notes.txt");
        std::fs::write(&notes, "Mine\n").unwrap();
        world.ask(&[if is_applied_first { "apply" } else { "diff" }, &first]);
        world.ask(&["apply", &id(&second)]);
        assert_eq!(world.repository.read("greeting.txt"), "hello\nSigned\n");
        let kept = (world.has("notes.txt"), notes.exists(), &world.show(&first)["unapplied"]);
        assert_eq!(kept, (is_applied_first, !is_applied_first, &json!(!is_applied_first)));
    }
}

#[test]
fn a_review_that_is_too_long_for_the_report_is_attached_whole() {
    let ask = call("AskUser", json!({"question": "Is it right?"}));
    let coordinator = one_by_one([plan(&[part("solo", "implement", "shared")]), say("AskHuman", "Noted.")]);
    let world = World::new(Cast::new(coordinator).with("solo", [mend(), ask]));
    let item = id(&world.run(NEEDS_A_PERSON, &[]));
    let text = format!("{}The end.", "说得好。".repeat(2_000));
    let sent = world.ask(&["review", &item, "--comment", "greeting.txt:1", &text]);
    assert_eq!(each(&sent["attachments"], "name"), ["review.md"]);
    world.wait(NEEDS_A_PERSON, &item);
    assert_says(String::from_utf8(world.output(&["attachment", &item, "1", "--output", "-"]).stdout).unwrap(), &text);
    assert_says(world.reports().last().unwrap().text(), "The end.");
}
