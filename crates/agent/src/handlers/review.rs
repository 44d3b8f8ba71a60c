//! Sends comments on an item's diff as one message or, once the item is closed, as the goal of a follow-up.

use std::collections::HashMap;
use std::sync::Arc;

use api::workbench::review::ReviewComment;
use api::{Change, ErrorCode, NewItem, Upload};
use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::context;
use work::{Isolation, Item, NewCriterion};

use super::{changes, creating};
use crate::agent::Agent;
use crate::failure::Failure;
use crate::turns::prompts;

const MOST_COMMENTS: usize = 200;
/// In bytes. The Coordinator's report holds no more of a message, so a longer review is attached too.
const READ_WHOLE: usize = 16_000;

/// Gives the id of the item that was written to.
pub async fn send(
    agent: &Arc<Agent>,
    request_id: &str,
    item: &str,
    comments: Vec<ReviewComment>,
    note: Option<String>,
) -> Result<String, Failure> {
    let item = agent.find_item(item).await?;
    let text = agent.secrets.redact(&compose(agent, &item, comments, note).await?);
    let whole = Upload { name: "review.md".into(), base64: BASE64_STANDARD.encode(&text) };
    let attachments = Vec::from_iter((text.len() > READ_WHOLE).then_some(whole));
    if !item.is_closed() {
        let attachments = Some(attachments.clone());
        let reply = Change::Reply { text: text.clone(), action: None, generation: None, attachments };
        match changes::change(agent, request_id, &item.id, None, reply).await {
            Err(Failure::Request(error)) if error.code == ErrorCode::Closed => {}
            sent => return sent,
        }
    }
    creating::create(agent, request_id, follow_up(&*agent.item(&item.id).await?, text, attachments)).await
}

/// It works where and as the item did, and must keep the user's checks passing.
fn follow_up(item: &Item, goal: String, attachments: Vec<Upload>) -> NewItem {
    let contract = &item.contract;
    let checks = contract.criteria.iter().filter(|criterion| criterion.check.is_some());
    // As with suggested checks, these say nothing of the new goal, which so stays a criterion.
    let kept = |old: &work::Criterion| NewCriterion {
        text: Some(old.text.clone()),
        check: old.check.clone(),
        suggested: Some(true),
    };
    let title = item.title.strip_prefix("Review: ").unwrap_or(&item.title);
    NewItem {
        goal,
        title: Some(format!("Review: {title}")),
        criteria: checks.map(kept).collect(),
        access: Some(contract.access),
        isolation: contract.isolation.as_ref().map(|_| Isolation { base: None, carry: item.apart().map(|_| true) }),
        setup: contract.setup.clone(),
        attachments,
        memory: Some(contract.memory),
        follows: Some(item.id.clone()),
        ..NewItem::default()
    }
}

async fn compose(
    agent: &Arc<Agent>,
    item: &Item,
    mut comments: Vec<ReviewComment>,
    note: Option<String>,
) -> Result<String, Failure> {
    if !(1..=MOST_COMMENTS).contains(&comments.len()) {
        return Err(Failure::invalid(format!("A review has 1 to {MOST_COMMENTS} comments. Send more in parts.")));
    }
    let mut patches = HashMap::new();
    for comment in &mut comments {
        let ReviewComment { path, line, action, .. } = comment.clone();
        let last = comment.end_line.unwrap_or(line);
        if line == 0 || last < line {
            return Err(Failure::invalid(format!("The lines of a comment on {path} count from 1, and upwards.")));
        } else if comment.text.trim().is_empty() {
            return Err(Failure::invalid(format!(
                "The comment on {path}, line {line}, is empty. Write it or drop it."
            )));
        }
        action.map(|number| item.action(number)).transpose()?;
        if comment.code.is_none() {
            let key = (action, path.clone());
            if !patches.contains_key(&key) {
                patches.insert(
                    key.clone(),
                    crate::workspaces::changes::diff(agent, item, action, Some(path.clone()), true).await?,
                );
            }
            let code = patches.get(&key).filter(|diff| diff.files.iter().all(|file| file.path == path));
            let code = code.and_then(|diff| quote(&diff.patch, comment.before == Some(true), (line, last)));
            comment.code = Some(code.ok_or_else(|| {
                Failure::invalid(format!("The diff of {path} does not show line {line}, or the end of its range."))
            })?);
        }
        comment.end_line = Some(last).filter(|last| *last > line);
        comment.text = closed(&comment.text);
    }
    comments.sort_by(|one, other| (&one.path, one.line).cmp(&(&other.path, other.line)));
    Ok(prompts::render("review.md", &context! { comments, note => note.as_deref().map(closed) })?)
}

/// The lines of one side of a file's patch, if it shows the first and the last of them.
fn quote(patch: &str, before: bool, (first, last): (u32, u32)) -> Option<String> {
    let (sign, mut number, mut shown) = (if before { '-' } else { '+' }, None::<u32>, Vec::new());
    for line in patch.lines() {
        if line.starts_with("diff --git ") {
            number = None;
        } else if line.starts_with("@@ ") {
            number = line.split(' ').find_map(|range| range.strip_prefix(sign))?.split(',').next()?.parse().ok();
        } else if let Some((now, text)) = number.zip(line.strip_prefix([sign, ' '])) {
            shown.extend((first..=last).contains(&now).then_some((now, text)));
            number = now.checked_add(1);
        }
    }
    let runs = shown.chunk_by(|one, next| one.0 + 1 == next.0);
    let runs: Vec<_> = runs.map(|run| run.iter().map(|(_, text)| *text).collect::<Vec<_>>().join("\n")).collect();
    ((shown.first()?.0, shown.last()?.0) == (first, last)).then(|| runs.join("\n…\n"))
}

/// A fence that the user left open would take in the comments after theirs.
fn closed(text: &str) -> String {
    let (text, mut open) = (text.trim().replace("\r\n", "\n"), None::<String>);
    for line in text.lines().map(str::trim) {
        let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'));
        let fence: String = line.chars().take_while(|letter| Some(*letter) == mark).collect();
        open = match open {
            Some(first) if line == fence && fence.starts_with(&first) => None,
            None if fence.len() >= 3 && !line[fence.len()..].contains('`') => Some(fence),
            still => still,
        };
    }
    open.map_or_else(|| text.clone(), |fence| format!("{text}\n{fence}"))
}
