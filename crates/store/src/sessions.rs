//! Sessions: the one way in which a stored one changes, and lists of them.

use chrono::NaiveDate;
use sqlx::types::Json;
use sqlx::{SqliteConnection, query, query_as, query_scalar};
use work::session::{Advance, Session};

use crate::{Error, NewEntry, Owner, Store, commit, history, posts, signed, words};

#[derive(Debug, Clone, Copy)]
pub struct SessionCommit<'a> {
    /// As it is stored. `None` creates the Session.
    pub before: Option<&'a Session>,
    pub next: &'a Advance,
    pub request_id: Option<&'a str>,
    pub journal: &'a [NewEntry],
    /// The day whose total takes the change in the Session's tokens.
    pub day: NaiveDate,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct SessionFilter<'a> {
    pub archived: Option<bool>,
    pub project: Option<&'a str>,
    /// Every word must be in the title, or in one message.
    pub search: Option<&'a str>,
    pub limit: u32,
}

impl Store {
    /// Stores all of it or none. Returns the numbers that the journal's entries were given.
    pub async fn commit_session(&self, commit: SessionCommit<'_>) -> Result<Vec<u64>, Error> {
        let SessionCommit { before, next: Advance { session, posts, .. }, request_id, journal, day } = commit;
        let mut transaction = self.writer.begin_with("BEGIN IMMEDIATE").await?;
        let db = &mut *transaction;
        let key = put(db, before, session).await?;
        if let Some(id) = request_id {
            let insert = query("INSERT INTO session_requests VALUES (?, ?) ON CONFLICT DO NOTHING").bind(id).bind(key);
            if insert.execute(&mut *db).await?.rows_affected() == 0 {
                return Err(Error::Repeated(id.into()));
            }
        }
        if let Some(title) = session.title.as_ref().filter(|_| before.is_none_or(|it| it.title != session.title)) {
            posts::index(db, key, 0, title).await?;
        }
        for post in posts {
            posts::put(db, key, post).await?;
        }
        let mut numbers = Vec::new();
        for entry in journal {
            numbers.push(history::add_entry(db, Owner::Session(&session.id), entry).await?);
        }
        let spent = signed(session.budget.tokens()) - before.map_or(0, |before| signed(before.budget.tokens()));
        commit::spend(db, day, spent).await?;
        transaction.commit().await?;
        Ok(numbers)
    }

    pub async fn session(&self, id: &str) -> Result<Session, Error> {
        let select = query_scalar("SELECT state FROM sessions WHERE id = ?").bind(id);
        let found: Option<Json<Session>> = select.fetch_optional(&self.readers).await?;
        found.map(|Json(session)| session).ok_or_else(|| Error::NoSuchSession(id.into()))
    }

    /// Up to five ids that start so, in either case.
    pub async fn matching_sessions(&self, prefix: &str) -> Result<Vec<String>, Error> {
        let select = query_scalar("SELECT id FROM sessions WHERE id >= ?1 AND id < ?1 || '~' ORDER BY id LIMIT 5");
        Ok(select.bind(prefix.to_ascii_lowercase()).fetch_all(&self.readers).await?)
    }

    /// The pinned ones first, then the latest. Each comes with its latest message that matches the search, or 0.
    pub async fn sessions(&self, filter: SessionFilter<'_>) -> Result<Vec<(Session, u32)>, Error> {
        let SessionFilter { archived, project, search, limit } = filter;
        let select = match search.map(words::all).transpose()? {
            Some(None) => return Ok(Vec::new()),
            Some(Some(words)) => query_as(
                "SELECT state, latest FROM (
                     SELECT rowid >> 32 AS found, max(rowid & 0xffffffff) AS latest
                     FROM session_search WHERE session_search MATCH ?1 GROUP BY 1
                 ) CROSS JOIN sessions ON key = found
                 WHERE archived = coalesce(?2, archived) AND (?3 IS NULL OR project = ?3)
                 ORDER BY pinned DESC, active_at DESC LIMIT ?4",
            )
            .bind(words)
            .bind(archived),
            None => query_as(
                "SELECT state, 0 FROM sessions WHERE archived = ?1 AND (?2 IS NULL OR project = ?2)
                 ORDER BY pinned DESC, active_at DESC LIMIT ?3",
            )
            .bind(archived.unwrap_or_default()),
        };
        let rows: Vec<(Json<Session>, u32)> = select.bind(project).bind(limit).fetch_all(&self.readers).await?;
        Ok(rows.into_iter().map(|(Json(session), message)| (session, message)).collect())
    }

    /// The ids of those in which a reply or a recap is under way.
    pub async fn busy_sessions(&self) -> Result<Vec<String>, Error> {
        Ok(query_scalar("SELECT id FROM sessions WHERE busy").fetch_all(&self.readers).await?)
    }

    /// The checkpoints that the worktrees of this folder's Sessions were made from.
    pub async fn session_checkpoints(&self, workspace: &str) -> Result<Vec<String>, Error> {
        let select = "SELECT state ->> '$.worktree.base' AS base FROM sessions
                      WHERE base IS NOT NULL AND state ->> '$.workspace' = ?";
        Ok(query_scalar(select).bind(workspace).fetch_all(&self.readers).await?)
    }

    /// The id of the Session that the request changed or created.
    pub async fn applied_to_session(&self, request_id: &str) -> Result<Option<String>, Error> {
        let select = "SELECT sessions.id FROM session_requests JOIN sessions ON key = session
                      WHERE session_requests.id = ?";
        Ok(query_scalar(select).bind(request_id).fetch_optional(&self.readers).await?)
    }

    /// Its items stay, and so does what it spent in the daily totals.
    pub async fn delete_session(&self, id: &str) -> Result<(), Error> {
        let mut transaction = self.writer.begin_with("BEGIN IMMEDIATE").await?;
        let deleted = query_scalar::<_, i64>("DELETE FROM sessions WHERE id = ? RETURNING key").bind(id);
        for key in deleted.fetch_all(&mut *transaction).await? {
            let forget = query("DELETE FROM session_search WHERE rowid >= ? AND rowid < ?");
            forget.bind(key << 32).bind((key + 1) << 32).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }
}

async fn put(db: &mut SqliteConnection, before: Option<&Session>, after: &Session) -> Result<i64, Error> {
    let put = query_scalar(
        "INSERT INTO sessions (id, revision, project, archived, pinned, busy, active_at, state)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
         ON CONFLICT DO UPDATE SET revision = ?2, project = ?3, archived = ?4, pinned = ?5, busy = ?6, active_at = ?7,
                                   state = ?8 WHERE revision = ?9 RETURNING key",
    );
    let put = put.bind(&after.id).bind(signed(after.revision)).bind(&after.project).bind(after.archived);
    let put = put.bind(after.pinned).bind(after.is_busy()).bind(after.active_at.timestamp_micros()).bind(Json(after));
    let keys: Vec<i64> = put.bind(before.map(|before| signed(before.revision))).fetch_all(db).await?;
    keys.first().copied().ok_or_else(|| Error::Conflict(after.id.clone()))
}
