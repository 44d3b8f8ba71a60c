//! The file that a call is about to change, and the rules for changing any file.

use std::io::{self, Read};
use std::path::PathBuf;

use bstr::ByteSlice;
use engine::ToolError;
use host::{Secrets, Workspace, drafts, files};

use crate::text::{LARGEST_FILE, require_text};

pub struct Target {
    /// Its real location, inside the workspace.
    pub path: PathBuf,
    pub name: String,
    /// `None` if it does not exist.
    pub content: Option<Vec<u8>>,
}

impl Target {
    pub fn open(workspace: &Workspace, file_path: &str) -> Result<Self, ToolError> {
        let path = workspace.confine(file_path).map_err(ToolError::new)?;
        let name = workspace.relative(&path);
        let refused = |cause: &dyn std::fmt::Display| ToolError::new(format!("{name} was not changed: {cause}."));
        if file_path.ends_with('/') {
            return Err(refused(&"a path that ends in / names a folder. Add the name of the file"));
        }
        let file = match files::open_regular(&path) {
            Ok(file) => file,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Self { path, name, content: None }),
            Err(cause) => return Err(refused(&format!("{cause}. Check the path"))),
        };
        let metadata = file.metadata().map_err(|cause| refused(&cause))?;
        if metadata.len() > LARGEST_FILE as u64 {
            return Err(refused(&format!("it is larger than {} MiB. Use Bash", LARGEST_FILE >> 20)));
        } else if metadata.permissions().readonly() {
            // Replacing it would succeed, since that takes only the right to write its folder.
            return Err(refused(&"it is read-only. If it is meant to be changed, run `chmod u+w` on it first"));
        }
        let mut content = Vec::new();
        (&file).read_to_end(&mut content).map_err(|cause| refused(&cause))?;
        require_text(&name, &content)?;
        Ok(Self { path, name, content: Some(content) })
    }

    pub fn save(&self, content: &[u8]) -> Result<(), ToolError> {
        self.refuse_stand_ins(content)?;
        drafts::sweep_beside(&self.path);
        let folders = self.path.parent().map_or(Ok(()), std::fs::create_dir_all);
        folders.and_then(|()| files::write_atomically(&self.path, content)).map_err(|cause| {
            ToolError::new(format!("{} could not be written: {cause}. Check the folder and the free space.", self.name))
        })
    }

    /// The model is shown stand-ins for some bytes. Written back, they would destroy what they stand for.
    pub fn refuse_stand_ins(&self, content: &[u8]) -> Result<(), ToolError> {
        let Some(old) = &self.content else { return Ok(()) };
        let adds = |stand_in: &str| content.find_iter(stand_in).count() > old.find_iter(stand_in).count();
        let (stand_in, meaning) = if adds(Secrets::MASK) {
            (Secrets::MASK, "a secret that is hidden from you")
        } else if adds("\u{FFFD}") && !old.is_utf8() {
            ("\u{FFFD}", "bytes that are not UTF-8")
        } else {
            return Ok(());
        };
        Err(ToolError::new(format!(
            "{} was not changed: {stand_in} only stands for {meaning}. Use FileEdit on the text around it.",
            self.name
        )))
    }
}

pub async fn witness(workspace: &Workspace, file_path: &str) -> Option<String> {
    let (workspace, file_path) = (workspace.clone(), file_path.to_owned());
    tokio::task::spawn_blocking(move || state(&workspace, &file_path)).await.ok()
}

/// The file's present digest, or `absent`.
pub fn state(workspace: &Workspace, file_path: &str) -> String {
    let digest = workspace.confine(file_path).ok().map(|path| match path.metadata()?.len() {
        length if length > LARGEST_FILE as u64 => Err(io::ErrorKind::FileTooLarge.into()),
        _ => files::digest(&path),
    });
    match digest {
        Some(Ok(digest)) => digest,
        Some(Err(cause)) if cause.kind() == io::ErrorKind::NotFound => "absent".to_owned(),
        // A write is bound to be refused, so running it again is safe.
        _ => "unchangeable".to_owned(),
    }
}
