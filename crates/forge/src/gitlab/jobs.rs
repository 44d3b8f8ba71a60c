//! CI on GitLab: the head's pipeline, with its jobs, its triggers and the statuses that other systems add to it.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Request;
use crate::api::{Api, part};
use crate::error::{Error, if_there};
use crate::pull::{Job, JobState, Log};
use crate::{log, rules};

const WHOLE: &str = "pipeline";

#[derive(Deserialize)]
pub(super) struct Pipeline {
    id: u64,
    project_id: Option<u64>,
    sha: String,
    #[serde(rename = "ref")]
    reference: Option<String>,
    status: String,
    web_url: Option<String>,
    yaml_errors: Option<String>,
}

/// A job, a trigger or a status.
#[derive(Deserialize)]
struct Step {
    id: u64,
    name: String,
    status: String,
    allow_failure: Option<bool>,
    web_url: Option<String>,
    target_url: Option<String>,
    description: Option<String>,
    failure_reason: Option<String>,
    downstream_pipeline: Option<Pipeline>,
}

#[derive(Deserialize)]
struct Commit {
    parent_ids: Vec<String>,
}

pub(super) async fn of(api: &Api, request: &Request, head: &str) -> Result<Vec<Job>, Error> {
    let pipeline = match &request.head_pipeline {
        Some(pipeline) if is_of(api, pipeline, head).await? => pipeline,
        _ if matches!(request.detailed_merge_status.as_deref(), Some("ci_must_pass" | "ci_still_running")) => {
            return Ok(vec![rules::awaited(head, WHOLE)]);
        }
        _ => return Ok(Vec::new()),
    };
    let (id, commit) = (pipeline.id, part(&pipeline.sha).to_string());
    let mut steps = Vec::new();
    // The statuses repeat the jobs, so they come first and are replaced.
    for step in api.list::<Step>(&format!("repository/commits/{commit}/statuses?pipeline_id={id}")).await? {
        steps.push((Log::Nowhere, step));
    }
    for step in api.list::<Step>(&format!("pipelines/{id}/jobs")).await? {
        steps.push((Log::Job(step.id), step));
    }
    for step in api.list::<Step>(&format!("pipelines/{id}/bridges")).await? {
        let child =
            step.downstream_pipeline.as_ref().filter(|child| child.project_id == Some(request.target_project_id));
        steps.push((child.map_or(Log::Nowhere, |child| Log::Pipeline(child.id)), step));
    }
    steps.sort_by_key(|(_, step)| step.id);
    let latest: BTreeMap<String, Job> =
        steps.into_iter().map(|(log, step)| (step.name.clone(), step.job(api, log))).collect();
    let mut jobs: Vec<Job> = latest.into_values().collect();

    // A pipeline can fail with no job, as for a fault in its file, and can be running between two jobs.
    let state = state_of(&pipeline.status, false);
    if state != JobState::Passed && !jobs.iter().any(|job| job.state == state) {
        let summary = pipeline.yaml_errors.as_ref().unwrap_or(&pipeline.status);
        let whole = Job::bare(format!("pipeline-{id}"), WHOLE, state, summary);
        jobs.push(Job { url: api.page(pipeline.web_url.as_deref()), ..whole });
    }
    Ok(jobs)
}

/// Just after a push, the pipeline that is named may still be that of the head before.
async fn is_of(api: &Api, pipeline: &Pipeline, head: &str) -> Result<bool, Error> {
    let reference = pipeline.reference.as_deref().unwrap_or_default();
    if pipeline.sha == head || !reference.starts_with("refs/merge-requests/") || reference.ends_with("/head") {
        return Ok(pipeline.sha == head);
    }
    // It runs on a trial merge.
    let commit = if_there(api.get::<Commit>(&format!("repository/commits/{}", part(&pipeline.sha))).await)?;
    Ok(commit.is_some_and(|commit| commit.parent_ids.iter().any(|parent| parent == head)))
}

pub(crate) async fn job_log(api: &Api, id: u64) -> Result<Option<String>, Error> {
    log::fetch(api, &format!("jobs/{id}/trace")).await
}

/// That of its first job to fail.
pub(crate) async fn pipeline_log(api: &Api, id: u64) -> Result<Option<String>, Error> {
    let steps = if_there(api.list::<Step>(&format!("pipelines/{id}/jobs")).await)?.unwrap_or_default();
    match steps.iter().filter(|step| step.state() == JobState::Failed).map(|step| step.id).min() {
        Some(id) => job_log(api, id).await,
        None => Ok(None),
    }
}

impl Step {
    fn state(&self) -> JobState {
        state_of(&self.status, self.allow_failure == Some(true))
    }

    fn job(self, api: &Api, log: Log) -> Job {
        Job {
            id: format!("job-{}", self.id),
            state: self.state(),
            url: api.page(self.web_url.or(self.target_url).as_deref()),
            name: self.name,
            summary: self.description.unwrap_or_else(|| self.failure_reason.unwrap_or(self.status).replace('_', " ")),
            log,
        }
    }
}

fn state_of(status: &str, may_fail: bool) -> JobState {
    match status {
        "success" | "skipped" => JobState::Passed,
        "failed" | "canceled" | "manual" if may_fail => JobState::Passed,
        "failed" | "canceled" => JobState::Failed,
        _ => JobState::Pending,
    }
}
