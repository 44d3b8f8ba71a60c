//! The operations that change nothing.

use std::path::Path;

use api::Response;
use api::workbench::git::{
    GitBranch, GitBranches, GitChange, GitChanges, GitCommit, GitDiff, GitLog, GitLogEntry, GitMark, GitOp,
    GitOperation, GitSetup, GitSetupFile, GitStatus, GitUpstream,
};
use host::git::GitError;
use host::git::repository::{Between, Branch, Change, Commit, Mark, Operation, Repository, Upstream};
use work::Time;

use super::{Checkout, discards, require_inside};
use crate::failure::Failure;
use crate::spawning::off_thread;

const MOST_FILES: usize = 5_000;
const COMMITS: u32 = 50;
const MOST_COMMITS: u32 = 1_000;
const LARGEST_SHOWN: u64 = 64 << 10;

pub async fn answer(checkout: &Checkout<'_>, repository: &Repository<'_>, op: GitOp) -> Result<Response, Failure> {
    if let GitOp::Diff { path, .. } = &op {
        require_inside(path)?;
    }
    read(checkout, repository, op).await.map_err(|cause| checkout.failure(cause))
}

async fn read(checkout: &Checkout<'_>, repository: &Repository<'_>, op: GitOp) -> Result<Response, GitError> {
    Ok(match op {
        GitOp::Diff { path, staged, commit } => {
            let uncommitted = if staged == Some(true) { Between::HeadAndIndex } else { Between::IndexAndFiles };
            let patch = repository.diff(&path, commit.as_deref().map_or(uncommitted, Between::Commit)).await?;
            Response::GitDiff(GitDiff { patch: patch.text(), hunks: patch.hunk_ids(), truncated: patch.truncated })
        }
        GitOp::Log { skip, limit } => {
            let limit = limit.unwrap_or(COMMITS).clamp(1, MOST_COMMITS);
            let found = repository.log(skip.unwrap_or_default(), limit + 1).await?;
            let more = found.len() > limit as usize;
            Response::GitLog(GitLog { commits: found.into_iter().take(limit as usize).map(entry).collect(), more })
        }
        GitOp::Show { commit } => {
            let (commit, changed) = repository.show(&commit).await?;
            Response::GitCommit(GitCommit {
                body: commit.body.clone(),
                entry: entry(commit),
                changes: changes(&changed),
            })
        }
        GitOp::Branches => {
            let branch = |Branch { name, is_remote, is_current, upstream }| GitBranch {
                name,
                remote: is_remote,
                current: is_current,
                upstream,
            };
            let branches = repository.branches().await?.into_iter().map(branch).collect();
            Response::GitBranches(GitBranches { branches, remotes: repository.remotes().await? })
        }
        _ => Response::GitStatus(Box::new(status(checkout, repository).await?)),
    })
}

async fn status(checkout: &Checkout<'_>, repository: &Repository<'_>) -> Result<GitStatus, GitError> {
    let busy = checkout.agent.git.is_taken(checkout.root());
    let status = repository.status().await?;
    let upstream = |Upstream { name, distance }| {
        let (ahead, behind) = distance.unwrap_or_default();
        GitUpstream { name, ahead, behind, gone: distance.is_none() }
    };
    let operation = repository.operation().await?.map(|operation| match operation {
        Operation::Merge => GitOperation::Merge,
        Operation::Rebase => GitOperation::Rebase,
        Operation::CherryPick => GitOperation::CherryPick,
        Operation::Revert => GitOperation::Revert,
        Operation::Am => GitOperation::Am,
    });
    Ok(GitStatus {
        branch: status.branch,
        commit: status.commit,
        upstream: status.upstream.map(upstream),
        operation,
        conflicts: changes(&status.conflicts),
        staged: changes(&status.staged),
        unstaged: changes(&status.unstaged),
        discards: discards::listed(checkout),
        busy,
    })
}

fn changes(all: &[Change]) -> GitChanges {
    let shown = |change: &Change| {
        let mark = match change.mark {
            Mark::Added => GitMark::Added,
            Mark::Changed => GitMark::Changed,
            Mark::Deleted => GitMark::Deleted,
            Mark::Renamed => GitMark::Renamed,
            Mark::Untracked => GitMark::Untracked,
            Mark::Conflicted => GitMark::Conflicted,
        };
        GitChange { path: change.name(), from: change.from.as_ref().map(ToString::to_string), mark }
    };
    GitChanges { files: all.iter().take(MOST_FILES).map(shown).collect(), count: all.len() as u64 }
}

fn entry(Commit { id, author, seconds, refs, subject, .. }: Commit) -> GitLogEntry {
    GitLogEntry { id, subject, author, at: Time::from_timestamp(seconds, 0).unwrap_or_default(), refs }
}

pub async fn setup(checkout: &Checkout<'_>) -> Result<GitSetup, Failure> {
    let (root, secrets) = (checkout.root().to_owned(), checkout.agent.secrets.clone());
    off_thread(move || {
        // First, so that a change while the files are read is not accepted unseen.
        let digest = host::git::guarded_digest(&root).unwrap_or_default();
        let shown = |path: &Path| {
            let metadata = path.metadata().ok().filter(|it| it.is_file())?;
            let text = (metadata.len() <= LARGEST_SHOWN).then(|| std::fs::read_to_string(path).ok()).flatten();
            Some(GitSetupFile {
                path: path.strip_prefix(&root).unwrap_or(path).to_string_lossy().into(),
                at: metadata.modified().ok()?.into(),
                text: text.map(|text| secrets.redact(&text)),
            })
        };
        let guarded = host::git::guarded_files(&root).unwrap_or_default();
        let in_use = guarded.iter().filter(|path| path.extension().is_none_or(|extension| extension != "sample"));
        let mut files: Vec<_> = in_use.filter_map(|path| shown(path)).collect();
        files.sort_by_key(|file| std::cmp::Reverse(file.at));
        GitSetup { digest, files }
    })
    .await
}
