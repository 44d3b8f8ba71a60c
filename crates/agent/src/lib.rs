//! The Agent: it joins the rules, the store, the engine and the machine, and answers requests.
//!
//! A program reaches it through a [`Link`], which attaches to the one that is running, hosts one, or goes to
//! another machine's through `ssh`.

mod agent;
mod alerts;
mod attachments;
mod awake;
mod backup;
mod carrying;
mod chains;
mod changes;
mod checkpoints;
mod checks;
mod clock;
mod config;
mod connect;
mod consent;
mod coordinator;
mod delivery;
mod demo;
mod doctor;
mod employer;
mod failure;
mod git_guard;
mod handlers;
mod home;
mod ids;
mod items;
mod journal;
mod keeper;
mod keys;
mod link;
pub mod log;
mod memory;
mod models;
mod prompts;
mod queue;
mod receipt;
mod recovery;
mod remote;
mod retention;
mod runner;
mod scheduler;
mod server;
mod sessions;
mod shift;
mod site;
mod socket;
mod spawning;
mod supervisor;
mod text;
mod tidying;
mod vps;
mod workbench;
mod workshop;
mod workspaces;
mod worktrees;

pub use backup::restore;
pub use config::Remote;
pub use connect::connect;
pub use doctor::examine_unopened;
pub use home::Home;
pub use host::signal::termination;
pub use link::Link;
pub use remote::{Backoff, Starting, Trouble};
pub use text::decode as decode_text;
