//! Reasoning goes back as it came, to the model that wrote it and to no other.

use super::anthropic::block;
use super::responses::{completed, done};
use super::*;

/// Thinks `Let me see` and makes the call `a`. All that is opaque in it holds the word `private`.
fn thoughtful(protocol: Protocol) -> Answer {
    match protocol {
        Anthropic => {
            let deltas = [
                json!({"type": "thinking_delta", "thinking": "Let me"}),
                json!({"type": "thinking_delta", "thinking": " see"}),
                json!({"type": "signature_delta", "signature": "replaced"}),
                json!({"type": "signature_delta", "signature": "private-1"}),
            ];
            let events = [
                block(0, json!({"type": "thinking", "thinking": "", "signature": ""}), &deltas),
                block(1, json!({"type": "redacted_thinking", "data": "private-2"}), &[]),
                block(2, json!({"type": "tool_use", "id": "a", "name": "Read", "input": {}}), &[]),
            ];
            anthropic::closed(events.concat(), "tool_use")
        }
        OpenaiResponses => Answer::events(&[
            json!({"type": "response.output_item.added", "item": {"type": "reasoning", "encrypted_content": "half"}}),
            json!({"type": "response.reasoning_summary_text.delta", "delta": "Let me"}),
            json!({"type": "response.reasoning_summary_text.delta", "delta": " see"}),
            done(reasoning_item()),
            done(
                json!({"type": "message", "id": "private-3", "phase": "commentary", "content": [{"text": "Reading"}]}),
            ),
            done(
                json!({"type": "function_call", "id": "private-4", "call_id": "a", "name": "Read", "arguments": "{}"}),
            ),
            completed(json!({})),
        ]),
        OpenaiChat => {
            let thought = |text: &str| {
                let detail = json!({"type": "reasoning.text", "index": 0, "text": text});
                json!({"reasoning": text, "reasoning_details": [detail]})
            };
            let call = json!({"id": "a", "function": {"name": "Read"}, "extra_content": {"sig": "private-3"}});
            let deltas = [
                thought("Let me"),
                thought(" see"),
                json!({"reasoning_details": [{"type": "reasoning.text", "index": 0, "signature": "private-1"}]}),
                json!({"reasoning": null, "reasoning_details": [{"type": "reasoning.encrypted", "data": "private-2"}]}),
                json!({"tool_calls": [call]}),
            ];
            chat::closed(&deltas, "tool_calls")
        }
    }
}

fn reasoning_item() -> Value {
    let summary = json!([{"type": "summary_text", "text": "Let me see"}]);
    json!({"type": "reasoning", "id": "private-1", "summary": summary, "encrypted_content": "private-2"})
}

/// The request after `reply`, which passes through JSON first as it does in a journal.
async fn next_body(reply: &Reply, protocol: Protocol, model_id: &str) -> Value {
    let reply: Reply = serde_json::from_str(&serde_json::to_string(reply).unwrap()).unwrap();
    let results = Message::Results(reply.calls().map(|call| result(&call.id, "text")).collect());
    body_for(protocol, model_id, OPTIONS, prompt(&[Message::user("Go"), Message::Assistant(reply), results])).await
}

async fn replayed(protocol: Protocol, answer: Answer) -> Value {
    next_body(&hear(protocol, answer).await.unwrap(), protocol, "one").await
}

#[tokio::test]
async fn reasoning_is_shown_apart_from_the_text() {
    for protocol in PROTOCOLS {
        let (reply, shown) = hear_and_watch(protocol, thoughtful(protocol)).await;
        assert_eq!((shown.reasoning, shown.text), (vec!["Let me".to_owned(), " see".into()], vec![]));
        assert!(matches!(&reply.unwrap().blocks[0], Block::Reasoning { text, .. } if text == "Let me see"));
    }
}

