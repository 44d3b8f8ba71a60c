//! Taking apart the unified diff of one file.

use bstr::ByteSlice;

pub fn whole_hunks(diff: &[u8], is_truncated: bool) -> Vec<&[u8]> {
    let starts = diff.find_iter("\n@@ ").map(|at| at + 1);
    let bounds: Vec<_> = starts.chain((!is_truncated).then_some(diff.len())).collect();
    bounds.windows(2).map(|pair| &diff[pair[0]..pair[1]]).collect()
}

/// A patch of this hunk only, with no rename or change of mode. Both of its sides start at the line where it is to be
/// applied: `git apply` looks first where the earlier hunks would have moved it, and takes lines that look the same.
pub fn alone(path: &str, hunk: &[u8], is_reversed: bool) -> Option<Vec<u8>> {
    let (header, lines) = hunk.split_once_str("\n")?;
    let mut ranges = header.fields().skip(1).map(|range| {
        let range = range.get(1..)?.to_str().ok()?;
        Some(range.split_once(',').unwrap_or((range, "1")))
    });
    let ((old_start, old_count), (new_start, new_count)) = (ranges.next()??, ranges.next()??);
    let start = if is_reversed { new_start } else { old_start };
    let name: String = path.bytes().map(|byte| format!("\\{byte:03o}")).collect();
    let names = format!("diff --git \"a/{name}\" \"b/{name}\"\n--- \"a/{name}\"\n+++ \"b/{name}\"");
    Some([format!("{names}\n@@ -{start},{old_count} +{start},{new_count} @@\n").as_bytes(), lines].concat())
}
