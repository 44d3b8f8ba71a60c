//! A folder's suggested checks and its MCP servers.

use api::{Folder, McpServer};

use super::ways::{Hint, hint, hints, quote};
use crate::page::{Page, bold, dim, good, indent, plain, warn};

pub fn suggestions(folder: &Folder) -> Page {
    let width = folder.suggestions.iter().map(|it| plain(&it.command).width() + 2).max().unwrap_or_default();
    let mut page = Page::default();
    for suggestion in &folder.suggestions {
        page.keep([plain(&suggestion.command).padded(width)], [dim(format!("from {}", suggestion.source))]);
    }
    page
}

pub fn no_suggestions(folder: &Folder) -> String {
    format!("The files in {} suggest no check. Give one of your own with --check COMMAND.", folder.path)
}

pub fn how_to_accept(folder: Option<&str>) -> Page {
    hints(&[hint("Accept them", format!("run \"…\" --suggested{}", dir(folder)))]).set_off()
}

/// One line, for an item that was given no check.
pub fn unused_suggestions(folder: &Folder) -> Page {
    let commands = Vec::from_iter(folder.suggestions.iter().map(|it| format!("`{}`", it.command))).join(", ");
    if commands.is_empty() {
        return Page::default();
    }
    Page::of([dim(format!("You gave no check. --suggested would add {commands}."))])
}

fn dir(folder: Option<&str>) -> String {
    folder.map(|path| format!(" --dir {}", quote(path))).unwrap_or_default()
}

/// `is_elsewhere` if the folder was named, so that commands have to name it too.
pub fn servers(folder: &Folder, is_elsewhere: bool) -> Page {
    let mut page = Page::default();
    for server in &folder.mcp_servers {
        page.gap();
        page.keep(
            [bold(&server.name), plain("  ")],
            [if server.allowed { good("allowed") } else { warn("not allowed") }],
        );
        page.append(definition(server));
        page.append(hints((!server.allowed).then(|| turn(folder, server, is_elsewhere)).as_slice()));
    }
    page
}

pub fn servers_note(folder: &Folder) -> Page {
    let mut page = Page::default();
    folder.warnings.iter().for_each(|warning| page.warning(warning));
    if page.is_empty() && folder.mcp_servers.is_empty() {
        page.wrap([], [plain(format!("{} declares no MCP server in a .mcp.json.", folder.path))]);
    }
    page
}

pub fn consent(folder: &Folder, server: &McpServer, is_elsewhere: bool) -> Page {
    let (name, path) = (&server.name, &folder.path);
    if !server.allowed {
        return Page::of([plain(format!("The MCP server {name} is not allowed in {path}."))]);
    }
    let text = format!("Runs in {path} may now use the MCP server {name}, for as long as it is defined like this:");
    let mut page = Page::of([plain(text)]);
    page.append(definition(server));
    page.gap();
    page.append(hints(&[turn(folder, server, is_elsewhere)]));
    page
}

/// Never cut, since consent is given to all of it.
fn definition(server: &McpServer) -> Page {
    let mut page = Page::default();
    page.keep(indent(2), [plain(&server.summary)]);
    if !server.variables.is_empty() {
        page.keep(indent(2), [warn(format!("It is given your variables: {}", server.variables.join(", ")))]);
    }
    page
}

fn turn(folder: &Folder, server: &McpServer, is_elsewhere: bool) -> Hint {
    let (purpose, verb) = if server.allowed { ("Take that back", "deny") } else { ("Allow it", "allow") };
    let (dir, name) = (dir(is_elsewhere.then_some(&folder.path)), quote(&server.name));
    hint(
        purpose,
        if name.starts_with('-') { format!("mcp {verb}{dir} -- {name}") } else { format!("mcp {verb} {name}{dir}") },
    )
}
