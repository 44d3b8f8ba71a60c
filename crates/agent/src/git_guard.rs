//! Notices when a Run changes what makes `git` run programs, since the Agent runs `git` with no sandbox.
//!
//! A mark holds the digest from before some commands ran. It is left behind if they changed it, or if the Agent died.

use std::path::{Path, PathBuf};

use work::{Fault, FaultKind};

use crate::Home;
use crate::failure::Failure;
use crate::site::Site;

/// Dropping it ends the watch.
pub struct Watch {
    mark: PathBuf,
    workspace: PathBuf,
    before: Option<String>,
}

impl Watch {
    pub fn begin(site: &Site) -> Result<Self, Failure> {
        let (home, workspace) = (&site.agent.home, PathBuf::from(&site.users));
        let mark = marks(home, &site.users).join(uuid::Uuid::new_v4().simple().to_string());
        let watch = Self { before: host::git::guarded_digest(&workspace), mark, workspace };
        watch.leave_mark().map_err(|cause| home.unusable(&cause))?;
        Ok(watch)
    }

    fn leave_mark(&self) -> std::io::Result<()> {
        self.mark.parent().map_or(Ok(()), host::files::create_private_dir)?;
        std::fs::write(&self.mark, self.before.as_deref().unwrap_or_default())
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let is_unchanged = host::git::guarded_digest(&self.workspace) == self.before;
        drop(if is_unchanged { std::fs::remove_file(&self.mark) } else { self.leave_mark() });
    }
}

fn marks(home: &Home, workspace: &str) -> PathBuf {
    home.about(workspace).join("git-watch")
}

pub fn require_trust(home: &Home, workspace: &str) -> Result<(), Fault> {
    let Some(now) = host::git::guarded_digest(Path::new(workspace)) else { return Ok(()) };
    let mut marks = std::fs::read_dir(marks(home, workspace)).into_iter().flatten().flatten();
    if marks.all(|mark| std::fs::read_to_string(mark.path()).ok().is_none_or(|before| before == now)) {
        return Ok(());
    }
    let message = format!(
        "Git's settings or hooks in {workspace} changed while a Run was at work there, and they can make `git` run \
         programs with no sandbox. Look at .git/config and .git/hooks, then resume to accept them as they are."
    );
    Err(Fault::new(FaultKind::Git, message))
}

/// With no command running, marks that show no change are dropped, so that the user's later changes raise no alarm.
pub fn settle(home: &Home, workspace: &str) {
    if marks(home, workspace).exists() && require_trust(home, workspace).is_ok() {
        accept(home, workspace);
    }
}

/// The user has looked.
pub fn accept(home: &Home, workspace: &str) {
    drop(std::fs::remove_dir_all(marks(home, workspace)));
}
