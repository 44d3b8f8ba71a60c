//! Finding lines by content.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use bstr::ByteSlice;
use engine::{Abort, Output, Replay, Tool, ToolError};
use grep_matcher::{LineTerminator, Matcher};
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, Sink, SinkMatch};
use host::{Workspace, files};
use ignore::DirEntry;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::earliest::Earliest;
use crate::listing::Listing;
use crate::pdf;
use crate::text::{LARGEST_FILE, SAMPLE, clip, counted, without_line_end};
use crate::walk::{Abortable, IGNORED, Walk};

const MOST_MATCHES: usize = 200;
const MOST_BYTES: usize = 30_000;
const LONGEST_EXCERPT: usize = 400;
const BEFORE_MATCH: usize = 100;
/// In bytes, until a longer line makes it grow.
const SEARCHERS_BUFFER: u64 = 64 * 1024;

pub struct Grep {
    pub workspace: Workspace,
    pub page: usize,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// A ripgrep regular expression, matched within one line. Begin with (?i) to ignore case.
    pattern: String,
    /// The file or folder to search. Default: the workspace.
    path: Option<String>,
    /// Only files that match this, such as `*.rs`.
    glob: Option<String>,
}

#[async_trait]
impl Tool for Grep {
    type Args = Args;
    const NAME: &'static str = "Grep";
    const DESCRIPTION: &'static str = "Search the content of files. Gives path:line:text for each match. Skips binary files, PDFs and what .gitignore names.";
    const REPLAY: Replay = Replay::Safe;
    const PARALLEL: bool = true;

    async fn run(&self, args: Args, abort: &Abort) -> Result<Output, ToolError> {
        let (workspace, page, abort) = (self.workspace.clone(), self.page, abort.clone());
        crate::blocking(move || search(&workspace, page, &args, &abort)).await
    }
}

fn search(workspace: &Workspace, page: usize, args: &Args, abort: &Abort) -> Result<String, ToolError> {
    let matcher = matcher(&args.pattern)?;
    refuse_pdf(workspace, &workspace.resolve(args.path.as_deref().unwrap_or_default()))?;
    let (earliest, missed) = (&Earliest::new(MOST_MATCHES), &Mutex::new(Missed::default()));
    let names_binary = &AtomicBool::new(false);
    let visitor = || {
        let (mut searcher, matcher) = (new_searcher(), matcher.clone());
        move |entry: &DirEntry| {
            let (name, mut lines) = (|| workspace.relative(entry.path()), Vec::new());
            // A file that was asked for by name has been judged by its content.
            if entry.depth() > 0 && is_named_pdf(entry.path()) {
                return missed.lock().pdfs.add(entry.path(), name());
            }
            let on_match = |number: u64, text: String| {
                lines.push(format!("{}:{number}:{text}", name()));
                lines.len() <= MOST_MATCHES
            };
            match search_file(&mut searcher, &matcher, entry, abort, on_match) {
                Ok(true) if entry.depth() == 0 => names_binary.store(true, Ordering::Relaxed),
                Ok(_) => {}
                Err(cause) => missed.lock().failures.add(entry.path(), format!("{}: {cause}", name())),
            }
            earliest.add(entry.path(), lines);
        }
    };
    let walk = Walk::new(workspace, args.path.as_deref(), args.glob.as_deref())?;
    let unreadable = walk.each(abort, |path| !earliest.is_past(path), visitor)?;
    let missed = std::mem::take(&mut *missed.lock());
    Ok(report(earliest, missed, unreadable, names_binary.load(Ordering::Relaxed), page))
}

/// By the name alone, which costs a walk no further read.
fn is_named_pdf(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf"))
}

/// Its bytes are not its text, even where none of them is binary. Other trouble with `path` is left to the walk.
fn refuse_pdf(workspace: &Workspace, path: &Path) -> Result<(), ToolError> {
    workspace.admit(path).map_err(ToolError::new)?;
    let mut start = Vec::new();
    let read = files::open_regular(path).and_then(|file| file.take(SAMPLE as u64).read_to_end(&mut start));
    if read.is_ok() && pdf::is_pdf(&start) {
        let name = workspace.relative(path);
        return Err(ToolError::new(format!("{name} is a PDF, which Grep does not search. Read it with FileRead.")));
    }
    Ok(())
}

fn matcher(pattern: &str) -> Result<RegexMatcher, ToolError> {
    RegexMatcherBuilder::new().multi_line(true).crlf(true).build(pattern).map_err(|cause| {
        let cause = cause.to_string();
        let cause = clip(cause.as_bytes(), 2000).to_str_lossy();
        ToolError::new(format!(
            "The pattern cannot be used: {cause}\nIt must fit one line. Put \\ before a literal ( [ {{ or ."
        ))
    })
}

