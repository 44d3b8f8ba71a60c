//! What the user does to their repository by hand: status, diffs, staging, history, and commands that run hooks.

mod commands;
mod diff;
mod history;
mod hunks;
mod staging;
mod status;

use std::path::Path;

use tokio_util::sync::CancellationToken;

pub use commands::{Command, Operation, Said, Side};
pub use diff::{Between, FilePatch, HunkMove};
pub use history::{Branch, Commit};
pub use status::{Change, Mark, Status, Upstream};

use super::command::Git;
use super::{Layout, Result};
use crate::process::Shell;

/// Reading never takes the index lock, which a Run's own `git` may need at any moment. No name is a pattern.
const PLAINLY: [&str; 2] = ["--no-optional-locks", "--literal-pathspecs"];

/// A checkout. Nothing here runs a hook, except [`Repository::carry_out`].
pub struct Repository<'a> {
    git: Git<'a>,
    layout: Layout,
}

impl<'a> Repository<'a> {
    /// `None` unless `top` is the root of a checkout.
    pub fn at(top: &Path, shell: &'a Shell, abort: &'a CancellationToken) -> Option<Self> {
        Some(Self { git: Git { shell, abort }, layout: Layout::at(top)? })
    }

    fn top(&self) -> &Path {
        &self.layout.top
    }

    async fn run(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        self.git.bytes(self.top(), &[&PLAINLY, arguments].concat(), input, &[0], u64::MAX).await
    }
}

/// The records of output that was asked for with `-z`.
fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|byte| *byte == 0).filter(|record| !record.is_empty())
}
