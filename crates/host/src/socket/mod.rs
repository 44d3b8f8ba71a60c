//! The way to an Agent from the same machine. Only the user can open it, and nothing listens on TCP.
//!
//! Each function takes a folder that only the user can enter.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::path::Path;

pub use system::{Listener, Stream, connect, peer};

/// Nobody can connect after this.
pub fn remove(folder: &Path) {
    drop(std::fs::remove_file(folder.join(system::NAME)));
}
