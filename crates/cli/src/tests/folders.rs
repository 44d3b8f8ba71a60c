use api::{Folder, McpServer, Suggestion};

use super::{offered, text};
use crate::commands::folder::server;
use crate::page::Look;
use crate::render::folder;

fn declaring(allowed: bool) -> Folder {
    let server = McpServer {
        name: "my db".into(),
        digest: "d".into(),
        summary: "TOKEN=${DB_TOKEN} npx --yes some-database-server --read-write".into(),
        variables: vec!["DB_TOKEN".into()],
        allowed,
    };
    Folder { path: "/my work".into(), suggestions: Vec::new(), mcp_servers: vec![server], warnings: Vec::new() }
}

#[test]
fn consent_is_shown_whole_however_narrow_the_terminal() {
    let allowed = declaring(true);
    let server = &allowed.mcp_servers[0];
    let shown = folder::consent(&allowed, server, false).render(Look { width: Some(30), colour: false });
    assert!(shown.contains(&server.summary) && shown.contains("variables: DB_TOKEN"), "{shown}");
    assert_eq!(offered(&shown), ["mcp deny 'my db'"]);
    assert_eq!(offered(&text(&folder::servers(&declaring(false), true))), ["mcp allow 'my db' --dir '/my work'"]);
}

#[test]
fn an_unknown_server_is_refused_with_the_known_ones_and_what_was_left_out() {
    let found = Folder { warnings: vec!["old is left out.".into()], ..declaring(false) };
    let message = server(&found, "old").unwrap_err().message;
    assert_eq!(message, "/my work declares no MCP server called old, only my db.\nold is left out.");
}

#[test]
fn unused_suggestions_take_one_line_or_none() {
    let mut found = declaring(false);
    assert!(folder::unused_suggestions(&found).is_empty());
    found.suggestions =
        ["cargo test", "make test"].map(|it| Suggestion { command: it.into(), source: "x".into() }).into();
    let shown = text(&folder::unused_suggestions(&found));
    assert_eq!(shown, "You gave no check. --suggested would add `cargo test`, `make test`.\n");
}
