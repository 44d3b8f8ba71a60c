//! An item as a caller is told of it: what it needs to judge the work, in few tokens.

use api::{CriterionView, ItemSummary, ItemView, Receipt};
use serde_json::{Value, json};
use work::Message;
use work::evidence::Ground;
use work::status::{Cause, Status};
use work::text::clip;

pub const WHILE_THIS_RUNS: &str = "Work Center is not open, so this MCP server does the work for as long as it runs. \
    What is unfinished then goes on when the user opens Work Center.";

const LATEST_ACTIONS: usize = 12;
const MOST_FILES: usize = 100;

fn without_blanks(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty()));
    }
    object
}

pub fn brief(item: &ItemSummary) -> Value {
    without_blanks(json!({
        "id": item.id,
        "title": item.title,
        "status": item.status,
        "folder": item.workspace,
        "verified": format!("{} of {}", item.verified, item.criteria_count),
        "attention": item.attention.as_deref().map(|text| clip(text, 2_000)),
    }))
}

/// What the caller can do about it now.
pub fn next(item: &ItemView) -> String {
    let summary = &item.summary;
    match (summary.status, summary.need.as_ref().map(|need| &need.cause)) {
        (Status::Done, _) if summary.unapplied => {
            format!("It is done. Its changes are in {}, until the user applies them in Work Center.", item.folder)
        }
        (Status::Done, _) => "It is done.".into(),
        (Status::Cancelled, _) => "The user cancelled it.".into(),
        (_, Some(Cause::Proposal)) => {
            "It has not started. Tell the user that it waits in Work Center for them to confirm it.".into()
        }
        (_, Some(Cause::Question { action })) => {
            let with = action.map(|number| format!(", with action {number}")).unwrap_or_default();
            format!(
                "It asks what is in `attention`. If you know, answer through reply_to_item{with}. Otherwise ask the user."
            )
        }
        (_, Some(Cause::Idle)) => {
            "Its Coordinator has nothing left to run. Guide it through reply_to_item, or tell the user.".into()
        }
        (_, Some(_)) => "It needs the user, in Work Center. Tell them what is in `attention`.".into(),
        (Status::Scheduled, None) => "It waits for its time, or for another item.".into(),
        (_, None) => "It is at work. read_item with wait_seconds waits for it.".into(),
    }
}

pub fn whole(item: &ItemView, said: &[Message], receipt: Option<&Receipt>) -> Value {
    let actions = item.actions.iter().skip(item.actions.len().saturating_sub(LATEST_ACTIONS)).map(|action| {
        json!({ "number": action.number, "status": action.status, "objective": clip(&action.brief.objective, 300) })
    });
    let messages = said
        .iter()
        .map(|it| without_blanks(json!({ "from": it.from, "action": it.action, "text": clip(&it.text, 1_500) })));
    let files = receipt.iter().flat_map(|receipt| &receipt.files);
    let more = json!({
        "next": next(item),
        "goal": clip(&item.goal, 4_000),
        "criteria": Vec::from_iter(item.criteria.iter().map(criterion)),
        "delivery": { "target": item.delivery.target, "state": item.delivery.state },
        "pullRequest": item.summary.pull,
        "response": item.response,
        "changedFiles": Vec::from_iter(files.clone().take(MOST_FILES).map(|file| json!({ "path": file.path, "kind": file.kind }))),
        "moreChangedFiles": files.count().checked_sub(MOST_FILES).filter(|more| *more > 0),
        "assumptions": Vec::from_iter(item.assumptions.iter().map(|it| &it.text)),
        "actions": Vec::from_iter(actions),
        "latestMessages": Vec::from_iter(messages),
        "budget": { "requests": item.budget.requests, "tokens": item.budget.tokens },
    });
    let fields = [brief(&item.summary), without_blanks(more)].map(|part| part.as_object().cloned().unwrap_or_default());
    fields.into_iter().flatten().collect()
}

fn criterion(criterion: &CriterionView) -> Value {
    let proof = criterion.evidence.as_ref().map(|evidence| match &evidence.ground {
        Ground::Check(check) => json!({
            "command": check.command,
            "ending": check.ending.to_string(),
            "output": clip(check.output.trim(), 1_000),
            "checkpoint": check.scene.checkpoint,
        }),
        Ground::Judgement(judgement) => {
            json!({ "note": clip(&judgement.note, 1_000), "files": Vec::from_iter(judgement.files.iter().take(MOST_FILES).map(|file| &file.path)) })
        }
    });
    without_blanks(json!({
        "text": clip(&criterion.text, 1_000),
        "state": criterion.state,
        "basis": criterion.basis,
        "flags": criterion.flags,
        "check": criterion.check.as_ref().or(criterion.proposed.as_ref()).filter(|_| proof.is_none()),
        "beforeTheWork": criterion.baseline.as_ref().map(|check| check.ending.to_string()),
        "proof": proof,
    }))
}
