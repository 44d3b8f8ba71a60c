//! Finds Gitea, gives it a folder, and sees to it that both go when the tests do.

use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

use super::{ACCOUNTS, Gitea, exchange, wait_until};

const INSTALLED: &str = "tools/gitea/bin/gitea";
/// What a migrated database with the accounts consists of.
const SEED_FILES: [&str; 2] = ["gitea.db", "tokens.json"];
const NOBODY: u32 = 65534;

/// Its input is a pipe that only the test process holds, so it reads to the end just when that process is gone.
const KEEPER: &str = r#"
read -r group
while read -r next; do group=$next; done
[ -z "$group" ] || kill -s KILL -- "-$group"
rm -rf "$1" || { sleep 1; rm -rf "$1"; }
"#;

pub(super) struct Process {
    pub port: u16,
    /// By account.
    pub tokens: Value,
    _keeper: Child,
    _server: Child,
}

struct Site {
    program: PathBuf,
    folder: PathBuf,
    is_root: bool,
}

#[allow(clippy::zombie_processes, reason = "both children are meant to outlast every test")]
pub(super) fn start() -> Process {
    let program = find();
    let folder = TempDir::with_prefix("workcenter-gitea-").expect("a temporary folder").keep();
    let mut keeper = Command::new("sh");
    // In a group of its own, it outlives a signal to that of the tests.
    keeper.args(["-c", KEEPER, "sh"]).arg(&folder).current_dir("/").process_group(0);
    let keeper = keeper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("sh starts");

    let is_root = fs::metadata(&folder).unwrap().uid() == 0;
    let seed = seed_folder(&program);
    let mut site = Site { program, folder, is_root };
    site.own(&site.folder);
    if is_root && !site.program.ancestors().all(|part| fs::metadata(part).unwrap().mode() & 1 == 1) {
        // It lies where only root can reach it.
        let copy = site.folder.join("gitea");
        fs::copy(&site.program, &copy).unwrap();
        site.program = copy;
    }
    site.seed(&seed);
    let tokens: Value = serde_json::from_slice(&fs::read(site.folder.join("tokens.json")).unwrap()).unwrap();

    // Another program may take the port between its choice and its use.
    for _ in 0..3 {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        site.configure(port);
        let log = fs::File::create(site.folder.join("log.txt")).unwrap();
        let mut command = site.command(&["web"]);
        let mut server = command.process_group(0).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        std::io::Write::write_all(&mut keeper.stdin.as_ref().unwrap(), format!("{}\n", server.id()).as_bytes())
            .unwrap();
        let token = tokens["author"].as_str().unwrap();
        let answers = || matches!(exchange(port, token, "GET", "user", &Value::Null), Ok((200, _)));
        wait_until("Gitea has started", || server.try_wait().unwrap().is_some() || answers());
        if server.try_wait().unwrap().is_none() {
            return Process { port, tokens, _keeper: keeper, _server: server };
        }
    }
    panic!("Gitea did not start: {}", fs::read_to_string(site.folder.join("log.txt")).unwrap());
}

fn target_folder() -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    root.join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

fn find() -> PathBuf {
    if let Some(named) = env::var_os("WORKCENTER_TEST_GITEA") {
        return fs::canonicalize(named).expect("WORKCENTER_TEST_GITEA names the gitea program");
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let mut places =
        env::split_paths(&path).map(|folder| folder.join("gitea")).chain([target_folder().join(INSTALLED)]);
    let found = places.find(|place| place.is_file());
    let advice = "Gitea is missing. scripts/test installs it, or name its program in WORKCENTER_TEST_GITEA";
    found.expect(advice).canonicalize().unwrap()
}

/// Migrating takes seconds, so its result is kept for each build of Gitea, though never in a folder of the system's.
fn seed_folder(program: &Path) -> PathBuf {
    let file = fs::metadata(program).unwrap();
    let name = format!("gitea-seed-{}-{}", file.len(), file.mtime());
    if program.ends_with(INSTALLED) { program.with_file_name(name) } else { target_folder().join("tools").join(name) }
}

impl Site {
    /// Gitea refuses to run as root.
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command.arg("--config").arg(self.folder.join("app.ini")).args(arguments);
        command.current_dir(&self.folder).stdin(Stdio::null()).env_clear();
        command.env("PATH", env::var_os("PATH").unwrap_or_default()).env("USER", "gitea");
        command.env("HOME", &self.folder).env("TMPDIR", &self.folder).env("GIT_CONFIG_NOSYSTEM", "1");
        if self.is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    fn run(&self, line: &str) -> String {
        let output = self.command(&line.split(' ').collect::<Vec<_>>()).output().expect("Gitea starts");
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success(), "gitea {line}: {said}{}", String::from_utf8_lossy(&output.stderr));
        said.trim().into()
    }

    fn own(&self, path: &Path) {
        if self.is_root {
            chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
        }
    }

    fn configure(&self, port: u16) {
        let settings = include_str!("app.ini").replace("{port}", &port.to_string());
        let path = self.folder.join("app.ini");
        fs::write(&path, settings.replace("{folder}", self.folder.to_str().unwrap())).unwrap();
        self.own(&path);
    }

    fn seed(&self, kept: &Path) {
        if kept.is_dir() {
            for name in SEED_FILES {
                fs::copy(kept.join(name), self.folder.join(name)).unwrap();
                self.own(&self.folder.join(name));
            }
            return;
        }
        self.configure(0);
        // With a write-ahead log, the database would not be whole in one file.
        let settings = self.folder.join("app.ini");
        fs::write(&settings, fs::read_to_string(&settings).unwrap().replace("= WAL", "= MEMORY")).unwrap();
        self.run("migrate");
        let token = |name: &str| {
            let said = self.run(&format!(
                "admin user create --username {name} --password {} --email {name}@example.invalid \
                --must-change-password=false --access-token --access-token-scopes all",
                Gitea::PASSWORD
            ));
            let is_token = |word: &&str| word.len() == 40 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
            said.split_whitespace().find(is_token).unwrap_or_else(|| panic!("no token in: {said}")).to_owned()
        };
        let tokens: Value = ACCOUNTS.into_iter().map(|name| (name, token(name))).collect();
        fs::write(self.folder.join("tokens.json"), tokens.to_string()).unwrap();
        // Where it cannot be kept, or another process was first, nothing is lost but time.
        let _ = self.keep(kept);
    }

    fn keep(&self, kept: &Path) -> std::io::Result<()> {
        let parent = kept.parent().unwrap();
        fs::create_dir_all(parent)?;
        let whole = TempDir::new_in(parent)?;
        for name in SEED_FILES {
            fs::copy(self.folder.join(name), whole.path().join(name))?;
        }
        fs::rename(whole.path(), kept)
    }
}
