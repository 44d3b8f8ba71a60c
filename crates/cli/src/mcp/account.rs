//! An item as a caller is told of it: what it needs to judge the work, in few tokens.

use api::{CriterionView, ItemSummary, ItemView, Receipt};
use serde_json::{Value, json};
use work::Message;
use work::evidence::Ground;
use work::status::{Cause, Status};
use work::text::clip;

use crate::render::proof::doubt;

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
        "withWarnings": (item.flagged > 0).then_some(item.flagged),
        "attention": item.attention.as_deref().filter(|_| item.status != Status::Draft).map(|text| clip(text, 2_000)),
    }))
}

/// What the caller can do about it now.
pub fn next(item: &ItemView) -> String {
    let summary = &item.summary;
    match (summary.status, summary.need.as_ref().map(|need| &need.cause)) {
        (Status::Done, _) => {
            let apart = format!(" Its changes are not in the folder yet: they wait in {} for the user to apply them.", item.folder);
            let has_doubts = summary.flagged > 0 || !item.assumptions.is_empty();
            let more = [(summary.unapplied, &apart[..]), (has_doubts, " Tell the user of its warnings and assumptions.")];
            more.into_iter().filter(|(applies, _)| *applies).fold("It is done.".into(), |all, (_, words)| all + words)
        }
        (Status::Cancelled, _) => "The user cancelled it.".into(),
        (_, Some(Cause::Proposal)) => "It has not started, since it asks for a pull request or its folder is not among those \
            where other programs may start work ([callers] in Work Center's settings). Give the user its id: they confirm it \
            in Work Center's window or on its command line."
            .into(),
        (Status::Draft, _) => "It is a draft, which only the user can start.".into(),
        (_, Some(Cause::Question { action })) => {
            let with = action.map(|number| format!(" and action {number}")).unwrap_or_default();
            format!(
                "It asks what is in `attention`. Answer a question of fact with reply_to_item{with}. A permission or a change \
                 of goal counts only from the user, who has to give it in Work Center: you cannot pass it on."
            )
        }
        (_, Some(Cause::Idle)) => "Its Coordinator has nothing left to run. Guide it with reply_to_item, or tell the user.".into(),
        (_, Some(_)) => "It needs the user, in Work Center. Tell them what is in `attention`.".into(),
        (Status::Scheduled, None) => "It waits for its time, or for another item.".into(),
        (_, None) => "It is at work. read_item with wait_seconds waits for it.".into(),
    }
}

pub fn whole(item: &ItemView, said: &[Message], receipt: Option<&Receipt>) -> Value {
    let actions = item.actions.iter().skip(item.actions.len().saturating_sub(LATEST_ACTIONS)).map(|action| {
        let summary = action.runs.last().and_then(|run| run.summary.as_deref()).filter(|_| action.question.is_none());
        let (objective, summary) = (clip(&action.brief.objective, 300), summary.map(|text| clip(text, 1_500)));
        without_blanks(
            json!({ "number": action.number, "status": action.status, "objective": objective, "summary": summary }),
        )
    });
    let said = said.iter().filter(|message| item.summary.attention.as_ref() != Some(&message.text));
    let messages =
        said.map(|it| without_blanks(json!({ "from": it.from, "action": it.action, "text": clip(&it.text, 1_500) })));
    let files = receipt.iter().flat_map(|receipt| &receipt.files);
    let more = json!({
        "next": next(item),
        "goal": clip(&item.goal, 4_000),
        "criteria": Vec::from_iter(item.criteria.iter().map(criterion)),
        "deliver": item.delivery.target,
        "pullRequest": item.summary.pull,
        "response": item.response,
        "changedFiles": Vec::from_iter(files.clone().take(MOST_FILES).map(|file| json!({ "path": file.path, "kind": file.kind, "added": file.added, "removed": file.removed }))),
        "moreChangedFiles": files.count().checked_sub(MOST_FILES).filter(|more| *more > 0),
        "assumptions": Vec::from_iter(item.assumptions.iter().map(|it| &it.text)),
        "actions": Vec::from_iter(actions),
        "latestMessages": Vec::from_iter(messages),
        "modelRequests": item.budget.requests,
    });
    let fields = [brief(&item.summary), without_blanks(more)].map(|part| part.as_object().cloned().unwrap_or_default());
    fields.into_iter().flatten().collect()
}

fn criterion(criterion: &CriterionView) -> Value {
    let ground = criterion.evidence.as_ref().map(|evidence| &evidence.ground);
    let ran = if let Some(Ground::Check(check)) = ground { Some(&check.command) } else { None };
    let authors = [(criterion.check.as_ref(), "user"), (criterion.proposed.as_ref(), "caller"), (ran, "executor")];
    let (check, author) = authors.into_iter().find_map(|(check, author)| Some((check?, author))).unzip();
    let proof = ground.map(|ground| match ground {
        Ground::Check(check) => json!({
            "ending": check.ending.to_string(),
            "output": clip(check.output.trim(), 1_000),
        }),
        Ground::Judgement(judgement) => {
            json!({ "note": clip(&judgement.note, 1_000), "files": Vec::from_iter(judgement.files.iter().take(MOST_FILES).map(|file| &file.path)) })
        }
    });
    without_blanks(json!({
        "text": clip(&criterion.text, 1_000),
        "state": criterion.state,
        "basis": criterion.basis,
        "warnings": Vec::from_iter(criterion.flags.iter().map(|flag| doubt(*flag, ground))),
        "check": check,
        "checkBy": author,
        "beforeTheWork": criterion.baseline.as_ref().map(|check| check.ending.to_string()),
        "proof": proof,
    }))
}