#[tokio::test]
async fn signed_and_redacted_thinking_go_back_unchanged_and_in_order() {
    let expected = json!([
        {"type": "thinking", "thinking": "Let me see", "signature": "private-1"},
        {"type": "redacted_thinking", "data": "private-2"},
        {"type": "tool_use", "id": "a", "name": "Read", "input": {}},
    ]);
    assert_eq!(replayed(Anthropic, thoughtful(Anthropic)).await["messages"][1]["content"], expected);
}

#[tokio::test]
async fn a_reasoning_item_goes_back_as_it_was_finished_with_the_ids_and_phase_after_it() {
    let body = replayed(OpenaiResponses, thoughtful(OpenaiResponses)).await;
    let input = conversation(&body);
    assert_eq!(input[1], reasoning_item());
    assert_eq!([&input[2]["id"], &input[2]["phase"], &input[3]["id"]], ["private-3", "commentary", "private-4"]);
}

#[tokio::test]
async fn a_compatible_servers_own_reasoning_fields_are_joined_and_echoed() {
    let expected = json!({
        "role": "assistant", "content": null, "reasoning": "Let me see",
        "reasoning_details": [
            {"type": "reasoning.text", "index": 0, "text": "Let me see", "signature": "private-1"},
            {"type": "reasoning.encrypted", "data": "private-2"},
        ],
        "tool_calls": [{
            "id": "a", "type": "function", "function": {"name": "Read", "arguments": "{}"},
            "extra_content": {"sig": "private-3"},
        }],
    });
    assert_eq!(replayed(OpenaiChat, thoughtful(OpenaiChat)).await["messages"][1], expected);
}

#[tokio::test]
async fn another_model_provider_or_protocol_gets_the_calls_but_none_of_the_reasoning() {
    for written_in in PROTOCOLS {
        let reply = hear(written_in, thoughtful(written_in)).await.unwrap();
        for protocol in PROTOCOLS {
            for (origin, model_id) in [("acme/one", "one"), ("acme/one", "two"), ("other/one", "one")] {
                let reply = Reply { origin: origin.into(), ..reply.clone() };
                let body = next_body(&reply, protocol, model_id).await.to_string();
                let is_writer = (origin, model_id, protocol) == ("acme/one", "one", written_in);
                assert_eq!([body.contains("private"), body.contains("Let me see")], [is_writer; 2], "{body}");
                assert!(body.contains("Read"), "{body}");
            }
        }
    }
}

#[tokio::test]
async fn thinking_that_was_never_signed_is_left_out() {
    let events = [
        block(0, json!({"type": "thinking", "thinking": "Let me", "signature": ""}), &[]),
        block(1, json!({"type": "text", "text": "Yes"}), &[]),
    ];
    let body = replayed(Anthropic, anthropic::closed(events.concat(), "end_turn")).await;
    assert_eq!(body["messages"][1]["content"], json!([{"type": "text", "text": "Yes"}]));
}

#[tokio::test]
async fn reasoning_that_led_to_nothing_is_left_out() {
    for protocol in PROTOCOLS {
        let mut reply = hear(protocol, thoughtful(protocol)).await.unwrap();
        reply.blocks.retain(|block| matches!(block, Block::Reasoning { .. }));
        assert_eq!(conversation(&next_body(&reply, protocol, "one").await).len(), 1);
    }
}

#[tokio::test]
async fn a_reasoning_item_that_only_a_store_could_resolve_is_left_out_with_the_ids_that_depend_on_it() {
    let answer = Answer::events(&[
        done(json!({"type": "reasoning", "id": "rs_1", "summary": []})),
        done(json!({"type": "function_call", "id": "fc_1", "call_id": "a", "name": "Read", "arguments": "{}"})),
        completed(json!({})),
    ]);
    let expected = json!({"type": "function_call", "call_id": "a", "name": "Read", "arguments": "{}"});
    assert_eq!(replayed(OpenaiResponses, answer).await["input"][1], expected);
}
