//! The Workbench's Files.

mod aftermath;
mod finding;
mod watching;

use std::sync::Arc;

use api::workbench::Place;
use api::workbench::files::{
    FileBody, FileContent, FileEntry, FileKind, FileListing, FileSaved, FilesOp, LineEnds, ReadOnly,
};
use api::{Error, ErrorCode, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use host::Workspace;
use host::browse::{self, Body, BrowseError, Content, Kind, Listing, Query};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::spawning::off_thread;

/// What Files keeps between requests. All of it goes away once nobody asks.
#[derive(Default)]
pub struct Files {
    finder: finding::Finder,
    watches: watching::Watches,
    /// Held from comparing a file with what was edited until it is written.
    writing: tokio::sync::Mutex<()>,
    /// Held while an item is told of an edit, so that an older look cannot overtake a newer one.
    looking: tokio::sync::Mutex<()>,
}

pub async fn handle(agent: &Arc<Agent>, place: &Place, op: FilesOp) -> Result<Response, Failure> {
    let workspace = super::open(agent, place).await?;
    match op {
        FilesOp::List { path } => {
            Ok(Response::FileListing(off_thread(move || browse::list(&workspace, &path).map(listing)).await??))
        }
        FilesOp::Read { path } => {
            Ok(Response::FileContent(off_thread(move || browse::read(&workspace, &path).map(content)).await??))
        }
        FilesOp::Save { path, text, base } => {
            let digest = write(agent, place, move || browse::save(&workspace, &path, &text, base.as_deref())).await?;
            Ok(Response::FileSaved(FileSaved { digest, at_work: aftermath::writer(agent, place).await }))
        }
        FilesOp::Create { path, folder } => {
            let create = move || browse::create(&workspace, &path, folder == Some(true));
            write(agent, place, create).await.map(Response::Done)
        }
        FilesOp::Rename { path, to } => {
            write(agent, place, move || browse::rename(&workspace, &path, &to)).await.map(Response::Done)
        }
        FilesOp::Trash { path } => {
            write(agent, place, move || browse::trash(&workspace, &path)).await.map(Response::Done)
        }
        FilesOp::Find { query, reuse } => finding::find(agent, workspace, query, reuse == Some(true)).await,
        FilesOp::Search { pattern, regex, match_case, whole_word, glob } => {
            let [is_regex, matches_case, is_whole_word] = [regex, match_case, whole_word].map(|on| on == Some(true));
            let glob = glob.filter(|glob| !glob.trim().is_empty());
            finding::search(agent, workspace, Query { pattern, is_regex, matches_case, is_whole_word, glob }).await
        }
        FilesOp::Watch { watch, paths, cursor } => {
            watching::wait(agent, workspace, watch, paths, cursor.unwrap_or(0)).await.map(Response::FileNews)
        }
        FilesOp::OpenInEditor { path, line } => open_in_editor(agent, &workspace, &path, line).await,
    }
}

/// It takes no turn to write, so a Run never holds it up. A Quit waits for it.
async fn write<T: Send + 'static>(
    agent: &Arc<Agent>,
    place: &Place,
    change: impl FnOnce() -> Result<T, BrowseError> + Send + 'static,
) -> Result<T, Failure> {
    let writing = agent.files.writing.lock().await;
    let written = agent.supervisor.track(off_thread(change)).await??;
    drop(writing);
    aftermath::tell_the_item(agent, place).await;
    Ok(written)
}

async fn open_in_editor(agent: &Agent, folder: &Workspace, path: &str, line: Option<u32>) -> Result<Response, Failure> {
    let (file, config) = (browse::locate_file(folder, path)?, agent.config()?);
    let (command, withheld) = (config.editor.command.as_deref(), config.withheld());
    let opened = host::process::open_in_editor(command, (&file, line.unwrap_or(1)), &agent.secrets, &withheld).await;
    Ok(Response::Done(opened.map_err(|cause| Error::new(ErrorCode::Settings, cause))?))
}

impl From<BrowseError> for Failure {
    fn from(cause: BrowseError) -> Self {
        let code = match cause {
            BrowseError::Path(_) | BrowseError::Unnamed(_) | BrowseError::Pattern(_) => ErrorCode::Invalid,
            BrowseError::Missing(_) => ErrorCode::NotFound,
            BrowseError::Changed(_) => ErrorCode::Stale,
            _ => ErrorCode::Refused,
        };
        Error::new(code, cause).into()
    }
}

fn listing(Listing { entries, total }: Listing) -> FileListing {
    let entry = |browse::Entry { name, kind, is_link }| {
        let kind = match kind {
            Kind::Folder => FileKind::Folder,
            Kind::File => FileKind::File,
            Kind::Outside => FileKind::Outside,
            Kind::Other => FileKind::Other,
        };
        FileEntry { name, kind, link: is_link }
    };
    FileListing { entries: entries.into_iter().map(entry).collect(), total: total as u64 }
}

fn content(Content { size, body }: Content) -> FileContent {
    let body = match body {
        Body::Text { text, digest, line_ends, has_bom, read_only } => FileBody::Text {
            text,
            digest,
            bom: has_bom,
            line_ends: match line_ends {
                browse::LineEnds::Lf => LineEnds::Lf,
                browse::LineEnds::Crlf => LineEnds::Crlf,
                browse::LineEnds::Cr => LineEnds::Cr,
                browse::LineEnds::Mixed => LineEnds::Mixed,
            },
            read_only: read_only.map(|why| match why {
                browse::ReadOnly::TooLarge => ReadOnly::TooLarge,
                browse::ReadOnly::NotUtf8 => ReadOnly::NotUtf8,
                browse::ReadOnly::Permission => ReadOnly::Permission,
            }),
        },
        Body::Media { mime, bytes } => FileBody::Media { mime: mime.into(), base64: BASE64_STANDARD.encode(bytes) },
        Body::Binary { mime } => FileBody::Binary { mime: mime.map(String::from) },
    };
    FileContent { size, body }
}
