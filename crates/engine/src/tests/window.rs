//! Long conversations in small windows.

use llm::ErrorKind;

use super::*;
use crate::{HISTORY_SEARCH, Output};

fn lines(name: &str, count: usize) -> String {
    (0..count).map(|line| format!("{name} line {line} of \"some\" words 你好\n")).collect()
}

/// As the server counts them.
fn tokens(request: &Request) -> u64 {
    request.text().len() as u64 / 4
}

fn reading(files: usize, length: usize) -> Rig {
    let rig = Rig::saying((0..files).map(|n| read(&format!("f{n}"))).chain([submit()]));
    (0..files).for_each(|n| rig.world.put(&format!("f{n}"), &lines(&format!("f{n}"), length)));
    Rig { protocol: Protocol::OpenaiChat, ..rig }
}

fn overflow() -> Answer {
    Answer::refuse(400, "exceed_context_size_error", "too long")
}

#[tokio::test]
async fn requests_only_grow_between_rare_compactions_and_keep_what_people_said() {
    let rig = reading(60, 60).window(16_000);
    rig.shelf.kept().inbox = Some((3, said(Voice::User, "Mind the quokka.")));
    assert_eq!(rig.run().await, Ending::Concluded);
    let requests = rig.requests();
    let messages = |request: &Request| request.body["messages"].as_array().unwrap().clone();
    let breaks = requests.windows(2).filter(|pair| !messages(&pair[1]).starts_with(&messages(&pair[0]))).count();
    assert!(breaks == rig.shelf.how_many("compaction") && (3..=7).contains(&breaks), "{breaks}");
    for (n, request) in requests[1..].iter().enumerate() {
        assert!(tokens(request) <= 16_000 - 1024);
        assert_eq!(request.last_result(), lines(&format!("f{n}"), 60));
    }
    let last = requests[60].text();
    for kept in [BRIEF, "Mind the quokka.", "Read f10\\n", "Ask again, for a smaller part"] {
        assert!(last.contains(kept), "{kept}");
    }
    assert_eq!(rig.shelf.kept().warnings, [""; 0]);
}

#[tokio::test]
async fn a_restart_before_every_request_changes_none_of_them() {
    let (steady, restarted) = (reading(25, 60).window(8000), reading(25, 60).window(8000));
    steady.run().await;
    for budget in 1..=26 {
        restarted.shelf.kept().budget = Some(budget);
        assert_eq!(restarted.try_run().await.is_ok(), budget == 26);
    }
    let bodies = |rig: &Rig| rig.requests().into_iter().map(|request| request.body).collect::<Vec<_>>();
    assert!(steady.shelf.how_many("compaction") > 1 && bodies(&steady) == bodies(&restarted));
}

#[tokio::test]
async fn five_huge_results_and_a_small_one_share_a_small_window() {
    for protocol in PROTOCOLS {
        let batch = (0..5).fold(read("small"), |batch, n| batch.and_call("Read", json!({"path": n.to_string()})));
        let rig = Rig { protocol, ..Rig::saying([batch, submit()]).window(16_000) };
        rig.world.put("small", &lines("small", 30));
        (0..5).for_each(|n| rig.world.put(&n.to_string(), &lines("big", 5500)));
        assert_eq!(rig.run().await, Ending::Concluded);
        let [_, request] = &rig.requests()[..] else { panic!("no request is spent on recovering") };
        assert!(tokens(request) < 8000 && request.results[0] == lines("small", 30));
        assert_eq!(*rig.world.clipped.lock().unwrap(), ["0", "1", "2", "3", "4"]);
        for result in &request.results[1..] {
            assert!(["big line 0 ", "bytes left out", "big line 5499 "].iter().all(|part| result.contains(part)));
        }
    }
}

#[tokio::test]
async fn stubs_point_to_the_history_tool_which_is_offered_from_the_first_compaction_on() {
    let more_tools =
        || Toolbox::default().deferring(Canned::toolbox(HISTORY_SEARCH, "Searches.", |_| Output::text("")));
    let rig = Rig { more_tools, ..reading(12, 60).window(8000) };
    rig.run().await;
    let last = rig.requests().pop().unwrap();
    assert!(last.results[0].contains(&format!("HistorySearch with call_id {:?}", last.call_ids[0])), "{last:?}");
    for request in rig.requests() {
        let is_offered = request.tools().iter().any(|name| *name == HISTORY_SEARCH);
        assert_eq!(is_offered, request.text().contains("HistorySearch with call_id"));
    }
    assert!(rig.results()[..12].iter().all(|result| result.lines().count() == 60), "the journal keeps them whole");
}

#[tokio::test]
async fn a_page_of_a_read_is_shown_whole_in_any_window() {
    for window in [4000, 8000, 32_000, 128_000] {
        let rig = Rig::saying((0..8).map(|n| read(&n.to_string())).chain([submit()])).window(window);
        let page = "x".repeat(crate::page_bytes(rig.options.limits));
        (0..8).for_each(|n| rig.world.put(&n.to_string(), &page));
        assert_eq!(rig.run().await, Ending::Concluded);
        assert!(rig.requests()[1..].iter().all(|request| request.last_result() == page), "{window}");
    }
}

