//! The limits on text, and ways to shorten it.

use std::borrow::Cow;

use serde::Serialize;

use crate::Refusal;

/// In characters: a goal, a message or a response.
pub(crate) const LONG: usize = 100_000;
/// In characters: a title, a criterion, a command, a summary or a part of a brief.
pub(crate) const SHORT: usize = 20_000;
/// In characters: a commit's id as it is shown, and so the least by which a user may name one.
pub const SHORT_COMMIT: usize = 7;

/// The text with Unix line ends, and without a byte order mark or the white space around it.
pub(crate) fn optional(what: &'static str, text: &str, limit: usize) -> Result<Option<String>, Refusal> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}').replace("\r\n", "\n");
    if text.chars().nth(limit).is_some() {
        return Err(Refusal::TooLong { what, limit });
    }
    Ok((!text.is_empty()).then_some(text))
}

pub(crate) fn required(what: &'static str, text: &str, limit: usize) -> Result<String, Refusal> {
    optional(what, text, limit)?.ok_or(Refusal::Empty { what })
}

/// The first line that says anything, in at most `limit` characters.
pub fn headline(text: &str, limit: usize) -> String {
    let line = text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
    match line.char_indices().nth(limit.saturating_sub(1)) {
        Some((end, _)) if line.chars().nth(limit).is_some() => format!("{}…", line[..end].trim_end()),
        _ => line.into(),
    }
}

/// The head and the tail, in about `limit` bytes and in whole lines unless one is very long, and a word on the rest.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    let Some((head, tail)) = cuts(text, limit) else { return text.into() };
    let is_enough = |bytes: usize| bytes > limit / 4;
    let head = text[..head].rfind('\n').filter(|end| is_enough(*end)).unwrap_or(head);
    let next_line = text[tail..].find('\n').map(|end| tail + end + 1);
    without(text, head, next_line.filter(|start| is_enough(text.len() - start)).unwrap_or(tail))
}

/// As [`clip`], but in the middle of a line too. Clients get a long step's text cut in this way.
pub fn clip_anywhere(text: &str, limit: usize) -> Cow<'_, str> {
    cuts(text, limit).map_or(text.into(), |(head, tail)| without(text, head, tail))
}

fn cuts(text: &str, limit: usize) -> Option<(usize, usize)> {
    (text.len() > limit).then(|| (text.floor_char_boundary(limit / 2), text.ceil_char_boundary(text.len() - limit / 2)))
}

fn without(text: &str, head: usize, tail: usize) -> Cow<'_, str> {
    // The text may have been clipped before, and what went then is missing too.
    let counted = |line: &str| line.strip_prefix("[… ")?.strip_suffix(" bytes left out …]")?.parse::<usize>().ok();
    let missing = text[head..tail].lines().filter_map(counted).fold(tail - head, usize::saturating_add);
    format!("{}\n[… {missing} bytes left out …]\n{}", &text[..head], &text[tail..]).into()
}

pub fn short_commit(id: &str) -> &str {
    id.get(..SHORT_COMMIT).unwrap_or(id)
}

/// A count with its thousands set apart.
pub fn grouped(count: u64) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

pub fn actions(numbers: &[u32]) -> String {
    let list = Vec::from_iter(numbers.iter().map(u32::to_string)).join(", ");
    format!("Action{} {list}", if numbers.len() == 1 { "" } else { "s" })
}

/// A plain enum's variant, as JSON spells it.
pub fn word(variant: &impl Serialize) -> String {
    serde_plain::to_string(variant).unwrap_or_default()
}

/// Of a VP or a Project.
pub fn is_same_name(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortening_never_splits_a_character() {
        let text = "🙂你好".repeat(9);
        for limit in 1..text.len() {
            assert!(headline(&text, limit).chars().count() <= limit);
            assert!(clip(&text, limit).contains("left out"));
        }
        assert_eq!(headline("\n  Fix it \nnow", 6), "Fix it");
        assert_eq!(headline("Fix it now", 5), "Fix…");
    }

    #[test]
    fn a_clip_keeps_whole_lines_unless_that_would_lose_most_of_its_room() {
        let text = "test 你好 failed\n".repeat(50);
        for limit in 100..200 {
            let clipped = clip(&text, limit);
            let others = Vec::from_iter(clipped.lines().filter(|line| *line != "test 你好 failed"));
            assert!(matches!(others[..], [note] if note.ends_with("bytes left out …]")), "{clipped}");
        }
        let long = format!("a\n{}\nb", "x".repeat(100));
        assert_eq!(clip(&long, 12), "a\nxxxx\n[… 92 bytes left out …]\nxxxx\nb");
    }

    #[test]
    fn a_commit_is_shown_by_its_start_and_an_odd_id_whole() {
        assert_eq!(["3f2a9c1d77e0", "3f2", "你好你好"].map(short_commit), ["3f2a9c1", "3f2", "你好你好"]);
    }

    #[test]
    fn a_second_clip_counts_what_the_first_left_out() {
        assert!(clip(&clip(&"x".repeat(9_000), 1_000), 100).contains("[… 8931 bytes"));
    }

    #[test]
    fn text_saved_on_windows_reads_as_clean_text() {
        assert_eq!(required("goal", "\u{feff}One\r\nTwo\r\n", 20).unwrap(), "One\nTwo");
        assert_eq!(required("goal", "\u{feff} \r\n", 20), Err(Refusal::Empty { what: "goal" }));
    }
}
