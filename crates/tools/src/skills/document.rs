//! Reading a SKILL.md and the files beside it.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::Path;

use serde_json::Value;

use crate::front_matter;
use crate::web::presentation::one_line;

const LARGEST: u64 = 1 << 20;
const LONGEST_NAME: usize = 64;

pub struct Document {
    pub name: String,
    pub description: String,
    /// Its author keeps models from choosing it.
    pub for_people: bool,
    pub instructions: String,
}

/// An error is the cause and the way out, as part of a sentence.
pub fn read(file: &Path) -> Result<Document, String> {
    let text = text(file).map_err(|cause| cause.to_string())?;
    let parts = front_matter::split(&text);
    let (front, instructions) = parts.ok_or("it must begin with `name` and `description` between two lines of ---")?;
    let front: BTreeMap<String, Value> = front_matter::fields(front).map_err(|cause| {
        let cause = one_line(&cause, 200);
        format!("its front matter is not valid YAML ({cause}). Put a value that has a colon in quotes")
    })?;
    let value = |key: &str| front.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value);
    let line = |key| Some(one_line(value(key)?.as_str()?, 1024)).filter(|line| !line.is_empty());
    let folder = || one_line(&file.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy(), 1024);
    let name = line("name").unwrap_or_else(folder);
    if name.chars().count() > LONGEST_NAME {
        return Err(format!("its name must have at most {LONGEST_NAME} characters"));
    }
    Ok(Document {
        name,
        description: line("description").ok_or("it needs a `description` that says when to use it")?,
        for_people: value("disable-model-invocation").is_some_and(is_true),
        instructions: instructions.to_owned(),
    })
}

fn is_true(value: &Value) -> bool {
    *value == true || value.as_str().is_some_and(|word| word.eq_ignore_ascii_case("true"))
}

/// UTF-8, or UTF-16 with a byte order mark.
pub fn text(file: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if host::files::open_regular(file)?.take(LARGEST + 1).read_to_end(&mut bytes)? as u64 > LARGEST {
        return Err(io::Error::other("it is larger than 1 MiB"));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.replace("\r\n", "\n")),
        _ => Err(io::Error::other("it is not text in UTF-8")),
    }
}
