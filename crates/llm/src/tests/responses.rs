//! Responses streams.

use super::*;
use crate::Usage;

pub(super) fn done(item: Value) -> Value {
    json!({"type": "response.output_item.done", "item": item})
}

pub(super) fn completed(response: Value) -> Value {
    json!({"type": "response.completed", "response": response})
}

fn message(part: Value) -> Value {
    json!({"type": "message", "role": "assistant", "content": [part]})
}

async fn reply(events: &[Value]) -> Reply {
    hear(OpenaiResponses, Answer::events(events)).await.unwrap()
}

#[tokio::test]
async fn cached_tokens_are_taken_out_of_the_input() {
    let details = json!({"cached_tokens": 80, "cache_write_tokens": 15});
    let usage = json!({"input_tokens": 100, "input_tokens_details": details, "output_tokens": 30});
    let usage = reply(&[completed(json!({"usage": usage}))]).await.usage.unwrap();
    assert_eq!((usage, usage.prompt()), (Usage { input: 5, cache_read: 80, cache_write: 15, output: 30 }, 100));
}

#[tokio::test]
async fn a_call_needs_no_item_id_or_index() {
    let item = json!({"type": "function_call", "call_id": "a", "name": "Read", "arguments": "{}"});
    assert_eq!(reply(&[done(item), completed(json!({"output": []}))]).await.blocks, [call("a", "Read", "{}")]);
}

#[tokio::test]
async fn a_reply_that_used_all_its_tokens_is_cut_off_even_if_called_complete() {
    let text = done(message(json!({"type": "output_text", "text": "One, two"})));
    for (tokens, stop) in [(999, Stop::Finished), (1000, Stop::CutOff)] {
        assert_eq!(reply(&[text.clone(), completed(json!({"usage": {"output_tokens": tokens}}))]).await.stop, stop);
    }
}

#[tokio::test]
async fn an_item_that_only_the_closing_event_holds_is_kept() {
    let [first, second] = ["One", "Tw"].map(|text| message(json!({"type": "output_text", "text": text})));
    let response = json!({"incomplete_details": {"reason": "reasoning_deadline_exceeded"}, "output": [first, second]});
    let reply = reply(&[done(first), json!({"type": "response.incomplete", "response": response})]).await;
    assert_eq!((reply.text().as_str(), reply.stop), ("One\n\nTw", Stop::CutOff));
}

#[tokio::test]
async fn a_refusal_or_a_content_filter_is_declined() {
    let refused = reply(&[done(message(json!({"type": "refusal", "refusal": "No"}))), completed(json!({}))]).await;
    assert_eq!((refused.text().as_str(), refused.stop), ("No", Stop::Declined));
    let filter =
        json!({"type": "response.incomplete", "response": {"incomplete_details": {"reason": "content_filter"}}});
    assert_eq!(reply(&[filter]).await.stop, Stop::Declined);
}
