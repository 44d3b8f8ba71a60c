//! Finding items and putting them together from their rows.

use std::collections::HashMap;

use sqlx::types::Json;
use sqlx::{AssertSqlSafe, SqliteConnection, query_as, query_scalar};
use work::{Action, Criterion, Item, Run};

use crate::listing::OPEN;
use crate::{Error, Store, index};

const MAX_MATCHING: u32 = 5;

impl Store {
    pub async fn load(&self, id: &str) -> Result<Option<Item>, Error> {
        let mut snapshot = self.readers.begin().await?;
        let key = key_of(&mut snapshot, id).await?;
        Ok(assemble(&mut snapshot, key.as_slice()).await?.pop())
    }

    /// Up to five ids that start so, in either case.
    pub async fn matching(&self, prefix: &str) -> Result<Vec<String>, Error> {
        let select = query_scalar("SELECT id FROM items WHERE id >= ?1 AND id < ?1 || '~' ORDER BY id LIMIT ?2");
        Ok(select.bind(prefix.to_ascii_lowercase()).bind(MAX_MATCHING).fetch_all(&self.readers).await?)
    }

    /// Those for which an Agent has something to do, oldest first.
    pub async fn busy(&self) -> Result<Vec<Item>, Error> {
        let mut snapshot = self.readers.begin().await?;
        let keys = query_scalar("SELECT key FROM items WHERE busy ORDER BY key").fetch_all(&mut *snapshot).await?;
        assemble(&mut snapshot, &keys).await
    }

    /// Each held item and the one that it is held for, oldest first: all, or those that come after one item.
    pub async fn held(&self, after: Option<&str>) -> Result<Vec<(String, String)>, Error> {
        let select = "SELECT id, held_for FROM items INDEXED BY held_items
                      WHERE held_for IS NOT NULL AND (?1 IS NULL OR held_for = ?1) ORDER BY key";
        Ok(query_as(select).bind(after).fetch_all(&self.readers).await?)
    }

    /// Those halted by a fault that a new key or setting can mend, oldest first.
    pub async fn blocked(&self) -> Result<Vec<String>, Error> {
        Ok(query_scalar("SELECT id FROM items WHERE blocked ORDER BY key").fetch_all(&self.readers).await?)
    }

    /// How many items that callers created are neither done nor cancelled.
    pub async fn open_of_callers(&self) -> Result<u32, Error> {
        let select = format!("SELECT count(*) FROM items WHERE {OPEN} AND state ->> 'caller' IS NOT NULL");
        Ok(query_scalar(AssertSqlSafe(select)).fetch_one(&self.readers).await?)
    }

    /// The workspaces of the user's own items, the latest first.
    pub async fn recent_folders(&self, limit: u32) -> Result<Vec<String>, Error> {
        let select = query_scalar("SELECT path FROM folders ORDER BY latest DESC LIMIT ?");
        Ok(select.bind(limit).fetch_all(&self.readers).await?)
    }

    /// The custom delivery texts that were used, the latest first.
    pub async fn recent_deliveries(&self, limit: u32) -> Result<Vec<String>, Error> {
        let select = query_scalar("SELECT text FROM deliveries ORDER BY latest DESC LIMIT ?");
        Ok(select.bind(limit).fetch_all(&self.readers).await?)
    }

    /// The items of a workspace that are open, or whose own worktree has not been applied.
    pub async fn unsettled(&self, workspace: &str) -> Result<Vec<Item>, Error> {
        let mut snapshot = self.readers.begin().await?;
        let select = "SELECT key FROM items WHERE workspace = ?
                      AND (lane != 'closed' OR state ->> '$.worktree.fate.type' = 'apart') ORDER BY key";
        let keys = query_scalar(select).bind(workspace).fetch_all(&mut *snapshot).await?;
        assemble(&mut snapshot, &keys).await
    }

    /// Done items of exactly this workspace that share a word with `about`: the most relevant first, then the newest.
    pub async fn recall(&self, workspace: &str, about: &str, limit: u32) -> Result<Vec<Item>, Error> {
        let mut snapshot = self.readers.begin().await?;
        let keys = index::recall(&mut snapshot, workspace, about, limit).await?;
        assemble(&mut snapshot, &keys).await
    }
}

pub(crate) async fn key_of(db: &mut SqliteConnection, id: &str) -> Result<Option<i64>, Error> {
    Ok(query_scalar("SELECT key FROM items WHERE id = ?").bind(id).fetch_optional(db).await?)
}

/// In the order of `keys`, by four queries however many they are.
pub(crate) async fn assemble(db: &mut SqliteConnection, keys: &[i64]) -> Result<Vec<Item>, Error> {
    if keys.is_empty() {
        return Ok(Vec::new());
    }
    let select = "SELECT key, state FROM items WHERE key IN (SELECT value FROM json_each(?))";
    let rows: Vec<(i64, Json<Item>)> = query_as(select).bind(Json(keys)).fetch_all(&mut *db).await?;
    let mut items: HashMap<_, _> = rows.into_iter().map(|(key, Json(item))| (key, item)).collect();
    let orphan = || Error::Damaged("a row has lost the item or the Action that it belongs to".into());

    let select =
        "SELECT item, state FROM criteria WHERE item IN (SELECT value FROM json_each(?)) ORDER BY item, number";
    let rows: Vec<(i64, Json<Criterion>)> = query_as(select).bind(Json(keys)).fetch_all(&mut *db).await?;
    for (key, Json(criterion)) in rows {
        items.get_mut(&key).ok_or_else(orphan)?.contract.criteria.push(criterion);
    }

    let select = "SELECT item, state FROM actions WHERE item IN (SELECT value FROM json_each(?)) ORDER BY item, number";
    let rows: Vec<(i64, Json<Action>)> = query_as(select).bind(Json(keys)).fetch_all(&mut *db).await?;
    for (key, Json(action)) in rows {
        items.get_mut(&key).ok_or_else(orphan)?.actions.push(action);
    }

    let select = "SELECT item, action - 1, state FROM runs WHERE item IN (SELECT value FROM json_each(?))
                  ORDER BY item, action, number";
    let rows: Vec<(i64, u32, Json<Run>)> = query_as(select).bind(Json(keys)).fetch_all(db).await?;
    for (key, place, Json(run)) in rows {
        items.get_mut(&key).and_then(|item| item.actions.get_mut(place as usize)).ok_or_else(orphan)?.runs.push(run);
    }
    Ok(keys.iter().filter_map(|key| items.remove(key)).collect())
}
