//! CI on Gitea. All of it reports by commit statuses, Gitea Actions too.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::api::{Api, part};
use crate::error::{Error, if_allowed};
use crate::log;
use crate::pull::{Job, JobState, Log};

const RUNS: &str = "/actions/runs/";

#[derive(Deserialize)]
struct Status {
    /// Counted for each commit anew.
    id: u64,
    context: String,
    status: String,
    description: Option<String>,
    target_url: Option<String>,
}

/// A workflow run, or a job of one.
#[derive(Deserialize)]
struct Paged {
    id: u64,
    html_url: String,
}

pub(crate) async fn of(api: &Api, commit: &str) -> Result<Vec<Job>, Error> {
    let mut statuses: Vec<Status> = api.list_in(&format!("commits/{}/status", part(commit)), "statuses").await?;
    statuses.sort_by_key(|status| status.id);
    let latest: BTreeMap<&str, &Status> = statuses.iter().map(|status| (&*status.context, status)).collect();
    let job = |status: &Status| {
        let address = status.target_url.as_deref();
        let end = address.and_then(|address| address.get(address.rfind(RUNS)?..));
        Job {
            id: format!("{commit}-{}", status.id),
            name: status.context.clone(),
            state: match status.status.as_str() {
                "success" | "warning" | "skipped" => JobState::Passed,
                "failure" | "error" => JobState::Failed,
                _ => JobState::Pending,
            },
            url: api.page(address),
            summary: status.description.clone().unwrap_or_default(),
            log: end.map_or(Log::Nowhere, |end| Log::Page { commit: commit.into(), end: end.into() }),
        }
    };
    Ok(latest.into_values().map(job).collect())
}

/// The numbers in a page's address are not the API's, so the job is sought among those of the commit.
/// Gitea lists them only to the project's owner, and Forgejo may not at all.
pub(crate) async fn job_log(api: &Api, commit: &str, end: &str) -> Result<Option<String>, Error> {
    let Some((end_of_run, _)) = end.split_once("/jobs/") else {
        return Ok(None);
    };
    let sought = |all: Option<Vec<Paged>>, end: &str| all?.into_iter().find(|one| one.html_url.ends_with(end));
    let runs = if_allowed(api.list_in(&format!("actions/runs?head_sha={}", part(commit)), "workflow_runs").await)?;
    let Some(run) = sought(runs, end_of_run) else {
        return Ok(None);
    };
    let jobs = if_allowed(api.list_in(&format!("actions/runs/{}/jobs", run.id), "jobs").await)?;
    let Some(job) = sought(jobs, end) else {
        return Ok(None);
    };
    log::fetch(api, &format!("actions/jobs/{}/logs", job.id)).await
}
