//! The record on disk of what was started, by which the next Agent ends what a dead one left.
//!
//! Each Shell has one page: a file that is named by its mark and held while it is in use. The first line names
//! the boot, and each further line is `PID START`. Nothing is synced: a crash of the Agent loses no write, and a
//! crash of the machine leaves no process.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use uuid::Uuid;

use super::family::Family;
use super::table::{self, Identity};
use crate::{files, platform};

/// Dropping it ends the processes that it records.
pub(super) struct Page {
    path: PathBuf,
    file: File,
    mark: Uuid,
    recorded: Vec<Identity>,
    commands: u64,
}

impl Page {
    pub fn create(ledger: &Path) -> io::Result<Self> {
        files::create_private_dir(ledger)?;
        let mark = Uuid::new_v4();
        let path = ledger.join(mark.to_string());
        let mut page = Self { file: platform::create_held(&path)?, path, mark, recorded: Vec::new(), commands: 0 };
        page.file.write_all(format!("{}\n", table::boot()).as_bytes())?;
        Ok(page)
    }

    /// `None` for a page that is in use, and for a file that is no page.
    fn abandoned(path: PathBuf) -> Option<Self> {
        let mark = mark_of(&path)?;
        let mut file = platform::open_unheld(&path)?;
        let recorded = read(&mut file)?;
        Some(Self { path, file, mark, recorded, commands: 0 })
    }

    /// It begins with the page's mark, and no other command's mark begins with it.
    pub fn next_mark(&mut self) -> String {
        self.commands += 1;
        format!("{}/{}/", self.mark, self.commands)
    }

    pub fn record(&mut self, identity: Identity) -> io::Result<()> {
        self.recorded.push(identity);
        self.file.write_all(format!("{} {}\n", identity.pid, identity.started).as_bytes())
    }

    /// Ends its processes, with time to clean up, and says how many there were.
    pub async fn close(mut self) -> usize {
        let ended = self.family().end().await;
        self.recorded.clear();
        ended
    }

    pub fn family(&self) -> Family {
        Family::new(Some(self.mark.to_string()), self.recorded.clone())
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        self.family().end_now();
        // A page that stays is harmless, and the next start tries again.
        let _ = fs::remove_file(&self.path);
    }
}

fn mark_of(page: &Path) -> Option<Uuid> {
    page.file_name()?.to_str()?.parse().ok()
}

fn read(page: &mut File) -> Option<Vec<Identity>> {
    let mut bytes = Vec::new();
    page.read_to_end(&mut bytes).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let mut lines = text.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n'));
    let same_boot = lines.next() == Some(&table::boot());
    Some(if same_boot { lines.filter_map(parse).collect() } else { Vec::new() })
}

fn parse(line: &str) -> Option<Identity> {
    let (pid, started) = line.split_once(' ')?;
    Some(Identity { pid: pid.parse().ok()?, started: started.parse().ok()? })
}

/// Ends what the commands of a dead Agent left running, and says how many processes that was.
pub async fn end_leftovers(ledger: &Path) -> usize {
    let entries = fs::read_dir(ledger).into_iter().flatten().flatten();
    let pages = entries.filter_map(|entry| Page::abandoned(entry.path()));
    let closing: tokio::task::JoinSet<usize> = pages.map(Page::close).collect();
    closing.join_all().await.into_iter().sum()
}

/// Whether a command in this ledger started the process `pid`. The commands of another home do not count.
///
/// While any command is recorded, a process that is gone counts too: it may have left so as not to be traced.
pub async fn descends_from_a_run(pid: i32, ledger: &Path) -> bool {
    let ledger = ledger.to_owned();
    let look = move || {
        let family = |page: PathBuf| {
            Some(Family::new(Some(mark_of(&page)?.to_string()), read(&mut files::open_regular(&page).ok()?)?))
        };
        let pages = fs::read_dir(ledger).into_iter().flatten().flatten();
        let families: Vec<_> = pages.filter_map(|entry| family(entry.path())).collect();
        let is_gone = || !table::is_running(pid);
        !families.is_empty() && (families.into_iter().any(|family| family.member(pid).is_some()) || is_gone())
    };
    tokio::task::spawn_blocking(look).await.unwrap_or(true)
}