#[tokio::test]
async fn the_latest_pinned_result_of_each_tool_outlasts_every_compaction() {
    let pin = |tool, name| Answer::call(tool, json!({"name": name}));
    let reads = |range: std::ops::Range<usize>| range.map(|n| read(&format!("f{n}")));
    let script = [pin("Plan", "plan"), pin("Todo", "old")].into_iter().chain(reads(0..30));
    let rig = Rig::saying(script.chain([pin("Todo", "new")]).chain(reads(30..60)).chain([submit()])).window(8000);
    let more_tools = || {
        let answer = |arguments: serde_json::Value| Output::pinned(lines(arguments["name"].as_str().unwrap(), 20));
        Canned::toolbox("Plan", "Plans.", answer).and(Canned::toolbox("Todo", "Lists.", answer))
    };
    let rig = Rig { more_tools, ..rig };
    (0..60).for_each(|n| rig.world.put(&format!("f{n}"), &lines("f", 60)));
    assert_eq!(rig.run().await, Ending::Concluded);
    for (n, request) in rig.requests().iter().enumerate().skip(2) {
        let holds = |name| request.text().matches(&format!("{name} line 10 ")).count() == 1;
        assert!(holds("plan") && holds(if n < 33 { "old" } else { "new" }) && tokens(request) <= 8000 - 1024, "{n}");
    }
    assert!(!rig.requests().pop().unwrap().text().contains("old line 10 "));
}

#[tokio::test]
async fn long_arguments_make_room_too() {
    let writes = (0..12).map(|n| write(&n.to_string(), &lines("x", 100 * n)));
    let rig = Rig::saying(writes.chain([submit()])).window(8000);
    assert_eq!(rig.run().await, Ending::Concluded);
    assert!(rig.requests().iter().all(|request| tokens(request) <= 8000 - 1024));
    assert_eq!(rig.world.files.lock().unwrap()["11"], lines("x", 1100));
}

#[tokio::test]
async fn signed_thinking_goes_once_history_is_edited() {
    let rig = Rig::saying((0..4).map(|n| thoughtful_read(&format!("t{n}"), "a")).chain([submit()])).window(8000);
    rig.world.put("a", &lines("a", 150));
    rig.run().await;
    let signed: Vec<_> = rig.requests().iter().map(|request| request.text().matches("SIGNED").count()).collect();
    assert_eq!(signed, [0, 1, 2, 3, 0]);
}

#[tokio::test]
async fn the_providers_count_wins_when_it_is_higher() {
    let script = in_turn((0..20).map(|n| shell(&format!("{n} {}", "x".repeat(600)))).chain([submit()]));
    let rig = Rig::new(move |request| script(request).with_prompt_tokens(tokens(request) * 2)).window(8000);
    assert_eq!(rig.run().await, Ending::Concluded);
    assert!(rig.requests().iter().all(|request| tokens(request) * 2 <= 8000 - 512));
}

#[tokio::test]
async fn a_window_smaller_than_configured_is_learned_from_a_refusal() {
    let script = in_turn((0..40).map(|n| read(&n.to_string())).chain([submit()]));
    let rig = Rig::new(move |request| if tokens(request) > 6000 { overflow() } else { script(request) });
    (0..40).for_each(|n| rig.world.put(&n.to_string(), &lines("a", 50)));
    assert_eq!(rig.run().await, Ending::Concluded);
    assert_eq!((rig.requests().len(), rig.shelf.kept().warnings.len()), (42, 1));
}

#[tokio::test]
async fn overflow_recovery_is_bounded_and_leaves_no_scar() {
    let rig = Rig::saying([read("a")].into_iter().chain(vec![overflow(); 4]).chain([submit()]));
    rig.world.put("a", &lines("a", 1000));
    assert!(matches!(rig.run().await, Ending::ModelFailed(error) if error.kind == ErrorKind::Overflow));
    let sizes: Vec<_> = rig.requests()[1..].iter().map(tokens).collect();
    assert!(sizes.len() == 4 && sizes.is_sorted_by(|before, after| before > after), "{sizes:?}");
    rig.run().await;
    assert_eq!(rig.requests()[5].last_result(), lines("a", 1000));
}

#[tokio::test]
async fn a_brief_that_fills_the_window_is_sent_whole_with_a_warning() {
    let rig = reading(3, 60).window(4000);
    rig.shelf.add(&said(Voice::User, &lines("note", 300)));
    assert_eq!(rig.run().await, Ending::Concluded);
    assert!(rig.requests().iter().all(|request| request.text().contains("note line 150 ")));
    assert!(matches!(&rig.shelf.kept().warnings[..], [only] if only.contains("larger window")));
}

#[tokio::test]
async fn a_thousand_calls_leave_the_conversation_no_larger() {
    let batch =
        |n: usize| (1..5).fold(read(&n.to_string()), |it, k| it.and_call("Read", json!({"path": (n + k).to_string()})));
    let rig = Rig::saying((0..1000).step_by(5).map(batch).chain([submit()])).window(32_000);
    (0..1000).for_each(|n| rig.world.put(&n.to_string(), &lines("a", 50)));
    let mut conversation = Conversation::replay(rig.shelf.entries());
    let mut held = Vec::new();
    for budget in (10..=210).step_by(10) {
        rig.shelf.kept().budget = Some(budget);
        assert_eq!(rig.go_on(&mut conversation).await.is_ok(), budget > 200);
        held.push(format!("{conversation:?}").len());
    }
    assert_eq!(rig.world.done().len(), 1001);
    assert!(held.iter().all(|bytes| *bytes < 200_000), "of 2 MB of results: {held:?}");
}
