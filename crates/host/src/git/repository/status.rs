//! What `git status` knows.

use bstr::{BString, ByteSlice};

use super::{Repository, Result, records};

const SUBMODULE: &[u8] = b"160000";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Status {
    /// `None` on a detached head.
    pub branch: Option<String>,
    /// `None` before the first commit.
    pub commit: Option<String>,
    pub upstream: Option<Upstream>,
    pub conflicts: Vec<Change>,
    pub staged: Vec<Change>,
    pub unstaged: Vec<Change>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Upstream {
    pub name: String,
    /// Commits ahead and behind. `None` if the remote lacks the branch.
    pub distance: Option<(u64, u64)>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub path: BString,
    pub from: Option<BString>,
    pub mark: Mark,
    /// A submodule, or an untracked repository.
    pub is_repository: bool,
    /// Of a staged change, the mode and the object that HEAD has, as `update-index --index-info` reads them.
    pub(super) committed: BString,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Added,
    Changed,
    Deleted,
    Renamed,
    Untracked,
    Conflicted,
}

impl Change {
    pub(super) fn new(path: &[u8], mark: Mark) -> Self {
        Self { path: path.into(), from: None, mark, is_repository: path.ends_with(b"/"), committed: BString::default() }
    }

    /// From one of Git's status letters. A copy is told as a new file.
    pub(super) fn of_letter(letter: u8, path: &[u8], from: Option<&[u8]>) -> Self {
        match letter {
            b'A' | b'C' => Self::new(path, Mark::Added),
            b'D' => Self::new(path, Mark::Deleted),
            b'R' => Self { from: from.map(BString::from), ..Self::new(path, Mark::Renamed) },
            _ => Self::new(path, Mark::Changed),
        }
    }

    pub fn name(&self) -> String {
        self.path.to_str_lossy().into()
    }
}

impl Repository<'_> {
    pub async fn status(&self) -> Result<Status> {
        self.status_of(&[]).await
    }

    /// Renames are seen only if both names are among the `paths`, or there are none.
    pub(super) async fn status_of(&self, paths: &[&str]) -> Result<Status> {
        let arguments = ["-c", "status.renames=true", "status", "--porcelain=v2", "-z", "--branch", "-uall", "--"];
        Ok(parse(&self.run(&[&arguments, paths].concat(), b"").await?))
    }
}

fn parse(output: &[u8]) -> Status {
    let (mut status, mut records) = (Status::default(), records(output));
    while let Some(record) = records.next() {
        let fields = |count| record.splitn_str(count, " ").collect::<Vec<_>>();
        match record.first() {
            Some(b'#') => status.read_header(&record.to_str_lossy()),
            Some(b'?') => status.unstaged.extend(fields(2).get(1).map(|path| Change::new(path, Mark::Untracked))),
            Some(b'u') => status.conflicts.extend(fields(11).get(10).map(|path| Change::new(path, Mark::Conflicted))),
            Some(b'1') => status.read_change(&fields(9), None),
            Some(b'2') => status.read_change(&fields(10), records.next()),
            _ => {}
        }
    }
    status.unstaged.sort_by(|one, other| one.path.cmp(&other.path));
    status
}

impl Status {
    fn read_header(&mut self, line: &str) {
        let known = |value: &str, unknown| (value != unknown).then(|| value.to_owned());
        let count = |text: &str| text.trim_start_matches(['+', '-']).parse().unwrap_or_default();
        match (&line.split(' ').collect::<Vec<_>>()[..], &mut self.upstream) {
            ([_, "branch.oid", id], _) => self.commit = known(id, "(initial)"),
            ([_, "branch.head", name], _) => self.branch = known(name, "(detached)"),
            ([_, "branch.upstream", name], slot) => *slot = Some(Upstream { name: (*name).into(), distance: None }),
            ([_, "branch.ab", ahead, behind], Some(known)) => known.distance = Some((count(ahead), count(behind))),
            _ => {}
        }
    }

    fn read_change(&mut self, fields: &[&[u8]], from: Option<&[u8]>) {
        let [_, &[staged, unstaged], _, mode, in_index, _, id, .., path] = *fields else { return };
        let is_repository = in_index == SUBMODULE;
        if staged != b'.' {
            let committed = [mode, id].join(&b' ').into();
            self.staged.push(Change { committed, is_repository, ..Change::of_letter(staged, path, from) });
        }
        match (unstaged, from) {
            (b'.', _) => {}
            // After `git add --intent-to-add`. Each name is staged or discarded by itself.
            (b'R', Some(from)) => {
                self.unstaged.extend([Change::new(from, Mark::Deleted), Change::new(path, Mark::Added)]);
            }
            _ => self.unstaged.push(Change { is_repository, ..Change::of_letter(unstaged, path, None) }),
        }
    }
}
