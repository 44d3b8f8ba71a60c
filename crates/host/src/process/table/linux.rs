//! From `/proc`, whose start times count ticks since boot and so do not move when the clock is set.

use std::fs;

use bstr::ByteSlice;

use super::{Identity, Process, marker_value};

/// Tells this boot from all others.
pub(in crate::process) fn boot() -> String {
    fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default().trim().to_owned()
}

pub(in crate::process) fn identify(pid: i32) -> Option<Identity> {
    status(pid).map(|(process, _)| process.identity)
}

/// All but those that have exited and only wait to be reaped.
pub(in crate::process) fn processes() -> Vec<Process> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let all = entries.filter_map(|entry| status(entry.file_name().to_str()?.parse().ok()?));
    all.filter_map(|(process, alive)| alive.then_some(process)).collect()
}

pub(in crate::process) fn mark(pid: i32) -> Option<String> {
    fs::read(format!("/proc/{pid}/environ")).ok()?.split_str("\0").find_map(marker_value)
}

/// The process, and whether it is alive. The fields are those of proc_pid_stat(5).
fn status(pid: i32) -> Option<(Process, bool)> {
    let line = fs::read(format!("/proc/{pid}/stat")).ok()?;
    // The program's name comes first, and may hold anything, brackets too.
    let fields: Vec<&str> = line.rsplit_once_str(")")?.1.to_str().ok()?.split_whitespace().collect();
    let [state, parent, group, session, ..] = fields[..] else { return None };
    let (threads, started) = (*fields.get(17)?, fields.get(19)?.parse().ok()?);
    let process = Process {
        identity: Identity { pid, started },
        parent: parent.parse().ok()?,
        group: group.parse().ok()?,
        session: session.parse().ok()?,
    };
    // A process whose first thread has exited shows as a zombie while the others run.
    Some((process, !matches!(state, "Z" | "X") || !matches!(threads, "0" | "1")))
}
