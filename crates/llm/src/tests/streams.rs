//! What holds for a stream in every protocol.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::thread;

use super::*;
use crate::{ErrorKind, Usage};

const IMPATIENT: Options = Options { idle_timeout: Duration::from_millis(200), ..OPTIONS };
const HALF: &str = r#"{"file_path":"a.txt","content":"hal"#;
const WHOLE_CHAT: &str = r#"data: {"choices":[{"delta":{"content":"Yes"},"finish_reason":"stop"}]}"#;

#[tokio::test]
async fn text_is_shown_in_pieces_and_comes_whole_with_its_calls_and_usage() {
    for protocol in PROTOCOLS {
        let answer = Answer::text("abcdef").and_call("Read", json!({"path": "x"})).and_raw_call("List", "");
        let (reply, shown) = hear_and_watch(protocol, answer.with_prompt_tokens(70)).await;
        let reply = reply.unwrap();
        assert_eq!(shown.text, ["ab", "cd", "ef"]);
        assert_eq!((reply.origin.as_str(), reply.text().as_str(), reply.stop), ("acme/one", "abcdef", Stop::Finished));
        assert_eq!(calls(&reply), [["call_1", "Read", r#"{"path":"x"}"#], ["call_2", "List", "{}"]]);
        assert_eq!(reply.usage, Some(Usage { input: 70, output: 20, ..Usage::default() }));
    }
}

#[tokio::test]
async fn text_sent_one_byte_at_a_time_is_byte_identical() {
    for protocol in PROTOCOLS {
        let answer = Answer::text("你好🙂").and_raw_call("Write", r#"{"text":"你好🙂"}"#).byte_by_byte();
        let (reply, shown) = hear_and_watch(protocol, answer).await;
        let reply = reply.unwrap();
        assert_eq!([reply.text(), shown.text.concat()], ["你好🙂"; 2]);
        assert_eq!(calls(&reply), [["call_1", "Write", r#"{"text":"你好🙂"}"#]]);
    }
}

#[tokio::test]
async fn half_a_call_is_cut_off_whether_the_server_says_so_or_calls_it_complete() {
    for protocol in PROTOCOLS {
        for answer in [Answer::raw_call("Write", HALF).at_output_limit(), Answer::raw_call("Write", HALF)] {
            let reply = hear(protocol, answer).await.unwrap();
            assert_eq!((reply.stop, calls(&reply)), (Stop::CutOff, vec![["call_1", "Write", HALF]]), "{protocol:?}");
        }
    }
}

#[tokio::test]
async fn a_call_cut_off_before_its_arguments_is_not_given_empty_ones() {
    for protocol in PROTOCOLS {
        let reply = hear(protocol, Answer::raw_call("Write", "").at_output_limit()).await.unwrap();
        assert_eq!((reply.stop, calls(&reply)), (Stop::CutOff, vec![["call_1", "Write", ""]]));
    }
}

#[tokio::test]
async fn arguments_that_are_wrong_but_not_cut_off_are_passed_on_as_written() {
    for protocol in PROTOCOLS {
        let reply = hear(protocol, Answer::raw_call("Write", "{'a': 1}")).await.unwrap();
        assert_eq!((reply.stop, calls(&reply)), (Stop::Finished, vec![["call_1", "Write", "{'a': 1}"]]));
    }
}

#[tokio::test]
async fn a_connection_that_closes_early_gives_no_answer_and_is_not_tried_again() {
    for protocol in PROTOCOLS {
        let server = serve(Answer::text("ab").and_call("Read", json!({})).cut());
        let error = greet(&client(&server, protocol)).await.unwrap_err();
        assert_eq!((error.kind, error.maybe_charged, server.requests().len()), (ErrorKind::Broken, true, 1));
    }
}

#[tokio::test]
async fn a_body_that_ends_in_good_order_before_the_closing_event_gives_no_answer() {
    let chat = "data: {\"choices\":[{\"delta\":{\"content\":\"Ye\"}}]}\n\n";
    for protocol in PROTOCOLS {
        for body in [String::new(), chat.into(), format!("{chat}data: [DONE]\n\n"), format!("{chat}data: {{\"cho")] {
            let error = hear(protocol, Answer::raw(200, "text/event-stream", body)).await.unwrap_err();
            assert_eq!((error.kind, error.maybe_charged), (ErrorKind::Broken, true), "{error}");
        }
    }
}

#[tokio::test]
async fn silence_within_a_reply_is_an_idle_error() {
    for protocol in PROTOCOLS {
        let server = serve(Answer::text("ab").silent());
        let error = greet(&Client::new(endpoint(&server, protocol), "one", IMPATIENT).unwrap()).await.unwrap_err();
        assert_eq!((error.kind, error.maybe_charged), (ErrorKind::Idle, true));
    }
}

/// Answers one request with `head`, then with `beat` again and again until the client leaves.
async fn stalled(head: &'static str, beat: &'static str) -> Error {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let base_url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || -> std::io::Result<()> {
        let (mut connection, _) = listener.accept()?;
        connection.read_exact(&mut [0; 4])?;
        connection.write_all(head.as_bytes())?;
        while !beat.is_empty() {
            connection.write_all(beat.as_bytes())?;
            thread::sleep(Duration::from_millis(20));
        }
        connection.read_to_end(&mut Vec::new()).map(drop)
    });
    let endpoint = Endpoint { provider: "acme".into(), base_url, protocol: Anthropic, key: None };
    greet(&Client::new(endpoint, "one", IMPATIENT).unwrap()).await.unwrap_err()
}

#[tokio::test]
async fn a_server_that_never_answers_or_only_keeps_the_line_alive_is_idle_too() {
    assert_eq!(stalled("", "").await.kind, ErrorKind::Idle);
    let beat = ": waiting\n\nevent: ping\ndata: {\"type\":\"ping\"}\n\n";
    assert_eq!(stalled("HTTP/1.1 200 OK\r\n\r\n", beat).await.kind, ErrorKind::Idle);
}

#[tokio::test]
async fn a_closed_reply_stands_whatever_the_connection_does_next() {
    let whole = Answer::raw(200, "text/event-stream", format!("{WHOLE_CHAT}\n\ndata: [DONE]\n\n"));
    for answer in [whole.clone().cut(), whole.silent()] {
        assert_eq!(hear(OpenaiChat, answer).await.unwrap().text(), "Yes");
    }
}

#[tokio::test]
async fn line_ends_comments_and_a_byte_order_mark_change_nothing() {
    for body in [
        format!("\u{feff}{WHOLE_CHAT}\n\n"),
        format!(": hello\r\n\r\ndata:\r\n\r\n{WHOLE_CHAT}\r\n\r\ndata: [DONE]\r\n\r\n"),
        WHOLE_CHAT.replace("data: ", "data:"),
    ] {
        assert_eq!(hear(OpenaiChat, Answer::raw(200, "text/plain", body)).await.unwrap().text(), "Yes");
    }
}

#[tokio::test]
async fn a_byte_order_mark_that_comes_in_pieces_loses_no_event() {
    let answer = Answer::raw(200, "text/event-stream", format!("\u{feff}{WHOLE_CHAT}\n\n"));
    assert_eq!(hear(OpenaiChat, answer.byte_by_byte()).await.unwrap().text(), "Yes");
}

#[tokio::test]
async fn bytes_that_are_not_text_give_no_answer() {
    let body = b"data: {\"choices\":[{\"delta\":{\"content\":\"\xff\"},\"finish_reason\":\"stop\"}]}\n\n";
    let error = hear(OpenaiChat, Answer::raw(200, "text/event-stream", *body)).await.unwrap_err();
    assert_eq!((error.kind, error.message.as_str()), (ErrorKind::Broken, "acme sent a stream that is not UTF-8 text."));
}

#[tokio::test]
async fn a_stream_far_longer_than_the_output_limit_is_given_up() {
    let flood = format!(": {}\n", "x".repeat(4_000)).repeat(1_400);
    let error = hear(OpenaiChat, Answer::raw(200, "text/event-stream", flood + WHOLE_CHAT)).await.unwrap_err();
    assert!(error.message.contains("max_output"), "{error}");
}

#[tokio::test]
async fn events_of_the_wrong_shape_give_an_error_and_no_panic() {
    let mut events = vec![json!(7), json!("text"), json!([]), json!(null)];
    for wrong in [json!(null), json!(7), json!("x"), json!([7]), json!({"signature": "s", "text": 7})] {
        let delta = json!({"content": wrong, "tool_calls": wrong, "reasoning_details": wrong});
        events.push(json!({"choices": [{"delta": delta}], "usage": wrong}));
        for name in ["message_start", "content_block_start", "message_delta", "response.output_item.done"] {
            events.push(json!({"type": name, "content_block": wrong, "delta": wrong, "item": wrong, "usage": wrong}));
        }
    }
    for protocol in PROTOCOLS {
        assert_eq!(hear(protocol, Answer::events(&events)).await.unwrap_err().kind, ErrorKind::Broken);
    }
}
