//! What the stand-ins for GitHub and GitLab share, as their documentation has it: a token on every request, pages
//! joined by `Link`, and ETags. An address that a test did not set up, down to its query, is not found.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};
use testkit::{Incoming, Outgoing, Site};

use crate::{Forge, Kind};

pub const TOKEN: &str = "secret-token";

/// Answers a change, given as "METHOD path" and its fields.
type Writer = fn(&mut World, &str, &Value) -> Outgoing;

#[derive(Default)]
pub struct World {
    /// By path below the project or, with a slash at its start, below the API.
    pub documents: HashMap<String, Value>,
    /// Each is given once, to the next "METHOD path", in place of the usual answer.
    pub once: Vec<(String, Outgoing)>,
    pub changes: Vec<(String, Value)>,
    /// The requests that count against the rate limit.
    pub spent: usize,
    /// The next change is made, and its answer lost.
    pub loses_answer: bool,
    tags: RandomState,
}

pub struct Server {
    pub forge: Forge,
    pub url: String,
    world: Arc<Mutex<World>>,
    _site: Site,
}

pub fn answer(status: u16, body: &Value) -> Outgoing {
    Outgoing { status, headers: Vec::new(), body: body.to_string().into() }
}

pub fn refusal(status: u16, message: &str) -> Outgoing {
    answer(status, &json!({"message": message}))
}

pub fn with(mut answer: Outgoing, headers: &[(&str, &str)]) -> Outgoing {
    answer.headers.extend(headers.iter().map(|(name, value)| ((*name).into(), (*value).into())));
    answer
}

pub fn text(body: impl Into<Vec<u8>>) -> Outgoing {
    Outgoing { status: 200, headers: Vec::new(), body: body.into() }
}

pub fn header<'a>(request: &'a Incoming, name: &str) -> Option<&'a str> {
    request.headers.iter().find(|(known, _)| known == name).map(|(_, value)| &**value)
}

impl Server {
    pub fn start(kind: Kind, writer: Writer) -> Self {
        let world = Arc::<Mutex<World>>::default();
        let shared = world.clone();
        let site = Site::start(move |request| shared.lock().unwrap().answer(kind, writer, request));
        let project = if kind == Kind::Github { "ada/tools" } else { "lab/ada/tools" };
        Self {
            forge: Forge::new(kind, &site.url(), project, Some(TOKEN)).unwrap(),
            url: site.url(),
            world,
            _site: site,
        }
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap()
    }

    pub fn put(&self, path: &str, document: Value) {
        self.world().documents.insert(path.into(), document);
    }

    /// Sets these fields of a document.
    pub fn patch(&self, path: &str, fields: Value) {
        self.world().patch(path, &fields);
    }

    pub fn once(&self, request: &str, answer: Outgoing) {
        self.world().once.push((request.into(), answer));
    }

    /// Those since the last call.
    pub fn changes(&self) -> Vec<(String, Value)> {
        std::mem::take(&mut self.world().changes)
    }
}

impl World {
    pub fn patch(&mut self, path: &str, fields: &Value) -> Value {
        let document = self.documents.get_mut(path).unwrap();
        document.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        document.clone()
    }

    fn answer(&mut self, kind: Kind, writer: Writer, request: &Incoming) -> Outgoing {
        if header(request, "authorization") != Some(&format!("Bearer {TOKEN}")) {
            return refusal(401, if kind == Kind::Github { "Bad credentials" } else { "401 Unauthorized" });
        }
        let is_as_asked = header(request, "user-agent").is_some()
            && header(request, "accept") == Some("application/vnd.github+json")
            && header(request, "x-github-api-version") == Some("2022-11-28");
        if kind == Kind::Github && !is_as_asked {
            return refusal(400, "A header is missing");
        }
        let (root, home) = match kind {
            Kind::Github => ("/api/v3", "/repos/ada/tools"),
            _ => ("/api/v4", "/projects/lab%2Fada%2Ftools"),
        };
        let (address, query) = request.target.split_once('?').unwrap_or((&request.target, ""));
        let path = address.strip_prefix(root).unwrap_or(address);
        let path = path.strip_prefix(home).map_or(path, |below| below.trim_start_matches('/'));
        let line = format!("{} {path}", request.method);
        if let Some(place) = self.once.iter().position(|(known, _)| *known == line) {
            return self.once.remove(place).1;
        }
        if request.method != "GET" {
            let fields = serde_json::from_slice(&request.body).ok();
            let Some(fields) = fields.filter(|_| header(request, "content-type") == Some("application/json")) else {
                return refusal(400, "Problems parsing JSON");
            };
            let answer = writer(self, &line, &fields);
            self.changes.push((line, fields));
            return if std::mem::take(&mut self.loses_answer) { refusal(502, "Bad Gateway") } else { answer };
        }

        let is_paging = |pair: &&str| pair.starts_with("page=") || pair.starts_with("per_page=");
        let filter: Vec<&str> = query.split('&').filter(|pair| !pair.is_empty() && !is_paging(pair)).collect();
        let name = if filter.is_empty() { path.into() } else { format!("{path}?{}", filter.join("&")) };
        self.spent += 1;
        let Some(mut document) = self.documents.get(&name).cloned() else { return refusal(404, "Not Found") };
        let number = |name| query.split('&').find_map(|pair| pair.strip_prefix(name)?.parse::<usize>().ok());
        let (page, size) = (number("page=").unwrap_or(1), number("per_page=").unwrap_or(20).min(100));
        let field =
            ["check_runs", "workflow_runs", "jobs", "statuses"].into_iter().find(|name| document.get(name).is_some());
        let mut headers = Vec::new();
        if let Value::Array(list) = if let Some(field) = field { &mut document[field] } else { &mut document } {
            let link = |page: usize, relation: &str| {
                let host = header(request, "host").unwrap();
                let filter: String = filter.iter().map(|pair| format!("{pair}&")).collect();
                format!("<http://{host}{address}?{filter}page={page}&per_page={size}>; rel=\"{relation}\"")
            };
            if list.len() > page * size {
                let links = [link(1, "first"), link(page + 1, "next"), link(list.len().div_ceil(size), "last")];
                headers.push(("link".into(), links.join(", ")));
            }
            *list = list.iter().skip((page - 1) * size).take(size).cloned().collect();
        }
        let tag = format!("W/\"{:x}\"", self.tags.hash_one(document.to_string()));
        if header(request, "if-none-match") == Some(&tag) {
            self.spent -= 1;
            return Outgoing { status: 304, ..text("") };
        }
        headers.push(("etag".into(), tag));
        Outgoing { headers, ..answer(200, &document) }
    }
}
