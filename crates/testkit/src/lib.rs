//! Test support: a scripted model server and a real Gitea on loopback, temporary Git repositories, and PDFs.
#![allow(clippy::unwrap_used, clippy::expect_used, reason = "a panic is how test support fails a test")]

mod answer;
mod events;
#[cfg(unix)]
mod gitea;
mod http;
mod pdf;
mod repository;
mod request;
mod server;
mod site;

pub use answer::Answer;
#[cfg(unix)]
pub use gitea::{Gitea, Hosted};
pub use http::Incoming;
pub use pdf::pdf;
pub use repository::Repository;
pub use request::Request;
pub use server::ModelServer;
pub use site::{Outgoing, Site};
