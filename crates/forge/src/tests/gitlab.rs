//! Against a stand-in for GitLab, written from its documentation.

use std::time::Duration;

use serde_json::{Value, json};
use testkit::Outgoing;

use super::server::{Server, World, answer, refusal, text, with};
use super::{NEW, jobs, reviews, unmet};
use crate::JobState::{Failed, Passed, Pending};
use crate::Verdict::{Approved, ChangesRequested, Commented};
use crate::{ErrorKind, Forge, Issue, Kind, LineComment, NewPull, Rules, State};

const OF_BRANCH: &str = "merge_requests?state=all&source_branch=work%2Ffix%231";
const REQUEST: &str = "merge_requests/7";
const NOTES: &str = "merge_requests/7/notes?order_by=created_at&sort=asc";

fn request(iid: u64, source_project: u64) -> Value {
    json!({"id": 900 + iid, "iid": iid, "web_url": "https://git.example/-/merge_requests/7", "state": "opened",
        "description": null, "sha": "head", "source_branch": NEW.branch, "target_branch": "main",
        "source_project_id": source_project, "target_project_id": 1, "merge_status": "can_be_merged",
        "detailed_merge_status": "mergeable", "has_conflicts": false, "head_pipeline": null, "user": {"can_merge": true}})
}

fn write(world: &mut World, line: &str, fields: &Value) -> Outgoing {
    let present = world.documents[REQUEST].clone();
    match line {
        "POST merge_requests"
            if ["source_branch", "target_branch", "title"].iter().any(|name| fields[name].is_null()) =>
        {
            answer(400, &json!({"error": "a field is missing"}))
        }
        "POST merge_requests" => {
            let made = world.patch(REQUEST, fields);
            world.documents.get_mut(OF_BRANCH).unwrap().as_array_mut().unwrap().push(made.clone());
            answer(201, &made)
        }
        "PUT merge_requests/7" => answer(200, &world.patch(REQUEST, fields)),
        "PUT merge_requests/7/merge" => match fields.get("sha") {
            _ if present["detailed_merge_status"] != "mergeable" => refusal(405, "405 Method Not Allowed"),
            Some(sha) if *sha != present["sha"] => refusal(409, "SHA does not match HEAD of source branch"),
            _ => answer(200, &world.patch(REQUEST, &json!({"state": "merged", "squash_commit_sha": "made"}))),
        },
        _ => refusal(404, "404 Not found"),
    }
}

fn gitlab() -> Server {
    let server = Server::start(Kind::Gitlab, write);
    server.put(
        "",
        json!({"default_branch": "main", "archived": false, "merge_requests_access_level": "enabled",
        "permissions": {"project_access": null, "group_access": {"access_level": 30}}, "squash_option": "always"}),
    );
    server.put(REQUEST, request(7, 1));
    // A fork's, from a branch of the same name.
    server.put(OF_BRANCH, json!([request(5, 2)]));
    server.put(NOTES, json!([]));
    server
}

fn step(id: u64, name: &str, status: &str, allow_failure: bool) -> Value {
    json!({"id": id, "name": name, "status": status, "allow_failure": allow_failure})
}

fn put_pipeline(server: &Server, sha: &str, reference: &str, status: &str, steps: &[Value]) {
    server.patch(REQUEST, json!({"head_pipeline": {"id": 3, "sha": sha, "ref": reference, "status": status}}));
    server.put(&format!("repository/commits/{sha}/statuses?pipeline_id=3"), json!(steps));
    server.put("pipelines/3/jobs", json!(steps));
    server.put("pipelines/3/bridges", json!([]));
}

