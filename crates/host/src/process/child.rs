//! One child in a session of its own, from its start until its output is in hand.

use std::io;
use std::time::{Duration, Instant};

use tokio::process::Command;
use tokio_util::sync::CancellationToken;

use super::Ending;
use super::capture::Capture;
use super::family::Family;
use super::spawn::{Process, Stream, adopt, spawn};
use super::system::{self, Output};
use super::table::Identity;

pub(super) const CHUNK: usize = 1 << 16;
/// The most that a pipe holds. Whatever follows was written after the child had exited.
const PIPE_CAPACITY: usize = 1 << 20;

pub(super) type Listener = Box<dyn FnMut(&[u8]) + Send>;

pub(super) enum Stderr {
    Merged,
    Discarded,
}

pub(super) struct Child {
    pub identity: Identity,
    process: Process,
    output: Output,
    capture: Capture,
    listener: Option<Listener>,
    /// Something can still write to `output`.
    open: bool,
    /// What to end if the wait is cut short, or dropped.
    family: Option<Family>,
}

pub(super) struct Collected {
    pub ending: Ending,
    pub capture: Capture,
    /// The child exited, but something that it started holds its output.
    pub still_open: bool,
}

impl Child {
    /// `mark` is the value of the marker variable in `command`, if it has one.
    pub fn start(command: Command, input: Option<Stream>, stderr: Stderr, mark: Option<String>) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        let output = Output::new(reader)?;
        let errors = match stderr {
            Stderr::Merged => Some(writer.try_clone()?.into()),
            Stderr::Discarded => None,
        };
        let process = spawn(command, [input, Some(writer.into()), errors])?;
        let pid = process.id().ok_or(io::ErrorKind::NotFound)?.cast_signed();
        // A child that is gone from the table already has no start time, and then matches nothing.
        let identity = adopt(&process)?.unwrap_or(Identity { pid, started: u64::MAX });
        let family = Some(Family::new(mark, vec![identity]));
        Ok(Self { identity, process, output, capture: Capture::default(), listener: None, open: true, family })
    }

    /// `listener` is given all output as it comes.
    pub fn listen(&mut self, listener: Listener) {
        self.listener = Some(listener);
    }

    /// Returns when the child itself exits. A timeout or an abort ends all that it started too.
    pub async fn finish(mut self, timeout: Duration, abort: &CancellationToken) -> io::Result<Collected> {
        let mut buffer = vec![0; CHUNK];
        let mut deadline = std::pin::pin!(tokio::time::sleep(timeout));
        let ending = loop {
            tokio::select! {
                biased;
                status = self.process.wait() => {
                    let status = status?;
                    self.family = None;
                    break system::ending(status);
                }
                () = abort.cancelled() => break Ending::Aborted,
                () = &mut deadline => break Ending::TimedOut,
                read = self.output.read(&mut buffer), if self.open => self.keep(&buffer[..read?]),
            }
        };
        if let Some(family) = self.family.take() {
            // A command that prints while it cleans up must not block on a full pipe.
            let mut ended = std::pin::pin!(family.end());
            loop {
                tokio::select! {
                    biased;
                    _ = &mut ended => break,
                    read = self.output.read(&mut buffer), if self.open => self.keep(&buffer[..read?]),
                }
            }
            self.process.try_wait()?;
        }
        self.drain(&mut buffer).await?;
        Ok(Collected { ending, capture: std::mem::take(&mut self.capture), still_open: self.open })
    }

    fn keep(&mut self, bytes: &[u8]) {
        self.open = !bytes.is_empty();
        self.capture.push(bytes);
        if let Some(listener) = &mut self.listener {
            listener(bytes);
        }
    }

    /// Takes what is in the pipe now.
    async fn drain(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        let (mut taken, exited) = (0, Instant::now());
        while self.open && taken < PIPE_CAPACITY {
            let Some(length) = self.output.read_rest(buffer, exited).await? else { break };
            taken += length;
            self.keep(&buffer[..length]);
        }
        if self.open {
            // A server that was left in the background would die of a closed pipe, or stall on a full one.
            self.output.discard()?;
        }
        Ok(())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if let Some(family) = self.family.take() {
            family.end_now();
        }
    }
}
