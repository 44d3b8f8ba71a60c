//! GitHub, Enterprise Cloud and Enterprise Server, by version 2022-11-28 of the REST API.

mod jobs;
mod protection;
mod reviews;

use reqwest::Method;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use crate::api::{Api, part};
use crate::error::{Error, if_allowed};
use crate::pull::{Found, Issue, NewPull, Project, Pull, State};
use crate::rules::{self, unmet};
use protection::Protection;

#[derive(Deserialize)]
struct Repository {
    id: u64,
    owner: Owner,
    default_branch: String,
    #[serde(default)]
    archived: bool,
    has_pull_requests: Option<bool>,
    permissions: Option<Permissions>,
    // Not every token is shown these three.
    allow_merge_commit: Option<bool>,
    allow_squash_merge: Option<bool>,
    allow_rebase_merge: Option<bool>,
}

#[derive(Deserialize)]
struct Owner {
    login: String,
}

#[derive(Deserialize)]
struct Permissions {
    push: bool,
}

#[derive(Deserialize)]
struct Request {
    number: u64,
    node_id: String,
    html_url: String,
    state: String,
    body: Option<String>,
    #[serde(default)]
    draft: bool,
    merged_at: Option<String>,
    merge_commit_sha: Option<String>,
    mergeable: Option<bool>,
    mergeable_state: Option<String>,
    head: Side,
    base: Side,
}

#[derive(Deserialize)]
struct Side {
    #[serde(rename = "ref")]
    branch: String,
    sha: String,
    repo: Option<Identified>,
}

#[derive(Deserialize)]
struct Identified {
    id: u64,
}

pub(crate) async fn project(api: &Api) -> Result<Project, Error> {
    let repository: Repository = api.get("").await?;
    let is_open = !repository.archived && repository.has_pull_requests != Some(false);
    let can_push = is_open && repository.permissions.is_some_and(|may| may.push);
    Ok(Project { default_branch: repository.default_branch, can_push })
}

pub(crate) async fn has_ci(api: &Api, base: &str) -> Result<bool, Error> {
    let protection = Protection::of(api, base).await?;
    match &protection.tip {
        _ if !protection.checks.is_empty() => Ok(true),
        Some(tip) => Ok(!jobs::of(api, tip).await?.is_empty()),
        None => Ok(false),
    }
}

pub(crate) async fn find(api: &Api, new: NewPull<'_>) -> Result<Vec<Found>, Error> {
    // The filter needs the owner's present name, which an old remote may not have.
    let repository: Repository = api.get("").await?;
    let head = format!("{}:{}", repository.owner.login, new.branch);
    let all: Vec<Request> = api.list(&format!("pulls?state=all&head={}", part(&head))).await?;
    let is_ours =
        |head: &Side| head.branch == new.branch && head.repo.as_ref().is_some_and(|repo| repo.id == repository.id);
    let ours = all.into_iter().filter(|request| is_ours(&request.head));
    Ok(ours.map(|request| Found { number: request.number, is_open: request.state == "open" }).collect())
}

pub(crate) async fn create(api: &Api, new: NewPull<'_>) -> Result<u64, Error> {
    let fields = json!({"head": new.branch, "base": new.base, "title": new.title, "body": new.body});
    Ok(api.change::<Request>(Method::POST, "pulls", &fields).await?.number)
}

pub(crate) async fn close(api: &Api, number: u64) -> Result<(), Error> {
    api.change::<IgnoredAny>(Method::PATCH, &format!("pulls/{number}"), &json!({"state": "closed"})).await.map(drop)
}

pub(crate) async fn set_body(api: &Api, number: u64, body: &str) -> Result<(), Error> {
    api.change::<IgnoredAny>(Method::PATCH, &format!("pulls/{number}"), &json!({"body": body})).await.map(drop)
}

