//! What differs between systems about paths and single files. Both sides offer the same functions.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
#[cfg(windows)]
pub(crate) mod win32;

use std::io;
use std::path::{Path, PathBuf};

pub use system::*;

pub trait Canonical {
    /// As `canonicalize`, whose answers on Windows begin with a `\\?\` that Git and shells do not take.
    fn canonical(&self) -> io::Result<PathBuf>;
}

impl Canonical for Path {
    fn canonical(&self) -> io::Result<PathBuf> {
        system::canonicalize(self)
    }
}

/// What a file or folder takes on disk.
pub struct Footprint {
    pub bytes: u64,
    /// Of a file that has several names, a number that is the same for all of them.
    pub shared: Option<u64>,
}

/// For people and models, with `/` between the names.
pub fn shown(path: &Path) -> String {
    String::from_utf8_lossy(&to_bytes(path)).into_owned()
}
