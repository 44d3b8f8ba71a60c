//! A log on standard error. On a terminal, what is happening now is drawn beneath it.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use console::Term;
use tokio::time::{Interval, MissedTickBehavior};

use crate::page::{Look, Page, accent, dim};
use crate::render::words::stopwatch;
use crate::terminal;

pub const FRAME: Duration = Duration::from_millis(100);
const SPINNER: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];

/// Ticks when it is time to draw.
pub fn frames() -> Interval {
    let mut frames = tokio::time::interval(FRAME);
    frames.set_missed_tick_behavior(MissedTickBehavior::Skip);
    frames
}

pub struct Screen {
    /// Buffered, so that each frame is one write and does not flicker.
    stream: Term,
    began: Instant,
    is_quiet: bool,
    /// The lines beneath the log.
    live: String,
}

impl Screen {
    pub fn new(is_quiet: bool) -> Self {
        Self { stream: Term::buffered_stderr(), began: Instant::now(), is_quiet, live: String::new() }
    }

    pub fn is_quiet(&self) -> bool {
        self.is_quiet
    }

    pub fn is_live(&self) -> bool {
        !self.is_quiet && self.stream.is_term() && !console::is_dumb()
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    pub fn print(&mut self, page: &Page) {
        if !self.is_quiet && !page.is_empty() {
            self.update(&page.render(terminal::stderr_look()), self.live.clone());
        }
    }

    /// With the elapsed time in the margin.
    pub fn log(&mut self, page: Page) {
        self.print(&page.behind(dim(format!("{:>5}  ", stopwatch(self.elapsed())))));
    }

    pub fn draw(&mut self, now: Page) {
        let frame = (self.elapsed().as_millis() / FRAME.as_millis()) as usize;
        let now = now.behind(accent(format!("{} ", SPINNER[frame % SPINNER.len()])));
        // What reaches the terminal's edge or scrolls out of it cannot be drawn over.
        let (look, height) = (terminal::stderr_look(), usize::from(self.stream.size().0));
        let text = now.render(Look { width: look.width.map(|width| width.saturating_sub(1)), ..look });
        self.update("", text.split_inclusive('\n').take(height / 2).collect());
    }

    pub fn clear(&mut self) {
        self.update("", String::new());
    }

    /// The work goes on whether or not anyone can see it.
    fn update(&mut self, logged: &str, live: String) {
        drop(self.write(logged, &live));
        self.live = live;
    }

    fn write(&mut self, logged: &str, live: &str) -> io::Result<()> {
        if !self.live.is_empty() {
            // The cursor's own line may hold an echoed ^C.
            self.stream.clear_line()?;
            self.stream.clear_last_lines(self.live.lines().count())?;
        }
        write!(self.stream, "{logged}{live}")?;
        self.stream.flush()
    }
}
