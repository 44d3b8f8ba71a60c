//! Files that a command is asked to write.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::Path;

use crate::failure::Failure;

#[derive(Debug, Clone, Copy)]
pub enum Existing {
    Overwrite,
    /// With what the user can do about it.
    Keep(&'static str),
}

pub fn save(path: &Path, bytes: &[u8], existing: Existing) -> Result<(), Failure> {
    let file = match existing {
        Existing::Overwrite => File::create(path),
        Existing::Keep(_) => File::create_new(path),
    };
    file.and_then(|mut file| file.write_all(bytes)).map_err(|cause| {
        let cause = match existing {
            Existing::Keep(way) if cause.kind() == ErrorKind::AlreadyExists => format!("it exists already. {way}"),
            _ => format!("{cause}. Name another file with --output."),
        };
        Failure::new(format!("{} was not written: {cause}", path.display()))
    })
}
