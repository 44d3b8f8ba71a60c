//! The options of `files`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::Where;

#[derive(Debug, Args)]
pub struct OneFile {
    #[command(flatten)]
    pub whose: Where,
    /// From the top of the workspace
    pub path: PathBuf,
}

#[derive(Debug, Subcommand)]
pub enum Files {
    /// List a folder
    List {
        #[command(flatten)]
        whose: Where,
        /// From the top of the workspace [default: the top]
        path: Option<PathBuf>,
    },
    /// Print a text file as the editor shows it, or describe another file
    Show(OneFile),
    /// Replace a file's text with standard input, keeping its line ends, byte order mark and mode
    Save {
        #[command(flatten)]
        file: OneFile,
        /// The digest that `files show --json` gave. Without it, the file must be new
        #[arg(long, value_name = "DIGEST")]
        base: Option<String>,
    },
    /// Rename or move a file or folder, replacing nothing
    Rename {
        #[command(flatten)]
        file: OneFile,
        /// Its new path
        to: PathBuf,
    },
    /// Move a file or folder to the system's trash
    Trash(OneFile),
    /// Find files by a few letters of their path
    Find {
        #[command(flatten)]
        whose: Where,
        /// The letters, in order
        query: String,
    },
    /// Find the lines that hold a text
    Search {
        #[command(flatten)]
        whose: Where,
        /// What to look for
        pattern: String,
        /// Read the pattern as a regular expression
        #[arg(long)]
        regex: bool,
        /// Tell capitals from small letters
        #[arg(long)]
        match_case: bool,
        /// Only whole words
        #[arg(long)]
        whole_word: bool,
        /// Only in files that match this, such as '*.rs', or after ! only in the others
        #[arg(long)]
        glob: Option<String>,
    },
    /// Open a file in your own editor
    Open {
        #[command(flatten)]
        file: OneFile,
        /// At this line
        #[arg(long, value_name = "N")]
        line: Option<u32>,
    },
}
