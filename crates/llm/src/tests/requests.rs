//! What is sent.

use serde_json::{Value, json};

use super::*;
use crate::adapter::Target;
use crate::{Effort, ErrorKind, Media};

/// A request with one of everything.
async fn full_body(protocol: Protocol) -> Value {
    let media =
        |name: &str, kind: &str, data: &str| Media { name: name.into(), media_type: kind.into(), base64: data.into() };
    let messages = [
        Message::User {
            text: "Look".into(),
            media: vec![media("a.png", "image/png", "AAAA"), media("b.pdf", "application/pdf", "BBBB")],
        },
        said(vec![Block::text("Reading"), call("a", "Read", r#"{"path": "x"}"#), call("b", "Read", "{}")]),
        Message::Results(vec![result("a", "one"), ToolResult { is_error: true, ..result("b", "No path") }]),
    ];
    let prompt = Prompt { system: "Be brief", tools: &[read_tool()], messages: &messages, cache_key: "run-1" };
    body_for(protocol, "one", Options { effort: Some(Effort::High), ..OPTIONS }, prompt).await
}

#[tokio::test]
async fn a_messages_request_has_every_part_in_anthropics_form() {
    let mark = json!({"type": "ephemeral"});
    let expected = json!({
        "model": "one", "stream": true, "max_tokens": 1000, "output_config": {"effort": "high"},
        "tools": [{"name": "Read", "description": "Reads a file.", "input_schema": {"type": "object"}}],
        "system": [{"type": "text", "text": "Be brief", "cache_control": mark}],
        "messages": [
            {"role": "user", "content": [
                {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}},
                {"type": "document", "source": {"type": "base64", "media_type": "application/pdf", "data": "BBBB"}},
                {"type": "text", "text": "Look", "cache_control": mark},
            ]},
            {"role": "assistant", "content": [
                {"type": "text", "text": "Reading"},
                {"type": "tool_use", "id": "a", "name": "Read", "input": {"path": "x"}},
                {"type": "tool_use", "id": "b", "name": "Read", "input": {}},
            ]},
            {"role": "user", "content": [
                {"type": "tool_result", "tool_use_id": "a", "content": "one", "is_error": false},
                {
                    "type": "tool_result", "tool_use_id": "b", "content": "No path", "is_error": true,
                    "cache_control": mark,
                },
            ]},
        ],
    });
    assert_eq!(full_body(Anthropic).await, expected);
}

#[tokio::test]
async fn a_responses_request_has_every_part_and_stores_nothing() {
    let expected = json!({
        "model": "one", "stream": true, "store": false, "max_output_tokens": 1000, "reasoning": {"effort": "high"},
        "include": ["reasoning.encrypted_content"], "prompt_cache_key": "run-1", "instructions": "Be brief",
        "tools": [{
            "type": "function", "name": "Read", "description": "Reads a file.",
            "parameters": {"type": "object"}, "strict": false,
        }],
        "input": [
            {"type": "message", "role": "user", "content": [
                {"type": "input_image", "image_url": "data:image/png;base64,AAAA", "detail": "auto"},
                {"type": "input_file", "filename": "b.pdf", "file_data": "data:application/pdf;base64,BBBB"},
                {"type": "input_text", "text": "Look"},
            ]},
            {"type": "message", "role": "assistant", "status": "completed", "content": [
                {"type": "output_text", "text": "Reading", "annotations": []},
            ]},
            {"type": "function_call", "call_id": "a", "name": "Read", "arguments": r#"{"path": "x"}"#},
            {"type": "function_call", "call_id": "b", "name": "Read", "arguments": "{}"},
            {"type": "function_call_output", "call_id": "a", "output": "one"},
            {"type": "function_call_output", "call_id": "b", "output": "No path"},
        ],
    });
    assert_eq!(full_body(OpenaiResponses).await, expected);
}

#[tokio::test]
async fn a_chat_request_has_every_part_and_asks_for_usage() {
    let expected = json!({
        "model": "one", "stream": true, "stream_options": {"include_usage": true},
        "max_tokens": 1000, "reasoning_effort": "high",
        "tools": [{
            "type": "function",
            "function": {"name": "Read", "description": "Reads a file.", "parameters": {"type": "object"}},
        }],
        "messages": [
            {"role": "system", "content": "Be brief"},
            {"role": "user", "content": [
                {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}},
                {"type": "file", "file": {"filename": "b.pdf", "file_data": "data:application/pdf;base64,BBBB"}},
                {"type": "text", "text": "Look"},
            ]},
            {"role": "assistant", "content": "Reading", "tool_calls": [
                {"id": "a", "type": "function", "function": {"name": "Read", "arguments": r#"{"path": "x"}"#}},
                {"id": "b", "type": "function", "function": {"name": "Read", "arguments": "{}"}},
            ]},
            {"role": "tool", "tool_call_id": "a", "content": "one"},
            {"role": "tool", "tool_call_id": "b", "content": "No path"},
        ],
    });
    assert_eq!(full_body(OpenaiChat).await, expected);
}

#[tokio::test]
async fn what_was_not_given_is_not_sent() {
    for (protocol, fields) in [
        (Anthropic, ["model", "stream", "max_tokens", "messages"].as_slice()),
        (OpenaiResponses, &["model", "stream", "store", "max_output_tokens", "input"]),
        (OpenaiChat, &["model", "stream", "stream_options", "max_tokens", "messages"]),
    ] {
        let body = body_for(protocol, "one", OPTIONS, prompt(&[Message::user("Hello")])).await;
        assert_eq!(body.as_object().unwrap().keys().collect::<Vec<_>>(), fields);
    }
}

#[tokio::test]
async fn a_known_model_gets_only_the_thinking_and_effort_that_it_takes() {
    let (options, messages) = (Options { effort: Some(Effort::Max), ..OPTIONS }, [Message::user("Hello")]);
    let opus = body_for(Anthropic, "claude-opus-5", options, prompt(&messages)).await;
    assert_eq!((&opus["thinking"], &opus["output_config"]), (&json!({"type": "adaptive"}), &json!({"effort": "max"})));
    let haiku = body_for(Anthropic, "claude-haiku-4-5", options, prompt(&messages)).await;
    assert_eq!((haiku.get("thinking"), haiku.get("output_config")), (None, None));
    let gpt = body_for(OpenaiChat, "gpt-5.5", options, prompt(&messages)).await;
    assert_eq!((&gpt["reasoning_effort"], &gpt["max_completion_tokens"]), (&json!("xhigh"), &json!(1000)));
    assert_eq!(gpt.get("max_tokens"), None);
}

#[test]
fn chat_cache_fields_go_only_to_the_hosts_that_know_them() {
    let (key, messages) = ("é".repeat(70), [Message::user("Hello")]);
    let fields = |host: &str, model_id: &str| {
        let (origin, model_id, host) = (String::new(), model_id.into(), host.into());
        let target = Target { origin, model_id, protocol: OpenaiChat, host, max_output: 9, effort: None };
        let body = crate::chat::body(&target, Prompt { cache_key: &key, ..prompt(&messages) });
        json!([body["prompt_cache_key"], body["cache_control"]])
    };
    assert_eq!(fields("api.openai.com", "gpt-next"), json!(["é".repeat(64), null]));
    assert_eq!(fields("openrouter.ai", "anthropic/claude-opus-5"), json!([null, {"type": "ephemeral"}]));
    assert_eq!(fields("localhost", "claude-opus-5"), json!([null, null]));
}

#[tokio::test]
async fn each_request_extends_the_one_before_and_only_cache_marks_move() {
    const MARK: &str = r#","cache_control":{"type":"ephemeral"}"#;
    for protocol in PROTOCOLS {
        let server = serve(Answer::text("Reading").and_call("Read", json!({"path": "x"})));
        let (client, tools, mut messages) = (client(&server, protocol), [read_tool()], vec![Message::user("Go")]);
        for _ in 0..5 {
            let prompt = Prompt { system: "Be brief", tools: &tools, messages: &messages, cache_key: "run-1" };
            let reply = client.reply(prompt, &|_| {}).await.unwrap();
            let results = reply.calls().map(|call| result(&call.id, "text")).collect();
            messages.extend([Message::Assistant(reply), Message::Results(results), Message::user("Go on")]);
        }
        let bodies: Vec<String> = server.requests().iter().map(|request| request.text()).collect();
        assert_eq!(bodies[4].matches(MARK).count(), if protocol == Anthropic { 3 } else { 0 });
        for pair in bodies.windows(2) {
            let (earlier, later) = (pair[0].replace(MARK, ""), pair[1].replace(MARK, ""));
            assert!(later.starts_with(earlier.strip_suffix("]}").unwrap()), "{earlier}\n{later}");
        }
    }
}

#[tokio::test]
async fn a_history_with_blanks_and_malformed_calls_is_still_a_valid_request() {
    let messages = [
        Message::user("Go"),
        said(vec![Block::text(" \n")]),
        Message::user(""),
        Message::user("Go on"),
        said(vec![Block::text(" "), call("fn.Read:0", "Re ad", r#"{"path":"hal"#), call("b", "", "[1]")]),
        Message::Results(vec![result("fn.Read:0", ""), result("b", "No such tool")]),
    ];
    for protocol in PROTOCOLS {
        let server = serve(Answer::text("Yes"));
        client(&server, protocol).reply(prompt(&messages), &|_| {}).await.unwrap();
        let request = server.requests().remove(0);
        assert_eq!(request.results, ["(no output)", "No such tool"]);
        assert_eq!(request.call_ids[0], if protocol == Anthropic { "fn_2e_Read_3a_0" } else { "fn.Read:0" });
        assert!(request.text().contains("Re_20_ad") && !request.text().contains("hal"), "{}", request.text());
    }
}

#[tokio::test]
async fn the_key_travels_in_headers_and_only_if_there_is_one() {
    for (protocol, path) in PROTOCOLS.into_iter().zip(["/v1/messages", "/v1/responses", "/v1/chat/completions"]) {
        let server = serve(Answer::text("Yes"));
        greet(&client(&server, protocol)).await.unwrap();
        let keyless = Endpoint { key: Some(Key::new(" ".into())), ..endpoint(&server, protocol) };
        greet(&Client::new(keyless, "one", OPTIONS).unwrap()).await.unwrap();
        let [with, without] = server.requests().try_into().unwrap();
        assert_eq!((with.target.as_str(), with.key.as_deref(), without.key), (path, Some(KEY), None));
        assert_eq!(with.header("x-api-key"), (protocol == Anthropic).then_some(KEY));
        assert_eq!(with.header("anthropic-version").is_some(), protocol == Anthropic);
        assert!(!with.text().contains(KEY));
    }
}

#[test]
fn a_key_with_a_line_break_or_a_blank_model_is_refused_before_any_request() {
    let server = serve(Answer::text("Yes"));
    let two_lines = Endpoint { key: Some(Key::new("sk-one\nsk-two".into())), ..endpoint(&server, OpenaiChat) };
    let error = Client::new(two_lines, "one", OPTIONS).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Key);
    assert!(error.message.contains("line break") && !error.message.contains("sk-"), "{error}");
    assert_eq!(Client::new(endpoint(&server, OpenaiChat), " ", OPTIONS).unwrap_err().kind, ErrorKind::Invalid);
}
