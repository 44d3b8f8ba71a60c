//! GitLab's API has no reviews. They are put together from notes, approvals and the versions of the diff.

use std::collections::HashMap;

use chrono::{DateTime, TimeDelta, Utc};
use serde::Deserialize;

use super::{Identified, Request, can_write};
use crate::api::{Api, MAX_REVIEWERS};
use crate::error::{Error, if_allowed, if_there};
use crate::pull::{LineComment, Review, Verdict};

/// Notes and versions are written in the background, so the order of two that are this close says nothing.
const DOUBT: TimeDelta = TimeDelta::seconds(10);
/// The comments of a review may be published after its verdict.
const LATE: TimeDelta = TimeDelta::seconds(60);

#[derive(Deserialize)]
struct Note {
    id: u64,
    body: String,
    author: Author,
    system: bool,
    created_at: DateTime<Utc>,
    position: Option<Position>,
}

#[derive(Deserialize)]
struct Author {
    id: u64,
    username: String,
}

#[derive(Deserialize)]
struct Position {
    new_path: Option<String>,
    old_path: Option<String>,
    new_line: Option<u32>,
}

#[derive(Deserialize)]
struct Version {
    head_commit_sha: Option<String>,
    created_at: DateTime<Utc>,
}

#[derive(Deserialize)]
struct Approvals {
    approved_by: Vec<Reviewer>,
}

#[derive(Deserialize)]
struct Reviewer {
    user: Identified<u64>,
    state: Option<String>,
}

#[derive(Deserialize)]
struct Account {
    bot: Option<bool>,
}

pub(super) async fn of(api: &Api, request: &Request) -> Result<Vec<Review>, Error> {
    let home = format!("merge_requests/{}", request.iid);
    let mut notes: Vec<Note> = api.list(&format!("{home}/notes?order_by=created_at&sort=asc")).await?;
    notes.retain(|note| note.verdict().is_some());
    if notes.is_empty() {
        return Ok(Vec::new());
    }
    let mut versions: Vec<Version> = api.list(&format!("{home}/versions")).await?;
    versions.sort_by_key(|version| version.created_at);
    // A new version also comes when only the base has moved.
    versions.dedup_by(|later, earlier| later.head_commit_sha == earlier.head_commit_sha);
    let approvals = if_there(api.get::<Approvals>(&format!("{home}/approvals")).await)?;
    let approvers = approvals.map(|approvals| approvals.approved_by).unwrap_or_default();
    let reviewers = if_there(api.list::<Reviewer>(&format!("{home}/reviewers")).await)?.unwrap_or_default();

    // A note stays when its verdict is taken back, so only each person's last counts, and only while it stands.
    let mut verdicts: HashMap<u64, &Note> =
        notes.iter().filter(|note| note.system).map(|note| (note.author.id, note)).collect();
    let is_blocked = request.detailed_merge_status.as_deref() == Some("requested_changes");
    verdicts.retain(|author, note| {
        let objects = |one: &Reviewer| {
            one.user.id == *author && (is_blocked || one.state.as_deref() == Some("requested_changes"))
        };
        match note.verdict() {
            Some(Verdict::Approved) => approvers.iter().any(|one| one.user.id == *author),
            _ => reviewers.iter().any(objects),
        }
    });

    // Each note goes with its author's verdict on the same version, or else is a review of its own.
    let mut groups: HashMap<u64, Vec<&Note>> = HashMap::new();
    for note in notes.iter().filter(|note| !note.system) {
        let verdict = verdicts.get(&note.author.id).filter(|verdict| {
            note.created_at - verdict.created_at <= LATE && shown(&versions, note) == shown(&versions, verdict)
        });
        groups.entry(verdict.map_or(note.id, |verdict| verdict.id)).or_default().push(note);
    }
    for verdict in verdicts.values() {
        groups.entry(verdict.id).or_default();
    }

    let (mut reviews, mut people) = (Vec::new(), HashMap::new());
    for note in &notes {
        let (Some(group), Some(verdict)) = (groups.remove(&note.id), note.verdict()) else {
            continue;
        };
        if !people.contains_key(&note.author.id) && people.len() < MAX_REVIEWERS {
            let is_bot = is_bot(api, &note.author, verdicts.contains_key(&note.author.id)).await?;
            people.insert(note.author.id, (can_write(api, note.author.id).await?, is_bot));
        }
        let (can_write, is_bot) = people.get(&note.author.id).copied().unwrap_or_default();
        let general = group.iter().filter(|note| note.position.is_none());
        reviews.push(Review {
            id: note.id.to_string(),
            author: note.author.username.clone(),
            can_write,
            is_bot,
            verdict,
            commit: commit_of(&versions, note),
            body: general.map(|note| note.body.as_str()).collect::<Vec<_>>().join("\n\n"),
            comments: group.iter().filter_map(|note| note.on_line()).collect(),
        });
    }
    Ok(reviews)
}

/// The place of the version that was the latest when the note was written.
fn shown(versions: &[Version], note: &Note) -> Option<usize> {
    versions.partition_point(|version| version.created_at <= note.created_at).checked_sub(1)
}

fn commit_of(versions: &[Version], note: &Note) -> Option<String> {
    let is_near_a_push = versions.iter().skip(1).any(|version| (version.created_at - note.created_at).abs() < DOUBT);
    versions.get(shown(versions, note)?)?.head_commit_sha.clone().filter(|_| !is_near_a_push)
}

/// Accounts have a tight rate limit of their own, so GitLab is asked only about those who gave a verdict.
async fn is_bot(api: &Api, author: &Author, has_verdict: bool) -> Result<bool, Error> {
    let name = &author.username;
    let is_token = (name.starts_with("project_") || name.starts_with("group_")) && name.contains("_bot");
    if is_token || !has_verdict {
        return Ok(is_token);
    }
    let account = if_allowed(api.get::<Account>(&format!("/users/{}", author.id)).await)?;
    Ok(account.is_some_and(|account| account.bot == Some(true)))
}

impl Note {
    /// Anyone can type these words, but only GitLab writes a system note. None for its other notes.
    fn verdict(&self) -> Option<Verdict> {
        match (self.system, self.body.trim()) {
            (false, _) => Some(Verdict::Commented),
            (true, "approved this merge request") => Some(Verdict::Approved),
            (true, "requested changes") => Some(Verdict::ChangesRequested),
            (true, _) => None,
        }
    }

    fn on_line(&self) -> Option<LineComment> {
        let Position { new_path, old_path, new_line } = self.position.as_ref()?;
        let path = new_path.as_ref().or(old_path.as_ref()).cloned().unwrap_or_default();
        Some(LineComment { path, line: *new_line, text: self.body.clone() })
    }
}
