//! The file of a skill or a VP, and the same bytes as a value and a text that are written to one.

#![no_main]

#[path = "../../crates/tools/src/front_matter.rs"]
mod front_matter;

use std::collections::BTreeMap;

use front_matter::{fields, split, written};
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert!(split(text).is_some() || !text.starts_with("---\n") || !text.contains("\n---\n"));
    if let Some((front, body)) = split(text) {
        assert!(text.trim_end().ends_with(body) && !front.lines().skip(1).any(|line| line == "---"));
        if let Err(cause) = fields::<BTreeMap<String, Value>>(front) {
            assert!(!cause.trim().is_empty() && !cause.contains('\n'), "{cause:?}");
        }
    }

    let (name, body) = text.split_once('\0').unwrap_or((text, ""));
    let file = written(&[("name", json!(name)), ("model", Value::Null)], body);
    let (front, below) = split(&file).expect("what was written has no front matter");
    assert_eq!((fields(front), below), (Ok(BTreeMap::from([("name".to_owned(), name.to_owned())])), body.trim()));
});
