//! Pages, rate limits, faults, redirects and logs, against the stand-in for GitHub.

use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};
use testkit::{Outgoing, Site};

use super::github::{check, github};
use super::server::{Server, TOKEN, header, refusal, text, with};
use crate::ErrorKind::{Down, NotFound, RateLimit, Refused, Token, Unreadable};
use crate::{Forge, Kind};

fn put_checks(server: &Server, count: u64) {
    let all: Vec<Value> = (1..=count).map(|id| check(id, &format!("job {id}"), Some("failure"), 1)).collect();
    server.put("commits/head/check-runs", json!({"check_runs": all}));
}

fn redirect(status: u16, place: &str) -> Outgoing {
    with(Outgoing { status, ..text("") }, &[("location", place)])
}

#[tokio::test]
async fn every_page_is_read_up_to_a_limit() {
    let server = github();
    // The first page is the same for the first two, and so is its ETag.
    for count in [100, 101, 250] {
        put_checks(&server, count);
        assert_eq!(server.forge.look(7).await.unwrap().jobs.len() as u64, count);
    }
    put_checks(&server, 3001);
    assert_eq!(server.forge.look(7).await.unwrap_err().kind, Unreadable);
}

#[tokio::test]
async fn a_link_is_followed_after_a_short_page_but_never_to_another_host() {
    let (server, other) = (github(), Site::start(|_| refusal(500, "The token came here")));
    server.put("commits/head/check-runs?after=x", json!({"check_runs": [check(2, "second", None, 1)]}));
    let first = text(json!({"check_runs": [check(1, "first", None, 1)]}).to_string());
    let link = format!("<{}/elsewhere?after=x>; rel=\"next\"", other.url());
    server.once("GET commits/head/check-runs", with(first, &[("link", &link)]));
    assert_eq!(server.forge.look(7).await.unwrap().jobs.len(), 2);
}

#[tokio::test]
async fn a_poll_that_finds_nothing_new_costs_nothing() {
    let server = github();
    put_checks(&server, 150);
    let first = server.forge.look(7).await.unwrap();
    let spent = server.world().spent;
    let anew = Forge::new(Kind::Github, &server.url, "ada/tools", Some(&format!("\u{feff}{TOKEN}\r\n"))).unwrap();
    assert_eq!(anew.look(7).await, Ok(first));
    assert_eq!(server.world().spent, spent);
    server.patch("pulls/7", json!({"body": "Edited"}));
    assert_eq!(anew.look(7).await.unwrap().body, "Edited");
    assert_eq!(server.world().spent, spent + 1);

    for token in [None, Some("another")] {
        let other = Forge::new(Kind::Github, &server.url, "ada/tools", token).unwrap();
        assert_eq!(other.look(7).await.unwrap_err().kind, Token);
    }
}

#[tokio::test]
async fn each_refusal_has_its_kind_and_its_wait_and_never_the_token() {
    let server = github();
    let now = ("date", "Thu, 01 Jan 2026 00:00:00 GMT");
    let (spent, left) = (("x-ratelimit-remaining", "0"), ("x-ratelimit-remaining", "9"));
    let reset = ("x-ratelimit-reset", "1767225900");
    for (answer, kind, wait) in [
        (refusal(401, &format!("Bad credentials: {TOKEN}")), Token, None),
        (with(refusal(403, "Resource not accessible"), &[now, left, reset]), Token, None),
        (with(refusal(403, "API rate limit exceeded"), &[now, spent, reset]), RateLimit, Some(300)),
        (with(refusal(403, "You have exceeded a secondary rate limit"), &[now, left, reset]), RateLimit, Some(60)),
        (with(refusal(403, "Slow down"), &[("retry-after", "7")]), RateLimit, Some(7)),
        (with(refusal(429, ""), &[spent, ("x-ratelimit-reset", "18446744073709551615")]), RateLimit, Some(60)),
        (with(refusal(429, ""), &[("retry-after", "99999999")]), RateLimit, Some(3600)),
        (with(refusal(503, ""), &[now, ("retry-after", "Thu, 01 Jan 2026 00:00:30 GMT")]), Down, Some(30)),
        (Outgoing { status: 502, ..text("<html>Unicorn</html>") }, Down, None),
        (refusal(404, "Not Found"), NotFound, None),
        (refusal(410, "Issues are disabled"), NotFound, None),
        (refusal(422, &"long ".repeat(9000)), Refused, None),
        (text("<html>Sign in</html>"), Unreadable, None),
        (text(format!("\"{TOKEN}\"")), Unreadable, None),
        (text(vec![b' '; 17 << 20]), Unreadable, None),
    ] {
        server.once("GET ", answer);
        let error = server.forge.project().await.unwrap_err();
        assert_eq!((error.kind, error.retry_after), (kind, wait.map(Duration::from_secs)), "{error}");
        assert!(!error.message.contains(TOKEN) && error.message.len() < 700, "{error}");
    }
}

#[tokio::test]
async fn a_forge_that_hangs_up_is_down() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || drop(listener.accept()));
    let forge = Forge::new(Kind::Github, &url, "ada/tools", Some(TOKEN)).unwrap();
    assert_eq!(forge.project().await.unwrap_err().kind, Down);
}

#[tokio::test]
async fn a_renamed_project_is_followed_but_not_to_another_host() {
    let (server, other) = (github(), Site::start(|_| refusal(500, "The token came here")));
    let project = server.world().documents[""].clone();
    server.put("/repositories/1", project);
    server.once("GET ", redirect(301, "/api/v3/repositories/1"));
    assert!(server.forge.project().await.unwrap().can_push);
    server.once("GET ", redirect(301, &other.url()));
    assert_eq!(server.forge.project().await.unwrap_err().kind, Refused);
    (0..6).for_each(|_| server.once("GET ", redirect(302, "/api/v3/repos/ada/tools")));
    assert_eq!(server.forge.project().await.unwrap_err().kind, Unreadable);
}

#[tokio::test]
async fn a_log_comes_from_its_store_without_the_token_and_ends_at_the_error() {
    let (server, (tell, told)) = (github(), mpsc::channel());
    let store = Site::start(move |request| {
        tell.send((request.target.clone(), header(request, "authorization").is_some())).unwrap();
        let line = |text: &str| format!("2026-01-01T00:00:00.1234567Z {text}\r\n");
        let failure = line(&format!("10%\r\u{1b}[31mfailed\u{1b}[0m with {TOKEN}")) + &line("##[error]Exit code 1.");
        text(line("编译 a crate").repeat(30_000) + &failure + &line("Cleaning up").repeat(2000))
    });
    put_checks(&server, 1);
    let job = server.forge.look(7).await.unwrap().jobs.remove(0);
    server.once("GET actions/jobs/1/logs", redirect(302, &format!("{}/log?signature=s", store.url())));
    let log = server.forge.log(&job).await.unwrap().unwrap();
    assert_eq!(told.try_recv(), Ok(("/log?signature=s".into(), false)));
    assert!(log.starts_with("编译 a crate\n") && (8000..=8192).contains(&log.len()), "{log}");
    assert!(log.ends_with("crate\nfailed with [token]\n##[error]Exit code 1."), "{log}");

    server.once("GET actions/jobs/1/logs", refusal(410, "Gone"));
    assert_eq!(server.forge.log(&job).await, Ok(None));
}
