//! The Agent: it joins the rules, the store, the engine and the machine, and answers requests.
//!
//! A program reaches it through a [`Link`], which attaches to the one that is running, hosts one, or goes to
//! another machine's through `ssh`.

mod agent;
mod alerts;
mod attachments;
mod awake;
mod checks;
mod clock;
mod config;
mod connection;
mod coordinator;
mod delivery;
mod demo;
mod failure;
mod handlers;
mod home;
mod ids;
mod items;
mod relief;
mod runner;
mod scheduler;
mod sessions;
mod spawning;
mod text;
mod turns;
mod upkeep;
mod workbench;
mod workshop;
mod workspaces;

pub use config::Remote;
pub use connection::connect::connect;
pub use connection::link::Link;
pub use connection::remote::{Backoff, Starting, Trouble};
pub use home::Home;
pub use host::signal::termination;
pub use text::decode as decode_text;
pub use upkeep::backup::restore;
pub use upkeep::doctor::examine_unopened;
pub use upkeep::log;
