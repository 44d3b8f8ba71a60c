//! A real Gitea on loopback, shared by the tests of one process.

mod hosted;
mod process;

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::Repository;
pub use hosted::Hosted;

/// `author` owns each project, and so is its admin. `reviewer` may write to it, and `stranger` may only read it.
const ACCOUNTS: [&str; 3] = ["author", "reviewer", "stranger"];

pub struct Gitea {
    url: String,
    process: process::Process,
    projects: AtomicU32,
}

impl Gitea {
    /// That of every account. It is what Git signs in with, so that no token lies in a repository.
    pub const PASSWORD: &str = "test-password";

    /// Starts it at the first call. It ends when this process does, however that ends, and its files go with it.
    pub fn shared() -> &'static Self {
        static SHARED: OnceLock<Gitea> = OnceLock::new();
        SHARED.get_or_init(|| {
            let process = process::start();
            Self { url: format!("http://127.0.0.1:{}", process.port), process, projects: AtomicU32::new(0) }
        })
    }

    /// With no slash at its end.
    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn token(&self, account: &str) -> &str {
        self.process.tokens[account].as_str().unwrap_or_else(|| panic!("the accounts are {ACCOUNTS:?}"))
    }

    /// Makes a private project, pushes the present branch to it, and makes it that branch's upstream, as `origin`.
    pub fn repository(&'static self, local: &Repository) -> Hosted {
        let name = format!("project-{}", self.projects.fetch_add(1, Ordering::Relaxed) + 1);
        let branch = local.git(&["branch", "--show-current"]);
        self.api("author", "POST", "user/repos", json!({"name": name, "default_branch": branch, "private": true}));
        let hosted = Hosted::new(self, format!("author/{name}"));
        hosted.api("author", "PUT", "collaborators/reviewer", json!({"permission": "write"}));
        hosted.api("author", "PUT", "collaborators/stranger", json!({"permission": "read"}));
        // A proxy in the environment could not reach this machine's loopback.
        local.git(&["config", &format!("http.{}.proxy", self.url), ""]);
        local.git(&["remote", "add", "origin", &hosted.remote("author")]);
        local.git(&["push", "--quiet", "--set-upstream", "origin", &branch]);
        // Gitea notes a first push a moment after it has taken it.
        wait_until("Gitea sees the first push", || hosted.api("author", "GET", "", Value::Null)["empty"] == false);
        hosted
    }

    /// Takes a path below `/api/v1`, and `Value::Null` for no body. Panics at a refusal.
    pub fn api(&self, account: &str, method: &str, path: &str, body: Value) -> Value {
        let (status, text) = self.call(account, method, path, &body);
        assert!((200..300).contains(&status), "Gitea answered {method} {path} with {status}: {text}");
        if text.trim().is_empty() { Value::Null } else { serde_json::from_str(&text).expect("Gitea answers in JSON") }
    }

    fn call(&self, account: &str, method: &str, path: &str, body: &Value) -> (u16, String) {
        exchange(self.process.port, self.token(account), method, path, body).expect("Gitea answers")
    }
}

/// In HTTP/1.0, so that the body is simply all that follows the head.
fn exchange(port: u16, token: &str, method: &str, path: &str, body: &Value) -> io::Result<(u16, String)> {
    let mut connection = TcpStream::connect(("127.0.0.1", port))?;
    connection.set_read_timeout(Some(PATIENCE))?;
    let body = if body.is_null() { String::new() } else { body.to_string() };
    let request = format!(
        "{method} /api/v1/{} HTTP/1.0\r\nhost: 127.0.0.1:{port}\r\nauthorization: token {token}\r\n\
        content-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
        path.trim_matches('/').replace(' ', "%20"),
        body.len()
    );
    connection.write_all(request.as_bytes())?;
    let mut answer = String::new();
    connection.read_to_string(&mut answer)?;
    let (head, text) = answer.split_once("\r\n\r\n").ok_or(io::ErrorKind::UnexpectedEof)?;
    let status = head.split(' ').nth(1).and_then(|status| status.parse().ok()).ok_or(io::ErrorKind::InvalidData)?;
    Ok((status, text.into()))
}

const PATIENCE: Duration = Duration::from_secs(120);

fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(40));
    }
}
