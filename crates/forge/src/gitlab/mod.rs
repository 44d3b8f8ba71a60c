//! GitLab 15.6 and later, by version 4 of the REST API. Its merge request is our pull request.

mod description;
mod jobs;
mod reviews;

use reqwest::Method;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use crate::api::{Api, part};
use crate::error::{Error, if_allowed, if_there};
use crate::pull::{Found, Issue, NewPull, Project, Pull, Rules, State};
use crate::rules::{self, unmet};
pub(crate) use jobs::{job_log, pipeline_log};

/// The lowest role that may push.
const DEVELOPER: u32 = 30;

#[derive(Deserialize)]
struct Settings {
    /// None while the repository is empty.
    default_branch: Option<String>,
    archived: Option<bool>,
    merge_requests_access_level: Option<String>,
    permissions: Option<Permissions>,
    only_allow_merge_if_pipeline_succeeds: Option<bool>,
    merge_trains_enabled: Option<bool>,
    squash_option: Option<String>,
}

#[derive(Deserialize)]
struct Permissions {
    project_access: Option<Member>,
    group_access: Option<Member>,
}

#[derive(Deserialize)]
struct Member {
    access_level: u32,
    state: Option<String>,
}

#[derive(Deserialize)]
struct Request {
    iid: u64,
    web_url: String,
    state: String,
    description: Option<String>,
    sha: Option<String>,
    source_branch: String,
    target_branch: String,
    source_project_id: Option<u64>,
    target_project_id: u64,
    merge_commit_sha: Option<String>,
    squash_commit_sha: Option<String>,
    merge_status: Option<String>,
    detailed_merge_status: Option<String>,
    has_conflicts: Option<bool>,
    head_pipeline: Option<jobs::Pipeline>,
    user: Option<Viewer>,
}

#[derive(Deserialize)]
struct Viewer {
    can_merge: bool,
}

#[derive(Deserialize)]
struct Identified<Id> {
    id: Id,
}

pub(crate) async fn project(api: &Api) -> Result<Project, Error> {
    let settings: Settings = api.get("").await?;
    let is_open =
        settings.archived != Some(true) && settings.merge_requests_access_level.as_deref() != Some("disabled");
    let roles = settings.permissions.into_iter().flat_map(|roles| [roles.project_access, roles.group_access]);
    let mut can_push = roles.flatten().any(|role| role.access_level >= DEVELOPER);
    if !can_push && api.wire.has_token() {
        // A role that comes from an invited group is not among those.
        can_push = can_write(api, api.get::<Identified<u64>>("/user").await?.id).await?;
    }
    Ok(Project { default_branch: settings.default_branch.unwrap_or_default(), can_push: can_push && is_open })
}

async fn can_write(api: &Api, user: u64) -> Result<bool, Error> {
    let member = if_allowed(api.get::<Member>(&format!("members/all/{user}")).await)?;
    Ok(member.is_some_and(|member| member.access_level >= DEVELOPER && member.state.as_deref() == Some("active")))
}

pub(crate) async fn has_ci(api: &Api, base: &str) -> Result<bool, Error> {
    #[derive(Deserialize)]
    struct Branch {
        commit: Identified<String>,
    }

    if api.get::<Settings>("").await?.only_allow_merge_if_pipeline_succeeds == Some(true) {
        return Ok(true);
    }
    let Some(branch) = if_there(api.get::<Branch>(&format!("repository/branches/{}", part(base))).await)? else {
        return Ok(false);
    };
    // With CI turned off, the answer is 403.
    let path = format!("repository/commits/{}/statuses?per_page=1", part(&branch.commit.id));
    Ok(if_allowed(api.get::<Vec<IgnoredAny>>(&path).await)?.is_some_and(|statuses| !statuses.is_empty()))
}

pub(crate) async fn find(api: &Api, new: NewPull<'_>) -> Result<Vec<Found>, Error> {
    let all: Vec<Request> = api.list(&format!("merge_requests?state=all&source_branch={}", part(new.branch))).await?;
    // A fork may have a branch of the same name.
    let ours = all
        .into_iter()
        .filter(|one| one.source_branch == new.branch && one.source_project_id == Some(one.target_project_id));
    Ok(ours.map(|request| Found { number: request.iid, is_open: request.state == "opened" }).collect())
}

pub(crate) async fn create(api: &Api, new: NewPull<'_>) -> Result<u64, Error> {
    let description = description::to_send(new.body);
    let fields =
        json!({"source_branch": new.branch, "target_branch": new.base, "title": new.title, "description": description});
    Ok(api.change::<Request>(Method::POST, "merge_requests", &fields).await?.iid)
}

pub(crate) async fn close(api: &Api, number: u64) -> Result<(), Error> {
    let fields = json!({"state_event": "close"});
    api.change::<IgnoredAny>(Method::PUT, &format!("merge_requests/{number}"), &fields).await.map(drop)
}

