mod cast;
mod chat;
mod database;
mod project;
mod relay;
mod sshd;
mod world;

pub use cast::*;
pub use chat::*;
pub use database::{Database, kill_in};
pub use project::*;
pub use relay::Relay;
pub use serde_json::{Value, json};
pub use sshd::Machine;
pub use testkit::{Answer, Request};
pub use world::*;

/// One field of each element, as text.
pub fn each(list: &Value, field: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    list.as_array().unwrap().iter().map(|element| text(&element[field])).collect()
}

#[track_caller]
pub fn assert_says(text: impl ToString, words: &str) {
    let text = text.to_string();
    assert!(text.contains(words), "expected {words:?} in:\n{text}");
}
