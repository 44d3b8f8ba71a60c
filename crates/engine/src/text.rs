//! Making text short.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};

use llm::Call;
use serde_json::{Map, Value};

/// The parameters that best tell what a call is about, in order.
const TELLING: &[&str] = &[
    "command",
    "pattern",
    "file_path",
    "path",
    "url",
    "query",
    "summary",
    "message",
    "code",
    "call_id",
    "goal",
    "task",
    "question",
];
const SUBJECT_CHARACTERS: usize = 160;

/// One short line: the command, pattern or path of a call. Empty if it has none.
pub fn subject(call: &Call) -> String {
    let arguments: Map<String, Value> = serde_json::from_str(&call.arguments).unwrap_or_default();
    let telling = TELLING.iter().find_map(|name| arguments.get(*name)?.as_str());
    let patch = arguments.get("patch").and_then(Value::as_str).unwrap_or_default();
    let patched = patch.lines().filter_map(|line| Some(line.strip_prefix("*** ")?.split_once(" File: ")?.1));
    let named = arguments.get("names").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    let words = telling
        .into_iter()
        .chain(patched)
        .chain(named)
        .flat_map(|it| it.split(|c: char| c.is_whitespace() || c.is_control()));
    let words = words.filter(|word| !word.is_empty());
    let line = words.collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(SUBJECT_CHARACTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

/// Keeps about `bytes` of the head and the tail, in whole lines where that costs little, and says `why` between them.
pub(crate) fn clip<'a>(text: &'a str, bytes: usize, why: &str) -> Cow<'a, str> {
    if text.len() <= bytes {
        return text.into();
    }
    let head = &text[..text.floor_char_boundary(bytes / 2)];
    let tail = &text[text.ceil_char_boundary(text.len() - bytes / 2)..];
    let head = head.rsplit_once('\n').map(|(lines, _)| lines).filter(|it| it.len() > bytes / 4).unwrap_or(head);
    let tail = tail.split_once('\n').map(|(_, lines)| lines).filter(|it| it.len() > bytes / 4).unwrap_or(tail);
    format!("{head}\n[{} bytes left out here. {why}]\n{tail}", text.len() - head.len() - tail.len()).into()
}

/// Stands for a value within this process. It is never stored.
pub(crate) fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
