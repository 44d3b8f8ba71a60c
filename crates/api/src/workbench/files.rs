//! The files of a place, as its owner browses and edits them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A path starts at the place's folder, which itself is the empty path. One that leads out is refused.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub enum FilesOp {
    /// Answered with `fileListing`.
    List { path: String },
    /// Answered with `fileContent`.
    Read { path: String },
    /// `base` is the digest of the version that was edited. If the file has another by now, or with no `base` if it
    /// exists, this is refused as `stale`. The file keeps its line ends and byte order mark. Answered with `fileSaved`.
    Save { path: String, text: String, base: Option<String> },
    /// An empty file or a folder, with the folders that lead to it. Answered with `done`.
    Create { path: String, folder: Option<bool> },
    /// It replaces nothing. Answered with `done`.
    Rename { path: String, to: String },
    /// To the system's trash. Answered with `done`.
    Trash { path: String },
    /// Files by a few letters of their path. With `reuse`, as while someone types, the names that were read for the
    /// last `find` may serve again. Answered with `foundFiles`.
    Find { query: String, reuse: Option<bool> },
    /// Lines by their text. A newer search of the same folder cuts it short. Answered with `foundLines`.
    Search {
        pattern: String,
        regex: Option<bool>,
        match_case: Option<bool>,
        whole_word: Option<bool>,
        /// Only the files that it matches or, after `!`, only the others.
        glob: Option<String>,
    },
    /// Waits until one of these files and folders has changed since `cursor`, or for 50 seconds. `watch` is an id of
    /// the client's making: a newer request with it ends this one, and one with no paths frees it. Answered with
    /// `fileNews`.
    Watch { watch: String, paths: Vec<String>, cursor: Option<u64> },
    /// In the user's own editor, on the Agent's machine. Answered with `done`.
    OpenInEditor { path: String, line: Option<u32> },
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct FileListing {
    /// At most 5,000, folders first.
    pub entries: Vec<FileEntry>,
    pub total: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct FileEntry {
    pub name: String,
    /// Of a link, that of its target.
    pub kind: FileKind,
    pub link: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FileKind {
    Folder,
    File,
    /// A link that leads out of the place.
    Outside,
    /// A broken link, a pipe, a device, or a name that is not UTF-8.
    Other,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct FileContent {
    /// In bytes.
    pub size: u64,
    pub body: FileBody,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum FileBody {
    /// `text` has `\n` for every line end, and no byte order mark.
    Text {
        text: String,
        digest: String,
        line_ends: LineEnds,
        bom: bool,
        read_only: Option<ReadOnly>,
    },
    /// An image or a PDF of up to 32 MiB.
    Media {
        mime: String,
        base64: String,
    },
    Binary {
        mime: Option<String>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LineEnds {
    Lf,
    Crlf,
    Cr,
    Mixed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ReadOnly {
    /// Over 8 MiB. The text is its first MiB.
    TooLarge,
    NotUtf8,
    Permission,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FileSaved {
    /// The `base` of the next save.
    pub digest: String,
    /// The Action that is writing in this folder. The edit counts among its changes.
    pub at_work: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct FoundFiles {
    /// At most 50, the best first.
    pub paths: Vec<String>,
    /// How many match.
    pub total: u64,
    /// Only the first 500,000 files were looked at.
    pub truncated: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct FoundLines {
    /// At most 2,000, in order of path.
    pub lines: Vec<FoundLine>,
    /// The search ended early, so there may be more.
    pub truncated: bool,
    /// How many files could not be read to their end.
    pub unread: u64,
}

/// A line, around its first match. Long parts are cut.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct FoundLine {
    pub path: String,
    pub line: u64,
    pub before: String,
    pub matched: String,
    pub after: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct FileNews {
    /// It also moves when another file in one of the folders is written.
    pub cursor: u64,
    /// Those of the paths that may have changed: a file's content, or a folder's entries.
    pub changed: Vec<String>,
    /// Why changes cannot be seen as they happen. All paths are then named every few seconds.
    pub unwatched: Option<String>,
}
