//! Against a stand-in for GitHub, written from its documentation.

use serde_json::{Value, json};
use testkit::Outgoing;

use super::server::{Server, World, answer, refusal, text};
use super::{NEW, jobs, reviews, unmet};
use crate::JobState::{Failed, Passed, Pending};
use crate::Verdict::{Approved, ChangesRequested, Commented};
use crate::{ErrorKind, Issue, Kind, LineComment, NewPull, Project, Rules, State};

const OF_BRANCH: &str = "pulls?state=all&head=Ada%3Awork%2Ffix%231";

fn pull(number: u64) -> Value {
    json!({"number": number, "node_id": "PR_7", "html_url": "https://git.example/ada/tools/pull/7", "state": "open",
        "body": null, "draft": false, "merged_at": null, "merge_commit_sha": "trial", "mergeable": true,
        "mergeable_state": "clean", "head": {"ref": NEW.branch, "sha": "head", "repo": {"id": 1}},
        "base": {"ref": "main", "sha": "old", "repo": {"id": 1}}})
}

/// Like GitHub with an admin's token, it merges whatever the branch's rules say.
fn write(world: &mut World, request: &str, fields: &Value) -> Outgoing {
    match request {
        "POST pulls" if fields["body"].as_str().unwrap().chars().count() > 65_536 => refusal(422, "Validation Failed"),
        "POST pulls" => {
            world.documents.get_mut(OF_BRANCH).unwrap().as_array_mut().unwrap().push(pull(7));
            answer(201, &pull(7))
        }
        "POST pulls/7/requested_reviewers" => answer(201, &pull(7)),
        "PATCH pulls/7" => answer(200, &world.patch("pulls/7", fields)),
        "PUT pulls/7/merge"
            if fields.get("sha").is_some_and(|sha| *sha != world.documents["pulls/7"]["head"]["sha"]) =>
        {
            refusal(409, "Head branch was modified. Review and try the merge again.")
        }
        "PUT pulls/7/merge" => {
            let merged = json!({"state": "closed", "merged_at": "2026-01-01T00:00:00Z", "merge_commit_sha": "made"});
            world.patch("pulls/7", &merged);
            answer(200, &json!({"sha": "made", "merged": true, "message": "Pull Request successfully merged"}))
        }
        "POST /api/graphql" if fields["variables"]["id"] == "PR_7" => answer(200, &world.documents["graphql"]),
        _ => refusal(404, "Not Found"),
    }
}

pub fn github() -> Server {
    let server = Server::start(Kind::Github, write);
    server.put(
        "",
        json!({"id": 1, "owner": {"login": "Ada"}, "default_branch": "main", "archived": false,
        "permissions": {"admin": true, "push": true, "pull": true}}),
    );
    server.put(
        "branches/main",
        json!({"commit": {"sha": "tip"},
        "protection": {"enabled": false, "required_status_checks": {"enforcement_level": "off", "contexts": []}}}),
    );
    server.put("pulls/7", pull(7));
    for list in [OF_BRANCH, "rules/branches/main", "pulls/7/reviews", "pulls/7/comments"] {
        server.put(list, json!([]));
    }
    for commit in ["head", "tip"] {
        server.put(&format!("actions/runs?head_sha={commit}"), json!({"workflow_runs": []}));
        server.put(&format!("commits/{commit}/check-runs"), json!({"check_runs": []}));
        server.put(&format!("commits/{commit}/status"), json!({"state": "pending", "statuses": []}));
    }
    server
}

pub fn check(id: u64, name: &str, conclusion: Option<&str>, suite: u64) -> Value {
    json!({"id": id, "name": name, "conclusion": conclusion, "html_url": format!("https://git.example/runs/{id}"),
        "check_suite": {"id": suite}, "app": {"slug": "github-actions"}, "output": {"title": null, "summary": null}})
}

fn run(id: u64, name: &str, conclusion: Option<&str>) -> Value {
    json!({"id": id, "name": name, "workflow_id": name.len(), "check_suite_id": id, "run_attempt": 1,
        "conclusion": conclusion, "html_url": "https://git.example/actions"})
}

fn review(server: &Server, id: u64, login: &str, permission: &str, state: &str) {
    server.put(&format!("collaborators/{login}/permission"), json!({"permission": permission}));
    let review = json!({"id": id, "user": {"login": login, "type": "User"}, "state": state, "body": "Words",
        "commit_id": "head", "submitted_at": format!("2026-01-01T00:00:{id:02}Z"), "author_association": "MEMBER"});
    server.world().documents.get_mut("pulls/7/reviews").unwrap().as_array_mut().unwrap().insert(0, review);
}

