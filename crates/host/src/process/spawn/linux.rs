//! By `posix_spawn`. The standard library can give a child a session only through `fork`, which copies the Agent's page
//! tables and makes its next write to each page a fault. That cost grows with the Agent's memory.
//!
//! Once `CommandExt::setsid` is stable, `portable.rs` can serve Linux too.

use std::ffi::{CString, OsStr, c_char, c_int, c_short};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::ptr::null_mut;
use std::time::Duration;

use rustix::process::{Pid, PidfdFlags, Signal, WaitOptions, kill_process, pidfd_open, waitpid};
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;
use tokio::process::Command;

use super::Streams;
use crate::process::table::{self, Identity};

/// Between looks at a child, on a kernel that cannot tell of its exit.
const PAUSE: Duration = Duration::from_millis(10);

/// Dropping it kills the process.
pub struct Process {
    pid: Pid,
    /// Readable once it has exited. Linux has had this since 5.3.
    exited: Option<AsyncFd<OwnedFd>>,
    status: Option<ExitStatus>,
}

impl Process {
    pub fn id(&self) -> Option<u32> {
        self.status.is_none().then(|| self.pid.as_raw_pid().cast_unsigned())
    }

    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        if self.status.is_none() {
            let ended = waitpid(Some(self.pid), WaitOptions::NOHANG)?;
            self.status = ended.map(|(_, status)| ExitStatus::from_raw(status.as_raw()));
        }
        Ok(self.status)
    }

    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        loop {
            if let Some(status) = self.try_wait()? {
                return Ok(status);
            }
            match &self.exited {
                Some(exited) => exited.readable().await?.clear_ready(),
                None => tokio::time::sleep(PAUSE).await,
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if matches!(self.try_wait(), Ok(None)) && kill_process(self.pid, Signal::KILL).is_ok() {
            let pid = self.pid;
            // It may be stuck in the kernel. If no thread can be had, a zombie stays until the Agent ends.
            let _ = std::thread::Builder::new().spawn(move || waitpid(Some(pid), WaitOptions::empty()));
        }
    }
}

/// As [`family::adopt`](crate::process::family::adopt).
pub(in crate::process) fn adopt(process: &Process) -> io::Result<Option<Identity>> {
    Ok(table::identify(process.pid.as_raw_pid()))
}

/// The child gets the variables that were set on `command`, and no others.
pub fn spawn(command: Command, streams: Streams) -> io::Result<Process> {
    let command = command.as_std();
    let text = |parts: &[&OsStr]| CString::new(parts.join(OsStr::new("=")).as_bytes());
    let arguments = [command.get_program()].into_iter().chain(command.get_args()).map(|word| text(&[word]));
    let variables = command.get_envs().filter_map(|(name, value)| Some(text(&[name, value?])));
    let folder = command.get_current_dir().map(|folder| text(&[folder.as_os_str()])).transpose()?;
    let (arguments, variables) = (arguments.collect::<Result<Vec<_>, _>>()?, variables.collect::<Result<Vec<_>, _>>()?);
    let pid = posix_spawn(&arguments, &variables, folder.as_ref(), &streams)?;
    Ok(Process { pid, exited: watch(pid), status: None })
}

#[allow(unsafe_code)]
fn watch(pid: Pid) -> Option<AsyncFd<OwnedFd>> {
    let exited = pidfd_open(pid, PidfdFlags::empty()).ok()?;
    // SAFETY: an `OwnedFd` stays open, and the same, for as long as its owner lives.
    unsafe { AsyncFd::register_with_interest(exited, Interest::READABLE) }.ok()
}

/// The first of the `arguments` is the program.
#[allow(unsafe_code)]
fn posix_spawn(
    arguments: &[CString],
    variables: &[CString],
    folder: Option<&CString>,
    streams: &Streams,
) -> io::Result<Pid> {
    const FLAGS: c_int = libc::POSIX_SPAWN_SETSID as c_int | libc::POSIX_SPAWN_SETSIGDEF as c_int;
    let checked = |code: c_int| if code == 0 { Ok(()) } else { Err(io::Error::from_raw_os_error(code)) };
    let list = |texts: &[CString]| -> Vec<*mut c_char> {
        texts.iter().map(|text| text.as_ptr().cast_mut()).chain([null_mut()]).collect()
    };
    let (arguments, variables, mut pid) = (list(arguments), list(variables), 0);
    let (mut actions, mut attributes, mut signals) =
        (MaybeUninit::zeroed(), MaybeUninit::zeroed(), MaybeUninit::zeroed());
    let (actions, attributes, signals) = (actions.as_mut_ptr(), attributes.as_mut_ptr(), signals.as_mut_ptr());
    // SAFETY: each structure is set up before it is used, does not move, and is destroyed once. Both lists end with a
    // null pointer, and their texts and the streams outlive the call.
    unsafe {
        checked(libc::posix_spawn_file_actions_init(actions))?;
        let started = checked(libc::posix_spawnattr_init(attributes)).and_then(|()| {
            for (number, stream) in (0..).zip(streams) {
                checked(match stream {
                    Some(stream) => libc::posix_spawn_file_actions_adddup2(actions, stream.as_raw_fd(), number),
                    None => {
                        libc::posix_spawn_file_actions_addopen(actions, number, c"/dev/null".as_ptr(), libc::O_RDWR, 0)
                    }
                })?;
            }
            if let Some(folder) = folder {
                checked(libc::posix_spawn_file_actions_addchdir_np(actions, folder.as_ptr()))?;
            }
            // Rust ignores SIGPIPE, and a child that inherited that would outlive the end of its pipeline.
            libc::sigemptyset(signals);
            libc::sigaddset(signals, libc::SIGPIPE);
            checked(libc::posix_spawnattr_setsigdefault(attributes, signals))?;
            checked(libc::posix_spawnattr_setflags(attributes, FLAGS as c_short))?;
            checked(libc::posix_spawnp(
                &mut pid,
                arguments[0],
                actions,
                attributes,
                arguments.as_ptr(),
                variables.as_ptr(),
            ))
        });
        libc::posix_spawnattr_destroy(attributes);
        libc::posix_spawn_file_actions_destroy(actions);
        started?;
    }
    Pid::from_raw(pid).ok_or_else(|| io::ErrorKind::NotFound.into())
}
