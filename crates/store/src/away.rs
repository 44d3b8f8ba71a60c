//! What is kept for a user who is away: alerts to hand on, what is unread, and what Pause all paused.

use chrono::DateTime;
use sqlx::types::Json;
use sqlx::{SqliteConnection, query, query_as, query_scalar};
use work::schedule::Occurrence;
use work::{Alert, Item, Time};

use crate::items::assemble;
use crate::{Error, Store, signed};

#[derive(Debug, Clone, PartialEq)]
pub struct QueuedAlert {
    pub key: i64,
    pub tries: u32,
    pub alert: Alert,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Paused {
    pub id: String,
    pub is_schedule: bool,
    /// The control revision at which it was left.
    pub control: u64,
}

/// After the first time, up to and including the second.
pub type Period = (Option<Time>, Time);

fn micros((since, until): Period) -> (i64, i64) {
    (since.map_or(i64::MIN, |since| since.timestamp_micros()), until.timestamp_micros())
}

fn time(micros: i64) -> Time {
    DateTime::from_timestamp_micros(micros).unwrap_or_default()
}

pub(crate) async fn queue(db: &mut SqliteConnection, alert: Option<&Alert>) -> Result<(), Error> {
    if let Some(alert) = alert {
        query("INSERT INTO alerts (alert) VALUES (?)").bind(Json(alert)).execute(db).await?;
    }
    Ok(())
}

impl Store {
    /// Oldest first.
    pub async fn alerts(&self) -> Result<Vec<QueuedAlert>, Error> {
        let rows: Vec<(i64, u32, Json<Alert>)> =
            query_as("SELECT key, tries, alert FROM alerts ORDER BY key").fetch_all(&self.readers).await?;
        Ok(rows.into_iter().map(|(key, tries, Json(alert))| QueuedAlert { key, tries, alert }).collect())
    }

    pub async fn count_try(&self, alert: i64) -> Result<(), Error> {
        query("UPDATE alerts SET tries = tries + 1 WHERE key = ?").bind(alert).execute(&self.writer).await?;
        Ok(())
    }

    pub async fn forget_alert(&self, alert: i64) -> Result<(), Error> {
        query("DELETE FROM alerts WHERE key = ?").bind(alert).execute(&self.writer).await?;
        Ok(())
    }

    pub async fn unread(&self) -> Result<Vec<String>, Error> {
        Ok(query_scalar("SELECT id FROM items WHERE unread ORDER BY key").fetch_all(&self.readers).await?)
    }

    /// The latest of those that became done in the period, each with when, and how many there are in all.
    pub async fn done_in(&self, period: Period, limit: u32) -> Result<(Vec<(Item, Time)>, u64), Error> {
        let ((since, until), mut snapshot) = (micros(period), self.readers.begin().await?);
        let select = "SELECT key, done_at, count(*) OVER () FROM items WHERE done_at > ? AND done_at <= ?
                      ORDER BY done_at DESC LIMIT ?";
        let rows: Vec<(i64, i64, u64)> =
            query_as(select).bind(since).bind(until).bind(limit).fetch_all(&mut *snapshot).await?;
        let items = assemble(&mut snapshot, &Vec::from_iter(rows.iter().map(|row| row.0))).await?;
        let total = rows.first().map_or(0, |row| row.2);
        Ok((items.into_iter().zip(rows.iter().map(|row| time(row.1))).collect(), total))
    }

    /// The latest of those that were skipped in the period, each with its schedule's id, and how many there are in all.
    pub async fn skipped_in(&self, period: Period, limit: u32) -> Result<(Vec<(String, Occurrence)>, u64), Error> {
        let (since, until) = micros(period);
        let select = "SELECT id, occurrences.state, count(*) OVER () FROM occurrences JOIN schedules ON key = schedule
                      WHERE skipped_at > ? AND skipped_at <= ? ORDER BY skipped_at DESC, number DESC LIMIT ?";
        let rows: Vec<(String, Json<Occurrence>, u64)> =
            query_as(select).bind(since).bind(until).bind(limit).fetch_all(&self.readers).await?;
        let total = rows.first().map_or(0, |row| row.2);
        Ok((rows.into_iter().map(|(id, Json(occurrence), _)| (id, occurrence)).collect(), total))
    }

    pub async fn caught_up(&self) -> Result<Option<Time>, Error> {
        Ok(query_scalar("SELECT at FROM caught_up").fetch_optional(&self.readers).await?.map(time))
    }

    pub async fn catch_up(&self, at: Time) -> Result<(), Error> {
        query("REPLACE INTO caught_up VALUES (1, ?)").bind(at.timestamp_micros()).execute(&self.writer).await?;
        Ok(())
    }

    pub async fn paused(&self) -> Result<Vec<Paused>, Error> {
        let rows: Vec<(String, bool, u64)> =
            query_as("SELECT id, is_schedule, revision FROM paused").fetch_all(&self.readers).await?;
        Ok(rows.into_iter().map(|(id, is_schedule, control)| Paused { id, is_schedule, control }).collect())
    }

    pub async fn mark_paused(&self, paused: &Paused) -> Result<(), Error> {
        let put = query("REPLACE INTO paused VALUES (?, ?, ?)").bind(&paused.id).bind(paused.is_schedule);
        put.bind(signed(paused.control)).execute(&self.writer).await?;
        Ok(())
    }

    pub async fn forget_paused(&self) -> Result<(), Error> {
        query("DELETE FROM paused").execute(&self.writer).await?;
        Ok(())
    }
}
