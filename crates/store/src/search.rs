//! Which items have every word of a search. `index.rs` says what a row is.

use sqlx::types::Json;
use sqlx::{SqliteConnection, query_scalar};

use crate::{Error, words};

/// A word with this many rows is common, and no more of them are counted.
const COMMON: u32 = 1_000;
/// For up to this many items, a common word is looked up in each, and its other rows are not read.
const FEW_ITEMS: usize = 200;
/// A word that begins more words than this is left to FTS5.
const MOST_ENDINGS: usize = 8;

struct Query {
    text: String,
    /// It names whole words. FTS5 can then seek and stop early, whereas for a prefix it first reads every row.
    is_whole: bool,
    rows: u32,
}

/// The keys, in order. The rarest word goes first, and the others only narrow it.
pub(crate) async fn hits(db: &mut SqliteConnection, search: &str) -> Result<Vec<i64>, Error> {
    let (words, mut queries) = (words::each(search), Vec::new());
    for word in &words {
        let mut query = query_for(db, word).await?;
        if words.len() > 1 {
            let count = query_scalar("SELECT count(*) FROM (SELECT 1 FROM search WHERE search MATCH ? LIMIT ?)");
            query.rows = count.bind(&query.text).bind(COMMON).fetch_one(&mut *db).await?;
        }
        queries.push(query);
    }
    queries.sort_by_key(|query| query.rows);
    let mut found: Option<Vec<i64>> = None;
    for Query { text, is_whole, rows } in queries {
        let select = match &found {
            None => query_scalar("SELECT json_group_array(rowid >> 32) FROM search WHERE search MATCH ?1").bind(text),
            Some(keys) if is_whole && rows == COMMON && keys.len() <= FEW_ITEMS => query_scalar(
                "SELECT json_group_array(value) FROM json_each(?2) WHERE EXISTS (SELECT 1 FROM search
                 WHERE search MATCH ?1 AND search.rowid >= value << 32 AND search.rowid < (value + 1) << 32)",
            )
            .bind(text)
            .bind(Json(keys)),
            Some(keys) => query_scalar(
                "SELECT json_group_array(rowid >> 32) FROM search
                 WHERE search MATCH ?1 AND rowid >> 32 IN (SELECT value FROM json_each(?2))",
            )
            .bind(text)
            .bind(Json(keys)),
        };
        let Json::<Vec<i64>>(mut keys) = select.fetch_one(&mut *db).await?;
        keys.sort_unstable();
        keys.dedup();
        if keys.is_empty() {
            return Ok(keys);
        }
        found = Some(keys);
    }
    Ok(found.unwrap_or_default())
}

async fn query_for(db: &mut SqliteConnection, word: &str) -> Result<Query, Error> {
    // Only of such a word is it known here how the tokenizer folds it.
    if word.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        let select = query_scalar(
            "WITH RECURSIVE next (word) AS (
                 SELECT (SELECT term FROM search_words WHERE term >= ?1 LIMIT 1)
                 UNION ALL
                 SELECT (SELECT term FROM search_words WHERE term >= word || char(1) LIMIT 1) FROM next
                 WHERE substr(word, 1, length(?1)) = ?1 LIMIT ?2)
             SELECT word FROM next WHERE substr(word, 1, length(?1)) = ?1",
        );
        let select = select.bind(word.to_ascii_lowercase()).bind(MOST_ENDINGS as u32 + 1);
        let whole: Vec<String> = select.fetch_all(db).await?;
        if (1..=MOST_ENDINGS).contains(&whole.len()) && whole.iter().all(|word| word.is_ascii()) {
            let text = Vec::from_iter(whole.iter().map(|word| words::phrase(word))).join(" OR ");
            return Ok(Query { text, is_whole: true, rows: 0 });
        }
    }
    Ok(Query { text: words::start(word), is_whole: false, rows: 0 })
}
