//! What a workspace's own files say about its checks. No model is asked and no process is started.

mod checks;
mod makefile;
mod named;
mod package;
mod script;
mod test_path;
#[cfg(test)]
mod tests;

use std::io::Read;
use std::path::Path;

use bstr::ByteSlice;

pub use checks::{Suggestion, checks};
pub use named::named_files;
pub use test_path::{is_test_path, is_test_setting};

use crate::files;

/// The rest of a longer manifest is not read.
const LONGEST_MANIFEST: u64 = 2 << 20;

/// Without a byte order mark, and with plain line ends.
fn read(file: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    files::open_regular(file).ok()?.take(LONGEST_MANIFEST).read_to_end(&mut bytes).ok()?;
    Some(bytes.to_str_lossy().trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}
