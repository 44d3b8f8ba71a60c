//! Commits, branches and remotes.

use bstr::ByteSlice;

use super::{Change, Repository, Result};
use crate::git::GitError;

const MOST_BRANCHES: &str = "--count=5000";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Commit {
    pub id: String,
    pub author: String,
    /// When it was authored, since the epoch.
    pub seconds: i64,
    pub refs: Vec<String>,
    pub subject: String,
    pub body: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Branch {
    pub name: String,
    pub is_remote: bool,
    pub is_current: bool,
    pub upstream: Option<String>,
}

impl Repository<'_> {
    /// Newest first. Empty before the first commit.
    pub async fn log(&self, skip: u32, limit: u32) -> Result<Vec<Commit>> {
        match self.git.commit(self.top(), "HEAD").await? {
            Some(head) => self.commits(&head, skip, limit).await,
            None => Ok(Vec::new()),
        }
    }

    pub async fn show(&self, name: &str) -> Result<(Commit, Vec<Change>)> {
        let [parent, id] = self.with_parent(name).await?;
        let commit = self.commits(&id, 0, 1).await?.pop().ok_or_else(|| GitError::UnknownRef(name.into()))?;
        Ok((commit, self.changes(&[&parent, &id]).await?))
    }

    /// The ids of a commit's first parent, or else of the empty tree, and of the commit.
    pub(super) async fn with_parent(&self, name: &str) -> Result<[String; 2]> {
        let id = self.git.commit(self.top(), name).await?.ok_or_else(|| GitError::UnknownRef(name.into()))?;
        let parent = match self.git.commit(self.top(), &format!("{id}^")).await? {
            Some(parent) => parent,
            None => self.run(&["hash-object", "-t", "tree", "--stdin"], b"").await?.trim().to_str_lossy().into(),
        };
        Ok([parent, id])
    }

    async fn commits(&self, from: &str, skip: u32, limit: u32) -> Result<Vec<Commit>> {
        let (skip, limit) = (format!("--skip={skip}"), format!("--max-count={limit}"));
        let format = "--format=%H%x00%aN%x00%at%x00%D%x00%s%x00%b";
        let plain = ["log", "-z", "--no-show-signature", "--no-color", "--encoding=UTF-8", "--decorate=short"];
        let output = self.run(&[&plain[..], &[format, &skip, &limit, from, "--"]].concat(), b"").await?;
        let output = output.to_str_lossy();
        let fields: Vec<_> = output.split('\0').collect();
        let commit = |[id, author, seconds, refs, subject, body]: &[&str; 6]| {
            let names = refs.split(", ").map(|name| name.trim_start_matches("HEAD -> ").trim_start_matches("tag: "));
            let names = names.filter(|name| !matches!(name.rsplit('/').next(), Some("" | "HEAD")));
            Commit {
                id: (*id).into(),
                author: (*author).into(),
                seconds: seconds.parse().unwrap_or_default(),
                refs: names.map(String::from).collect(),
                subject: (*subject).into(),
                body: body.trim_end().into(),
            }
        };
        Ok(fields.as_chunks().0.iter().map(commit).collect())
    }

    /// Local ones first, each kind by its latest commit.
    pub async fn branches(&self) -> Result<Vec<Branch>> {
        let format = "--format=%(refname)%00%(HEAD)%00%(upstream:short)%00%(symref)";
        let mut branches = Vec::new();
        for (prefix, is_remote) in [("refs/heads/", false), ("refs/remotes/", true)] {
            let output =
                self.run(&["for-each-ref", MOST_BRANCHES, "--sort=-committerdate", format, prefix], b"").await?;
            for line in output.to_str_lossy().lines() {
                if let [name, head, upstream, ""] = line.split('\0').collect::<Vec<_>>()[..] {
                    let name = name.strip_prefix(prefix).unwrap_or(name).into();
                    let upstream = (!upstream.is_empty()).then(|| upstream.into());
                    branches.push(Branch { name, is_remote, is_current: head == "*", upstream });
                }
            }
        }
        Ok(branches)
    }

    pub async fn remotes(&self) -> Result<Vec<String>> {
        Ok(self.run(&["remote"], b"").await?.to_str_lossy().lines().map(String::from).collect())
    }
}
