//! The text of a PDF, as poppler's `pdftotext` gives it.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;
use engine::{Abort, ToolError};
use host::Workspace;
use host::process::{Ending, Shell};
use parking_lot::Mutex;

use crate::text::LARGEST_FILE;

const PATIENCE: Duration = Duration::from_secs(60);
/// Quiet at first, since warnings would land in the text. After a failure it runs again, only to say why.
const COMMAND: &str = r#"pdftotext -q -layout -enc UTF-8 -eol unix "$1" - ||
    { code=$?; pdftotext -l 1 "$1" - 2>&1 >/dev/null; exit "$code"; }"#;
const COPYING_FORBIDDEN: i32 = 3;
const NOT_FOUND: i32 = 127;
const IN_PARTS: &str = "Read some of its pages with Bash: `pdftotext -f FIRST -l LAST FILE -`.";

pub fn is_pdf(start: &[u8]) -> bool {
    start.starts_with(b"%PDF-")
}

/// Each page follows a line with its number. `path` is absolute, and so cannot pass for an option.
pub async fn text(shell: &Shell, workspace: &Workspace, path: &Path, abort: &Abort) -> Result<String, ToolError> {
    let (printed, stop) = (Arc::new(Mutex::new(Vec::<u8>::new())), abort.child_token());
    let (kept, enough) = (printed.clone(), stop.clone());
    let keep = move |bytes: &[u8]| {
        let mut kept = kept.lock();
        if kept.len() > LARGEST_FILE {
            enough.cancel();
        } else {
            kept.extend_from_slice(bytes);
        }
    };
    let file = path.to_string_lossy();
    let finished = shell.run_with_arguments(COMMAND, &[&*file], workspace.root(), PATIENCE, &stop, keep).await;
    let finished = finished.map_err(ToolError::new)?;
    let printed = std::mem::take(&mut *printed.lock());
    let trouble = match finished.ending {
        _ if abort.is_cancelled() => return Err(crate::stopped()),
        _ if printed.len() > LARGEST_FILE => format!("with more than {} MiB of text. {IN_PARTS}", LARGEST_FILE >> 20),
        Ending::Exited(0) if printed.trim_ascii().is_empty() => "with no text, such as a scan. Make images of its \
            pages with Bash (`pdftoppm -png -r 100 FILE PREFIX`), and look at them with ViewImage."
            .into(),
        Ending::Exited(0) => return Ok(paged(&printed.to_str_lossy())),
        Ending::Exited(NOT_FOUND) => "whose text takes `pdftotext`, which is not installed. Ask the user to install \
            poppler (the package poppler-utils on Linux), or for the text."
            .into(),
        Ending::Exited(code) if code == COPYING_FORBIDDEN || finished.output.contains("Incorrect password") => {
            "that is locked. Ask the user for a copy with no password.".into()
        }
        Ending::TimedOut => format!("that was not read within {} s. {IN_PARTS}", PATIENCE.as_secs()),
        _ => "that is damaged: `pdftotext` cannot read it. Ask the user for another copy.".into(),
    };
    Err(ToolError::new(format!("{} is a PDF {trouble}", workspace.relative(path))))
}

/// A form feed ends each page.
fn paged(text: &str) -> String {
    let pages = text.split_terminator('\u{c}').enumerate();
    Vec::from_iter(pages.map(|(place, page)| format!("[Page {}]\n{}", place + 1, page.trim_end()))).join("\n")
}
