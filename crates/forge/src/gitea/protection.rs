//! What a branch on Gitea demands. Gitea tells its verdict only to one who tries to merge, so it is worked out here.

use globset::Glob;
use serde::Deserialize;

use super::Request;
use super::reviews::Sent;
use crate::api::{Api, part};
use crate::error::{Error, if_allowed, if_there};
use crate::pull::{Job, Rules};
use crate::rules::{self, unmet};

pub(super) struct Protection {
    branch: Option<Branch>,
    details: Details,
}

#[derive(Deserialize)]
pub(super) struct Branch {
    pub commit: Commit,
    protected: bool,
    required_approvals: usize,
    pub enable_status_check: bool,
    /// Patterns. If there is none, every status is required.
    status_check_contexts: Option<Vec<String>>,
    user_can_merge: bool,
    /// Empty to all but an admin.
    effective_branch_protection_name: String,
}

#[derive(Deserialize)]
pub(super) struct Commit {
    pub id: String,
}

/// Only an admin may read these.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Details {
    block_on_rejected_reviews: bool,
    block_on_official_review_requests: bool,
    block_on_outdated_branch: bool,
    ignore_stale_approvals: bool,
}

pub(super) async fn branch(api: &Api, name: &str) -> Result<Option<Branch>, Error> {
    if_there(api.get(&format!("branches/{}", part(name))).await)
}

impl Protection {
    pub async fn of(api: &Api, name: &str) -> Result<Self, Error> {
        let branch = branch(api, name).await?;
        let details = match branch.as_ref().filter(|branch| branch.protected) {
            None => Some(Details::default()),
            Some(Branch { effective_branch_protection_name: rule, .. }) if rule.is_empty() => None,
            Some(Branch { effective_branch_protection_name: rule, .. }) => {
                if_allowed(api.get(&format!("branch_protections/{}", part(rule))).await)?
            }
        };
        // In doubt a rejection is taken to block. What else is unseen, Gitea itself enforces at the merge.
        let details = details.unwrap_or(Details { block_on_rejected_reviews: true, ..Details::default() });
        Ok(Self { branch, details })
    }

    /// Adds to the jobs those that are required and have not reported.
    pub fn judge(&self, request: &Request, conflict: Option<bool>, jobs: &mut Vec<Job>, reviews: &[Sent]) -> Rules {
        let Some(branch) = &self.branch else {
            return unmet("The base branch is gone.");
        };
        let checks = if branch.enable_status_check { branch.checks(&request.head.sha, jobs) } else { None };
        let official = |state: &'static str| reviews.iter().filter(move |sent| sent.official && sent.state == state);
        let given = official("APPROVED").filter(|sent| !(sent.stale && self.details.ignore_stale_approvals)).count();
        let is_rejected = self.details.block_on_rejected_reviews && official("REQUEST_CHANGES").next().is_some();
        let is_awaited = self.details.block_on_official_review_requests && official("REQUEST_REVIEW").next().is_some();
        if request.draft {
            return unmet(rules::DRAFT);
        } else if conflict == Some(true) {
            return unmet(rules::CONFLICT);
        } else if self.details.block_on_outdated_branch && request.is_behind() {
            // Until its check is over, Gitea's merge base may be that of the head before.
            return if request.mergeable { Rules::Behind } else { Rules::Unknown };
        }
        checks
            .or_else(|| is_rejected.then(|| unmet(rules::CHANGES)))
            .or_else(|| rules::approvals(given, branch.required_approvals))
            .or_else(|| is_awaited.then(|| unmet("A review that was asked for has not been given.")))
            .or_else(|| (!branch.user_can_merge).then(|| unmet(rules::NO_RIGHT)))
            .unwrap_or(if request.mergeable { Rules::Met } else { Rules::Unknown })
    }
}

impl Branch {
    fn checks(&self, head: &str, jobs: &mut Vec<Job>) -> Option<Rules> {
        let all = ["*".to_owned()];
        let patterns = self.status_check_contexts.as_deref().filter(|patterns| !patterns.is_empty()).unwrap_or(&all);
        let mut required = Vec::new();
        for pattern in patterns {
            let glob = Glob::new(pattern).ok().map(|glob| glob.compile_matcher());
            let is_match =
                |job: &&Job| job.name == *pattern || glob.as_ref().is_some_and(|glob| glob.is_match(&job.name));
            if !jobs.iter().any(|job| is_match(&job)) {
                jobs.push(rules::awaited(head, pattern));
            }
            required.extend(jobs.iter().filter(is_match).cloned());
        }
        rules::checks(required.iter())
    }
}
