//! Reads the files that are dropped on the window, so that the page needs no access to the disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use api::Upload;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use work::Attachment;

#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Dropped {
    files: Vec<Upload>,
    unread: Vec<Unread>,
}

#[derive(Debug, PartialEq, Serialize)]
struct Unread {
    name: String,
    /// `None` if it is too large.
    cause: Option<String>,
}

impl Dropped {
    /// One more than an item holds is read, so that the window can say where the room ended.
    pub fn read(paths: &[PathBuf]) -> Self {
        let mut dropped = Self::default();
        for path in paths.iter().take(Attachment::MAX_COUNT + 1) {
            let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
            match content(path) {
                Ok(Some(bytes)) => dropped.files.push(Upload { name, base64: BASE64_STANDARD.encode(bytes) }),
                Ok(None) => dropped.unread.push(Unread { name, cause: None }),
                Err(cause) => dropped.unread.push(Unread { name, cause: Some(cause.to_string()) }),
            }
        }
        dropped
    }
}

fn content(path: &Path) -> io::Result<Option<Vec<u8>>> {
    // Opening a pipe would never return.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(Attachment::MAX_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(Some(bytes).filter(|bytes| bytes.len() as u64 <= Attachment::MAX_BYTES))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_read_and_the_rest_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["说明 1.txt", "huge.png", "photos"].map(|name| folder.path().join(name));
        fs::write(&paths[0], "hi").unwrap();
        File::create(&paths[1]).unwrap().set_len(Attachment::MAX_BYTES + 1).unwrap();
        fs::create_dir(&paths[2]).unwrap();

        let expected = Dropped {
            files: vec![Upload { name: "说明 1.txt".into(), base64: "aGk=".into() }],
            unread: vec![
                Unread { name: "huge.png".into(), cause: None },
                Unread { name: "photos".into(), cause: Some("it is not a file".into()) },
            ],
        };
        assert_eq!(Dropped::read(&paths), expected);
    }
}
