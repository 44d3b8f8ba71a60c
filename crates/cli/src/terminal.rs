//! The two output streams. Results go to standard output; progress, notes and errors go to standard error.

use std::io::{self, ErrorKind, IsTerminal, Write};

use console::Term;
use serde::Serialize;

use crate::elsewhere::aimed;
use crate::failure::Failure;
use crate::page::{Look, Page, is_unsafe, plain};

/// Longer lines are hard to read.
const WIDEST: usize = 120;

/// What a command has to show, for a person and for a script.
pub struct Answer {
    pub page: Page,
    /// Printed in the page's place where standard output is no terminal.
    pub exact: Option<String>,
    pub json: serde_json::Value,
    /// Said on standard error afterwards.
    pub note: Page,
    pub code: u8,
}

impl Answer {
    pub fn new(page: Page, value: &impl Serialize) -> Self {
        Self { page, exact: None, json: serde_json::json!(value), note: Page::default(), code: 0 }
    }

    /// One that a sentence tells.
    pub fn saying(text: impl ToString, value: &impl Serialize) -> Self {
        Self::new(Page::of([plain(text)]), value)
    }

    /// With the note `none` where there is nothing to show.
    pub fn listing(page: Page, value: &impl Serialize, none: &str) -> Self {
        let note = if page.is_empty() { Page::of([plain(aimed(none))]) } else { Page::default() };
        Self::new(page, value).noting(note)
    }

    #[must_use]
    pub fn piping(self, exact: String) -> Self {
        Self { exact: Some(exact), ..self }
    }

    #[must_use]
    pub fn noting(self, note: Page) -> Self {
        Self { note, ..self }
    }

    #[must_use]
    pub fn exiting(self, code: u8) -> Self {
        Self { code, ..self }
    }

    /// Returns the exit code.
    pub fn print(self, json: bool) -> Result<u8, Failure> {
        let text = match self.exact {
            _ if json => json_text(&self.json),
            Some(exact) if !io::stdout().is_terminal() => exact,
            _ => self.page.render(stdout_look()),
        };
        print_bytes(text.as_bytes())?;
        tell(&self.note);
        Ok(self.code)
    }
}

pub fn json_text(value: &serde_json::Value) -> String {
    harmless(&format!("{value:#}\n"))
}

pub fn json_line(value: &serde_json::Value) -> String {
    harmless(&format!("{value}\n"))
}

/// JSON itself escapes only the first 32 control characters, and a terminal obeys the others too.
fn harmless(json: &str) -> String {
    let mut text = String::new();
    for character in json.chars() {
        if is_unsafe(character) {
            text += &format!("\\u{:04x}", u32::from(character));
        } else {
            text.push(character);
        }
    }
    text
}

/// A reader that has seen enough, such as `head`, is no error.
pub fn print_bytes(bytes: &[u8]) -> Result<(), Failure> {
    offer_bytes(bytes).map(drop)
}

/// Whether anyone still reads.
pub fn offer_bytes(bytes: &[u8]) -> Result<bool, Failure> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("Standard output could not be written: {cause}.")))
        }
        written => Ok(written.is_ok()),
    }
}

pub fn tell(page: &Page) {
    // With standard error gone, there is nowhere left to complain.
    drop(io::stderr().write_all(page.render(stderr_look()).as_bytes()));
}

pub fn say(text: impl ToString) {
    tell(&Page::of([plain(text)]));
}

fn stdout_look() -> Look {
    Look { width: width(&Term::stdout()), colour: console::colors_enabled() }
}

pub fn stderr_look() -> Look {
    Look { width: width(&Term::stderr()), colour: console::colors_enabled_stderr() }
}

fn width(stream: &Term) -> Option<usize> {
    stream.is_term().then(|| usize::from(stream.size().1).min(WIDEST))
}
