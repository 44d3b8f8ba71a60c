//! The sandbox, with real processes. Each test has a small machine of its own in a temporary folder, and only the
//! `tmp` inside that counts as temporary.

#[cfg(target_os = "linux")]
mod confinement;
#[cfg(target_os = "linux")]
mod everyday;
#[cfg(target_os = "linux")]
mod gaps;
mod layouts;

use std::ffi::OsString;
use std::fs;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::*;
use crate::process::{Ending, Shell};

const HOME: &str = "user/.local/share/workcenter";
const WORK: &str = "user/my 项目";

struct Machine {
    root: PathBuf,
    rules: Rules,
    variables: Vec<(&'static str, OsString)>,
    kernel: Kernel,
    _folder: tempfile::TempDir,
}

impl Machine {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let rules = Rules {
            workspace: root.join(WORK),
            writes_workspace: true,
            denied: vec![root.join(HOME)],
            ..Rules::default()
        };
        let mut variables = vec![("PATH", std::env::var_os("PATH").unwrap())];
        variables.extend(
            [("ROOT", ""), ("HOME", "user"), ("TMPDIR", "tmp"), ("DATA", HOME)]
                .map(|(name, path)| (name, root.join(path).into())),
        );
        let machine = Self { root, rules, variables, kernel: Kernel::detect(), _folder: folder };
        machine.put(&format!("{HOME}/store"), "the store");
        machine.put(&format!("{WORK}/a.txt"), "a");
        machine.put("tmp/.keep", "");
        machine.put("user/notes.txt", "notes");
        machine.put("user/.gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
        machine
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    fn put(&self, name: &str, content: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn environment(&self) -> Environment {
        Environment::of(self.variables.clone())
    }

    fn sandbox(&self) -> Sandbox {
        Sandbox { layout: Layout::new(&self.rules, &self.environment(), vec![self.path("tmp")]), kernel: self.kernel }
    }

    fn shell(&self) -> Shell {
        Shell::with_sandbox(self.environment(), &self.path(HOME).join("ledger"), Some(self.sandbox()))
    }

    /// As the user would run it, with no sandbox.
    async fn prepare(&self, command: &str) {
        self.run_in(&Shell::new(self.environment(), &self.path("ledger")), command).await.unwrap();
    }

    async fn run(&self, command: &str) -> Result<String, String> {
        assert!(self.kernel.confines(), "these tests need a sandbox: {:?}", self.sandbox().gaps());
        self.run_in(&self.shell(), command).await
    }

    async fn run_in(&self, shell: &Shell, command: &str) -> Result<String, String> {
        let (patience, abort) = (Duration::from_secs(300), CancellationToken::new());
        let finished = shell.run(&format!("set -e; {command}"), &self.rules.workspace, patience, &abort).await.unwrap();
        if finished.ending == Ending::Exited(0) { Ok(finished.output) } else { Err(finished.output) }
    }

    async fn refuses(&self, command: &str) {
        let output = self.run(command).await.expect_err(command);
        assert!(self.sandbox().advice(&output).is_some(), "{command}: {output}");
    }

    /// What an older kernel lets through must be owned up to instead.
    async fn refuses_or_admits(&self, command: &str, gap: &str) {
        if self.sandbox().gaps().iter().any(|told| told.contains(gap)) {
            self.run(command).await.unwrap();
        } else {
            self.refuses(command).await;
        }
    }
}

fn connect(address: &str) -> String {
    format!(
        r#"perl -MIO::Socket::UNIX -e '($to = shift) =~ s/^@/\0/; IO::Socket::UNIX->new(Peer => $to) or die "$!\n"' "{address}""#
    )
}
