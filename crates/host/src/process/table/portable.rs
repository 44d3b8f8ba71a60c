//! From `sysinfo`, where there is no `/proc`.

use std::os::unix::ffi::OsStrExt;

use rustix::process::getpgid;
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use super::{Identity, Process, marker_value};

/// Start times here are dates, which tell one boot from another by themselves.
pub(in crate::process) fn boot() -> String {
    String::new()
}

pub(in crate::process) fn identify(pid: i32) -> Option<Identity> {
    look_at(pid, ProcessRefreshKind::nothing(), |process| Some(Identity { pid, started: process.start_time() }))
}

/// All but those that have exited and only wait to be reaped.
pub(in crate::process) fn processes() -> Vec<Process> {
    let Ok(mut system) = System::new() else { return Vec::new() };
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing().without_tasks());
    let alive = system.processes().values().filter(|process| process.status() != ProcessStatus::Zombie);
    alive.filter_map(describe).collect()
}

pub(in crate::process) fn mark(pid: i32) -> Option<String> {
    look_at(pid, ProcessRefreshKind::nothing().with_environ(UpdateKind::Always), |process| {
        process.environ().iter().find_map(|entry| marker_value(entry.as_bytes()))
    })
}

fn describe(process: &sysinfo::Process) -> Option<Process> {
    let pid = rustix::process::Pid::from_raw(process.pid().as_u32().cast_signed())?;
    let parent = process.parent()?.as_u32().cast_signed();
    // The kernel's own processes have session and group 0, which `getpgid` cannot express.
    let session = process.session_id().map(|id| id.as_u32().cast_signed()).filter(|id| *id > 0)?;
    Some(Process {
        identity: Identity { pid: pid.as_raw_pid(), started: process.start_time() },
        parent,
        group: getpgid(Some(pid)).ok()?.as_raw_pid(),
        session,
    })
}

fn look_at<T>(pid: i32, facts: ProcessRefreshKind, read: impl FnOnce(&sysinfo::Process) -> Option<T>) -> Option<T> {
    let (pid, mut system) = (Pid::from_u32(pid.cast_unsigned()), System::new().ok()?);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, facts.without_tasks());
    read(system.process(pid)?)
}
