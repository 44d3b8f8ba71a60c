//! One process owns a home.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

/// Held until it is dropped or the process dies. It never expires, so it outlasts a laptop's sleep.
#[derive(Debug)]
pub struct HomeLock {
    file: File,
}

impl HomeLock {
    /// `None` if someone else holds it. The file is created if need be, and is never removed.
    pub fn try_acquire(path: &Path) -> io::Result<Option<Self>> {
        let file = crate::platform::open_lock(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(cause),
        }
    }
}

impl Drop for HomeLock {
    fn drop(&mut self) {
        // Closing is not enough: a child that is between fork and exec has a copy of the descriptor.
        let _ = self.file.unlock();
    }
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};

    use super::*;
    use crate::testing::{Apart, apart};

    #[test]
    fn a_second_owner_is_refused_until_the_first_lets_go() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let first = HomeLock::try_acquire(&path).unwrap().unwrap();
        assert!(HomeLock::try_acquire(&path).unwrap().is_none());
        drop(first);
        assert!(HomeLock::try_acquire(&path).unwrap().is_some());
    }

    #[test]
    fn death_releases_the_lock_though_a_child_lives_on() {
        if let Some(folder) = apart() {
            let _lock = HomeLock::try_acquire(&folder.join("lock")).unwrap().unwrap();
            let mut child = Command::new("cat").stdout(Stdio::null()).spawn().unwrap();
            std::fs::write(folder.join("held"), "").unwrap();
            child.wait().unwrap();
            return;
        }
        let mut owner = Apart::new();
        let mut process = owner.command.stdin(Stdio::piped()).spawn().unwrap();
        // The child reads this pipe, so it lives until the test ends.
        let _input = process.stdin.take();
        owner.wait_for("held");
        assert!(HomeLock::try_acquire(&owner.path("lock")).unwrap().is_none());
        process.kill().unwrap();
        process.wait().unwrap();
        assert!(HomeLock::try_acquire(&owner.path("lock")).unwrap().is_some());
    }
}