pub(crate) async fn set_body(api: &Api, number: u64, body: &str) -> Result<(), Error> {
    let fields = json!({"description": description::to_send(body)});
    api.change::<IgnoredAny>(Method::PUT, &format!("merge_requests/{number}"), &fields).await.map(drop)
}

pub(crate) async fn look(api: &Api, number: u64) -> Result<Pull, Error> {
    let request: Request = api.get(&format!("merge_requests/{number}")).await?;
    // A new one has no head until GitLab has prepared it.
    let head = match &request.sha {
        Some(head) => head.clone(),
        None => {
            let path = format!("repository/commits/{}", part(&request.source_branch));
            if_there(api.get::<Identified<String>>(&path).await)?.map(|commit| commit.id).unwrap_or_default()
        }
    };
    let state = match request.state.as_str() {
        // A fast-forward makes no commit of its own.
        "merged" => {
            let made = request.merge_commit_sha.as_ref().or(request.squash_commit_sha.as_ref());
            State::Merged { commit: made.or(request.sha.as_ref()).cloned() }
        }
        "closed" => State::Closed,
        _ => State::Open,
    };
    let conflict = match request.merge_status.as_deref() {
        _ if state != State::Open => Some(false),
        Some("unchecked" | "checking" | "preparing" | "cannot_be_merged_recheck") => None,
        _ => request.has_conflicts,
    };
    Ok(Pull {
        number,
        url: api.page(Some(&request.web_url)).unwrap_or_default(),
        conflict,
        rules: if state == State::Open { judge(api, &request).await? } else { unmet(rules::CLOSED) },
        state,
        jobs: jobs::of(api, &request, &head).await?,
        reviews: reviews::of(api, &request).await?,
        head,
        base: request.target_branch,
        body: description::as_written(&request.description.unwrap_or_default()),
    })
}

/// GitLab judges for itself, and the same for everyone.
async fn judge(api: &Api, request: &Request) -> Result<Rules, Error> {
    let Some(status) = request.detailed_merge_status.as_deref() else {
        return Ok(unmet("This GitLab is older than 15.6, and does not tell whether its rules are met."));
    };
    Ok(match status {
        _ if request.state == "locked" => Rules::Unknown,
        "mergeable" if request.user.as_ref().is_some_and(|user| !user.can_merge) => unmet(rules::NO_RIGHT),
        // A plain merge would go past the train.
        "mergeable" if api.get::<Settings>("").await?.merge_trains_enabled == Some(true) => unmet(rules::QUEUE),
        "mergeable" => Rules::Met,
        "unchecked" | "checking" | "preparing" | "approvals_syncing" => Rules::Unknown,
        "need_rebase" => Rules::Behind,
        "conflict" | "broken_status" => unmet(rules::CONFLICT),
        "draft_status" => unmet(rules::DRAFT),
        "not_approved" => unmet(rules::APPROVAL),
        "requested_changes" => unmet(rules::CHANGES),
        "discussions_not_resolved" => unmet(rules::THREADS),
        "ci_must_pass" | "ci_still_running" => unmet("The pipeline must pass first."),
        "merge_request_blocked" | "blocked_status" => unmet("Another merge request must be merged first."),
        other => Rules::Unmet(format!("One of GitLab's checks blocks it: {}.", api.quote(other).replace('_', " "))),
    })
}

pub(crate) async fn merge(api: &Api, pull: &Pull) -> Result<(), Error> {
    // The method is the project's own setting. Only squashing is asked for.
    let mut fields = json!({"sha": pull.head});
    match api.get::<Settings>("").await?.squash_option.as_deref() {
        Some("always" | "default_on") => fields["squash"] = true.into(),
        Some("never") => fields["squash"] = false.into(),
        _ => {}
    }
    let reply = api.attempt(Method::PUT, &format!("merge_requests/{}/merge", pull.number), &fields).await?;
    match reply.status.as_u16() {
        // The token was good a moment ago, and this is how GitLab says that its account may not merge.
        401 => Err(api.not_mergeable(rules::NO_RIGHT)),
        405 | 406 | 409 | 422 => Err(api.not_mergeable(&api.said(&reply))),
        _ if api.decode::<Request>(&reply)?.state == "merged" => Ok(()),
        _ => Err(api.not_mergeable_yet()),
    }
}

pub(crate) async fn issue(api: &Api, number: u64) -> Result<Issue, Error> {
    #[derive(Deserialize)]
    struct Sent {
        title: String,
        description: Option<String>,
        web_url: String,
    }

    let Sent { title, description, web_url } = api.get(&format!("issues/{number}")).await?;
    Ok(Issue { title, body: description.unwrap_or_default(), url: api.page(Some(&web_url)).unwrap_or_default() })
}