#[tokio::test]
async fn a_project_tells_its_rights_its_ci_and_its_issues() {
    let server = gitlab();
    let can_push = async || server.forge.project().await.unwrap().can_push;
    assert!(can_push().await);
    server.patch("", json!({"permissions": {"project_access": {"access_level": 20}, "group_access": null}}));
    server.put("/user", json!({"id": 4}));
    assert!(!can_push().await);
    server.put("members/all/4", json!({"access_level": 40, "state": "active"}));
    assert!(can_push().await);
    server.patch("", json!({"merge_requests_access_level": "disabled"}));
    assert!(!can_push().await);

    server.put("repository/branches/release%2F1", json!({"commit": {"id": "tip"}}));
    server.put("repository/commits/tip/statuses", json!([]));
    assert_eq!(server.forge.has_ci("release/1").await, Ok(false));
    server.put("repository/commits/tip/statuses", json!([step(1, "test", "success", false)]));
    assert_eq!(server.forge.has_ci("release/1").await, Ok(true));
    server.patch("", json!({"only_allow_merge_if_pipeline_succeeds": true}));
    assert_eq!(server.forge.has_ci("main").await, Ok(true));

    server.put("issues/3", json!({"title": "It breaks", "description": "Often", "web_url": "https://git.example/3"}));
    let issue = Issue { title: "It breaks".into(), body: "Often".into(), url: "https://git.example/3".into() };
    assert_eq!(server.forge.issue(3).await, Ok(issue));
}

#[tokio::test]
async fn it_is_opened_once_and_its_description_gives_no_orders() {
    let server = gitlab();
    let body = "Done\n/approve\n  /MERGE now\n/usr/bin/true\na /merge";
    assert_eq!((server.forge.open(NewPull { body, ..NEW }).await, server.forge.open(NEW).await), (Ok(7), Ok(7)));
    let fields = json!({"source_branch": NEW.branch, "target_branch": "main", "title": "Fix it",
        "description": "Done\n\\/approve\n  \\/MERGE now\n/usr/bin/true\na /merge"});
    assert_eq!(server.changes(), [("POST merge_requests".into(), fields)]);
    assert_eq!(server.forge.look(7).await.unwrap().body, body);
    server.forge.set_body(7, "/mer\rge\r\n").await.unwrap();
    assert_eq!(server.changes(), [("PUT merge_requests/7".into(), json!({"description": "\\/merge\n"}))]);

    server.once("GET merge_requests", text("[]"));
    server.once("POST merge_requests", answer(409, &json!({"message": ["Another open merge request already exists"]})));
    assert_eq!(server.forge.open(NEW).await, Ok(7));
}

#[tokio::test]
async fn jobs_are_those_of_the_pipeline_with_their_logs() {
    let server = gitlab();
    let steps = [
        step(11, "build", "failed", false),
        step(12, "flaky", "failed", true),
        step(13, "gate", "manual", false),
        step(14, "publish", "manual", true),
    ];
    put_pipeline(&server, "head", NEW.branch, "failed", &steps);
    let statuses = json!([steps[0], step(20, "outside", "canceled", false)]);
    server.put("repository/commits/head/statuses?pipeline_id=3", statuses);
    let child = json!({"id": 4, "project_id": 1, "sha": "head", "status": "failed"});
    server.put(
        "pipelines/3/bridges",
        json!([{"id": 15, "name": "child", "status": "failed", "downstream_pipeline": child}]),
    );
    server.put("pipelines/4/jobs", json!([step(31, "unit", "failed", false), step(30, "style", "failed", true)]));
    let pull = server.forge.look(7).await.unwrap();
    let expected = [
        ("build", Failed),
        ("child", Failed),
        ("flaky", Passed),
        ("gate", Pending),
        ("outside", Failed),
        ("publish", Passed),
    ];
    assert_eq!(jobs(&pull), expected);

    let trace =
        "section_start:1:script\r\u{1b}[0K\u{1b}[32;1m$ make\u{1b}[0;m\nNo rule\nsection_end:2:script\r\u{1b}[0K\n";
    server.once("GET jobs/11/trace", text(trace));
    assert_eq!(server.forge.log(&pull.jobs[0]).await, Ok(Some("$ make\nNo rule".into())));
    server.once("GET jobs/31/trace", text("In the child"));
    assert_eq!(server.forge.log(&pull.jobs[1]).await, Ok(Some("In the child".into())));
    assert_eq!(server.forge.log(&pull.jobs[4]).await, Ok(None));

    let many: Vec<Value> = (0..130).map(|id| step(id, &id.to_string(), "success", false)).collect();
    put_pipeline(&server, "head", NEW.branch, "success", &many);
    assert_eq!(server.forge.look(7).await.unwrap().jobs.len(), 130);
}

