//! The tools as a model calls them, on real files and processes.

mod changing;
mod commands;
mod folders;
mod history;
mod images;
mod javascript;
mod notebooks;
mod patching;
mod pdfs;
mod planning;
mod reading;
mod sandbox;
mod searching;
mod tasks;

use std::fs;
use std::path::PathBuf;

use engine::{Abort, Tool, ToolError, ToolErrorKind, Toolbox};
use host::process::{Environment, Shell};
use host::{Secrets, Workspace};
use serde_json::{Value, json};

use crate::Bench;
use crate::file_read::FileRead;

struct Desk {
    bench: Bench,
    tools: Toolbox,
    abort: Abort,
    outer: tempfile::TempDir,
}

impl Desk {
    async fn new() -> Self {
        let outer = tempfile::tempdir().unwrap();
        let root = outer.path().join("my 项目");
        fs::create_dir(&root).unwrap();
        let environment = Environment::for_commands(&Secrets::default(), &[], &[]).await;
        let shell = Shell::new(environment, &outer.path().join("ledger"));
        let tasks = crate::Tasks::open(&outer.path().join("tasks"), Secrets::default());
        let bench = Bench::new(Workspace::open(&root).unwrap(), shell, tasks);
        Self { tools: crate::writing(&bench), bench, abort: Abort::new(), outer }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.bench.workspace.root().join(name)
    }

    fn put(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn get(&self, name: &str) -> bstr::BString {
        fs::read(self.path(name)).unwrap().into()
    }

    async fn call(&self, tool: &str, arguments: Value) -> Result<String, String> {
        let result = self.tools.call(tool, &arguments.to_string(), &self.abort).await;
        result.map(|output| output.text).map_err(|error| error.text)
    }

    async fn failure(&self, tool: &str, arguments: Value) -> ToolError {
        self.tools.call(tool, &arguments.to_string(), &self.abort).await.unwrap_err()
    }

    async fn read(&self, name: &str) -> Result<String, String> {
        self.call("FileRead", json!({"file_path": name})).await
    }

    async fn write(&self, name: &str, content: &str) -> Result<String, String> {
        self.call("FileWrite", json!({"file_path": name, "content": content})).await
    }

    async fn edit(&self, name: &str, old: &str, new: &str) -> Result<String, String> {
        self.call("FileEdit", json!({"file_path": name, "old_string": old, "new_string": new})).await
    }

    async fn bash(&self, command: &str) -> Result<String, String> {
        self.call("Bash", json!({"command": command})).await
    }
}

#[track_caller]
fn refused(result: Result<String, String>, told: &str) {
    let error = result.unwrap_err();
    assert!(error.contains(told), "{error}");
}

#[tokio::test]
async fn reading_has_no_file_writing_tools_and_what_is_offered_at_first_fits_in_4500_bytes() {
    let desk = Desk::new().await;
    let names = |tools: &Toolbox| tools.specs().iter().map(|spec| spec.name.clone()).collect::<Vec<_>>();
    assert_eq!(names(&crate::reading(&desk.bench)), ["FileRead", "Grep", "Glob", "Bash", "DiscoverTools"]);
    assert_eq!(names(&desk.tools), ["FileRead", "Grep", "Glob", "Bash", "FileWrite", "FileEdit", "DiscoverTools"]);
    let deferred = |tools: &Toolbox| tools.deferred().iter().map(|spec| &*spec.name).collect::<Vec<_>>().join(" ");
    let others = "ListDir DiskUsage ViewImage JsRepl StartPlan TodoWrite ListTasks ReadTaskLog CancelTask";
    assert_eq!(deferred(&crate::reading(&desk.bench)), others);
    assert_eq!(deferred(&desk.tools), format!("{others} ApplyPatch NotebookEdit"));
    let specs = desk.tools.specs().into_iter();
    let sent: Value =
        specs.map(|it| json!({"name": it.name, "description": it.description, "parameters": it.parameters})).collect();
    assert!(sent.to_string().len() < 4500, "{}", sent.to_string().len());
}

#[tokio::test]
async fn every_tool_turns_down_malformed_arguments_in_a_few_words() {
    let desk = Desk::new().await;
    for spec in desk.tools.specs().iter().chain(desk.tools.deferred()) {
        let mut calls = vec![r#"{"file_path":"a.txt","content":"hal"#.to_owned(), "{'a': 1}".to_owned()];
        let parameters = spec.parameters["properties"].as_object().into_iter().flat_map(|it| it.keys());
        calls.extend(parameters.map(|name| json!({name: {"wrong": "type"}}).to_string()));
        calls.push(json!("🙂".repeat(50_000)).to_string());
        for arguments in calls {
            let error = desk.tools.call(&spec.name, &arguments, &desk.abort).await.unwrap_err().text;
            assert!(error.len() < 600 && error.contains("othing was run"), "{}: {error:.700}", spec.name);
        }
    }
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 0);
}

#[tokio::test]
async fn a_panic_fails_that_call_only() {
    let error = crate::blocking(|| panic!("a fault in a tool")).await.unwrap_err();
    assert!(error.text.contains("failed unexpectedly"));
}

#[tokio::test]
async fn the_engine_is_told_what_a_failure_means() {
    let desk = Desk::new().await;
    assert_eq!(desk.failure("FileRead", json!({"file_path": "gone"})).await.kind, Some(ToolErrorKind::Absent));
    let gone = json!({"pattern": "a", "path": "gone"});
    for tool in ["Grep", "Glob", "ListDir", "DiskUsage", "ViewImage"] {
        assert_eq!(desk.failure(tool, gone.clone()).await.kind, Some(ToolErrorKind::Absent), "{tool}");
    }
    assert_eq!(desk.failure("FileRead", json!({"file_path": "."})).await.kind, None);
    for (command, kind) in [
        ("echo broken; exit 3", ToolErrorKind::Exited),
        ("echo '[Exit code 1]'; kill -9 $$", ToolErrorKind::Uncertain),
        (" ", ToolErrorKind::Refused),
    ] {
        assert_eq!(desk.failure("Bash", json!({"command": command})).await.kind, Some(kind), "{command}");
    }
}
