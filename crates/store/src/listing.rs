//! Pages of items, filtered and searched.

use sqlx::types::Json;
use sqlx::{QueryBuilder, Sqlite, query_scalar};
use work::Item;
use work::status::{Lane, Status};
use work::text::word;

use crate::items::{assemble, key_of};
use crate::{Error, Store, words};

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
        let (keys, total): (Vec<i64>, u64) = if filter.is_by_lane_alone() {
            let mut page = filter.matches("");
            page.push(" AND key < ").push_bind(before).push(" ORDER BY key DESC LIMIT ").push_bind(filter.limit);
            let keys = page.build_query_scalar().fetch_all(&mut *db).await?;
            let total = query_scalar("SELECT coalesce(sum(items), 0) FROM lanes WHERE ?1 IS NULL OR lane = ?1");
            (keys, total.bind(filter.lane.as_ref().map(word)).fetch_one(&mut *db).await?)
        } else {
            let mut page = filter.matches("WITH found AS MATERIALIZED (");
            page.push(") SELECT json_group_array(key ORDER BY key DESC), (SELECT count(*) FROM found)");
            page.push(" FROM (SELECT key FROM found WHERE key < ").push_bind(before);
            page.push(" ORDER BY key DESC LIMIT ").push_bind(filter.limit).push(")");
            let (Json(keys), total) = page.build_query_as().fetch_one(&mut *db).await?;
            (keys, total)
        };
        Ok((assemble(db, &keys).await?, total))
    }
}

impl Filter<'_> {
    /// Lanes are counted as items move, so nothing need be counted now.
    fn is_by_lane_alone(&self) -> bool {
        self.statuses.is_empty() && self.workspace.is_none() && self.search.is_none()
    }

    /// Only the conditions that apply are written, so that SQLite can use their indexes.
    fn matches(&self, opening: &'static str) -> QueryBuilder<Sqlite> {
        let mut select = QueryBuilder::new(opening);
        select.push("SELECT key FROM items WHERE true");
        if let Some(lane) = &self.lane {
            select.push(" AND lane = ").push_bind(word(lane));
        }
        if !self.statuses.is_empty() {
            select.push(" AND status IN (SELECT value FROM json_each(").push_bind(Json(self.statuses)).push("))");
        }
        if let Some(workspace) = self.workspace {
            select.push(" AND workspace = ").push_bind(workspace);
        }
        if let Some(words) = self.search.map(words::each) {
            select.push(" AND key IN (SELECT search.rowid >> 32 FROM json_each(").push_bind(Json(&words));
            select.push(") AS word CROSS JOIN search WHERE search MATCH word.value GROUP BY 1");
            select.push(" HAVING count(DISTINCT word.key) = ").push_bind(words.len() as i64).push(")");
        }
        select
    }
}
