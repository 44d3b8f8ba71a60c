//! Pages of items, filtered and searched.

use sqlx::types::Json;
use sqlx::{QueryBuilder, Sqlite, SqliteConnection, query_scalar};
use work::Item;
use work::status::{Lane, Status};
use work::text::word;

use crate::items::{assemble, key_of};
use crate::{Error, Store, index, words};

/// Up to this many hits are looked up one by one. For more, it is quicker to read the filter's index whole.
const FEW_HITS: usize = 2_000;

#[derive(Debug, Clone, Copy)]
pub struct Filter<'a> {
    pub lane: Option<Lane>,
    /// Any of these. With none, any status.
    pub statuses: &'a [Status],
    pub workspace: Option<&'a str>,
    /// An item must have every word, in some part of it.
    pub search: Option<&'a str>,
    /// The id of the last item of the page before.
    pub before: Option<&'a str>,
    pub limit: u32,
}

impl Store {
    /// A page, newest first, and how many items match on all pages.
    pub async fn list(&self, filter: Filter<'_>) -> Result<(Vec<Item>, u64), Error> {
        let filter = Filter { search: filter.search.filter(|search| !search.trim().is_empty()), ..filter };
        filter.search.map_or(Ok(()), words::check_length)?;
        let mut snapshot = self.readers.begin().await?;
        let db = &mut *snapshot;
        let before = match filter.before {
            Some(id) => key_of(db, id).await?.ok_or_else(|| Error::NoSuchItem(id.into()))?,
            None => i64::MAX,
        };
        let (keys, total): (Vec<i64>, u64) = if let Some(search) = filter.search {
            let hits = index::hits(db, search).await?;
            let found = filter.among(db, hits).await?;
            let page = found.iter().rev().filter(|key| **key < before).take(filter.limit as usize);
            (page.copied().collect(), found.len() as u64)
        } else {
            let mut page = filter.select("key");
            // The plus keeps SQLite from reading a whole lane in order, for a status that is not in it.
            let key = if filter.statuses.is_empty() { "key" } else { "+key" };
            page.push(format_args!(" AND {key} < ")).push_bind(before);
            page.push(format_args!(" ORDER BY {key} DESC LIMIT ")).push_bind(filter.limit);
            (page.build_query_scalar().fetch_all(&mut *db).await?, filter.count(db).await?)
        };
        Ok((assemble(db, &keys).await?, total))
    }
}

/// These leave the search out.
impl Filter<'_> {
    fn is_by_lane_alone(&self) -> bool {
        self.statuses.is_empty() && self.workspace.is_none()
    }

    async fn count(&self, db: &mut SqliteConnection) -> Result<u64, Error> {
        if !self.is_by_lane_alone() {
            return Ok(self.select("count(*)").build_query_scalar().fetch_one(db).await?);
        }
        // Lanes are counted as items move.
        let total = query_scalar("SELECT coalesce(sum(items), 0) FROM lanes WHERE ?1 IS NULL OR lane = ?1");
        Ok(total.bind(self.lane.as_ref().map(word)).fetch_one(db).await?)
    }

    /// Those of `hits` that pass, in the same order.
    async fn among(&self, db: &mut SqliteConnection, mut hits: Vec<i64>) -> Result<Vec<i64>, Error> {
        if self.lane.is_none() && self.is_by_lane_alone() {
            return Ok(hits);
        }
        let mut select = self.select("json_group_array(key)");
        if hits.len() <= FEW_HITS {
            select.push(" AND key IN (SELECT value FROM json_each(").push_bind(Json(&hits)).push("))");
        }
        let Json::<Vec<i64>>(mut passing) = select.build_query_scalar().fetch_one(db).await?;
        passing.sort_unstable();
        hits.retain(|key| passing.binary_search(key).is_ok());
        Ok(hits)
    }

    /// Only the conditions that apply are written, so that SQLite can use their indexes.
    fn select(&self, what: &'static str) -> QueryBuilder<Sqlite> {
        let mut select = QueryBuilder::new("SELECT ");
        select.push(what).push(" FROM items WHERE true");
        if let Some(lane) = &self.lane {
            select.push(" AND lane = ").push_bind(word(lane));
        }
        if !self.statuses.is_empty() {
            select.push(" AND status IN (SELECT value FROM json_each(").push_bind(Json(self.statuses)).push("))");
        }
        if let Some(workspace) = self.workspace {
            select.push(" AND workspace = ").push_bind(workspace);
        }
        select
    }
}
