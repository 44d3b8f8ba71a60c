//! Creating a file, or replacing one that the model has read.

use async_trait::async_trait;
use bstr::ByteSlice;
use engine::{Abort, Output, Replay, Tool, ToolError};
use host::Workspace;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::seen::{Knowledge, Seen};
use crate::target::{self, Target};
use crate::text::{BOM, counted};

#[derive(Clone)]
pub struct FileWrite {
    pub workspace: Workspace,
    pub seen: Seen,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    file_path: String,
    /// The whole file.
    content: String,
}

#[async_trait]
impl Tool for FileWrite {
    type Args = Args;
    const NAME: &'static str = "FileWrite";
    const DESCRIPTION: &'static str = "Create a file in the workspace, with any missing folders. It replaces an existing \
        file only after you have read all of it with FileRead. To change part of a file, use FileEdit.";
    const REPLAY: Replay = Replay::Witnessed;

    async fn run(&self, args: Args, _abort: &Abort) -> Result<Output, ToolError> {
        let tool = self.clone();
        crate::blocking(move || tool.write(args)).await
    }

    async fn witness(&self, args: &Args) -> Option<String> {
        target::witness(&self.workspace, &args.file_path).await
    }
}

impl FileWrite {
    fn write(&self, args: Args) -> Result<String, ToolError> {
        let mut seen = self.seen.lock();
        let target = Target::open(&self.workspace, &args.file_path)?;
        let (name, lines) = (&target.name, counted(args.content.lines().count(), "line"));
        let old = target.content.as_deref();
        let content = in_the_manner_of(old.unwrap_or_default(), args.content.into_bytes());
        let report = match old {
            Some(old) if old == content => format!("{name} already has this content."),
            Some(old) => {
                if !old.is_empty() {
                    let known = require_whole(name, &seen.knowledge(&target.path, old));
                    // Reading it would not help, since that gives only its text.
                    let as_pdf =
                        || ToolError::new(format!("{name} is a PDF. If it is to go, remove it with Bash first."));
                    known.map_err(|unread| if crate::pdf::is_pdf(old) { as_pdf() } else { unread })?;
                }
                target.save(&content)?;
                format!("Replaced {name} ({lines}).")
            }
            None => {
                target.save(&content)?;
                format!("Created {name} ({lines}).")
            }
        };
        seen.changed(target.path, None, &content);
        Ok(report)
    }
}

pub fn require_whole(name: &str, knowledge: &Knowledge) -> Result<(), ToolError> {
    let cause = match knowledge {
        Knowledge::Whole => return Ok(()),
        Knowledge::Unread => "it exists, and you have not read it since you started or were resumed".to_owned(),
        Knowledge::Outdated => "it has changed since you read it".to_owned(),
        Knowledge::UnreadFrom(line) => format!("you have not read it from line {line} on"),
    };
    Err(ToolError::new(format!(
        "{name} was not replaced: {cause}. Read it with FileRead and write it again, or change a part with FileEdit."
    )))
}

/// The model sees neither line ends nor a byte order mark, so the new content takes them from the old.
pub fn in_the_manner_of(old: &[u8], mut content: Vec<u8>) -> Vec<u8> {
    let mostly_crlf = 2 * old.find_iter("\r\n").count() > old.find_iter("\n").count();
    if mostly_crlf && !content.contains(&b'\r') {
        content = content.replace("\n", "\r\n");
    }
    if old.starts_with(BOM) && !content.starts_with(BOM) {
        content = [BOM, &content].concat();
    }
    content
}