#[tokio::test]
async fn a_pipeline_counts_only_for_the_head_that_it_ran_on() {
    let server = gitlab();
    let look = async || server.forge.look(7).await.unwrap();
    let green = [step(1, "test", "success", false)];
    put_pipeline(&server, "earlier", NEW.branch, "success", &green);
    assert_eq!(jobs(&look().await), []);
    server.patch(REQUEST, json!({"detailed_merge_status": "ci_must_pass"}));
    put_pipeline(&server, "trial", "refs/merge-requests/7/merge", "success", &green);
    server.put("repository/commits/trial", json!({"parent_ids": ["tip", "earlier"]}));
    assert_eq!(jobs(&look().await), [("pipeline", Pending)]);
    server.put("repository/commits/trial", json!({"parent_ids": ["tip", "head"]}));
    assert_eq!(jobs(&look().await), [("test", Passed)]);
    put_pipeline(&server, "head", NEW.branch, "failed", &[]);
    assert_eq!(jobs(&look().await), [("pipeline", Failed)]);
}

#[tokio::test]
async fn reviews_are_put_together_from_notes_and_placed_by_time() {
    let server = gitlab();
    let at = |time: &str| format!("2026-01-01T10:{time}.000Z");
    let version = |sha, time| json!({"head_commit_sha": sha, "created_at": at(time)});
    server.put(
        "merge_requests/7/versions",
        json!([version("head", "40:00"), version("head", "20:00"), version("first", "00:00")]),
    );
    let people = [("bo", 30), ("cy", 40), ("di", 30), ("ed", 20), ("fay", 30)];
    for (id, (name, level)) in people.iter().enumerate() {
        server.put(&format!("members/all/{id}"), json!({"access_level": level, "state": "active"}));
        server.put(&format!("/users/{id}"), json!({"bot": *name == "di"}));
    }
    let approved = "approved this merge request";
    let note = |(id, (author, time, system, body)): (usize, (usize, &str, bool, &str))| {
        let position = (body == "Why?").then(|| json!({"new_path": "a.rs", "old_path": "a.rs", "new_line": 4}));
        json!({"id": id, "body": body, "author": {"id": author, "username": people[author].0}, "system": system,
            "created_at": at(time), "position": position})
    };
    let notes = [
        (0, "05:00", false, "Why?"),
        (0, "05:01", true, "requested changes"),
        (0, "05:02", false, "See the line"),
        (4, "06:00", true, approved),
        (3, "07:00", false, approved),
        (1, "19:59", true, "added 1 commit"),
        (2, "20:03", true, approved),
        (1, "40:01", true, approved),
    ];
    server.put(NOTES, notes.into_iter().enumerate().map(note).collect());
    server.put("merge_requests/7/approvals", json!({"approved_by": [{"user": {"id": 1}}, {"user": {"id": 2}}]}));
    server.put("merge_requests/7/reviewers", json!([{"user": {"id": 0}, "state": "requested_changes"}]));

    let pull = server.forge.look(7).await.unwrap();
    let expected =
        [("bo", true, ChangesRequested), ("ed", false, Commented), ("di", true, Approved), ("cy", true, Approved)];
    assert_eq!(reviews(&pull), expected);
    let placed: Vec<_> = pull.reviews.iter().map(|review| (review.commit.as_deref(), review.is_bot)).collect();
    assert_eq!(placed, [(Some("first"), false), (Some("first"), false), (None, true), (Some("head"), false)]);
    assert_eq!(pull.reviews[0].body, "See the line");
    assert_eq!(pull.reviews[0].comments, [LineComment { path: "a.rs".into(), line: Some(4), text: "Why?".into() }]);

    server.put("merge_requests/7/reviewers", json!([{"user": {"id": 0}, "state": "unreviewed"}]));
    assert!(server.forge.look(7).await.unwrap().reviews.iter().all(|review| review.verdict != ChangesRequested));
}

