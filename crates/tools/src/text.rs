//! What the file tools agree on about text.

use bstr::ByteSlice;
use engine::ToolError;

pub const BOM: &[u8] = b"\xEF\xBB\xBF";
/// The largest file that is held in memory, and so the largest that can be changed.
pub const LARGEST_FILE: usize = 16 << 20;
/// How much of a file decides whether it is text, as in Git.
pub const SAMPLE: usize = 8000;

/// For what a read did not find.
pub fn absent(name: &str) -> ToolError {
    ToolError::absent(format!("{name} does not exist. Look for it with Glob."))
}

pub fn require_text(name: &str, bytes: &[u8]) -> Result<(), ToolError> {
    if bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") {
        Err(ToolError::new(format!(
            "{name} is UTF-16, which this tool does not handle. Use Bash with `iconv -f UTF-16`."
        )))
    } else if bytes[..bytes.len().min(SAMPLE)].contains(&0) {
        let way =
            if infer::is_image(bytes) { "ViewImage to see it" } else { "Bash with a program that understands it" };
        Err(ToolError::new(format!("{name} is a binary file. Use {way}.")))
    } else {
        Ok(())
    }
}

/// At most the first `limit` bytes, cut between characters.
pub fn clip(bytes: &[u8], limit: usize) -> &[u8] {
    if bytes.len() <= limit {
        return bytes;
    }
    let cut = bytes.char_indices().map(|(start, ..)| start).take_while(|start| *start <= limit).last();
    &bytes[..cut.unwrap_or(0)]
}

pub fn without_line_end(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r\n").or_else(|| line.strip_suffix(b"\n")).unwrap_or(line)
}

/// A line of a file as the model is shown it.
pub fn numbered(number: usize, line: &[u8]) -> String {
    const LONGEST: usize = 2000;
    let line = without_line_end(line);
    let line = if number == 1 { line.strip_prefix(BOM).unwrap_or(line) } else { line };
    let note = if line.len() > LONGEST { "[… line cut; Grep or `cut -b` shows the rest]" } else { "" };
    format!("{number}\t{}{note}", clip(line, LONGEST).to_str_lossy())
}

pub fn size(bytes: u64) -> String {
    let units = [("GiB", 1u64 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)];
    match units.into_iter().find(|(_, unit)| bytes >= *unit) {
        Some((name, unit)) => format!("{:.1} {name}", bytes as f64 / unit as f64),
        None => format!("{bytes} B"),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
