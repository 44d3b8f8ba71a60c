//! The latest output of a terminal, with what it takes to play that again on an empty screen.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::Size;

/// At least this much is kept.
pub const KEPT_BYTES: usize = 1 << 20;
/// The oldest output is dropped this much at a time.
const SLACK: usize = KEPT_BYTES / 4;
/// How far a cut is moved to find the start of a line or of an escape sequence.
const LONGEST_SEARCH: usize = 4096;
const MOST_SIZES: usize = 256;
const ESCAPE: u8 = 0x1b;
/// Those that a program sets once, at its start: the keys, wrapping, the cursor, the second screen, the mouse, focus
/// and bracketed paste.
const LASTING_MODES: [u16; 12] = [1, 7, 25, 47, 1000, 1002, 1003, 1004, 1006, 1047, 1049, 2004];

/// Output that was written while the screen had this size.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Piece {
    pub size: Size,
    pub bytes: Vec<u8>,
}

/// A place on it is the count of all bytes that came before.
pub(super) struct Tape {
    bytes: Vec<u8>,
    start: u64,
    /// Each with the place from which it held. The first holds at `start`.
    sizes: Vec<(u64, Size)>,
    /// As the dropped output left them.
    modes: BTreeMap<u16, bool>,
}

impl Tape {
    pub fn new(size: Size) -> Self {
        Self { bytes: Vec::new(), start: 0, sizes: vec![(0, size)], modes: BTreeMap::new() }
    }

    pub fn start(&self) -> u64 {
        self.start
    }

    pub fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() > KEPT_BYTES + SLACK {
            self.drop_before(self.clean_cut(self.bytes.len() - KEPT_BYTES));
        }
    }

    pub fn resize(&mut self, size: Size) {
        let end = self.end();
        self.sizes.pop_if(|(from, _)| *from == end);
        self.sizes.push((end, size));
        if self.sizes.len() > MOST_SIZES {
            self.sizes.remove(1);
        }
    }

    /// What follows `place`, which lies on the tape.
    pub fn since(&self, place: u64) -> Vec<Piece> {
        let index = |from: u64| (from.max(place) - self.start) as usize;
        let ends = self.sizes.iter().skip(1).map(|(from, _)| *from).chain([self.end()]);
        let spans = self.sizes.iter().zip(ends).filter(|(_, end)| *end > place);
        let pieces =
            spans.map(|(&(from, size), end)| Piece { size, bytes: self.bytes[index(from)..index(end)].into() });
        pieces.filter(|piece| !piece.bytes.is_empty()).collect()
    }

    /// All of it, after the modes that the dropped output set.
    pub fn whole(&self) -> Vec<Piece> {
        let mut pieces = self.since(self.start);
        if let Some(first) = pieces.first_mut() {
            // Switching one mouse mode off switches them all off, so what is off comes first.
            let those = |state: bool| self.modes.iter().filter(move |(_, is_on)| **is_on == state);
            let set = |(mode, is_on): (&u16, &bool)| format!("\x1b[?{mode}{}", if *is_on { 'h' } else { 'l' });
            first.bytes.splice(..0, those(false).chain(those(true)).map(set).collect::<String>().into_bytes());
        }
        pieces
    }

    /// At or before `latest`, and inside no character or escape sequence.
    fn clean_cut(&self, latest: usize) -> usize {
        let from = latest - LONGEST_SEARCH;
        let near = &self.bytes[from..=latest];
        let line = || near[..LONGEST_SEARCH].rfind_byte(b'\n').map(|end| end + 1);
        let character = || near.iter().rposition(|byte| !(0x80..0xc0).contains(byte));
        from + line().or_else(|| near.rfind_byte(ESCAPE)).or_else(character).unwrap_or(LONGEST_SEARCH)
    }

    fn drop_before(&mut self, cut: usize) {
        for sequence in self.bytes[..cut].split_str(&[ESCAPE]).skip(1) {
            note_modes(&mut self.modes, sequence);
        }
        self.bytes.drain(..cut);
        self.start += cut as u64;
        let passed = self.sizes.iter().take_while(|(from, _)| *from <= self.start).count();
        self.sizes.drain(..passed.saturating_sub(1));
    }
}

/// `sequence` is what follows an escape character.
fn note_modes(modes: &mut BTreeMap<u16, bool>, sequence: &[u8]) {
    if sequence.starts_with(b"c") {
        modes.clear();
    } else if let Some(rest) = sequence.strip_prefix(b"[?")
        && let Some(end) = rest.find_not_byteset("0123456789;")
        && matches!(rest[end], b'h' | b'l')
    {
        let named = rest[..end].split_str(";").filter_map(|number| number.to_str().ok()?.parse().ok());
        modes.extend(named.filter(|mode| LASTING_MODES.contains(mode)).map(|mode| (mode, rest[end] == b'h')));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WIDE: Size = Size { columns: 120, rows: 30 };
    const NARROW: Size = Size { columns: 40, rows: 30 };

    fn flood(tape: &mut Tape, text: &str) {
        let chunk = text.repeat(10_000 / text.len());
        (0..300).for_each(|_| tape.push(chunk.as_bytes()));
    }

    #[test]
    fn output_comes_back_with_the_size_that_it_was_written_at() {
        let mut tape = Tape::new(NARROW);
        tape.resize(WIDE);
        tape.push(b"one");
        tape.resize(Size { columns: 9, rows: 9 });
        tape.resize(NARROW);
        tape.push(b"two");
        let piece = |size, bytes: &[u8]| Piece { size, bytes: bytes.into() };
        assert_eq!(tape.whole(), [piece(WIDE, b"one"), piece(NARROW, b"two")]);
        assert_eq!(tape.since(2), [piece(WIDE, b"e"), piece(NARROW, b"two")]);
        assert_eq!(tape.since(4), [piece(NARROW, b"wo")]);
        assert_eq!(tape.since(6), []);
    }

    #[test]
    fn a_flood_is_bounded_and_cut_between_lines_sequences_or_characters() {
        for text in ["a line 行\r\n", "\x1b[31m红色", "汉"] {
            let mut tape = Tape::new(WIDE);
            tape.push(b"x");
            tape.resize(NARROW);
            flood(&mut tape, text);
            let [Piece { size: NARROW, bytes }] = &tape.whole()[..] else { panic!("one piece is left") };
            assert!((KEPT_BYTES..=KEPT_BYTES + SLACK).contains(&bytes.len()));
            assert!(bytes.starts_with(text.as_bytes()), "{text:?}");
        }
    }

    #[test]
    fn the_modes_of_dropped_output_are_set_again() {
        let mut tape = Tape::new(WIDE);
        tape.push(b"\x1b[?1004h\x1bc\x1b[?1049h\x1b[?1000;1006h\x1b[?2004h\x1b[?2004l\x1b[?2026h\x1b[?25$p");
        flood(&mut tape, "frame\r\n");
        assert!(tape.whole()[0].bytes.starts_with(b"\x1b[?2004l\x1b[?1000h\x1b[?1006h\x1b[?1049hframe"));
    }
}
