//! Lines of toned text. All that is printed for a person passes through here, and is made harmless on the way.

use console::{Style, measure_text_width};

/// A line is never squeezed into fewer columns than this, however narrow the terminal.
const NARROWEST: usize = 20;

#[derive(Debug, Clone, Copy, Default)]
pub struct Look {
    /// `None` where the text does not go to a terminal, and lines keep their length.
    pub width: Option<usize>,
    pub colour: bool,
}

#[derive(Debug, Clone)]
pub struct Span {
    text: String,
    style: Style,
}

macro_rules! tones {
    ($($name:ident: $style:expr),* $(,)?) => {
        $(pub fn $name(text: impl ToString) -> Span {
            Span { text: harmless(&text.to_string()), style: $style }
        })*
    };
}

tones! {
    plain: Style::new(),
    bold: Style::new().bold(),
    dim: Style::new().dim(),
    accent: Style::new().cyan(),
    good: Style::new().green(),
    warn: Style::new().yellow(),
    bad: Style::new().red(),
}

impl Span {
    pub fn width(&self) -> usize {
        measure_text_width(&self.text)
    }

    /// Filled with spaces to a column's width.
    #[must_use]
    pub fn padded(mut self, width: usize) -> Self {
        self.text += &" ".repeat(width.saturating_sub(self.width()));
        self
    }
}

/// Whether a terminal would obey it rather than show it. The ranges reorder the text around them.
pub fn is_unsafe(character: char) -> bool {
    character.is_control() && character != '\n'
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Colours in a command's output are dropped. Any other control character leaves a mark.
fn harmless(text: &str) -> String {
    let text = console::strip_ansi_codes(text).replace("\r\n", "\n").replace('\r', "\n").replace('\t', "    ");
    text.replace(is_unsafe, "\u{fffd}")
}

#[derive(Debug, Clone, Copy)]
enum Flow {
    Wrap,
    Keep,
    Cut,
}

#[derive(Debug, Clone)]
struct Line {
    /// Stands before the body's first line. The further lines are indented by its width.
    lead: Vec<Span>,
    body: Vec<Span>,
    flow: Flow,
}

#[derive(Debug, Clone, Default)]
pub struct Page {
    lines: Vec<Line>,
}

pub trait Spans: IntoIterator<Item = Span> {}
impl<T: IntoIterator<Item = Span>> Spans for T {}

pub fn indent(columns: usize) -> [Span; 1] {
    [plain(" ".repeat(columns))]
}

impl Page {
    pub fn of(body: impl Spans) -> Self {
        let mut page = Self::default();
        page.wrap([], body);
        page
    }

    /// Text that must survive being copied.
    pub fn verbatim(text: impl ToString) -> Self {
        let mut page = Self::default();
        page.keep([], [plain(text)]);
        page
    }

    /// Prose, broken at the terminal's edge. Fenced code in it stays as it is.
    pub fn wrap(&mut self, lead: impl Spans, body: impl Spans) {
        self.push(lead, body, Flow::Wrap);
    }

    /// Commands, paths and output, which must survive being copied.
    pub fn keep(&mut self, lead: impl Spans, body: impl Spans) {
        self.push(lead, body, Flow::Keep);
    }

    /// One row, ended at the terminal's edge.
    pub fn cut(&mut self, lead: impl Spans, body: impl Spans) {
        self.push(lead, body, Flow::Cut);
    }

    fn push(&mut self, lead: impl Spans, body: impl Spans, flow: Flow) {
        self.lines.push(Line { lead: Vec::from_iter(lead), body: Vec::from_iter(body), flow });
    }

    /// An empty line, unless the page is empty.
    pub fn gap(&mut self) {
        if !self.is_empty() {
            self.keep([], []);
        }
    }

    pub fn heading(&mut self, title: &str) {
        self.gap();
        self.keep([], [bold(title)]);
    }

    pub fn warning(&mut self, text: impl ToString) {
        self.wrap([warn("! ")], [warn(text)]);
    }

    /// After an empty line, which parts a note from the answer above it.
    #[must_use]
    pub fn set_off(self) -> Self {
        let mut page = Self::of([]);
        page.append(self);
        page
    }

    pub fn append(&mut self, other: Self) {
        self.lines.extend(other.lines);
    }

    /// With `margin` before the first line, and the others in line with it.
    #[must_use]
    pub fn behind(mut self, margin: Span) -> Self {
        let [blank] = indent(margin.width());
        let margins = std::iter::once(margin).chain(std::iter::repeat(blank));
        self.lines.iter_mut().zip(margins).for_each(|(line, margin)| line.lead.insert(0, margin));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn render(&self, look: Look) -> String {
        let mut text = String::new();
        for line in &self.lines {
            let columns = line.lead.iter().map(Span::width).sum();
            let mut lead = paint(&line.lead, look);
            let room = look.width.map(|width| width.saturating_sub(columns).max(NARROWEST));
            for row in rows(&paint(&line.body, look), line.flow, room) {
                text += format!("{lead}{row}").trim_end();
                text.push('\n');
                lead = " ".repeat(columns);
            }
        }
        text
    }
}

fn paint(spans: &[Span], look: Look) -> String {
    spans.iter().map(|span| span.style.clone().force_styling(look.colour).apply_to(&span.text).to_string()).collect()
}

fn rows(body: &str, flow: Flow, room: Option<usize>) -> Vec<String> {
    match (flow, room) {
        (Flow::Cut, None) => vec![body.replace('\n', " ")],
        (Flow::Cut, Some(room)) => vec![console::truncate_str(&body.replace('\n', " "), room, "…").into()],
        (Flow::Wrap, Some(room)) => wrapped(body, room),
        (Flow::Keep | Flow::Wrap, _) => body.split('\n').map(String::from).collect(),
    }
}

fn wrapped(body: &str, room: usize) -> Vec<String> {
    let (mut rows, mut in_code) = (Vec::new(), false);
    for line in body.split('\n') {
        in_code ^= line.trim_start().starts_with("```");
        if in_code {
            rows.push(line.into());
            continue;
        }
        let options = textwrap::Options::new(room)
            .subsequent_indent(&line[..line.len() - line.trim_start().len()])
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        rows.extend(textwrap::wrap(line, options).into_iter().map(String::from));
    }
    rows
}
