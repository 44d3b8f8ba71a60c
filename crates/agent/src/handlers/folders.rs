//! Requests about the folders of this machine: which there are, and what one suggests and declares.

use std::path::Path;

use api::{Error, ErrorCode, Folder, Folders, McpServer, Response, Subfolder, Suggestion};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::spawning::off_thread;
use crate::workspaces::{self, consent};

const MOST: usize = 2_000;

pub async fn list(path: Option<String>, with_hidden: bool) -> Result<Response, Failure> {
    let path = workspaces::canonical_path(path.as_deref().filter(|path| !path.trim().is_empty()).unwrap_or("~"))?;
    off_thread(move || read(path, with_hidden)).await?.map(Response::Folders)
}

fn read(path: String, with_hidden: bool) -> Result<Folders, Failure> {
    let entries = std::fs::read_dir(&path).map_err(|cause| {
        Error::new(ErrorCode::Workspace, format!("{path} cannot be read: {cause}. Choose another folder."))
    })?;
    let is_folder = |entry: &std::fs::DirEntry| {
        entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && entry.path().is_dir())
    };
    // A name that is not UTF-8 cannot be a workspace's.
    let names = entries.flatten().filter(is_folder).filter_map(|entry| entry.file_name().into_string().ok());
    let mut names: Vec<_> = names.filter(|name| with_hidden || !name.starts_with('.')).collect();
    names.sort_by_cached_key(|name| name.to_lowercase());
    let (truncated, here) = (names.len() > MOST, Path::new(&path));
    let subfolder = |name: String| {
        let inner = here.join(&name);
        Subfolder { name, is_repository: inner.join(".git").exists(), path: inner.to_string_lossy().into() }
    };
    let folders = names.into_iter().take(MOST).map(subfolder).collect();
    Ok(Folders { parent: here.parent().map(|parent| parent.to_string_lossy().into()), path, folders, truncated })
}

pub async fn describe(agent: &Agent, path: &str) -> Result<Folder, Failure> {
    let path = workspaces::canonical_path(path)?;
    let allowed = consent::given(&agent.home, &path);
    off_thread(move || {
        let suggestions = host::suggest::checks(path.as_ref()).into_iter();
        let suggestions = suggestions.map(|it| Suggestion { command: it.command, source: it.source });
        let declared = tools::mcp::declared(path.as_ref());
        let servers = declared.servers.into_iter().map(|server| McpServer {
            allowed: allowed.contains(&server.digest),
            name: server.name,
            digest: server.digest,
            summary: server.summary,
            variables: server.variables,
        });
        Folder { suggestions: suggestions.collect(), mcp_servers: servers.collect(), warnings: declared.warnings, path }
    })
    .await
}

pub async fn consent(agent: &Agent, path: &str, digest: &str, allow: bool) -> Result<Response, Failure> {
    let found = describe(agent, path).await?;
    if found.mcp_servers.iter().all(|server| server.digest != digest) {
        return Err(Failure::refused("The folder no longer declares that server as you saw it. Look at it again."));
    }
    consent::set(&agent.home, &found.path, digest, allow).map_err(|cause| agent.home.unusable(&cause))?;
    describe(agent, path).await.map(Response::Folder)
}
