//! A fresh home, a repository whose check fails, and a model server.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use testkit::{ModelServer, Repository};

use super::{Cast, Request, Value, is_coordinator, is_played_by, json};

pub const GOAL: &str = "Mend the greeting";
pub const CHECK: &str = "sh check.sh";
pub const KEY: &str = "sk-scenario-4f9a1c7e2b6d";
pub const DONE: i32 = 0;
pub const NEEDS_A_PERSON: i32 = 3;

pub struct World {
    pub repository: Repository,
    pub model: ModelServer,
    pub home: PathBuf,
    /// Where commands are run: in the repository, unless a test moves it.
    pub present_folder: PathBuf,
    pub variables: Vec<(&'static str, String)>,
    pub protocol: &'static str,
    folder: TempDir,
}

impl World {
    pub fn new(cast: Cast) -> Self {
        let check = "grep -qx hello greeting.txt || { echo \"wrong greeting: $(cat greeting.txt)\"; exit 1; }\n";
        let files = [("greeting.txt", "helo\n"), ("check.sh", check), (".gitignore", "*.tmp\n")];
        let (folder, repository) = (TempDir::new().unwrap(), Repository::new(&files));
        let world = Self {
            present_folder: repository.path().into(),
            repository,
            model: ModelServer::start(move |request| cast.answer(request)),
            home: folder.path().join("home"),
            variables: vec![("SCENARIO_KEY", KEY.into())],
            protocol: "openai-chat",
            folder,
        };
        world.configure("");
        world
    }

    /// `more` goes on in the table `[models]`.
    pub fn configure(&self, more: &str) {
        let (protocol, url) = (self.protocol, self.model.url());
        let provider = format!("protocol = '{protocol}'\nbase_url = '{url}'\napi_key_env = 'SCENARIO_KEY'");
        let limits = "[providers.test.models.main]\ncontext_window = 100000\nmax_output = 1000";
        self.put(
            "config.toml",
            &format!("[providers.test]\n{provider}\n{limits}\n[models]\nprimary = 'test/main'\n{more}"),
        );
    }

    /// Writes a file into the home.
    pub fn put(&self, path: &str, text: &str) {
        let path = self.home.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path.with_extension("new"), text).unwrap();
        fs::rename(path.with_extension("new"), path).unwrap();
    }

    /// Writes a file outside the home and the repository, and gives its path.
    pub fn file(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        fs::write(self.folder.path().join(name), bytes).unwrap();
        self.folder.path().join(name).to_str().unwrap().into()
    }

    pub fn program() -> PathBuf {
        let path = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("workcenter");
        assert!(path.exists(), "{} is missing. Run `cargo build --workspace` first.", path.display());
        path
    }

