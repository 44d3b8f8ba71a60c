//! Putting a copy back: it is staged and checked beside its place, and only then changes places with what is there.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use api::{Error, ErrorCode};
use host::git::Worktree;
use host::{HomeLock, files};
use store::Store;

use super::{copy_of_each_workspace, entries, stamped};
use crate::Home;
use crate::home::{DATA, DATABASE, DATABASE_INDEX, DATABASE_LOG, SETTINGS, WORKSPACES, WORKTREES};
use crate::workspaces::git_guard;

/// With no Agent running. Gives the folders into which what the home held has been moved.
pub async fn restore(home: &Home, backup: &Path) -> Result<Vec<PathBuf>, Error> {
    if !backup.join(DATABASE).is_file() {
        let message = format!("{} holds no {DATABASE}. Name a folder that `workcenter backup` made.", backup.display());
        return Err(Error::new(ErrorCode::Invalid, message));
    }
    home.prepare()?;
    let running =
        || Error::new(ErrorCode::Refused, "An Agent is running on this home. Quit Work Center, or end `serve`, first.");
    let _lock = HomeLock::try_acquire(&home.lock()).map_err(|cause| home.unusable(&cause))?.ok_or_else(running)?;
    let replaced = replace(home, backup).await;
    home.folders().iter().for_each(|base| drop(fs::remove_dir_all(staging(base))));
    replaced.map_err(|cause| Error::new(ErrorCode::Storage, format!("Nothing was restored. {cause}")))
}

/// Refuses to begin a new store where it would hide that the old one is gone.
pub fn require_no_loss(home: &Home) -> Result<(), Error> {
    let (file, root) = (home.database(), home.root());
    let message = match file.metadata() {
        Err(_) if staging(root).join(DATABASE).exists() => format!(
            "A restore into {} was cut off. Run `workcenter restore` again. What was there is in before-restore-*.",
            root.display()
        ),
        Ok(found) if found.len() == 0 && entries(&root.join(WORKSPACES)).next().is_some() => {
            store::Error::Damaged(format!("{} is empty", file.display())).to_string()
        }
        _ => return Ok(()),
    };
    Err(Error::new(ErrorCode::Storage, message))
}

/// Beside its place, so that putting it there is a rename.
fn staging(base: &Path) -> PathBuf {
    base.join("restoring")
}

fn is_there(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

async fn replace(home: &Home, backup: &Path) -> Result<Vec<PathBuf>, String> {
    let unusable = |cause| home.unusable(&cause).message;
    stage(home, backup).map_err(unusable)?;
    Store::check_copy(&staging(home.root()).join(DATABASE)).await.map_err(|cause| match cause {
        store::Error::Damaged(_) => format!("The database in {} is damaged. Choose another backup.", backup.display()),
        store::Error::Newer { found, known, .. } => {
            store::Error::Newer { path: backup.join(DATABASE), found, known }.to_string()
        }
        other => other.to_string(),
    })?;
    let aside = swap(home).map_err(unusable)?;
    for place in entries(&home.root().join(WORKTREES)).flat_map(|owner| entries(&owner)) {
        drop(Worktree::part_if_forgotten(&place));
    }
    Ok(aside)
}

fn stage(home: &Home, backup: &Path) -> io::Result<()> {
    for base in home.folders() {
        drop(fs::remove_dir_all(staging(&base)));
        files::create_private_dir(&staging(&base))?;
    }
    let (data, settings) = (staging(home.root()), staging(home.settings()));
    // With a mode of their own, since the backup may be read-only.
    for name in [DATABASE, DATABASE_LOG].into_iter().filter(|name| backup.join(name).exists()) {
        files::write_privately(&data.join(name), &[])?;
        io::copy(&mut File::open(backup.join(name))?, &mut File::options().write(true).open(data.join(name))?)?;
    }
    DATA.iter().try_for_each(|name| files::copy_all(&backup.join(name), &data.join(name)))?;
    // A hook that a Run planted after the backup is still in the user's repository.
    git_guard::FOLDERS.iter().try_for_each(|marks| copy_of_each_workspace(home.root(), &data, marks))?;
    // An earlier restore moved the settings aside in their own folder, under the same name.
    for source in [backup.to_owned(), home.settings().join(backup.file_name().unwrap_or(DATABASE.as_ref()))] {
        SETTINGS.iter().try_for_each(|name| files::copy_all(&source.join(name), &settings.join(name)))?;
    }
    [data, settings].iter().try_for_each(|staged| files::sync_all(staged))
}

fn swap(home: &Home) -> io::Result<Vec<PathBuf>> {
    let name = stamped(home.root(), "before-restore").file_name().unwrap_or_default().to_owned();
    let data = [DATABASE, DATABASE_LOG, DATABASE_INDEX].into_iter().chain(DATA).map(|part| (home.root(), part));
    // A setting that the backup lacks stays.
    let settings = SETTINGS.into_iter().filter(|part| is_there(&staging(home.settings()).join(part)));
    let all = Vec::from_iter(data.chain(settings.map(|part| (home.settings(), part))));
    let out = all.iter().map(|(base, part)| (base.join(part), base.join(&name).join(part)));
    // The database comes last, so it is never there without the files that it names.
    let back = all.iter().rev().map(|(base, part)| (staging(base).join(part), base.join(part)));
    // Work that was under way in the backup is taken up as after a crash.
    files::write_atomically(&home.at_work(), &[])?;
    move_all_or_none(&Vec::from_iter(out.chain(back).filter(|(from, _)| is_there(from))))?;
    home.folders().iter().try_for_each(|base| files::sync_folder(base))?;
    let mut aside = Vec::from_iter(home.folders().iter().map(|base| base.join(&name)).filter(|it| it.exists()));
    aside.dedup();
    Ok(aside)
}

fn move_all_or_none(moves: &[(PathBuf, PathBuf)]) -> io::Result<()> {
    for (made, (from, to)) in moves.iter().enumerate() {
        let moved = to.parent().map_or(Ok(()), files::create_missing_private_dir).and_then(|()| fs::rename(from, to));
        if let Err(cause) = moved {
            moves[..made].iter().rev().for_each(|(from, to)| drop(fs::rename(to, from)));
            return Err(io::Error::new(cause.kind(), format!("{}: {cause}", from.display())));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_that_fails_takes_back_those_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::write(at("one"), "kept").unwrap();
        let moved = move_all_or_none(&[(at("one"), at("aside/one")), (at("missing"), at("aside/two"))]);
        assert!(moved.unwrap_err().to_string().contains("missing"));
        assert_eq!(fs::read_to_string(at("one")).unwrap(), "kept");
    }
}
