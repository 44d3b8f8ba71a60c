//! What a model was sent for one of a reply's requests. No request is stored: it is derived from the journal again.

use std::path::PathBuf;

use api::{Sent, SentMessage, SentRole, SentTool};
use engine::{Entry, Frame};
use host::files;
use llm::Message;
use store::Owner;

use crate::agent::Agent;
use crate::failure::{Failure, internal};
use crate::turns::journal;

const PAGE: u32 = 200;

fn folder(agent: &Agent, id: &str) -> PathBuf {
    agent.home.item(id).join("frames")
}

/// Gives the digest under which it is kept.
pub fn keep(agent: &Agent, id: &str, frame: &Frame) -> Result<String, Failure> {
    let (json, folder) = (serde_json::to_vec(frame).map_err(internal)?, folder(agent, id));
    let digest = files::digest_bytes(&json);
    if !folder.join(&digest).exists() {
        let written =
            files::create_private_dir(&folder).and_then(|()| files::write_atomically(&folder.join(&digest), &json));
        written.map_err(|cause| agent.home.unusable(&cause))?;
    }
    Ok(digest)
}

pub async fn sent(agent: &Agent, id: &str, (message, window): (u32, u32), step: Option<u64>) -> Result<Sent, Failure> {
    let (mut replies, mut before, mut last) = (Vec::new(), None, None);
    loop {
        let rows = agent.store.journal_of_reply(id, message, before, PAGE).await?;
        let Some(first) = rows.first() else { break };
        (before, last) = (Some(first.number), last.or(rows.last().map(|row| row.number)));
        for row in rows.iter().rev() {
            if let Entry::Reply { reply, .. } = journal::read(row)? {
                replies.insert(0, (row.number, reply.origin));
            }
        }
    }
    let none = || Failure::not_found(format!("Message {message} has no such request."));
    let answer = match step {
        Some(step) => Some(replies.iter().find(|(number, _)| *number == step).ok_or_else(none)?),
        None => replies.last(),
    };
    // A request that failed has no answer, and comes after all that the reply journalled.
    let end = answer.map(|(number, _)| *number).or(last.map(|last| last + 1)).ok_or_else(none)?;
    let conversation = journal::replay(&agent.store, Owner::Session(id), window.into(), Some(end)).await?;
    let json = std::fs::read(folder(agent, id).join(conversation.frame().ok_or_else(none)?));
    let frame: Frame = serde_json::from_slice(&json.map_err(|cause| agent.home.unusable(&cause))?).map_err(internal)?;

    let (tools, messages, estimated_tokens) = frame.request(&conversation);
    let tool = |tool: llm::ToolSpec| SentTool {
        name: tool.name.into(),
        description: tool.description.into(),
        parameters: format!("{:#}", tool.parameters),
    };
    Ok(Sent {
        model: answer.map_or(frame.model, |(_, model)| model.clone()),
        system: frame.system,
        tools: tools.into_iter().map(tool).collect(),
        messages: messages.into_iter().flat_map(shown).collect(),
        estimated_tokens,
        step: answer.map(|(number, _)| *number),
        steps: replies.iter().map(|(number, _)| *number).collect(),
    })
}

fn shown(message: Message) -> Vec<SentMessage> {
    let one = |role, text: String| SentMessage { role, text: text.trim().into() };
    match message {
        Message::User { text, media } => {
            vec![one(
                SentRole::User,
                media.iter().fold(text, |all, it| format!("{all}\n[{}: {}]", it.media_type, it.name)),
            )]
        }
        Message::Assistant(reply) => {
            let with_call = |all, call: &llm::Call| format!("{all}\n[{} {}] {}", call.name, call.id, call.arguments);
            vec![one(SentRole::Assistant, reply.calls().fold(reply.text(), with_call))]
        }
        Message::Results(results) => {
            results.iter().map(|result| one(SentRole::Tool, format!("[{}]\n{}", result.call_id, result.text))).collect()
        }
    }
}
