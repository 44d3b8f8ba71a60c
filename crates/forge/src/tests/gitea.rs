//! Against a real Gitea. Each push costs it about a second, so a test tells a whole story.

use std::time::Duration;

use serde_json::{Value, json};
use testkit::{Gitea, Hosted, Repository};

use super::{NEW, jobs, reviews, unmet};
use crate::JobState::{Failed, Passed, Pending};
use crate::Verdict::{Approved, ChangesRequested, Commented};
use crate::api::Api;
use crate::{ErrorKind, Forge, Kind, LineComment, NewPull, Project, Pull, Rules, State};

fn forge(hosted: &Hosted, account: &str) -> Forge {
    let gitea = Gitea::shared();
    Forge::new(Kind::Gitea, gitea.url(), hosted.path(), Some(gitea.token(account))).unwrap()
}

fn api(hosted: &Hosted) -> Api {
    Api::new(Kind::Gitea, Gitea::shared().url(), hosted.path(), Some(Gitea::shared().token("author"))).unwrap()
}

/// A project whose branch changes `a.txt`, with that branch's head.
fn project() -> (Hosted, Forge, String) {
    let hosted = Gitea::shared().repository(&Repository::new(&[("a.txt", "one\n")]));
    let head = hosted.commit("author", NEW.branch, "a.txt", "two\n");
    let forge = forge(&hosted, "author");
    (hosted, forge, head)
}

