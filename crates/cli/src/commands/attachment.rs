//! `attachment`: gets a file back out of an item.

use std::io::{self, IsTerminal};
use std::path::Path;

use api::{Request, Upload};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use work::Attachment;

use crate::args;
use crate::channel::Channel;
use crate::failure::Failure;
use crate::input::STANDARD_STREAM;
use crate::output::{self, Existing};
use crate::page::{Page, plain};
use crate::render::words::size;
use crate::terminal::{self, Answer};

pub fn is_for_stdout(wanted: &args::Attachment) -> bool {
    wanted.output.as_deref() == Some(Path::new(STANDARD_STREAM))
}

pub async fn save(channel: &mut Channel, wanted: &args::Attachment) -> Result<Answer, Failure> {
    let (attachment, upload) = fetch(channel, wanted).await?;
    // The name was chosen by whoever attached the file, so it never leads out of the present folder.
    let own_name = Path::new(&attachment.name).file_name().unwrap_or(attachment.id.as_ref());
    let (path, bytes) = (wanted.output.as_deref().unwrap_or(own_name.as_ref()), decode(&upload)?);
    output::save(path, &bytes, Existing::Keep("Name another file with --output."))?;
    let page = Page::of([plain(format!("Saved {} ({}).", path.display(), size(attachment.bytes)))]);
    Ok(Answer::new(page, &json!({ "path": path.to_string_lossy(), "attachment": attachment })))
}

pub async fn print(channel: &mut Channel, wanted: &args::Attachment, json: bool) -> Result<u8, Failure> {
    let (attachment, upload) = fetch(channel, wanted).await?;
    channel.close().await;
    let (bytes, mut page) = (decode(&upload)?, Page::default());
    match (json, io::stdout().is_terminal()) {
        (true, _) => {}
        (false, false) => return terminal::print_bytes(&bytes).map(|()| 0),
        (false, true) if attachment.is_text() => page.keep([], [plain(String::from_utf8_lossy(&bytes).trim_end())]),
        (false, true) => {
            return Err(Failure::new(format!("{} is not text. Name a file with --output.", attachment.name)));
        }
    }
    Answer::new(page, &upload).print(json)
}

async fn fetch(channel: &mut Channel, wanted: &args::Attachment) -> Result<(Attachment, Upload), Failure> {
    let item = channel.show(&wanted.id).await?;
    let attachment = choose(&item.attachments, &wanted.name)?.clone();
    let upload = channel.ask(Request::Attachment { item: item.summary.id, id: attachment.id.clone() }).await?;
    Ok((attachment, upload))
}

pub fn choose<'a>(attachments: &'a [Attachment], wanted: &str) -> Result<&'a Attachment, Failure> {
    let named: Vec<_> = attachments.iter().filter(|attachment| attachment.name == wanted).collect();
    let numbered = wanted.parse().ok().and_then(|number: usize| attachments.get(number.checked_sub(1)?));
    let listed = (1..).zip(attachments).map(|(number, attachment)| format!("\n  {number}  {}", attachment.name));
    let problem = match (named.as_slice(), numbered) {
        (_, Some(attachment)) | (&[attachment], None) => return Ok(attachment),
        _ if attachments.is_empty() => return Err(Failure::new("This item has no attachments.")),
        ([], None) => "No attachment is",
        (_, None) => "Several attachments are",
    };
    Err(Failure::new(format!("{problem} called {wanted}. Choose one by its number:{}", String::from_iter(listed))))
}

fn decode(upload: &Upload) -> Result<Vec<u8>, Failure> {
    let bytes = BASE64_STANDARD.decode(&upload.base64);
    bytes
        .map_err(|cause| Failure::new(format!("The Agent sent {} in a form that cannot be read: {cause}", upload.name)))
}
