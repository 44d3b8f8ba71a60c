//! Writing JSON as a notebook has it, into the notebook's own text.

use std::ops::Range;

use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

pub struct Layout<'a> {
    text: &'a str,
    /// Empty if the notebook is on one line.
    line_end: &'a str,
    indent: &'a str,
    edits: Vec<(Range<usize>, String)>,
}

impl<'a> Layout<'a> {
    pub fn of(text: &'a str) -> Self {
        let inside = text.split_once('{').map_or("", |(_, inside)| inside);
        let space = &inside[..inside.len() - inside.trim_start().len()];
        let (line_end, indent) = match space.rsplit_once('\n') {
            Some((before, indent)) => (if before.ends_with('\r') { "\r\n" } else { "\n" }, indent),
            None => ("", ""),
        };
        Self { text, line_end, indent, edits: Vec::new() }
    }

    /// Of a slice of the notebook's text.
    pub fn span(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    /// What goes before a value that is `depth` levels down.
    pub fn new_line(&self, depth: usize) -> String {
        format!("{}{}", self.line_end, self.indent.repeat(depth))
    }

    pub fn render(&self, value: &Value, depth: usize) -> String {
        let mut pretty = Vec::new();
        let mut writer = Serializer::with_formatter(&mut pretty, PrettyFormatter::with_indent(self.indent.as_bytes()));
        match value.serialize(&mut writer) {
            Ok(()) if !self.line_end.is_empty() => {
                String::from_utf8_lossy(&pretty).replace('\n', &self.new_line(depth))
            }
            _ => value.to_string(),
        }
    }

    /// Spans must not overlap.
    pub fn replace(&mut self, span: Range<usize>, new: String) {
        self.edits.push((span, new));
    }

    pub fn into_text(mut self) -> String {
        self.edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
        let mut text = self.text.to_owned();
        self.edits.into_iter().for_each(|(span, new)| text.replace_range(span, &new));
        text
    }
}
