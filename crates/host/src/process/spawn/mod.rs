//! Starting a command in a session of its own, and waiting for it. Both sides offer the same functions.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;

#[cfg(unix)]
pub(super) use std::os::fd::OwnedFd as Stream;
#[cfg(windows)]
pub(super) use std::os::windows::io::OwnedHandle as Stream;

#[cfg(target_os = "linux")]
pub(super) use linux::{Process, adopt, spawn};
#[cfg(not(target_os = "linux"))]
pub(super) use portable::{Process, adopt, spawn};

/// Standard input, output and error. One that is `None` is the null device.
pub(super) type Streams = [Option<Stream>; 3];
