//! Taking a journal up again.

use super::*;
use crate::Replay;

/// Its answers follow from the history alone, so that any request may be lost.
fn job(protocol: Protocol) -> Rig {
    let script = |request: &Request| match request.results.len() {
        0 if !request.text().contains(REMINDER) => Answer::text("Let me see."),
        0 => read("a").and_call("Read", json!({"path": "b"})).and_call("Shell", json!({"command": "first"})),
        3 => write("a", "new").and_call("Shell", json!({"command": "second"})),
        5 => read("long"),
        6 => read("longer"),
        7 => read("longest"),
        _ => submit().and_call("Shell", json!({"command": "too late"})),
    };
    let rig = Rig { protocol, ..Rig::new(script).window(6000) };
    ["long", "longer", "longest"].into_iter().for_each(|name| rig.world.put(name, &name.repeat(5000)));
    rig
}

#[tokio::test]
async fn a_crash_at_any_position_repeats_no_finished_request_and_no_effect() {
    for protocol in PROTOCOLS {
        let whole = job(protocol);
        assert_eq!(whole.run().await, Ending::Concluded);
        assert_eq!(whole.shelf.how_many("compaction"), 1);
        for (position, lost) in whole.shelf.kinds().iter().enumerate().skip(1) {
            let (rig, case) = (job(protocol), format!("{protocol:?}, before entry {position}, a {lost}"));
            rig.shelf.kept().crash_at = Some(position);
            assert_eq!(rig.try_run().await, Err(Crash), "{case}");
            let uncertain = matches!(rig.shelf.entries().pop(), Some(Entry::Intent { replay: Replay::Unknown, .. }));
            assert_eq!(rig.run().await, Ending::Concluded, "{case}");

            let times = ["first", "write a", "second", "too late"].map(|call| rig.world.times(call));
            assert_eq!(times, [1, 1, 1, 0], "{case}");
            let requests = rig.requests();
            assert_eq!(requests.len(), whole.requests().len() + usize::from(lost == "reply"), "{case}");
            assert_eq!(requests.windows(2).any(|pair| pair[0].body == pair[1].body), lost == "reply", "{case}");
            assert_eq!(rig.results().iter().any(|result| result.contains("effect is unknown")), uncertain, "{case}");
            assert_eq!(rig.results().len(), whole.results().len(), "{case}");
        }
    }
}

/// Crashes between the intent of the first call and its result.
async fn interrupted(answers: impl IntoIterator<Item = Answer>) -> Rig {
    let rig = Rig::saying(answers);
    rig.shelf.kept().crash_at = Some(3);
    assert_eq!(rig.try_run().await, Err(Crash));
    rig
}

#[tokio::test]
async fn a_write_that_never_landed_is_made_again() {
    let rig = interrupted([write("a", "new"), submit()]).await;
    rig.world.files.lock().unwrap().clear();
    rig.run().await;
    assert_eq!((rig.results()[0].as_str(), rig.world.times("write a")), ("Created.", 2));
}

#[tokio::test]
async fn an_uncertain_command_is_answered_before_the_persons_reply_and_not_repeated_blindly() {
    let rig = interrupted([shell("deploy"), shell("deploy"), submit()]).await;
    rig.shelf.add(&said(Voice::User, "It ran. Go on."));
    rig.run().await;
    let request = rig.requests()[1].text();
    assert!(request.find("effect is unknown").unwrap() < request.find("It ran. Go on.").unwrap());
    assert_eq!(rig.world.times("deploy"), 1);
}

#[tokio::test]
async fn a_concluded_conversation_needs_no_request_until_something_is_said() {
    let rig = Rig::saying([submit()]);
    rig.run().await;
    assert_eq!((rig.run().await, rig.requests().len(), rig.world.times("submit")), (Ending::Concluded, 1, 2));
    rig.shelf.add(&said(Voice::Coordinator, "Once more."));
    assert_eq!((rig.run().await, rig.requests().len()), (Ending::Concluded, 2));
    rig.shelf.kept().inbox = Some((0, said(Voice::User, "Ultramarine.")));
    assert_eq!(rig.run().await, Ending::Concluded);
    assert!(rig.requests()[2].text().contains("The user writes:\\nUltramarine."));
}

#[tokio::test]
async fn a_conclusion_that_no_longer_holds_goes_back_to_the_model() {
    let rig = Rig::saying([submit(), Answer::text("Oh.")]);
    rig.run().await;
    rig.world.put("broken", "");
    assert!(matches!(rig.run().await, Ending::OutOfPatience { .. }));
    assert!(rig.requests()[1].text().contains("The check fails."));
}

#[test]
fn stored_entries_keep_their_form() {
    for stored in [
        r#"{"type":"user","from":"brief","text":"a","media":[{"id":"1","name":"a.png","media_type":"image/png"}]}"#,
        r#"{"type":"reply","reply":{"origin":"a/b","blocks":[],"stop":"finished","usage":null},"millis":1}"#,
        r#"{"type":"intent","call_id":"a","replay":"unknown","witness":null,"what":"ls"}"#,
        r#"{"type":"result","result":{"call_id":"a","text":"b","is_error":false},"millis":1}"#,
        r#"{"type":"nudge","text":"a"}"#,
        r#"{"type":"conclusion","call_id":"a"}"#,
        r#"{"type":"compaction","dropped":1,"stubbed":2,"abridged":3,"unsealed":false,"ceiling":{"context_window":9,"prompt_tokens":4}}"#,
        r#"{"type":"compaction","dropped":0,"stubbed":1,"abridged":1,"unsealed":false,"searchable":true,"ceiling":null}"#,
        r#"{"type":"result","result":{"call_id":"a","text":"b","is_error":false},"millis":1,"extras":{"images":[],"loads":["A"],"pinned":true}}"#,
        r#"{"type":"prompt_cut"}"#,
    ] {
        assert_eq!(serde_json::to_string(&serde_json::from_str::<Entry>(stored).unwrap()).unwrap(), stored);
    }
}
