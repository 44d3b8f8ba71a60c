//! Finding lines by what they say.

use std::io::{self, Read};

use bstr::ByteSlice;
use grep_matcher::{LineTerminator, Matcher};
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, SearcherBuilder, sinks};
use ignore::overrides::OverrideBuilder;

use super::{BrowseError, content, names};
use crate::{Workspace, files};

pub(super) const MOST_HITS: usize = 2_000;
const LONGEST_PATTERN: usize = 2_000;
/// In characters, before a match and in each of the other two parts of a line.
const LEAD: usize = 40;
const EXCERPT: usize = 200;

#[derive(Debug, Default)]
pub struct Query {
    pub pattern: String,
    pub is_regex: bool,
    pub matches_case: bool,
    pub is_whole_word: bool,
    /// Only the files that it matches or, after `!`, only the others.
    pub glob: Option<String>,
}

/// A line, around its first match.
#[derive(Debug, PartialEq, Eq)]
pub struct Hit {
    pub path: String,
    pub line: u64,
    pub before: String,
    pub matched: String,
    pub after: String,
}

#[derive(Debug, Default)]
pub struct Found {
    pub hits: Vec<Hit>,
    /// It ended early, at the limit or because it was told to.
    pub is_cut_short: bool,
    /// How many files could not be read to their end.
    pub unread: usize,
}

pub fn search(workspace: &Workspace, query: &Query, must_stop: impl Fn() -> bool) -> Result<Found, BrowseError> {
    let matcher = matcher(query)?;
    let mut globs = OverrideBuilder::new("");
    let added = query.glob.iter().try_for_each(|glob| globs.add(glob.trim()).map(drop));
    let globs = added.and_then(|()| globs.build()).map_err(|cause| BrowseError::Pattern(format!("{cause}.")))?;
    let mut searcher = SearcherBuilder::new()
        .line_terminator(LineTerminator::crlf())
        .binary_detection(BinaryDetection::quit(0))
        .heap_limit(Some(content::LARGEST_TEXT as usize))
        .build();
    let mut found = Found::default();
    for path in names::files(workspace) {
        if !globs.matched(&path, false).is_ignore() {
            let sink = sinks::Bytes(|number, line| {
                found.hits.push(hit(&matcher, &path, number, line));
                Ok(found.hits.len() <= MOST_HITS)
            });
            let searched = files::open_regular(&workspace.root().join(&path))
                .and_then(|file| searcher.search_reader(&matcher, Stoppable(file, &must_stop), sink));
            found.unread += usize::from(searched.is_err() && !must_stop());
        }
        if found.hits.len() > MOST_HITS || must_stop() {
            found.hits.truncate(MOST_HITS);
            return Ok(Found { is_cut_short: true, ..found });
        }
    }
    Ok(found)
}

fn matcher(query: &Query) -> Result<RegexMatcher, BrowseError> {
    if !(1..=LONGEST_PATTERN).contains(&query.pattern.chars().count()) {
        return Err(BrowseError::Pattern("give from 1 to 2,000 characters to look for.".into()));
    }
    let mut builder = RegexMatcherBuilder::new();
    builder.multi_line(true).crlf(true).fixed_strings(!query.is_regex);
    builder.case_insensitive(!query.matches_case).word(query.is_whole_word).build(&query.pattern).map_err(|cause| {
        let cause = cause.to_string();
        let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
        BrowseError::Pattern(format!("{cause}. Mend the pattern, which must fit one line."))
    })
}

fn hit(matcher: &RegexMatcher, path: &str, number: u64, line: &[u8]) -> Hit {
    let line = line.trim_end_with(|end| matches!(end, '\r' | '\n'));
    let (start, end) = matcher.find(line).ok().flatten().map_or((0, 0), |found| (found.start(), found.end()));
    let before = line[..start].trim_ascii_start();
    let before = match before.char_indices().nth_back(LEAD) {
        Some((_, cut, _)) => format!("…{}", before[cut..].to_str_lossy()),
        None => before.to_str_lossy().into(),
    };
    let clip = |part: &[u8]| match part.char_indices().nth(EXCERPT) {
        Some((cut, ..)) => format!("{}…", part[..cut].to_str_lossy()),
        None => part.to_str_lossy().into(),
    };
    Hit { path: path.into(), line: number, before, matched: clip(&line[start..end]), after: clip(&line[end..]) }
}

/// So that one huge file does not hold up the end of a search.
struct Stoppable<R, F>(R, F);

impl<R: Read, F: Fn() -> bool> Read for Stoppable<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if (self.1)() { Err(io::Error::other("stopped")) } else { self.0.read(buffer) }
    }
}