#[tokio::test]
async fn a_project_tells_its_rights_its_ci_and_its_issues() {
    let (server, can_push) = (github(), |can_push| Ok(Project { default_branch: "main".into(), can_push }));
    assert_eq!(server.forge.project().await, can_push(true));
    server.patch("", json!({"archived": true}));
    assert_eq!(server.forge.project().await, can_push(false));
    server.patch("", json!({"archived": false, "permissions": {"push": false}}));
    assert_eq!(server.forge.project().await, can_push(false));

    server.once("GET rules/branches/main", refusal(403, "Upgrade to GitHub Pro to enable this feature."));
    assert_eq!(server.forge.has_ci("main").await, Ok(false));
    server.put("commits/tip/check-runs", json!({"check_runs": [check(1, "test", Some("success"), 1)]}));
    assert_eq!(server.forge.has_ci("main").await, Ok(true));

    server.put("issues/3", json!({"title": "It breaks", "body": null, "html_url": "https://git.example/3"}));
    let issue = Issue { title: "It breaks".into(), body: String::new(), url: "https://git.example/3".into() };
    assert_eq!(server.forge.issue(3).await, Ok(issue));
}

#[tokio::test]
async fn a_pull_request_is_opened_once_though_the_answer_is_lost() {
    let server = github();
    server.world().loses_answer = true;
    let body = "长".repeat(70_000);
    assert_eq!(server.forge.open(NewPull { title: "Fix\r\n it", body: &body, ..NEW }).await, Ok(7));
    assert_eq!(server.forge.open(NEW).await, Ok(7));
    let fields = json!({"head": NEW.branch, "base": "main", "title": "Fix it", "body": "长".repeat(64_999) + "…"});
    assert_eq!(server.changes(), [("POST pulls".into(), fields)]);
    server.forge.set_body(7, "Newer").await.unwrap();
    assert_eq!(server.forge.look(7).await.unwrap().body, "Newer");
}

#[tokio::test]
async fn of_two_that_race_the_first_stands() {
    let server = github();
    let raced = || {
        server.put(OF_BRANCH, json!([pull(6)]));
        server.once("GET pulls", text("[]"));
    };
    raced();
    let exists = json!({"message": "Validation Failed", "errors": [{"code": "custom", "message": "It exists."}]});
    server.once("POST pulls", answer(422, &exists));
    assert_eq!(server.forge.open(NEW).await, Ok(6));
    raced();
    assert_eq!(server.forge.open(NEW).await, Ok(6));
    assert_eq!(server.changes().pop(), Some(("PATCH pulls/7".into(), json!({"state": "closed"}))));

    server.put(OF_BRANCH, json!([]));
    server.once("POST pulls", answer(422, &exists));
    let error = server.forge.open(NEW).await.unwrap_err();
    assert_eq!((error.kind, error.message.contains("(Validation Failed: It exists.)")), (ErrorKind::Refused, true));
}

#[tokio::test]
async fn jobs_are_the_latest_of_each_workflow_with_what_has_not_reported() {
    let server = github();
    let runs = [
        run(1, "CI", Some("cancelled")),
        run(2, "CI", Some("success")),
        run(3, "Docs", Some("failure")),
        run(4, "Release", None),
        run(5, "Bad", Some("startup_failure")),
    ];
    server.put("actions/runs?head_sha=head", json!({"workflow_runs": runs}));
    let lint = json!({"id": 50, "name": "lint", "conclusion": "timed_out", "app": {"slug": "linter"},
        "output": {"title": "2 faults", "summary": "In a.rs", "text": "Line 3"}});
    let checks = [
        check(20, "test", Some("success"), 2),
        check(10, "test", Some("cancelled"), 1),
        check(15, "test", Some("failure"), 3),
        check(40, "pack", Some("skipped"), 4),
        lint,
    ];
    server.put("commits/head/check-runs", json!({"check_runs": checks}));
    let status = json!({"id": 9, "context": "deploy", "state": "error", "target_url": "javascript:alert(1)"});
    server.put("commits/head/status", json!({"statuses": [status]}));
    let required = json!({"required_status_checks": {"enforcement_level": "non_admins", "contexts": ["test", "late"]}});
    server.patch("branches/main", json!({"protection": required}));

    let pull = server.forge.look(7).await.unwrap();
    let expected = [
        ("lint", Failed),
        ("pack", Passed),
        ("CI / test", Passed),
        ("Docs / test", Failed),
        ("Release (workflow)", Pending),
        ("Bad (workflow)", Failed),
        ("deploy", Failed),
        ("late", Pending),
    ];
    assert_eq!(jobs(&pull), expected);
    assert_eq!(pull.rules, unmet("The required check \"Docs / test\" has failed."));
    assert_eq!(server.forge.log(&pull.jobs[0]).await, Ok(Some("In a.rs\n\nLine 3".into())));
    assert_eq!((&pull.jobs[6].url, server.forge.log(&pull.jobs[6]).await), (&None, Ok(None)));
}

