//! Single paths of a checkpoint.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use super::objects::Writer;
use super::{Checkpoints, EMPTY, Result, tree};

impl Checkpoints {
    /// Those of `paths` that are not in the checkpoint.
    pub fn lacks(&self, checkpoint: &str, mut paths: Vec<String>) -> Result<Vec<String>> {
        let opened = self.storage.shared()?;
        let tree = opened.repository.find_tree(self.storage.checkpoint(checkpoint)?)?;
        paths.retain(|path| tree.get_path(Path::new(path)).is_err());
        Ok(paths)
    }

    /// The files of `folder` that its checkpoint lacks, in the folders that the checkpoint has.
    pub fn loose_files(&self, folder: &Path, checkpoint: &str) -> Result<Vec<String>> {
        let held = self.changed_paths(EMPTY, checkpoint)?;
        let held: HashSet<_> = held.iter().map(Path::new).collect();
        let folders = held.iter().flat_map(|path| path.ancestors().skip(1)).chain([Path::new("")]);
        let mut loose = Vec::new();
        for inner in BTreeSet::from_iter(folders) {
            for entry in std::fs::read_dir(folder.join(inner)).into_iter().flatten().flatten() {
                let (path, is_file) = (inner.join(entry.file_name()), entry.file_type().is_ok_and(|it| it.is_file()));
                if is_file && entry.file_name() != ".git" && !held.contains(path.as_path()) {
                    loose.push(path.to_string_lossy().into());
                }
            }
        }
        Ok(loose)
    }

    /// The checkpoint `to`, with these files of it as they are in `from`.
    pub fn without(&self, from: &str, to: &str, paths: &[String]) -> Result<String> {
        let all = self.compare(EMPTY, to)?.1.into_iter().filter_map(|file| Some((file.path, file.to?)));
        let mut files: BTreeMap<_, _> = all.collect();
        let (opened, changes) = self.compare(from, to)?;
        // A file that took a folder's place stays, since the folder's files have no room beside it.
        let folders: HashSet<_> = changes.iter().flat_map(|change| tree::folders_above(&change.path)).collect();
        let meant: HashSet<_> = paths.iter().map(String::as_bytes).filter(|path| !folders.contains(path)).collect();
        for change in changes.iter().filter(|change| meant.contains(change.path.as_slice())) {
            match change.from {
                Some(entry) => files.insert(change.path.clone(), entry),
                None => files.remove(&change.path),
            };
        }
        let objects = opened.repository.odb()?;
        let writer = Writer::new(&self.storage, &objects);
        let files: Vec<_> = files.iter().map(|(path, entry)| (path.as_slice(), *entry)).collect();
        let written = tree::write_paths(&writer, &files)?;
        writer.finish()?;
        self.storage.mark(written)?;
        Ok(written.to_string())
    }
}
