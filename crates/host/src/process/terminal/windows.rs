//! A terminal is a pseudoconsole, and closing that ends every program that is attached to it.

use std::os::windows::process::CommandExt;
use std::process::Command;

use portable_pty::{CommandBuilder, MasterPty};

const SHELL: &str = "powershell.exe";
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub fn shell() -> (CommandBuilder, String) {
    let mut command = CommandBuilder::new(SHELL);
    command.arg("-NoLogo");
    (command, SHELL.into())
}

/// A pseudoconsole speaks UTF-8 as it is.
pub fn prepare(_: &dyn MasterPty) {}

/// A console has no job in front, so any child of the shell counts.
pub fn is_busy(_: &dyn MasterPty, shell: u32) -> bool {
    crate::process::table::has_child(shell)
}

/// A console program cannot be asked to end from outside its console.
pub fn hang_up(shell: u32) {
    kill(shell);
}

pub fn kill(shell: u32) {
    let arguments = ["/T", "/F", "/PID", &shell.to_string()];
    drop(Command::new("taskkill").args(arguments).creation_flags(CREATE_NO_WINDOW).output());
}

/// They end with the pseudoconsole, which is closed next.
pub fn end_jobs(_: u32) {}
