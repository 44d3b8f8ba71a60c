//! Three-way merges of checkpoints. No folder is touched.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use git2::{IndexConflict, IndexEntry, MergeFileInput, MergeFileOptions, MergeOptions, ObjectType, Oid, Repository};

use super::diff::text_of;
use super::objects::Writer;
use super::tree::{self, Entry};
use super::{CheckpointError, Checkpoints, Merged, Result};
use crate::markers::{self, BASE, OURS, THEIRS};
use crate::platform;

/// Ends the name of a version that cannot share its path with the other one.
const ASIDE: &[u8] = b"~conflict";
/// The bits of an index entry's flags that say which side of a conflict it is.
const STAGE: u16 = 0x3000;

/// Whether a conflict that [`Checkpoints::merge_with_markers`] or a merge into a branch left at this path is still there.
/// The path may be that of the version that was put aside.
pub fn is_unresolved(path: &Path) -> bool {
    let name = platform::to_bytes(path);
    let aside = [name.strip_suffix(ASIDE).unwrap_or(&name), ASIDE].concat();
    platform::from_bytes(&aside).exists() || markers::has_own(path)
}

/// What conflict markers call the sides of a merge.
#[derive(Debug, Clone, Default)]
pub struct Sides {
    pub onto: String,
    /// One for each change.
    pub changes: Vec<String>,
}

impl Sides {
    /// For the change at this place, which meets what the earlier ones have made.
    fn labels(&self, place: usize) -> [String; 2] {
        let present = Vec::from_iter([&self.onto].into_iter().chain(self.changes.iter().take(place)).cloned());
        let incoming = self.changes.get(place).map_or("", String::as_str);
        [format!("{OURS}: {}", present.join(" + ")), format!("{THEIRS}: {incoming}")]
            .map(|label| label.replace(char::is_control, " "))
    }
}

impl Checkpoints {
    /// Each change is a base and what became of it. To revert one, give the two the other way round.
    pub fn merge(&self, onto: &str, changes: &[(String, String)]) -> Result<Merged> {
        let (tree, conflicts) = self.merged(onto, changes, &Sides::default(), false)?;
        Ok(if conflicts.is_empty() { Merged::Tree(tree) } else { Merged::Conflicts(conflicts) })
    }

    /// The merged tree and its conflicts. Text has markers; any other losing side lies beside its path as `~conflict`.
    pub fn merge_with_markers(
        &self,
        onto: &str,
        changes: &[(String, String)],
        sides: &Sides,
    ) -> Result<(String, Vec<String>)> {
        self.merged(onto, changes, sides, true)
    }

    fn merged(
        &self,
        onto: &str,
        changes: &[(String, String)],
        sides: &Sides,
        keep_conflicts: bool,
    ) -> Result<(String, Vec<String>)> {
        let opened = self.storage.shared()?;
        let mut ours = self.storage.checkpoint(onto)?;
        let mut conflicts = BTreeSet::new();
        for (place, (base, theirs)) in changes.iter().enumerate() {
            let (base, theirs) = (self.storage.checkpoint(base)?, self.storage.checkpoint(theirs)?);
            if ours == base {
                ours = theirs;
            } else if theirs != base && theirs != ours {
                let (repository, objects) = (&opened.repository, opened.repository.odb()?);
                let (writer, labels) = (Writer::new(&self.storage, &objects), sides.labels(place));
                ours = Merge { repository, writer, labels, files: BTreeMap::new(), conflicts: &mut conflicts }
                    .of(base, ours, theirs)?;
            }
        }
        if keep_conflicts || conflicts.is_empty() {
            self.storage.mark(ours)?;
        }
        Ok((ours.to_string(), conflicts.into_iter().collect()))
    }
}

struct Merge<'a> {
    repository: &'a Repository,
    writer: Writer<'a>,
    labels: [String; 2],
    files: BTreeMap<Vec<u8>, Entry>,
    conflicts: &'a mut BTreeSet<String>,
}