    pub fn command(&self, program: impl Into<PathBuf>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program.into());
        command.args(arguments).current_dir(&self.present_folder).stdin(Stdio::null()).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("SHELL", "/bin/sh").env("HOME", self.folder.path());
        // No session bus is there, so the developer's own keychain is out of reach.
        command.env("XDG_RUNTIME_DIR", self.folder.path()).env("WORKCENTER_HOME", &self.home);
        // Nor is a system bus, so no test holds off the machine's sleep.
        command.env("DBUS_SYSTEM_BUS_ADDRESS", format!("unix:path={}/no-bus", self.folder.path().display()));
        command.envs(self.variables.iter().cloned());
        command
    }

    pub fn start(&self, arguments: &[&str]) -> Process {
        Process::start(self.command(Self::program(), arguments))
    }

    pub fn output(&self, arguments: &[&str]) -> Output {
        self.start(arguments).finish()
    }

    #[track_caller]
    pub fn ends(&self, code: i32, arguments: &[&str]) -> Value {
        self.start(&[arguments, &["--json"]].concat()).ends(code)
    }

    #[track_caller]
    pub fn ask(&self, arguments: &[&str]) -> Value {
        self.ends(0, arguments)
    }

    /// What it said on standard error.
    #[track_caller]
    pub fn refuses(&self, arguments: &[&str]) -> String {
        let output = self.output(arguments);
        let said = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments:?} ended with {}: {said}", output.status);
        said
    }

    #[track_caller]
    pub fn run(&self, code: i32, options: &[&str]) -> Value {
        self.ends(code, &[&["run", GOAL, "--check", CHECK], options].concat())
    }

    #[track_caller]
    pub fn add(&self, options: &[&str]) -> String {
        id(&self.ask(&[&["add", GOAL, "--check", CHECK], options].concat()))
    }

    #[track_caller]
    pub fn wait(&self, code: i32, id: &str) -> Value {
        self.ends(code, &["wait", id])
    }

    pub fn show(&self, id: &str) -> Value {
        self.ask(&["show", id])
    }

    pub fn serve(&self) -> Process {
        self.serving(self.start(&["serve"]))
    }

    pub fn serving(&self, agent: Process) -> Process {
        let host = || serde_json::from_slice::<Value>(&self.output(&["status", "--json"]).stdout).unwrap_or_default();
        until("the Agent answers", || host()["host"] == "serve");
        agent
    }

    pub fn requests_of(&self, name: &str) -> Vec<Request> {
        self.model.requests().into_iter().filter(|request| is_played_by(request, name)).collect()
    }

    pub fn reports(&self) -> Vec<Request> {
        self.model.requests().into_iter().filter(is_coordinator).collect()
    }

    /// Its standard output, which need not be JSON.
    #[track_caller]
    pub fn print(&self, arguments: &[&str]) -> String {
        let Output { status, stdout, stderr } = self.output(arguments);
        assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    /// Sends raw requests through `connect`, and gives the value of each answer.
    pub fn exchange(&self, requests: &[Value]) -> Vec<Value> {
        let mut command = self.command(Self::program(), &["connect"]);
        let mut connect = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        for (id, request) in requests.iter().enumerate() {
            writeln!(connect.stdin.as_mut().unwrap(), "{}", json!({"id": id, "request": request})).unwrap();
        }
        let printed = String::from_utf8(connect.wait_with_output().unwrap().stdout).unwrap();
        let mut frames: Vec<Value> = printed.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect();
        frames.sort_by_key(|frame| frame["answer"]["id"].as_u64().expect(&printed));
        frames.iter_mut().map(|frame| frame["answer"]["response"]["value"].take()).collect()
    }

    pub fn worktrees(&self) -> usize {
        self.repository.git(&["worktree", "list"]).lines().count() - 1
    }

    pub fn has(&self, path: &str) -> bool {
        self.repository.path().join(path).exists()
    }
}

impl Drop for World {
    fn drop(&mut self) {
        assert!(std::thread::panicking() || self.model.faults().is_empty(), "{:?}", self.model.faults());
    }
}

pub fn id(item: &Value) -> String {
    item["id"].as_str().unwrap().into()
}

/// Killed when it is dropped. Its output goes to files, so it never waits for a reader.
pub struct Process {
    child: Child,
    output: TempDir,
}

impl Process {
    pub fn start(mut command: Command) -> Self {
        let output = TempDir::new().unwrap();
        let file = |name| fs::File::create(output.path().join(name)).unwrap();
        Self { child: command.stdout(file("out")).stderr(file("err")).spawn().unwrap(), output }
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    pub fn terminate(self) -> Output {
        kill_process(self.pid(), Signal::TERM).unwrap();
        self.finish()
    }

    /// Its standard output so far.
    pub fn printed(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.output.path().join("out")).unwrap()).into()
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    pub fn finish(mut self) -> Output {
        let has_ended = holds_in_time(|| self.has_ended());
        let read = |name| fs::read(self.output.path().join(name)).unwrap();
        assert!(has_ended, "the program did not end. It said:\n{}", String::from_utf8_lossy(&read("err")));
        Output { stdout: read("out"), stderr: read("err"), status: self.child.wait().unwrap() }
    }

    #[track_caller]
    pub fn ends(self, code: i32) -> Value {
        let Output { status, stdout, stderr } = self.finish();
        let (stdout, stderr) = (String::from_utf8_lossy(&stdout), String::from_utf8_lossy(&stderr));
        let answer: Value = serde_json::from_str(&stdout).unwrap_or_else(|_| panic!("{status}: {stdout}\n{stderr}"));
        assert_eq!(status.code(), Some(code), "{stderr}\n{}", answer["attention"]);
        answer
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}

#[track_caller]
pub fn until(what: &str, holds: impl FnMut() -> bool) {
    assert!(holds_in_time(holds), "gave up waiting until {what}");
}

/// The limit only keeps a broken build from hanging.
fn holds_in_time(mut holds: impl FnMut() -> bool) -> bool {
    let began = Instant::now();
    while began.elapsed() < Duration::from_secs(90) {
        if holds() {
            return true;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    false
}

/// Whether the process whose id a command wrote to this file is still running.
pub fn is_alive(world: &World, pid_file: &str) -> bool {
    let state =
        Command::new("ps").args(["-o", "stat=", "-p", world.repository.read(pid_file).trim()]).output().unwrap();
    state.stdout.trim_ascii().first().is_some_and(|state| *state != b'Z')
}
