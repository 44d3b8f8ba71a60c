//! The local socket. Only the user can enter its folder, and nothing listens on TCP.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::PathBuf;

use tokio::net::{UnixListener, UnixStream};

use crate::Home;

const NAME: &str = "agent.sock";

/// Only the holder of the home's lock may call this, since it replaces a socket that is there.
pub fn listen(home: &Home) -> io::Result<UnixListener> {
    remove(home);
    let (path, _folder) = address(home)?;
    UnixListener::bind(path)
}

pub async fn connect(home: &Home) -> io::Result<UnixStream> {
    let (path, _folder) = address(home)?;
    UnixStream::connect(path).await
}

pub fn remove(home: &Home) {
    drop(std::fs::remove_file(home.run().join(NAME)));
}

/// A socket's path holds about 100 bytes. Linux can reach a deeper one through its open folder.
fn address(home: &Home) -> io::Result<(PathBuf, Option<File>)> {
    let path = home.run().join(NAME);
    if path.as_os_str().len() < 100 || !cfg!(target_os = "linux") {
        return Ok((path, None));
    }
    let folder = File::open(home.run())?;
    Ok((format!("/proc/self/fd/{}/{NAME}", folder.as_raw_fd()).into(), Some(folder)))
}
