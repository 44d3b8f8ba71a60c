//! A copy of a live home.

use std::io;
use std::path::{Path, PathBuf};

use api::{Backup, Error, ErrorCode};
use host::files;

use super::{copy_of_each_workspace, entries, real, stamped};
use crate::agent::Agent;
use crate::failure::Failure;
use crate::home::{CHECKPOINTS, DATA, DATABASE, SETTINGS};
use crate::spawning::off_thread;
use crate::{Home, workspaces};

pub async fn take(agent: &Agent, folder: &str) -> Result<Backup, Failure> {
    let folder = PathBuf::from(workspaces::canonical_path(folder)?);
    if agent.home.folders().iter().any(|own| folder.starts_with(real(own))) {
        return Err(Failure::invalid("That folder is part of Work Center's own data. Choose one outside it."));
    }
    // No checkpoint or worktree that the database names is removed before it has been copied.
    let no_removal = agent.tidying.lock().await;
    let path = stamped(&folder, "workcenter-backup");
    let draft = path.with_extension("partial");
    let failed = |cause: &dyn ToString| {
        drop(std::fs::remove_dir_all(&draft));
        let (folder, cause) = (folder.display(), cause.to_string());
        let way = "Check that the folder has room and can be written, and that a file which is named here can be read";
        let message = format!("No backup was made in {folder}: {}. {way}.", cause.trim_end_matches('.'));
        Failure::from(Error::new(ErrorCode::Storage, message))
    };
    // In a workspace it must get into no checkpoint, worktree or commit.
    let made = files::create_private_dir(&draft).and_then(|()| std::fs::write(draft.join(".gitignore"), "*\n"));
    made.map_err(|cause| failed(&cause))?;
    agent.store.copy_to(&draft.join(DATABASE)).await.map_err(|cause| failed(&cause))?;
    let (home, to) = (agent.home.clone(), draft.clone());
    off_thread(move || copy_files(&home, &to)).await?.map_err(|cause| failed(&cause))?;
    drop(no_removal);

    let (from, to) = (draft.clone(), path.clone());
    let finish = move || {
        files::sync_all(&from)?;
        std::fs::rename(&from, &to)?;
        to.parent().map_or(Ok(()), files::sync_folder)
    };
    off_thread(finish).await?.map_err(|cause| failed(&cause))?;
    Ok(Backup { path: path.to_string_lossy().into() })
}

fn copy_files(home: &Home, to: &Path) -> io::Result<()> {
    DATA.iter().try_for_each(|name| files::copy_all(&real(&home.root().join(name)), &to.join(name)))?;
    // Once more, for a checkpoint that was taken meanwhile and whose name has been copied.
    copy_of_each_workspace(home.root(), to, &format!("{CHECKPOINTS}/objects"))?;
    // Settings, VPs and skills are often links into a repository of such files, and it is their content that is wanted.
    for name in SETTINGS {
        let (original, copy) = (real(&home.settings().join(name)), to.join(name));
        if !original.is_dir() {
            files::copy_all(&original, &copy)?;
            continue;
        }
        files::create_private_dir(&copy)?;
        entries(&original)
            .try_for_each(|one| files::copy_all(&real(&one), &copy.join(one.file_name().unwrap_or_default())))?;
    }
    Ok(())
}
