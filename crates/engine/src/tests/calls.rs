//! What the gate makes of calls.

use super::shelf::SECRET;
use super::*;
use crate::{Attached, Charge, Counters, subject};

#[tokio::test]
async fn a_job_is_journalled_step_by_step_and_each_request_is_paid_for_first() {
    for protocol in PROTOCOLS {
        let rig = Rig { protocol, ..Rig::saying([write("a", "one"), read("a"), submit()]) };
        assert_eq!(rig.run().await, Ending::Concluded);
        let steps = "user reply intent result reply intent result reply intent conclusion result";
        assert_eq!(rig.shelf.kinds().join(" "), steps);
        assert_eq!(rig.requests()[2].results, ["Created.", "one"]);
        let kept = rig.shelf.kept();
        assert_eq!(kept.counters, Counters { requests: 3, executed: 3, reused: 0, repeated: 0, failed: 0 });
        for ((reserved, _), (_, charge)) in kept.reservations.iter().zip(&kept.charges) {
            assert!(matches!(charge, Charge::Reported(usage) if usage.prompt() + 1024 <= *reserved), "{charge:?}");
        }
    }
}

#[tokio::test]
async fn bad_calls_and_a_panic_fail_alone_and_say_so() {
    let batch = Answer::call("Nope", json!({})).and_call("Shell", json!({})).and_raw_call("Read", "{path}");
    let batch = batch.and_call("Shell", json!({"command": "panic"})).and_call("Shell", json!({"command": "fine"}));
    let rig = Rig::saying([batch, submit()]);
    assert_eq!(rig.run().await, Ending::Concluded);
    let results = rig.results();
    for (result, cause) in results.iter().zip(["no tool called Nope", "`command`", "not valid JSON", "broke down"]) {
        assert!(result.starts_with("Error: ") && result.contains(cause), "{result}");
    }
    assert_eq!((results[4].as_str(), rig.shelf.how_many("intent")), ("fine", 3));
}

#[tokio::test]
async fn a_result_is_redacted_and_then_bounded() {
    let rig = Rig::saying([read("keys"), shell(&format!("curl {SECRET}")), submit()]);
    rig.world.put("keys", &format!("head{}tail", format!("🙂{SECRET}").repeat(40_000)));
    rig.run().await;
    let result = &rig.results()[0];
    assert!(result.len() < 100_000 && result.starts_with("head🙂[hidden]") && result.ends_with("tail"));
    assert!(!result.contains("sk-") && !result.contains("6789"));
    assert!(rig.shelf.entries().iter().any(|it| matches!(it, Entry::Intent { what, .. } if what == "curl [hidden]")));
}

#[tokio::test]
async fn a_call_id_that_repeats_is_replaced_even_after_a_restart() {
    for protocol in PROTOCOLS {
        let twice = read("a").with_call_id("call_1").and_call("Read", json!({"path": "b"})).with_call_id("call_1");
        let rig = Rig { protocol, ..Rig::saying([twice.clone(), twice.clone(), twice, submit()]) };
        rig.shelf.kept().budget = Some(2);
        assert_eq!(rig.try_run().await, Err(Crash));
        rig.shelf.kept().budget = None;
        assert_eq!(rig.run().await, Ending::Concluded);
        let ids = &rig.requests()[3].call_ids;
        assert_eq!((ids.len(), ids[0].as_str()), (6, "call_1"), "{protocol:?}");
    }
}

#[tokio::test]
async fn a_call_that_was_cut_off_runs_nothing_and_the_model_is_told() {
    let after_a_whole_one = |arguments| shell("whole").and_raw_call("Write", arguments);
    let half = r#"{"path":"a.txt","content":"hal"#;
    let seems_whole = r#"{"path":"a.txt","content":"hal"}"#;
    for protocol in PROTOCOLS {
        let cuts = [after_a_whole_one(half).at_output_limit(), after_a_whole_one(half)];
        for cut in cuts.into_iter().chain([after_a_whole_one(seems_whole).at_output_limit()]) {
            let rig = Rig { protocol, ..Rig::saying([cut, submit()]) };
            rig.run().await;
            assert_eq!(rig.world.done(), ["whole", "submit"]);
            assert!(rig.requests()[1].last_result().contains("cut off"));
        }
    }
}

#[tokio::test]
async fn a_whole_call_runs_though_the_server_gives_stop_as_its_reason() {
    let call = json!({"index": 0, "id": "a", "function": {"name": "Shell", "arguments": r#"{"command":"whole"}"#}});
    let stopped = Answer::events(&[
        json!({"choices": [{"delta": {"tool_calls": [call]}, "finish_reason": null}]}),
        json!({"choices": [{"delta": {}, "finish_reason": "stop"}]}),
    ]);
    let rig = Rig { protocol: Protocol::OpenaiChat, ..Rig::saying([stopped, submit()]) };
    assert_eq!(rig.run().await, Ending::Concluded);
    assert_eq!(rig.world.done(), ["whole", "submit"]);
}

#[tokio::test]
async fn nothing_runs_after_a_concluding_call() {
    let rig =
        Rig::saying([submit().and_call("Submit", json!({"summary": "done"})).and_call("Read", json!({"path": "a"}))]);
    assert_eq!(rig.run().await, Ending::Concluded);
    assert_eq!(rig.world.done(), ["submit"]);
    assert_eq!(rig.results().iter().filter(|result| result.contains("Not run")).count(), 2);
}

#[tokio::test]
async fn reads_run_together_but_never_past_a_write() {
    let batch = read("a").and_call("Read", json!({"path": "b"})).and_call("Read", json!({"path": "c"}));
    let batch = batch.and_call("Write", json!({"path": "a", "content": "new"})).and_call("Read", json!({"path": "a"}));
    let rig = Rig::saying([batch, submit()]);
    ["a", "b", "c"].into_iter().for_each(|name| rig.world.put(name, name));
    rig.run().await;
    assert_eq!(rig.requests()[1].results, ["a", "b", "c", "Replaced.", "new"]);
    assert_eq!(rig.world.most_reading.load(Ordering::SeqCst), 3);
}

#[tokio::test]
async fn attachments_are_sent_and_a_missing_one_is_named() {
    let rig = Rig::saying([submit()]);
    let image = |id: &str| Attached { id: id.into(), name: format!("{id}.png"), media_type: "image/png".into() };
    rig.shelf.add(&Entry::User { from: Voice::User, text: "Look".into(), media: vec![image("here"), image("gone")] });
    rig.run().await;
    let request = rig.requests()[0].text();
    assert!(request.matches("UElYRUxT").count() == 1 && request.contains("gone.png"), "{request}");
}

#[test]
fn a_subject_is_one_short_line() {
    let of = |arguments: &str| {
        subject(&llm::Call { id: "a".into(), name: "Any".into(), arguments: arguments.into(), opaque: None })
    };
    assert_eq!(of(r#"{"command": "cd a\r\n  make\u001b"}"#), "cd a make");
    assert_eq!(of(r#"{"path": "src", "pattern": "fn main"}"#), "fn main");
    assert_eq!(of(&json!({"file_path": "🙂".repeat(500)}).to_string()), "🙂".repeat(160) + "…");
    assert_eq!([of("{"), of("[]"), of(r#"{"command": 1}"#)], ["", "", ""]);
}
