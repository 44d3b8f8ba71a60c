//! Pages of items, filtered and searched.

use sqlx::types::Json;
use sqlx::{QueryBuilder, Sqlite, SqliteConnection};
use work::Item;
use work::status::{Lane, Status};
use work::text::word;

use crate::items::{assemble, key_of};
use crate::{Error, Store, search, words};

/// Up to this many hits are looked up one by one. For more, it is quicker to read the filter's index whole.
const FEW_HITS: usize = 2_000;
pub(crate) const OPEN: &str = "lane IN ('in_progress', 'needs_attention')";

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
            let hits = search::hits(db, search).await?;
            let found = filter.among(db, hits).await?;
            let page = found.iter().rev().filter(|key| **key < before).take(filter.limit as usize);
            (page.copied().collect(), found.len() as u64)
        } else {
            let mut page = filter.select("key", "items");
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
    async fn count(&self, db: &mut SqliteConnection) -> Result<u64, Error> {
        // Lanes are counted as items move, and statuses are not.
        let (what, table) =
            if self.statuses.is_empty() { ("coalesce(sum(items), 0)", "tallies") } else { ("count(*)", "items") };
        Ok(self.select(what, table).build_query_scalar().fetch_one(db).await?)
    }

    /// Those of `hits` that pass, in the same order.
    async fn among(&self, db: &mut SqliteConnection, mut hits: Vec<i64>) -> Result<Vec<i64>, Error> {
        const KEYS: &str = "json_group_array(key)";
        let is_by_lane_alone = self.statuses.is_empty() && self.workspace.is_none();
        let (mut select, selects_those_that_pass) = match self.lane {
            None if is_by_lane_alone => return Ok(hits),
            // In time nearly all items are closed, so it is quicker to name the others.
            Some(Lane::Closed) if is_by_lane_alone && hits.len() > FEW_HITS => {
                (QueryBuilder::new(format!("SELECT {KEYS} FROM items WHERE {OPEN}")), false)
            }
            _ => (self.select(KEYS, "items"), true),
        };
        if hits.len() <= FEW_HITS {
            select.push(" AND key IN (SELECT value FROM json_each(").push_bind(Json(&hits)).push("))");
        }
        let Json::<Vec<i64>>(mut selected) = select.build_query_scalar().fetch_one(db).await?;
        selected.sort_unstable();
        hits.retain(|key| selected.binary_search(key).is_ok() == selects_those_that_pass);
        Ok(hits)
    }

    /// Only the conditions that apply are written, so that SQLite can use their indexes.
    fn select(&self, what: &'static str, table: &'static str) -> QueryBuilder<Sqlite> {
        let mut select = QueryBuilder::new(format!("SELECT {what} FROM {table} WHERE true"));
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
