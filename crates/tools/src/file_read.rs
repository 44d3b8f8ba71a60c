//! Reading a text file or the text of a PDF, a page at a time.

use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;

use async_trait::async_trait;
use bstr::ByteSlice;
use engine::{Abort, Output, Replay, Tool, ToolError};
use host::process::Shell;
use host::{Workspace, files};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::listing::Listing;
use crate::pdf;
use crate::seen::Seen;
use crate::text::{LARGEST_FILE, SAMPLE, absent, counted, numbered, require_text};
use crate::walk::Abortable;

const MOST_LINES: usize = 2000;
const MOST_BYTES: usize = 50_000;
/// More than is ever shown of one line.
const LINE_BUFFER: u64 = 4096;

#[derive(Clone)]
pub struct FileRead {
    pub workspace: Workspace,
    pub shell: Shell,
    pub seen: Seen,
    pub page: usize,
}

#[derive(Clone, Deserialize, JsonSchema)]
pub struct Args {
    /// Absolute, or from the workspace root.
    file_path: String,
    /// The first line to show, counted from 1.
    offset: Option<usize>,
    /// How many lines. At most 2000, the default.
    limit: Option<usize>,
}

impl Args {
    fn first(&self) -> usize {
        self.offset.unwrap_or(1).max(1)
    }
}

enum Found {
    Page(String),
    Pdf(PathBuf),
}

#[async_trait]
impl Tool for FileRead {
    type Args = Args;
    const NAME: &'static str = "FileRead";
    const DESCRIPTION: &'static str = "Read a text file or a PDF. Each line follows its number and a tab, which are not \
        part of the file. In a long text file, Grep for the place first.";
    const REPLAY: Replay = Replay::Safe;
    const PARALLEL: bool = true;

    async fn run(&self, args: Args, abort: &Abort) -> Result<Output, ToolError> {
        let (tool, asked, stop) = (self.clone(), args.clone(), abort.clone());
        let path = match crate::off_thread(move || tool.read(&asked, &stop)).await? {
            Found::Page(text) => return Ok(Output::text(text)),
            Found::Pdf(path) => path,
        };
        let text = pdf::text(&self.shell, &self.workspace, &path, abort).await?;
        let listing = page(text.as_bytes(), args.first(), self.listing(&args)).map_err(ToolError::new)?;
        let extent = counted(text.lines().count(), "line");
        close(listing, args.first(), &self.workspace.relative(&path), &extent).map(Output::text)
    }

    fn clipped(&self, args: &Args) {
        if let Ok(real) = self.workspace.confine(&args.file_path) {
            self.seen.lock().missed(&real, args.first());
        }
    }
}

impl FileRead {
    fn listing(&self, args: &Args) -> Listing {
        let limit = args.limit.filter(|limit| *limit > 0).unwrap_or(MOST_LINES).min(MOST_LINES);
        Listing::new(limit, self.page.min(MOST_BYTES))
    }

    fn read(&self, args: &Args, abort: &Abort) -> Result<Found, ToolError> {
        let path = self.workspace.resolve(&args.file_path);
        self.workspace.admit(&path).map_err(ToolError::new)?;
        let name = self.workspace.relative(&path);
        let failed = |cause: io::Error| match cause.kind() {
            _ if abort.is_cancelled() => crate::stopped(),
            io::ErrorKind::NotFound => absent(&name),
            io::ErrorKind::IsADirectory => ToolError::new(format!("{name} is a folder. List its files with Glob.")),
            _ => ToolError::new(format!("{name} cannot be read: {cause}.")),
        };
        let file = files::open_regular(&path).map_err(failed)?;
        let size = file.metadata().map_err(failed)?.len();
        let mut file = Abortable { reader: file, abort };
        // A file that could be changed is held whole, to count its lines and remember it. A larger one is streamed.
        let held = if size > LARGEST_FILE as u64 { SAMPLE } else { LARGEST_FILE + 1 };
        let mut start = Vec::new();
        file.by_ref().take(held as u64).read_to_end(&mut start).map_err(failed)?;
        if pdf::is_pdf(&start) {
            return Ok(Found::Pdf(path));
        }
        require_text(&name, &start)?;
        if start.is_empty() {
            return Ok(Found::Page(format!("[{name} is empty.]")));
        }
        let whole = start.len() < held;
        let extent =
            if whole { counted(start.lines_with_terminator().count(), "line") } else { format!("{} MiB", size >> 20) };

        let first = args.first();
        let reader = BufReader::with_capacity(1 << 16, start.as_slice().chain(file));
        let listing = page(reader, first, self.listing(args)).map_err(failed)?;
        let (lines, to_the_end) = (listing.lines(), !listing.is_full());
        let text = close(listing, first, &name, &extent)?;
        if whole && let Ok(real) = self.workspace.confine(&args.file_path) {
            self.seen.lock().shown(real, &start, first..first + lines, to_the_end);
        }
        Ok(Found::Page(text))
    }
}

/// The page, with where to go on.
fn close(mut listing: Listing, first: usize, name: &str, extent: &str) -> Result<String, ToolError> {
    if listing.lines() == 0 {
        return Err(ToolError::new(format!("{name} ({extent}) ends before line {first}. Use a smaller offset.")));
    }
    if listing.is_full() {
        let next = first + listing.lines();
        listing.note(&format!("The file ({extent}) goes on. Continue with offset {next}."));
    }
    Ok(listing.into_text())
}

fn page(mut reader: impl BufRead, first: usize, mut listing: Listing) -> io::Result<Listing> {
    for _ in 1..first {
        if reader.skip_until(b'\n')? == 0 {
            return Ok(listing);
        }
    }
    let mut line = Vec::new();
    while reader.by_ref().take(LINE_BUFFER).read_until(b'\n', &mut line)? > 0 {
        if !listing.push(&numbered(first + listing.lines(), &line)) {
            break;
        } else if !line.ends_with(b"\n") {
            reader.skip_until(b'\n')?;
        }
        line.clear();
    }
    Ok(listing)
}
