//! The two full-text indexes: `search` for the board, and `memory` for recalling done work.
//!
//! `search` has a row for each part of an item, so that a new message costs its own length and no more. The rowid holds
//! the item's key in its upper half, and the part in the lower.

use sqlx::{SqliteConnection, query, query_scalar};
use work::{Item, Message, Phase, Run, evidence};

use crate::{Error, words};

/// Part 0 is the item's own text. Messages follow by their numbers, and Runs from here on.
const FIRST_RUN: i64 = 1 << 31;
/// Which leaves room for 2,047 Actions.
const RUNS_OF_AN_ACTION: i64 = 1 << 20;

/// Of a workspace, only so many of the latest items are ranked, since nearly all share some word with a goal.
const RECALLED_FROM: u32 = 1_000;

pub(crate) async fn item(
    db: &mut SqliteConnection,
    key: i64,
    before: Option<&Item>,
    after: &Item,
) -> Result<(), Error> {
    if before.map(asked) != Some(asked(after)) {
        put(db, key, 0, &format!("{}\n{}", after.id, asked(after).join("\n"))).await?;
    }
    if after.phase == Phase::Done && before.is_none_or(|before| before.phase != Phase::Done) {
        let found: Vec<_> = evidence::completed_runs(after).flat_map(|(_, run)| outputs(run)).collect();
        let [asked, found] = [asked(after), found].map(|texts| words::spaced(&texts.join("\n")));
        let insert = query("INSERT INTO memory (rowid, asked, found) VALUES (?, ?, ?)");
        insert.bind(key).bind(asked).bind(found).execute(db).await?;
    }
    Ok(())
}

pub(crate) async fn message(db: &mut SqliteConnection, key: i64, message: &Message) -> Result<(), Error> {
    let names: Vec<_> = message.attachments.iter().map(|attachment| attachment.name.as_str()).collect();
    put(db, key, message.number as i64 % FIRST_RUN, &format!("{}\n{}", message.text, names.join("\n"))).await
}

pub(crate) async fn run(
    db: &mut SqliteConnection,
    key: i64,
    action: u32,
    before: Option<&Run>,
    after: &Run,
) -> Result<(), Error> {
    if before.map(outputs).unwrap_or_default() == outputs(after) {
        return Ok(());
    }
    let part = (i64::from(action) * RUNS_OF_AN_ACTION + i64::from(after.number)) % FIRST_RUN;
    put(db, key, FIRST_RUN + part, &outputs(after).join("\n")).await
}

fn asked(item: &Item) -> Vec<&str> {
    let mut texts = vec![item.title.as_str(), &item.contract.goal, &item.requirement];
    texts.extend(item.contract.criteria.iter().filter(|one| !one.from_goal).map(|one| one.text.as_str()));
    texts.dedup();
    texts
}

fn outputs(run: &Run) -> Vec<&str> {
    let paths = run.files.iter().map(|file| &file.path);
    run.summary.iter().chain(&run.response).chain(paths).map(String::as_str).collect()
}

async fn put(db: &mut SqliteConnection, key: i64, part: i64, text: &str) -> Result<(), Error> {
    let replace = query("REPLACE INTO search (rowid, text) VALUES (?, ?)");
    replace.bind(key << 32 | part).bind(words::spaced(text)).execute(db).await?;
    Ok(())
}

pub(crate) async fn forget(db: &mut SqliteConnection, key: i64) -> Result<(), Error> {
    let delete = query("DELETE FROM search WHERE rowid >= ? AND rowid < ?");
    delete.bind(key << 32).bind((key + 1) << 32).execute(&mut *db).await?;
    query("DELETE FROM memory WHERE rowid = ?").bind(key).execute(db).await?;
    Ok(())
}

pub(crate) async fn recall(
    db: &mut SqliteConnection,
    workspace: &str,
    about: &str,
    limit: u32,
) -> Result<Vec<i64>, Error> {
    let Some(any) = words::any(about) else { return Ok(Vec::new()) };
    let oldest =
        "SELECT min(key) FROM (SELECT key FROM items WHERE workspace = ? AND scripted = 0 ORDER BY key DESC LIMIT ?)";
    let oldest: Option<i64> = query_scalar(oldest).bind(workspace).bind(RECALLED_FROM).fetch_one(&mut *db).await?;
    let Some(oldest) = oldest else { return Ok(Vec::new()) };
    // What an item was asked for counts twice as much as what it found.
    let select = query_scalar(
        "SELECT key FROM memory CROSS JOIN items ON key = memory.rowid
         WHERE memory MATCH ?1 AND workspace = ?2 AND memory.rowid >= ?4 ORDER BY bm25(memory, 2, 1), key DESC LIMIT ?3",
    );
    Ok(select.bind(any).bind(workspace).bind(limit).bind(oldest).fetch_all(db).await?)
}
