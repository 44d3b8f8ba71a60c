//! The one way in which a stored item changes, and the one in which it goes.

use chrono::NaiveDate;
use sqlx::types::Json;
use sqlx::{SqliteConnection, query, query_scalar};
use work::status::{lane, status};
use work::text::word;
use work::{Action, Alert, Event, Halt, Item, Message, Phase, Transition};

use crate::{Error, NewEntry, Owner, Store, away, history, index, signed};

#[derive(Debug, Clone, Copy)]
pub struct Commit<'a> {
    /// As it is stored. `None` creates the item.
    pub before: Option<&'a Item>,
    /// May be several revisions ahead of `before`.
    pub after: &'a Item,
    /// Stamped with `after.updated_at`.
    pub events: &'a [Event],
    pub messages: &'a [Message],
    pub alert: Option<&'a Alert>,
    pub request_id: Option<&'a str>,
    pub journal: &'a [NewEntry],
    /// The day whose total takes the change in the item's tokens.
    pub day: NaiveDate,
}

impl<'a> Commit<'a> {
    pub fn of(before: Option<&'a Item>, next: &'a Transition, day: NaiveDate) -> Self {
        let Transition { item: after, events, messages, alert, .. } = next;
        Self { before, after, events, messages, alert: alert.as_ref(), request_id: None, journal: &[], day }
    }
}

impl Store {
    /// Stores all of it or none. Returns the numbers that the journal's entries were given.
    pub async fn commit(&self, commit: Commit<'_>) -> Result<Vec<u64>, Error> {
        let mut transaction = self.writer.begin_with("BEGIN IMMEDIATE").await?;
        let numbers = write(&mut transaction, commit).await?;
        transaction.commit().await?;
        Ok(numbers)
    }

