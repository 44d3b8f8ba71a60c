//! Applying hunks to a file's bytes. A line that is not added or removed stays as the file has it.

use bstr::ByteSlice;

use super::finder::{Finder, Likeness};
use super::parse::{Hunk, Line};
use crate::nearest;
use crate::text::{BOM, without_line_end};

pub struct Updated {
    pub content: Vec<u8>,
    /// The first line of a hunk that was found only by overlooking its indentation or punctuation.
    pub loose_at: Option<usize>,
}

struct Place {
    start: usize,
    likeness: Likeness,
    /// An anchor or the end of the file chose it, so a later match is no rival.
    is_chosen: bool,
}

pub fn update(content: &[u8], hunks: &[Hunk]) -> Result<Updated, String> {
    let (mark, body) = content.split_at(if content.starts_with(BOM) { BOM.len() } else { 0 });
    let lines: Vec<&[u8]> = body.lines_with_terminator().collect();
    let texts: Vec<&[u8]> = lines.iter().map(|line| without_line_end(line)).collect();
    let places = locate(body, &texts, hunks)?;

    let end_of = |line: usize| lines.get(line).map(|whole| &whole[texts[line].len()..]).filter(|end| !end.is_empty());
    // A last line that has no end takes that of the line before.
    let end_near = |line: usize| end_of(line).or_else(|| end_of(line.checked_sub(1)?)).unwrap_or(b"\n");
    let kept = |line: usize| (texts[line], end_near(line));
    let (mut made, mut done) = (Vec::new(), 0);
    for (hunk, place) in hunks.iter().zip(&places) {
        // Each new line ends as the line that it replaces, or else as the line before it.
        let (mut at, mut replaced) = (place.start, None);
        for line in &hunk.lines {
            if !matches!(line, Line::Kept(_)) {
                made.extend((done..at).map(kept));
            }
            match line {
                Line::Kept(_) => (at, replaced) = (at + 1, None),
                Line::Removed(_) => (at, done, replaced) = (at + 1, at + 1, replaced.or(Some(at))),
                Line::Added(text) => {
                    let model = replaced.unwrap_or(at).min(at.saturating_sub(1));
                    made.push((text.as_bytes(), end_near(model)));
                    (done, replaced) = (at, replaced.map(|line| line + 1));
                }
            }
        }
    }
    made.extend((done..lines.len()).map(kept));
    if let Some((_, end)) = made.last_mut().filter(|_| !body.is_empty() && !body.ends_with(b"\n")) {
        *end = b"";
    }
    let pieces = made.into_iter().flat_map(|(text, end)| [text, end]);
    let loose = places.iter().find(|place| place.likeness >= Likeness::ButForIndentation);
    Ok(Updated { content: bstr::concat([mark].into_iter().chain(pieces)), loose_at: loose.map(|it| it.start + 1) })
}

fn locate(body: &[u8], texts: &[&[u8]], hunks: &[Hunk]) -> Result<Vec<Place>, String> {
    let finder = Finder::new(texts);
    let (mut places, mut from): (Vec<Place>, _) = (Vec::new(), 0);
    for (index, hunk) in hunks.iter().enumerate() {
        let place = place(&finder, texts.len(), hunk, from).ok_or_else(|| {
            let old = hunk.old();
            let cause = match finder.find_loosely(&old, 0) {
                _ if old.is_empty() => "has no context, and its @@ line is not in the file. Give context lines.".into(),
                Some((line, _)) => format!(
                    "matches at line {}, which is above its @@ line or the hunk before it. Put hunks in the file's order.",
                    line + 1
                ),
                None => format!("does not match the file. {}", nearest::advice(body, &old.join("\n"))),
            };
            format!("hunk {} {cause}", index + 1)
        })?;
        // The next hunk may share this one's last lines of context.
        let shared = hunk.lines.iter().rev().take_while(|line| matches!(line, Line::Kept(_))).count();
        from = place.start + hunk.old().len() - if hunk.changes() { shared } else { 0 };
        places.push(place);
    }
    for (index, (hunk, place)) in hunks.iter().zip(&places).enumerate() {
        let is_led_to = index > 0 && !hunks[index - 1].changes();
        let next = places.get(index + 1).map_or(usize::MAX, |next| next.start);
        if let Some(rival) = finder.find(&hunk.old(), place.start + 1, place.likeness)
            && rival < next
            && !(place.is_chosen || is_led_to)
        {
            return Err(format!(
                "hunk {} matches at lines {} and {}. Give more context, or put a line from above it after @@.",
                index + 1,
                place.start + 1,
                rival + 1
            ));
        }
    }
    Ok(places)
}

fn place(finder: &Finder, lines: usize, hunk: &Hunk, mut from: usize) -> Option<Place> {
    // An anchor that is not found below, such as a class that is named again for each hunk, is passed over.
    let mut anchor = None;
    for wanted in &hunk.anchors {
        anchor = finder.find_anchor(wanted, anchor.map_or(from, |line| line + 1)).or(anchor);
    }
    from = anchor.unwrap_or(from);
    let old = hunk.old();
    if old.is_empty() {
        let start = if hunk.at_end || hunk.anchors.is_empty() { lines } else { anchor? + 1 };
        return Some(Place { start, likeness: Likeness::Exact, is_chosen: true });
    }
    let at_end = hunk.at_end.then(|| finder.find_loosely(&old, lines.saturating_sub(old.len()).max(from))).flatten();
    let (start, likeness) = at_end.or_else(|| finder.find_loosely(&old, from))?;
    Some(Place { start, likeness, is_chosen: anchor.is_some() || at_end.is_some() })
}
