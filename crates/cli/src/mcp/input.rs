//! A limit on the length of a message, which `rmcp` would otherwise gather without end.

use std::io;

use futures_util::StreamExt;
use tokio::io::AsyncRead;
use tokio_util::bytes::Bytes;
use tokio_util::codec::{FramedRead, LinesCodec};
use tokio_util::io::StreamReader;

use crate::terminal;

const LONGEST_MESSAGE: usize = 4 * 1024 * 1024;

pub fn bounded(input: impl AsyncRead + Send + Unpin) -> impl AsyncRead + Send + Unpin {
    let lines = FramedRead::new(input, LinesCodec::new_with_max_length(LONGEST_MESSAGE));
    StreamReader::new(lines.map(|line| {
        line.map(|line| Bytes::from(line + "\n")).map_err(|cause| {
            terminal::say(format!("A message was refused ({cause}). Each is one line of UTF-8, of at most 4 MiB."));
            io::Error::other(cause)
        })
    }))
}
