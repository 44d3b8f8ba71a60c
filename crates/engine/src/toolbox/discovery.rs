//! DiscoverTools: finding deferred tools by name or by what they do.

use std::cmp::Reverse;

use async_trait::async_trait;
use llm::ToolSpec;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Abort, Output, Replay, Tool, ToolError};

/// The list in the description is part of every request.
const LISTED_BYTES: usize = 640;
const CATALOGUE_BYTES: usize = 6_000;
/// A server with more tools than this is listed as one line.
const FEW: usize = 3;
const MOST_NAMED: usize = 20;
const MOST_FOUND: usize = 5;
/// Words that would match nearly every description.
const FILLER: &[&str] = &["an", "and", "for", "from", "in", "of", "on", "that", "the", "to", "tool", "with"];

pub(super) struct DiscoverTools {
    cards: Vec<Card>,
}

struct Card {
    name: String,
    /// In lower case.
    description: String,
}

impl Card {
    /// It has every word, or the words spell most of its name. A stray word in common is no match.
    fn fits(&self, stems: &[&str]) -> bool {
        let name = self.name.to_lowercase();
        let own = name.strip_prefix(&server(&self.name).unwrap_or_default().to_lowercase()).unwrap_or(&name);
        let spelt: usize = stems.iter().filter(|stem| own.contains(**stem)).map(|stem| stem.len()).sum();
        2 * spelt > own.len() || stems.iter().all(|stem| name.contains(*stem) || self.description.contains(*stem))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    #[serde(default)]
    names: Vec<String>,
    /// Or what you need, in a few words
    query: Option<String>,
}

#[async_trait]
impl Tool for DiscoverTools {
    type Args = Args;
    const NAME: &'static str = "DiscoverTools";
    const DESCRIPTION: &'static str = "Load more tools, to call from your next reply on:";
    const REPLAY: Replay = Replay::Safe;
    const PARALLEL: bool = true;
    const INSPECTS: bool = false;

    async fn run(&self, Args { names, query }: Args, _abort: &Abort) -> Result<Output, ToolError> {
        let query = query.filter(|query| !query.trim().is_empty());
        if names.is_empty() && query.is_none() {
            return Ok(Output::text(format!("Give `names` or a `query` to load any of: {}", self.catalogue())));
        }
        let (mut loads, mut others, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
        for name in &names {
            match self.named(name.trim()) {
                found if found.is_empty() => unknown.push(name.as_str()),
                found => loads.extend(found),
            }
        }
        others.extend(loads.drain(MOST_NAMED.min(loads.len())..));
        let found = query.map_or_else(Vec::new, |query| self.search(&query));
        loads.extend(found.iter().take(MOST_FOUND));
        others.extend(found.iter().skip(MOST_FOUND));
        if loads.is_empty() {
            return Err(ToolError::absent(format!(
                "No further tool matches that. These can be loaded: {}",
                self.catalogue()
            )));
        }

        let mut text = format!("Loaded: {}.", list(&loads, CATALOGUE_BYTES));
        if !others.is_empty() {
            text += &format!("\nThese match too, and can be loaded by name: {}.", list(&others, CATALOGUE_BYTES));
        }
        if !unknown.is_empty() {
            text += &format!("\nNot among those that can be loaded: {}.", list(&unknown, LISTED_BYTES));
        }
        Ok(loads.into_iter().fold(Output::text(text), Output::loading))
    }
}

impl DiscoverTools {
    pub fn over(deferred: &[ToolSpec]) -> Self {
        let card = |spec: &ToolSpec| Card { name: spec.name.to_string(), description: spec.description.to_lowercase() };
        Self { cards: deferred.iter().map(card).collect() }
    }

    pub fn description(&self) -> String {
        let mut lines: Vec<String> = Vec::new();
        let mut servers = Vec::new();
        for card in &self.cards {
            match server(&card.name) {
                None => lines.push(card.name.clone()),
                Some(prefix) if !servers.contains(&prefix) => servers.push(prefix),
                Some(_) => {}
            }
        }
        for prefix in servers {
            match self.named(prefix) {
                few if few.len() <= FEW => lines.extend(few.into_iter().map(String::from)),
                many => lines.push(format!("{prefix}* ({} tools)", many.len())),
            }
        }
        format!("{} {}", Self::DESCRIPTION, list(&lines, LISTED_BYTES))
    }

    fn catalogue(&self) -> String {
        list(&self.cards.iter().map(|card| &card.name).collect::<Vec<_>>(), CATALOGUE_BYTES)
    }

    /// One tool, in any letter case, or all of a server's.
    fn named(&self, wanted: &str) -> Vec<&str> {
        let names = self.cards.iter().map(|card| card.name.as_str());
        let prefix = Some(wanted.trim_end_matches('*'));
        match names.clone().find(|name| *name == wanted) {
            Some(exact) => vec![exact],
            None => names.filter(|name| name.eq_ignore_ascii_case(wanted) || server(name) == prefix).collect(),
        }
    }

    /// Best first. A word counts most in a name, and those that score under half of the best are left out.
    fn search(&self, query: &str) -> Vec<&str> {
        let query = query.to_lowercase();
        let words = query.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1);
        let stems = words.map(|word| word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word));
        let stems: Vec<_> = stems.filter(|stem| !FILLER.contains(stem)).take(32).collect();
        let score = |card: &Card| -> usize {
            let name = card.name.to_lowercase();
            let of = |stem: &&str| 3 * usize::from(name.contains(stem)) + usize::from(card.description.contains(stem));
            stems.iter().map(of).sum()
        };
        let fitting = self.cards.iter().filter(|card| card.fits(&stems));
        let mut scored: Vec<_> = fitting.map(|card| (score(card), card.name.as_str())).collect();
        scored.sort_by_key(|(score, _)| Reverse(*score));
        let least = scored.first().map_or(1, |(best, _)| best.div_ceil(2).max(1));
        scored.into_iter().take_while(|(score, _)| *score >= least).map(|(_, name)| name).collect()
    }
}

/// The `mcp__github__` of `mcp__github__create_issue`.
fn server(name: &str) -> Option<&str> {
    let (server, _) = name.strip_prefix("mcp__")?.split_once("__")?;
    name.get(.."mcp__".len() + server.len() + "__".len())
}

fn list(names: &[impl AsRef<str>], mut bytes: usize) -> String {
    let fits = |name: &&str| bytes.checked_sub(name.len() + 2).map(|left| bytes = left).is_some();
    let shown: Vec<_> = names.iter().map(AsRef::as_ref).take_while(fits).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
