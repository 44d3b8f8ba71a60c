//! Whole-Agent scenarios: the real `workcenter` program, SQLite, Git and processes, with a scripted model.
//!
//! They start the program that `cargo build --workspace` leaves beside them.
#![cfg_attr(test, allow(clippy::unwrap_used, clippy::expect_used, reason = "a panic is how a scenario fails"))]

#[cfg(test)]
mod scenarios;
#[cfg(test)]
mod support;
