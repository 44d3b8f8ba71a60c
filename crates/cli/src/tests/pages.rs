use std::time::Duration;

use serde_json::json;

use super::text;
use crate::page::{Look, Page, good, plain};
use crate::render::words::{duration, head, stopwatch, tail};
use crate::terminal::json_text;

/// Clears the screen, sets the clipboard, rings, backs up, starts an 8-bit sequence and reverses the text.
const HOSTILE: &str = "a\x1b[2Jb\x1b]52;c;aGk=\x07c\x08d\u{9b}e\u{7f}f\u{202e}g\0h\rI";

fn narrow(page: &Page) -> String {
    page.render(Look { width: Some(24), colour: false })
}

#[test]
fn no_control_character_is_printed() {
    let shown = text(&Page::of([plain(HOSTILE)]));
    assert!(!shown.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'), "{shown:?}");
    assert!(shown.starts_with("ab") && shown.ends_with("h\nI\n"), "{shown:?}");
    assert_eq!(text(&Page::of([plain("\x1b[31mFAIL\x1b[0m\tx\r\ny")])), "FAIL    x\ny\n");
}

#[test]
fn json_escapes_every_control_character_and_keeps_the_value() {
    let value = json!({ "goal": HOSTILE, "title": "你好" });
    let printed = json_text(&value);
    assert!(!printed.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'), "{printed:?}");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&printed).unwrap(), value);
}

#[test]
fn prose_wraps_under_its_lead_on_a_terminal_only() {
    let mut page = Page::default();
    page.wrap([plain("1.  ")], [plain("one two three four five six seven")]);
    assert_eq!(narrow(&page), "1.  one two three four\n    five six seven\n");
    assert_eq!(text(&page), "1.  one two three four five six seven\n");
}

#[test]
fn commands_and_fenced_code_are_never_broken() {
    let (long, mut page) = ("cargo test --workspace --no-fail-fast", Page::default());
    page.keep([], [plain(long)]);
    page.wrap([], [plain(format!("```\n{long}\n```"))]);
    assert_eq!(narrow(&page), format!("{long}\n```\n{long}\n```\n"));
}

#[test]
fn wide_characters_stay_inside_the_terminal() {
    let mut page = Page::of([plain("汉字".repeat(20))]);
    page.cut([plain("> ")], [plain("汉字🙂".repeat(20))]);
    let shown = narrow(&page);
    assert!(shown.lines().all(|line| console::measure_text_width(line) <= 24), "{shown}");
    assert!(shown.ends_with("…\n"));
}

#[test]
fn colour_is_added_only_when_asked_for() {
    let page = Page::of([good("done")]);
    assert_eq!(page.render(Look { width: None, colour: true }), "\x1b[32mdone\x1b[0m\n");
    assert_eq!(text(&page), "done\n");
}

#[test]
fn times_read_naturally() {
    assert_eq!([12, 1_950, 75_000, 7_260_000].map(duration), ["12 ms", "1.9 s", "1 min 15 s", "2 h 1 min"]);
    assert_eq!([5, 754, 3_725].map(|seconds| stopwatch(Duration::from_secs(seconds))), ["0:05", "12:34", "1:02:05"]);
}

#[test]
fn shortening_says_how_much_is_left_out() {
    assert_eq!(head("a\nb\nc\nd\n", 2), "a\nb\n… 2 more lines");
    assert_eq!(tail("a\nb\nc\nd\n", 2), "… 2 earlier lines\nc\nd");
    assert_eq!([head("a\nb\nc", 2), tail("a\nb\nc", 2), head("a", 2)], ["a\nb\nc", "a\nb\nc", "a"]);
}
