//! Opening the file, bringing it up to this release's format, and closing it.

use std::ffi::c_int;
use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use libsqlite3_sys::{SQLITE_DBCONFIG_ENABLE_QPSG, sqlite3_db_config};
use sqlx::migrate::Migrator;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, SqliteConnection, SqlitePool};

use crate::{Error, Store, upkeep};

static MIGRATIONS: Migrator = sqlx::migrate!();

const READERS: u32 = 3;
/// The log shrinks back to this after a large transaction.
const LOG_BYTES: &str = "8388608";

impl Store {
    pub async fn open(path: &Path) -> Result<Self, Error> {
        create_private(path).map_err(|error| Error::from(error).in_file(path))?;
        let options = SqliteConnectOptions::new().filename(path).disable_statement_logging();
        // Sorting in memory keeps search working on a full disk.
        let options = options.pragma("temp_store", "MEMORY");
        let durable = options.clone().synchronous(SqliteSynchronous::Full).pragma("fullfsync", "ON");
        let store = Self {
            writer: pool(1, durable.pragma("journal_size_limit", LOG_BYTES)),
            readers: pool(READERS, options.read_only(true)),
        };
        if let Err(error) = migrate(&store.writer, path).await {
            store.close().await;
            return Err(error.in_file(path));
        }
        Ok(store)
    }

    /// Migrates and checks a copy that is to be put back. Unlike [`Store::open`], it takes no file for a new store.
    pub async fn check_copy(path: &Path) -> Result<(), Error> {
        let copy = pool(1, SqliteConnectOptions::new().filename(path).disable_statement_logging());
        let found = format(&copy).await;
        copy.close().await;
        if found? == 0 {
            return Err(Error::Damaged("it holds none of Work Center's data".into()));
        }
        let store = Self::open(path).await?;
        let checked = store.check().await;
        store.close().await;
        checked.map(drop)
    }

    /// Waits for what is under way. Every clone is closed with it.
    pub async fn close(&self) {
        // The last connection folds the log into the file, and only the writer can.
        self.readers.close().await;
        self.writer.close().await;
    }
}

/// Connects on first use, and runs no timer while it is idle.
fn pool(connections: u32, options: SqliteConnectOptions) -> SqlitePool {
    SqlitePoolOptions::new()
        .max_connections(connections)
        .test_before_acquire(false)
        .acquire_timeout(Duration::from_mins(10))
        .idle_timeout(None)
        .max_lifetime(None)
        .after_connect(|db, _| Box::pin(keep_plans(db)))
        .connect_lazy_with(options)
}

/// Or SQLite compiles most of our statements anew for each set of values, in case another plan suits them better.
#[allow(unsafe_code)]
async fn keep_plans(db: &mut SqliteConnection) -> Result<(), sqlx::Error> {
    let (mut locked, on): (_, c_int) = (db.lock_handle().await?, 1);
    let (handle, unread) = (locked.as_raw_handle().as_ptr(), std::ptr::null_mut::<c_int>());
    // SAFETY: the connection is open and locked, and this option takes an `int` and a pointer that may be null.
    unsafe { sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_QPSG, on, unread) };
    Ok(())
}

/// SQLite gives the files beside the database the same mode.
pub(crate) fn create_private(path: &Path) -> std::io::Result<()> {
    let mut options = std::fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // An existing file is not opened here: closing it would drop the locks that SQLite holds in this process.
    match options.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

async fn migrate(writer: &SqlitePool, path: &Path) -> Result<(), Error> {
    let known = MIGRATIONS.iter().map(|migration| migration.version).max().unwrap_or_default();
    let found = format(writer).await?;
    if found > known {
        return Err(Error::Newer { path: path.into(), found, known });
    } else if (1..known).contains(&found) {
        // It is the only way back to the release that wrote it.
        upkeep::copy(writer, &path.with_extension(format!("format-{found}.db"))).await?;
    }
    sqlx::query("PRAGMA journal_mode = WAL").execute(writer).await?;
    Ok(MIGRATIONS.run(writer).await?)
}

async fn format(writer: &SqlitePool) -> Result<i64, Error> {
    let is_new = sqlx::query("SELECT 1 FROM sqlite_schema WHERE name = '_sqlx_migrations'").fetch_optional(writer);
    if is_new.await?.is_none() {
        return Ok(0);
    }
    Ok(sqlx::query_scalar("SELECT coalesce(max(version), 0) FROM _sqlx_migrations").fetch_one(writer).await?)
}
