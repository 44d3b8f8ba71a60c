//! A named pipe. It has a new name at each start, so that nobody can take that first, and a file in the folder tells it.

use std::io;
use std::os::windows::io::AsHandle;
use std::path::Path;

use interprocess::os::windows::named_pipe::PipeListenerOptions;
use interprocess::os::windows::named_pipe::pipe_mode::Bytes;
use interprocess::os::windows::named_pipe::tokio::{DuplexPipeStream, PipeListener};
use interprocess::os::windows::security_descriptor::SecurityDescriptor;
use widestring::U16CString;

use crate::files;
use crate::platform::win32;

pub(super) const NAME: &str = "agent.pipe";
const BUFFER_BYTES: u32 = 1 << 16;

pub type Stream = DuplexPipeStream<Bytes>;

pub struct Listener(PipeListener<Bytes, Bytes>);

impl Listener {
    /// Replaces a pipe that the folder names.
    pub fn bind(folder: &Path) -> io::Result<Self> {
        let (name, user) = (format!(r"\\.\pipe\workcenter-{}", uuid::Uuid::new_v4()), win32::user()?);
        let access = U16CString::from_str_truncate(format!("O:{user}D:P(A;;GA;;;{user})"));
        let listener = PipeListenerOptions::new()
            .path(name.as_str())
            .security_descriptor(Some(SecurityDescriptor::deserialize(&access)?))
            .accept_remote(false)
            .input_buffer_size_hint(BUFFER_BYTES)
            .output_buffer_size_hint(BUFFER_BYTES)
            .create_tokio_duplex()?;
        files::write_atomically(&folder.join(NAME), name.as_bytes())?;
        Ok(Self(listener))
    }

    pub async fn accept(&self) -> io::Result<Stream> {
        self.0.accept().await
    }
}

pub async fn connect(folder: &Path) -> io::Result<Stream> {
    let stream = Stream::connect_by_path(std::fs::read_to_string(folder.join(NAME))?).await?;
    // After a crash, another user could make a pipe of the name that was left.
    if win32::is_the_users(stream.as_handle())? { Ok(stream) } else { Err(io::ErrorKind::PermissionDenied.into()) }
}

/// The process at the other end.
pub fn peer(stream: &Stream) -> Option<i32> {
    stream.peer_process_id().ok().map(u32::cast_signed)
}
