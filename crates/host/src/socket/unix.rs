//! A socket in the folder.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use tokio::net::{UnixListener, UnixStream};

pub(super) const NAME: &str = "agent.sock";

pub type Stream = UnixStream;

pub struct Listener(UnixListener);

impl Listener {
    /// Replaces a socket that is there.
    pub fn bind(folder: &Path) -> io::Result<Self> {
        super::remove(folder);
        let (path, _folder) = address(folder)?;
        UnixListener::bind(path).map(Self)
    }

    pub async fn accept(&self) -> io::Result<Stream> {
        Ok(self.0.accept().await?.0)
    }
}

pub async fn connect(folder: &Path) -> io::Result<Stream> {
    let (path, _folder) = address(folder)?;
    UnixStream::connect(path).await
}

/// The process at the other end.
pub fn peer(stream: &Stream) -> Option<i32> {
    stream.peer_cred().ok()?.pid()
}

/// A socket's path holds about 100 bytes. Linux can reach a deeper one through its open folder.
fn address(folder: &Path) -> io::Result<(PathBuf, Option<File>)> {
    let path = folder.join(NAME);
    if path.as_os_str().len() < 100 || !cfg!(target_os = "linux") {
        return Ok((path, None));
    }
    let folder = File::open(folder)?;
    Ok((format!("/proc/self/fd/{}/{NAME}", folder.as_raw_fd()).into(), Some(folder)))
}
