//! The repository of a place, read and changed through the user's own `git`.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use work::Time;

/// A path starts at the repository's root, and is never a pattern. Where `paths` is left out, all files are meant; a
/// folder stands for the files in it. Each operation is answered with `gitOutcome`, unless it says otherwise.
///
/// Hooks run in the item's sandbox, and `git` with them, unless `unconfined` is set.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub enum GitOp {
    /// Answered with `gitStatus`.
    Status,
    /// Of one file: what a `commit` did to it, what is `staged` of it, or else what is not. Answered with `gitDiff`.
    Diff {
        path: String,
        staged: Option<bool>,
        commit: Option<String>,
    },
    /// Newest first. Answered with `gitLog`.
    Log {
        skip: Option<u32>,
        limit: Option<u32>,
    },
    /// A merge is compared with its first parent. Answered with `gitCommit`.
    Show {
        commit: String,
    },
    /// Answered with `gitBranches`.
    Branches,
    /// The settings and hooks that `trust` accepts. It runs no `git`. Answered with `gitSetup`.
    Setup,
    /// Accepts them as they were shown, after a request was refused as `untrusted`.
    Trust {
        digest: String,
    },

    /// `hunk` is one of the `hunks` of the diff of the one path. It is refused as `stale` if the diff no longer has it.
    /// A file in conflict is staged, and so resolved, only if it is named.
    Stage {
        paths: Option<Vec<String>>,
        hunk: Option<String>,
    },
    Unstage {
        paths: Option<Vec<String>>,
        hunk: Option<String>,
    },
    /// Takes back what is not staged, and deletes untracked files. A checkpoint keeps both for `restore`.
    Discard {
        paths: Option<Vec<String>>,
        hunk: Option<String>,
    },
    /// Merges one of the status's `discards` back into the files.
    Restore {
        discard: String,
    },
    /// Commits what is staged.
    Commit {
        message: String,
        unconfined: Option<bool>,
    },
    /// To a local branch, to a remote one, which gets a local one that tracks it, or with `create` to a new one.
    Switch {
        branch: String,
        create: Option<bool>,
        unconfined: Option<bool>,
    },
    /// From all remotes.
    Fetch,
    /// With no `rebase`, the user's settings decide how branches that have diverged are joined.
    Pull {
        rebase: Option<bool>,
        unconfined: Option<bool>,
    },
    /// Never forced. A branch with no upstream gets one on `remote`, on `origin` or on the only remote.
    Push {
        remote: Option<String>,
        unconfined: Option<bool>,
    },
    /// Settles a file's conflict with one side's whole version.
    Resolve {
        path: String,
        side: GitSide,
    },
    /// Goes on with the status's `operation`.
    Continue {
        unconfined: Option<bool>,
    },
    /// Gives it up.
    Abort,
    /// Ends the command that keeps the status `busy`.
    Stop,
}

/// As Git names them: in a rebase, `ours` is the branch that the user's commits are put onto.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum GitSide {
    Ours,
    Theirs,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct GitStatus {
    /// `null` on a detached head.
    pub branch: Option<String>,
    /// `null` before the first commit.
    pub commit: Option<String>,
    pub upstream: Option<GitUpstream>,
    /// Begun and not finished.
    pub operation: Option<GitOperation>,
    pub conflicts: GitChanges,
    pub staged: GitChanges,
    /// With the untracked files.
    pub unstaged: GitChanges,
    /// Newest first.
    pub discards: Vec<GitDiscard>,
    /// An earlier request is still changing the repository.
    pub busy: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct GitUpstream {
    /// Such as `origin/main`.
    pub name: String,
    /// In commits, as of the last fetch.
    pub ahead: u64,
    pub behind: u64,
    /// The remote does not have that branch.
    pub gone: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum GitOperation {
    Merge,
    Rebase,
    CherryPick,
    Revert,
    /// `git am`.
    Am,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct GitChanges {
    /// At most 5,000.
    pub files: Vec<GitChange>,
    pub count: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct GitChange {
    /// That of an untracked repository inside this one ends in a slash.
    pub path: String,
    /// What a renamed file was called.
    pub from: Option<String>,
    pub mark: GitMark,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum GitMark {
    Added,
    Changed,
    Deleted,
    Renamed,
    Untracked,
    Conflicted,
}

/// What a discard, a `resolve` or an `abort` overwrote.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct GitDiscard {
    pub id: String,
    pub at: Time,
    pub paths: work::changes::Paths,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct GitDiff {
    /// In Git's format, to be read: bytes that are not UTF-8 are replaced.
    pub patch: String,
    /// The id of each hunk, in order. There are none where the file can only be taken whole.
    pub hunks: Vec<String>,
    pub truncated: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct GitLog {
    pub commits: Vec<GitLogEntry>,
    /// There are older ones.
    pub more: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct GitLogEntry {
    pub id: String,
    pub subject: String,
    pub author: String,
    pub at: Time,
    /// The branches and tags that point at it.
    pub refs: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct GitCommit {
    #[serde(flatten)]
    pub entry: GitLogEntry,
    /// The message after its subject.
    pub body: String,
    pub changes: GitChanges,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct GitBranches {
    /// Local ones first, each kind by its latest commit. At most 5,000.
    pub branches: Vec<GitBranch>,
    pub remotes: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct GitBranch {
    /// That of a remote branch begins with its remote.
    pub name: String,
    pub remote: bool,
    pub current: bool,
    pub upstream: Option<String>,
}

/// What can make `git` run a program.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct GitSetup {
    pub digest: String,
    /// The latest changed first.
    pub files: Vec<GitSetupFile>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct GitSetupFile {
    pub path: String,
    pub at: Time,
    /// `null` if it is no text, or holds more than 64 KiB.
    pub text: Option<String>,
}

/// A command that Git or a hook turned down is an answer too, since its output is what the user needs.
#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
pub struct GitOutcome {
    pub succeeded: bool,
    /// What Git and its hooks printed.
    pub output: String,
    /// It ran in the item's sandbox, which may be why it failed.
    pub confined: bool,
    /// What `restore` takes to bring back what was overwritten.
    pub discard: Option<String>,
    /// Files that were left as they are: repositories inside this one, and what no checkpoint can hold.
    pub left: work::changes::Paths,
    /// Files that `restore` left with conflict markers, because the same lines have changed since.
    pub conflicts: work::changes::Paths,
}
