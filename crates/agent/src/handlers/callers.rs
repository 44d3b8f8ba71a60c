//! Requests from a model in another program. What it may do to an item is in `work`; where it may work is here.

use std::sync::Arc;

use api::ProposedItem;
use work::{Command, Isolation, NewItem, Proposal, Refusal, Target};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::ids::new_id;
use crate::items::{Along, template};
use crate::workspaces;

/// Each has a budget of its own, so a model in a loop must not be able to open ever more.
const MOST_OPEN: u32 = 20;

/// Without the user's word on this very item. A push would be made in their name.
fn may_work(agent: &Agent, workspace: &str, target: Target) -> Result<bool, Failure> {
    Ok(agent.config()?.callers.may_start_in(workspace) && !target.is_on_a_forge())
}

pub async fn propose(
    agent: &Arc<Agent>,
    request_id: &str,
    caller: String,
    item: ProposedItem,
) -> Result<String, Failure> {
    let ProposedItem { goal, workspace, title, criteria, target, isolate } = item;
    let (id, workspace) = (new_id(), workspaces::canonical_path(&workspace)?);
    let criteria = template::criteria(agent, criteria)?;
    let proposal = Proposal { criteria, target: target.unwrap_or_default() };
    let may_start = may_work(agent, &workspace, proposal.target)?;
    let (criteria, target) =
        if may_start { (proposal.criteria.clone(), proposal.target) } else { (proposal.worded(), Target::Ask) };
    let new = api::NewItem {
        goal,
        title,
        criteria,
        workspace: Some(workspace),
        target: Some(target),
        isolation: (isolate == Some(true)).then(Isolation::default),
        ..api::NewItem::default()
    };
    let (template, _) = template::fill_in(agent, &id, new, None).await?;
    if may_start {
        template::require_a_model(agent)?;
    }
    let _counting = agent.admitting_callers.lock().await;
    if agent.store.open_of_callers().await? >= MOST_OPEN {
        return Err(Failure::refused(format!(
            "{MOST_OPEN} items from other programs are still open, which is the limit. Wait until some are done, or ask \
             the user to cancel some."
        )));
    }
    let (caller, proposal) = (Some(agent.secrets.redact(&caller)), (!may_start).then_some(proposal));
    agent.create_item(NewItem { caller, proposal, ..NewItem::of(id.clone(), template) }, request_id.into()).await?;
    Ok(id)
}

pub async fn relay(
    agent: &Arc<Agent>,
    request_id: &str,
    item: &str,
    text: &str,
    action: Option<u32>,
) -> Result<String, Failure> {
    let (id, along) = (agent.item_id(item).await?, Along { request_id: Some(request_id.into()), ..Along::default() });
    let item = agent.item(&id).await?;
    let is_theirs = item.caller.is_some();
    if !is_theirs && !may_work(agent, &item.contract.workspace, item.contract.target)? {
        let why =
            "this item is the user's own, and goes to a forge or is in a folder that is not allowed under [callers]";
        return Err(Refusal::ForTheUser { why }.into());
    }
    agent.change_item_along(&id, Command::Relay { text: agent.secrets.redact(text), action }, along).await?;
    Ok(id)
}
