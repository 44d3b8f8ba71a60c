//! What a branch on GitHub demands. `mergeable_state` alone will not do, since it may say "clean" to whoever can
//! bypass a ruleset.

use std::collections::BTreeSet;

use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Request;
use super::jobs::Check;
use crate::api::{Api, part};
use crate::error::{Error, if_allowed, if_there};
use crate::pull::{Review, Rules, Verdict};
use crate::rules::{self, unmet};

const DECISION: &str = "query($id: ID!) { node(id: $id) { ... on PullRequest { reviewDecision \
    reviewThreads(last: 100) { nodes { isResolved } } } } }";

pub(super) struct Protection {
    /// The branch's latest commit, unless the branch is gone.
    pub tip: Option<String>,
    /// Required by its classic protection or by a ruleset.
    pub checks: BTreeSet<String>,
    rules: Vec<Rule>,
}

#[derive(Deserialize)]
struct Branch {
    commit: Commit,
    protection: Option<Classic>,
}

#[derive(Deserialize)]
struct Commit {
    sha: String,
}

#[derive(Deserialize)]
struct Classic {
    required_status_checks: Option<ClassicChecks>,
}

#[derive(Deserialize)]
struct ClassicChecks {
    enforcement_level: Option<String>,
    #[serde(default)]
    contexts: Vec<String>,
}

#[derive(Deserialize)]
struct Rule {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    parameters: Parameters,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Parameters {
    required_status_checks: Vec<Required>,
    strict_required_status_checks_policy: bool,
    required_approving_review_count: usize,
    require_code_owner_review: bool,
    require_last_push_approval: bool,
    required_review_thread_resolution: bool,
    allowed_merge_methods: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Required {
    context: String,
}

#[derive(Deserialize)]
struct Comparison {
    behind_by: u64,
}

impl Protection {
    pub async fn of(api: &Api, branch: &str) -> Result<Self, Error> {
        let found = if_there(api.get::<Branch>(&format!("branches/{}", part(branch))).await)?;
        // Older servers have no rulesets, and some plans answer 403.
        let rules =
            if_allowed(api.list::<Rule>(&format!("rules/branches/{}", part(branch))).await)?.unwrap_or_default();
        let (tip, classic) = found.map(|found| (found.commit.sha, found.protection)).unzip();
        let classic = classic.flatten().and_then(|classic| classic.required_status_checks);
        let classic = classic.filter(|checks| checks.enforcement_level.as_deref() != Some("off"));
        let of_rules = rules.iter().flat_map(|rule| &rule.parameters.required_status_checks);
        let checks = classic.into_iter().flat_map(|checks| checks.contexts);
        Ok(Self { tip, checks: checks.chain(of_rules.map(|check| check.context.clone())).collect(), rules })
    }

    pub fn allows(&self, method: &str) -> bool {
        let mut lists = self.rules.iter().filter_map(|rule| rule.parameters.allowed_merge_methods.as_ref());
        lists.all(|list| list.iter().any(|allowed| allowed == method))
            && !(method == "merge" && self.has("required_linear_history"))
    }

    pub async fn judge(
        &self,
        api: &Api,
        request: &Request,
        checks: &[Check],
        reviews: &[Review],
    ) -> Result<Rules, Error> {
        let said = request.mergeable_state.as_deref().unwrap_or("unknown");
        if request.draft {
            return Ok(unmet(rules::DRAFT));
        } else if request.mergeable == Some(false) {
            return Ok(unmet(rules::CONFLICT));
        } else if said == "behind" || self.is_behind(api, request).await? {
            return Ok(Rules::Behind);
        }
        let required = checks.iter().filter(|check| self.checks.contains(&check.context));
        let standing = rules::standing(reviews);
        let given = standing.iter().filter(|review| review.verdict == Verdict::Approved).count();
        let needed = self.rules.iter().map(|rule| rule.parameters.required_approving_review_count).max().unwrap_or(0);
        let is_rejected = given < standing.len() && (said == "blocked" || self.has("pull_request"));
        let missing = rules::checks(required.map(|check| &check.job))
            .or_else(|| is_rejected.then(|| unmet(rules::CHANGES)))
            .or_else(|| rules::approvals(given, needed))
            .or_else(|| self.has("merge_queue").then(|| unmet(rules::QUEUE)))
            .or_else(|| {
                self.has("update").then(|| unmet("Only those who may bypass its rules can change the base branch."))
            });
        Ok(match (missing, said) {
            (Some(missing), _) => missing,
            (None, "blocked") => {
                unmet("The base branch's protection blocks it, such as for a missing approval or an open thread.")
            }
            (None, "clean" | "unstable" | "has_hooks") if request.mergeable.is_some() => {
                self.decision(api, request).await?
            }
            (None, _) => Rules::Unknown,
        })
    }

    fn has(&self, kind: &str) -> bool {
        self.rules.iter().any(|rule| rule.kind == kind)
    }

    fn any(&self, is_set: impl Fn(&Parameters) -> bool) -> bool {
        self.rules.iter().any(|rule| is_set(&rule.parameters))
    }

    async fn is_behind(&self, api: &Api, request: &Request) -> Result<bool, Error> {
        let is_strict =
            self.any(|set| set.strict_required_status_checks_policy && !set.required_status_checks.is_empty());
        let Some(tip) = self.tip.as_ref().filter(|_| is_strict) else {
            return Ok(false);
        };
        // Only the first page carries the whole diff.
        let path = format!("compare/{}...{}?per_page=1&page=2", part(tip), part(&request.head.sha));
        Ok(api.get::<Comparison>(&path).await?.behind_by > 0)
    }

    /// Only GraphQL tells of code owners and threads. It has no ETags, so it is asked last, and only where needed.
    async fn decision(&self, api: &Api, request: &Request) -> Result<Rules, Error> {
        let needs_threads = self.any(|set| set.required_review_thread_resolution);
        if !needs_threads && !self.any(|set| set.require_code_owner_review || set.require_last_push_approval) {
            return Ok(Rules::Met);
        }
        // Beside /api/v3 on a server of one's own, and at the root elsewhere.
        let query = json!({"query": DECISION, "variables": {"id": request.node_id}});
        let reply = api.attempt(Method::POST, "/../graphql", &query).await?;
        let answer: Value = api.decode(&reply)?;
        let pull = &answer["data"]["node"];
        let Some(threads) = pull["reviewThreads"]["nodes"].as_array() else {
            let is_limit = matches!(answer["errors"][0]["type"].as_str(), Some("RATE_LIMITED" | "RATE_LIMIT"));
            return Err(if is_limit { api.rate_limit(None) } else { api.unreadable(&api.said(&reply)) });
        };
        Ok(match pull["reviewDecision"].as_str() {
            Some("CHANGES_REQUESTED") => unmet(rules::CHANGES),
            Some("REVIEW_REQUIRED") => unmet(rules::APPROVAL),
            _ if needs_threads && threads.iter().any(|thread| thread["isResolved"] != true) => unmet(rules::THREADS),
            _ => Rules::Met,
        })
    }
}
