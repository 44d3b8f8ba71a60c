//! The head and the tail of a command's output, in bounded memory.

use bstr::ByteSlice;

const HEAD: usize = 10_000;
/// Larger, because failures and summaries come last.
const TAIL: usize = 20_000;
/// In bytes. A longer output loses its middle.
pub const WHOLE_OUTPUT: usize = HEAD + TAIL;
/// How much is given up in order to cut between lines, or words. That also keeps a key whole for redaction.
const SLACK: usize = 500;

#[derive(Default)]
pub(super) struct Capture {
    head: Vec<u8>,
    tail: Vec<u8>,
    total: usize,
}

impl Capture {
    pub fn push(&mut self, bytes: &[u8]) {
        self.total = self.total.saturating_add(bytes.len());
        let (head, tail) = bytes.split_at(bytes.len().min(HEAD - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(tail);
        if self.tail.len() > 2 * TAIL {
            self.tail.drain(..self.tail.len() - TAIL);
        }
    }

    pub fn is_whole(&self) -> bool {
        self.total <= WHOLE_OUTPUT
    }

    pub fn into_text(self) -> String {
        if self.is_whole() {
            return [self.head, self.tail].concat().to_str_lossy().into_owned();
        }
        let (head, tail) = (before_cut(&self.head), after_cut(&self.tail[self.tail.len() - TAIL..]));
        let missing = self.total - head.len() - tail.len();
        let note = format!("[{missing} bytes left out.]");
        format!("{}\n{note}\n{}", head.to_str_lossy().trim_end_matches('\n'), tail.to_str_lossy())
    }
}

fn before_cut(head: &[u8]) -> &[u8] {
    let edge = &head[HEAD - SLACK..];
    let gap = edge.rfind_byte(b'\n').or_else(|| edge.rfind_byte(b' ')).map(|at| at + 1);
    let cut = gap.or_else(|| edge.iter().rposition(starts_character));
    &head[..HEAD - SLACK + cut.unwrap_or(SLACK)]
}

fn after_cut(tail: &[u8]) -> &[u8] {
    let edge = &tail[..SLACK];
    let gap = edge.find_byte(b'\n').or_else(|| edge.find_byte(b' ')).map(|at| at + 1);
    &tail[gap.or_else(|| edge.iter().position(starts_character)).unwrap_or(0)..]
}

fn starts_character(byte: &u8) -> bool {
    byte & 0xC0 != 0x80
}

#[cfg(test)]
mod tests {
    use super::*;

    fn captured(text: &str, chunk: usize) -> String {
        let mut capture = Capture::default();
        for bytes in text.as_bytes().chunks(chunk) {
            capture.push(bytes);
            assert!(capture.head.len() + capture.tail.len() <= HEAD + 2 * TAIL);
        }
        capture.into_text()
    }

    #[test]
    fn output_that_fits_is_kept_exactly_however_it_arrives() {
        let text = "你好🙂".repeat(3000);
        assert_eq!((captured(&text, 1), captured(&text, 4096)), (text.clone(), text));
    }

    #[test]
    fn no_cut_falls_inside_an_emoji() {
        for padding in ["", "a", "aa", "aaa"] {
            let text = captured(&format!("{padding}{}{padding}", "🙂".repeat(30_000)), 4099);
            assert!(text.contains("bytes left out") && !text.contains('\u{FFFD}'));
        }
    }

    #[test]
    fn a_flood_is_cut_between_lines_and_the_gap_is_counted() {
        let line = "a line of 21 letters\n";
        let text = captured(&line.repeat(10_000), 1000);
        let (whole, other): (Vec<_>, Vec<_>) = text.split_inclusive('\n').partition(|kept| *kept == line);
        assert_eq!(other.len(), 1);
        assert!(other[0].starts_with(&format!("[{} bytes left out", (10_000 - whole.len()) * line.len())));
    }
}
