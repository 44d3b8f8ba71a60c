//! The receipt: what was asked, how it was proven, and what changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use api::{ItemView, Receipt};
use minijinja::context;
use work::pull::Round;
use work::{Item, evidence};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::turns::prompts;
use crate::workspaces::changes;

pub async fn write(agent: &Arc<Agent>, item: &Item) -> Result<Receipt, Failure> {
    let view = ItemView::of(item);
    let (files, files_note) = match changes::diff(agent, item, None, None, false).await {
        Err(failure) => (Vec::new(), Some(failure.to_string())),
        Ok(diff) if diff.count > diff.files.len() as u64 => {
            (diff.files, Some(format!("{} changed in all.", diff.count)))
        }
        Ok(diff) if diff.mixed => (diff.files, Some("Edits that others made in between are among these.".into())),
        Ok(diff) => (diff.files, view.footprint.can_redo.then(|| "What the user undid is left out.".into())),
    };
    let stands = |text: &String| item.contract.criteria.iter().any(|criterion| criterion.text == *text);
    let runs = item.actions.iter().flat_map(|action| &action.runs);
    let receipt = Receipt {
        id: view.summary.id,
        title: view.summary.title,
        goal: view.goal,
        requirement: view.requirement,
        assumptions: view.assumptions,
        withdrawn: item.first_criteria.iter().filter(|text| !stands(text)).cloned().collect(),
        undone: view.summary.undone,
        unapplied: view.summary.unapplied,
        status: view.summary.status,
        updated_at: view.summary.updated_at,
        delivery: view.delivery,
        criteria: view.criteria,
        response: view.response,
        files,
        files_note,
        usage: view.budget,
        models: runs.map(|run| run.assignment.model.clone()).collect::<BTreeSet<_>>().into_iter().collect(),
        checkpoint: view.checkpoint,
        markdown: String::new(),
    };
    let summary = evidence::completed_runs(item).last().map(|(_, run)| &run.summary);
    let values = context! { receipt, summary, account => item.account(), rounds => later_rounds(item) };
    Ok(Receipt { markdown: prompts::render("receipt.md", &values)? + "\n", ..receipt })
}

/// As the body of a pull request whose head is `commit`.
pub async fn for_a_pull_request(agent: &Arc<Agent>, item: &Item, commit: &str) -> Result<String, Failure> {
    let (account, issue) = (item.account(), item.pull().and_then(|pull| pull.issue));
    let receipt = write(agent, item).await?;
    Ok(prompts::render("receipt.md", &context! { receipt, commit, account, issue, rounds => later_rounds(item) })?)
}

fn later_rounds(item: &Item) -> &[Round] {
    item.pull().and_then(|pull| pull.rounds.get(1..)).unwrap_or_default()
}
