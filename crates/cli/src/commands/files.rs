//! `diff`, `undo`, `redo`, `apply` and `report`.

use std::path::{Component, Path, PathBuf};

use api::{Diff, Receipt, Request, Written};

use crate::args::{self, Report, Reversal};
use crate::channel::{Channel, request_id};
use crate::failure::Failure;
use crate::input::STANDARD_STREAM;
use crate::output::{self, Existing};
use crate::page::Page;
use crate::render::{changes, diff};
use crate::terminal::{Answer, json_text};

pub async fn diff(channel: &mut Channel, wanted: args::Diff) -> Result<Answer, Failure> {
    let item = channel.show(&wanted.id).await?;
    let path = wanted.path.and_then(|path| inside(&path, &[&item.folder, &item.summary.workspace]));
    let patch = Some(!wanted.stat);
    let request = Request::Diff { item: item.summary.id.clone(), action: wanted.action, path: path.clone(), patch };
    let found: Diff = channel.ask(request).await?;
    let shown = diff::Shown { item: &item, diff: &found, action: wanted.action, path: path.as_deref() };
    let answer = if wanted.stat {
        Answer::new(shown.stat(), &found)
    } else {
        Answer::new(diff::patch(&found.patch), &found).piping(found.patch.clone())
    };
    Ok(answer.noting(shown.note(wanted.stat)))
}

/// As the Agent names a file, from the way that a shell completes it. `None` for the whole workspace.
pub fn inside(path: &Path, folders: &[&str]) -> Option<String> {
    let path = folders.iter().find_map(|folder| path.strip_prefix(folder).ok()).unwrap_or(path);
    let path: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    Some(path.to_string_lossy().into_owned()).filter(|path| !path.is_empty())
}

pub async fn reverse(
    channel: &mut Channel,
    Reversal { id, action, request_id: given }: Reversal,
    redo: bool,
) -> Result<Answer, Failure> {
    let written: Box<Written> =
        channel.ask(Request::Undo { request_id: Some(request_id(given)), item: id, action, redo: Some(redo) }).await?;
    Ok(Answer::new(changes::reversed(&written, action, redo), &written))
}

pub async fn apply(channel: &mut Channel, id: String) -> Result<Answer, Failure> {
    let written: Box<Written> = channel.ask(Request::Apply { request_id: Some(request_id(None)), item: id }).await?;
    Ok(Answer::new(changes::applied(&written), &written))
}

pub async fn report(channel: &mut Channel, wanted: Report, json: bool) -> Result<Answer, Failure> {
    let receipt: Box<Receipt> = channel.ask(Request::Report { item: wanted.id }).await?;
    let Some(path) = wanted.output.filter(|path| path != Path::new(STANDARD_STREAM)) else {
        let page = Page::verbatim(receipt.markdown.trim_end());
        return Ok(Answer::new(page, &receipt).piping(markdown(&receipt)));
    };
    let answer = Answer::saying(format!("Saved the receipt as {}.", path.display()), &receipt);
    let text = if json { json_text(&answer.json) } else { markdown(&receipt) };
    let keep = Existing::Keep("Name another file, or add --force to overwrite it.");
    output::save(&path, text.as_bytes(), if wanted.force { Existing::Overwrite } else { keep })?;
    Ok(answer)
}

fn markdown(receipt: &Receipt) -> String {
    format!("{}\n", receipt.markdown.trim_end())
}
