//! Looking after the file as a whole: copying it, checking it, and trimming old journals.

use std::path::Path;

use sqlx::{SqliteExecutor, query, query_scalar};
use work::Time;

use crate::history::stamp;
use crate::open::create_private;
use crate::{Error, Store};

/// Other writes wait while so many items are trimmed.
const BATCH: usize = 100;

/// As it was at one moment, into a new file that only the user can read. A copy that failed is not left behind.
pub(crate) async fn copy(db: impl SqliteExecutor<'_>, to: &Path) -> Result<(), Error> {
    let draft = to.with_extension("partial");
    let written = async {
        drop(std::fs::remove_file(&draft));
        create_private(&draft)?;
        query("VACUUM INTO ?").bind(draft.to_string_lossy()).execute(db).await?;
        std::fs::OpenOptions::new().write(true).open(&draft)?.sync_all()?;
        Ok(std::fs::rename(&draft, to)?)
    };
    written.await.inspect_err(|_: &Error| drop(std::fs::remove_file(&draft)))
}

impl Store {
    /// Work goes on meanwhile.
    pub async fn copy_to(&self, path: &Path) -> Result<(), Error> {
        copy(&self.readers, path).await
    }

    /// Reads every page. Gives the number of items.
    pub async fn check(&self) -> Result<u64, Error> {
        let found: Vec<String> = query_scalar("PRAGMA integrity_check(3)").fetch_all(&self.readers).await?;
        let unreadable = "SELECT 1 FROM (SELECT state FROM items UNION ALL SELECT state FROM criteria
            UNION ALL SELECT state FROM actions UNION ALL SELECT state FROM runs) WHERE NOT json_valid(state)";
        if found != ["ok"] {
            return Err(Error::Damaged(found.join("; ")));
        } else if query("PRAGMA foreign_key_check").fetch_optional(&self.readers).await?.is_some() {
            return Err(Error::Damaged("a row has lost what it belongs to".into()));
        } else if query(unreadable).fetch_optional(&self.readers).await?.is_some() {
            return Err(Error::Damaged("an item cannot be read".into()));
        }
        Ok(query_scalar("SELECT count(*) FROM items").fetch_one(&self.readers).await?)
    }

    /// Of each item that was closed `before`, leaves `note` as each Action's whole journal. Of Sessions, drops the
    /// windows that were last written then and that no VP still uses.
    pub async fn trim_journals(&self, before: Time, note: &str) -> Result<(), Error> {
        let select = "SELECT key FROM items WHERE lane = 'closed'
            AND EXISTS (SELECT 1 FROM journal WHERE item = key AND number > 1) AND state ->> 'updatedAt' < ?";
        let keys: Vec<i64> = query_scalar(select).bind(stamp(before)).fetch_all(&self.readers).await?;
        for batch in keys.chunks(BATCH) {
            let mut transaction = self.writer.begin_with("BEGIN IMMEDIATE").await?;
            for key in batch {
                query("DELETE FROM journal WHERE item = ? AND number > 1").bind(key).execute(&mut *transaction).await?;
                let replace = query("UPDATE journal SET entry = ?, sub_agent = NULL WHERE item = ?");
                replace.bind(note).bind(key).execute(&mut *transaction).await?;
            }
            transaction.commit().await?;
        }
        let drop_windows = "DELETE FROM session_journal WHERE (item, action) IN (
            SELECT item, action FROM session_journal GROUP BY item, action HAVING max(at) < ?
            EXCEPT SELECT sessions.key, seat.value ->> '$.window.number' FROM sessions, json_each(state, '$.seats') AS seat)";
        query(drop_windows).bind(stamp(before)).execute(&self.writer).await?;
        Ok(())
    }
}
