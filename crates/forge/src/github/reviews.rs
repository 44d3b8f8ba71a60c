//! Reviews on GitHub, and whose they are.

use std::collections::HashMap;

use serde::Deserialize;

use crate::api::{Api, MAX_REVIEWERS, part};
use crate::error::{Error, if_allowed};
use crate::pull::{LineComment, Review, Verdict};

#[derive(Deserialize)]
struct Sent {
    id: u64,
    /// None for an account that was deleted.
    user: Option<User>,
    state: String,
    body: Option<String>,
    commit_id: Option<String>,
    submitted_at: Option<String>,
}

#[derive(Deserialize)]
struct User {
    login: String,
    #[serde(rename = "type")]
    kind: String,
}

#[derive(Deserialize)]
struct Comment {
    pull_request_review_id: Option<u64>,
    path: String,
    line: Option<u32>,
    original_line: Option<u32>,
    body: String,
}

#[derive(Deserialize)]
struct Access {
    permission: String,
}

pub(super) async fn of(api: &Api, number: u64) -> Result<Vec<Review>, Error> {
    let mut all: Vec<Sent> = api.list(&format!("pulls/{number}/reviews")).await?;
    if all.is_empty() {
        return Ok(Vec::new());
    }
    // They come in the order in which they were begun. The times are all in UTC.
    all.sort_by(|one, other| one.submitted_at.cmp(&other.submitted_at));
    let mut comments: HashMap<Option<u64>, Vec<LineComment>> = HashMap::new();
    for comment in api.list::<Comment>(&format!("pulls/{number}/comments")).await? {
        // The original line is the one in the commit that was reviewed.
        let line = comment.original_line.or(comment.line);
        let entry = comments.entry(comment.pull_request_review_id).or_default();
        entry.push(LineComment { path: comment.path, line, text: comment.body });
    }
    let (mut reviews, mut writers) = (Vec::new(), HashMap::new());
    for sent in all {
        let verdict = match sent.state.as_str() {
            "APPROVED" => Verdict::Approved,
            "CHANGES_REQUESTED" => Verdict::ChangesRequested,
            "COMMENTED" => Verdict::Commented,
            _ => continue,
        };
        let Some(user) = sent.user else { continue };
        if !writers.contains_key(&user.login) && writers.len() < MAX_REVIEWERS {
            let access = api.get::<Access>(&format!("collaborators/{}/permission", part(&user.login))).await;
            let can_write = if_allowed(access)?.is_some_and(|access| matches!(&*access.permission, "admin" | "write"));
            writers.insert(user.login.clone(), can_write);
        }
        reviews.push(Review {
            id: sent.id.to_string(),
            can_write: writers.get(&user.login) == Some(&true),
            is_bot: user.kind == "Bot",
            author: user.login,
            verdict,
            commit: sent.commit_id,
            body: sent.body.unwrap_or_default(),
            comments: comments.remove(&Some(sent.id)).unwrap_or_default(),
        });
    }
    Ok(reviews)
}
