//! Recurring schedules and their histories.

use chrono::NaiveDate;
use sqlx::types::Json;
use sqlx::{SqliteConnection, query, query_scalar};
use work::Alert;
use work::schedule::{Advance, Occurrence, OccurrenceResult, Schedule, Skip};

use crate::{Commit, Error, Store, away, commit, signed};

const LISTED_CLOSED: u32 = 100;

#[derive(Debug, Clone, Copy)]
pub struct ScheduleCommit<'a> {
    /// As it is stored. `None` creates the schedule.
    pub before: Option<&'a Schedule>,
    pub next: &'a Advance,
    pub alert: Option<&'a Alert>,
    pub request_id: Option<&'a str>,
}

impl Store {
    /// The schedule, its history and the item that it creates are stored together or not at all, which is what makes
    /// one item for each occurrence.
    pub async fn commit_schedule(&self, commit: ScheduleCommit<'_>) -> Result<(), Error> {
        let ScheduleCommit { before, next, alert, request_id } = commit;
        let mut transaction = self.writer.begin_with("BEGIN IMMEDIATE").await?;
        let db = &mut *transaction;
        let key = put(db, before, &next.schedule).await?;
        if let Some(id) = request_id {
            let insert = query("INSERT INTO schedule_requests VALUES (?, ?) ON CONFLICT DO NOTHING").bind(id).bind(key);
            if insert.execute(&mut *db).await?.rows_affected() == 0 {
                return Err(Error::Repeated(id.into()));
            }
        }
        for occurrence in &next.history {
            let is_news = matches!(&occurrence.result, OccurrenceResult::Skipped { skip } if *skip != Skip::Paused);
            let insert = query("INSERT INTO occurrences VALUES (?, ?, ?, ?)").bind(key).bind(signed(occurrence.number));
            let skipped_at = (is_news && !occurrence.rehearsal).then(|| occurrence.at.timestamp_micros());
            insert.bind(skipped_at).bind(Json(occurrence)).execute(&mut *db).await?;
        }
        if let Some(created) = &next.item {
            // A new item has spent nothing, so its day is of no account.
            commit::write(db, Commit::of(None, created, NaiveDate::MIN)).await?;
        }
        away::queue(db, alert).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn schedule(&self, id: &str) -> Result<Schedule, Error> {
        let select = query_scalar("SELECT state FROM schedules WHERE id = ?").bind(id);
        let found: Option<Json<Schedule>> = select.fetch_optional(&self.readers).await?;
        found.map(|Json(schedule)| schedule).ok_or_else(|| Error::NoSuchSchedule(id.into()))
    }

    /// Up to five ids that start so, in either case.
    pub async fn matching_schedules(&self, prefix: &str) -> Result<Vec<String>, Error> {
        let select = query_scalar("SELECT id FROM schedules WHERE id >= ?1 AND id < ?1 || '~' ORDER BY id LIMIT 5");
        Ok(select.bind(prefix.to_ascii_lowercase()).fetch_all(&self.readers).await?)
    }

    /// Newest first: all that are open and, if asked for, the last of those that are not.
    pub async fn schedules(&self, closed_too: bool) -> Result<Vec<Schedule>, Error> {
        let select = query_scalar(
            "SELECT state FROM schedules
             WHERE closed = 0 OR key IN (SELECT key FROM schedules WHERE closed = 1 ORDER BY key DESC LIMIT ?)
             ORDER BY key DESC",
        );
        let rows: Vec<Json<Schedule>> =
            select.bind(if closed_too { LISTED_CLOSED } else { 0 }).fetch_all(&self.readers).await?;
        Ok(rows.into_iter().map(|Json(schedule)| schedule).collect())
    }

    /// Newest first, below the number `before`.
    pub async fn occurrences(&self, id: &str, before: Option<u64>, limit: u32) -> Result<Vec<Occurrence>, Error> {
        let select = query_scalar(
            "SELECT state FROM occurrences WHERE schedule = (SELECT key FROM schedules WHERE id = ?) AND number < ?
             ORDER BY number DESC LIMIT ?",
        );
        let select = select.bind(id).bind(before.map_or(i64::MAX, signed)).bind(limit);
        let rows: Vec<Json<Occurrence>> = select.fetch_all(&self.readers).await?;
        Ok(rows.into_iter().map(|Json(occurrence)| occurrence).collect())
    }

    /// The id of the schedule that the request changed or created.
    pub async fn applied_to_schedule(&self, request_id: &str) -> Result<Option<String>, Error> {
        let select = "SELECT schedules.id FROM schedule_requests JOIN schedules ON key = schedule
                      WHERE schedule_requests.id = ?";
        Ok(query_scalar(select).bind(request_id).fetch_optional(&self.readers).await?)
    }

    /// Its items stay.
    pub async fn delete_schedule(&self, id: &str) -> Result<(), Error> {
        query("DELETE FROM schedules WHERE id = ?").bind(id).execute(&self.writer).await?;
        Ok(())
    }
}

async fn put(db: &mut SqliteConnection, before: Option<&Schedule>, after: &Schedule) -> Result<i64, Error> {
    let put = query_scalar(
        "INSERT INTO schedules (id, revision, closed, state) VALUES (?1, ?2, ?3, ?4)
         ON CONFLICT DO UPDATE SET revision = ?2, closed = ?3, state = ?4 WHERE revision = ?5 RETURNING key",
    );
    let put = put.bind(&after.id).bind(signed(after.revision)).bind(after.state.is_closed()).bind(Json(after));
    let keys: Vec<i64> = put.bind(before.map(|before| signed(before.revision))).fetch_all(db).await?;
    keys.first().copied().ok_or_else(|| Error::Conflict(after.id.clone()))
}