#[tokio::test]
async fn a_token_that_cannot_read_check_runs_gets_the_jobs_from_actions() {
    let server = github();
    let denied = || refusal(403, "Resource not accessible by personal access token");
    server.put("actions/runs?head_sha=head", json!({"workflow_runs": [run(1, "CI", Some("failure"))]}));
    server.put("actions/runs/1/jobs", json!({"jobs": [{"id": 10, "name": "test", "conclusion": "failure"}]}));
    server.once("GET commits/head/check-runs", denied());
    let pull = server.forge.look(7).await.unwrap();
    assert_eq!(jobs(&pull), [("test", Failed)]);
    server.once("GET actions/jobs/10/logs", text("It broke"));
    assert_eq!(server.forge.log(&pull.jobs[0]).await, Ok(Some("It broke".into())));

    // One that can read neither must not take that for a project without CI.
    server.once("GET commits/head/check-runs", denied());
    server.once("GET actions/runs", denied());
    assert_eq!(server.forge.look(7).await.unwrap_err().kind, ErrorKind::Token);
}

#[tokio::test]
async fn reviews_come_oldest_first_with_the_rights_that_the_forge_gives() {
    let server = github();
    review(&server, 1, "bo", "write", "CHANGES_REQUESTED");
    review(&server, 2, "cy", "read", "APPROVED");
    review(&server, 3, "bo", "write", "DISMISSED");
    review(&server, 4, "di", "admin", "PENDING");
    review(&server, 5, "ed", "admin", "COMMENTED");
    server.once("GET collaborators/ed/permission", refusal(403, "Must have push access"));
    let comment = |review| json!({"pull_request_review_id": review, "path": "a.rs", "line": null, "original_line": 4, "body": "Why?"});
    server.put("pulls/7/comments", json!([comment(1), comment(3)]));
    let pull = server.forge.look(7).await.unwrap();
    assert_eq!(reviews(&pull), [("bo", true, ChangesRequested), ("cy", false, Approved), ("ed", false, Commented)]);
    assert_eq!(pull.reviews[0].comments, [LineComment { path: "a.rs".into(), line: Some(4), text: "Why?".into() }]);
    assert_eq!((pull.reviews[0].commit.as_deref(), pull.reviews[0].is_bot), (Some("head"), false));

    server.world().documents.get_mut("pulls/7/reviews").unwrap()[4]["user"]["type"] = "Bot".into();
    assert!(server.forge.look(7).await.unwrap().reviews[0].is_bot);
    // A fault is no answer about someone's rights.
    server.once("GET collaborators/bo/permission", refusal(500, "Server Error"));
    assert_eq!(server.forge.look(7).await.unwrap_err().kind, ErrorKind::Down);
}

#[tokio::test]
async fn only_a_writer_who_still_wants_changes_to_an_older_commit_is_asked_again() {
    let server = github();
    review(&server, 1, "bo", "write", "CHANGES_REQUESTED");
    review(&server, 2, "cy", "read", "CHANGES_REQUESTED");
    review(&server, 3, "di", "write", "CHANGES_REQUESTED");
    review(&server, 4, "di", "write", "APPROVED");
    let pull = server.forge.look(7).await.unwrap();
    for head in ["head", "mended"] {
        server.forge.ask_again(&pull, head).await.unwrap();
    }
    assert_eq!(server.changes(), [("POST pulls/7/requested_reviewers".into(), json!({"reviewers": ["bo"]}))]);
}

#[tokio::test]
async fn what_github_says_of_a_pull_request_keeps_it_from_being_merged() {
    for (fields, conflict, expected) in [
        (json!({"mergeable": null, "mergeable_state": "unknown"}), None, Rules::Unknown),
        (json!({"mergeable_state": "behind"}), Some(false), Rules::Behind),
        (json!({"draft": true}), Some(false), unmet("The pull request is a draft.")),
        (json!({"state": "closed"}), Some(false), unmet("The pull request is no longer open.")),
        (
            json!({"mergeable": false, "mergeable_state": "dirty"}),
            Some(true),
            unmet("The pull request has a conflict with its base."),
        ),
        (
            json!({"mergeable_state": "blocked"}),
            Some(false),
            unmet("The base branch's protection blocks it, such as for a missing approval or an open thread."),
        ),
    ] {
        let server = github();
        server.patch("pulls/7", fields);
        let pull = server.forge.look(7).await.unwrap();
        assert_eq!((pull.conflict, &pull.rules), (conflict, &expected));
        let error = server.forge.merge(7, "head").await.unwrap_err();
        assert_eq!((error.kind, error.retry_after.is_some()), (ErrorKind::NotMergeable, expected == Rules::Unknown));
        assert_eq!(server.changes(), []);
    }
}

