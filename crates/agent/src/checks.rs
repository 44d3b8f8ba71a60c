//! The Agent's own look at a workspace: running checks, and seeing whether cited files are as they were.

use std::collections::HashMap;

use host::Workspace;
use host::process::Ending;
use work::evidence::{self, Check, CheckEnding, Cited, Finding, Ground, Judgement};
use work::{Command, Item, Occupation, Refusal};

use crate::config::Config;
use crate::failure::{Failure, internal};
use crate::shift::{self, Shift};

/// Runs each command once, however many criteria name it. The caller holds the workspace's turn to write.
pub async fn run(
    shift: &Shift,
    config: &Config,
    workspace: &Workspace,
    commands: Vec<(u32, String)>,
) -> Result<Vec<Finding>, Failure> {
    let mut findings = Vec::new();
    let mut done: HashMap<String, Check> = HashMap::new();
    for (criterion, command) in commands {
        let check = match done.get(&command) {
            Some(check) => check.clone(),
            None => run_one(shift, config, workspace, &command).await?,
        };
        done.insert(command, check.clone());
        findings.push(Finding { criterion, ground: Ground::Check(check) });
    }
    Ok(findings)
}

async fn run_one(shift: &Shift, config: &Config, workspace: &Workspace, command: &str) -> Result<Check, Failure> {
    let shell = shift.agent.shell(config).await;
    let finished = shell.run(command, workspace.root(), config.work.check_timeout(), &shift.abort).await;
    shell.close().await;
    let finished = match finished {
        Ok(finished) => finished,
        Err(cause) => return Ok(Check::new(command, CheckEnding::NotStarted, &cause.to_string(), 0)),
    };
    let ending = match finished.ending {
        Ending::Exited(code) => CheckEnding::Exited { code },
        Ending::Signalled(signal) => CheckEnding::Signalled { signal },
        Ending::TimedOut => CheckEnding::TimedOut,
        Ending::Aborted => return Err(Refusal::Late.into()),
    };
    let output = shift.agent.secrets.redact(&finished.output);
    Ok(Check::new(command, ending, &output, finished.duration.as_millis() as u64))
}

/// The command of each criterion that has one.
pub fn commands(item: &Item) -> Vec<(u32, String)> {
    let numbered = (1..).zip(&item.contract.criteria);
    numbered.filter_map(|(number, criterion)| Some((number, criterion.command(None)?.to_owned()))).collect()
}

pub async fn baseline(shift: &Shift) -> Result<(), Failure> {
    let item = shift.item().await?;
    let (config, workspace) = (shift.agent.config_for(&item)?, shift::workspace(&item)?);
    let _turn = shift.claim(false, Some(&workspace)).await?;
    shift.apply(Command::Attend { duty: shift.duty, occupation: Occupation::Baseline }).await?;
    let findings = run(shift, &config, &workspace, commands(&item)).await?;
    let checks = findings.into_iter().filter_map(|finding| match finding.ground {
        Ground::Check(check) => Some(check),
        Ground::Judgement(_) => None,
    });
    shift.apply(Command::Baseline { duty: shift.duty, checks: checks.collect() }).await.map(drop)
}

/// Each path as a cited file, or as given if it is no file in the workspace.
pub async fn cite(workspace: &Workspace, paths: Vec<String>) -> Result<Vec<Result<Cited, String>>, Failure> {
    let workspace = workspace.clone();
    let look = move |path: String| {
        let found = workspace.confine(&path).ok().and_then(|real| Some((host::files::digest(&real).ok()?, real)));
        found.map(|(digest, real)| Cited { path: workspace.relative(&real), digest }).ok_or(path)
    };
    Ok(tokio::task::spawn_blocking(move || paths.into_iter().map(look).collect()).await.map_err(internal)?)
}

/// Records `findings`, and with them what has become of the files that Runs cited.
pub async fn inspect(shift: &Shift, item: &Item, mut findings: Vec<Finding>) -> Result<(), Failure> {
    let workspace = shift::workspace(item)?;
    let cited = evidence::completed_runs(item).flat_map(|(_, run)| &run.files).map(|file| file.path.clone());
    let paths = Vec::from_iter(std::collections::BTreeSet::from_iter(cited));
    let now: HashMap<_, _> = paths.iter().zip(cite(&workspace, paths.clone()).await?).collect();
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
        shift.apply(Command::Inspect { contract, epoch, findings, vanished }).await?;
    }
    Ok(())
}
