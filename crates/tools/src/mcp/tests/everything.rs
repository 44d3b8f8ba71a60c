//! Against the MCP project's own example server. `scripts/test-mcp` installs it and runs these.

use std::process::Stdio;

use engine::{Abort, Toolbox};
use host::Secrets;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::Agent;
use crate::web::tests::{apart, call, fenced, names, refused};

fn variable(name: &str) -> String {
    std::env::var(name).expect("run scripts/test-mcp")
}

async fn exercise(agent: &Agent) -> Toolbox {
    let tools = agent.tools().await;
    let reading = names(&agent.offer(true).await.tools);
    let toggle = "mcp__e__toggle-simulated-logging".to_owned();
    assert!(reading.contains(&"mcp__e__echo".into()) && !reading.contains(&toggle) && names(&tools).contains(&toggle));
    assert!(
        tools
            .specs()
            .iter()
            .all(|spec| spec.parameters["properties"].is_object() && spec.parameters["$schema"].is_null())
    );

    let ask = async |tool, arguments| call(&tools, &format!("mcp__e__{tool}"), arguments).await;
    assert_eq!(fenced(&ask("echo", json!({"message": "你好🙂"})).await.unwrap()), "Echo: 你好🙂");
    refused(ask("get-sum", json!({"a": "one"})).await, "get-sum");
    let weather = ask("get-structured-content", json!({"location": "Chicago"})).await.unwrap();
    assert_eq!(weather.matches("temperature").count(), 1, "{weather}");
    assert_eq!(ask("get-resource-links", json!({"count": 2})).await.unwrap().matches("[A link to").count(), 2);
    for kind in ["Text", "Blob"] {
        let resource = ask("get-resource-reference", json!({"resourceType": kind})).await.unwrap();
        assert!(resource.contains("]\nResource 1"), "{resource}");
    }
    let image = tools.call("mcp__e__get-tiny-image", "{}", &Abort::new()).await.unwrap();
    assert!(matches!(&image.images[..], [image] if image.media_type == "image/png"));

    let abort = Abort::new();
    let long = tools.call("mcp__e__trigger-long-running-operation", r#"{"duration": 600, "steps": 600}"#, &abort);
    let (stopped, ()) = tokio::join!(long, async {
        assert!(ask("get-sum", json!({"a": 2, "b": 3})).await.unwrap().contains("is 5"));
        abort.cancel();
    });
    refused(stopped.map_err(|error| error.text), "stopped");
    assert!(ask("echo", json!({"message": "still here"})).await.is_ok());
    tools
}

#[tokio::test]
#[ignore = "needs the example server: run scripts/test-mcp"]
async fn over_stdio() {
    let program = variable("MCP_EVERYTHING");
    if !apart(&[("MCP_EVERYTHING", &program), ("MINE", "mine-0123456789"), ("GH_TOKEN", "other-0123456789")]).await {
        return;
    }
    let mut agent = Agent::new();
    agent.configure("e", &format!("command = 'node'\nargs = [{}, 'stdio']\npass_env = ['MINE']", json!(program)));
    let seen = call(&exercise(&agent).await, "mcp__e__get-env", json!({})).await.unwrap();
    assert!(seen.contains(&format!("\"MINE\": \"{}\"", Secrets::MASK)) && !seen.contains("GH_TOKEN"), "{seen}");
    agent.pool.close().await;
}

/// With the port that it listens on. 0 asks for a free one.
async fn listening(port: &str) -> (Child, String) {
    let mut node = Command::new("node");
    node.args(["--import", &variable("MCP_LOOPBACK"), &variable("MCP_EVERYTHING"), "streamableHttp"]).env("PORT", port);
    let mut server = node.stdout(Stdio::null()).stderr(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
    let mut lines = BufReader::new(server.stderr.take().unwrap()).lines();
    loop {
        if let Some(port) = lines.next_line().await.unwrap().unwrap().strip_prefix("bound 127.0.0.1 ") {
            tokio::spawn(async move { while let Ok(Some(_)) = lines.next_line().await {} });
            return (server, port.into());
        }
    }
}

#[tokio::test]
#[ignore = "needs the example server: run scripts/test-mcp"]
async fn over_http_and_through_a_restart() {
    let (mut server, port) = listening("0").await;
    let mut agent = Agent::new();
    agent.configure("e", &format!("url = 'http://127.0.0.1:{port}/mcp'\ncall_timeout = 30"));
    let tools = exercise(&agent).await;

    server.kill().await.unwrap();
    let (mut server, _) = listening(&port).await;
    assert_eq!(fenced(&call(&tools, "mcp__e__echo", json!({"message": "again"})).await.unwrap()), "Echo: again");

    server.kill().await.unwrap();
    let (mut server, _) = listening(&port).await;
    assert_eq!(names(&agent.tools().await), names(&tools));

    let long = call(&tools, "mcp__e__trigger-long-running-operation", json!({"duration": 600, "steps": 600}));
    let (cut_off, ()) = tokio::join!(long, async {
        assert!(call(&tools, "mcp__e__echo", json!({"message": "meanwhile"})).await.is_ok());
        server.kill().await.unwrap();
    });
    refused(cut_off, "is not available");
    agent.pool.close().await;
}
