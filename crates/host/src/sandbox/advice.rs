//! What a model is told when a command seems to have run into the sandbox.

use super::layout::Layout;

/// As C libraries, Node and sudo word it, in lower case.
const REFUSALS: [&str; 6] =
    ["permission denied", "operation not permitted", "read-only file system", "eacces", "eperm:", "no new privileges"];

pub(super) fn on(output: &str, layout: &Layout) -> Option<String> {
    // SSH words a refused login in the same way.
    let output = output.to_ascii_lowercase().replace("permission denied (publickey", "");
    if !REFUSALS.iter().any(|words| output.contains(words)) {
        return None;
    }
    let folders: Vec<_> = layout.folders.iter().map(|folder| folder.to_string_lossy()).collect();
    let mut note = format!(
        "This may be the sandbox. Commands can write only to {} and the usual package caches{}. Point the tool at one \
         of these if you can. Only the user can allow more: with `writable` under [commands] in config.toml, or with \
         `--access full`.",
        folders.join(", "),
        if layout.read_only.is_some() { ", and in this read Action not to the workspace" } else { "" },
    );
    if output.contains("kill") || output.contains("signal") {
        note.push_str(" A command can signal only what it started itself: end an earlier one with CancelTask.");
    }
    Some(note)
}
