//! Hands a file from the page to the user. The page never names a path, so it needs no access to the disk.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use api::{Error, ErrorCode, Upload};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tauri::{State, WebviewWindow};
use tauri_plugin_dialog::DialogExt;
use tauri_plugin_opener::OpenerExt;
use tokio::fs;
use tokio::sync::oneshot;

/// Where copies are put for the system's viewer. It is emptied at each start.
pub struct Shelf(PathBuf);

impl Shelf {
    pub fn emptied(folder: PathBuf) -> Self {
        // It need not exist.
        let _ = std::fs::remove_dir_all(&folder);
        Self(folder)
    }

    /// The system chooses a program by the ending, so the ending is ours.
    fn place_of(&self, name: &str) -> PathBuf {
        self.0.join(bare(name)).with_extension("pdf")
    }
}

fn bare(name: &str) -> &str {
    Path::new(name).file_name().and_then(|name| name.to_str()).unwrap_or("file")
}

fn failed(what: &str, name: &str, cause: impl Display) -> Error {
    Error::new(ErrorCode::Storage, format!("{name} could not be {what}: {cause}"))
}

async fn write(path: &Path, file: &Upload) -> Result<(), Error> {
    let bytes = BASE64_STANDARD.decode(&file.base64).map_err(|cause| failed("saved", &file.name, cause))?;
    fs::write(path, bytes).await.map_err(|cause| failed("saved", &file.name, cause))
}

/// Asks where. The answer is `false` if the user thought better of it.
#[tauri::command]
pub async fn save(window: WebviewWindow, file: Upload) -> Result<bool, Error> {
    let (tell, chosen) = oneshot::channel();
    window.dialog().file().set_parent(&window).set_file_name(bare(&file.name)).save_file(|path| drop(tell.send(path)));
    let Ok(Some(path)) = chosen.await else { return Ok(false) };
    write(&path.into_path().map_err(|cause| failed("saved", &file.name, cause))?, &file).await?;
    Ok(true)
}

#[tauri::command]
pub async fn open_pdf(window: WebviewWindow, shelf: State<'_, Shelf>, file: Upload) -> Result<(), Error> {
    let path = shelf.place_of(&file.name);
    host::files::create_private_dir(&shelf.0).map_err(|cause| failed("opened", &file.name, cause))?;
    write(&path, &file).await?;
    window.opener().open_path(path.to_string_lossy(), None::<&str>).map_err(|cause| failed("opened", &file.name, cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_stays_on_the_shelf_and_is_named_as_a_pdf() {
        let shelf = Shelf("shelf".into());
        for (name, place) in [("说明 1.pdf", "说明 1.pdf"), ("../../run.desktop", "run.pdf"), ("..", "file.pdf")] {
            assert_eq!(shelf.place_of(name), Path::new("shelf").join(place));
        }
    }
}
