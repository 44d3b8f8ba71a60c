//! The tools of MCP servers, over stdio and streamable HTTP.

mod connection;
mod declared;
mod pool;
mod remote;
mod result;
mod settings;
mod slot;
mod spec;
#[cfg(test)]
mod tests;
mod tool;
mod variables;

pub use declared::{Declarations, Declared, declared};
pub use pool::{Offer, Pool, Wanted};
pub use settings::Server;
