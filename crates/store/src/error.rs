//! Why the store could not do as it was asked.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use sqlx::migrate::MigrateError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The disk that holds Work Center's data is full. Nothing stored was harmed. Free some space, then go on.")]
    Full,
    #[error(
        "{} was written by a newer release of Work Center (format {found}; this release reads up to {known}), and \
         was left as it is. Install that release or a later one.",
        path.display()
    )]
    Newer { path: PathBuf, found: i64, known: i64 },
    #[error(
        "Work Center's database is damaged ({0}). It was left as it is. Put a backup in its place with `workcenter restore`, or move it away, with its -wal and -shm files, to start afresh."
    )]
    Damaged(String),
    #[error("Work Center cannot read or write its database ({0}). Check the disk, and the permissions of its folder.")]
    Inaccessible(String),
    #[error("Another program has locked Work Center's database. Close it, then try again.")]
    Locked,
    #[error("The Agent is shutting down. Try again once it has started.")]
    Closed,
    #[error("There is no item {0}. It may have been deleted.")]
    NoSuchItem(String),
    #[error("There is no schedule {0}. It may have been deleted.")]
    NoSuchSchedule(String),
    #[error("There is no Session {0}. It may have been deleted.")]
    NoSuchSession(String),
    #[error("{0} is not stored as this change expected, so the change was not made. Look at it again.")]
    Conflict(String),
    #[error("Request {0} was applied before, and was not applied again.")]
    Repeated(String),
    #[error("A search may be at most {0} characters long. Shorten it.")]
    SearchTooLong(usize),
    #[error("Work Center's database failed: {0}. Try again, and start Work Center anew if it goes on failing.")]
    Database(#[source] sqlx::Error),
}

impl Error {
    #[cfg(test)]
    pub fn is_full(&self) -> bool {
        matches!(self, Self::Full)
    }

    /// Names the file where the way out is to do something to it.
    pub(crate) fn in_file(self, path: &Path) -> Self {
        match self {
            Self::Damaged(cause) => Self::Damaged(format!("{}: {cause}", path.display())),
            Self::Inaccessible(cause) => Self::Inaccessible(format!("{}: {cause}", path.display())),
            other => other,
        }
    }
}

/// SQLite's result codes. An extended code has its primary code in the lowest byte.
mod code {
    pub const PERM: i32 = 3;
    pub const BUSY: i32 = 5;
    pub const READONLY: i32 = 8;
    pub const IOERR: i32 = 10;
    pub const CORRUPT: i32 = 11;
    pub const FULL: i32 = 13;
    pub const CANTOPEN: i32 = 14;
    pub const NOTADB: i32 = 26;
    /// The log's index could not grow, which is how a full disk shows when the database is opened.
    pub const IOERR_SHMSIZE: i32 = IOERR | 19 << 8;
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        match &error {
            sqlx::Error::Database(cause) => {
                let extended = cause.code().and_then(|code| code.parse::<i32>().ok()).unwrap_or_default();
                match (extended & 0xff, extended) {
                    (code::FULL, _) | (_, code::IOERR_SHMSIZE) => Self::Full,
                    (code::CORRUPT | code::NOTADB, _) => Self::Damaged(cause.message().into()),
                    (code::PERM | code::READONLY | code::IOERR | code::CANTOPEN, _) => {
                        Self::Inaccessible(cause.message().into())
                    }
                    (code::BUSY, _) => Self::Locked,
                    _ => Self::Database(error),
                }
            }
            sqlx::Error::ColumnDecode { source, .. } => Self::Damaged(source.to_string()),
            sqlx::Error::PoolClosed => Self::Closed,
            _ => Self::Database(error),
        }
    }
}

impl From<MigrateError> for Error {
    fn from(error: MigrateError) -> Self {
        match error {
            MigrateError::Execute(cause) | MigrateError::ExecuteMigration(cause, _) => cause.into(),
            other => Self::Damaged(other.to_string()),
        }
    }
}

impl From<chrono::ParseError> for Error {
    fn from(error: chrono::ParseError) -> Self {
        Self::Damaged(format!("a time cannot be read: {error}"))
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Self::Full,
            _ => Self::Inaccessible(error.to_string()),
        }
    }
}
