//! Changing several files, all or none. The originals wait in a folder of the workspace until the last step is done.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use host::Workspace;
use host::files::{self, digest_bytes};
use serde::{Deserialize, Serialize};

use super::plan::{Plan, entry};

const STEPS: &str = "steps.json";

/// Paths are from the workspace root. Each step is undone by looking at what is there, so undoing twice is safe.
#[derive(Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
enum Step {
    Folder { path: PathBuf },
    Write { path: PathBuf, before: Option<String>, after: String },
    Move { from: PathBuf, to: PathBuf },
}

pub struct Transaction<'a> {
    workspace: &'a Workspace,
    /// Named for its patch, so that no other call undoes it.
    folder: PathBuf,
}

impl<'a> Transaction<'a> {
    pub fn new(workspace: &'a Workspace, patch: &str) -> Self {
        Self { workspace, folder: format!(".workcenter-patch-{}", &digest_bytes(patch.as_bytes())[..16]).into() }
    }

    /// After an error the caller undoes it. `goes_on` is asked before each step.
    pub fn carry_out(&self, plan: &Plan, mut goes_on: impl FnMut() -> bool) -> io::Result<()> {
        let steps = self.prepare(plan)?;
        let mut contents = plan.writes.iter().map(|write| write.content.as_slice());
        for step in &steps {
            if !goes_on() {
                return Err(io::Error::other("it was stopped"));
            }
            let (path, done) = match step {
                Step::Folder { path } => (path, fs::create_dir(self.at(path)).and_then(|()| sync(&self.at(path)))),
                Step::Write { path, .. } => {
                    (path, files::write_atomically(&self.at(path), contents.next().unwrap_or_default()))
                }
                Step::Move { from, to } => (from, rename(&self.at(from), &self.at(to))),
            };
            done.map_err(|cause| io::Error::new(cause.kind(), format!("{}: {cause}", path.display())))?;
        }
        self.finish()
    }

    /// Takes back what was begun, if anything. Fails if a file is no longer as the patch found it or left it.
    pub fn undo(&self) -> io::Result<()> {
        let steps: Vec<Step> = match fs::read(self.at(&self.folder.join(STEPS))) {
            Ok(json) => serde_json::from_slice(&json)?,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
            Err(cause) => return Err(cause),
        };
        let undone: Vec<_> =
            steps.iter().enumerate().rev().map(|(number, step)| self.take_back(number, step)).collect();
        undone.into_iter().collect::<io::Result<()>>().map_err(|cause| {
            io::Error::new(cause.kind(), format!("{cause}. The originals are in {}", self.folder.display()))
        })?;
        self.finish()
    }

    fn prepare(&self, plan: &Plan) -> io::Result<Vec<Step>> {
        let inside = |path: &Path| path.strip_prefix(self.workspace.root()).unwrap_or(path).to_owned();
        let destinations = plan.moves.iter().filter_map(|(_, to)| to.as_ref());
        let arrivals = plan.writes.iter().map(|write| &write.target.path).chain(destinations);
        let mut folders: Vec<_> =
            arrivals.flat_map(|it| it.ancestors().skip(1).take_while(|it| !it.exists())).collect();
        folders.sort();
        folders.dedup();
        let mut steps: Vec<_> = folders.into_iter().map(|folder| Step::Folder { path: inside(folder) }).collect();

        fs::create_dir(self.at(&self.folder))?;
        files::create_private_dir(&self.at(&self.folder))?;
        fs::write(self.at(&self.folder.join(".gitignore")), "*\n")?;
        for write in &plan.writes {
            let original = write.target.content.as_deref();
            original.map_or(Ok(()), |it| files::write_atomically(&self.at(&self.original(steps.len())), it))?;
            let (before, after) = (original.map(digest_bytes), digest_bytes(&write.content));
            steps.push(Step::Write { path: inside(&write.target.path), before, after });
        }
        for (from, to) in &plan.moves {
            let to = to.as_deref().map_or_else(|| self.original(steps.len()), inside);
            steps.push(Step::Move { from: inside(from), to });
        }
        files::write_atomically(&self.at(&self.folder.join(STEPS)), &serde_json::to_vec(&steps)?)?;
        sync(&self.at(&self.folder)).map(|()| steps)
    }

    fn take_back(&self, number: usize, step: &Step) -> io::Result<()> {
        let changed = |path: &Path| Err(io::Error::other(format!("{} was changed meanwhile", path.display())));
        match step {
            // It stays if anything else was put in it.
            Step::Folder { path } => self.confined(path).map(|folder| drop(fs::remove_dir(folder))),
            Step::Write { path, before, after } => {
                let file = self.confined(path)?;
                host::drafts::sweep_beside(&file);
                match files::digest(&file).ok() {
                    now if now == *before => Ok(()),
                    now if now.as_ref() != Some(after) || file.is_symlink() => changed(path),
                    _ if before.is_none() => fs::remove_file(file),
                    _ => files::write_atomically(&file, &fs::read(self.at(&self.original(number)))?),
                }
            }
            Step::Move { from, to } => {
                let (old, new) = (self.confined(from)?, self.confined(to)?);
                match (old.symlink_metadata().is_ok(), new.symlink_metadata().is_ok()) {
                    (true, false) => Ok(()),
                    (false, true) => rename(&new, &old),
                    _ => changed(from),
                }
            }
        }
    }

    /// The patch stands from the moment that its list of steps is gone.
    fn finish(&self) -> io::Result<()> {
        let steps = self.at(&self.folder.join(STEPS));
        if steps.exists() {
            fs::remove_file(&steps).and_then(|()| sync(&steps))?;
        }
        // What cannot be removed is only litter.
        drop(fs::remove_dir_all(self.at(&self.folder)));
        Ok(())
    }

    fn original(&self, number: usize) -> PathBuf {
        self.folder.join(number.to_string())
    }

    fn at(&self, path: &Path) -> PathBuf {
        self.workspace.root().join(path)
    }

    /// The list of steps lay where a command could write it.
    fn confined(&self, path: &Path) -> io::Result<PathBuf> {
        entry(self.workspace, &self.at(path).to_string_lossy()).map_err(io::Error::other)
    }
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to).and_then(|()| sync(to)).and_then(|()| sync(from))
}

/// Makes it durable that `path` is, or is no longer, in its folder.
fn sync(path: &Path) -> io::Result<()> {
    files::sync_folder(path.parent().unwrap_or(path))
}
