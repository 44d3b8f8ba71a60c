//! What a webview leaves behind. WebKitGTK keeps its network process, which also writes the page's storage, for as long
//! as the program runs, and starts a new one when it needs to. On macOS and Windows the webview ends its own helpers.

/// Ends that process, for when the window has been destroyed. `false` if it is still needed: ask again soon.
#[cfg(not(target_os = "linux"))]
pub fn release() -> bool {
    true
}

/// Ends that process, for when the window has been destroyed. `false` if it is still needed: ask again soon.
#[cfg(target_os = "linux")]
pub fn release() -> bool {
    use rustix::process::{Pid, Signal, kill_process};

    let helpers = linux::children("WebKitNetworkProcess");
    if !linux::children("WebKitWebProcess").is_empty() || helpers.iter().any(|pid| linux::may_hold_drafts(*pid)) {
        return false;
    }
    for pid in helpers.into_iter().filter_map(Pid::from_raw) {
        // It may have ended just now.
        let _ = kill_process(pid, Signal::TERM);
    }
    true
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs;

    /// Those of the main thread, from which WebKit starts its helpers.
    pub fn children(program: &str) -> Vec<i32> {
        let all = fs::read_to_string(format!("/proc/self/task/{}/children", std::process::id())).unwrap_or_default();
        let runs_it = |pid: &i32| fs::read_link(format!("/proc/{pid}/exe")).is_ok_and(|path| path.ends_with(program));
        all.split_whitespace().filter_map(|pid| pid.parse().ok()).filter(runs_it).collect()
    }

    /// It commits the page's storage and closes that file once the page has gone.
    pub fn may_hold_drafts(pid: i32) -> bool {
        let Ok(open) = fs::read_dir(format!("/proc/{pid}/fd")) else { return true };
        let mut paths = open.flatten().filter_map(|file| fs::read_link(file.path()).ok());
        paths.any(|path| path.file_name().is_some_and(|name| name.to_string_lossy().contains("localstorage")))
    }
}
