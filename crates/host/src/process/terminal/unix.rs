//! A terminal's shell leads a session, and each of its jobs is a group in that.

use std::collections::HashSet;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use portable_pty::{CommandBuilder, MasterPty};
use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::process::table;

/// Each signal, and how long it is given. An editor needs a moment to keep its text.
const STEPS: [(Signal, Duration); 3] = [
    (Signal::HUP, Duration::from_millis(500)),
    (Signal::TERM, Duration::from_secs(1)),
    (Signal::KILL, Duration::from_secs(2)),
];
const PAUSE: Duration = Duration::from_millis(20);

/// As each system's own terminals start it: a login shell on macOS alone.
pub fn shell() -> (CommandBuilder, String) {
    let login = CommandBuilder::new_default_prog();
    let program = login.get_shell();
    (if cfg!(target_os = "macos") { login } else { CommandBuilder::new(&program) }, program)
}

/// Or Backspace would take one byte of a character, in programs that leave editing to the terminal.
pub fn prepare(master: &dyn MasterPty) {
    let flags = OFlags::RDONLY | OFlags::NOCTTY | OFlags::CLOEXEC;
    if let Some(tty) = master.tty_name().and_then(|name| rustix::fs::open(name, flags, Mode::empty()).ok()) {
        drop(Command::new("/bin/stty").arg("iutf8").env_clear().stdin(tty).stderr(Stdio::null()).status());
    }
}

pub fn is_busy(master: &dyn MasterPty, shell: u32) -> bool {
    master.process_group_leader().is_some_and(|leader| leader.cast_unsigned() != shell)
}

pub fn hang_up(shell: u32) {
    signal(shell.cast_signed(), Signal::HUP);
}

pub fn kill(shell: u32) {
    signal(shell.cast_signed(), Signal::KILL);
}

/// Blocks. What has left for a session of its own, as `tmux` does, is meant to stay.
pub fn end_jobs(shell: u32) {
    let groups = || -> HashSet<i32> {
        table::processes().iter().filter(|it| it.session == shell.cast_signed()).map(|it| it.group).collect()
    };
    for (step, patience) in STEPS {
        let (deadline, mut told) = (Instant::now() + patience, HashSet::new());
        while Instant::now() < deadline {
            let left = groups();
            if left.is_empty() {
                return;
            }
            left.into_iter().filter(|group| told.insert(*group)).for_each(|group| signal(group, step));
            std::thread::sleep(PAUSE);
        }
    }
    tracing::warn!("some processes of a terminal could not be ended");
}

fn signal(group: i32, signal: Signal) {
    // To `kill`, group 1 means every process. A failure means that the group is gone or not ours to end.
    if let Some(group) = Pid::from_raw(group).filter(|_| group > 1) {
        // A stopped job acts on a signal only once it runs.
        let _ = kill_process_group(group, signal).and_then(|()| kill_process_group(group, Signal::CONT));
    }
}
