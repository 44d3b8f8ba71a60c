//! One desktop program for each home. A later one knocks or pings, by leaving a file that the first takes away.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::{HomeLock, files};

/// The first may be stopping its Agent, which waits for commands to end.
const PATIENCE: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(20);
const KNOCK: &str = "knock";
const PING: &str = "ping";

/// It is the first for as long as this is kept.
pub struct Instance {
    _lock: HomeLock,
    door: Option<RecommendedWatcher>,
}

impl Instance {
    /// `None` if another is the first.
    pub fn claim(folder: &Path, on_knock: impl Fn() + Clone + Send + 'static) -> io::Result<Option<Self>> {
        files::create_private_dir(folder)?;
        let Some(lock) = HomeLock::try_acquire(&folder.join("lock"))? else { return Ok(None) };
        let (knock, ping) = (folder.join(KNOCK), folder.join(PING));
        let look = move || {
            drop(std::fs::remove_file(&ping));
            drop(std::fs::remove_file(&knock).map(|()| on_knock()));
        };
        let later = look.clone();
        let door = notify::recommended_watcher(move |_| later())
            .and_then(|mut door| door.watch(folder, RecursiveMode::NonRecursive).map(|()| door))
            .inspect_err(|cause| tracing::warn!(%cause, "a second start will not be noticed"));
        look();
        Ok(Some(Self { _lock: lock, door: door.ok() }))
    }

    /// As [`Instance::claim`], and `None` once the first has answered. If that ends instead, this one takes its place.
    pub fn claim_or_knock(folder: &Path, on_knock: impl Fn() + Clone + Send + 'static) -> io::Result<Option<Self>> {
        Self::claim_or_leave(folder, KNOCK, on_knock)
    }

    /// As [`Instance::claim_or_knock`], but the first only answers, and its `on_knock` is not called.
    pub fn claim_or_ping(folder: &Path, on_knock: impl Fn() + Clone + Send + 'static) -> io::Result<Option<Self>> {
        Self::claim_or_leave(folder, PING, on_knock)
    }

    fn claim_or_leave(
        folder: &Path,
        name: &str,
        on_knock: impl Fn() + Clone + Send + 'static,
    ) -> io::Result<Option<Self>> {
        let (file, deadline) = (folder.join(name), Instant::now() + PATIENCE);
        let mut has_left_it = false;
        while Instant::now() < deadline {
            if let Some(first) = Self::claim(folder, on_knock.clone())? {
                return Ok(Some(first));
            }
            if !std::mem::replace(&mut has_left_it, true) {
                std::fs::write(&file, "")?;
            } else if !file.exists() {
                return Ok(None);
            }
            std::thread::sleep(PAUSE);
        }
        drop(std::fs::remove_file(file));
        let message =
            "Work Center is running on this home already, and does not answer. Open it from the tray, or end it.";
        Err(io::Error::new(io::ErrorKind::TimedOut, message))
    }

    /// For when it is about to end. Whoever comes after this waits to take its place.
    pub fn stop_answering(&mut self) {
        self.door = None;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;
    use crate::testing::until;

    #[test]
    fn a_second_start_is_heard_by_the_first_of_its_own_home() {
        let (home, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (knock, knocks) = mpsc::channel();
        let _first = Instance::claim(home.path(), move || knock.send(()).unwrap()).unwrap().unwrap();
        assert!(Instance::claim(home.path(), || ()).unwrap().is_none());
        assert!(Instance::claim_or_knock(other.path(), || ()).unwrap().is_some());
        assert!(Instance::claim_or_ping(home.path(), || ()).unwrap().is_none());
        assert!(knocks.try_recv().is_err());
        for _ in 0..2 {
            assert!(Instance::claim_or_knock(home.path(), || ()).unwrap().is_none());
            knocks.recv_timeout(PATIENCE).unwrap();
        }
    }

    #[test]
    fn a_start_while_the_first_is_ending_takes_its_place() {
        for (name, knocks_heard) in [(KNOCK, 1), (PING, 0)] {
            let home = tempfile::tempdir().unwrap();
            let (folder, (knock, knocks)) = (home.path().to_owned(), mpsc::channel());
            // All that is left of one that is ending.
            let first = HomeLock::try_acquire(&folder.join("lock")).unwrap().unwrap();
            let on_knock = move || knock.send(()).unwrap();
            let second =
                std::thread::spawn(move || Instance::claim_or_leave(&folder, name, on_knock).unwrap().is_some());
            until(name, || home.path().join(name).exists());
            drop(first);
            assert!(second.join().unwrap());
            assert_eq!(knocks.iter().count(), knocks_heard, "{name}");
        }
    }
}
