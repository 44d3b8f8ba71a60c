//! The checkpoints of one of the user's folders and of its worktrees, which share a repository under the home.

use std::path::Path;

use host::checkpoint::{self, CheckpointError, Merged};
use work::changes::{Delta, Paths};

use crate::Home;
use crate::failure::Failure;
use crate::spawning::off_thread;

#[derive(Clone)]
pub struct Checkpoints(checkpoint::Checkpoints);

/// What a merge into a folder wrote.
pub struct Landed {
    pub checkpoint: String,
    pub paths: Vec<String>,
    /// Too large for checkpoints, or to be deleted though they are ignored. They are as they were.
    pub left: Vec<String>,
}

impl Checkpoints {
    /// `workspace` is the user's folder.
    pub async fn open(home: &Home, workspace: &str) -> Result<Self, Failure> {
        let (repository, excluded) = (home.checkpoints(workspace), home.folders());
        host::files::create_private_dir(&home.workspace_data(workspace)).map_err(|cause| home.unusable(&cause))?;
        Ok(Self(off_thread(move || checkpoint::Checkpoints::open(&repository, &excluded)).await??))
    }

    /// Does `work` off the async threads.
    pub async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&checkpoint::Checkpoints) -> Result<T, CheckpointError> + Send + 'static,
    ) -> Result<T, Failure> {
        let checkpoints = self.0.clone();
        Ok(off_thread(move || work(&checkpoints)).await??)
    }

    pub async fn take(&self, folder: &Path) -> Result<String, Failure> {
        Ok(self.try_take(folder).await??)
    }

    /// The inner result is for a caller that tells its errors apart.
    pub async fn try_take(&self, folder: &Path) -> Result<Result<String, CheckpointError>, Failure> {
        let folder = folder.to_owned();
        self.with(move |all| Ok(all.take(&folder).map(|taken| taken.tree))).await
    }

    /// Whether the checkpoint is still kept.
    pub fn has(&self, tree: &str) -> bool {
        self.0.has(tree)
    }

    /// For making a worktree from a checkpoint.
    pub fn repository(&self) -> &checkpoint::Checkpoints {
        &self.0
    }

    pub async fn changed(&self, from: &str, to: &str) -> Result<Vec<String>, Failure> {
        if from == to {
            return Ok(Vec::new());
        }
        let (from, to) = (from.to_owned(), to.to_owned());
        self.with(move |all| all.changed_paths(&from, &to)).await
    }

    /// Those of `paths` that the checkpoint does not hold.
    pub async fn lacks(&self, tree: &str, paths: Vec<String>) -> Result<Vec<String>, Failure> {
        let tree = tree.to_owned();
        self.with(move |all| all.lacks(&tree, paths)).await
    }

    /// Merges all the changes into the folder as it is now, or none of them, and then gives the paths in conflict.
    pub async fn land(&self, folder: &Path, deltas: Vec<Delta>) -> Result<Result<Landed, Paths>, Failure> {
        let folder = folder.to_owned();
        let land = move |all: &checkpoint::Checkpoints| {
            let now = all.take(&folder)?.tree;
            let merged = match all.merge(&now, &deltas)? {
                Merged::Tree(merged) => merged,
                Merged::Conflicts(paths) => return Ok(Err(paths.into_iter().collect())),
            };
            let (mut paths, mut left) = (all.changed_paths(&now, &merged)?, all.left_out_changes(&now, &merged)?);
            all.apply(&folder, &now, &merged)?;
            let spared = all.lacks(&merged, paths.clone())?.into_iter().filter(|path| folder.join(path).is_file());
            left = Vec::from_iter(spared.chain(left).collect::<std::collections::BTreeSet<_>>());
            paths.retain(|path| !left.contains(path));
            Ok(Ok(Landed { checkpoint: all.take(&folder)?.tree, paths, left }))
        };
        self.with(land).await
    }

    /// Changes that follow each other, as one where they allow it. That one can be landed twice, as after a crash.
    pub async fn joined(&self, deltas: Vec<Delta>) -> Result<Vec<Delta>, Failure> {
        let [(from, _), _, ..] = &deltas[..] else { return Ok(deltas) };
        let from = from.clone();
        let join = move |all: &checkpoint::Checkpoints| match all.merge(&from, &deltas)? {
            Merged::Tree(to) => Ok(vec![(from, to)]),
            Merged::Conflicts(_) => Ok(deltas),
        };
        self.with(join).await
    }
}
