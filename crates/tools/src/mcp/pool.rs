//! The Agent's servers. Each is started when a Run first wants it, and then serves every Run.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use engine::{Abort, Toolbox};
use futures_util::future::join_all;
use host::Secrets;
use host::sandbox::Rules;
use parking_lot::Mutex;
use rmcp::model::Tool;

use super::connection::Place;
use super::declared::{FILE, declared};
use super::settings::Server;
use super::slot::{Common, Slot};
use super::tool::McpTool;
use super::variables;
use crate::web::presentation::one_line;

const MOST_TOOLS: usize = 300;

/// Clones share their servers.
#[derive(Clone)]
pub struct Pool {
    common: Common,
    slots: Arc<Mutex<Slots>>,
}

#[derive(Default)]
struct Slots {
    /// By the workspace that declares them. `None` has those of `config.toml`.
    current: HashMap<Option<PathBuf>, Vec<Arc<Slot>>>,
    /// Replaced ones too, which live until the last Run that uses them ends.
    all: Vec<Weak<Slot>>,
}

/// What one Run asks of the pool.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub configured: &'a BTreeMap<String, Server>,
    /// The canonical path of the user's folder, not of a worktree.
    pub workspace: &'a Path,
    /// The digests of the workspace's servers that the user has allowed.
    pub consented: &'a BTreeSet<String>,
    /// For the workspace's servers, whose code a model may have written. Other rules mean a new process.
    pub sandbox: Option<&'a Rules>,
    /// Variables that no server gets unless it names them, such as those of providers' keys.
    pub withheld: &'a [String],
    /// Only tools that say that they change nothing.
    pub read_only: bool,
    /// The Run is in a worktree, and must not reach the user's folder through that folder's servers.
    pub is_apart: bool,
}

#[derive(Default)]
pub struct Offer {
    pub tools: Toolbox,
    /// For the user: what is left out, and why.
    pub warnings: Vec<String>,
}

impl Pool {
    /// `ledger` is the folder that a `Shell` is given. Nothing is started yet.
    pub fn new(secrets: Secrets, ledger: &Path) -> Self {
        Self { common: Common { secrets, ledger: ledger.to_owned(), closed: Abort::new() }, slots: Arc::default() }
    }

    /// Connects to what is not connected, all at once. The future may be dropped at any time.
    pub async fn tools(&self, wanted: Wanted<'_>) -> Offer {
        let (allowed, mut warnings) = allowed(wanted);
        let mut own = Vec::new();
        for (name, server) in wanted.configured.iter().filter(|(_, server)| server.transport.is_some()) {
            own.push((name.clone(), variables::with_kept_keys(server, &self.common.secrets).await));
        }
        let keys = wanted.configured.values().flat_map(Server::key_variables);
        let withheld: Vec<_> = wanted.withheld.iter().cloned().chain(keys).collect();
        let dir = std::env::home_dir().filter(|dir| dir.is_dir()).unwrap_or_else(|| "/".into());
        let at_home = Place { dir, withheld: withheld.clone(), sandbox: None };
        let at_work = Place { dir: wanted.workspace.to_owned(), withheld, sandbox: wanted.sandbox.cloned() };
        let slots = [self.keep(None, own, &at_home), self.keep(Some(at_work.dir.clone()), allowed, &at_work)].concat();

        let mut tools = Toolbox::default();
        for (slot, listing) in slots.iter().zip(join_all(slots.iter().map(Slot::tools)).await) {
            match listing {
                Ok(listed) => {
                    let is_declared = !wanted.configured.contains_key(&slot.name);
                    if is_declared && wanted.is_apart {
                        warnings.push(format!(
                            "The MCP server {} sees your own folder and not this worktree, so only its tools that \
                             change nothing are offered.",
                            slot.name
                        ));
                    }
                    let read_only = wanted.read_only || is_declared && wanted.is_apart;
                    let offered = offered(slot, &listed, read_only, &mut warnings);
                    tools = offered.into_iter().fold(tools, |tools, tool| tools.with_dynamic(Box::new(tool)));
                }
                Err(cause) => {
                    warnings.push(format!(
                        "The MCP server {} is not available: {cause}. Work goes on without it.",
                        slot.name
                    ));
                }
            }
        }
        Offer { tools, warnings }
    }

