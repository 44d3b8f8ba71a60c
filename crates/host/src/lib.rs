//! The machine: confined paths, files, processes and the keychain. It knows nothing of models or WorkItems.

pub mod files;
pub mod keychain;
mod lock;
pub mod process;
pub mod sandbox;
mod secrets;
pub mod signal;
#[cfg(test)]
mod testing;
mod workspace;

pub use lock::HomeLock;
pub use secrets::Secrets;
pub use workspace::{PathError, Workspace};
