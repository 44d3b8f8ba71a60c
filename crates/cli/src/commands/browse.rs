//! `files`.

use std::io::{self, Read};
use std::path::Path;

use api::workbench::files::{
    FileBody, FileContent, FileKind, FileListing, FileSaved, FilesOp, FoundFiles, FoundLines, ReadOnly,
};
use api::{Error, Request, Response};
use work::text::grouped;

use crate::args::Where;
use crate::args::browse::{Files, OneFile};
use crate::channel::Channel;
use crate::failure::Failure;
use crate::page::{Page, plain};
use crate::terminal::Answer;

/// Above the largest file that the Agent saves.
const MAX_INPUT: u64 = 9 << 20;

pub async fn files(channel: &mut Channel, wanted: Files) -> Result<Answer, Failure> {
    let done = |(): (), said: String| Answer::saying(said, &serde_json::json!({}));
    Ok(match wanted {
        Files::List { whose, path } => {
            listing(&ask(channel, whose, FilesOp::List { path: name(&path.unwrap_or_default())? }).await?)
        }
        Files::Show(OneFile { whose, path }) => {
            content(&ask(channel, whose, FilesOp::Read { path: name(&path)? }).await?)
        }
        Files::Save { file: OneFile { whose, path }, base } => {
            let saved: FileSaved =
                ask(channel, whose, FilesOp::Save { path: name(&path)?, text: input()?, base }).await?;
            let among =
                saved.at_work.map(|number| format!("Action {number} is at work, so it counts among its changes."));
            Answer::saying(format!("Saved {}.", path.display()), &saved).noting(lines(among))
        }
        Files::Rename { file: OneFile { whose, path }, to } => done(
            ask(channel, whose, FilesOp::Rename { path: name(&path)?, to: name(&to)? }).await?,
            format!("Renamed {} to {}.", path.display(), to.display()),
        ),
        Files::Trash(OneFile { whose, path }) => done(
            ask(channel, whose, FilesOp::Trash { path: name(&path)? }).await?,
            format!("Moved {} to the trash.", path.display()),
        ),
        Files::Open { file: OneFile { whose, path }, line } => {
            crate::elsewhere::refuse("the editor would open on that machine")?;
            done(
                ask(channel, whose, FilesOp::OpenInEditor { path: name(&path)?, line }).await?,
                format!("Opened {} in your editor.", path.display()),
            )
        }
        Files::Find { whose, query } => {
            let found: FoundFiles = ask(channel, whose, FilesOp::Find { query, reuse: None }).await?;
            let cut = found.truncated.then(|| "Only the first 500,000 files were looked at.".to_owned());
            let notes = left_out(found.total, found.paths.len()).into_iter().chain(cut);
            Answer::new(lines(found.paths.iter().map(|path| one_line(path))), &found).noting(lines(notes))
        }
        Files::Search { whose, pattern, regex, match_case, whole_word, glob } => {
            let [regex, match_case, whole_word] = [regex, match_case, whole_word].map(Some);
            matches(&ask(channel, whose, FilesOp::Search { pattern, regex, match_case, whole_word, glob }).await?)
        }
    })
}

async fn ask<T: TryFrom<Response, Error = Error>>(
    channel: &mut Channel,
    whose: Where,
    op: FilesOp,
) -> Result<T, Error> {
    channel.ask(Request::Files { place: whose.into(), op }).await
}

fn name(path: &Path) -> Result<String, Failure> {
    let unfit = || Failure::new(format!("The path {} is not UTF-8. Rename it in a shell.", path.display()));
    path.to_str().map(String::from).ok_or_else(unfit)
}

fn input() -> Result<String, Failure> {
    let text = io::read_to_string(io::stdin().take(MAX_INPUT));
    let text =
        text.map_err(|cause| Failure::new(format!("Standard input must be UTF-8 text of up to 8 MiB: {cause}.")))?;
    if text.len() as u64 == MAX_INPUT {
        return Err(Failure::new("Standard input holds more than 8 MiB, so nothing was saved."));
    }
    Ok(text.strip_prefix('\u{feff}').unwrap_or(&text).into())
}

fn lines(all: impl IntoIterator<Item = String>) -> Page {
    let mut page = Page::default();
    all.into_iter().for_each(|line| page.keep([], [plain(line)]));
    page
}

fn one_line(name: &str) -> String {
    name.replace('\n', "\\n")
}

fn left_out(total: u64, shown: usize) -> Option<String> {
    (total > shown as u64).then(|| format!("{} more are not shown.", grouped(total - shown as u64)))
}

fn listing(listing: &FileListing) -> Answer {
    let ending = |kind| match kind {
        FileKind::Folder => "/",
        FileKind::File => "",
        FileKind::Outside => " (a link that leads outside)",
        FileKind::Other => " (cannot be opened)",
    };
    let names = listing.entries.iter().map(|entry| one_line(&entry.name) + ending(entry.kind));
    Answer::new(lines(names), listing).noting(lines(left_out(listing.total, listing.entries.len())))
}

fn content(content: &FileContent) -> Answer {
    let described = |mime: Option<&str>| {
        let kind = mime.map(|mime| format!(" ({mime})")).unwrap_or_default();
        Answer::new(lines([format!("A binary file{kind} of {} bytes.", grouped(content.size))]), content)
    };
    match &content.body {
        FileBody::Media { mime, .. } => described(Some(mime)),
        FileBody::Binary { mime } => described(mime.as_deref()),
        FileBody::Text { text, read_only, .. } => {
            let note = read_only.map(|why| match why {
                ReadOnly::TooLarge => "The file is larger than 8 MiB. This is its first MiB.",
                ReadOnly::NotUtf8 => "The file is not UTF-8, so some characters may be shown wrongly.",
                ReadOnly::Permission => "The file is marked as read-only.",
            });
            let page = lines([text.trim_end_matches('\n').to_owned()]);
            Answer::new(page, content).piping(text.clone()).noting(lines(note.map(String::from)))
        }
    }
}

fn matches(found: &FoundLines) -> Answer {
    let shown = found
        .lines
        .iter()
        .map(|it| format!("{}:{}:{}{}{}", one_line(&it.path), it.line, it.before, it.matched, it.after));
    let notes = [
        (found.lines.is_empty() && !found.truncated).then(|| "No line matches. Ignored files are not searched.".into()),
        found.truncated.then(|| "There may be more. Narrow the search.".into()),
        (found.unread > 0).then(|| format!("Files that could not be read to their end: {}.", grouped(found.unread))),
    ];
    Answer::new(lines(shown), found).noting(lines(notes.into_iter().flatten()))
}
