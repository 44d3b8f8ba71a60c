//! What the operating system knows of running processes.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "portable.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

#[cfg(windows)]
pub(super) use system::{boot, has_child, is_running};
#[cfg(unix)]
pub(super) use system::{boot, identify, mark, processes};

/// Within one boot this names one process only, though its id may be used again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Identity {
    pub pid: i32,
    /// In the system's own unit; good only for comparing.
    pub started: u64,
}

#[cfg(unix)]
#[derive(Debug, Clone, Copy)]
pub(super) struct Process {
    pub identity: Identity,
    pub parent: i32,
    pub group: i32,
    pub session: i32,
}

#[cfg(unix)]
pub(super) fn is_running(pid: i32) -> bool {
    processes().iter().any(|process| process.identity.pid == pid)
}

#[cfg(unix)]
fn marker_value(entry: &[u8]) -> Option<String> {
    let value = entry.strip_prefix(super::MARKER.as_bytes())?.strip_prefix(b"=")?;
    Some(String::from_utf8_lossy(value).into_owned())
}
