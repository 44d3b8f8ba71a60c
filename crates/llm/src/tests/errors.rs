//! Refusals and faults.

use std::time::SystemTime;

use super::*;
use crate::ErrorKind::{self, Billing, Invalid, NotFound, Overflow, RateLimit, Server, Unreachable};

async fn error_of(answer: Answer) -> Error {
    hear(OpenaiChat, answer).await.unwrap_err()
}

#[tokio::test]
async fn a_refusal_is_classified_by_its_code_then_its_status_then_its_words() {
    let limit = |code: &str| json!({"type": "rate_limit_error", "details": {"error_code": code}});
    let invalid = |message: &str| json!({"type": "invalid_request_error", "message": message});
    for (status, error, kind) in [
        (401, json!({"type": "authentication_error"}), ErrorKind::Key),
        (403, json!("Forbidden"), ErrorKind::Key),
        (402, json!({"message": "Out of credit"}), Billing),
        (429, json!({"code": "insufficient_quota"}), Billing),
        (429, limit("enforced_spend_limit_reached"), Billing),
        (429, limit("contract_spend_limit_reached"), Billing),
        (400, invalid("Your credit balance is too low"), Billing),
        (429, limit("ramp_limit_exceeded"), RateLimit),
        (429, json!({"message": "Shorten it: the prompt is too long for this minute"}), RateLimit),
        (400, invalid("prompt is too long: 9000 tokens"), Overflow),
        (400, invalid("This model's Maximum Context Length is 8000"), Overflow),
        (400, json!({"type": "invalid_request_error", "code": "context_length_exceeded"}), Overflow),
        (400, json!({"type": "exceed_context_size_error", "code": 400}), Overflow),
        (413, json!({}), Overflow),
        (404, json!("no such model"), NotFound),
        (400, json!({"code": "model_not_found"}), NotFound),
        (400, invalid("unknown field"), Invalid),
        (408, json!({}), Server),
        (409, json!({}), Server),
        (500, json!({"type": "api_error"}), Server),
        (529, json!({"type": "overloaded_error"}), Server),
    ] {
        for protocol in PROTOCOLS {
            let server = serve(Answer::json(status, &json!({"error": error})));
            let got = greet(&client(&server, protocol)).await.unwrap_err();
            assert_eq!((got.kind, got.maybe_charged, server.requests().len()), (kind, false, 1), "{got}");
        }
    }
}

#[tokio::test]
async fn an_error_inside_a_200_is_classified_by_its_type() {
    let failed = |code: &str| json!({"type": "response.failed", "response": {"error": {"code": code}}});
    for (protocol, event, kind) in [
        (Anthropic, json!({"type": "error", "error": {"type": "overloaded_error"}}), Server),
        (Anthropic, json!({"type": "error", "error": {"type": "rate_limit_error"}}), RateLimit),
        (Anthropic, json!({"type": "error", "error": {"type": "invalid_request_error"}}), Invalid),
        (OpenaiResponses, failed("server_error"), Server),
        (OpenaiResponses, failed("context_length_exceeded"), Overflow),
        (OpenaiResponses, failed("invalid_prompt"), Invalid),
        (OpenaiResponses, json!({"type": "error", "code": "insufficient_quota", "message": "Pay"}), Billing),
        (OpenaiChat, json!({"error": {"code": 429, "message": "Slow down"}}), RateLimit),
        (OpenaiChat, json!({"error": {"code": 500, "message": "Context size has been exceeded."}}), Overflow),
        (OpenaiChat, json!({"choices": [{"delta": {}, "finish_reason": "error"}]}), Server),
    ] {
        let at_once = hear(protocol, Answer::events(std::slice::from_ref(&event))).await.unwrap_err();
        let midway = hear(protocol, Answer::events(&[json!({"type": "opening"}), event])).await.unwrap_err();
        assert_eq!((at_once.kind, at_once.maybe_charged), (kind, false), "{at_once}");
        assert_eq!((midway.kind, midway.maybe_charged), (kind, true), "{midway}");
    }
}

