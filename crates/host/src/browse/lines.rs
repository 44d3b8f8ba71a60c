//! An editor sees `\n` at the end of every line. This is the way there, and the way back to the file's own ends.

use std::ops::Range;

use git2::{DiffOptions, Patch};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineEnds {
    Lf,
    Crlf,
    Cr,
    Mixed,
}

pub fn plain(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn ends(text: &str) -> impl Iterator<Item = &'static str> {
    text.match_indices(['\r', '\n']).filter_map(|(at, end)| match end {
        "\r" => (!text[at + 1..].starts_with('\n')).then_some("\r"),
        _ => Some(if text[..at].ends_with('\r') { "\r\n" } else { "\n" }),
    })
}

pub fn line_ends(text: &str) -> LineEnds {
    let mut ends = ends(text);
    match ends.next() {
        Some(first) if ends.any(|end| end != first) => LineEnds::Mixed,
        Some("\r\n") => LineEnds::Crlf,
        Some("\r") => LineEnds::Cr,
        _ => LineEnds::Lf,
    }
}

/// `edited` with the line ends of `old`. A line that stays keeps its own, a changed one takes that of the line that
/// it replaces, and an added one that of the line before.
pub fn restore(old: &str, edited: &str) -> Result<String, git2::Error> {
    let (edited, ends) = (plain(edited), Vec::from_iter(ends(old)));
    let changes = if line_ends(old) == LineEnds::Mixed { changes(&plain(old), &edited)? } else { Vec::new() };
    let mut restored = String::with_capacity(edited.len() + ends.len());
    for (number, line) in edited.split_inclusive('\n').enumerate() {
        let Some(line) = line.strip_suffix('\n') else {
            restored += line;
            break;
        };
        let origin = match changes[..changes.partition_point(|(_, new)| new.start <= number)].last() {
            None => number,
            Some((old, new)) if number >= new.end => old.end + number - new.end,
            Some((old, new)) => (old.start + number - new.start).min(old.end.saturating_sub(1)),
        };
        restored += line;
        restored += match ends.get(origin).or(ends.last()).copied().unwrap_or("\n") {
            // The two would be read as one end, and an empty line would be lost.
            "\n" if restored.ends_with('\r') => "\r\n",
            end => end,
        };
    }
    Ok(restored)
}

/// Lines of the old text, and those of the new that stand in their place.
type Change = (Range<usize>, Range<usize>);

fn changes(old: &str, new: &str) -> Result<Vec<Change>, git2::Error> {
    let mut options = DiffOptions::new();
    options.context_lines(0).force_text(true);
    let patch = Patch::from_buffers(old.as_bytes(), None, new.as_bytes(), None, Some(&mut options))?;
    // Git counts from 1, and places an empty range by the line before it.
    let range = |start: u32, lines: u32| {
        let start = start.saturating_sub(u32::from(lines > 0)) as usize;
        start..start + lines as usize
    };
    let change = |index| {
        let (hunk, _) = patch.hunk(index)?;
        Ok((range(hunk.old_start(), hunk.old_lines()), range(hunk.new_start(), hunk.new_lines())))
    };
    (0..patch.num_hunks()).map(change).collect()
}
