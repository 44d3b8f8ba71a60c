//! A file for the output of a command that printed more than its result holds, so that it need not be run again.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use host::files;
use host::process::WHOLE_OUTPUT;
use parking_lot::Mutex;

use super::Tasks;
use super::redactor::Redactor;

const FOLDER: &str = "output";
const MOST_MEBIBYTES: usize = 8;
const MOST_FILES: usize = 10;

/// Clones share one file.
#[derive(Clone)]
pub struct Spool(Arc<Mutex<State>>);

struct State {
    folder: PathBuf,
    path: PathBuf,
    redactor: Redactor,
    /// Most commands print little, and touch no disk.
    early: Vec<u8>,
    file: Option<io::Result<File>>,
    written: usize,
}

impl Tasks {
    /// Of the tasks in `folder`, once no model will read them again.
    pub fn discard_outputs(folder: &Path) {
        drop(fs::remove_dir_all(folder.join(FOLDER)));
    }

    /// The file is named for the command, so that the same output gives the same result, which shows as a repeat.
    pub(crate) fn spool(&self, command: &str) -> Spool {
        let folder = self.book().folder.join(FOLDER);
        let path = folder.join(format!("{}.txt", &files::digest_bytes(command.as_bytes())[..12]));
        let redactor = Redactor::new(self.book().secrets.clone());
        Spool(Arc::new(Mutex::new(State { folder, path, redactor, early: Vec::new(), file: None, written: 0 })))
    }
}

impl Spool {
    pub fn push(&self, bytes: &[u8]) {
        let mut state = self.0.lock();
        if state.file.is_some() {
            return state.write(|redactor| redactor.push(bytes));
        }
        state.early.extend_from_slice(bytes);
        if state.early.len() > WHOLE_OUTPUT {
            let (file, early) = (state.create(), std::mem::take(&mut state.early));
            state.file = Some(file);
            state.write(|redactor| redactor.push(&early));
        }
    }

    /// If the result is cut, what the model is told of the rest.
    pub fn finish(self) -> Option<String> {
        let mut state = self.0.lock();
        let kept = if state.is_full() { format!("Its first {MOST_MEBIBYTES} MiB are") } else { "All of it is".into() };
        state.write(Redactor::rest);
        let way = match state.file.as_ref()? {
            Ok(_) => format!("{kept} in `{}`: use Grep or FileRead on that.", state.path.display()),
            Err(cause) => format!("It could not be kept ({cause}). To see it, send it to a file and search that."),
        };
        Some(format!("The middle of this output is left out. {way}"))
    }
}

impl State {
    /// The oldest files make room.
    fn create(&self) -> io::Result<File> {
        files::create_private_dir(&self.folder)?;
        let entries = fs::read_dir(&self.folder)?.flatten();
        let mut others: Vec<_> = entries.map(|entry| entry.path()).filter(|path| *path != self.path).collect();
        others.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|metadata| metadata.modified()).ok()));
        others.iter().skip(MOST_FILES - 1).try_for_each(fs::remove_file)?;
        File::create(&self.path)
    }

    fn is_full(&self) -> bool {
        self.written >= MOST_MEBIBYTES << 20
    }

    /// Once it is full, what the redactor holds back stays unwritten, since that may be half of a secret.
    fn write(&mut self, text: impl FnOnce(&mut Redactor) -> String) {
        let is_full = self.is_full();
        let Some(Ok(file)) = self.file.as_mut().filter(|_| !is_full) else { return };
        let text = text(&mut self.redactor);
        self.written += text.len();
        if let Err(cause) = file.write_all(text.as_bytes()) {
            self.file = Some(Err(cause));
        }
    }
}
