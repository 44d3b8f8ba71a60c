//! Whom a message is for. The composer's warning and the sending are this one function.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::text::is_same_name;

const EVERYONE: &str = "all";
const MAX_UNKNOWN: usize = 10;
/// In characters, as a VP's name is.
const LONGEST_NAME: usize = 60;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Address {
    /// Those that are mentioned, in that order, or else the default VP.
    pub to: Vec<String>,
    /// What looks like a mention and names nobody in the roster.
    pub unknown: Vec<String>,
}

/// Code, quoted lines, mail addresses and names such as `@types/node` mention nobody.
pub fn address(text: &str, roster: &[String]) -> Address {
    let mut found = Address::default();
    for prose in prose(text) {
        for (place, sign) in prose.match_indices(['@', '＠']) {
            let is_joined = |letter: char| letter.is_ascii_alphanumeric() || "_-./\\@+=".contains(letter);
            if !prose[..place].ends_with(is_joined) {
                found.read(&prose[place + sign.len()..], roster);
            }
        }
    }
    if found.to.is_empty() {
        found.to.extend(roster.first().cloned());
    }
    found
}

impl Address {
    /// `rest` follows an at sign.
    fn read(&mut self, rest: &str, roster: &[String]) {
        let named = roster.iter().filter(|name| begins_with(rest, name)).max_by_key(|name| name.len());
        let meant = match named {
            Some(name) => std::slice::from_ref(name),
            None if begins_with(rest, EVERYONE) => roster,
            None => {
                let is_of_a_name = |letter: &char| letter.is_alphanumeric() || "_-".contains(*letter);
                let word: String = rest.chars().take(LONGEST_NAME).take_while(is_of_a_name).collect();
                let is_a_name = word.starts_with(char::is_alphabetic) && !goes_on(&rest[word.len()..]);
                if is_a_name && self.unknown.len() < MAX_UNKNOWN && !self.unknown.contains(&word) {
                    self.unknown.push(word);
                }
                return;
            }
        };
        for name in meant {
            if !self.to.contains(name) {
                self.to.push(name.clone());
            }
        }
    }
}

fn begins_with(text: &str, name: &str) -> bool {
    let end = text.char_indices().nth(name.chars().count()).map_or(text.len(), |(end, _)| end);
    is_same_name(&text[..end], name) && !goes_on(&text[end..])
}

/// Whether what follows a name makes it part of something longer. Chinese follows a name with no space.
fn goes_on(rest: &str) -> bool {
    let is_spaced = |letter: char| letter.is_alphanumeric() && letter < '\u{0e00}';
    rest.starts_with(|letter| is_spaced(letter) || "_/(@".contains(letter))
        || rest.strip_prefix(['.', '-']).is_some_and(|rest| rest.starts_with(is_spaced))
}

fn prose(text: &str) -> impl Iterator<Item = &str> {
    let mut is_fenced = false;
    let lines = text.lines().map(str::trim_start).filter(move |line| {
        let is_fence = line.starts_with("~~~") || line.strip_prefix("```").is_some_and(|rest| !rest.contains("```"));
        is_fenced ^= is_fence;
        !(is_fenced || is_fence || line.starts_with('>'))
    });
    lines.flat_map(|line| line.split('`').step_by(2))
}
