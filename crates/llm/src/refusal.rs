//! What a provider's refusal means, from its status, its headers and its error object.

use std::time::{Duration, SystemTime};

use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::ErrorKind::{self, Billing, Invalid, Key, NotFound, Overflow, RateLimit, Server};
use crate::adapter::text;

/// Types and codes that say more than the status which they come with.
const DECISIVE: &[(ErrorKind, &[&str])] = &[
    (Billing, &["billing_error", "insufficient_quota", "billing_hard_limit_reached", "billing_not_active"]),
    (Billing, &["enforced_spend_limit_reached", "contract_spend_limit_reached"]),
    (Overflow, &["context_length_exceeded", "exceed_context_size_error", "request_too_large"]),
    (Key, &["authentication_error", "permission_error", "invalid_api_key"]),
    (NotFound, &["not_found_error", "model_not_found"]),
    (RateLimit, &["rate_limit_error", "rate_limit_exceeded"]),
    (Server, &["overloaded_error"]),
];

/// For these refusals providers have no code, only a plain 400 and its words.
const PHRASES: &[(ErrorKind, &[&str])] = &[
    (Overflow, &["prompt is too long", "exceed context limit", "maximum context length"]),
    (Overflow, &["exceeds the context window", "exceeds the available context size"]),
    (Overflow, &["context size has been exceeded", "greater than the context length"]),
    (Billing, &["credit balance is too low"]),
];

/// The longest wait that is believed, so that adding it to a time cannot overflow.
const LONGEST_WAIT: Duration = Duration::from_secs(31 * 24 * 60 * 60);

/// The error object in a body or an event, if it is one.
pub(crate) fn error_in(payload: &Value) -> Option<&Value> {
    let nested = payload.get("error").filter(|error| error.is_object() || !text(error).is_empty());
    nested.or((payload["type"] == "error" || payload["object"] == "error").then_some(payload))
}

pub(crate) fn words(error: &Value) -> String {
    let message = [&error["message"], &error["detail"], error].into_iter().find_map(Value::as_str);
    match (message, error["metadata"]["raw"].as_str()) {
        // OpenRouter's own message only says that the provider behind it failed.
        (Some(message), Some(behind)) => format!("{message}: {behind}"),
        (Some(message), None) => message.into(),
        (None, _) if error.is_null() => String::new(),
        (None, _) => error.to_string(),
    }
}

/// `status` is `None` for an error inside a 200.
pub(crate) fn classify(status: Option<u16>, error: &Value) -> ErrorKind {
    let names = [&error["type"], &error["code"], &error["details"]["error_code"]].map(text);
    if let Some(kind) = find(DECISIVE, |name| names.contains(&name)) {
        return kind;
    }
    let kind = match status.map(u64::from).or(error["code"].as_u64().filter(|code| (400..600).contains(code))) {
        Some(401 | 403) => return Key,
        Some(402) => return Billing,
        Some(300..=399 | 404 | 405) => return NotFound,
        Some(413) => return Overflow,
        Some(429) => return RateLimit,
        Some(408 | 409 | 500..) => Server,
        Some(_) => Invalid,
        None if names.iter().any(|name| name.starts_with("invalid_")) => Invalid,
        None => Server,
    };
    let words = words(error).to_lowercase();
    find(PHRASES, |phrase| words.contains(phrase)).unwrap_or(kind)
}

fn find(table: &[(ErrorKind, &[&str])], is_present: impl Fn(&str) -> bool) -> Option<ErrorKind> {
    table.iter().find(|(_, signs)| signs.iter().any(|sign| is_present(sign))).map(|&(kind, _)| kind)
}

/// `x-should-retry` overrides the status, though no retry mends a key, a bill or an overflow.
pub(crate) fn heed_retry_hint(kind: ErrorKind, headers: &HeaderMap) -> ErrorKind {
    match header(headers, "x-should-retry") {
        Some("false") if kind.is_transient() => Invalid,
        Some("true") if matches!(kind, Invalid | NotFound) => Server,
        _ => kind,
    }
}

pub(crate) fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let number = |name: &str, per_second: f64| {
        Duration::try_from_secs_f64(header(headers, name)?.parse::<f64>().ok()? / per_second).ok()
    };
    let date = || {
        let then = httpdate::parse_http_date(header(headers, "retry-after")?).ok()?;
        Some(then.duration_since(SystemTime::now()).unwrap_or_default())
    };
    let wait = number("retry-after-ms", 1000.0).or_else(|| number("retry-after", 1.0)).or_else(date)?;
    Some(wait.min(LONGEST_WAIT))
}

pub(crate) fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok().map(str::trim)
}
