//! What each desktop does in its own way: sleep, starting at login, notifications and the tray.

pub mod autostart;
pub mod awake;
#[cfg(target_os = "linux")]
mod bus;
pub mod instance;
pub mod notifications;
pub mod tray;
pub mod webview;

/// As people read it.
pub const NAME: &str = "Work Center";
/// As in tauri.conf.json.
pub const IDENTIFIER: &str = "app.workcenter.desktop";
