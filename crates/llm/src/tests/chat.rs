//! Chat Completions streams, in the many ways that compatible servers write them.

use super::*;
use crate::{ErrorKind, Usage};

fn chunk(delta: &Value, reason: Option<&str>) -> Value {
    json!({"choices": [{"delta": delta, "finish_reason": reason}]})
}

pub(super) fn closed(deltas: &[Value], reason: &str) -> Answer {
    let chunks = deltas.iter().map(|delta| chunk(delta, None)).chain([chunk(&json!({}), Some(reason))]);
    Answer::events(&chunks.collect::<Vec<_>>())
}

/// An empty id or name is left out.
fn fragment(index: Option<u64>, id: &str, name: &str, arguments: &str) -> Value {
    let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let function = json!({"name": given(name), "arguments": arguments});
    json!({"tool_calls": [{"index": index, "id": given(id), "function": function}]})
}

async fn blocks(deltas: &[Value]) -> Vec<Block> {
    hear(OpenaiChat, closed(deltas, "tool_calls")).await.unwrap().blocks
}

#[tokio::test]
async fn a_new_id_opens_a_new_call_at_the_same_index_or_with_none() {
    for index in [Some(0), None] {
        let deltas = [
            fragment(index, "a", "Read", r#"{"n":"#),
            fragment(index, "", "", "1}"),
            fragment(index, "b", "Read", r#"{"n":"#),
            fragment(index, "", "", "2}"),
        ];
        assert_eq!(blocks(&deltas).await, [call("a", "Read", r#"{"n":1}"#), call("b", "Read", r#"{"n":2}"#)]);
    }
}

#[tokio::test]
async fn interleaved_calls_are_joined_by_index_and_a_repeated_name_is_not_doubled() {
    let deltas = [
        fragment(Some(0), "a", "Read", r#"{"n":"#),
        fragment(Some(1), "b", "List", r#"{"n":"#),
        fragment(Some(0), "a", "Read", "1}"),
        fragment(Some(1), "", "", "2}"),
        fragment(Some(0), "a", "Read", ""),
    ];
    assert_eq!(blocks(&deltas).await, [call("a", "Read", r#"{"n":1}"#), call("b", "List", r#"{"n":2}"#)]);
}

#[tokio::test]
async fn whole_calls_that_share_their_index_and_id_stay_apart() {
    for id in ["", "call_0"] {
        let deltas = [fragment(Some(0), id, "Read", r#"{"n":1}"#), fragment(Some(0), id, "Read", r#"{"n":2}"#)];
        assert_eq!(blocks(&deltas).await, [call(id, "Read", r#"{"n":1}"#), call(id, "Read", r#"{"n":2}"#)]);
    }
}

#[tokio::test]
async fn arguments_may_come_as_an_object_and_text_as_parts() {
    let deltas = [
        json!({"content": [{"type": "text", "text": "Reading"}]}),
        json!({"tool_calls": [{"id": "a", "function": {"name": "Read", "arguments": {"n": 1}}}]}),
    ];
    assert_eq!(blocks(&deltas).await, [Block::text("Reading"), call("a", "Read", r#"{"n":1}"#)]);
}

#[tokio::test]
async fn a_complete_call_counts_though_the_reason_is_stop() {
    let reply = hear(OpenaiChat, closed(&[fragment(Some(0), "a", "Read", "{}")], "stop")).await.unwrap();
    assert_eq!((reply.stop, reply.blocks, reply.usage), (Stop::Finished, vec![call("a", "Read", "{}")], None));
}

#[tokio::test]
async fn a_reply_that_goes_on_after_a_reason_needs_another() {
    let first = chunk(&fragment(Some(0), "a", "Read", "{}"), Some("tool_calls"));
    let second = |reason| chunk(&fragment(Some(1), "b", "Write", ""), reason);
    let broken = hear(OpenaiChat, Answer::events(&[first.clone(), second(None)]).cut()).await;
    assert_eq!(broken.unwrap_err().kind, ErrorKind::Broken);
    let whole = hear(OpenaiChat, Answer::events(&[first, second(Some("tool_calls"))])).await;
    assert_eq!(whole.unwrap().calls().count(), 2);
}

#[tokio::test]
async fn a_refusal_or_a_content_filter_is_declined() {
    for (delta, reason) in [(json!({"refusal": "No"}), "stop"), (json!({"content": "No"}), "content_filter")] {
        let reply = hear(OpenaiChat, closed(&[delta], reason)).await.unwrap();
        assert_eq!((reply.text().as_str(), reply.stop), ("No", Stop::Declined));
    }
}

#[tokio::test]
async fn usage_after_the_reason_is_read_and_cached_tokens_are_taken_out_of_the_input() {
    let details = json!({"cached_tokens": 80, "cache_write_tokens": 15});
    let usage = json!({"prompt_tokens": 100, "prompt_tokens_details": details, "completion_tokens": 30});
    let events = [chunk(&json!({"content": "Yes"}), Some("stop")), json!({"choices": [], "usage": usage})];
    let reply = hear(OpenaiChat, Answer::events(&events)).await.unwrap();
    assert_eq!(reply.usage, Some(Usage { input: 5, cache_read: 80, cache_write: 15, output: 30 }));
}