pub(crate) async fn request_reviews(api: &Api, number: u64, reviewers: &[&str]) -> Result<(), Error> {
    let path = format!("pulls/{number}/requested_reviewers");
    api.change::<IgnoredAny>(Method::POST, &path, &json!({"reviewers": reviewers})).await.map(drop)
}

pub(crate) async fn look(api: &Api, number: u64) -> Result<Pull, Error> {
    let request: Request = api.get(&format!("pulls/{number}")).await?;
    let state = match request.state.as_str() {
        // Before a merge, this field names a trial merge.
        _ if request.merged_at.is_some() => State::Merged { commit: request.merge_commit_sha.clone() },
        "open" => State::Open,
        _ => State::Closed,
    };
    let protection = Protection::of(api, &request.base.branch).await?;
    let mut checks = jobs::of(api, &request.head.sha).await?;
    for name in &protection.checks {
        if !checks.iter().any(|check| check.context == *name) {
            checks.push(jobs::Check { context: name.clone(), job: rules::awaited(&request.head.sha, name) });
        }
    }
    let reviews = reviews::of(api, number).await?;
    let rules = match state {
        State::Open => protection.judge(api, &request, &checks, &reviews).await?,
        _ => unmet(rules::CLOSED),
    };
    Ok(Pull {
        number,
        url: api.page(Some(&request.html_url)).unwrap_or_default(),
        conflict: if state == State::Open { request.mergeable.map(|mergeable| !mergeable) } else { Some(false) },
        state,
        head: request.head.sha,
        base: request.base.branch,
        body: request.body.unwrap_or_default(),
        rules,
        jobs: checks.into_iter().map(|check| check.job).collect(),
        reviews,
    })
}

pub(crate) async fn merge(api: &Api, pull: &Pull) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Classic {
        required_linear_history: Option<Switch>,
    }
    #[derive(Deserialize)]
    struct Switch {
        enabled: bool,
    }

    let repository: Repository = api.get("").await?;
    let protection = Protection::of(api, &pull.base).await?;
    // Only an admin may read this, and only an admin would be let past it.
    let classic = if_allowed(api.get::<Classic>(&format!("branches/{}/protection", part(&pull.base))).await)?;
    let is_linear = classic.and_then(|classic| classic.required_linear_history).is_some_and(|switch| switch.enabled);
    // A merge commit comes first, since it keeps the very commit that was proven.
    let methods = [
        ("merge", repository.allow_merge_commit != Some(false) && !is_linear),
        ("squash", repository.allow_squash_merge != Some(false)),
        ("rebase", repository.allow_rebase_merge != Some(false)),
    ];
    let mut reason = "The project allows no method of merging into this branch".to_owned();
    for (method, is_allowed) in methods {
        if !is_allowed || !protection.allows(method) {
            continue;
        }
        let fields = json!({"sha": pull.head, "merge_method": method});
        let reply = api.attempt(Method::PUT, &format!("pulls/{}/merge", pull.number), &fields).await?;
        reason = api.said(&reply);
        match reply.status.as_u16() {
            200 => return Ok(()),
            // The head moved, or the base did, a moment ago.
            409 => return Err(api.not_mergeable_yet()),
            405 if reason.contains("Base branch was modified") => {
                return Err(api.not_mergeable_yet());
            }
            405 if reason.contains("not allowed") || reason.contains("merge commits") => {}
            405 | 422 => break,
            _ => return Err(api.refusal(&reply)),
        }
    }
    Err(api.not_mergeable(&reason))
}

pub(crate) async fn issue(api: &Api, number: u64) -> Result<Issue, Error> {
    #[derive(Deserialize)]
    struct Sent {
        title: String,
        body: Option<String>,
        html_url: String,
    }

    let Sent { title, body, html_url } = api.get(&format!("issues/{number}")).await?;
    Ok(Issue { title, body: body.unwrap_or_default(), url: api.page(Some(&html_url)).unwrap_or_default() })
}