    /// Ends every server, for good.
    pub async fn close(&self) {
        self.common.closed.cancel();
        let Slots { current: _current, all } = std::mem::take(&mut *self.slots.lock());
        let all: Vec<_> = all.iter().filter_map(Weak::upgrade).collect();
        join_all(all.iter().map(|slot| slot.hang_up(None))).await;
    }

    /// Makes these the servers of `scope`, keeping those that are defined as before.
    fn keep(&self, scope: Option<PathBuf>, servers: Vec<(String, Server)>, place: &Place) -> Vec<Arc<Slot>> {
        let mut slots = self.slots.lock();
        let old = slots.current.remove(&scope).unwrap_or_default();
        slots.all.retain(|slot| slot.strong_count() > 0);
        let mut kept = Vec::new();
        for (name, server) in servers {
            let same = old.iter().find(|slot| slot.name == name && slot.server == server && slot.place == *place);
            kept.push(same.cloned().unwrap_or_else(|| {
                variables::learn_secrets(&server, &self.common.secrets);
                let slot = Arc::new(Slot::new(name, server, place.clone(), self.common.clone()));
                slots.all.push(Arc::downgrade(&slot));
                slot
            }));
        }
        if !kept.is_empty() {
            slots.current.insert(scope, kept.clone());
        }
        kept
    }
}

/// The workspace's servers that may be started. The user's own server of the same name stands in for one.
fn allowed(wanted: Wanted<'_>) -> (Vec<(String, Server)>, Vec<String>) {
    let mut found = declared(wanted.workspace);
    let servers = found.servers.into_iter().filter(|server| !wanted.configured.contains_key(&server.name));
    let (allowed, waiting): (Vec<_>, Vec<_>) = servers.partition(|server| wanted.consented.contains(&server.digest));
    if !waiting.is_empty() {
        let names = waiting.iter().map(|server| server.name.as_str()).collect::<Vec<_>>().join(", ");
        found.warnings.push(format!(
            "The workspace's {FILE} has servers that you have not allowed as they now stand, so they were not \
             started: {names}. `workcenter mcp list` shows what they would run."
        ));
    }
    (allowed.into_iter().map(|declared| (declared.name, declared.server)).collect(), found.warnings)
}

/// In order of name, since a server's own order may change, and a provider's cache would then miss.
fn offered(slot: &Arc<Slot>, listed: &[Tool], read_only: bool, warnings: &mut Vec<String>) -> Vec<McpTool> {
    let (server, mut seen) = (&slot.name, HashSet::new());
    let is_chosen =
        |tool: &&Tool| slot.server.tools.as_ref().is_none_or(|names| names.iter().any(|it| *it == tool.name));
    let mut chosen: Vec<_> = listed.iter().filter(is_chosen).filter(|tool| seen.insert(&*tool.name)).collect();
    for missing in slot.server.tools.iter().flatten().filter(|name| !seen.contains(name.as_str())) {
        warnings.push(format!("The MCP server {server} has no tool called {missing}. Check its `tools` setting."));
    }
    chosen.retain(|tool| !read_only || McpTool::only_reads(tool));
    chosen.sort_by_key(|tool| &*tool.name);
    if chosen.len() > MOST_TOOLS {
        warnings.push(format!("Only {MOST_TOOLS} tools of the MCP server {server} are offered. Choose with `tools`."));
    }
    let made = chosen.into_iter().take(MOST_TOOLS).filter_map(|tool| {
        let made = McpTool::new(slot, tool);
        if made.is_none() {
            let name = one_line(&tool.name, 64);
            warnings.push(format!("The tool {name} of the MCP server {server} is left out: its schema is too large."));
        }
        made
    });
    made.collect()
}