/// `on_match` is given the number and the excerpt of each line that matches, and says whether to go on.
/// Says whether binary data ended the search.
fn search_file(
    searcher: &mut Searcher,
    matcher: &RegexMatcher,
    entry: &DirEntry,
    abort: &Abort,
    on_match: impl FnMut(u64, String) -> bool,
) -> io::Result<bool> {
    let reader = match entry.file_type() {
        Some(kind) if kind.is_file() => files::open_listed(entry.path())?,
        // A link's target is found in its own place, unless the link itself was named.
        _ if entry.depth() == 0 => files::open_regular(entry.path())?,
        _ => return Ok(false),
    };
    let mut reader = Abortable { reader, abort }.take(u64::MAX);
    let mut sink = Excerpts { matcher, on_match, is_binary: false };
    let searched = searcher.search_reader(matcher, &mut reader, &mut sink);
    // A buffer that has grown sees a binary byte sooner, so results would depend on which thread reads what.
    if u64::MAX - reader.limit() >= SEARCHERS_BUFFER {
        *searcher = new_searcher();
    }
    searched.map(|()| sink.is_binary)
}

struct Excerpts<'a, F> {
    matcher: &'a RegexMatcher,
    on_match: F,
    is_binary: bool,
}

impl<F: FnMut(u64, String) -> bool> Sink for Excerpts<'_, F> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, line: &SinkMatch<'_>) -> io::Result<bool> {
        Ok((self.on_match)(line.line_number().unwrap_or_default(), excerpt(self.matcher, line.bytes())))
    }

    fn binary_data(&mut self, _: &Searcher, _: u64) -> io::Result<bool> {
        self.is_binary = true;
        Ok(true)
    }
}

fn report(
    earliest: &Earliest,
    Missed { failures, pdfs }: Missed,
    unreadable: usize,
    names_binary: bool,
    page: usize,
) -> String {
    let first_failure = failures.first.filter(|(path, _)| !earliest.is_past(path));
    let mut listing = Listing::new(MOST_MATCHES, page.min(MOST_BYTES));
    listing.extend(earliest.take_lines());
    if listing.is_full() {
        let shown = listing.lines();
        listing.note(&format!("There are more than these {shown} matches. Narrow `pattern`, `path` or `glob`."));
    } else if names_binary {
        listing.note("This file is binary, so it was not searched to the end. Use Bash with `grep -a`.");
    } else if listing.lines() == 0 {
        if let Some((_, first)) = pdfs.first {
            let pdfs = counted(pdfs.count, "PDF");
            listing.note(&format!("The text of {pdfs} was not searched; use FileRead. First: {first}"));
        }
        listing.note(&format!("No match. {IGNORED}"));
    }
    // Of a search that ended early, the counts depend on how far each thread had come.
    if let Some((_, first)) = first_failure {
        let files = if listing.is_full() { "Some files".into() } else { counted(failures.count, "file") };
        listing.note(&format!("{files} could not be searched to the end; try Bash. First: {first}"));
    }
    if unreadable > 0 && !listing.is_full() {
        listing.note(&format!("{} could not be read.", counted(unreadable, "folder")));
    }
    listing.into_text()
}

/// The files in which a match may have been missed.
#[derive(Default)]
struct Missed {
    failures: Tally,
    pdfs: Tally,
}

#[derive(Default)]
struct Tally {
    count: usize,
    /// In order of path.
    first: Option<(PathBuf, String)>,
}

impl Tally {
    fn add(&mut self, path: &Path, words: String) {
        self.count += 1;
        self.first = self.first.take().into_iter().chain([(path.into(), words)]).min();
    }
}

fn new_searcher() -> Searcher {
    SearcherBuilder::new()
        .line_terminator(LineTerminator::crlf())
        .binary_detection(BinaryDetection::quit(0))
        .heap_limit(Some(LARGEST_FILE))
        .build()
}

/// The line or, of a long one, the part around its first match.
fn excerpt(matcher: &RegexMatcher, line: &[u8]) -> String {
    let line = without_line_end(line);
    if line.len() <= LONGEST_EXCERPT {
        return line.to_str_lossy().into_owned();
    }
    let found = matcher.find(line).ok().flatten().map_or(0, |found| found.start());
    let mut starts = line[..found].char_indices().rev().map(|(start, ..)| start);
    let start = starts.find(|start| found - start >= BEFORE_MATCH).unwrap_or(0);
    let shown = clip(&line[start..], LONGEST_EXCERPT);
    let dots = |cut: bool| if cut { "…" } else { "" };
    format!("{}{}{}", dots(start > 0), shown.to_str_lossy(), dots(start + shown.len() < line.len()))
}
