//! By the standard library.

use std::io;
use std::process::Stdio;

pub use tokio::process::Child as Process;
use tokio::process::Command;

use super::Streams;
pub(in crate::process) use crate::process::family::adopt;
use crate::process::system;

pub fn spawn(mut command: Command, streams: Streams) -> io::Result<Process> {
    let [input, output, errors] = streams.map(|stream| stream.map_or_else(Stdio::null, Stdio::from));
    system::leave_the_terminal(command.stdin(input).stdout(output).stderr(errors).kill_on_drop(true));
    command.spawn()
}
