//! A whole transcript in Markdown.

use work::session::{Post, PostBody, Reply, Session};

use super::telling;
use crate::agent::Agent;
use crate::failure::Failure;

const PAGE: u32 = 500;

pub async fn export(agent: &Agent, session: &Session) -> Result<String, Failure> {
    let title = session.title.as_deref().unwrap_or("Session");
    let mut text = format!("# {title}\n\nSession {} in {}\n", session.id, session.workspace);
    for first in (1..=session.messages).step_by(PAGE as usize) {
        let count = PAGE.min(session.messages + 1 - first);
        text.extend(agent.store.posts(&session.id, Some(first + count), count).await?.iter().map(section));
    }
    Ok(text)
}

fn section(post: &Post) -> String {
    let (head, body) = match &post.body {
        PostBody::User { text, to, quote, attachments } => {
            let quoted = quote.iter().map(|quote| format!("> {}\n\n", quote.text.replace('\n', "\n> ")));
            let files = attachments.iter().map(|file| format!("\n\nAttached: {}", file.name));
            (format!("You, to {}", to.join(", ")), quoted.chain([text.clone()]).chain(files).collect())
        }
        PostBody::Reply(Reply { vp, text, state, .. }) => (vp.clone(), format!("{text}\n\n{}", telling::ending(state))),
        PostBody::Handover { from, to, text } => (format!("{from}, to {to}"), text.clone()),
        PostBody::Item { item, title, vp } => {
            (vp.clone().unwrap_or_else(|| "You".into()), format!("Created the work item {item}: {title}"))
        }
        PostBody::Note { text } => ("Work Center".into(), text.clone()),
    };
    format!("\n## {}. {head} ({})\n\n{}\n", post.number, post.at.format("%Y-%m-%d %H:%M UTC"), body.trim())
}
