//! The tools as a model calls them, on real files and processes.

mod changing;
mod commands;
mod reading;
mod sandbox;
mod searching;
mod tasks;

use std::fs;
use std::path::PathBuf;

use engine::{Abort, Fault, Tool, ToolError, Toolbox};
use host::process::{Environment, Shell};
use host::{Secrets, Workspace};
use serde_json::{Value, json};

use crate::Bench;
use crate::bash::Bash;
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
        result.map(|output| output.text).map_err(|error| error.0)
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
async fn reading_has_no_file_writing_tools_and_all_the_specs_fit_in_4_kb() {
    let desk = Desk::new().await;
    let names = |tools: &Toolbox| tools.specs().iter().map(|spec| spec.name.clone()).collect::<Vec<_>>();
    assert_eq!(names(&crate::reading(&desk.bench)), ["FileRead", "Grep", "Glob", "Bash"]);
    assert_eq!(names(&desk.tools), ["FileRead", "Grep", "Glob", "Bash", "FileWrite", "FileEdit"]);
    let specs = desk.tools.specs().into_iter();
    let sent: Value =
        specs.map(|it| json!({"name": it.name, "description": it.description, "parameters": it.parameters})).collect();
    assert!(sent.to_string().len() < 4000, "{}", sent.to_string().len());
}

#[tokio::test]
async fn a_panic_fails_that_call_only() {
    let error = crate::blocking(|| panic!("a fault in a tool")).await.unwrap_err();
    assert!(error.0.contains("failed unexpectedly"));
}

#[tokio::test]
async fn the_engine_is_told_what_a_failure_means() {
    let desk = Desk::new().await;
    let of_command = |result: Result<String, String>| Bash::fault(&ToolError(result.unwrap_err()));
    assert_eq!(of_command(desk.bash("echo broken; exit 3").await), Fault::Exited);
    assert_eq!(of_command(desk.bash("echo '[Exit code 1]'; kill -9 $$").await), Fault::Uncertain);
    let of_read = |result: Result<String, String>| FileRead::fault(&ToolError(result.unwrap_err()));
    assert_eq!(of_read(desk.read("missing.txt").await), Fault::Absent);
    assert_eq!(of_read(desk.read(".").await), Fault::Refused);
}
