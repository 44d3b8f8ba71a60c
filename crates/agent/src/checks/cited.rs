//! What has become of the files that Runs cited.

use std::collections::{BTreeSet, HashMap};

use host::Workspace;
use work::evidence::{self, Cited, Finding, Ground, Judgement};
use work::{Command, Item};

use crate::failure::{Failure, off_thread};
use crate::site::Site;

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
    let vanished: Vec<_> = paths.iter().filter(|path| matches!(now.get(path), Some(Err(_)))).cloned().collect();
    if !findings.is_empty() || vanished != item.vanished {
        let (contract, epoch) = (item.contract.revision, item.epoch);
        site.agent.change(&item.id, Command::Inspect { contract, epoch, findings, vanished }).await?;
    }
    Ok(())
}
