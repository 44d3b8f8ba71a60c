//! A result that is made of lines and stays within its limits.

pub struct Listing {
    text: String,
    lines: usize,
    most_lines: usize,
    most_bytes: usize,
    full: bool,
}

impl Listing {
    pub fn new(most_lines: usize, most_bytes: usize) -> Self {
        Self { text: String::new(), lines: 0, most_lines, most_bytes, full: false }
    }

    /// Whether the line fitted. After one that did not, none does, so that the listing has no gaps.
    pub fn push(&mut self, line: &str) -> bool {
        self.full |= self.lines == self.most_lines || self.text.len() + line.len() > self.most_bytes;
        if !self.full {
            self.text.extend([line, "\n"]);
            self.lines += 1;
        }
        !self.full
    }

    pub fn extend(&mut self, lines: impl Iterator<Item = String>) {
        for line in lines {
            self.push(&line);
        }
    }

    pub fn lines(&self) -> usize {
        self.lines
    }

    /// A line was turned away.
    pub fn is_full(&self) -> bool {
        self.full
    }

    /// Adds a remark in brackets, whatever the limits.
    pub fn note(&mut self, note: &str) {
        self.text.extend(["[", note, "]\n"]);
    }

    pub fn into_text(mut self) -> String {
        self.text.pop();
        self.text
    }
}
