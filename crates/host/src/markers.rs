//! The lines that a merge leaves around a conflict.

use std::io::BufReader;
use std::path::Path;

use bstr::ByteSlice;
use bstr::io::BufReadExt;

/// The first words of the labels that a merge of checkpoints writes.
pub const OURS: &str = "present";
pub const BASE: &str = "before both";
pub const THEIRS: &str = "incoming";

const OPENS: u8 = b'<';
const CLOSES: u8 = b'>';
/// Git's attribute `conflict-marker-size` makes them longer.
const USUAL_SIZE: usize = 7;

/// The sign and the label of each marker in a file. `=======` is left out, since it underlines headings too.
fn read(path: &Path) -> impl Iterator<Item = (u8, Vec<u8>)> {
    let lines = crate::files::open_regular(path).map(|file| BufReader::new(file).byte_lines());
    lines.into_iter().flatten().map_while(Result::ok).filter_map(|line| {
        let sign = *line.first().filter(|sign| b"<|>".contains(sign))?;
        let size = line.iter().take_while(|byte| **byte == sign).count();
        Some((sign, line[size..].strip_prefix(b" ").filter(|_| size >= USUAL_SIZE)?.to_vec()))
    })
}

/// Whether a file holds a whole conflict, of any merge.
pub fn has_pair(path: &Path) -> bool {
    let mut signs = read(path).map(|(sign, _)| sign);
    signs.any(|sign| sign == OPENS) && signs.any(|sign| sign == CLOSES)
}

/// Whether a file holds a marker of a merge of checkpoints or into a branch. Not just any, since it may hold examples.
pub fn has_own(path: &Path) -> bool {
    let is_commit = |name: &[u8]| matches!(name.len(), 40 | 64) && name.iter().all(u8::is_ascii_hexdigit);
    let mut is_open = false;
    for (sign, label) in read(path) {
        let (name, rest) = label.split_once_str(":").unwrap_or((&label, &[]));
        match sign {
            // In a worktree of an earlier release, no name follows.
            OPENS if name == OURS.as_bytes() => return true,
            // Git's own name for the present side. An example of it has its closing marker.
            OPENS => is_open = name == b"HEAD",
            // Git names the other side as it was asked for, and `OwnBranch::merge` asks by the full id.
            CLOSES if is_commit(name) || name == THEIRS.as_bytes() && !rest.is_empty() => return true,
            CLOSES => is_open = false,
            _ if label == BASE.as_bytes() => return true,
            _ => {}
        }
    }
    is_open
}
