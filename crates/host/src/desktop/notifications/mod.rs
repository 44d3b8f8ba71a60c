//! The desktop's own notifications. Every call may block.

#[cfg(target_os = "linux")]
mod freedesktop;
#[cfg(not(target_os = "linux"))]
mod portable;

#[cfg(target_os = "linux")]
pub use freedesktop::Notifier;
#[cfg(not(target_os = "linux"))]
pub use portable::Notifier;

/// All of it is plain text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notification {
    /// What it is about. Where the platform allows, it takes the place of an earlier one with this key.
    pub key: String,
    pub title: String,
    pub body: String,
    /// Names a click, on desktops that draw a button for it.
    pub action: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    Clicked {
        key: String,
    },
    /// A notification server has started, so what could not be shown is worth another try.
    Available,
}
