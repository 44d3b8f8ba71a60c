//! Replacing exact text in a file, and no other byte.

mod document;

use async_trait::async_trait;
use bstr::ByteSlice;
use engine::{Abort, Output, Replay, Tool, ToolError};
use host::Workspace;
use schemars::JsonSchema;
use serde::Deserialize;

use self::document::Document;
use crate::nearest;
use crate::seen::Seen;
use crate::target::{self, Target};
use crate::text::{LARGEST_FILE, counted};

const PLACES_NAMED: usize = 10;

#[derive(Clone)]
pub struct FileEdit {
    pub workspace: Workspace,
    pub seen: Seen,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    file_path: String,
    /// The text to replace, exactly as in the file: with its indentation, without line numbers.
    old_string: String,
    new_string: String,
    /// Replace every occurrence.
    replace_all: Option<bool>,
}

#[async_trait]
impl Tool for FileEdit {
    type Args = Args;
    const NAME: &'static str = "FileEdit";
    const DESCRIPTION: &'static str = "Replace text in a file of the workspace. old_string must occur exactly once, unless \
        replace_all is set, so include just enough nearby text to make it unique. Write line ends as \\n; the file \
        keeps its own.";
    const REPLAY: Replay = Replay::Witnessed;

    async fn run(&self, args: Args, _abort: &Abort) -> Result<Output, ToolError> {
        let tool = self.clone();
        crate::blocking(move || tool.edit(&args)).await
    }

    async fn witness(&self, args: &Args) -> Option<String> {
        target::witness(&self.workspace, &args.file_path).await
    }
}

impl FileEdit {
    fn edit(&self, args: &Args) -> Result<String, ToolError> {
        let (old, new) = (args.old_string.replace("\r\n", "\n"), args.new_string.replace("\r\n", "\n"));
        if old.is_empty() {
            return Err(ToolError::new(
                "old_string is empty. Give the text to replace, or create a file with FileWrite.",
            ));
        } else if old == new {
            return Err(ToolError::new("old_string and new_string are the same. Put the changed text in new_string."));
        }
        let mut seen = self.seen.lock();
        let target = Target::open(&self.workspace, &args.file_path)?;
        let name = &target.name;
        let Some(content) = &target.content else {
            return Err(ToolError::new(format!(
                "{name} does not exist. Find it with Glob, or create it with FileWrite."
            )));
        };
        let document = Document::new(content);
        let places = find(&document, &old, args.replace_all.unwrap_or(false))
            .map_err(|cause| ToolError::new(format!("{name} was not changed: {cause}")))?;
        if content.len() + places.len().saturating_mul(new.len().saturating_sub(old.len())) > LARGEST_FILE {
            let limit = LARGEST_FILE >> 20;
            return Err(ToolError::new(format!("{name} was not changed: it would grow past {limit} MiB. Use Bash.")));
        }
        let edited = document.replace(&places, old.as_bytes(), new.as_bytes());
        target.save(&edited)?;
        seen.changed(target.path.clone(), Some(content), &edited);
        Ok(format!("Edited {name}: {} at {}.", counted(places.len(), "replacement"), lines(&document, &places)))
    }
}

/// Where to replace, or why nowhere.
fn find(document: &Document, old: &str, all: bool) -> Result<Vec<usize>, String> {
    let text = document.text();
    let mut places: Vec<usize> = text.find_iter(old).collect();
    if let ([only], false) = (&places[..], all) {
        // Two occurrences that overlap are as ambiguous as any.
        let after = only + 1;
        places.extend(text[after..].find(old).map(|at| after + at));
    }
    match places.len() {
        0 => Err(format!("old_string is not in it. {}", nearest::advice(text, old))),
        count if count > 1 && !all => Err(format!(
            "old_string occurs {count} times, at {}. Add nearby text to make it unique, or set replace_all.",
            lines(document, &places)
        )),
        _ => Ok(places),
    }
}

fn lines(document: &Document, places: &[usize]) -> String {
    let numbers: Vec<_> = places.iter().take(PLACES_NAMED).map(|place| document.line_of(*place).to_string()).collect();
    let more = if places.len() > PLACES_NAMED { " and more" } else { "" };
    format!("line{} {}{more}", if places.len() == 1 { "" } else { "s" }, numbers.join(", "))
}
