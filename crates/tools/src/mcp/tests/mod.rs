//! The pool as the Agent uses it, with real child processes and servers on loopback.

mod consent;
mod everything;
mod results;
mod script;
mod servers;
mod specs;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use engine::Toolbox;
use host::Secrets;
use host::sandbox::Rules;
use serde_json::json;

use super::{Offer, Pool, Server, Wanted};
use crate::web::tests::{call, fenced, settings};

struct Agent {
    pool: Pool,
    folder: tempfile::TempDir,
    configured: BTreeMap<String, Server>,
    consented: BTreeSet<String>,
    sandbox: Option<Rules>,
    is_apart: bool,
}

impl Agent {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("my 项目")).unwrap();
        let pool = Pool::new(Secrets::default(), &folder.path().join("ledger"));
        Self { pool, folder, configured: BTreeMap::new(), consented: BTreeSet::new(), sandbox: None, is_apart: false }
    }

    /// With the scripted program as the server `s`. `more` is further lines of its table.
    fn scripted(more: &str) -> Self {
        let mut agent = Self::new();
        agent.script("s", more);
        agent
    }

    fn script(&mut self, name: &str, more: &str) {
        let (program, log) = (std::env::current_exe().unwrap(), self.folder.path().join("log"));
        let (program, log, arguments) = (json!(program), json!(log), json!(script::ARGUMENTS));
        self.configure(name, &format!("command = {program}\nargs = {arguments}\nenv.{} = {log}\n{more}", script::LOG));
    }

    fn configure(&mut self, name: &str, toml: &str) {
        self.configured.insert(name.into(), settings(toml).unwrap());
    }

    fn workspace(&self) -> PathBuf {
        self.folder.path().join("my 项目")
    }

    async fn offer(&self, read_only: bool) -> Offer {
        let (Self { configured, consented, .. }, is_apart) = (self, self.is_apart);
        let (workspace, sandbox, withheld) = (&self.workspace(), self.sandbox.as_ref(), &["WITHHELD".into()]);
        self.pool.tools(Wanted { configured, workspace, consented, sandbox, withheld, read_only, is_apart }).await
    }

    async fn tools(&self) -> Toolbox {
        let offer = self.offer(false).await;
        assert_eq!(offer.warnings, [""; 0]);
        offer.tools
    }

    /// How often `text` is in the scripted program's log.
    fn logged(&self, text: &str) -> usize {
        std::fs::read_to_string(self.folder.path().join("log")).unwrap_or_default().matches(text).count()
    }
}

async fn pid(tools: &Toolbox) -> String {
    fenced(&call(tools, "mcp__s__pid", json!({})).await.unwrap()).into()
}

fn lives(pid: &str) -> bool {
    if cfg!(target_os = "linux") {
        return std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "));
    }
    let state = std::process::Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
    state.trim_ascii().first().is_some_and(|state| *state != b'Z')
}

async fn until(holds: impl Fn() -> bool) {
    let waiting = async {
        while !holds() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(30), waiting).await.unwrap();
}