#[tokio::test]
async fn what_gitlab_says_of_a_merge_request_keeps_it_from_being_merged() {
    let status = |status: &str| json!({"detailed_merge_status": status});
    for (fields, conflict, expected) in [
        (json!({"detailed_merge_status": "checking", "merge_status": "checking"}), None, Rules::Unknown),
        (json!({"state": "locked"}), Some(false), Rules::Unknown),
        (status("need_rebase"), Some(false), Rules::Behind),
        (status("not_approved"), Some(false), unmet("A required approval is missing.")),
        (status("discussions_not_resolved"), Some(false), unmet("A review thread is not resolved.")),
        (status("locked_paths"), Some(false), unmet("One of GitLab's checks blocks it: locked paths.")),
        (
            json!({"user": {"can_merge": false}}),
            Some(false),
            unmet("The token's account may not merge into the base branch."),
        ),
        (
            json!({"detailed_merge_status": "conflict", "merge_status": "cannot_be_merged", "has_conflicts": true}),
            Some(true),
            unmet("The pull request has a conflict with its base."),
        ),
    ] {
        let server = gitlab();
        server.patch(REQUEST, fields);
        let pull = server.forge.look(7).await.unwrap();
        assert_eq!((pull.conflict, pull.rules), (conflict, expected));
        assert_eq!(server.forge.merge(7, "head").await.unwrap_err().kind, ErrorKind::NotMergeable);
        assert_eq!(server.changes(), []);
    }
}

#[tokio::test]
async fn only_the_named_head_is_merged_and_only_once() {
    let server = gitlab();
    server.once("GET merge_requests/7", answer(200, &request(7, 1)));
    server.patch(REQUEST, json!({"sha": "later"}));
    assert_eq!(server.forge.merge(7, "head").await.unwrap_err().kind, ErrorKind::HeadMoved);
    assert_eq!(server.changes().len(), 1);
    for refused in
        [refusal(401, "401 Unauthorized"), refusal(422, "Branch cannot be merged"), answer(200, &request(7, 1))]
    {
        server.once("PUT merge_requests/7/merge", refused);
        assert_eq!(server.forge.merge(7, "later").await.unwrap_err().kind, ErrorKind::NotMergeable);
    }
    server.patch("", json!({"merge_trains_enabled": true}));
    assert_eq!(server.forge.merge(7, "later").await.unwrap_err().kind, ErrorKind::NotMergeable);
    server.patch("", json!({"merge_trains_enabled": false}));
    assert_eq!((server.forge.merge(7, "later").await, server.forge.merge(7, "later").await), (Ok(()), Ok(())));
    assert_eq!(server.changes(), [("PUT merge_requests/7/merge".into(), json!({"sha": "later", "squash": true}))]);
    assert_eq!(server.forge.look(7).await.unwrap().state, State::Merged { commit: Some("made".into()) });
}

#[tokio::test]
async fn its_refusals_are_read_in_each_of_their_forms() {
    let server = gitlab();
    let wrong = Forge::new(Kind::Gitlab, &server.url, "lab/ada/tools", Some("another")).unwrap();
    assert_eq!(wrong.project().await.unwrap_err().kind, ErrorKind::Token);
    let limit =
        [("date", "Thu, 01 Jan 2026 00:00:00 GMT"), ("ratelimit-remaining", "0"), ("ratelimit-reset", "1767225620")];
    let scope = json!({"error": "insufficient_scope", "error_description": "It needs more"});
    for (answer, kind, words, wait) in [
        (with(Outgoing { status: 429, ..text("Retry later") }, &limit), ErrorKind::RateLimit, "in 20 s", Some(20)),
        (answer(403, &scope), ErrorKind::Token, "It needs more: insufficient_scope", None),
        (answer(400, &json!({"message": {"title": ["is too long"]}})), ErrorKind::Refused, "title: is too long", None),
        (refusal(404, "404 Project Not Found"), ErrorKind::NotFound, "lab/ada/tools", None),
    ] {
        server.once("GET ", answer);
        let error = server.forge.project().await.unwrap_err();
        assert_eq!((error.kind, error.retry_after), (kind, wait.map(Duration::from_secs)));
        assert!(error.message.contains(words), "{error}");
    }
}
