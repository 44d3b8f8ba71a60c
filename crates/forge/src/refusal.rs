//! What a forge's "no" means, and the way out.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::Value;

use crate::address::Kind;
use crate::api::Api;
use crate::error::{Error, ErrorKind};
use crate::http::Reply;

const MAX_QUOTE_CHARS: usize = 400;
/// What GitHub asks for where it names no time.
const USUAL_WAIT: Duration = Duration::from_secs(60);
const LONGEST_WAIT: Duration = Duration::from_secs(3600);
const MOMENT: Duration = Duration::from_secs(2);

impl Api {
    pub fn refusal(&self, reply: &Reply) -> Error {
        let (name, project, said) = (self.wire.name(), &self.project, self.said(reply));
        let scopes = match self.wire.kind {
            Kind::Github => "the scope repo",
            Kind::Gitlab => "the scope api",
            Kind::Gitea => "the scopes write:repository and read:issue",
        };
        let status = reply.status.as_u16();
        let is_spent = reply.header("x-ratelimit-remaining").or(reply.header("ratelimit-remaining")) == Some("0");
        let is_limit = is_spent || reply.header("retry-after").is_some() || said.to_lowercase().contains("rate limit");
        if status == 429 || (status == 403 && is_limit) {
            return self.rate_limit(wait(reply, is_spent));
        }
        let (kind, message) = match status {
            401 | 403 if !self.wire.has_token() => {
                (ErrorKind::Token, format!("{name} asks for a token. Store one with {scopes}."))
            }
            401 => (
                ErrorKind::Token,
                format!("{name} does not accept the token ({said}). Replace it with one that has {scopes}."),
            ),
            403 => (
                ErrorKind::Token,
                format!(
                    "{name} does not allow this ({said}). Use a token with {scopes}, of someone who may write to {project}."
                ),
            ),
            404 | 410 => (
                ErrorKind::NotFound,
                format!(
                    "{name} finds no such thing in {project} ({said}). Check the address, and that the token may see the project."
                ),
            ),
            408 | 500.. => (ErrorKind::Down, format!("{name} has a fault ({said}). Try again later.")),
            _ => (ErrorKind::Refused, format!("{name} refused ({said}). Look at {project} on the forge.")),
        };
        Error { kind, message, retry_after: wait(reply, false).filter(|_| kind == ErrorKind::Down) }
    }

    pub fn rate_limit(&self, wait: Option<Duration>) -> Error {
        let wait = wait.unwrap_or(USUAL_WAIT);
        let message =
            format!("{} takes no more requests for now. Try again in {} s.", self.wire.name(), wait.as_secs());
        Error { kind: ErrorKind::RateLimit, message, retry_after: Some(wait) }
    }

    pub fn not_mergeable(&self, reason: &str) -> Error {
        let (name, reason) = (self.wire.name(), reason.trim_end_matches('.'));
        let message = format!("{name} cannot merge the pull request. {reason}. Its page on the forge tells more.");
        Error::new(ErrorKind::NotMergeable, message)
    }

    pub fn not_mergeable_yet(&self) -> Error {
        let message = format!("{} is still checking the pull request. Try again in a moment.", self.wire.name());
        Error { kind: ErrorKind::NotMergeable, message, retry_after: Some(MOMENT) }
    }

    /// The forge's own words, or else the status.
    pub fn said(&self, reply: &Reply) -> String {
        let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
        let mut words = Vec::new();
        for field in ["message", "errors", "error_description", "error"] {
            collect(&body[field], &mut words);
        }
        if words.is_empty() { reply.status.to_string() } else { self.quote(&words.join(": ")) }
    }

    /// Short, on one line, and without the token.
    pub fn quote(&self, text: &str) -> String {
        let text = self.wire.redact(text);
        let words = text.split(|sign: char| sign.is_whitespace() || sign.is_control()).filter(|word| !word.is_empty());
        words.collect::<Vec<_>>().join(" ").chars().take(MAX_QUOTE_CHARS).collect()
    }
}

/// A message is a text, a list of them, or an object by field.
fn collect(value: &Value, words: &mut Vec<String>) {
    match value {
        Value::String(text) if !text.is_empty() => words.push(text.clone()),
        Value::Array(all) => all.iter().for_each(|one| collect(one, words)),
        Value::Object(fields) if fields.contains_key("message") => collect(&value["message"], words),
        Value::Object(fields) => fields.iter().for_each(|(name, one)| {
            words.push(name.clone());
            collect(one, words);
        }),
        _ => {}
    }
}

/// Counted from the forge's own clock, since this machine's may be wrong.
fn wait(reply: &Reply, is_spent: bool) -> Option<Duration> {
    let date = |name| httpdate::parse_http_date(reply.header(name)?).ok();
    let seconds = |name| reply.header(name)?.trim().parse().ok().map(Duration::from_secs);
    let reset = || seconds("x-ratelimit-reset").or(seconds("ratelimit-reset")).filter(|_| is_spent);
    let until = date("retry-after").or_else(|| UNIX_EPOCH.checked_add(reset()?));
    let now = date("date").unwrap_or_else(SystemTime::now);
    let wait = seconds("retry-after").or(until.map(|until| until.duration_since(now).unwrap_or_default()))?;
    Some(wait.clamp(Duration::from_secs(1), LONGEST_WAIT))
}
