//! The machine: confined paths, files, processes, Git, checkpoints and the keychain.
//! It knows nothing of models or WorkItems.

pub mod browse;
pub mod checkpoint;
pub mod clock;
pub mod desktop;
pub mod drafts;
pub mod files;
pub mod git;
pub mod keychain;
pub mod keys;
mod lock;
mod markers;
mod platform;
pub mod process;
pub mod sandbox;
mod secrets;
pub mod signal;
pub mod socket;
pub mod suggest;
#[cfg(test)]
mod testing;
mod workspace;

pub use lock::HomeLock;
pub use secrets::Secrets;
pub use workspace::{PathError, Workspace};