#[tokio::test]
async fn a_ruleset_binds_a_token_that_could_bypass_it() {
    let server = github();
    let rules = async || server.forge.look(7).await.unwrap().rules;
    let decide = |decision: &str, is_resolved: bool| {
        let node = json!({"reviewDecision": decision, "reviewThreads": {"nodes": [{"isResolved": is_resolved}]}});
        server.put("graphql", json!({"data": {"node": node}}));
    };
    server.put("rules/branches/main", json!([{"type": "merge_queue"}]));
    assert_eq!(rules().await, unmet("The base branch takes pull requests only from its merge queue."));
    server.put("rules/branches/main", json!([
        {"type": "required_linear_history"},
        {"type": "required_status_checks", "parameters": {"strict_required_status_checks_policy": true,
            "required_status_checks": [{"context": "test"}]}},
        {"type": "pull_request", "parameters": {"required_approving_review_count": 1, "require_code_owner_review": true,
            "required_review_thread_resolution": true, "allowed_merge_methods": ["merge", "rebase"]}},
    ]));
    assert_eq!(server.forge.has_ci("main").await, Ok(true));
    server.put("compare/tip...head", json!({"behind_by": 2}));
    assert_eq!(rules().await, Rules::Behind);
    server.put("compare/tip...head", json!({"behind_by": 0}));
    assert_eq!(rules().await, unmet("The required check \"test\" has not finished."));
    server.put("commits/head/check-runs", json!({"check_runs": [check(1, "test", Some("success"), 1)]}));
    review(&server, 1, "cy", "read", "APPROVED");
    assert_eq!(rules().await, unmet("The pull request has 0 of 1 required approval."));
    review(&server, 2, "bo", "write", "CHANGES_REQUESTED");
    review(&server, 3, "bo", "write", "COMMENTED");
    assert_eq!(rules().await, unmet("A reviewer has asked for changes."));
    review(&server, 4, "bo", "write", "APPROVED");
    decide("REVIEW_REQUIRED", true);
    assert_eq!(rules().await, unmet("A required approval is missing."));
    decide("APPROVED", false);
    assert_eq!(rules().await, unmet("A review thread is not resolved."));
    server.put("graphql", json!({"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}));
    assert_eq!(server.forge.merge(7, "head").await.unwrap_err().kind, ErrorKind::RateLimit);
    decide("APPROVED", true);
    assert_eq!(server.forge.merge(7, "head").await, Ok(()));
    let merge = ("PUT pulls/7/merge".into(), json!({"sha": "head", "merge_method": "rebase"}));
    assert_eq!(server.changes().pop(), Some(merge));
}

#[tokio::test]
async fn only_the_named_head_is_merged_and_only_once() {
    let server = github();
    assert_eq!(server.forge.merge(7, "earlier").await.unwrap_err().kind, ErrorKind::HeadMoved);
    assert_eq!(server.changes(), []);

    // It moves between the look and the merge.
    server.once("GET pulls/7", answer(200, &pull(7)));
    server.patch("pulls/7", json!({"head": {"ref": NEW.branch, "sha": "tip"}}));
    assert_eq!(server.forge.merge(7, "head").await.unwrap_err().kind, ErrorKind::HeadMoved);
    assert_eq!(server.changes(), [("PUT pulls/7/merge".into(), json!({"sha": "head", "merge_method": "merge"}))]);

    server.once("PUT pulls/7/merge", refusal(405, "Required deployment is missing."));
    let error = server.forge.merge(7, "tip").await.unwrap_err();
    assert_eq!((error.kind, error.message.contains("Required deployment")), (ErrorKind::NotMergeable, true));

    server.once("PUT pulls/7/merge", refusal(405, "Merge commits are not allowed on this repository."));
    server.world().loses_answer = true;
    assert_eq!((server.forge.merge(7, "tip").await, server.forge.merge(7, "tip").await), (Ok(()), Ok(())));
    assert_eq!(server.changes(), [("PUT pulls/7/merge".into(), json!({"sha": "tip", "merge_method": "squash"}))]);
    assert_eq!(server.forge.look(7).await.unwrap().state, State::Merged { commit: Some("made".into()) });
}

#[tokio::test]
async fn an_admin_makes_no_merge_commit_where_history_is_to_be_linear() {
    let server = github();
    server.patch("", json!({"allow_merge_commit": true, "allow_squash_merge": false, "allow_rebase_merge": true}));
    server.put("branches/main/protection", json!({"required_linear_history": {"enabled": true}}));
    assert_eq!(server.forge.merge(7, "head").await, Ok(()));
    assert_eq!(server.changes(), [("PUT pulls/7/merge".into(), json!({"sha": "head", "merge_method": "rebase"}))]);
}
