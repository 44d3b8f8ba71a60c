//! A launch agent on macOS, and the user's `Run` key on Windows.

use std::io;

use auto_launch::{AutoLaunch, AutoLaunchBuilder, MacOSLaunchMode, WindowsEnableMode};

use super::Autostart;
use crate::desktop::IDENTIFIER;

impl Autostart {
    pub fn is_on(&self) -> io::Result<bool> {
        self.entry()?.is_enabled().map_err(io::Error::other)
    }

    pub fn set(&self, on: bool) -> io::Result<()> {
        let entry = self.entry()?;
        if on { entry.enable() } else { entry.disable() }.map_err(io::Error::other)
    }

    fn entry(&self) -> io::Result<AutoLaunch> {
        let words: Vec<_> = self.command.iter().map(|word| literal(word)).collect();
        let (program, arguments) = words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        AutoLaunchBuilder::new()
            .set_app_name(&self.id)
            .set_app_path(program)
            .set_args(arguments)
            .set_macos_launch_mode(MacOSLaunchMode::LaunchAgent)
            .set_bundle_identifiers(&[IDENTIFIER])
            .set_windows_enable_mode(WindowsEnableMode::CurrentUser)
            .build()
            .map_err(io::Error::other)
    }
}

/// The library pastes each word as it is, into a command line on Windows and into XML on macOS.
fn literal(word: &str) -> String {
    if cfg!(windows) {
        // A backslash before the closing quote would take its meaning away.
        format!("\"{word}{}\"", if word.ends_with('\\') { "\\" } else { "" })
    } else {
        word.replace('&', "&amp;").replace('<', "&lt;")
    }
}