    /// An item that is not there is no error. What it spent stays in the daily totals.
    pub async fn delete(&self, id: &str) -> Result<(), Error> {
        let mut transaction = self.writer.begin_with("BEGIN IMMEDIATE").await?;
        let deleted = query_scalar("DELETE FROM items WHERE id = ? RETURNING key").bind(id);
        for key in deleted.fetch_all(&mut *transaction).await? {
            index::forget(&mut transaction, key).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// The id of the item that the request changed or created.
    pub async fn applied(&self, request_id: &str) -> Result<Option<String>, Error> {
        let select = query_scalar("SELECT items.id FROM requests JOIN items ON key = item WHERE requests.id = ?");
        Ok(select.bind(request_id).fetch_optional(&self.readers).await?)
    }

    /// In tokens, as they count against a budget.
    pub async fn spent_on(&self, day: NaiveDate) -> Result<u64, Error> {
        let select = query_scalar("SELECT tokens FROM days WHERE day = ?").bind(day.to_string());
        Ok(select.fetch_optional(&self.readers).await?.unwrap_or_default())
    }
}

pub(crate) async fn write(db: &mut SqliteConnection, commit: Commit<'_>) -> Result<Vec<u64>, Error> {
    let Commit { before, after, .. } = commit;
    // Asked first, since a request that comes twice is also based on a state that has gone.
    if let Some(id) = commit.request_id
        && query("SELECT 1 FROM requests WHERE id = ?").bind(id).fetch_optional(&mut *db).await?.is_some()
    {
        return Err(Error::Repeated(id.into()));
    }
    let key = match before {
        None => insert(db, after).await?,
        Some(before) => update(db, before, after).await?,
    };
    if let Some(id) = commit.request_id {
        query("INSERT INTO requests VALUES (?, ?)").bind(id).bind(key).execute(&mut *db).await?;
    }
    write_criteria(db, key, before, after).await?;
    for (place, action) in after.actions.iter().enumerate() {
        write_action(db, key, before.and_then(|before| before.actions.get(place)), action).await?;
    }
    index::item(db, key, before, after).await?;
    for message in commit.messages {
        history::add_message(db, key, message).await?;
        index::message(db, key, message).await?;
    }
    for event in commit.events {
        history::add_event(db, key, after.updated_at, event).await?;
    }
    let mut numbers = Vec::new();
    for entry in commit.journal {
        numbers.push(history::add_entry(db, Owner::Item(&after.id), entry).await?);
    }
    let spent = signed(after.budget.tokens()) - before.map_or(0, |before| signed(before.budget.tokens()));
    spend(db, commit.day, spent).await?;
    away::queue(db, commit.alert).await?;
    Ok(numbers)
}

/// The derived columns that change in an item's life.
#[derive(PartialEq)]
struct Columns<'a> {
    status: String,
    lane: String,
    busy: bool,
    blocked: bool,
    unread: bool,
    held_for: Option<&'a str>,
}

impl<'a> Columns<'a> {
    fn of(item: &'a Item) -> Self {
        let blocked = matches!(item.halt(), Some(Halt::Fault(fault)) if fault.kind.is_mended_in_settings());
        let status = status(item);
        Self {
            status: word(&status),
            lane: word(&lane(status)),
            busy: item.is_busy(),
            blocked,
            unread: item.unread.is_some(),
            held_for: item.held_for(),
        }
    }
}

async fn insert(db: &mut SqliteConnection, item: &Item) -> Result<i64, Error> {
    let Columns { status, lane, busy, blocked, held_for, .. } = Columns::of(item);
    let insert = query_scalar(
        "INSERT INTO items (id, revision, workspace, scripted, status, lane, busy, blocked, held_for, state)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING key",
    );
    let insert = insert.bind(&item.id).bind(signed(item.revision)).bind(&item.contract.workspace).bind(item.scripted);
    let keys =
        insert.bind(status).bind(lane).bind(busy).bind(blocked).bind(held_for).bind(Json(item)).fetch_all(db).await?;
    keys.into_iter().next().ok_or_else(|| Error::Conflict(item.id.clone()))
}

async fn update(db: &mut SqliteConnection, before: &Item, after: &Item) -> Result<i64, Error> {
    let update = query_scalar("UPDATE items SET revision = ?, state = ? WHERE id = ? AND revision = ? RETURNING key");
    let update = update.bind(signed(after.revision)).bind(Json(after)).bind(&after.id).bind(signed(before.revision));
    let keys: Vec<i64> = update.fetch_all(&mut *db).await?;
    let key = *keys.first().ok_or_else(|| Error::Conflict(after.id.clone()))?;
    // Setting a column rewrites its index, even to the same value.
    let columns = Columns::of(after);
    if columns != Columns::of(before) {
        let Columns { status, lane, busy, blocked, unread, held_for } = columns;
        let update = query(
            "UPDATE items SET status = ?, lane = ?, busy = ?, blocked = ?, unread = ?, held_for = ?,
                              done_at = coalesce(done_at, ?) WHERE key = ?",
        );
        let done_at = (after.phase == Phase::Done).then(|| after.updated_at.timestamp_micros());
        let update = update.bind(status).bind(lane).bind(busy).bind(blocked).bind(unread).bind(held_for);
        update.bind(done_at).bind(key).execute(db).await?;
    }
    Ok(key)
}

async fn write_criteria(db: &mut SqliteConnection, key: i64, before: Option<&Item>, after: &Item) -> Result<(), Error> {
    let (old, new) = (before.map_or(&[][..], |before| &before.contract.criteria), &after.contract.criteria);
    for (place, criterion) in new.iter().enumerate() {
        if old.get(place) != Some(criterion) {
            let put = query("INSERT INTO criteria VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET state = excluded.state");
            put.bind(key).bind(place as i64 + 1).bind(Json(criterion)).execute(&mut *db).await?;
        }
    }
    if old.len() > new.len() {
        let delete = query("DELETE FROM criteria WHERE item = ? AND number > ?");
        delete.bind(key).bind(new.len() as i64).execute(db).await?;
    }
    Ok(())
}

/// Actions and Runs are only ever added, so each keeps its place.
async fn write_action(db: &mut SqliteConnection, key: i64, old: Option<&Action>, new: &Action) -> Result<(), Error> {
    if old == Some(new) {
        return Ok(());
    }
    let own_row = |action: &Action| Action { runs: Vec::new(), ..action.clone() };
    if old.map(own_row) != Some(own_row(new)) {
        let put = query("INSERT INTO actions VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET state = excluded.state");
        put.bind(key).bind(new.number).bind(Json(new)).execute(&mut *db).await?;
    }
    for (place, run) in new.runs.iter().enumerate() {
        let stored = old.and_then(|old| old.runs.get(place));
        if stored != Some(run) {
            let put = query("INSERT INTO runs VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET state = excluded.state");
            put.bind(key).bind(new.number).bind(run.number).bind(Json(run)).execute(&mut *db).await?;
            index::run(db, key, new.number, stored, run).await?;
        }
    }
    Ok(())
}

pub(crate) async fn spend(db: &mut SqliteConnection, day: NaiveDate, tokens: i64) -> Result<(), Error> {
    if tokens != 0 {
        let add = query(
            "INSERT INTO days VALUES (?1, max(?2, 0))
             ON CONFLICT DO UPDATE SET tokens = min(max(tokens + ?2, 0), ?3)",
        );
        add.bind(day.to_string()).bind(tokens).bind(signed(work::MAX_LIMIT)).execute(db).await?;
    }
    Ok(())
}
