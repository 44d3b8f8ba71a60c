//! What an item is told of earlier ones.

use api::ItemView;
use minijinja::context;
use work::{Fault, Item, changes};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::turns::prompts;

const RECALLED: usize = 3;
/// More than are recalled, since some may be passed over.
const CONSIDERED: u32 = 8;
/// In bytes.
const RECALLED_SIZE: usize = 1_500;
const RESULT_SIZE: usize = 12_000;

/// For the item that follows it or comes after it.
pub fn result(item: &Item) -> Result<String, Fault> {
    account(item, RESULT_SIZE)
}

/// Done items of the same workspace, the most relevant first. What the user took back is not among them.
pub async fn recall(agent: &Agent, item: &Item) -> Result<Vec<String>, Failure> {
    if !item.contract.memory {
        return Ok(Vec::new());
    }
    let found = agent.store.recall(&item.contract.workspace, &item.contract.goal, CONSIDERED).await?;
    let unlinked = found.iter().filter(|done| item.link.as_ref().is_none_or(|link| link.item != done.id));
    let standing = unlinked.filter(|done| !changes::is_undone(done));
    Ok(standing.take(RECALLED).map(|done| account(done, RECALLED_SIZE)).collect::<Result<_, _>>()?)
}

fn account(item: &Item, bytes: usize) -> Result<String, Fault> {
    prompts::render_within("result.md", &context! { item => ItemView::of(item) }, bytes)
}