impl Merge<'_> {
    fn of(mut self, base: Oid, ours: Oid, theirs: Oid) -> Result<Oid> {
        let [base, ours, theirs] = [base, ours, theirs].map(|id| self.repository.find_tree(id));
        let mut options = MergeOptions::new();
        let index = self.repository.merge_trees(&base?, &ours?, &theirs?, Some(options.skip_reuc(true)));
        let index = index.map_err(|cause| match cause.class() {
            git2::ErrorClass::Index => CheckpointError::RefusedName(cause),
            _ => cause.into(),
        })?;
        let clean = index.iter().filter(|file| file.flags & STAGE == 0);
        self.files = clean.map(|file| (file.path.clone(), entry(&file))).collect();
        for conflict in index.conflicts()? {
            self.keep(&conflict?)?;
        }
        // libgit2 misses a file that is a folder on the other side when a name such as `a.txt` sorts between the two.
        let folders = self.files.keys().flat_map(|path| tree::folders_above(path));
        let both: BTreeSet<_> = folders.filter(|path| self.files.contains_key(*path)).map(<[u8]>::to_vec).collect();
        for path in both {
            self.conflicts.insert(String::from_utf8_lossy(&path).into_owned());
            if let Some(file) = self.files.remove(&path) {
                self.put_aside(&path, file);
            }
        }
        let files: Vec<_> = self.files.iter().map(|(path, entry)| (path.as_slice(), *entry)).collect();
        let merged = tree::write_paths(&self.writer, &files)?;
        self.writer.finish()?;
        Ok(merged)
    }

    fn keep(&mut self, conflict: &IndexConflict) -> Result<()> {
        let IndexConflict { ancestor, our, their } = conflict;
        let Some(named) = our.as_ref().or(their.as_ref()).or(ancestor.as_ref()) else { return Ok(()) };
        self.conflicts.insert(String::from_utf8_lossy(&named.path).into_owned());
        let [base, ours, theirs] = [ancestor, our, their].map(|side| side.as_ref().map(entry));
        let kept = match ours.zip(theirs) {
            None => ours.or(theirs),
            Some((ours, theirs)) => self.with_markers(base, ours, theirs)?.or_else(|| {
                self.put_aside(&named.path, theirs);
                Some(ours)
            }),
        };
        self.files.extend(kept.map(|kept| (named.path.clone(), kept)));
        Ok(())
    }

    fn with_markers(&self, base: Option<Entry>, ours: Entry, theirs: Entry) -> Result<Option<Entry>> {
        let mode = if base.is_some_and(|base| base.mode == ours.mode) { theirs.mode } else { ours.mode };
        let is_regular = ours.is_regular() && theirs.is_regular();
        let [base, ours, theirs] = [base, Some(ours), Some(theirs)].map(|side| text_of(self.repository, side));
        let (true, Some(base), Some(ours), Some(theirs)) = (is_regular, base?, ours?, theirs?) else { return Ok(None) };
        let [base, ours, theirs] = [&base, &ours, &theirs].map(|text| {
            let mut input = MergeFileInput::new();
            input.content(text);
            input
        });
        let mut options = MergeFileOptions::new();
        let [present, incoming] = self.labels.each_ref().map(String::as_str);
        options.ancestor_label(BASE)?.our_label(present)?.their_label(incoming)?.style_diff3(true);
        let merged = git2::merge_file(&base, &ours, &theirs, Some(&mut options))?;
        Ok(Some(Entry { mode, id: self.writer.put(ObjectType::Blob, merged.content())? }))
    }

    fn put_aside(&mut self, path: &[u8], file: Entry) {
        let mut aside = [path, ASIDE].concat();
        while self.files.contains_key(&aside) {
            aside.push(b'~');
        }
        self.files.insert(aside, file);
    }
}

fn entry(file: &IndexEntry) -> Entry {
    Entry { mode: file.mode, id: file.id }
}
