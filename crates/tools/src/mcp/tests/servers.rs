use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use engine::Abort;
use host::Secrets;
use serde_json::json;

use super::{Agent, lives, pid, script, until};
use crate::mcp::Server;
use crate::web::tests::site::{Reply, Site};
use crate::web::tests::{apart, call, fenced, names, refused, settings};

#[tokio::test]
async fn one_process_serves_every_run_until_the_pool_closes() {
    let agent = Agent::scripted("");
    let (first, reading) = tokio::join!(agent.tools(), agent.offer(true));
    assert_eq!(names(&first).join(" ").replace("mcp__s__", ""), "die freeze give hang pid variable write");
    assert_eq!(names(&reading.tools), ["mcp__s__give", "mcp__s__pid", "mcp__s__variable"]);
    let process = pid(&first).await;
    drop((first, reading));
    let later = agent.tools().await;
    assert!(pid(&later).await == process && lives(&process));

    agent.pool.close().await;
    assert!(!lives(&process));
    refused(call(&later, "mcp__s__pid", json!({})).await, "stopped");
    assert!(agent.offer(false).await.tools.specs().is_empty());
    assert_eq!(agent.logged("started"), 1);
    assert_eq!(std::fs::read_dir(agent.folder.path().join("ledger")).unwrap().count(), 0);
}

#[tokio::test]
async fn a_changed_setting_starts_a_new_process_and_the_old_one_ends_with_its_last_run() {
    let mut agent = Agent::scripted("");
    let old = agent.tools().await;
    let before = pid(&old).await;
    agent.script("s", "tools = ['pid', 'absent']");
    let new = agent.offer(false).await;
    assert_eq!(names(&new.tools), ["mcp__s__pid"]);
    assert!(new.warnings[0].contains("no tool called absent"));
    let after = pid(&new.tools).await;
    assert!(after != before && pid(&old).await == before);
    drop((old, new));
    until(|| !lives(&before)).await;

    agent.script("s", "enabled = false");
    assert!(agent.tools().await.specs().is_empty());
    until(|| !lives(&after)).await;
}

#[tokio::test]
async fn a_death_fails_that_call_only_and_the_call_is_not_repeated() {
    let agent = Agent::scripted("");
    let tools = agent.tools().await;
    let before = pid(&tools).await;
    refused(call(&tools, "mcp__s__die", json!({})).await, "It last wrote: out of cheese. It may have taken effect");
    assert_ne!(pid(&tools).await, before);
    assert_eq!(agent.logged("\"die\""), 1);
}

#[tokio::test]
async fn a_stop_or_a_timeout_cancels_the_call_and_only_a_frozen_server_is_replaced() {
    let agent = Agent::scripted("call_timeout = 2");
    let (tools, abort) = (agent.tools().await, Abort::new());
    let process = pid(&tools).await;
    let (stopped, ()) = tokio::join!(tools.call("mcp__s__hang", "{}", &abort), async {
        until(|| agent.logged("\"hang\"") == 1).await;
        assert_eq!(pid(&tools).await, process);
        abort.cancel();
    });
    refused(stopped.map_err(|error| error.text), "effect is unknown");
    until(|| agent.logged("notifications/cancelled") == 1).await;

    refused(call(&tools, "mcp__s__hang", json!({})).await, "within 2 seconds");
    until(|| agent.logged("notifications/cancelled") == 2).await;
    assert_eq!(pid(&tools).await, process);
    refused(call(&tools, "mcp__s__freeze", json!({})).await, "within 2 seconds");
    assert!(!lives(&process) && pid(&tools).await != process);
}

#[tokio::test]
async fn servers_that_do_not_start_are_reported_and_leave_nothing_running() {
    let mut agent = Agent::scripted("");
    let child = agent.folder.path().join("child");
    agent.configure("a", "command = 'no-such-program'");
    agent.configure("b", "command = 'sh'\nargs = ['-c', 'echo no licence >&2']");
    let silent = format!("['-c', 'sleep 300 & echo $! >\"$0\"; wait', {}]", json!(child));
    agent.configure("c", &format!("command = 'sh'\nargs = {silent}\nconnect_timeout = 1"));
    agent.configure("d", "command = 'sh'\npass_env = ['TOOLS_TEST_UNSET']");
    let offer = agent.offer(false).await;
    let causes = ["not on the PATH", "It last wrote: no licence", "connect_timeout", "TOOLS_TEST_UNSET is not set"];
    assert_eq!(offer.warnings.len(), causes.len(), "{:?}", offer.warnings);
    for (warning, cause) in offer.warnings.iter().zip(causes) {
        assert!(warning.contains(cause), "{warning}");
    }
    assert!(lives(&pid(&offer.tools).await));
    assert!(!lives(std::fs::read_to_string(child).unwrap().trim()));
}

