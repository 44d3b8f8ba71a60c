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
            let diff = patches.get(&key).filter(|diff| diff.files.iter().all(|file| file.path == path));
            let before = comment.before == Some(true);
            let shown = diff.and_then(|diff| side(&diff.patch, before)).unwrap_or_default();
            let refuse = || Failure::invalid(not_shown(&path, &shown, before, (line, last)));
            comment.code = Some(quote(&shown, (line, last)).ok_or_else(refuse)?);
        }
        comment.end_line = Some(last).filter(|last| *last > line);
        comment.text = closed(&comment.text);
    }
    comments.sort_by(|one, other| (&one.path, one.line).cmp(&(&other.path, other.line)));
    Ok(prompts::render("review.md", &context! { comments, note => note.as_deref().map(closed) })?)
}

/// A line's number and its text.
type Line<'a> = (u32, &'a str);

/// The lines that a file's patch shows of one side.
fn side(patch: &str, before: bool) -> Option<Vec<Line<'_>>> {
    let (sign, mut number, mut shown) = (if before { '-' } else { '+' }, None::<u32>, Vec::new());
    for line in patch.lines() {
        if line.starts_with("diff --git ") {
            number = None;
        } else if line.starts_with("@@ ") {
            number = line.split(' ').find_map(|range| range.strip_prefix(sign))?.split(',').next()?.parse().ok();
        } else if let Some((now, text)) = number.zip(line.strip_prefix([sign, ' '])) {
            shown.push((now, text));
            number = now.checked_add(1);
        }
    }
    Some(shown)
}

fn are_adjacent(one: &Line<'_>, next: &Line<'_>) -> bool {
    one.0 + 1 == next.0
}

/// The lines of a range, if the first and the last of them are shown.
fn quote(shown: &[Line<'_>], (first, last): (u32, u32)) -> Option<String> {
    let within: Vec<_> = shown.iter().copied().filter(|(number, _)| (first..=last).contains(number)).collect();
    let runs = within.chunk_by(are_adjacent);
    let runs: Vec<_> = runs.map(|run| run.iter().map(|(_, text)| *text).collect::<Vec<_>>().join("\n")).collect();
    ((within.first()?.0, within.last()?.0) == (first, last)).then(|| runs.join("\n…\n"))
}

fn not_shown(path: &str, shown: &[Line<'_>], before: bool, (first, last): (u32, u32)) -> String {
    let missing = if shown.iter().any(|(number, _)| *number == first) { last } else { first };
    let range = |run: &[Line<'_>]| {
        let (from, to) = (run.first()?.0, run.last()?.0);
        Some(if from == to { from.to_string() } else { format!("{from}-{to}") })
    };
    let ranges = Vec::from_iter(shown.chunk_by(are_adjacent).filter_map(range)).join(", ");
    let state = if before { "as it was" } else { "as it now is" };
    if ranges.is_empty() {
        format!("The diff shows no line of {path} {state}. Check the path, and the side that you comment on.")
    } else {
        format!("The diff of {path} does not show line {missing}. Of the file {state}, you can comment on: {ranges}.")
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_names_the_missing_end_and_the_lines_of_that_side() {
        let patch = "--- a/f\n+++ b/f\n@@ -1,2 +1,3 @@\n a\n+b\n c\n@@ -8 +9 @@\n-x\n+y\n";
        let refusal = |before, range| not_shown("f", &side(patch, before).unwrap(), before, range);
        assert!(refusal(false, (2, 5)).ends_with("line 5. Of the file as it now is, you can comment on: 1-3, 9."));
        assert!(refusal(true, (3, 8)).ends_with("line 3. Of the file as it was, you can comment on: 1-2, 8."));
        assert!(not_shown("g", &[], false, (1, 1)).starts_with("The diff shows no line of g"));
        assert_eq!(quote(&side(patch, false).unwrap(), (3, 9)).unwrap(), "c\n…\ny");
    }
}
