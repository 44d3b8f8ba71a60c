//! What is only ever appended to: an item's conversation and Events, and each Action's journal.

use chrono::SecondsFormat;
use sqlx::types::Json;
use sqlx::{SqliteConnection, query, query_as, query_scalar};
use work::{Event, Message, Time};

use crate::owner::on_tables_of;
use crate::{Error, Owner, Store, signed};

/// An executor's, or that of one of its sub-agents. All of one Action share their numbers. In a Session, a VP's window
/// takes the place of the Action, and a reply that of the Run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Journal {
    pub action: u32,
    pub sub_agent: Option<u32>,
}

impl From<u32> for Journal {
    fn from(action: u32) -> Self {
        Self { action, sub_agent: None }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NewEntry {
    pub journal: Journal,
    pub run: u32,
    pub at: Time,
    /// Opaque to the store.
    pub json: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct JournalRow {
    /// From 1, within the Action.
    pub number: u64,
    pub run: u32,
    pub at: Time,
    pub json: String,
}

impl Store {
    /// Returns the entry's number, once it is on disk.
    pub async fn append(&self, owner: impl Into<Owner<'_>>, entry: &NewEntry) -> Result<u64, Error> {
        add_entry(&mut *self.writer.acquire().await?, owner.into(), entry).await
    }

    /// Oldest first.
    pub async fn journal_after(
        &self,
        owner: impl Into<Owner<'_>>,
        journal: impl Into<Journal>,
        after: u64,
        limit: u32,
    ) -> Result<Vec<JournalRow>, Error> {
        let owner = owner.into();
        let select = on_tables_of!(owner,
            "SELECT number, run, at, entry FROM " journal " WHERE item = (SELECT key FROM " owners " WHERE id = ?)
             AND action = ? AND sub_agent IS ? AND number > ? ORDER BY number LIMIT ?"
        );
        let Journal { action, sub_agent } = journal.into();
        let select = query_as(select).bind(owner.id()).bind(action).bind(sub_agent).bind(signed(after)).bind(limit);
        select.fetch_all(&self.readers).await?.into_iter().map(journal_row).collect()
    }

    /// The newest `limit` below `before`, oldest first.
    pub async fn journal_before(
        &self,
        owner: impl Into<Owner<'_>>,
        journal: impl Into<Journal>,
        before: Option<u64>,
        limit: u32,
    ) -> Result<Vec<JournalRow>, Error> {
        let owner = owner.into();
        let select = on_tables_of!(owner,
            "SELECT number, run, at, entry FROM " journal " WHERE item = (SELECT key FROM " owners " WHERE id = ?)
             AND action = ? AND sub_agent IS ? AND number < ? ORDER BY number DESC LIMIT ?"
        );
        let Journal { action, sub_agent } = journal.into();
        let select = query_as(select).bind(owner.id()).bind(action).bind(sub_agent).bind(bound(before)).bind(limit);
        select.fetch_all(&self.readers).await?.into_iter().rev().map(journal_row).collect()
    }

    /// Of one reply in a Session, without its sub-agents': the newest `limit` below `before`, oldest first.
    pub async fn journal_of_reply(
        &self,
        session: &str,
        message: u32,
        before: Option<u64>,
        limit: u32,
    ) -> Result<Vec<JournalRow>, Error> {
        let select =
            "SELECT number, run, at, entry FROM session_journal WHERE item = (SELECT key FROM sessions WHERE id = ?)
                      AND run = ? AND sub_agent IS NULL AND number < ? ORDER BY number DESC LIMIT ?";
        let select = query_as(select).bind(session).bind(message).bind(bound(before)).bind(limit);
        select.fetch_all(&self.readers).await?.into_iter().rev().map(journal_row).collect()
    }

    /// The size of a Session's window, without its sub-agents' journals.
    pub async fn window_bytes(&self, session: &str, window: u32) -> Result<u64, Error> {
        let select = "SELECT coalesce(sum(octet_length(entry)), 0) FROM session_journal
                      WHERE item = (SELECT key FROM sessions WHERE id = ?) AND action = ? AND sub_agent IS NULL";
        Ok(query_scalar(select).bind(session).bind(window).fetch_one(&self.readers).await?)
    }

    /// The newest `limit` below `before`, oldest first.
    pub async fn messages(&self, item: &str, before: Option<u64>, limit: u32) -> Result<Vec<Message>, Error> {
        let select = "SELECT message FROM messages
                      WHERE item = (SELECT key FROM items WHERE id = ?) AND number < ? ORDER BY number DESC LIMIT ?";
        let rows = query_scalar(select).bind(item).bind(bound(before)).bind(limit).fetch_all(&self.readers).await?;
        Ok(rows.into_iter().rev().map(|Json(message)| message).collect())
    }

    /// The newest `limit` below `before`, oldest first. They are numbered from 1, within the item.
    pub async fn events(&self, item: &str, before: Option<u64>, limit: u32) -> Result<Vec<(u64, Time, Event)>, Error> {
        let select = "SELECT number, at, event FROM events
                      WHERE item = (SELECT key FROM items WHERE id = ?) AND number < ? ORDER BY number DESC LIMIT ?";
        let rows: Vec<(u64, String, Json<Event>)> =
            query_as(select).bind(item).bind(bound(before)).bind(limit).fetch_all(&self.readers).await?;
        rows.into_iter().rev().map(|(number, at, Json(event))| Ok((number, at.parse()?, event))).collect()
    }
}

fn bound(before: Option<u64>) -> i64 {
    before.map_or(i64::MAX, signed)
}

pub(crate) fn stamp(at: Time) -> String {
    at.to_rfc3339_opts(SecondsFormat::AutoSi, true)
}

fn journal_row((number, run, at, json): (u64, u32, String, String)) -> Result<JournalRow, Error> {
    Ok(JournalRow { number, run, at: at.parse()?, json })
}

pub(crate) async fn add_entry(db: &mut SqliteConnection, owner: Owner<'_>, entry: &NewEntry) -> Result<u64, Error> {
    let insert = query_scalar(on_tables_of!(owner,
        "INSERT INTO " journal " SELECT key, ?2,
             (SELECT coalesce(max(number), 0) + 1 FROM " journal " WHERE item = key AND action = ?2), ?3, ?4, ?5, ?6
         FROM " owners " WHERE id = ?1 RETURNING number"
    ));
    let insert =
        insert.bind(owner.id()).bind(entry.journal.action).bind(entry.run).bind(stamp(entry.at)).bind(&entry.json);
    let insert = insert.bind(entry.journal.sub_agent);
    // The row comes back before the statement commits, so stopping at it would hide a full disk.
    insert.fetch_all(db).await?.pop().ok_or_else(|| match owner {
        Owner::Item(id) => Error::NoSuchItem(id.into()),
        Owner::Session(id) => Error::NoSuchSession(id.into()),
    })
}

pub(crate) async fn add_message(db: &mut SqliteConnection, key: i64, message: &Message) -> Result<(), Error> {
    let insert = query("INSERT INTO messages VALUES (?, ?, ?)");
    insert.bind(key).bind(signed(message.number)).bind(Json(message)).execute(db).await?;
    Ok(())
}

pub(crate) async fn add_event(db: &mut SqliteConnection, key: i64, at: Time, event: &Event) -> Result<(), Error> {
    let insert =
        "INSERT INTO events VALUES (?1, (SELECT coalesce(max(number), 0) + 1 FROM events WHERE item = ?1), ?2, ?3)";
    query(insert).bind(key).bind(stamp(at)).bind(Json(event)).execute(db).await?;
    Ok(())
}
