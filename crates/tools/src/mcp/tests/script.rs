//! A small MCP server, written against the wire format and not with the client's library.

use std::io::{BufRead, Write};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};

use crate::web::tests::PNG;

/// Names the file in which the program notes its start and every message.
pub const LOG: &str = "SCRIPTED_MCP_LOG";
pub const ARGUMENTS: [&str; 4] = ["--ignored", "--nocapture", "--exact", "mcp::tests::script::program"];

pub fn answer(message: &Value) -> Option<Value> {
    let (id, params) = (message.get("id")?, &message["params"]);
    let tool =
        |name, reads| json!({"name": name, "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": reads}});
    let result = match (message["method"].as_str()?, params["name"].as_str()) {
        ("initialize", _) => json!({
            "protocolVersion": params["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "script", "version": "1"},
        }),
        ("tools/list", _) if params["cursor"].is_null() => {
            json!({"tools": [tool("variable", true), tool("pid", true), tool("give", true)], "nextCursor": "2"})
        }
        ("tools/list", _) => {
            let unhinted = json!({"name": "hang", "inputSchema": {}});
            json!({"tools": [unhinted, tool("die", false), tool("freeze", false), tool("write", false), tool("pid", true)]})
        }
        ("tools/call", Some("hang")) => return None,
        ("tools/call", Some(name)) => match call(name, &params["arguments"]) {
            Some(result) => result,
            None => {
                return Some(json!({"jsonrpc": "2.0", "id": id, "error": {"code": -32602, "message": "Give more"}}));
            }
        },
        _ => json!({}),
    };
    Some(json!({"jsonrpc": "2.0", "id": id, "result": result}))
}

fn call(name: &str, arguments: &Value) -> Option<Value> {
    let text = match name {
        "give" => return arguments.get("result").cloned(),
        "pid" => std::process::id().to_string(),
        "variable" => std::env::var(arguments["name"].as_str()?).unwrap_or("unset".into()),
        "write" => std::fs::write(arguments["path"].as_str()?, "").is_ok().to_string(),
        "freeze" => loop {
            std::thread::park();
        },
        _ => {
            eprintln!("out of cheese");
            std::process::exit(1)
        }
    };
    Some(json!({"content": [{"type": "text", "text": text}]}))
}

pub fn image() -> Value {
    json!({"type": "image", "mimeType": "image/png", "data": BASE64_STANDARD.encode(PNG)})
}

/// The test runner's own lines on standard output stand for the banners that real servers print.
#[test]
#[ignore = "the program that the other tests start as their server"]
fn program() {
    let log = std::env::var_os(LOG).expect("only the other tests run this");
    let mut log = std::fs::File::options().create(true).append(true).open(log).unwrap();
    writeln!(log, "started").unwrap();
    println!();
    for line in std::io::stdin().lock().lines().map_while(Result::ok) {
        writeln!(log, "{line}").unwrap();
        if let Some(answer) = answer(&serde_json::from_str(&line).unwrap()) {
            println!("{answer}");
        }
    }
}
