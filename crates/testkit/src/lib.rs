//! Test support: a scripted model server on loopback, and temporary Git repositories.
#![allow(clippy::unwrap_used, clippy::expect_used, reason = "a panic is how test support fails a test")]

mod answer;
mod events;
mod http;
mod repository;
mod request;
mod server;

pub use answer::Answer;
pub use repository::Repository;
pub use request::Request;
pub use server::ModelServer;
