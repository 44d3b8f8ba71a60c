//! The system prompt of a seat.

use std::path::Path;

use host::Workspace;
use minijinja::{Value, context};
use work::Fault;
use work::text::clip;

use super::{Seat, Workshop};
use crate::prompts::{self, instructions_in};
use crate::site::Site;

const MAX_INSTRUCTIONS: usize = 32_000;

/// `own` has the values that only this prompt uses.
pub fn system(prompt: &str, workshop: &Workshop, seat: &Seat, own: Value) -> Result<String, Fault> {
    let (Site { agent, workspace, .. }, room) = (&workshop.site, MAX_INSTRUCTIONS.min(workshop.room / 2));
    let values = context! {
        writes => seat.writes,
        confined => seat.bench.shell.sandbox().is_some(),
        workspace => workspace.root().to_string_lossy(),
        is_worktree => workspace.root() != Path::new(&workshop.site.users),
        users => workshop.site.users,
        platform => std::env::consts::OS,
        shell => seat.bench.shell.program().to_string_lossy(),
        skills => workshop.skills.catalogue(),
        standing => instructions_in(agent.home.settings()).map(|(_, text)| clip(text.trim(), room / 2).into_owned()),
        instructions => instructions(workspace, room),
        ..own
    };
    Ok(agent.secrets.redact(&prompts::render(prompt, &values)?))
}

/// Those of each folder from the repository's root down to the workspace, as (path, text).
fn instructions(workspace: &Workspace, room: usize) -> Vec<(String, String)> {
    let root = workspace.root();
    let depth = root.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
    let found: Vec<_> = root.ancestors().take(depth + 1).filter_map(instructions_in).collect();
    let share = room / found.len().max(1);
    found.into_iter().rev().map(|(path, text)| (workspace.relative(&path), clip(text.trim(), share).into())).collect()
}
