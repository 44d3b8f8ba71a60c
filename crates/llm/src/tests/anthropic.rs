//! Messages streams.

use super::*;
use crate::{ErrorKind, Usage};

pub(super) fn block(index: u64, opened: Value, deltas: &[Value]) -> Vec<Value> {
    let mut events = vec![json!({"type": "content_block_start", "index": index, "content_block": opened})];
    events.extend(deltas.iter().map(|delta| json!({"type": "content_block_delta", "index": index, "delta": delta})));
    events.push(json!({"type": "content_block_stop", "index": index}));
    events
}

pub(super) fn closed(mut events: Vec<Value>, reason: &str) -> Answer {
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": reason}}));
    events.push(json!({"type": "message_stop"}));
    Answer::events(&events)
}

#[tokio::test]
async fn usage_counts_are_running_totals_and_absent_ones_are_kept() {
    let opening =
        json!({"input_tokens": 5, "cache_read_input_tokens": 90, "cache_creation_input_tokens": 7, "output_tokens": 1});
    let events = vec![
        json!({"type": "message_start", "message": {"usage": opening}}),
        json!({"type": "ping"}),
        json!({"type": "message_delta", "delta": {}, "usage": {"output_tokens": 10}}),
        json!({"type": "an_event_of_the_future"}),
        json!({"type": "message_delta", "delta": {}, "usage": {"input_tokens": null, "output_tokens": 30}}),
    ];
    let reply = hear(Anthropic, closed(events, "end_turn")).await.unwrap();
    assert_eq!(reply.usage, Some(Usage { input: 5, cache_read: 90, cache_write: 7, output: 30 }));
}

#[tokio::test]
async fn each_stop_reason_has_its_meaning() {
    for (reason, stop) in [
        ("end_turn", Stop::Finished),
        ("tool_use", Stop::Finished),
        ("max_tokens", Stop::CutOff),
        ("model_context_window_exceeded", Stop::CutOff),
        ("pause_turn", Stop::Paused),
        ("refusal", Stop::Declined),
    ] {
        assert_eq!(hear(Anthropic, closed(vec![], reason)).await.unwrap().stop, stop, "{reason}");
    }
}

#[tokio::test]
async fn a_reply_that_failed_its_schema_is_dropped_with_its_calls() {
    let events = block(0, json!({"type": "tool_use", "id": "a", "name": "Read", "input": {}}), &[]);
    let error = hear(Anthropic, closed(events, "schema_enforcement_failed")).await.unwrap_err();
    assert_eq!((error.kind, error.maybe_charged), (ErrorKind::Server, true));
}

#[tokio::test]
async fn a_call_may_open_with_no_input_or_with_all_of_it_and_unknown_blocks_are_left_out() {
    let piece = json!({"type": "input_json_delta", "partial_json": r#"{"n":1}"#});
    let events = [
        block(0, json!({"type": "tool_use", "id": "a", "name": "Read"}), &[piece]),
        block(1, json!({"type": "a_block_of_the_future"}), &[]),
        block(2, json!({"type": "tool_use", "id": "b", "name": "Read", "input": {"n": 2}}), &[]),
    ];
    let reply = hear(Anthropic, closed(events.concat(), "tool_use")).await.unwrap();
    assert_eq!(reply.blocks, [call("a", "Read", r#"{"n":1}"#), call("b", "Read", r#"{"n":2}"#)]);
}

#[tokio::test]
async fn text_for_a_block_that_was_never_opened_is_not_lost_in_silence() {
    let stray = json!({"type": "content_block_delta", "index": 3, "delta": {"type": "text_delta", "text": "Yes"}});
    let error = hear(Anthropic, closed(vec![stray], "end_turn")).await.unwrap_err();
    assert!(error.kind.is_transient() && error.message.contains("never opened"), "{error}");
}
