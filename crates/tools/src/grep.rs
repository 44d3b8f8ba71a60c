//! Finding lines by content.

use async_trait::async_trait;
use bstr::ByteSlice;
use engine::{Abort, Fault, Output, Replay, Tool, ToolError};
use grep_matcher::{LineTerminator, Matcher};
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, SearcherBuilder, sinks};
use host::{Workspace, files};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::listing::Listing;
use crate::text::{LARGEST_FILE, clip, counted, without_line_end};
use crate::walk::{Abortable, IGNORED, Walk};

const MOST_MATCHES: usize = 200;
const MOST_BYTES: usize = 30_000;
const LONGEST_EXCERPT: usize = 400;
const BEFORE_MATCH: usize = 100;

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
    const DESCRIPTION: &'static str = "Search the content of files. Gives path:line:text for each match. Skips binary files and what .gitignore names.";
    const REPLAY: Replay = Replay::Safe;
    const PARALLEL: bool = true;

    async fn run(&self, args: Args, abort: &Abort) -> Result<Output, ToolError> {
        let (workspace, page, abort) = (self.workspace.clone(), self.page, abort.clone());
        crate::blocking(move || search(&workspace, page, &args, &abort)).await
    }

    fn fault(error: &ToolError) -> Fault {
        crate::text::fault(error)
    }
}

fn search(workspace: &Workspace, page: usize, args: &Args, abort: &Abort) -> Result<String, ToolError> {
    let matcher = RegexMatcherBuilder::new().multi_line(true).crlf(true).build(&args.pattern).map_err(|cause| {
        let cause = cause.to_string();
        let cause = clip(cause.as_bytes(), 2000).to_str_lossy();
        ToolError(format!(
            "The pattern cannot be used: {cause}\nIt must fit one line. Put \\ before a literal ( [ {{ or ."
        ))
    })?;
    let mut searcher = SearcherBuilder::new()
        .line_terminator(LineTerminator::crlf())
        .binary_detection(BinaryDetection::quit(0))
        .heap_limit(Some(LARGEST_FILE))
        .build();
    let mut listing = Listing::new(MOST_MATCHES, page.min(MOST_BYTES));
    let (mut failures, mut first_failure) = (0, None);
    let unreadable = Walk::new(workspace, args.path.as_deref(), args.glob.as_deref())?.each(abort, |entry| {
        // A link's target is found in its own place, unless the link itself was named.
        if entry.depth() > 0 && !entry.file_type().is_some_and(|kind| kind.is_file()) {
            return true;
        }
        let name = workspace.relative(entry.path());
        let sink =
            sinks::Bytes(|number, line| Ok(listing.push(&format!("{name}:{number}:{}", excerpt(&matcher, line)))));
        let searched = files::open_regular(entry.path())
            .and_then(|reader| searcher.search_reader(&matcher, Abortable { reader, abort }, sink));
        if let Err(cause) = searched {
            failures += 1;
            first_failure.get_or_insert(format!("{name}: {cause}"));
        }
        !listing.is_full()
    })?;
    if listing.is_full() {
        listing.note(&format!(
            "There are more than these {} matches. Narrow `pattern`, `path` or `glob`.",
            listing.lines()
        ));
    } else if listing.lines() == 0 {
        listing.note(&format!("No match. {IGNORED}"));
    }
    if let Some(first) = first_failure {
        listing
            .note(&format!("{} could not be searched to the end; try Bash. First: {first}", counted(failures, "file")));
    }
    if unreadable > 0 {
        listing.note(&format!("{} could not be read.", counted(unreadable, "folder")));
    }
    Ok(listing.into_text())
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
