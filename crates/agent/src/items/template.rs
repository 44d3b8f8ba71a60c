//! Makes a template of what was asked for, whoever asked: the user, a caller, a schedule or a VP.

use work::pull::Route;
use work::{Isolation, Item, NewCriterion, Target, Template};

use crate::agent::Agent;
use crate::attachments::{self, Received};
use crate::failure::Failure;
use crate::{delivery, workspaces};

/// Fills in the defaults, and puts the attachments into the home under `id`.
pub async fn fill_in(
    agent: &Agent,
    id: &str,
    new: api::NewItem,
    linked: Option<&Item>,
) -> Result<(Template, Received), Failure> {
    let folder = new.workspace.filter(|folder| !folder.trim().is_empty());
    let workspace =
        workspaces::canonical_path(&folder.or(linked.map(|item| item.contract.workspace.clone())).unwrap_or_default())?;
    let config = agent.config().unwrap_or_default();
    let (isolation, route) = placement(agent, &workspace, new.target.unwrap_or_default(), new.isolation).await?;
    let received = attachments::receive(&agent.home, id, &new.attachments)?;
    new.setup.iter().try_for_each(|command| require_no_secret(agent, command))?;
    let template = Template {
        goal: agent.secrets.redact(&new.goal),
        title: new.title.map(|title| agent.secrets.redact(&title)),
        criteria: criteria(agent, new.criteria)?,
        workspace,
        target: new.target.unwrap_or_default(),
        custom_delivery: new.custom_delivery.map(|words| agent.secrets.redact(&words)),
        access: new.access.unwrap_or(config.work.access),
        isolation,
        setup: new.setup,
        attachments: received.attachments.clone(),
        terms: config.terms(new.overnight.unwrap_or_default(), &new.limits.unwrap_or_default())?,
        memory: new.memory.unwrap_or(config.work.memory()),
        separate_review: config.work.separate_review,
        unattended: new.unattended.unwrap_or_default(),
        route,
    };
    Ok((template, received))
}

/// A target on a forge has a route there, and always a worktree.
pub async fn placement(
    agent: &Agent,
    workspace: &str,
    target: Target,
    isolation: Option<Isolation>,
) -> Result<(Option<Isolation>, Option<Route>), Failure> {
    if !target.is_on_a_forge() {
        return Ok((isolation, None));
    }
    let base = isolation.and_then(|isolation| isolation.base).filter(|base| !base.trim().is_empty());
    let route = delivery::find_route(agent, workspace, base.as_deref(), false).await?;
    Ok((Some(Isolation { base: Some(route.base.clone()), carry: None }), Some(route)))
}

/// With no secret in them.
pub fn criteria(agent: &Agent, given: Vec<NewCriterion>) -> Result<Vec<NewCriterion>, Failure> {
    given.iter().filter_map(|it| it.check.as_ref()).try_for_each(|command| require_no_secret(agent, command))?;
    let redacted = |it: NewCriterion| NewCriterion { text: it.text.map(|text| agent.secrets.redact(&text)), ..it };
    Ok(given.into_iter().map(redacted).collect())
}

/// Redacting it would break the command.
pub fn require_no_secret(agent: &Agent, command: &str) -> Result<(), Failure> {
    if agent.secrets.redact(command) == command {
        return Ok(());
    }
    Err(Failure::invalid(
        "The command holds a secret, and commands are stored and shown to the model. Have it read a variable instead, \
         and name that in `pass_env` under [workspaces.\"FOLDER\"], or under [commands] for every folder.",
    ))
}

pub fn require_a_model(agent: &Agent) -> Result<(), Failure> {
    let config = agent.config()?;
    let (model, _) = config.coordinator_model()?;
    config.route(&model)?;
    Ok(())
}
