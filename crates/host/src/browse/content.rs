//! What a file holds, and saving an edit of it.

use std::io::{self, Read};
use std::path::Path;

use super::{BrowseError, LineEnds, failed, lines, locate};
use crate::{Workspace, files};

pub(super) const LARGEST_TEXT: u64 = 8 << 20;
/// How much of a larger text is shown.
pub(super) const HEAD: u64 = 1 << 20;
const LARGEST_MEDIA: u64 = 32 << 20;
/// How much of a file decides whether it is text, as in Git.
const SAMPLE: u64 = 8_000;
const BOM: &str = "\u{feff}";
const SHOWN: [&str; 8] = [
    "application/pdf",
    "image/png",
    "image/jpeg",
    "image/gif",
    "image/webp",
    "image/bmp",
    "image/avif",
    "image/vnd.microsoft.icon",
];

#[derive(Debug)]
pub struct Content {
    pub size: u64,
    pub body: Body,
}

#[derive(Debug, PartialEq)]
pub enum Body {
    Text {
        /// With `\n` for every line end, and no byte order mark.
        text: String,
        /// Of the bytes that were read. A save names it.
        digest: String,
        line_ends: LineEnds,
        has_bom: bool,
        read_only: Option<ReadOnly>,
    },
    /// An image or a PDF.
    Media {
        mime: &'static str,
        bytes: Vec<u8>,
    },
    Binary {
        mime: Option<&'static str>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReadOnly {
    TooLarge,
    NotUtf8,
    Permission,
}

pub fn read(workspace: &Workspace, path: &str) -> Result<Content, BrowseError> {
    Ok(load(&locate(workspace, path)?).map_err(failed(path, "read"))?.0)
}

/// With a text comes what it was before its line ends were made plain.
fn load(real: &Path) -> io::Result<(Content, String)> {
    let mut file = files::open_regular(real)?;
    let (metadata, mut bytes) = (file.metadata()?, Vec::new());
    let size = metadata.len();
    file.by_ref().take(SAMPLE).read_to_end(&mut bytes)?;
    let mime = infer::get(&bytes).map(|kind| kind.mime_type());
    let is_binary = bytes.contains(&0) && encoding_rs::Encoding::for_bom(&bytes).is_none();
    // A text may well begin with "BM" or "GIF", and a PDF may be all text.
    let is_media = is_binary || bytes.starts_with(b"%PDF-");
    if let Some(mime) = mime.filter(|mime| is_media && size <= LARGEST_MEDIA && SHOWN.contains(mime)) {
        file.take(LARGEST_MEDIA).read_to_end(&mut bytes)?;
        return Ok((Content { size, body: Body::Media { mime, bytes } }, String::new()));
    } else if is_media {
        return Ok((Content { size, body: Body::Binary { mime } }, String::new()));
    }
    file.take(if size > LARGEST_TEXT { HEAD - SAMPLE } else { LARGEST_TEXT }).read_to_end(&mut bytes)?;
    let (decoded, encoding, is_lossy) = encoding_rs::UTF_8.decode(&bytes);
    // It may have grown since it was measured.
    let read_only = if size.max(bytes.len() as u64) > LARGEST_TEXT {
        Some(ReadOnly::TooLarge)
    } else if is_lossy || encoding != encoding_rs::UTF_8 {
        Some(ReadOnly::NotUtf8)
    } else {
        metadata.permissions().readonly().then_some(ReadOnly::Permission)
    };
    let body = Body::Text {
        text: lines::plain(&decoded),
        digest: files::digest_bytes(&bytes),
        line_ends: lines::line_ends(&decoded),
        has_bom: bytes.starts_with(BOM.as_bytes()),
        read_only,
    };
    Ok((Content { size, body }, decoded.into_owned()))
}

/// Writes `edited` if the file still has the digest `base` or, with none, is not there. Gives the new digest.
pub fn save(workspace: &Workspace, path: &str, edited: &str, base: Option<&str>) -> Result<String, BrowseError> {
    let (real, unsaved) = (locate(workspace, path)?, failed(path, "saved"));
    let unwritable = |why| Err(BrowseError::Unwritable { path: path.into(), why });
    let bytes = match load(&real).map(|(content, old)| (content.body, old)) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(unsaved(cause)),
        Err(_) if base.is_some() => return Err(BrowseError::Changed(path.into())),
        Err(_) => edited.to_owned(),
        Ok((Body::Media { .. } | Body::Binary { .. }, _)) => return unwritable("it is not text"),
        Ok((Body::Text { read_only: Some(why), .. }, _)) => {
            return unwritable(match why {
                ReadOnly::TooLarge => "it is larger than 8 MiB",
                ReadOnly::NotUtf8 => "it is not UTF-8, and its other characters would be damaged",
                ReadOnly::Permission => "it is marked as read-only",
            });
        }
        // Also a save that is sent again, because its answer was lost.
        Ok((Body::Text { text, digest, .. }, _)) if text == lines::plain(edited) => return Ok(digest),
        Ok((Body::Text { digest, .. }, _)) if Some(digest.as_str()) != base => {
            return Err(BrowseError::Changed(path.into()));
        }
        Ok((Body::Text { has_bom, .. }, old)) => {
            let restored = lines::restore(&old, edited).map_err(|cause| unsaved(io::Error::other(cause)))?;
            if has_bom { format!("{BOM}{restored}") } else { restored }
        }
    };
    if bytes.len() as u64 > LARGEST_TEXT {
        return unwritable("it would be larger than 8 MiB");
    }
    real.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(&unsaved)?;
    files::write_atomically(&real, bytes.as_bytes()).map_err(unsaved)?;
    Ok(files::digest_bytes(bytes.as_bytes()))
}
