//! Starting a program when the user logs in. The system's own list is the only record of it.

#[cfg(not(target_os = "linux"))]
mod portable;
#[cfg(target_os = "linux")]
mod xdg;

/// An entry in that list, which may or may not be there.
#[derive(Debug, Clone)]
pub struct Autostart {
    /// Tells it from other entries, and is fit for a file's name.
    pub id: String,
    /// The program, by its whole path, and its arguments.
    pub command: Vec<String>,
}
