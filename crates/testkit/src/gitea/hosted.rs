//! One project on the tests' Gitea, and what people and CI do to it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::Gitea;

/// Every call blocks, and panics if Gitea refuses.
#[derive(Clone)]
pub struct Hosted {
    gitea: &'static Gitea,
    path: String,
}

impl Hosted {
    pub(super) fn new(gitea: &'static Gitea, path: String) -> Self {
        Self { gitea, path }
    }

    /// `owner/name`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The address for Git, with the account's name and password in it.
    pub fn remote(&self, account: &str) -> String {
        let url = self.gitea.url().replace("://", &format!("://{account}:{}@", Gitea::PASSWORD));
        format!("{url}/{}.git", self.path)
    }

    /// Takes a path below the project's, such as `pulls/1`, and `Value::Null` for no body.
    pub fn api(&self, account: &str, method: &str, path: &str, body: Value) -> Value {
        self.gitea.api(account, method, &self.below(path), body)
    }

    /// In any state, oldest first.
    pub fn pulls(&self) -> Vec<Value> {
        let mut pulls = self.list("pulls?state=all&limit=50");
        pulls.sort_by_key(|pull| pull["number"].as_u64());
        pulls
    }

    /// In the order of their names.
    pub fn branches(&self) -> Vec<String> {
        let name = |reference: &Value| text(&reference["ref"]).trim_start_matches("refs/heads/").to_owned();
        self.list("git/refs/heads/").iter().map(name).collect()
    }

    pub fn head(&self, branch: &str) -> String {
        let name = format!("refs/heads/{branch}");
        let found = self.list("git/refs/heads/").into_iter().find(|reference| reference["ref"] == *name);
        text(&found.unwrap_or_else(|| panic!("there is no branch {branch}"))["object"]["sha"])
    }

    pub fn file(&self, branch: &str, path: &str) -> Option<String> {
        let content = text(&self.entry(branch, path)?["content"]);
        Some(String::from_utf8(STANDARD.decode(content).unwrap()).unwrap())
    }

    /// The state is `pending`, `success`, `failure`, `error`, `warning` or `skipped`.
    pub fn set_status(&self, commit: &str, context: &str, state: &str, description: &str) {
        let status = json!({"context": context, "state": state, "description": description});
        self.api("reviewer", "POST", &format!("statuses/{commit}"), status);
    }

    /// On the present head. The event is `APPROVED`, `REQUEST_CHANGES`, `COMMENT` or `PENDING`, and each comment is
    /// a path, a line and a text.
    pub fn review(&self, account: &str, number: u64, event: &str, body: &str, comments: &[(&str, u32, &str)]) -> Value {
        let comment =
            |(path, line, text): &(&str, u32, &str)| json!({"path": path, "new_position": line, "body": text});
        let pull = self.api("author", "GET", &format!("pulls/{number}"), Value::Null);
        let comments: Vec<Value> = comments.iter().map(comment).collect();
        let review = json!({"event": event, "body": body, "commit_id": pull["head"]["sha"], "comments": comments});
        self.api(account, "POST", &format!("pulls/{number}/reviews"), review)
    }

    /// Takes the fields of Gitea's branch protection, such as `required_approvals`.
    pub fn protect(&self, branch: &str, mut rules: Value) {
        rules["rule_name"] = branch.into();
        self.api("author", "POST", "branch_protections", rules);
    }

    /// Makes or changes a file, and gives the new commit. A branch that is not there yet starts at the default one.
    pub fn commit(&self, account: &str, branch: &str, path: &str, content: &str) -> String {
        let mut change = json!({"message": format!("Write {path}"), "content": STANDARD.encode(content)});
        let mut from = branch.to_owned();
        if !self.branches().contains(&from) {
            change["new_branch"] = branch.into();
            from = text(&self.api("author", "GET", "", Value::Null)["default_branch"]);
        }
        let old = self.entry(&from, path);
        if let Some(old) = &old {
            change["sha"] = old["sha"].clone();
        }
        change["branch"] = from.into();
        let method = if old.is_some() { "PUT" } else { "POST" };
        text(&self.api(account, method, &format!("contents/{path}"), change)["commit"]["sha"])
    }

    /// As `reviewer`.
    pub fn close(&self, number: u64) {
        self.api("reviewer", "PATCH", &format!("pulls/{number}"), json!({"state": "closed"}));
    }

    /// As `reviewer`.
    pub fn reopen(&self, number: u64) {
        self.api("reviewer", "PATCH", &format!("pulls/{number}"), json!({"state": "open"}));
    }

    fn below(&self, path: &str) -> String {
        format!("repos/{}/{}", self.path, path.trim_start_matches('/'))
    }

    fn list(&self, path: &str) -> Vec<Value> {
        match self.api("author", "GET", path, Value::Null) {
            Value::Array(all) => all,
            one => vec![one],
        }
    }

    fn entry(&self, branch: &str, path: &str) -> Option<Value> {
        let path = self.below(&format!("contents/{path}?ref={branch}").replace('#', "%23"));
        let (status, answer) = self.gitea.call("author", "GET", &path, &Value::Null);
        assert!(matches!(status, 200 | 404), "Gitea answered {path} with {status}: {answer}");
        (status == 200).then(|| serde_json::from_str(&answer).unwrap())
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("Gitea sent {value} in place of a text")).into()
}
