//! The progress observer and the replay guard.

use super::*;
use crate::{Counters, Output};

fn with_file(answers: impl IntoIterator<Item = Answer>) -> Rig {
    let rig = Rig::saying(answers);
    rig.world.put("a", "text");
    rig
}

#[tokio::test]
async fn a_loop_is_hinted_at_four_pressed_at_eight_and_closed_at_twelve() {
    let rig = with_file([read("a")]);
    assert!(matches!(rig.run().await, Ending::NoProgress { .. }));
    let requests = rig.requests();
    let first_with = |words| requests.iter().position(|request| request.text().contains(words));
    assert_eq!(["showed nothing new", "still making no", "being ended"].map(first_with), [Some(5), Some(9), Some(13)]);
    assert_eq!(requests[13].tools(), requests[0].tools());
    let kept = rig.shelf.kept();
    assert_eq!(kept.counters, Counters { requests: 14, executed: 13, reused: 0, repeated: 12, failed: 1 });
    assert_eq!(kept.reservations.iter().position(|(_, progressing)| !progressing), Some(5));
}

#[tokio::test]
async fn the_closing_reply_cannot_conclude_unless_someone_has_written() {
    let stuck = || with_file(vec![read("a"); 13].into_iter().chain([submit()]));
    let rig = stuck();
    assert!(matches!(rig.run().await, Ending::NoProgress { .. }));
    assert_eq!(rig.world.times("submit"), 0);
    for requests in [13, 14] {
        let rig = stuck();
        rig.shelf.kept().inbox = Some((requests, said(Voice::User, "Just submit.")));
        assert_eq!(rig.run().await, Ending::Concluded);
    }
}

#[tokio::test]
async fn a_background_result_during_the_closing_request_reopens_the_turn() {
    let rig = with_file(vec![read("a"); 13].into_iter().chain([Answer::text("I give up."), write("b", "x"), submit()]));
    rig.shelf.kept().inbox = Some((14, said(Voice::Agent, "Task 1 has ended.")));
    assert_eq!((rig.run().await, rig.world.times("write b")), (Ending::Concluded, 1));
    let next = rig.requests()[14].text();
    assert!(next.split_once("Task 1 has ended.").is_some_and(|(_, after)| after.contains("calls are run again")));
}

fn poll(path: &str) -> Answer {
    Answer::call("Read", json!({"path": path, "polling": true}))
}

#[tokio::test]
async fn what_a_wait_brings_is_evidence_and_a_look_but_a_failing_wait_is_a_stall() {
    let rig =
        with_file(vec![read("a"); 10].into_iter().chain([poll("a")]).chain(vec![read("a"); 10]).chain([submit()]));
    assert_eq!(rig.run().await, Ending::Concluded);
    assert_eq!(reaches("hang", [shell("hang"), poll("a"), shell("hang")]).await, 2);
    assert!(matches!(with_file([poll("missing")]).run().await, Ending::NoProgress { .. }));
}

#[tokio::test]
async fn a_note_neither_stalls_nor_hides_a_stall_and_reused_work_is_no_news() {
    let more_tools = || {
        let note = Canned::toolbox("Note", "Notes.", |arguments| Output::pinned(arguments.to_string()));
        note.and(Canned::toolbox("Spawn", "Spawns.", |_| Output::reused("It is running already.")))
    };
    let run = async |step: fn(usize) -> Answer| {
        let rig = Rig { more_tools, ..with_file((0..30).map(step).chain([submit()])) };
        (rig.run().await == Ending::Concluded, rig.shelf.kept().counters.reused)
    };
    assert_eq!(run(|_| Answer::call("Note", json!({}))).await, (true, 0));
    assert_eq!(run(|n| read("a").and_call("Note", json!({"n": n}))).await, (false, 0));
    assert_eq!(run(|n| Answer::call("Spawn", json!({"n": n}))).await, (false, 12));
}

