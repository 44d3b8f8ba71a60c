//! What is only ever appended to: an item's conversation and Events, and each Action's journal.

use chrono::SecondsFormat;
use sqlx::types::Json;
use sqlx::{SqliteConnection, query, query_as, query_scalar};
use work::{Event, Message, Time};

use crate::{Error, Store, signed};

/// An executor's, or that of one of its sub-agents. All of one Action share their numbers.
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
    pub async fn append(&self, item: &str, entry: &NewEntry) -> Result<u64, Error> {
        add_entry(&mut *self.writer.acquire().await?, item, entry).await
    }

    /// Oldest first.
    pub async fn journal_after(
        &self,
        item: &str,
        journal: impl Into<Journal>,
        after: u64,
        limit: u32,
    ) -> Result<Vec<JournalRow>, Error> {
        let select = "SELECT number, run, at, entry FROM journal
                      WHERE item = (SELECT key FROM items WHERE id = ?) AND action = ? AND sub_agent IS ? AND number > ?
                      ORDER BY number LIMIT ?";
        let Journal { action, sub_agent } = journal.into();
        let select = query_as(select).bind(item).bind(action).bind(sub_agent).bind(signed(after)).bind(limit);
        select.fetch_all(&self.readers).await?.into_iter().map(journal_row).collect()
    }

    /// The newest `limit` below `before`, oldest first.
    pub async fn journal_before(
        &self,
        item: &str,
        journal: impl Into<Journal>,
        before: Option<u64>,
        limit: u32,
    ) -> Result<Vec<JournalRow>, Error> {
        let select = "SELECT number, run, at, entry FROM journal
                      WHERE item = (SELECT key FROM items WHERE id = ?) AND action = ? AND sub_agent IS ? AND number < ?
                      ORDER BY number DESC LIMIT ?";
        let Journal { action, sub_agent } = journal.into();
        let select = query_as(select).bind(item).bind(action).bind(sub_agent).bind(bound(before)).bind(limit);
        select.fetch_all(&self.readers).await?.into_iter().rev().map(journal_row).collect()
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

fn stamp(at: Time) -> String {
    at.to_rfc3339_opts(SecondsFormat::AutoSi, true)
}

fn journal_row((number, run, at, json): (u64, u32, String, String)) -> Result<JournalRow, Error> {
    Ok(JournalRow { number, run, at: at.parse()?, json })
}

pub(crate) async fn add_entry(db: &mut SqliteConnection, item: &str, entry: &NewEntry) -> Result<u64, Error> {
    let insert = query_scalar(
        "INSERT INTO journal
         SELECT key, ?2, (SELECT coalesce(max(number), 0) + 1 FROM journal WHERE item = key AND action = ?2), ?3, ?4, ?5,
                ?6
         FROM items WHERE id = ?1 RETURNING number",
    );
    let insert = insert.bind(item).bind(entry.journal.action).bind(entry.run).bind(stamp(entry.at)).bind(&entry.json);
    let insert = insert.bind(entry.journal.sub_agent);
    // The row comes back before the statement commits, so stopping at it would hide a full disk.
    insert.fetch_all(db).await?.pop().ok_or_else(|| Error::NoSuchItem(item.into()))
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
