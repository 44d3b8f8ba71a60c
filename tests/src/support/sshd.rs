//! Another machine: a world of its own behind a real `sshd` on loopback, with a link that a test can cut.

use std::fs;
use std::io::copy;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use super::{Cast, KEY, Value, World, until};

#[derive(Default)]
struct Network {
    is_down: AtomicBool,
    attempts: AtomicUsize,
    links: Mutex<Vec<TcpStream>>,
}

pub struct Machine {
    pub world: World,
    folder: TempDir,
    network: Arc<Network>,
}

impl Machine {
    pub fn new(cast: Cast) -> Self {
        let machine = Self { world: World::new(cast), folder: TempDir::new().unwrap(), network: Arc::default() };
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (port, here) = (listener.local_addr().unwrap().port(), machine.folder.path().display());
        ["host", "user"].iter().for_each(|name| machine.new_key(name));
        machine.put("authorized", &machine.read("user.pub"));
        machine.put("known", &format!("far {}", machine.read("host.pub")));
        // Each side has a configuration of its own, so those of whoever runs the tests are never read.
        let server = format!(
            "HostKey {here}/host\nAuthorizedKeysFile {here}/authorized\nStrictModes no\nUsePAM no\nPermitUserRC no\n\
             PasswordAuthentication yes\nPermitRootLogin yes\nKexAlgorithms curve25519-sha256\nSetEnv HOME={here}\n"
        );
        machine.put("sshd_config", &server);
        let client = format!(
            "Host box\nHostName 127.0.0.1\nPort {port}\nHostKeyAlias far\nIdentityFile {here}/user\nIdentitiesOnly yes\n\
             IdentityAgent none\nUserKnownHostsFile {here}/known\nGlobalKnownHostsFile /dev/null\n"
        );
        machine.put("ssh_config", &client);
        machine.log_in_with(r#"wc "$@""#);
        let (network, folder) = (machine.network.clone(), machine.folder.path().to_owned());
        std::thread::spawn(move || listener.incoming().flatten().for_each(|link| answer(link, &network, &folder)));
        machine
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn put(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn new_key(&self, name: &str) {
        drop(fs::remove_file(self.path(name)));
        let made =
            Command::new("ssh-keygen").args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(self.path(name)).status();
        assert!(made.unwrap().success());
    }

    /// What `program` does there. In it, `wc` is the real program with this world's home and key.
    pub fn log_in_with(&self, script: &str) {
        let (home, program, path) = (self.world.home.display(), World::program(), std::env::var("PATH").unwrap());
        let variables = format!(
            "PATH='{path}' SHELL=/bin/sh HOME=$HOME WORKCENTER_HOME='{home}' SCENARIO_KEY={KEY} XDG_RUNTIME_DIR=$HOME \
             DBUS_SYSTEM_BUS_ADDRESS=unix:path=$HOME/no-bus"
        );
        self.put("script", &format!("wc() {{ env -i {variables} '{}' \"$@\"; }}\n{script}\n", program.display()));
        if !self.path("my program").exists() {
            // Another process writes it, since a fork of this one could hold it open and make it "busy".
            let launcher = r#"printf '#!/bin/sh\n. ~/script\n' > "$0""#;
            assert!(Command::new("sh").args(["-c", launcher]).arg(self.path("my program")).status().unwrap().success());
            fs::set_permissions(self.path("my program"), fs::Permissions::from_mode(0o755)).unwrap();
        }
    }

    /// A laptop that knows this machine as `far`, and has no key for the model.
    pub fn laptop(&self) -> World {
        let mut laptop = World::new(Cast::usual());
        laptop.variables.clear();
        laptop.configure(&self.entry("box", "~/my program"));
        laptop
    }

    pub fn entry(&self, host: &str, program: &str) -> String {
        let config = self.path("ssh_config");
        format!("[agents.far]\nssh = '{host}'\nssh_args = ['-F', '{}']\nprogram = '{program}'", config.display())
    }

    pub fn dir(&self) -> &str {
        self.world.repository.path().to_str().unwrap()
    }

    pub fn attempts(&self) -> usize {
        self.network.attempts.load(SeqCst)
    }

    pub fn cut(&self) {
        self.network.links.lock().unwrap().drain(..).for_each(|link| drop(link.shutdown(Shutdown::Both)));
    }

    /// Runs `meanwhile` with every link cut, and waits for a vain attempt before the network is back.
    pub fn without_network(&self, meanwhile: impl FnOnce()) {
        self.set_down(true);
        let attempts = self.attempts();
        self.cut();
        meanwhile();
        until("a link is tried again", || self.attempts() > attempts);
        self.set_down(false);
    }

    pub fn set_down(&self, is_down: bool) {
        self.network.is_down.store(is_down, SeqCst);
    }

    /// Of the Agent there.
    pub fn pid(&self) -> Option<Pid> {
        let status: Value = serde_json::from_slice(&self.world.output(&["status", "--json"]).stdout).ok()?;
        Pid::from_raw(status["pid"].as_i64()? as i32)
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.set_down(true);
        if let Some(pid) = self.pid() {
            let _ = kill_process(pid, Signal::TERM);
            let lock = fs::File::open(self.world.home.join("run/lock")).unwrap();
            until("the Agent there ends", || lock.try_lock().is_ok());
        }
    }
}

/// One `sshd` for each connection, as under inetd, so no port has to be guessed.
fn answer(link: TcpStream, network: &Network, folder: &Path) {
    let is_down = network.is_down.load(SeqCst);
    network.attempts.fetch_add(1, SeqCst);
    if is_down {
        return;
    }
    link.set_nodelay(true).unwrap();
    network.links.lock().unwrap().push(link.try_clone().unwrap());
    let path = std::env::var_os("PATH").unwrap();
    let places = std::env::split_paths(&path).chain(["/usr/sbin".into()]).map(|folder| folder.join("sshd"));
    let program = places.into_iter().find(|it| it.exists()).expect("OpenSSH's sshd, which scripts/test installs");
    let end = || Stdio::from(OwnedFd::from(link.try_clone().unwrap()));
    let mut sshd = Command::new(program);
    sshd.args(["-i", "-e", "-f"]).arg(folder.join("sshd_config")).stdin(end()).stdout(end()).stderr(Stdio::piped());
    let mut sshd = sshd.spawn().unwrap();
    let log = fs::OpenOptions::new().create(true).append(true).open(folder.join("sshd.log"));
    std::thread::spawn(move || {
        drop(log.and_then(|mut log| copy(&mut sshd.stderr.take().unwrap(), &mut log)));
        drop(sshd.wait());
        drop(link.shutdown(Shutdown::Both));
    });
}
