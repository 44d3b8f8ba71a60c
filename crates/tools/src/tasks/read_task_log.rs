//! Reading a task's output, and waiting for it.

use std::time::Duration;

use async_trait::async_trait;
use bstr::ByteSlice;
use engine::{Abort, Output, Replay, Tool, ToolError};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::log::{self, Stretch};
use super::record::{self, State};
use crate::Bench;
use crate::text::clip;

const MOST_BYTES: usize = 20_000;
const DEFAULT_LINES: usize = 100;
const MOST_SECONDS: u64 = 3600;

pub struct ReadTaskLog {
    bench: Bench,
    /// The answer to the last call that found nothing to wait for.
    needless: Mutex<Option<String>>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The task's number.
    task: u32,
    /// Read on from this byte: 0, or the offset that the last read gave. Default: the last lines.
    offset: Option<u64>,
    /// With no `offset`: how many last lines. Default 100.
    tail: Option<usize>,
    /// First wait up to this many seconds (at most 3600) for the task to end.
    wait: Option<u64>,
    /// Stop waiting once the log holds this text (after `offset`), such as a server's "Listening".
    until: Option<String>,
}

#[async_trait]
impl Tool for ReadTaskLog {
    type Args = Args;
    const NAME: &'static str = "ReadTaskLog";
    const DESCRIPTION: &'static str = "Get a background task's state and up to 20 KB of its output. To wait for a task, \
        give a generous `wait` in place of sleeping or asking again.";
    const REPLAY: Replay = Replay::Safe;
    const PARALLEL: bool = true;

    async fn run(&self, args: Args, abort: &Abort) -> Result<Output, ToolError> {
        let patience = Duration::from_secs(args.wait.unwrap_or(0).min(MOST_SECONDS));
        let mut has_waited = true;
        if Self::waits(&args) {
            let waiting = abort.run_until_cancelled(tokio::time::timeout(patience, self.wait(&args)));
            has_waited = waiting.await.ok_or_else(crate::stopped)?.unwrap_or(Ok(true))?;
        }
        let text = self.answer(&args).await?;
        // Waiting is no stall, so a wait that cannot last must not be a way to go round in circles.
        let mut needless = self.needless.lock();
        if !has_waited && needless.replace(text.clone()).as_ref() == Some(&text) {
            return Err(ToolError::new(
                "What you wait for has happened, and the log is as before. Go on, or leave `wait` out.",
            ));
        }
        Ok(Output::text(text))
    }

    fn waits(args: &Args) -> bool {
        args.wait.is_some_and(|seconds| seconds > 0)
    }
}

impl ReadTaskLog {
    pub fn new(bench: Bench) -> Self {
        Self { bench, needless: Mutex::default() }
    }

    /// Whether there was anything to wait for.
    async fn wait(&self, args: &Args) -> Result<bool, ToolError> {
        let mut changes = self.bench.tasks.book().changed.subscribe();
        let (mut unseen, mut has_waited) = (args.offset.unwrap_or(0), false);
        while self.bench.tasks.record(args.task)?.state == State::Running {
            if let Some(text) = args.until.as_ref().filter(|text| !text.is_empty()) {
                let stretch = self.read(args.task, unseen).await?;
                if stretch.bytes.contains_str(text) {
                    break;
                }
                unseen = unseen.max(stretch.end().saturating_sub(text.len() as u64));
            }
            has_waited |= changes.changed().await.is_ok();
        }
        Ok(has_waited)
    }

    async fn answer(&self, args: &Args) -> Result<String, ToolError> {
        // The state comes first, so that a task which has ended is shown with all of its output.
        let record = self.bench.tasks.record(args.task)?;
        let stretch = self.read(args.task, args.offset.unwrap_or(0)).await?;
        if record.state != State::Running {
            self.bench.tasks.mark_told(args.task);
        }
        let bytes = &stretch.bytes[..];
        let page = self.bench.page.min(MOST_BYTES);
        let from = if args.offset.is_some() { 0 } else { tail(bytes, args.tail.unwrap_or(DEFAULT_LINES), page) };
        let from = from + bytes[from..].iter().take_while(|byte| **byte & 0xC0 == 0x80).count();
        let shown = clip(&bytes[from..], page);
        let start = stretch.start + from as u64;
        let (end, shown) = (start + shown.len() as u64, shown.to_str_lossy());

        let mut text = format!("Task {record}.\n");
        if stretch.start > args.offset.unwrap_or(u64::MAX) {
            text += &format!("[The log was long, and its first {} bytes are no longer kept.]\n", stretch.start);
        }
        if !shown.is_empty() {
            text += &format!("{}\n", shown.trim_end_matches('\n'));
        }
        let sandbox = self.bench.shell.sandbox().filter(|_| record.state != State::Exited { code: 0 });
        text.extend(sandbox.and_then(|sandbox| sandbox.advice(&shown)).map(|advice| format!("[{advice}]\n")));
        let goes_on = end < stretch.end() || record.state == State::Running;
        let next = if goes_on { format!(" Read on with offset {end}.") } else { String::new() };
        Ok(match stretch.end() {
            0 => text + "[No output.]",
            length => format!("{text}[Bytes {start} to {end} of {length}.{next}]"),
        })
    }

    async fn read(&self, task: u32, offset: u64) -> Result<Stretch, ToolError> {
        let folder = record::folder(&self.bench.tasks.book().folder, task);
        let stretch = tokio::task::spawn_blocking(move || log::read(&folder, offset)).await.map_err(ToolError::new)?;
        stretch.map_err(|cause| {
            ToolError::new(format!("The log of task {task} cannot be read: {cause}. Go on without it."))
        })
    }
}

/// Where the last `lines` begin, or as many of them as fit.
fn tail(bytes: &[u8], lines: usize, page: usize) -> usize {
    let earliest = bytes.len().saturating_sub(page);
    let last = &bytes[earliest..];
    let before = last.strip_suffix(b"\n").unwrap_or(last).rfind_iter("\n").nth(lines.saturating_sub(1));
    earliest + before.map_or(0, |end| end + 1)
}
