//! Text as FTS5 is given it. Its tokenizer folds case and accents, but finds words only where something sets them apart.

use std::collections::{BTreeSet, HashSet};

use unicode_normalization::UnicodeNormalization;

use crate::Error;

/// In characters.
const LONGEST_SEARCH: usize = 1_000;
/// Of a goal's distinct words, this many are used to recall earlier work.
const RECALL_WORDS: usize = 300;

/// The scripts that run their words together, and Hangul, which joins its particles to them.
fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{0e00}'..='\u{0eff}' // Thai, Lao
        | '\u{1000}'..='\u{109f}' // Myanmar
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{3005}'..='\u{3007}' | '\u{3040}'..='\u{31ff}' // kana, Bopomofo
        | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}' // Han
        | '\u{ac00}'..='\u{d7af}' // Hangul
    )
}

/// Each character of an unspaced script becomes a word, so that a phrase finds any run of them.
pub(crate) fn spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for c in text.nfkc() {
        if is_unspaced(c) {
            spaced.extend([' ', c, ' ']);
        } else {
            spaced.push(if c.is_alphanumeric() { c } else { ' ' });
        }
    }
    spaced
}

/// No quotation mark outlives [`spaced`], so nothing in a phrase is syntax.
pub(crate) fn phrase(word: &str) -> String {
    format!("\"{}\"", spaced(word))
}

/// A word of a search may be the start of a longer one.
pub(crate) fn start(word: &str) -> String {
    phrase(word) + "*"
}

pub(crate) fn check_length(search: &str) -> Result<(), Error> {
    search.chars().nth(LONGEST_SEARCH).map_or(Ok(()), |_| Err(Error::SearchTooLong(LONGEST_SEARCH)))
}

/// One query for all the words of a search. `None` if it has none.
pub(crate) fn all(search: &str) -> Result<Option<String>, Error> {
    check_length(search)?;
    Ok(each(search).iter().map(|word| start(word)).reduce(|query, word| format!("{query} AND {word}")))
}

/// The words of a search. A path or a dotted name is one word.
pub(crate) fn each(search: &str) -> BTreeSet<String> {
    let search: String = search.nfkc().collect();
    let words = search.split(|c: char| !c.is_alphanumeric() && !"./\\_-'’".contains(c));
    words.filter(|word| word.contains(char::is_alphanumeric)).map(String::from).collect()
}

/// One query for any word of a text. In an unspaced script, every two neighbours stand for a word.
pub(crate) fn any(text: &str) -> Option<String> {
    let text: Vec<char> = text.nfkc().flat_map(char::to_lowercase).collect();
    let runs =
        text.split(|c| !c.is_alphanumeric()).flat_map(|run| run.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)));
    let words = runs.flat_map(|run| run.windows(if is_unspaced(run[0]) { run.len().min(2) } else { run.len() }));
    let mut seen = HashSet::new();
    let distinct = words.filter(|word| seen.insert(*word)).take(RECALL_WORDS);
    let phrases: Vec<_> = distinct.map(|word| phrase(&String::from_iter(word))).collect();
    (!phrases.is_empty()).then(|| phrases.join(" OR "))
}
