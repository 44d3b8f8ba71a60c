use host::sandbox::Rules;
use serde_json::{Value, json};

use super::{Agent, pid, script};
use crate::mcp::{Declarations, declared};
use crate::web::tests::{call, fenced, refused};

fn declare(agent: &Agent, text: &str) -> Declarations {
    std::fs::write(agent.workspace().join(".mcp.json"), text).unwrap();
    declared(&agent.workspace())
}

fn scripted(agent: &Agent, mode: &str) -> Value {
    let env = json!({script::LOG: agent.folder.path().join("log"), "MODE": mode});
    json!({"mcpServers": {"s": {"command": std::env::current_exe().unwrap(), "args": script::ARGUMENTS, "env": env}}})
}

#[tokio::test]
async fn a_workspaces_server_starts_only_as_it_was_allowed() {
    let mut agent = Agent::new();
    let digest = declare(&agent, &scripted(&agent, "a").to_string()).servers.remove(0).digest;
    let offer = agent.offer(false).await;
    assert!(offer.tools.specs().is_empty() && offer.warnings[0].contains("not allowed"));
    assert_eq!(agent.logged("started"), 0);

    agent.consented.insert(digest);
    let process = pid(&agent.tools().await).await;
    call(&agent.tools().await, "mcp__s__write", json!({"path": "here"})).await.unwrap();
    assert!(agent.workspace().join("here").exists());

    declare(&agent, &scripted(&agent, "b").to_string());
    let offer = agent.offer(false).await;
    assert!(offer.tools.specs().is_empty() && offer.warnings[0].contains("not allowed"));
    super::until(|| !super::lives(&process)).await;
    assert_eq!(agent.logged("started"), 1);

    agent.script("s", "");
    let mode = call(&agent.tools().await, "mcp__s__variable", json!({"name": "MODE"})).await;
    assert_eq!(fenced(&mode.unwrap()), "unset");
}

#[tokio::test]
async fn from_a_worktree_the_folders_server_is_offered_only_for_reading() {
    let mut agent = Agent::new();
    agent.consented.insert(declare(&agent, &scripted(&agent, "a").to_string()).servers.remove(0).digest);
    agent.script("own", "");
    agent.is_apart = true;
    let offer = agent.offer(false).await;
    let has = |name: &str| offer.tools.specs().iter().any(|spec| spec.name == name);
    assert_eq!((has("mcp__s__write"), has("mcp__own__write")), (false, true));
    assert!(offer.warnings[0].contains("not this worktree"), "{:?}", offer.warnings);
}

#[tokio::test]
async fn a_workspaces_server_runs_in_the_sandbox_and_the_users_own_does_not() {
    let mut agent = Agent::new();
    // The temporary folder is writable in every sandbox.
    let home = tempfile::tempdir_in(std::env::current_exe().unwrap().parent().unwrap()).unwrap();
    let denied = vec![home.path().canonicalize().unwrap()];
    let rules = Rules { workspace: agent.workspace(), writes_workspace: true, denied, ..Rules::default() };
    let environment = host::process::Environment::for_commands(&host::Secrets::default(), &[], &[]).await;
    let gaps = host::sandbox::Sandbox::new(&rules, &environment).gaps();
    let is_enforced = !gaps.iter().any(|gap| gap.contains("Work Center's own data"));
    agent.sandbox = Some(rules);
    agent.consented.insert(declare(&agent, &scripted(&agent, "a").to_string()).servers.remove(0).digest);
    std::fs::write(agent.folder.path().join("log"), "").unwrap();
    agent.script("own", "");
    let tools = agent.tools().await;
    let writes = async |tool, path| fenced(&call(&tools, tool, json!({"path": path})).await.unwrap()) == "true";
    assert!(writes("mcp__s__write", agent.workspace().join("a")).await);
    assert_eq!(writes("mcp__s__write", home.path().join("a")).await, !is_enforced);
    assert!(writes("mcp__own__write", home.path().join("a")).await);
}

#[test]
fn the_digest_follows_the_definition_and_the_folder_but_not_the_layout() {
    let (agent, other) = (Agent::new(), Agent::new());
    let digest = |agent, text| declare(agent, text).servers.remove(0).digest;
    let plain = r#"{"mcpServers":{"a":{"command":"x","args":["1"]}}}"#;
    let usual = digest(&agent, plain);
    assert_eq!(digest(&agent, "\u{feff}{\r\n\"a\": {\"args\": [\"1\"],\r\n\"command\": \"x\"}}\r\n"), usual);
    assert_ne!(digest(&other, plain), usual);
    for changed in [
        r#"{"b":{"command":"x","args":["1"]}}"#,
        r#"{"a":{"command":"x","args":["2"]}}"#,
        r#"{"a":{"command":"x","args":["1"],"env":{"A":"b"}}}"#,
    ] {
        assert_ne!(digest(&agent, changed), usual);
    }
}

#[test]
fn the_user_is_shown_all_that_a_server_gets_and_what_is_broken() {
    let agent = Agent::new();
    assert_eq!(declared(&agent.workspace()), Declarations::default());
    let file = json!({"mcpServers": {
        "a": {"type": "stdio", "command": "node", "args": ["my app.js", "\r\u{202e}"], "env": {"K": "${GH_TOKEN}"}, "other": 1},
        "b": {"type": "http", "url": "https://a.invalid/${TEAM:-x}", "headers": {"Authorization": "Bearer ${KEY}"}},
        "c": {"type": "sse", "url": "https://a.invalid"},
        "d": {"command": ["node"]},
        "e": {"command": "node", "disabled": true},
        "f\u{1b}[2K": {"command": "node"},
    }});
    let found = declare(&agent, &file.to_string());
    let shown: Vec<_> = found.servers.iter().map(|it| (&*it.summary, it.variables.join(" "))).collect();
    assert_eq!(
        shown,
        [
            (r#"K=${GH_TOKEN} node "my app.js" "\r\u{202e}""#, "GH_TOKEN".into()),
            (r#"https://a.invalid/${TEAM:-x} Authorization="Bearer ${KEY}""#, "KEY TEAM".into()),
        ]
    );
    assert_eq!(found.warnings.len(), 3, "{:?}", found.warnings);
    refused(Err::<(), _>(declare(&agent, "{\n\"a\": }").warnings.remove(0)), "line 2");
}