#[tokio::test]
async fn a_server_gets_only_the_secrets_named_for_it_and_they_are_redacted() {
    let variables = [
        ("MINE", "mine-0123456789"),
        ("GH_TOKEN", "token-0123456789"),
        ("OTHER_TOKEN", "other-0123456789"),
        ("THEIRS", "theirs-0123456789"),
        ("WITHHELD", "withheld-0123456789"),
        ("REGION", "plain-0123456789"),
    ];
    if !apart(&variables).await {
        return;
    }
    let mut agent =
        Agent::scripted("pass_env = ['MINE']\nenv.AUTH = '${GH_TOKEN}'\nenv.PLACE = '${REGION}/${NONE:-x}'");
    agent.script("t", "pass_env = ['THEIRS']");
    let tools = agent.tools().await;
    for (name, seen) in [
        ("MINE", Secrets::MASK),
        ("AUTH", Secrets::MASK),
        ("PLACE", "plain-0123456789/x"),
        ("GH_TOKEN", "unset"),
        ("OTHER_TOKEN", "unset"),
        ("THEIRS", "unset"),
        ("WITHHELD", "unset"),
    ] {
        assert_eq!(fenced(&call(&tools, "mcp__s__variable", json!({"name": name})).await.unwrap()), seen, "{name}");
    }
}

#[tokio::test]
async fn over_http_the_token_is_sent_and_a_lost_session_is_opened_again() {
    if !apart(&[("MINE", "mine-0123456789")]).await {
        return;
    }
    let forgot = Arc::new(AtomicBool::new(false));
    let forgets = forgot.clone();
    let site = Site::start(move |request| {
        if request.headers.get("authorization").is_none_or(|token| token != "Bearer mine-0123456789") {
            Reply::Whole(401, "www-authenticate: Bearer".into(), Vec::new())
        } else if request.line != "POST /mcp" {
            Reply::of(405, "text/plain", "")
        } else if forgets.swap(false, Ordering::SeqCst) {
            Reply::of(400, "text/plain", "no such session")
        } else {
            script::answer(&request.json).map_or(Reply::of(202, "text/plain", ""), |answer| Reply::json(200, answer))
        }
    })
    .await;
    let mut agent = Agent::new();
    agent.configure("s", &format!("url = '{}'\nbearer_token_env = 'MINE'", site.url("/mcp")));
    agent.configure("t", &format!("url = '{}'", site.url("/mcp")));
    let offer = agent.offer(false).await;
    assert!(matches!(&offer.warnings[..], [only] if only.contains("bearer_token_env")), "{:?}", offer.warnings);
    forgot.store(true, Ordering::SeqCst);
    assert_eq!(fenced(&call(&offer.tools, "mcp__s__variable", json!({"name": "MINE"})).await.unwrap()), Secrets::MASK);
    assert_eq!(site.seen().iter().filter(|request| request.json["method"] == "initialize").count(), 3);
}

#[tokio::test]
async fn a_session_that_is_refused_with_an_error_is_opened_again_and_a_refused_call_keeps_it() {
    for names_the_request in [false, true] {
        let forgot = Arc::new(AtomicBool::new(false));
        let forgets = forgot.clone();
        let site = Site::start(move |request| {
            if request.json["method"] == "initialize" {
                forgets.store(false, Ordering::SeqCst);
            } else if forgets.load(Ordering::SeqCst) {
                let (id, error) = (&request.json["id"], json!({"code": -32000, "message": "No valid session"}));
                return Reply::json(
                    400,
                    json!({"jsonrpc": "2.0", "id": names_the_request.then_some(id), "error": error}),
                );
            }
            script::answer(&request.json).map_or(Reply::of(202, "text/plain", ""), |answer| Reply::json(200, answer))
        })
        .await;
        let mut agent = Agent::new();
        agent.configure("s", &format!("url = '{}'\ncall_timeout = 20", site.url("/mcp")));
        let tools = agent.tools().await;
        let sessions = || site.seen().iter().filter(|request| request.json["method"] == "initialize").count();
        refused(call(&tools, "mcp__s__give", json!({})).await, "refused the call: Give more");
        assert_eq!(sessions(), 1);

        forgot.store(true, Ordering::SeqCst);
        pid(&tools).await;
        assert_eq!(sessions(), 2);

        forgot.store(true, Ordering::SeqCst);
        refused(call(&tools, "mcp__s__write", json!({})).await, "failed during the call");
        assert_eq!(site.seen().iter().filter(|request| request.json["params"]["name"] == "write").count(), 1);
    }
}

#[test]
fn a_wrong_setting_names_its_cause() {
    for (toml, cause) in [
        ("", "either command or url"),
        ("command = 'a'\nurl = 'http://a.invalid'", "not both"),
        ("url = 'http://a.invalid'\nargs = ['a']", "go with command"),
        ("command = 'a'\nbearer_token_env = 'A'", "go with url"),
        ("command = 'a'\npass_env = ['sk-123']", "not hold the key"),
        ("command = 'a'\ncall_timeout = 0", "from 1"),
        ("command = 'a'\narguments = []", "unknown field"),
    ] {
        refused(settings::<Server>(toml), cause);
    }
}
