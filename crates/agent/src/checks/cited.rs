//! What has become of the files that Runs cited or changed.

use std::collections::{BTreeSet, HashMap};

use host::Workspace;
use work::evidence::{self, Cited, Finding, Ground, Judgement};
use work::{Command, Fact, Item, outputs};

use crate::failure::Failure;
use crate::spawning::off_thread;
use crate::workspaces::site::Site;

/// Each path as a cited file, or as given if it is no file in the workspace.
pub async fn cite(workspace: &Workspace, paths: Vec<String>) -> Result<Vec<Result<Cited, String>>, Failure> {
    let workspace = workspace.clone();
    let look = move |path: String| {
        let found = workspace.confine(&path).ok().and_then(|real| Some((host::files::digest(&real).ok()?, real)));
        found.map(|(digest, real)| Cited { path: workspace.relative(&real), digest }).ok_or(path)
    };
    off_thread(move || paths.into_iter().map(look).collect()).await
}

/// Records `findings`, and with them what has become of those files.
pub async fn inspect(site: &Site, item: &Item, mut findings: Vec<Finding>) -> Result<(), Failure> {
    let cited = evidence::completed_runs(item).flat_map(|(_, run)| &run.files).map(|file| file.path.clone());
    let paths = Vec::from_iter(BTreeSet::from_iter(cited));
    let now: HashMap<_, _> = paths.iter().zip(cite(&site.workspace, paths.clone()).await?).collect();
    let has_changed = |file: &&Cited| !matches!(now.get(&file.path), Some(Ok(found)) if found.digest == file.digest);
    for (criterion, evidence) in (1..).zip(item.contract.criteria.iter().map(|criterion| &criterion.evidence)) {
        if let Some(Ground::Judgement(judged)) = evidence.as_ref().map(|evidence| &evidence.ground) {
            let changed: Vec<_> = judged.files.iter().filter(has_changed).map(|file| file.path.clone()).collect();
            if changed != judged.changed {
                findings
                    .push(Finding { criterion, ground: Ground::Judgement(Judgement { changed, ..judged.clone() }) });
            }
        }
    }
    let vanished = missing(&site.workspace, item).await?;
    if !findings.is_empty() || vanished != item.vanished {
        let (contract, epoch) = (item.contract.revision, item.epoch);
        site.agent.change_item(&item.id, Command::Inspect { contract, epoch, findings, vanished }).await?;
    }
    Ok(())
}

/// At an Action's claim, records what tells its outputs from the files that it only cites, or has deleted.
pub async fn sort_out(site: &Site, action: u32, checkpoint: Option<&str>, cited: &[Cited]) -> Result<(), Failure> {
    let item = site.item().await?;
    let mut untouched = outputs::unchanged(item.action(action)?, cited);
    untouched.retain(|path| !item.untouched.contains(path));
    if let Some(tree) = checkpoint.filter(|_| !untouched.is_empty()) {
        let unseen = site.checkpoints.lacks(tree, untouched.clone()).await?;
        untouched.retain(|path| !unseen.contains(path));
        if !untouched.is_empty() {
            site.record(Fact::Untouched(untouched)).await?;
        }
    }
    if site.is_canonical {
        let vanished = missing(&site.workspace, &item).await?;
        if vanished != item.vanished {
            site.record(Fact::Vanished(vanished)).await?;
        }
    }
    Ok(())
}

async fn missing(workspace: &Workspace, item: &Item) -> Result<Vec<String>, Failure> {
    let (workspace, paths) = (workspace.clone(), outputs::candidates(item));
    let is_gone = move |path: &String| !workspace.confine(path).is_ok_and(|real| real.is_file());
    off_thread(move || paths.into_iter().filter(is_gone).collect()).await
}
