//! What an executor is told before it begins.

use api::ItemView;
use engine::{Entry, Voice};
use host::Workspace;
use minijinja::context;
use tools::Bench;
use work::text::clip;
use work::{Action, Fault, Item, Speaker};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::{attachments, memory, prompts, text};

const INSTRUCTIONS: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];
const MAX_INSTRUCTIONS: usize = 32_000;
const RECENT_MESSAGES: u32 = 40;

pub fn system(action: &Action, persona: &str, bench: &Bench, room: usize) -> Result<String, Fault> {
    let values = context! {
        persona,
        writes => action.writes(),
        workspace => bench.workspace.root().to_string_lossy(),
        platform => std::env::consts::OS,
        shell => bench.shell.program().to_string_lossy(),
        instructions => instructions(&bench.workspace, MAX_INSTRUCTIONS.min(room / 2)),
    };
    prompts::render("executor.md", &values)
}

/// Those of each folder from the repository's root down to the workspace, as (path, text).
fn instructions(workspace: &Workspace, room: usize) -> Vec<(String, String)> {
    let root = workspace.root();
    let depth = root.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
    let in_folder = |folder: &std::path::Path| {
        let entries: Vec<_> = std::fs::read_dir(folder).ok()?.flatten().collect();
        let named = |name| entries.iter().find(|entry| entry.file_name().eq_ignore_ascii_case(name));
        let path = INSTRUCTIONS.iter().find_map(named)?.path();
        let text = text::read(&path).unwrap_or_else(|cause| Some(format!("(It is not shown here, since {cause}.)")))?;
        Some((workspace.relative(&path), text))
    };
    let found: Vec<_> = root.ancestors().take(depth + 1).filter_map(in_folder).collect();
    let share = room / found.len().max(1);
    found.into_iter().rev().map(|(path, text)| (path, clip(text.trim(), share).into())).collect()
}

/// The goal, the criteria and the Action itself are always whole. `room` bounds the rest.
pub async fn write(
    agent: &Agent,
    item: &Item,
    action: &Action,
    workspace: &Workspace,
    room: usize,
) -> Result<Entry, Failure> {
    let shown = attachments::show(&agent.home, &item.id, &item.contract.attachments, room / 2)?;
    let mut said = agent.store.messages(&item.id, None, RECENT_MESSAGES).await?;
    said.retain(|message| message.action.is_none() && message.from != Speaker::Agent);
    let values = context! {
        item => ItemView::of(item),
        number => action.number,
        said,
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
