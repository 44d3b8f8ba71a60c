//! Runs checks, each between two checkpoints.

use std::collections::{BTreeSet, HashMap};
use std::time::SystemTime;

use engine::Abort;
use host::process::Ending;
use host::suggest;
use work::changes::Paths;
use work::evidence::{Check, CheckEnding, Cited, Finding, Ground, Scene};
use work::{Fact, Item, Refusal};

use super::cite;
use crate::failure::Failure;
use crate::spawning::off_thread;
use crate::workspaces::git_guard::Watch;
use crate::workspaces::site::{Licence, Site};

/// What a shell exits with when it finds no such program.
const NOT_FOUND: i32 = 127;

pub struct Wanted {
    pub criterion: u32,
    pub command: String,
    pub licence: Licence,
}

/// Runs each command once, however many criteria name it. The caller holds the folder's turn to write, and `first` is
/// the checkpoint of the look that it has just taken.
pub async fn run(
    site: &Site,
    first: Option<String>,
    wanted: Vec<Wanted>,
    abort: &Abort,
) -> Result<Vec<Finding>, Failure> {
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let _watch = Watch::begin(site)?;
    let (item, mut now) = (site.item().await?, first.clone());
    let (mut findings, mut done) = (Vec::new(), HashMap::<_, Check>::new());
    for Wanted { criterion, command, licence } in wanted {
        let key = (command, licence);
        let check = if let Some(check) = done.get(&key) {
            check.clone()
        } else {
            let check = steadily(site, &item, &key, now, abort).await?;
            now = check.scene.checkpoint.clone();
            check
        };
        done.insert(key, check.clone());
        findings.push(Finding { criterion, ground: Ground::Check(check) });
    }
    if let Some(tree) = now.filter(|now| site.is_canonical && first.as_ref() != Some(now)) {
        site.record(Fact::Checked(tree)).await?;
    }
    Ok(findings)
}

/// If files change while it runs, that may be the user's editor, so it is run once more.
async fn steadily(
    site: &Site,
    item: &Item,
    (command, licence): &(String, Licence),
    before: Option<String>,
    abort: &Abort,
) -> Result<Check, Failure> {
    let mut check = run_command(site, command, *licence, abort).await?;
    let mut after = site.checkpoint().await?;
    let mut wrote = BTreeSet::from_iter(between(site, before.as_ref(), after.as_ref()).await?);
    if !wrote.is_empty() && check.ending != CheckEnding::TimedOut && !item.needs_baseline {
        check = run_command(site, command, *licence, abort).await?;
        let between_runs = std::mem::replace(&mut after, site.checkpoint().await?);
        wrote.extend(between(site, between_runs.as_ref(), after.as_ref()).await?);
    }
    let scene = Scene { wrote: wrote.into_iter().collect(), ..scene(site, item, command, after).await? };
    Ok(Check { scene, ..check })
}

async fn between(site: &Site, from: Option<&String>, to: Option<&String>) -> Result<Vec<String>, Failure> {
    match from.zip(to) {
        Some((from, to)) => site.checkpoints.changed(from, to).await,
        None => Ok(Vec::new()),
    }
}

async fn scene(site: &Site, item: &Item, command: &str, checkpoint: Option<String>) -> Result<Scene, Failure> {
    let (words, root) = (command.to_owned(), site.workspace.root().to_owned());
    let named = cite(&site.workspace, off_thread(move || suggest::named_files(&words, &root)).await?).await?;
    let named: Vec<Cited> = named.into_iter().flatten().collect();
    if item.needs_baseline {
        return Ok(Scene { checkpoint, named, ..Scene::default() });
    }
    let changed = match &item.origin {
        Some(origin) if site.checkpoints.has(origin) => between(site, Some(origin), checkpoint.as_ref()).await?,
        // An old item is verified again, and its first checkpoint was pruned.
        _ => item.actions.iter().filter(|action| action.has_landed()).flat_map(|it| it.changed().named).collect(),
    };
    // The baseline's digests also cover files that are ignored, or have been deleted.
    let baselines = item.contract.criteria.iter().filter_map(|criterion| criterion.baseline.as_ref());
    let at_first = baselines.filter(|check| check.command == command).flat_map(|check| &check.scene.named);
    let lapsed = at_first.filter(|file| site.is_canonical && !named.contains(file));
    let altered = named.iter().filter(|file| changed.contains(&file.path)).chain(lapsed).map(|file| file.path.clone());
    let altered = altered.collect::<BTreeSet<_>>().into_iter().collect();
    let tests = weakened(site, item, changed).await?;
    let grown = have_only_grown(site, &tests, item.origin.clone().zip(checkpoint.clone())).await?;
    Ok(Scene { checkpoint, altered, tests, grown, named, ..Scene::default() })
}

