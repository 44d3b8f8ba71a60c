//! What an executor is told before it begins.

use api::ItemView;
use engine::{Entry, Voice};
use minijinja::context;
use work::{Action, Item, Speaker, Topic};

use crate::attachments;
use crate::failure::Failure;
use crate::items::memory;
use crate::turns::prompts;
use crate::workspaces::site::Site;

const RECENT_MESSAGES: u32 = 200;

/// The goal, the criteria and the Action itself are always whole. `room` bounds the rest.
pub async fn write(
    Site { agent, workspace, .. }: &Site,
    item: &Item,
    action: &Action,
    room: usize,
) -> Result<Entry, Failure> {
    let shown = attachments::show(&agent.home, &item.id, &item.contract.attachments, room / 2)?;
    let mut said = work::question::glossed(agent.store.messages(&item.id, None, RECENT_MESSAGES).await?);
    // What was written to this Action is in its inbox. An answer to another may well concern it too.
    said.retain(|message| message.action != Some(action.number));
    said.retain(|message| matches!(message.from, Speaker::User | Speaker::Caller) || message.topic == Topic::Question);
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
