//! The transcripts of Sessions, and the search through them.

use sqlx::types::Json;
use sqlx::{SqliteConnection, query, query_as, query_scalar};
use work::session::Post;

use crate::{Error, Store, words};

/// What one Session may search.
#[derive(Debug, Clone, Copy)]
pub struct Scope<'a> {
    pub session: &'a str,
    /// Of its own messages, only those with a lower number.
    pub below: Option<u32>,
    /// All the messages of this Project's other Sessions too.
    pub project: Option<&'a str>,
}

impl Store {
    /// The newest `limit` below `before`, oldest first.
    pub async fn posts(&self, session: &str, before: Option<u32>, limit: u32) -> Result<Vec<Post>, Error> {
        let select = "SELECT post FROM posts WHERE session = (SELECT key FROM sessions WHERE id = ?) AND number < ?
                      ORDER BY number DESC LIMIT ?";
        let select = query_scalar(select).bind(session).bind(before.unwrap_or(u32::MAX)).bind(limit);
        Ok(select.fetch_all(&self.readers).await?.into_iter().rev().map(|Json(post)| post).collect())
    }

    pub async fn post(&self, session: &str, number: u32) -> Result<Option<Post>, Error> {
        Ok(self.posts(session, number.checked_add(1), 1).await?.pop().filter(|post| post.number == number))
    }

    /// The messages that have every word, the best first, each with the id of its Session.
    pub async fn search_posts(&self, search: &str, scope: Scope<'_>, limit: u32) -> Result<Vec<(String, Post)>, Error> {
        let Some(words) = words::all(search)? else { return Ok(Vec::new()) };
        let select = query_as(
            "SELECT id, post FROM session_search
             CROSS JOIN sessions ON key = session_search.rowid >> 32
             CROSS JOIN posts ON session = key AND number = session_search.rowid & 0xffffffff
             WHERE session_search MATCH ?1 AND iif(id = ?2, number < ?3, project = ?4)
             ORDER BY bm25(session_search), session_search.rowid DESC LIMIT ?5",
        );
        let select = select.bind(words).bind(scope.session).bind(scope.below.unwrap_or(u32::MAX)).bind(scope.project);
        let rows: Vec<(String, Json<Post>)> = select.bind(limit).fetch_all(&self.readers).await?;
        Ok(rows.into_iter().map(|(session, Json(post))| (session, post)).collect())
    }
}

pub(crate) async fn put(db: &mut SqliteConnection, key: i64, post: &Post) -> Result<(), Error> {
    let put = query("INSERT INTO posts VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET post = excluded.post");
    put.bind(key).bind(post.number).bind(Json(post)).execute(&mut *db).await?;
    if post.is_under_way() { Ok(()) } else { index(db, key, post.number, &post.words()).await }
}

pub(crate) async fn index(db: &mut SqliteConnection, key: i64, number: u32, text: &str) -> Result<(), Error> {
    let replace = query("REPLACE INTO session_search (rowid, text) VALUES (?, ?)");
    replace.bind(key << 32 | i64::from(number)).bind(words::spaced(text)).execute(db).await?;
    Ok(())
}
