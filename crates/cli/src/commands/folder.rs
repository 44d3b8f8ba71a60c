//! `folders`, `checks` and `mcp`: what a folder holds, suggests and declares.

use std::path::Path;

use api::{Folder, Folders, McpServer, Request};

use crate::args::{self, Mcp};
use crate::channel::Channel;
use crate::failure::Failure;
use crate::input;
use crate::page::{Page, dim, plain};
use crate::render;
use crate::terminal::Answer;

async fn look(channel: &mut Channel, wanted: &args::Folder) -> Result<Folder, Failure> {
    let path = input::folder_or_here(wanted.dir.as_deref())?;
    Ok(channel.ask(Request::Folder { path }).await?)
}

pub async fn list(channel: &mut Channel, path: Option<&Path>, hidden: bool) -> Result<Answer, Failure> {
    let path = path.map(input::folder).transpose()?;
    let found: Folders = channel.ask(Request::Folders { path, hidden: Some(hidden) }).await?;
    let mut page = Page::default();
    for folder in &found.folders {
        page.keep([], [plain(&folder.path)].into_iter().chain(folder.is_repository.then(|| dim("  repository"))));
    }
    let note = match found.folders.len() {
        0 => Page::of([plain(format!("{} holds no folder.", found.path))]),
        count if found.truncated => Page::of([plain(format!("These are the first {count}."))]),
        _ => Page::default(),
    };
    Ok(Answer::new(page, &found).noting(note))
}

pub async fn checks(channel: &mut Channel, wanted: &args::Folder) -> Result<Answer, Failure> {
    let folder = look(channel, wanted).await?;
    let note = if folder.suggestions.is_empty() {
        Page::of([plain(render::folder::no_suggestions(&folder))])
    } else {
        render::folder::how_to_accept(wanted.dir.as_ref().map(|_| folder.path.as_str()))
    };
    Ok(Answer::new(render::folder::suggestions(&folder), &folder.suggestions).noting(note))
}

pub async fn mcp(channel: &mut Channel, command: Mcp) -> Result<Answer, Failure> {
    let (name, wanted, allow) = match command {
        Mcp::List(wanted) => {
            let folder = look(channel, &wanted).await?;
            let page = render::folder::servers(&folder, wanted.dir.is_some());
            return Ok(Answer::new(page, &folder.mcp_servers).noting(render::folder::servers_note(&folder)));
        }
        Mcp::Allow { name, folder } => (name, folder, true),
        Mcp::Deny { name, folder } => (name, folder, false),
    };
    let folder = look(channel, &wanted).await?;
    let digest = server(&folder, &name)?.digest.clone();
    let folder: Folder = channel.ask(Request::Consent { path: folder.path, digest, allow }).await?;
    let server = server(&folder, &name)?;
    Ok(Answer::new(render::folder::consent(&folder, server, wanted.dir.is_some()), server))
}

pub fn server<'a>(folder: &'a Folder, name: &str) -> Result<&'a McpServer, Failure> {
    folder.mcp_servers.iter().find(|server| server.name == name).ok_or_else(|| {
        let names = Vec::from_iter(folder.mcp_servers.iter().map(|server| server.name.as_str())).join(", ");
        let others = if names.is_empty() { names } else { format!(", only {names}") };
        let message = format!("{} declares no MCP server called {name}{others}.", folder.path);
        Failure::new([&[message], &folder.warnings[..]].concat().join("\n"))
    })
}
