//! Showing the model the text that it probably meant, so that its next try needs no read.

use std::cmp::Reverse;
use std::collections::HashMap;

use bstr::ByteSlice;

use crate::listing::Listing;
use crate::text::{clip, numbered};

const MOST_LINES: usize = 60;
const MOST_BYTES: usize = 6000;
/// Bounds on the search for a similar line, which costs far more than that for an equal one.
const LINES_COMPARED: usize = 20_000;
const BYTES_COMPARED: usize = 200;
const LEAST_SIMILARITY: f64 = 0.4;

pub fn advice(text: &[u8], old: &str) -> String {
    let wanted: Vec<&[u8]> = old.as_bytes().lines().map(<[u8]>::trim_ascii).collect();
    let Some(start) = by_equal_lines(text, &wanted).or_else(|| by_similar_line(text, &wanted)) else {
        return "Nothing in it is close. Read the file again and copy the text exactly.".to_owned();
    };
    let mut listing = Listing::new(MOST_LINES, MOST_BYTES);
    let first = start.saturating_sub(1);
    for (index, line) in text.lines().enumerate().take(start + wanted.len() + 1).skip(first) {
        listing.push(&numbered(index + 1, line));
    }
    if listing.is_full() {
        listing.note(&format!("FileRead shows the rest from offset {}.", first + listing.lines() + 1));
    }
    let nearest = listing.into_text();
    let lossy = if nearest.contains('\u{FFFD}') { " and without \u{FFFD}, which stands for other bytes" } else { "" };
    format!("Copy from the nearest match, with its whitespace but without the line numbers{lossy}:\n{nearest}")
}

/// Each line that is equal but for indentation votes, by its length, for where the passage starts.
fn by_equal_lines(text: &[u8], wanted: &[&[u8]]) -> Option<usize> {
    // Braces and blank lines are everywhere, and say nothing.
    let telling = wanted.iter().enumerate().filter(|(_, line)| line.len() > 3);
    let offsets: HashMap<&[u8], usize> = telling.map(|(offset, line)| (*line, offset)).collect();
    let mut votes: HashMap<usize, usize> = HashMap::new();
    for (index, line) in text.lines().map(<[u8]>::trim_ascii).enumerate() {
        if let Some(offset) = offsets.get(line) {
            *votes.entry(index.saturating_sub(*offset)).or_default() += line.len();
        }
    }
    votes.into_iter().max_by_key(|(start, votes)| (*votes, Reverse(*start))).map(|(start, _)| start)
}

fn by_similar_line(text: &[u8], wanted: &[&[u8]]) -> Option<usize> {
    let (offset, longest) = wanted.iter().enumerate().max_by_key(|(_, line)| line.len())?;
    let comparable = |line: &[u8]| clip(line.trim_ascii(), BYTES_COMPARED).to_str_lossy().to_lowercase();
    let longest = comparable(longest);
    let scores = text.lines().take(LINES_COMPARED).map(|line| strsim::sorensen_dice(&longest, &comparable(line)));
    let (index, best) = scores.enumerate().reduce(|best, next| if next.1 > best.1 { next } else { best })?;
    (best >= LEAST_SIMILARITY).then(|| index.saturating_sub(offset))
}
