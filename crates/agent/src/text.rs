//! Text files as people save them.

use std::io::{self, Read};
use std::path::Path;

const MAX_BYTES: u64 = 1024 * 1024;

/// UTF-8, or UTF-16 with a byte order mark.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (!is_malformed && !text.contains('\0')).then(|| text.replace("\r\n", "\n"))
}

/// For settings and instructions. `None` if there is no such file.
pub fn read(path: &Path) -> io::Result<Option<String>> {
    let file = match host::files::open_regular(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        opened => opened?,
    };
    let mut bytes = Vec::new();
    if file.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::other("it is larger than 1 MiB"));
    }
    decode(&bytes).map(Some).ok_or_else(|| io::Error::other("it is not saved as UTF-8"))
}