#[tokio::test]
async fn what_counts_as_progress() {
    let stalls = async |step: fn(usize) -> Answer| {
        let rig = with_file((0..30).map(step).chain([submit()]));
        rig.run().await != Ending::Concluded
    };
    assert!(!stalls(|n| read(&format!("missing{n}"))).await, "ruling candidates out");
    assert!(!stalls(|n| write("a", &n.to_string())).await, "new writes");
    assert!(!stalls(|_| Answer::call("Read", json!({"path": "a", "polling": true}))).await, "waiting");
    assert!(!stalls(|n| if n % 12 == 0 { write("b", &n.to_string()) } else { read("a") }).await, "some news");
    assert!(stalls(|n| if n % 2 == 0 { write("a", "same") } else { read("a") }).await, "the same write");
    assert!(stalls(|n| write("a", &(n % 2).to_string())).await, "back and forth");
    assert!(stalls(|n| Answer::call("Read", json!({"wrong": n}))).await, "bad arguments");
    assert!(stalls(|n| Answer::raw_call("Read", &format!(r#"{{"path":{}"a"}}"#, " ".repeat(n)))).await, "spacing");
}

#[tokio::test]
async fn a_new_write_makes_an_old_read_news_again() {
    let rig = with_file([read("a"), write("b", "new"), read("a"), read("a"), submit()]);
    rig.run().await;
    assert_eq!(rig.shelf.kept().counters.repeated, 1);
}

/// How often `call` reaches its tool.
async fn reaches(call: &str, answers: impl IntoIterator<Item = Answer>) -> usize {
    let rig = with_file(answers.into_iter().chain([submit()]));
    assert_eq!(rig.run().await, Ending::Concluded);
    rig.world.times(call)
}

#[tokio::test]
async fn the_same_failure_is_let_through_three_times_until_something_changes() {
    assert_eq!(reaches("read b", vec![read("b"); 5]).await, 3);
    assert_eq!(reaches("read b", vec![read("b"); 5].into_iter().chain([write("b", "x"), read("b")])).await, 4);
}

#[tokio::test]
async fn a_failed_command_runs_again_only_after_a_change_or_a_message() {
    assert_eq!(reaches("false", [shell("false"), shell("false"), read("a"), shell("false")]).await, 1);
    assert_eq!(reaches("false", [shell("false"), write("a", "mended"), shell("false")]).await, 2);
    assert_eq!(reaches("false", [shell("false"), shell("install"), shell("false")]).await, 2);
    let rig = with_file([shell("false"), shell("false"), submit()]);
    rig.shelf.kept().inbox = Some((1, said(Voice::User, "Try now.")));
    rig.run().await;
    assert_eq!(rig.world.times("false"), 2);
}

#[tokio::test]
async fn an_uncertain_command_runs_again_only_after_a_look() {
    assert_eq!(reaches("hang", [shell("hang"), write("a", "new"), shell("hang")]).await, 1);
    assert_eq!(reaches("hang", [shell("hang"), read("a"), shell("hang")]).await, 2);
    let rig = with_file([shell("hang"), shell("hang"), submit()]);
    rig.shelf.kept().inbox = Some((1, said(Voice::User, "Try now.")));
    rig.run().await;
    assert_eq!(rig.world.times("hang"), 1);
}

#[tokio::test]
async fn only_a_call_that_can_show_an_unknown_effect_is_a_look() {
    assert_eq!(reaches("hang", [shell("hang"), shell("false"), shell("hang")]).await, 2);
    let discover = Answer::call("DiscoverTools", json!({"names": ["More"]}));
    let more_tools = || Toolbox::default().deferring(Canned::toolbox("More", "More.", |_| Output::text("")));
    let rig = Rig { more_tools, ..Rig::saying([shell("hang"), discover, shell("hang"), submit()]) };
    rig.run().await;
    assert_eq!((&*rig.results()[1], rig.world.times("hang")), ("Loaded: More.", 1));
}

#[tokio::test]
async fn a_refused_claim_reaches_its_tool_three_times_in_each_turn_and_a_decision_always() {
    let rig = Rig::saying([false_claim()]);
    for turn in 1..=2 {
        rig.shelf.kept().budget = Some(3 * turn);
        assert_eq!((rig.try_run().await, rig.world.times("submit")), (Err(Crash), 3 * turn));
    }
    let rig = Rig { patience: Patience::Corrections(5), ..Rig::saying([false_claim()]) };
    rig.run().await;
    assert_eq!(rig.world.times("submit"), 6);
}
