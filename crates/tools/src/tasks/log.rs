//! A task's output: redacted before it reaches the disk, and kept in two parts of which the older is dropped.
//!
//! Each part is named by the offset of its first byte, so an offset means the same for as long as the task is kept.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use host::Secrets;

use super::redactor::Redactor;

const PART: u64 = 2 << 20;

/// Dropping it writes what it held back.
pub struct Writer {
    folder: PathBuf,
    redactor: Redactor,
    /// The newest part, and its offset.
    part: Option<(File, u64)>,
    older: Option<u64>,
    length: u64,
    has_failed: bool,
}

impl Writer {
    pub fn new(folder: PathBuf, secrets: Secrets) -> Self {
        Self { folder, redactor: Redactor::new(secrets), part: None, older: None, length: 0, has_failed: false }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let text = self.redactor.push(bytes);
        self.write(&text);
    }

    /// After a failed write the log stays as it is, so that it has no gap. The task goes on.
    fn write(&mut self, text: &str) {
        if !text.is_empty()
            && !self.has_failed
            && let Err(cause) = self.append(text.as_bytes())
        {
            self.has_failed = true;
            tracing::warn!(%cause, "the log of a task could not be written");
        }
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        if let Some((_, start)) = self.part.take_if(|(_, start)| self.length - *start >= PART)
            && let Some(oldest) = self.older.replace(start)
        {
            fs::remove_file(part(&self.folder, oldest))?;
        }
        let (file, _) = match &mut self.part {
            Some(open) => open,
            none => none.insert((File::create(part(&self.folder, self.length))?, self.length)),
        };
        self.length += bytes.len() as u64;
        file.write_all(bytes)
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        let text = self.redactor.rest();
        self.write(&text);
    }
}

/// An unbroken stretch of a log.
#[derive(Default)]
pub struct Stretch {
    pub start: u64,
    pub bytes: Vec<u8>,
}

impl Stretch {
    pub fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }
}

/// All that is kept from `offset` on. It begins later if that was dropped, and at the end if `offset` is past it.
pub fn read(folder: &Path, offset: u64) -> io::Result<Stretch> {
    let start_of = |entry: fs::DirEntry| entry.file_name().to_str()?.strip_suffix(".log")?.parse::<u64>().ok();
    let mut starts: Vec<_> = fs::read_dir(folder)?.flatten().filter_map(start_of).collect();
    starts.sort_unstable();
    let mut stretch = Stretch::default();
    for start in starts {
        let mut file = match File::open(part(folder, start)) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
            opened => opened?,
        };
        let skipped = file.seek(SeekFrom::Start(offset.saturating_sub(start).min(file.metadata()?.len())))?;
        if stretch.bytes.is_empty() {
            stretch.start = start + skipped;
        }
        file.read_to_end(&mut stretch.bytes)?;
    }
    Ok(stretch)
}

fn part(folder: &Path, start: u64) -> PathBuf {
    folder.join(format!("{start}.log"))
}
