//! CI on GitHub: check runs, the workflow runs behind them, and commit statuses.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Identified;
use crate::api::{Api, part};
use crate::error::{Error, ErrorKind, if_allowed};
use crate::pull::{Job, JobState, Log};

pub(super) struct Check {
    /// The name by which a branch requires it.
    pub context: String,
    pub job: Job,
}

/// A check run, or a job of a workflow run, which is the same thing seen from Actions.
#[derive(Deserialize)]
struct CheckRun {
    id: u64,
    name: String,
    conclusion: Option<String>,
    html_url: Option<String>,
    check_suite: Option<Identified>,
    app: Option<App>,
    output: Option<Output>,
}

#[derive(Deserialize)]
struct App {
    slug: Option<String>,
}

#[derive(Default, Deserialize)]
struct Output {
    title: Option<String>,
    summary: Option<String>,
    text: Option<String>,
}

#[derive(Deserialize)]
struct Run {
    id: u64,
    name: Option<String>,
    workflow_id: u64,
    check_suite_id: Option<u64>,
    run_attempt: Option<u64>,
    conclusion: Option<String>,
    html_url: String,
}

#[derive(Deserialize)]
struct Status {
    id: u64,
    context: String,
    state: String,
    description: Option<String>,
    target_url: Option<String>,
}

const ACTIONS: &str = "github-actions";

pub(super) async fn of(api: &Api, commit: &str) -> Result<Vec<Check>, Error> {
    let commit = part(commit).to_string();
    let runs = api.list_in::<Run>(&format!("actions/runs?head_sha={commit}"), "workflow_runs").await;
    let runs = if_allowed(runs)?;
    let mut check_runs = match (api.list_in(&format!("commits/{commit}/check-runs"), "check_runs").await, &runs) {
        // A fine-grained token cannot read the check runs of a private repository.
        (Err(error), Some(runs)) if error.kind == ErrorKind::Token => jobs_of_runs(api, runs).await?,
        (check_runs, _) => check_runs?,
    };
    let runs = runs.unwrap_or_default();
    let run_of = |check: &CheckRun| {
        let suite = check.check_suite.as_ref()?.id;
        runs.iter().find(|run| run.check_suite_id == Some(suite))
    };

    // Two workflows may each have a job of one name, and neither must hide the other.
    check_runs.sort_by_key(|check| check.id);
    let mut latest: BTreeMap<&str, BTreeMap<_, &CheckRun>> = BTreeMap::new();
    for check in &check_runs {
        latest.entry(&check.name).or_default().insert((run_of(check).map(|run| run.workflow_id), check.slug()), check);
    }
    let mut checks = Vec::new();
    for namesakes in latest.values() {
        for check in namesakes.values() {
            let mut job = check.job(api);
            let source = run_of(check).and_then(|run| run.name.as_deref()).or(check.slug());
            if let Some(source) = source.filter(|_| namesakes.len() > 1) {
                job.name = format!("{source} / {}", job.name);
            }
            checks.push(Check { context: check.name.clone(), job });
        }
    }

    // A workflow stands for the jobs that it has not started yet, or could not start at all.
    for run in &runs {
        let mut own = check_runs.iter().filter(|check| run_of(check).is_some_and(|of| of.id == run.id));
        let is_latest = !runs.iter().any(|other| other.workflow_id == run.workflow_id && other.id > run.id);
        let state = state_of(run.conclusion.as_deref());
        let is_untold = match state {
            JobState::Pending => own.all(|check| check.conclusion.is_some()),
            JobState::Failed => is_latest && own.next().is_none(),
            JobState::Passed => false,
        };
        let name = format!("{} (workflow)", run.name.as_deref().unwrap_or("Unnamed"));
        if is_untold && !checks.iter().any(|check| check.context == name) {
            let id = format!("workflow-{}-{}", run.id, run.run_attempt.unwrap_or(1));
            let summary = run.conclusion.as_deref().unwrap_or_default().replace('_', " ");
            let job = Job { url: api.page(Some(&run.html_url)), ..Job::bare(id, &name, state, &summary) };
            checks.push(Check { context: name, job });
        }
    }

    for status in api.list_in::<Status>(&format!("commits/{commit}/status"), "statuses").await? {
        let state = match status.state.as_str() {
            "success" => JobState::Passed,
            "pending" => JobState::Pending,
            _ => JobState::Failed,
        };
        let summary = status.description.unwrap_or_default();
        let job = Job::bare(format!("status-{}", status.id), &status.context, state, &summary);
        checks.push(Check { context: status.context, job: Job { url: api.page(status.target_url.as_deref()), ..job } });
    }
    Ok(checks)
}

async fn jobs_of_runs(api: &Api, runs: &[Run]) -> Result<Vec<CheckRun>, Error> {
    let mut all = Vec::new();
    for run in runs {
        for job in api.list_in::<CheckRun>(&format!("actions/runs/{}/jobs", run.id), "jobs").await? {
            let check_suite = run.check_suite_id.map(|id| Identified { id });
            all.push(CheckRun { check_suite, app: Some(App { slug: Some(ACTIONS.into()) }), ..job });
        }
    }
    Ok(all)
}

impl CheckRun {
    fn slug(&self) -> Option<&str> {
        self.app.as_ref()?.slug.as_deref()
    }

    fn job(&self, api: &Api) -> Job {
        let none = Output::default();
        let Output { title, summary, text } = self.output.as_ref().unwrap_or(&none);
        let log = match self.slug() {
            Some(ACTIONS) => Log::Job(self.id),
            _ => Log::Text([summary, text].into_iter().flatten().cloned().collect::<Vec<_>>().join("\n\n")),
        };
        let conclusion = self.conclusion.as_deref();
        Job {
            id: format!("check-{}", self.id),
            name: self.name.clone(),
            state: state_of(conclusion),
            url: api.page(self.html_url.as_deref()),
            summary: title.clone().unwrap_or_else(|| conclusion.unwrap_or_default().replace('_', " ")),
            log,
        }
    }
}

fn state_of(conclusion: Option<&str>) -> JobState {
    match conclusion {
        // The second waits for a person, and no change to the code would mend it.
        None | Some("action_required") => JobState::Pending,
        Some("success" | "neutral" | "skipped") => JobState::Passed,
        Some(_) => JobState::Failed,
    }
}
