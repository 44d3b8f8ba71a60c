//! From `sysinfo`. Job objects know who started whom, so little is asked here.

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// Start times here are dates, which tell one boot from another by themselves.
pub(in crate::process) fn boot() -> String {
    String::new()
}

pub(in crate::process) fn is_running(pid: i32) -> bool {
    let (pid, Ok(mut system)) = (Pid::from_u32(pid.cast_unsigned()), System::new()) else { return false };
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, ProcessRefreshKind::nothing());
    system.process(pid).is_some()
}

pub(in crate::process) fn has_child(pid: u32) -> bool {
    let Ok(mut system) = System::new() else { return false };
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing());
    system.processes().values().any(|process| process.parent() == Some(Pid::from_u32(pid)))
}
