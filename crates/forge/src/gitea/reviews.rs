//! Reviews on Gitea, and whose they are.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use serde::Deserialize;

use crate::api::{Api, MAX_REVIEWERS, part};
use crate::error::{Error, if_allowed};
use crate::pull::{LineComment, Review, Verdict};

#[derive(Deserialize)]
pub(super) struct Sent {
    id: u64,
    /// None where a team is asked for a review.
    user: Option<User>,
    pub state: String,
    body: String,
    commit_id: String,
    /// Whether it counts towards the branch's rules. Only a person's last verdict does.
    pub official: bool,
    pub stale: bool,
    dismissed: bool,
    comments_count: u32,
    submitted_at: DateTime<Utc>,
}

#[derive(Deserialize, PartialEq)]
struct User {
    /// Below zero for Gitea's own accounts, such as that of Actions.
    id: i64,
    login: String,
}

#[derive(Deserialize)]
struct Comment {
    user: Option<User>,
    path: String,
    /// Zero for a line that was removed.
    position: u32,
    body: String,
}

#[derive(Deserialize)]
struct Access {
    permission: String,
}

/// With the requests for a review, which the rules need.
pub(super) async fn sent(api: &Api, number: u64) -> Result<Vec<Sent>, Error> {
    let mut all: Vec<Sent> = api.list(&format!("pulls/{number}/reviews")).await?;
    all.retain(|sent| !sent.dismissed);
    all.sort_by_key(|sent| (sent.submitted_at, sent.id));
    Ok(all)
}

pub(super) async fn of(api: &Api, number: u64, all: &[Sent]) -> Result<Vec<Review>, Error> {
    let (mut reviews, mut writers) = (Vec::new(), HashMap::new());
    for sent in all {
        let verdict = match sent.state.as_str() {
            "APPROVED" => Verdict::Approved,
            "REQUEST_CHANGES" => Verdict::ChangesRequested,
            "COMMENT" => Verdict::Commented,
            _ => continue,
        };
        let Some(user) = &sent.user else { continue };
        if !writers.contains_key(&user.id) && writers.len() < MAX_REVIEWERS {
            let is_official =
                all.iter().any(|other| other.official && other.user == sent.user && other.state != "REQUEST_REVIEW");
            writers.insert(user.id, can_write(api, user, is_official).await?);
        }
        let mut comments: Vec<Comment> = Vec::new();
        if sent.comments_count > 0 {
            comments = api.get(&format!("pulls/{number}/reviews/{}/comments", sent.id)).await?;
        }
        // Gitea files a reply under the review that it answers, whoever wrote it.
        comments.retain(|comment| comment.user == sent.user);
        comments.sort_by(|one, other| (&one.path, one.position).cmp(&(&other.path, other.position)));
        let on_line = |comment: Comment| {
            let line = Some(comment.position).filter(|line| *line > 0);
            LineComment { path: comment.path, line, text: comment.body }
        };
        reviews.push(Review {
            id: sent.id.to_string(),
            author: user.login.clone(),
            can_write: writers.get(&user.id) == Some(&true),
            is_bot: user.id < 0,
            verdict,
            commit: Some(sent.commit_id.clone()).filter(|commit| !commit.is_empty()),
            body: sent.body.clone(),
            comments: comments.into_iter().map(on_line).collect(),
        });
    }
    Ok(reviews)
}

async fn can_write(api: &Api, user: &User, is_official: bool) -> Result<bool, Error> {
    match if_allowed(api.get::<Access>(&format!("collaborators/{}/permission", part(&user.login))).await)? {
        Some(access) => Ok(matches!(&*access.permission, "write" | "admin" | "owner")),
        // Only an admin may ask that. Either of the two signs that are left can be true of a reader, so both must be.
        None if is_official => {
            Ok(if_allowed(api.get::<Vec<User>>("assignees").await)?.is_some_and(|all| all.contains(user)))
        }
        None => Ok(false),
    }
}
