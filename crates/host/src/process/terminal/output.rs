//! Between a terminal's programs and whoever shows them. While someone follows, the programs wait for them.

use std::io::{ErrorKind, Read};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use tokio::sync::watch;

use super::Size;
use super::tape::{Piece, Tape};

/// How far output may run ahead of its follower. After Ctrl-C about twice this is still to be shown.
pub(super) const AHEAD: u64 = 16 << 10;
/// A follower that has not asked again for this long is gone, and holds nothing up.
const LEASE: Duration = Duration::from_secs(5);
pub(super) const CHUNK: usize = 16 << 10;

#[derive(Debug)]
pub struct Excerpt {
    pub pieces: Vec<Piece>,
    /// Where to go on from.
    pub cursor: u64,
    /// It does not go on from the cursor that was given, and belongs on an empty screen.
    pub is_restart: bool,
    /// It was written while nobody followed. Whatever it asks of the terminal is no longer waited for.
    pub is_replay: bool,
    /// The shell's exit code, once there is no more output to come.
    pub exit: Option<u32>,
}

pub(super) struct Output {
    state: Mutex<State>,
    room: Condvar,
    changed: watch::Sender<()>,
}

struct State {
    tape: Tape,
    /// How much the furthest follower has been given.
    handed: u64,
    followed_until: Instant,
    is_ending: bool,
    exit: Option<u32>,
}

impl Output {
    /// Whoever opens a terminal is taken to follow it, since a shell may ask questions as it starts.
    pub fn new(size: Size) -> Self {
        let followed_until = Instant::now() + LEASE;
        let state = State { tape: Tape::new(size), handed: 0, followed_until, is_ending: false, exit: None };
        Self { state: Mutex::new(state), room: Condvar::new(), changed: watch::Sender::new(()) }
    }

    /// Blocks until `source` ends.
    pub fn pump(&self, mut source: impl Read) {
        let mut buffer = vec![0; CHUNK];
        loop {
            let length = match source.read(&mut buffer) {
                Err(cause) if cause.kind() == ErrorKind::Interrupted => continue,
                Ok(0) | Err(_) => return,
                Ok(length) => length,
            };
            let mut state = self.state.lock();
            if state.exit.is_some() {
                return;
            }
            state.tape.push(&buffer[..length]);
            self.changed.send_replace(());
            while !state.is_ending
                && state.tape.end() - state.handed >= AHEAD
                && let Some(left) = state.followed_until.checked_duration_since(Instant::now())
            {
                self.room.wait_for(&mut state, left.min(LEASE));
            }
        }
    }

    pub fn resize(&self, size: Size) {
        self.state.lock().tape.resize(size);
    }

    /// A program that prints as it ends must not wait for anyone.
    pub fn release(&self) {
        self.state.lock().is_ending = true;
        self.room.notify_all();
    }

    pub fn finish(&self, code: u32) {
        self.state.lock().exit = Some(code);
        self.changed.send_replace(());
    }

    pub fn exit(&self) -> Option<u32> {
        self.state.lock().exit
    }

    /// What is there now, after `cursor`.
    pub fn read(&self, cursor: Option<u64>) -> Excerpt {
        self.state.lock().excerpt(cursor, true)
    }

    /// As `read`, but waits for something to tell, and paces the programs until the next call.
    pub async fn follow(&self, cursor: Option<u64>, patience: Duration) -> Excerpt {
        let mut changed = self.changed.subscribe();
        let is_silent = |state: &State| cursor == Some(state.tape.end()) && state.exit.is_none();
        let is_replay = {
            let (mut state, now) = (self.state.lock(), Instant::now());
            let was_followed = now < state.followed_until;
            state.followed_until = now + patience + LEASE;
            !was_followed && !is_silent(&state)
        };
        let news = async { while is_silent(&self.state.lock()) && changed.changed().await.is_ok() {} };
        drop(tokio::time::timeout(patience, news).await);
        let mut state = self.state.lock();
        (state.handed, state.followed_until) = (state.tape.end(), Instant::now() + LEASE);
        self.room.notify_all();
        state.excerpt(cursor, is_replay)
    }
}

impl State {
    fn excerpt(&self, cursor: Option<u64>, is_replay: bool) -> Excerpt {
        let known = cursor.filter(|cursor| (self.tape.start()..=self.tape.end()).contains(cursor));
        Excerpt {
            pieces: known.map_or_else(|| self.tape.whole(), |cursor| self.tape.since(cursor)),
            cursor: self.tape.end(),
            is_restart: known.is_none(),
            is_replay: is_replay || known.is_none(),
            exit: self.exit,
        }
    }
}
