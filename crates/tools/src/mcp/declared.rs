//! The servers that a workspace declares in its `.mcp.json`. Reading it starts nothing.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use super::settings::{Server, Transport, Written};
use crate::skills::document;
use crate::web::presentation::one_line;

pub(super) const FILE: &str = ".mcp.json";
const MOST_SERVERS: usize = 50;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Declarations {
    pub servers: Vec<Declared>,
    /// For the user: what could not be read.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Declared {
    pub name: String,
    /// What the user consents to: this definition, under this name, in this folder.
    pub digest: String,
    /// All that would be run or reached, on one line, with hidden characters escaped and variables not filled in.
    pub summary: String,
    /// The Agent's variables that it would be given, secret or not.
    pub variables: Vec<String>,
    pub(super) server: Server,
}

#[derive(Deserialize)]
struct File {
    #[serde(rename = "mcpServers", alias = "servers")]
    servers: Option<BTreeMap<String, Value>>,
    #[serde(flatten)]
    bare: BTreeMap<String, Value>,
}

/// Other programs read the file too, so their keys are passed over.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    r#type: String,
    command: Option<String>,
    args: Vec<String>,
    env: BTreeMap<String, String>,
    cwd: Option<String>,
    url: Option<String>,
    headers: BTreeMap<String, String>,
    disabled: bool,
}

/// `workspace` is the canonical path of the user's folder, not of a worktree.
pub fn declared(workspace: &Path) -> Declarations {
    let (path, mut found) = (workspace.join(FILE), Declarations::default());
    let entries = entries(&path).unwrap_or_else(|cause| {
        found.warnings.push(format!("{} cannot be read: {cause}. Mend the file.", path.display()));
        BTreeMap::new()
    });
    for (name, entry) in entries {
        match declare(workspace, &name, entry) {
            Ok(declared) => found.servers.extend(declared),
            Err(cause) => {
                let (name, cause) = (one_line(&name, 64), one_line(&cause, 200));
                found.warnings.push(format!("The MCP server {name} in {} is left out: {cause}.", path.display()));
            }
        }
    }
    found
}

fn entries(path: &Path) -> io::Result<BTreeMap<String, Value>> {
    let text = match document::text(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(BTreeMap::new()),
        read => read?,
    };
    let File { servers, bare } = serde_json::from_str(&text)?;
    let entries = servers.unwrap_or(bare);
    if entries.len() > MOST_SERVERS {
        return Err(io::Error::other(format!("it has more than {MOST_SERVERS} servers")));
    }
    Ok(entries)
}

fn declare(workspace: &Path, name: &str, mut entry: Value) -> Result<Option<Declared>, String> {
    entry.sort_all_objects();
    let exact = json!([workspace.as_os_str().as_encoded_bytes(), name, entry]);
    let Entry { r#type, command, args, env, cwd, url, headers, disabled } =
        serde_json::from_value(entry).map_err(|cause| cause.to_string())?;
    if disabled {
        return Ok(None);
    } else if name.is_empty() || name.len() > 64 || name.escape_debug().ne(name.chars()) {
        return Err("its name must be 1 to 64 bytes of plain text".into());
    } else if matches!(&*r#type.to_lowercase(), "sse" | "ws") {
        return Err("only stdio and streamable HTTP are spoken. Use the server's `http` address".into());
    }
    let server = Server::try_from(Written { command, args, env, cwd, url, headers, ..Written::default() })?;
    Ok(server.transport.as_ref().map(summary).map(|summary| Declared {
        name: name.into(),
        digest: host::files::digest_bytes(exact.to_string().as_bytes()),
        summary,
        variables: server.variables().iter().map(|name| shown(name)).collect(),
        server,
    }))
}

fn summary(transport: &Transport) -> String {
    let pairs = |pairs: &BTreeMap<String, String>| -> Vec<String> {
        pairs.iter().map(|(name, value)| format!("{}={}", shown(name), shown(value))).collect()
    };
    match transport {
        Transport::Stdio { command, args, env, cwd, .. } => {
            let mut words = pairs(env);
            words.extend([command].into_iter().chain(args).map(|word| shown(word)));
            words.extend(cwd.as_deref().map(|cwd| format!("(in {})", shown(cwd))));
            words.join(" ")
        }
        Transport::Http { url, headers } => [vec![shown(url)], pairs(headers)].concat().join(" "),
    }
}

fn shown(word: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./:@${}".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) { word.into() } else { format!("{word:?}") }
}
