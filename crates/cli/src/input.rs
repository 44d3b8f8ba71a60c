//! What a command reads: standard input, keys, folders and files to attach.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use api::{Secret, Upload};
use base64::prelude::{BASE64_STANDARD, Engine};
use work::{Attachment, Refusal};

use crate::failure::Failure;
use crate::terminal;

pub const STANDARD_STREAM: &str = "-";
/// Above the longest text that the Agent takes, in any script.
const MAX_TEXT_BYTES: u64 = 1024 * 1024;

/// The argument itself, or standard input for `-`.
pub fn text(argument: String, what: &str) -> Result<String, Failure> {
    if argument != STANDARD_STREAM {
        return Ok(argument);
    }
    if io::stdin().is_terminal() {
        terminal::say(format!("Type the {what}, then Ctrl-D on a line of its own."));
    }
    read_text(io::stdin(), what)
}

pub fn read_text(source: impl Read, what: &str) -> Result<String, Failure> {
    let bytes = read_up_to(source, MAX_TEXT_BYTES)
        .map_err(|cause| Failure::new(format!("The {what} could not be read from standard input: {cause}.")))?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        return Err(Failure::new(format!("Standard input holds more than 1 MiB, which is too long for a {what}.")));
    }
    agent::decode_text(&bytes)
        .ok_or_else(|| Failure::new(format!("The {what} on standard input is not UTF-8 text. Save it as UTF-8.")))
}

/// One byte more than `limit`, if there is more.
fn read_up_to(source: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn can_prompt() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Never an argument, which other users and the shell's history would see.
pub fn key(provider: &str) -> Result<Secret, Failure> {
    if !can_prompt() {
        return read_text(io::stdin(), "key").map(|text| secret(&text));
    }
    terminal::say(format!("Paste the key for {provider}, then press Enter. It is not shown."));
    let line = console::Term::stderr().read_secure_line();
    line.map(|line| secret(&line)).map_err(|cause| Failure::new(format!("The key could not be read: {cause}.")))
}

pub fn secret(text: &str) -> Secret {
    Secret(text.trim_start_matches('\u{feff}').trim().into())
}

/// Absolute, since the Agent may have been started anywhere. The Agent expands `~`, and sees whether the folder exists.
pub fn folder(path: &Path) -> Result<String, Failure> {
    let whole = match crate::elsewhere::name() {
        _ if path.starts_with("~") => Ok(path.into()),
        None => std::path::absolute(path),
        Some(_) if path.has_root() => Ok(path.into()),
        Some(name) => {
            return Err(Failure::new(format!(
                "{name} is another machine, so name its folder with a whole path, such as --dir /srv/app, or '~/app' \
                 with the quotes."
            )));
        }
    };
    let whole = whole.map_err(|cause| {
        Failure::new(format!("The present folder cannot be read ({cause}). Give --dir the workspace's whole path."))
    })?;
    whole.into_os_string().into_string().map_err(|name| {
        Failure::new(format!("The path {} is not UTF-8. Rename the folder, or choose another.", name.display()))
    })
}

pub fn folder_or_here(path: Option<&Path>) -> Result<String, Failure> {
    folder(path.unwrap_or(Path::new(".")))
}

pub fn uploads(paths: &[PathBuf]) -> Result<Vec<Upload>, Failure> {
    let mut total = 0;
    let upload = |path: &PathBuf| {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        let bytes = File::open(path)
            .and_then(|file| read_up_to(file, Attachment::MAX_BYTES))
            .map_err(|cause| Failure::new(format!("{} cannot be attached: {cause}.", path.display())))?;
        Attachment::check_size(&name, bytes.len() as u64).map_err(Failure::new)?;
        total += bytes.len() as u64;
        if total > Attachment::MAX_TOTAL_BYTES {
            return Err(Failure::new(Refusal::NoRoomForAttachment { name }));
        }
        Ok(Upload { name, base64: BASE64_STANDARD.encode(bytes) })
    };
    paths.iter().map(upload).collect()
}
