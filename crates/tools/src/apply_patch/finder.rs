//! Finding a run of lines in a file, with a comparison that loosens in steps.

use std::borrow::Cow;
use std::cell::OnceCell;

use bstr::ByteSlice;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Exact,
    ButForTrailingSpace,
    ButForIndentation,
    ButForPunctuation,
}

impl Likeness {
    pub const STEPS: [Self; 4] =
        [Self::Exact, Self::ButForTrailingSpace, Self::ButForIndentation, Self::ButForPunctuation];

    /// Lines are alike if their keys are equal.
    fn key(self, line: &[u8]) -> Cow<'_, [u8]> {
        match self {
            Self::Exact => line.into(),
            Self::ButForTrailingSpace => line.trim_ascii_end().into(),
            Self::ButForIndentation => line.trim_ascii().into(),
            Self::ButForPunctuation => line.chars().map(plain).collect::<String>().trim().as_bytes().to_vec().into(),
        }
    }
}

/// What a model types for a typographic character.
fn plain(character: char) -> char {
    match character {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{2018}'..='\u{201B}' => '\'',
        '\u{201C}'..='\u{201F}' => '"',
        space if space.is_whitespace() => ' ',
        other => other,
    }
}

pub struct Finder<'a> {
    lines: &'a [&'a [u8]],
    keys: [OnceCell<Keys>; 4],
}

/// The keys of lines as one text, each between line ends, so that a search takes linear time.
struct Keys {
    text: Vec<u8>,
    /// Of the line end before each key, and of the last.
    places: Vec<usize>,
}

impl Keys {
    fn of<'a>(lines: impl Iterator<Item = &'a [u8]>, likeness: Likeness) -> Self {
        let mut keys = Self { text: vec![b'\n'], places: vec![0] };
        for line in lines {
            keys.text.extend_from_slice(&likeness.key(line));
            keys.places.push(keys.text.len());
            keys.text.push(b'\n');
        }
        keys
    }
}

impl<'a> Finder<'a> {
    pub fn new(lines: &'a [&'a [u8]]) -> Self {
        Self { lines, keys: Default::default() }
    }

    /// The first line from `from` on at which `wanted` begins.
    pub fn find(&self, wanted: &[&str], from: usize, likeness: Likeness) -> Option<usize> {
        let keys = self.keys[likeness as usize].get_or_init(|| Keys::of(self.lines.iter().copied(), likeness));
        let wanted = Keys::of(wanted.iter().map(|line| line.as_bytes()), likeness);
        let start = *keys.places.get(from)?;
        keys.places.binary_search(&(start + keys.text[start..].find(&wanted.text)?)).ok()
    }

    /// By the strictest step that finds it.
    pub fn find_loosely(&self, wanted: &[&str], from: usize) -> Option<(usize, Likeness)> {
        Likeness::STEPS.into_iter().find_map(|likeness| Some((self.find(wanted, from, likeness)?, likeness)))
    }

    /// An anchor is often only the start of its line.
    pub fn find_anchor(&self, anchor: &str, from: usize) -> Option<usize> {
        let holding = || (from..self.lines.len()).find(|line| self.lines[*line].contains_str(anchor.trim()));
        self.find_loosely(&[anchor], from).map(|(line, _)| line).or_else(holding)
    }
}