async fn have_only_grown(site: &Site, tests: &Paths, span: Option<(String, String)>) -> Result<bool, Failure> {
    let are_all_named = !tests.is_empty() && tests.is_whole();
    let (Some((from, to)), paths) = (span.filter(|_| are_all_named), tests.named.clone()) else { return Ok(false) };
    let have_grown = move |all: &host::checkpoint::Checkpoints| {
        Ok(paths.iter().all(|path| {
            let changes = all.changes(&from, &to, Some(path)).unwrap_or_default();
            !suggest::is_test_setting(path) && matches!(&changes[..], [it] if it.added > 0 && it.removed == 0)
        }))
    };
    site.checkpoints.with(have_grown).await
}

/// A new test leaves the others as they are, and nearly all good work adds one.
async fn weakened(site: &Site, item: &Item, changed: Vec<String>) -> Result<Paths, Failure> {
    let mut tests: Vec<_> = changed.into_iter().filter(|path| suggest::is_test_path(path)).collect();
    if let Some(origin) = item.origin.as_ref().filter(|origin| site.checkpoints.has(origin)) {
        let new = BTreeSet::from_iter(site.checkpoints.lacks(origin, tests.clone()).await?);
        tests.retain(|path| !new.contains(path) || suggest::is_test_setting(path));
    }
    let began = item.actions.first().map(|first| SystemTime::from(first.created_at));
    if began.is_some() && host::git::exclusions_changed_at(site.workspace.root()) > began {
        tests.push(".git/info/exclude".into());
    }
    Ok(tests.into_iter().collect())
}

pub async fn run_command(site: &Site, command: &str, licence: Licence, abort: &Abort) -> Result<Check, Failure> {
    let _active = site.agent.activity.begin();
    let shell = site.shell(licence).await;
    let finished = shell.run(command, site.workspace.root(), site.config.work.check_timeout(), abort).await;
    shell.close().await;
    let finished = match finished {
        Ok(finished) => finished,
        Err(cause) => return Ok(Check::new(command, CheckEnding::NotStarted, &cause.to_string(), 0)),
    };
    let ending = match finished.ending {
        Ending::Exited(NOT_FOUND) if lacks_its_program(command, &finished.output) => CheckEnding::NotStarted,
        Ending::Exited(code) => CheckEnding::Exited { code },
        Ending::Signalled(signal) => CheckEnding::Signalled { signal },
        Ending::TimedOut => CheckEnding::TimedOut,
        Ending::Aborted => return Err(Refusal::Late.into()),
    };
    let mut output = site.agent.secrets.redact(&finished.output);
    if finished.ending != Ending::Exited(0) {
        output.extend(shell.sandbox().and_then(|sandbox| sandbox.advice(&output)).map(|note| format!("\n{note}")));
    }
    Ok(Check::new(command, ending, &output, finished.duration.as_millis() as u64))
}

/// A missing script of the workspace may well be the work's fault. A program that is not installed is not.
fn lacks_its_program(command: &str, output: &str) -> bool {
    let mut programs =
        command.split(['&', '|', ';']).filter_map(|part| part.split_whitespace().find(|it| !it.contains('=')));
    programs.any(|program| {
        !program.contains('/')
            && ["command not found", "not found"].iter().any(|words| output.contains(&format!(" {program}: {words}")))
    })
}
