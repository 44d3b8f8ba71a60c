//! What an executor is told before it begins.

use std::path::Path;

use api::ItemView;
use engine::{Entry, Voice};
use host::Workspace;
use minijinja::context;
use work::text::clip;
use work::{Action, Fault, Item, Speaker};

use super::workshop::{Seat, Workshop};
use crate::failure::Failure;
use crate::prompts::instructions_in;
use crate::site::Site;
use crate::{attachments, memory, prompts};

const MAX_INSTRUCTIONS: usize = 32_000;
const RECENT_MESSAGES: u32 = 40;

pub fn system(prompt: &str, workshop: &Workshop, seat: &Seat, persona: &str) -> Result<String, Fault> {
    let (Site { agent, workspace, .. }, room) = (&workshop.site, MAX_INSTRUCTIONS.min(workshop.room / 2));
    let values = context! {
        persona,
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

/// The goal, the criteria and the Action itself are always whole. `room` bounds the rest.
pub async fn write(
    Site { agent, workspace, .. }: &Site,
    item: &Item,
    action: &Action,
    room: usize,
) -> Result<Entry, Failure> {
    let shown = attachments::show(&agent.home, &item.id, &item.contract.attachments, room / 2)?;
    let mut said = agent.store.messages(&item.id, None, RECENT_MESSAGES).await?;
    said.retain(|message| message.action.is_none() && message.from != Speaker::Agent);
    let merged = if action.is_isolated() { work::changes::to_merge(item, action) } else { Vec::new() };
    let values = context! {
        item => ItemView::of(item),
        number => action.number,
        said,
        merged => Vec::from_iter(merged.iter().map(|(number, _)| number)),
        listing => prompts::listing(workspace),
        recalled => memory::recall(agent, item).await?,
    };
    let parts = [
        prompts::render_within("background.md", &values, room / 2)?,
        shown.text,
        prompts::render("brief.md", &values)?,
    ];
    let text = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n");
    Ok(Entry::User { from: Voice::Brief, text: agent.secrets.redact(&text), media: shown.media })
}
