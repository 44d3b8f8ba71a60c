//! How a program reaches an Agent: in its own process, by the local socket or through `ssh`.

pub mod connect;
pub mod link;
pub mod remote;
pub mod server;
pub mod socket;
