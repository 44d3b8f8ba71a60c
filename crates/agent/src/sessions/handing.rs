//! From a Session to a work item: the origin that the Agent stamps, a model's draft, and the card.

use std::sync::Arc;

use work::session::{Command, Origin, Post, PostBody, Session};
use work::text::clip;
use work::{Access, Attachment, NewItem, Proposal, Target};

use super::replier::Replier;
use super::{project, telling};
use crate::agent::Agent;
use crate::attachments;
use crate::failure::Failure;
use crate::ids::new_id;
use crate::items::{memory, template};

/// In bytes: of the recap, and of the messages after it.
const RECAP_SIZE: usize = 3_000;
const MESSAGES_SIZE: usize = 8_800;
const SHORTEST: usize = 300;

pub async fn origin(agent: &Agent, session: &Session, vp: Option<&str>, with_context: bool) -> Result<Origin, Failure> {
    let mut told = Vec::new();
    if with_context {
        let after = session.recap.as_ref().map_or(0, |recap| recap.up_to);
        let mut posts =
            agent.store.posts(&session.id, None, (session.messages - after).min(telling::MOST_MESSAGES)).await?;
        posts.retain(|post| !post.is_under_way());
        told.extend(session.recap.iter().map(|recap| clip(&telling::recapped(recap), RECAP_SIZE).into_owned()));
        // The newest are the likeliest to hold the plan, so they get the most room.
        let tell = |post: &Post, left: usize| telling::fenced(post, (left * 3 / 4).max(SHORTEST), None);
        told.extend(telling::latest(&posts, MESSAGES_SIZE, tell));
    }
    let context = (!told.is_empty()).then(|| agent.secrets.redact(&told.join("\n")));
    let instruction = project(agent, session).await?.map(|project| project.instruction).filter(|it| !it.is_empty());
    let (title, vp) = (session.title.clone(), vp.map(String::from));
    Ok(Origin { session: session.id.clone(), title, vp, context, instruction })
}

/// The item exists whether or not this works, as when the Session has just been deleted.
pub async fn show_card(agent: &Arc<Agent>, item: &str) {
    let Ok(item) = agent.item(item).await else { return };
    let Some(Origin { session, vp, .. }) = item.session.clone() else { return };
    let card = Command::Card { item: item.id.clone(), title: item.title.clone(), vp };
    if let Err(cause) = agent.change_session(&session, card).await {
        tracing::warn!(session, %cause, "an item's card was not added");
    }
}

/// Nothing that a model chose gives the draft a check, a wider access or a forge. Gives the words for the model.
pub async fn propose(
    replier: &Replier,
    goal: String,
    title: Option<String>,
    proposal: Proposal,
) -> Result<String, Failure> {
    let (agent, session, id) = (&replier.agent, replier.session().await?, new_id());
    let proposal = Proposal { criteria: template::criteria(agent, proposal.criteria)?, ..proposal };
    let new = api::NewItem {
        goal,
        title,
        workspace: Some(session.workspace.clone()),
        criteria: proposal.worded(),
        target: Some(Target::Ask),
        access: Some(Access::Workspace),
        ..api::NewItem::default()
    };
    let (mut template, _) = template::fill_in(agent, &id, new, None).await?;
    template.attachments = latest_attachments(agent, &session).await?;
    let copies = attachments::copy(&agent.home, &session.id, &id, &template.attachments)?;
    let stamp = Some(origin(agent, &session, Some(&replier.vp), true).await?);
    agent
        .create_item(
            NewItem { session: stamp, proposal: Some(proposal), ..NewItem::of(id.clone(), template) },
            new_id(),
        )
        .await?;
    copies.keep();
    show_card(agent, &id).await;
    let apart =
        session.worktree.map(|_| " It will not see what is only in this Session's worktree.").unwrap_or_default();
    Ok(format!(
        "Created the draft {id}. It has not started: the user has to confirm its checks, access and delivery first. \
         Later, ReadWorkItem tells how it stands.{apart}"
    ))
}

/// The newest first, as many as an item takes.
async fn latest_attachments(agent: &Agent, session: &Session) -> Result<Vec<Attachment>, Failure> {
    let (mut kept, mut bytes) = (Vec::<Attachment>::new(), 0);
    for post in agent.store.posts(&session.id, None, telling::MOST_MESSAGES).await?.into_iter().rev() {
        let PostBody::User { attachments, .. } = post.body else { continue };
        for file in attachments {
            let fits = kept.len() < Attachment::MAX_COUNT && bytes + file.bytes <= Attachment::MAX_TOTAL_BYTES;
            if fits && kept.iter().all(|newer| newer.name != file.name && newer.id != file.id) {
                bytes += file.bytes;
                kept.push(file);
            }
        }
    }
    Ok(kept)
}

/// For a VP, of an item that came from its own Session.
pub async fn tell_of(replier: &Replier, start: &str) -> Result<String, Failure> {
    let item = replier.agent.find_item(start).await?;
    if item.session.as_ref().is_none_or(|origin| origin.session != replier.id) {
        return Err(Failure::not_found("That item did not come from this Session. Ask the user about it."));
    }
    let need = work::status::need(&item).map(|need| format!("\nIt needs the user: {}", need.text));
    Ok(memory::result(&item)? + &need.unwrap_or_default())
}
