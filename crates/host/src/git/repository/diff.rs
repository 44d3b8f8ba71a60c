//! The diff of one file, and moving one of its hunks. Hunks stay bytes from Git to Git.

use bstr::ByteSlice;

use super::hunks::{alone, whole_hunks};
use super::{Change, Mark, PLAINLY, Repository, Result, records};
use crate::files;
use crate::git::GitError;

const LONGEST_PATCH: usize = 2_000_000;
/// Whatever the user's settings say, a diff comes in the one form that can be applied, and refreshes no index.
const DIFF: &str = "-c core.quotePath=false -c core.bigFileThreshold=8m -c diff.autoRefreshIndex=false \
                    -c diff.suppressBlankEmpty=false diff --no-color --no-ext-diff --no-textconv --submodule=short \
                    --src-prefix=a/ --dst-prefix=b/ --find-renames";
const AS_PATCH: [&str; 2] = ["--unified=3", "--inter-hunk-context=0"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Between<'a> {
    IndexAndFiles,
    HeadAndIndex,
    /// Its first parent, and it.
    Commit(&'a str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HunkMove {
    Stage,
    Unstage,
    Discard,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FilePatch {
    bytes: Vec<u8>,
    pub truncated: bool,
    /// It is between two versions of one regular file, so each hunk can be applied alone.
    is_divisible: bool,
}

impl FilePatch {
    pub fn text(&self) -> String {
        self.bytes.to_str_lossy().into()
    }

    /// An id covers a hunk's place, its context and its bytes.
    pub fn hunk_ids(&self) -> Vec<String> {
        self.hunks().into_iter().map(id_of).collect()
    }

    fn hunks(&self) -> Vec<&[u8]> {
        if self.is_divisible { whole_hunks(&self.bytes, self.truncated) } else { Vec::new() }
    }
}

fn id_of(hunk: &[u8]) -> String {
    files::digest_bytes(hunk).chars().take(16).collect()
}

impl Repository<'_> {
    /// Empty if the file has no such change.
    pub async fn diff(&self, path: &str, between: Between<'_>) -> Result<FilePatch> {
        let named = |changes: Vec<Change>| changes.into_iter().find(|change| change.name() == path);
        let (change, sides) = match between {
            Between::IndexAndFiles => {
                let status = self.status_of(&[path]).await?;
                match named(status.conflicts) {
                    Some(conflict) => (Some(conflict), vec!["HEAD".to_owned()]),
                    None => (named(status.unstaged), Vec::new()),
                }
            }
            Between::HeadAndIndex => (named(self.changes(&["--cached"]).await?), vec!["--cached".to_owned()]),
            Between::Commit(name) => {
                let [parent, commit] = self.with_parent(name).await?;
                (named(self.changes(&[&parent, &commit]).await?), vec![parent, commit])
            }
        };
        let Some(change) = change.filter(|change| !change.path.ends_with(b"/")) else {
            return Ok(FilePatch::default());
        };
        // Git would follow an untracked link to a folder.
        if let (Mark::Untracked, Ok(target)) = (change.mark, self.location(&change).read_link()) {
            let (name, target) = (path.escape_debug(), target.display().to_string());
            let head = format!("diff --git a/{name} b/{name}\nnew file mode 120000\n--- /dev/null\n+++ b/{name}");
            let bytes = format!("{head}\n@@ -0,0 +1 @@\n+{}\n", target.escape_debug()).into_bytes();
            return Ok(FilePatch { bytes, ..FilePatch::default() });
        }
        let mut arguments: Vec<_> = PLAINLY.into_iter().chain(DIFF.split(' ')).chain(AS_PATCH).collect();
        arguments.extend(sides.iter().map(String::as_str));
        let beside = format!("./{path}");
        let mut codes = vec![0];
        if change.mark == Mark::Untracked {
            // A lone dash would be standard input.
            arguments.extend(["--no-index", "--", "/dev/null", if path == "-" { &beside } else { path }]);
            codes.push(1);
        } else {
            arguments.push("--");
            for name in change.from.iter().chain([&change.path]) {
                arguments.push(name.to_str().map_err(|_| GitError::UnusableName(name.to_string()))?);
            }
        }
        let mut bytes = self.git.bytes(self.top(), &arguments, b"", &codes, LONGEST_PATCH as u64 + 1).await?;
        let truncated = bytes.len() > LONGEST_PATCH;
        if truncated {
            bytes.truncate(bytes.rfind_byte(b'\n').map_or(0, |at| at + 1));
        }
        let head = &bytes[..bytes.find("\n@@ ").unwrap_or(bytes.len())];
        let is_special = head.lines().any(|line| {
            line.starts_with(b"index ") && [" 120000", " 160000"].iter().any(|mode| line.ends_with_str(mode))
        });
        let is_divisible = matches!(change.mark, Mark::Changed | Mark::Renamed)
            && !matches!(between, Between::Commit(_))
            && !is_special
            && !bytes.contains_str("\ndiff --git ");
        Ok(FilePatch { bytes, truncated, is_divisible })
    }

    pub(super) async fn changes(&self, sides: &[&str]) -> Result<Vec<Change>> {
        let arguments: Vec<_> =
            DIFF.split(' ').chain(["--name-status", "-z"]).chain(sides.iter().copied()).chain(["--"]).collect();
        let output = self.run(&arguments, b"").await?;
        let (mut records, mut changes) = (records(&output), Vec::new());
        while let Some(&[letter, ..]) = records.next() {
            let from = matches!(letter, b'R' | b'C').then(|| records.next()).flatten();
            changes.extend(records.next().map(|path| Change::of_letter(letter, path, from)));
        }
        Ok(changes)
    }

    /// The diff is made again, and the hunk must be in it, byte for byte and at the same lines.
    pub async fn move_hunk(&self, path: &str, id: &str, how: HunkMove) -> Result<()> {
        let (between, options): (_, &[&str]) = match how {
            HunkMove::Stage => (Between::IndexAndFiles, &["--cached"]),
            HunkMove::Unstage => (Between::HeadAndIndex, &["--cached", "--reverse"]),
            HunkMove::Discard => (Between::IndexAndFiles, &["--reverse"]),
        };
        let patch = self.diff(path, between).await?;
        let hunk = patch.hunks().into_iter().find(|hunk| id_of(hunk) == id);
        let alone = hunk.and_then(|hunk| alone(path, hunk, how != HunkMove::Stage));
        let alone = alone.ok_or_else(|| GitError::StaleHunk(path.into()))?;
        let apply = ["-c", "apply.ignoreWhitespace=no", "apply", "--whitespace=nowarn"];
        self.run(&[&apply, options].concat(), &alone).await.map(drop)
    }
}
