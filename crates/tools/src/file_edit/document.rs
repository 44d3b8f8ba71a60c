//! A file as the model sees it, with `\n` for every line end, and the way back to its own bytes.

use bstr::ByteSlice;

/// Every place is an offset into `text`.
pub struct Document<'a> {
    bytes: &'a [u8],
    text: Vec<u8>,
    line_ends: Vec<usize>,
    /// The line ends that are CRLF in the file.
    crlf: Vec<usize>,
}

impl<'a> Document<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let text = bytes.replace("\r\n", "\n");
        let line_ends = text.find_iter("\n").collect();
        let crlf = bytes.find_iter("\r\n").enumerate().map(|(earlier, at)| at - earlier).collect();
        Self { bytes, text, line_ends, crlf }
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    pub fn line_of(&self, place: usize) -> usize {
        self.line_ends_before(place) + 1
    }

    /// The file's bytes with `new` for the `old` at each of `places`, which are in order and do not overlap.
    pub fn replace(&self, places: &[usize], old: &[u8], new: &[u8]) -> Vec<u8> {
        // What the two share at either end is only context, and stays as the file has it.
        let before = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let after = old[before..].iter().rev().zip(new[before..].iter().rev()).take_while(|(a, b)| a == b).count();
        let mut edited = Vec::with_capacity(self.bytes.len());
        let mut done = 0;
        for place in places {
            let (start, end) = (place + before, place + old.len() - after);
            edited.extend_from_slice(&self.bytes[done..self.in_file(start)]);
            // Each new line ends as the line that it replaces, and any further ones as the last of those.
            let (first, last) = (self.line_ends_before(start), self.line_ends_before(end));
            for (index, piece) in new[before..new.len() - after].split_str("\n").enumerate() {
                if index > 0 {
                    edited.extend_from_slice(self.line_end((first + index - 1).min(last)));
                }
                edited.extend_from_slice(piece);
            }
            done = self.in_file(end);
        }
        edited.extend_from_slice(&self.bytes[done..]);
        edited
    }

    fn line_ends_before(&self, place: usize) -> usize {
        self.line_ends.partition_point(|end| *end < place)
    }

    fn in_file(&self, place: usize) -> usize {
        place + self.crlf.partition_point(|end| *end < place)
    }

    /// A last line that has no end takes that of the line before.
    fn line_end(&self, line: usize) -> &'static [u8] {
        let end = self.line_ends.get(line).or(self.line_ends.last());
        if end.is_some_and(|end| self.crlf.binary_search(end).is_ok()) { b"\r\n" } else { b"\n" }
    }
}