/// Gitea checks a pull request in the background.
async fn look_until(forge: &Forge, is_so: impl Fn(&Pull) -> bool) -> Pull {
    let mut pull = forge.look(1).await.unwrap();
    for _ in 0..300 {
        if is_so(&pull) {
            return pull;
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
        pull = forge.look(1).await.unwrap();
    }
    panic!("it stayed {pull:#?}");
}

#[tokio::test]
async fn a_branch_gets_one_pull_request_whatever_becomes_of_it() {
    let (hosted, forge, head) = project();
    let (one, two) = (forge.clone(), forge.clone());
    let (one, two) =
        (tokio::spawn(async move { one.open(NEW).await }), tokio::spawn(async move { two.open(NEW).await }));
    assert_eq!((one.await.unwrap(), two.await.unwrap()), (Ok(1), Ok(1)));
    forge.set_body(1, "Zweite Fassung ✓").await.unwrap();
    let expected = Pull {
        number: 1,
        url: format!("{}/{}/pulls/1", Gitea::shared().url(), hosted.path()),
        state: State::Open,
        head: head.clone(),
        base: "main".into(),
        body: "Zweite Fassung ✓".into(),
        conflict: Some(false),
        rules: Rules::Met,
        jobs: Vec::new(),
        reviews: Vec::new(),
    };
    assert_eq!(look_until(&forge, |pull| pull.rules != Rules::Unknown).await, expected);
    assert_eq!(forge.open(NewPull { base: "other", ..NEW }).await, Ok(1));

    hosted.api("author", "PATCH", "pulls/1", json!({"title": "WIP: Fix it"}));
    let draft = forge.look(1).await.unwrap();
    assert_eq!((draft.conflict, draft.rules), (Some(false), unmet("The pull request is a draft.")));

    hosted.close(1);
    assert_eq!(forge.open(NEW).await, Ok(1));
    assert_eq!(forge.look(1).await.unwrap().state, State::Closed);
    assert_eq!(forge.merge(1, &head).await.unwrap_err().kind, ErrorKind::NotMergeable);
    hosted.reopen(1);
    assert_eq!(forge.look(1).await.unwrap().state, State::Open);
    assert_eq!(forge.open(NewPull { branch: "unpushed", ..NEW }).await.unwrap_err().kind, ErrorKind::NotFound);
    assert_eq!(hosted.pulls().len(), 1);
    assert_eq!(hosted.branches(), ["main", NEW.branch]);

    let made = hosted.api("stranger", "POST", "issues", json!({"title": "It breaks", "body": "On Mondays"}));
    let issue = forge.issue(2).await.unwrap();
    assert_eq!((&*issue.title, &*issue.body, &json!(issue.url)), ("It breaks", "On Mondays", &made["html_url"]));
    assert_eq!(forge.issue(3).await.unwrap_err().kind, ErrorKind::NotFound);

    assert_eq!(forge.project().await, Ok(Project { default_branch: "main".into(), can_push: true }));
    let reader = self::forge(&hosted, "stranger");
    assert!(!reader.project().await.unwrap().can_push);
    assert_eq!(reader.set_body(1, "Mine").await.unwrap_err().kind, ErrorKind::Token);
    let wrong = Forge::new(Kind::Gitea, Gitea::shared().url(), hosted.path(), Some("not-a-token")).unwrap();
    let error = wrong.project().await.unwrap_err();
    assert_eq!((error.kind, error.message.contains("not-a-token")), (ErrorKind::Token, false), "{error}");
    hosted.api("author", "PATCH", "", json!({"archived": true}));
    assert!(!forge.project().await.unwrap().can_push);
}

#[tokio::test]
async fn a_protected_branch_binds_an_admin_until_its_rules_are_met() {
    let (hosted, admin, head) = project();
    let (writer, base) = (forge(&hosted, "reviewer"), hosted.head("main"));
    assert_eq!(admin.has_ci("main").await, Ok(false));
    let rules = json!({"required_approvals": 1, "block_on_rejected_reviews": true, "enable_status_check": true,
        "status_check_contexts": ["ci/*"]});
    hosted.protect("ma*", rules);
    assert_eq!(admin.has_ci("main").await, Ok(true));
    admin.open(NEW).await.unwrap();
    assert_eq!(jobs(&admin.look(1).await.unwrap()), [("ci/*", Pending)]);

    hosted.set_status(&head, "ci/unit/linux", "failure", "2 tests failed");
    hosted.set_status(&head, "style", "error", "");
    let red = admin.look(1).await.unwrap();
    assert_eq!(jobs(&red), [("ci/unit/linux", Failed), ("style", Failed)]);
    assert_eq!((&*red.jobs[0].summary, admin.log(&red.jobs[0]).await), ("2 tests failed", Ok(None)));
    assert_eq!(red.rules, unmet("The required check \"ci/unit/linux\" has failed."));
    assert_eq!(admin.merge(1, &head).await.unwrap_err().kind, ErrorKind::NotMergeable);
    // Gitea itself refuses too, should the rules change between the look and the merge.
    assert_eq!(crate::gitea::merge(&api(&hosted), &red).await.unwrap_err().kind, ErrorKind::NotMergeable);

    hosted.set_status(&head, "ci/unit/linux", "success", "");
    hosted.review("stranger", 1, "APPROVED", "Ship it", &[]);
    let green = admin.look(1).await.unwrap();
    assert_eq!(jobs(&green), [("ci/unit/linux", Passed), ("style", Failed)]);
    assert_ne!(green.jobs[0].id, red.jobs[0].id);
    assert_eq!(green.rules, unmet("The pull request has 0 of 1 required approval."));

    hosted.review("reviewer", 1, "REQUEST_CHANGES", "Not yet", &[("a.txt", 1, "Say three")]);
    hosted.review("author", 1, "PENDING", "Unsent", &[("a.txt", 1, "Unsent")]);
    // A token that is not an admin's learns who may write in another way, and must come to the same.
    for forge in [&admin, &writer] {
        let pull = forge.look(1).await.unwrap();
        assert_eq!(reviews(&pull), [("stranger", false, Approved), ("reviewer", true, ChangesRequested)]);
        assert_eq!(pull.rules, unmet("A reviewer has asked for changes."));
        let review = &pull.reviews[1];
        assert_eq!((&*review.body, review.commit.as_ref(), review.is_bot), ("Not yet", Some(&head), false));
        assert_eq!(review.comments, [LineComment { path: "a.txt".into(), line: Some(1), text: "Say three".into() }]);
    }
    assert_eq!(hosted.head("main"), base);

    let rejection = admin.look(1).await.unwrap().reviews[1].id.clone();
    hosted.api("author", "POST", &format!("pulls/1/reviews/{rejection}/dismissals"), json!({"message": "Settled"}));
    hosted.review("reviewer", 1, "APPROVED", "Good", &[]);
    hosted.review("reviewer", 1, "COMMENT", "Thanks", &[]);
    let pull = look_until(&admin, |pull| pull.rules == Rules::Met).await;
    assert_eq!(
        reviews(&pull),
        [("stranger", false, Approved), ("reviewer", true, Approved), ("reviewer", true, Commented)]
    );
    let mut by_ones = api(&hosted);
    by_ones.page_size = 1;
    assert_eq!(crate::gitea::look(&by_ones, 1).await, Ok(pull));

    hosted.api("author", "PATCH", "", json!({"has_pull_requests": true, "allow_merge_commits": false}));
    assert_eq!((admin.merge(1, &head).await, admin.merge(1, &head).await), (Ok(()), Ok(())));
    let merged = hosted.head("main");
    let commit = hosted.api("author", "GET", &format!("git/commits/{merged}"), Value::Null);
    assert_eq!(commit["parents"].as_array().unwrap().len(), 1);
    assert_eq!(admin.look(1).await.unwrap().state, State::Merged { commit: Some(merged) });
    assert_eq!((hosted.file("main", "a.txt").as_deref(), hosted.file("main", "b.txt")), (Some("two\n"), None));
}

#[tokio::test]
async fn a_head_that_moved_is_not_merged_and_a_base_that_moved_is_noticed() {
    let (hosted, forge, approved) = project();
    let base = hosted.head("main");
    forge.open(NEW).await.unwrap();
    hosted.review("reviewer", 1, "APPROVED", "Good", &[]);
    let before = forge.look(1).await.unwrap();
    let moved = hosted.commit("reviewer", NEW.branch, "b.txt", "more\n");
    let pull = look_until(&forge, |pull| pull.head == moved && pull.rules == Rules::Met).await;
    assert_eq!(pull.reviews[0].commit.as_ref(), Some(&approved));
    assert_eq!(forge.merge(1, &approved).await.unwrap_err().kind, ErrorKind::HeadMoved);
    // Gitea itself refuses too, should the head move between the look and the merge.
    assert_eq!(crate::gitea::merge(&api(&hosted), &before).await.unwrap_err().kind, ErrorKind::NotMergeable);
    assert_eq!(hosted.head("main"), base);

    hosted.protect("main", json!({"enable_push": true, "block_on_outdated_branch": true}));
    let tip = hosted.commit("reviewer", "main", "c.txt", "elsewhere\n");
    assert_eq!(look_until(&forge, |pull| pull.rules == Rules::Behind).await.conflict, Some(false));
    hosted.set_status(&tip, "build", "success", "");
    assert_eq!((forge.has_ci("main").await, forge.has_ci("gone").await), (Ok(true), Ok(false)));
    hosted.commit("reviewer", "main", "a.txt", "three\n");
    let pull = look_until(&forge, |pull| pull.conflict == Some(true)).await;
    assert_eq!(pull.rules, unmet("The pull request has a conflict with its base."));
}

/// The test plays the runner, in the protocol that Gitea speaks with a real one.
#[tokio::test]
async fn the_log_of_a_job_of_gitea_actions_is_found_from_its_status() {
    let workflow = "name: CI\non: push\njobs:\n  lint: {runs-on: elsewhere, steps: [{run: lint}]}\n  \
        unit: {runs-on: here, steps: [{run: test}]}\n";
    let hosted = Gitea::shared().repository(&Repository::new(&[(".gitea/workflows/ci.yml", workflow)]));
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let call = async |name: &str, runner: &Value, fields: Value| -> Value {
        let url = format!("{}/api/actions/runner.v1.RunnerService/{name}", Gitea::shared().url());
        let request = client.post(url).header("x-runner-uuid", runner["uuid"].as_str().unwrap_or_default());
        let request = request.header("x-runner-token", runner["token"].as_str().unwrap_or_default());
        request.json(&fields).send().await.unwrap().error_for_status().unwrap().json().await.unwrap()
    };
    let token = hosted.api("author", "POST", "actions/runners/registration-token", Value::Null)["token"].take();
    let runner = json!({"name": "test", "token": token, "labels": ["here"]});
    let runner = call("Register", &Value::Null, runner).await["runner"].take();
    let mut task = Value::Null;
    for _ in 0..300 {
        task = call("FetchTask", &runner, json!({})).await["task"]["id"].take();
        if !task.is_null() {
            break;
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    let (time, line) = ("2026-01-01T00:00:00Z", "\u{1b}[31m2 tests failed\u{1b}[0m");
    call("UpdateLog", &runner, json!({"taskId": task, "rows": [{"time": time, "content": line}], "noMore": true}))
        .await;
    call("UpdateTask", &runner, json!({"state": {"id": task, "result": "RESULT_FAILURE", "stoppedAt": time}})).await;

    let jobs = crate::gitea::jobs::of(&api(&hosted), &hosted.head("main")).await.unwrap();
    let failed = jobs.iter().find(|job| job.state == Failed).unwrap();
    assert_eq!(failed.name, "CI / unit (push)");
    assert_eq!(failed.url, Some(format!("{}/{}/actions/runs/1/jobs/1", Gitea::shared().url(), hosted.path())));
    assert_eq!(forge(&hosted, "author").log(failed).await, Ok(Some("2 tests failed".into())));
    assert_eq!(forge(&hosted, "reviewer").log(failed).await, Ok(None));
}
