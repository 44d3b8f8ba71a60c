//! A scripted reply as the server-sent events of each protocol.

use serde_json::{Value, json};

use crate::answer::Reply;
use crate::request::Protocol;

const OUTPUT_TOKENS: u64 = 20;

/// A stream in two parts, so that it can be broken between them.
pub(crate) struct Stream {
    pub content: String,
    pub closing: String,
}

pub(crate) fn stream(protocol: Protocol, reply: &Reply, prompt_tokens: u64) -> Stream {
    match protocol {
        Protocol::Anthropic => anthropic(reply, prompt_tokens),
        Protocol::Responses => responses(reply, prompt_tokens),
        Protocol::Chat => chat(reply, prompt_tokens),
    }
}

pub(crate) fn frames(events: &[Value]) -> String {
    let frame = |event: &Value| match event["type"].as_str() {
        Some(name) => format!("event: {name}\ndata: {event}\n\n"),
        None => format!("data: {event}\n\n"),
    };
    events.iter().map(frame).collect()
}

/// Up to three pieces, so that a client has to join them.
fn pieces(text: &str) -> Vec<String> {
    let characters: Vec<char> = text.chars().collect();
    characters.chunks(characters.len().div_ceil(3).max(1)).map(String::from_iter).collect()
}

fn anthropic(reply: &Reply, prompt_tokens: u64) -> Stream {
    let usage = json!({"input_tokens": prompt_tokens, "output_tokens": 1});
    let mut events = vec![json!({"type": "message_start", "message": {"role": "assistant", "usage": usage}})];
    let mut index = 0;
    let mut add = |block: Value, delta_type: &str, field: &str, text: &str| {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        for piece in pieces(text) {
            let delta = json!({"type": delta_type, field: piece});
            events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
        }
        events.push(json!({"type": "content_block_stop", "index": index}));
        index += 1;
    };
    if !reply.text.is_empty() {
        add(json!({"type": "text", "text": ""}), "text_delta", "text", &reply.text);
    }
    for call in &reply.calls {
        let block = json!({"type": "tool_use", "id": call.id, "name": call.name, "input": {}});
        add(block, "input_json_delta", "partial_json", &call.arguments);
    }
    let reason = stop_reason(reply, "max_tokens", "tool_use", "end_turn");
    let closing = [
        json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": OUTPUT_TOKENS}}),
        json!({"type": "message_stop"}),
    ];
    Stream { content: frames(&events), closing: frames(&closing) }
}

fn responses(reply: &Reply, prompt_tokens: u64) -> Stream {
    let mut events = vec![json!({"type": "response.created", "response": {"status": "in_progress"}})];
    let mut output = Vec::new();
    let mut add = |item: Value, growing_field: &str, empty: Value, delta_type: &str, text: &str| {
        let index = output.len();
        let mut opened = item.clone();
        opened[growing_field] = empty;
        events.push(json!({"type": "response.output_item.added", "output_index": index, "item": opened}));
        for piece in pieces(text) {
            events.push(json!({"type": delta_type, "output_index": index, "item_id": item["id"], "delta": piece}));
        }
        events.push(json!({"type": "response.output_item.done", "output_index": index, "item": item}));
        output.push(item);
    };
    if !reply.text.is_empty() {
        let content = json!([{"type": "output_text", "text": reply.text}]);
        let item = json!({"type": "message", "id": "msg_0", "role": "assistant", "content": content});
        add(item, "content", json!([]), "response.output_text.delta", &reply.text);
    }
    for (number, call) in reply.calls.iter().enumerate() {
        let item = json!({
            "type": "function_call", "id": format!("fc_{number}"),
            "call_id": call.id, "name": call.name, "arguments": call.arguments,
        });
        add(item, "arguments", json!(""), "response.function_call_arguments.delta", &call.arguments);
    }
    let status = if reply.at_output_limit { "incomplete" } else { "completed" };
    let response = json!({
        "status": status,
        "incomplete_details": reply.at_output_limit.then(|| json!({"reason": "max_output_tokens"})),
        "output": output,
        "usage": {"input_tokens": prompt_tokens, "output_tokens": OUTPUT_TOKENS},
    });
    let closing = json!({"type": format!("response.{status}"), "response": response});
    Stream { content: frames(&events), closing: frames(&[closing]) }
}

fn chat(reply: &Reply, prompt_tokens: u64) -> Stream {
    let chunk = |delta: Value| json!({"choices": [{"index": 0, "delta": delta, "finish_reason": null}]});
    let mut events = vec![chunk(json!({"role": "assistant"}))];
    events.extend(pieces(&reply.text).iter().map(|piece| chunk(json!({"content": piece}))));
    for (index, call) in reply.calls.iter().enumerate() {
        let opened = json!({"index": index, "id": call.id, "type": "function", "function": {"name": call.name}});
        events.push(chunk(json!({"tool_calls": [opened]})));
        for piece in pieces(&call.arguments) {
            events.push(chunk(json!({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})));
        }
    }
    let reason = stop_reason(reply, "length", "tool_calls", "stop");
    let closing = [
        json!({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}),
        json!({"choices": [], "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": OUTPUT_TOKENS}}),
    ];
    Stream { content: frames(&events), closing: frames(&closing) + "data: [DONE]\n\n" }
}

fn stop_reason<'a>(reply: &Reply, at_limit: &'a str, with_calls: &'a str, otherwise: &'a str) -> &'a str {
    match (reply.at_output_limit, reply.calls.is_empty()) {
        (true, _) => at_limit,
        (false, false) => with_calls,
        (false, true) => otherwise,
    }
}