#[tokio::test]
async fn the_wait_that_a_provider_asks_for_is_passed_on_in_any_of_its_forms() {
    let limited = |value: &str| Answer::refuse(429, "rate_limit_error", "Slow down").with_header("Retry-After", value);
    for (answer, seconds) in [
        (limited("2"), Some(2.0)),
        (limited("86400"), Some(86_400.0)),
        (limited("2").with_header("retry-after-ms", "1500"), Some(1.5)),
        (limited("Sun, 06 Nov 1994 08:49:37 GMT"), Some(0.0)),
        (limited("99999999999"), Some(31.0 * 86_400.0)),
        (limited("-1"), None),
        (limited("NaN"), None),
        (limited("soon"), None),
    ] {
        let error = error_of(answer).await;
        assert_eq!((error.kind, error.retry_after), (RateLimit, seconds.map(Duration::from_secs_f64)));
    }
    let in_an_hour = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3_600));
    assert!((3_000..=3_600).contains(&error_of(limited(&in_an_hour)).await.retry_after.unwrap().as_secs()));
}

#[tokio::test]
async fn the_providers_retry_hint_overrides_the_status_but_not_a_bill() {
    for (status, hint, kind) in [(500, "false", Invalid), (400, "true", Server), (402, "true", Billing)] {
        assert_eq!(error_of(Answer::json(status, &json!({})).with_header("x-should-retry", hint)).await.kind, kind);
    }
}

#[tokio::test]
async fn a_gateway_that_gave_up_may_have_been_charged_and_its_page_is_not_quoted() {
    let error = error_of(Answer::raw(504, "text/html", "<html>Gateway Timeout</html>")).await;
    assert_eq!((error.kind, error.maybe_charged), (Server, true));
    assert_eq!(error.message, "acme had a fault (HTTP 504).");
}

#[tokio::test]
async fn a_message_names_the_provider_the_cause_and_the_way_out() {
    let server = serve(Answer::refuse(401, "authentication_error", "Not\nvalid.").with_header("request-id", "r7"));
    assert_eq!(
        greet(&client(&server, Anthropic)).await.unwrap_err().message,
        "acme refused the key (HTTP 401, request r7): Not valid. Check the key and what it may use, or set a new one."
    );
    let keyless = Client::new(Endpoint { key: None, ..endpoint(&server, Anthropic) }, "one", OPTIONS).unwrap();
    assert!(greet(&keyless).await.unwrap_err().message.starts_with("acme needs a key"));
}

#[tokio::test]
async fn a_key_that_the_provider_echoes_reaches_no_message() {
    let echo = json!({"error": {"message": format!("Bad key {KEY}")}});
    for answer in [
        Answer::json(401, &echo),
        Answer::json(200, &echo),
        Answer::events(std::slice::from_ref(&echo)),
        Answer::json(400, &json!({"headers": [KEY]})).with_header("x-request-id", KEY),
        Answer::raw(500, "text/plain", format!("{}{KEY}{}", "🙂".repeat(590), "🙂".repeat(5_000))),
    ] {
        let message = error_of(answer).await.message;
        assert!(message.contains("[key]") && !message.contains("sk-") && message.chars().count() < 800, "{message}");
    }
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = serve(Answer::text("Yes"));
    let place = format!("{}/chat/completions", elsewhere.url());
    let error = error_of(Answer::raw(307, "text/plain", "").with_header("location", &place)).await;
    assert_eq!((error.kind, elsewhere.connections()), (NotFound, 0));
    assert!(error.message.contains(&place), "{error}");
}

#[tokio::test]
async fn a_200_that_is_no_stream_says_what_it_was_and_is_not_worth_a_retry() {
    for (answer, kind, words) in [
        (Answer::raw(200, "text/html", "<!doctype html>\n<p>Sign in</p>"), NotFound, "a web page"),
        (Answer::json(200, &json!({"choices": [{"message": {"content": "Yes"}}]})), Invalid, "other JSON"),
    ] {
        let error = error_of(answer).await;
        assert!(error.kind == kind && error.message.contains(words), "{error:?}");
    }
}

#[tokio::test]
async fn a_dead_endpoint_is_named_without_its_query_and_costs_nothing() {
    // Bound but not listening, so the port is ours and refuses connections.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = format!("http://{}/v1", socket.local_addr().unwrap());
    let base_url = format!("{address}?token=secret");
    let endpoint = Endpoint { provider: "acme".into(), base_url, protocol: OpenaiChat, key: None };
    let error = greet(&Client::new(endpoint, "one", OPTIONS).unwrap()).await.unwrap_err();
    assert_eq!((error.kind, error.maybe_charged), (Unreachable, false));
    assert!(error.message.contains(&address) && !error.message.contains("secret"), "{error}");
}
