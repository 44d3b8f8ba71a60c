//! The user's own shells. They belong to the Agent, and last until they are closed or it stops.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Place;

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
#[ts(optional_fields)]
pub enum TerminalOp {
    /// Of one place, or all. Oldest first. Answered with `terminals`.
    List { place: Option<Place> },
    /// Answered with `terminal`.
    Open { place: Place, columns: u16, rows: u16 },
    /// The output after `cursor`, or all that is kept. With `follow` it waits a while for some, and until the next such
    /// request the programs are kept from running far ahead. Answered with `terminalOutput`.
    Read { id: String, cursor: Option<u64>, follow: Option<bool> },
    /// Types these bytes. To keep their order, send each once the one before is answered. Answered with `done`.
    Write { id: String, base64: String },
    /// Answered with `done`.
    Resize { id: String, columns: u16, rows: u16 },
    /// Ends the shell and its jobs. Answered with `done`.
    Close { id: String },
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TerminalView {
    pub id: String,
    pub place: Place,
    /// From 1, among the open terminals of its place.
    pub number: u32,
    /// Where it started. The place's folder may be another by now.
    pub folder: String,
    pub shell: String,
    /// A program other than the shell is in front.
    pub busy: bool,
    /// Set once the shell has ended. Its output can be read until the terminal is closed.
    pub exit_code: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TerminalOutput {
    pub pieces: Vec<TerminalPiece>,
    /// For the next request. It counts all bytes since the terminal was opened.
    pub cursor: u64,
    /// This does not go on from the cursor that was given, and belongs on an empty screen.
    pub restart: bool,
    /// This is old, and no program still waits for an answer to the queries in it.
    pub replay: bool,
    /// Set once no more output will come.
    pub exit_code: Option<u32>,
}

/// Bytes as the programs wrote them, with the size that the screen had.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct TerminalPiece {
    pub base64: String,
    pub columns: u16,
    pub rows: u16,
}
