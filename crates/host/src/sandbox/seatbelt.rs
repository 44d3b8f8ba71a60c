//! The sandbox on macOS. Its profile is tested as text; it has not been run on a Mac.
#![cfg_attr(target_os = "linux", allow(dead_code))]

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::layout::{DEVICES, Layout};

/// Never looked up on the PATH, where a command could put another.
const PROGRAM: &str = "/usr/bin/sandbox-exec";

const OPENING: &str = r#"(version 1)
(allow default)
(deny appleevent-send lsopen signal file-write*)
(allow signal (target same-sandbox))
(allow file-write* (subpath "/dev/fd") (regex #"^/dev/ttys[0-9]+$"))
"#;
const WRITABLE: &str =
    "(allow file-read-data file-write* (subpath @))\n(allow network-outbound (remote unix-socket (subpath @)))\n";
const READ_ONLY: &str = "(deny file-write* (subpath @))\n";
const READABLE: &str = "(allow file-read-data (subpath @))\n";
const DENIED: &str =
    "(deny file-read-data file-write* (subpath @))\n(deny network-outbound (remote unix-socket (subpath @)))\n";
/// Rules go by name, so a denied folder must not be moved out from under its own.
const FIXED: &str = "(deny file-write-unlink (literal @))\n";

#[derive(Debug, Clone, Copy)]
pub(super) struct Kernel {
    is_there: bool,
}

impl Kernel {
    pub fn detect() -> Self {
        Self { is_there: Path::new(PROGRAM).exists() }
    }

    pub fn confines(self) -> bool {
        self.is_there
    }

    pub fn gaps(self, _layout: &Layout) -> Vec<String> {
        vec![if self.is_there {
            "The sandbox for macOS has not been tested on a Mac, and does not shield the keychain.".into()
        } else {
            super::unconfined(&format!("this system has no {PROGRAM}"))
        }]
    }

    pub fn wrapper(self, layout: &Layout) -> Option<(&'static Path, Vec<OsString>)> {
        self.is_there.then(|| (Path::new(PROGRAM), arguments(layout)))
    }

    pub fn enter<T>(self, _layout: &Layout, start: impl FnOnce() -> T) -> io::Result<T> {
        Ok(start())
    }
}

/// For `sandbox-exec`. Paths are passed as parameters, so that none can be read as a rule.
pub(super) fn arguments(layout: &Layout) -> Vec<OsString> {
    let mut rules: Vec<(&Path, &str)> = Vec::new();
    rules.extend(layout.read_only.iter().map(|path| (path.as_path(), READ_ONLY)));
    rules.extend(layout.writable().map(|path| (path.as_path(), WRITABLE)));
    rules.extend(layout.shield.denied.iter().map(|path| (path.as_path(), DENIED)));
    rules.extend(layout.shield.readable.iter().map(|path| (path.as_path(), READABLE)));
    // The last rule that matches decides, so the innermost come last.
    rules.sort_by_key(|(path, _)| path.components().count());
    let above = layout.shield.denied.iter().map(PathBuf::as_path).flat_map(Path::ancestors);
    rules.extend(
        above.filter(|path| layout.writable().any(|folder| path.starts_with(folder))).map(|path| (path, FIXED)),
    );

    let devices = DEVICES.map(|device| format!("(literal \"{device}\")")).join(" ");
    let mut profile = format!("{OPENING}(allow file-write* {devices})\n");
    let mut arguments = Vec::new();
    for (number, (path, rule)) in rules.into_iter().enumerate() {
        profile.push_str(&rule.replace('@', &format!("(param \"P{number}\")")));
        let mut parameter = OsString::from(format!("-DP{number}="));
        parameter.push(path);
        arguments.push(parameter);
    }
    arguments.extend(["-p".into(), profile.into(), "--".into()]);
    arguments
}
