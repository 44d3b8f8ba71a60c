//! Gitea and Forgejo, by version 1 of their API, which looks like GitHub's and is not.

pub(crate) mod jobs;
mod protection;
mod reviews;

use chrono::{DateTime, TimeDelta, Utc};
use reqwest::Method;
use serde::Deserialize;
use serde_json::json;

use crate::api::{Api, part};
use crate::error::{Error, if_there};
use crate::pull::{Found, NewPull, Project, Pull, State};
use crate::rules::{self, unmet};
// These three are the same as GitHub's.
pub(crate) use crate::github::{close, issue, set_body};
pub(crate) use jobs::job_log;
use protection::Protection;

/// How long after a push a pull request that is not mergeable is taken to be still in its check.
const CHECKING: TimeDelta = TimeDelta::seconds(4);

#[derive(Deserialize)]
struct Repository {
    default_branch: String,
    archived: bool,
    mirror: bool,
    has_pull_requests: bool,
    permissions: Option<Permissions>,
    updated_at: DateTime<Utc>,
    default_merge_style: Option<String>,
    allow_merge_commits: bool,
    allow_squash_merge: bool,
    allow_rebase: bool,
    allow_rebase_explicit: bool,
    #[serde(default)]
    allow_fast_forward_only_merge: bool,
}

#[derive(Deserialize)]
struct Permissions {
    push: bool,
}

#[derive(Deserialize)]
struct Request {
    number: u64,
    html_url: String,
    state: String,
    body: Option<String>,
    #[serde(default)]
    draft: bool,
    /// False for a conflict, but also for a draft and while Gitea is checking.
    mergeable: bool,
    merged: bool,
    merge_commit_sha: Option<String>,
    merge_base: String,
    head: Side,
    base: Side,
}

#[derive(Deserialize)]
struct Side {
    /// The branch's name, which `ref` no longer is once the branch is deleted.
    label: String,
    sha: String,
    repo_id: i64,
}

impl Request {
    fn is_behind(&self) -> bool {
        self.merge_base != self.base.sha
    }
}

pub(crate) async fn project(api: &Api) -> Result<Project, Error> {
    let repository: Repository = api.get("").await?;
    let is_open = !repository.archived && !repository.mirror && repository.has_pull_requests;
    let can_push = is_open && repository.permissions.is_some_and(|may| may.push);
    Ok(Project { default_branch: repository.default_branch, can_push })
}

pub(crate) async fn has_ci(api: &Api, base: &str) -> Result<bool, Error> {
    let Some(branch) = protection::branch(api, base).await? else {
        return Ok(false);
    };
    Ok(branch.enable_status_check || !jobs::of(api, &branch.commit.id).await?.is_empty())
}

pub(crate) async fn find(api: &Api, new: NewPull<'_>) -> Result<Vec<Found>, Error> {
    // No list can be filtered by head. The newest are read too, for one whose base someone has changed.
    let mut all: Vec<Request> = api.get("pulls?state=open&page=1&limit=20").await?;
    all.extend(if_there(api.get(&format!("pulls/{}/{}", part(new.base), part(new.branch))).await)?);
    let ours = all.into_iter().filter(|one| one.head.label == new.branch && one.head.repo_id == one.base.repo_id);
    Ok(ours.map(|request| Found { number: request.number, is_open: request.state == "open" }).collect())
}

pub(crate) async fn create(api: &Api, new: NewPull<'_>) -> Result<u64, Error> {
    let fields = json!({"head": new.branch, "base": new.base, "title": new.title, "body": new.body});
    Ok(api.change::<Request>(Method::POST, "pulls", &fields).await?.number)
}

pub(crate) async fn look(api: &Api, number: u64) -> Result<Pull, Error> {
    let request: Request = api.get(&format!("pulls/{number}")).await?;
    let state = match request.state.as_str() {
        _ if request.merged => State::Merged { commit: request.merge_commit_sha.clone() },
        "open" => State::Open,
        _ => State::Closed,
    };
    let mut jobs = jobs::of(api, &request.head.sha).await?;
    let sent = reviews::sent(api, number).await?;
    let (conflict, rules) = if state == State::Open {
        let conflict = conflict(api, &request).await?;
        (conflict, Protection::of(api, &request.base.label).await?.judge(&request, conflict, &mut jobs, &sent))
    } else {
        (Some(false), unmet(rules::CLOSED))
    };
    Ok(Pull {
        number,
        url: api.page(Some(&request.html_url)).unwrap_or_default(),
        state,
        head: request.head.sha,
        base: request.base.label,
        body: request.body.unwrap_or_default(),
        conflict,
        rules,
        jobs,
        reviews: reviews::of(api, number, &sent).await?,
    })
}

async fn conflict(api: &Api, request: &Request) -> Result<Option<bool>, Error> {
    // A branch that holds all of its base cannot conflict with it.
    if request.mergeable || !request.is_behind() {
        return Ok(Some(false));
    } else if request.draft {
        return Ok(None);
    }
    let since_push = Utc::now() - api.get::<Repository>("").await?.updated_at;
    Ok((since_push.abs() > CHECKING).then_some(true))
}

pub(crate) async fn merge(api: &Api, pull: &Pull) -> Result<(), Error> {
    let repository: Repository = api.get("").await?;
    let styles = [
        ("merge", repository.allow_merge_commits),
        ("squash", repository.allow_squash_merge),
        ("rebase-merge", repository.allow_rebase_explicit),
        ("rebase", repository.allow_rebase),
        ("fast-forward-only", repository.allow_fast_forward_only_merge),
    ];
    let allowed = styles.into_iter().filter_map(|(style, is_allowed)| is_allowed.then_some(style));
    let Some(style) = allowed.min_by_key(|style| repository.default_merge_style.as_deref() != Some(style)) else {
        return Err(api.not_mergeable("The project allows no method of merging"));
    };
    // Gitea ignores `sha` in silence. Without `force_merge` it holds an admin to its rules too.
    let fields = json!({"Do": style, "head_commit_id": pull.head});
    let reply = api.attempt(Method::POST, &format!("pulls/{}/merge", pull.number), &fields).await?;
    let said = api.said(&reply);
    match reply.status.as_u16() {
        200 => Ok(()),
        405 | 409 if said.contains("try again later") || said.contains("out of date") => Err(api.not_mergeable_yet()),
        405 | 409 | 422 | 423 => Err(api.not_mergeable(&said)),
        _ => Err(api.refusal(&reply)),
    }
}
