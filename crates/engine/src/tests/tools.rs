//! A tool of each kind, over files that are held in memory.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use llm::ToolSpec;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Abort, DynamicTool, Output, Replay, Tool, ToolError, Toolbox};

#[derive(Default)]
pub struct World {
    pub files: Mutex<HashMap<String, String>>,
    /// The abort of the turn that is running.
    pub abort: Mutex<Abort>,
    pub most_reading: AtomicUsize,
    pub clipped: Mutex<Vec<String>>,
    reading: AtomicUsize,
    done: Mutex<Vec<String>>,
}

impl World {
    pub fn put(&self, path: &str, content: &str) {
        self.files.lock().unwrap().insert(path.into(), content.into());
    }

    pub fn stop(&self) {
        self.abort.lock().unwrap().cancel();
    }

    /// Each call that reached its tool, in order.
    pub fn done(&self) -> Vec<String> {
        self.done.lock().unwrap().clone()
    }

    pub fn times(&self, call: &str) -> usize {
        self.done().iter().filter(|done| *done == call).count()
    }

    fn did(&self, call: String) {
        self.done.lock().unwrap().push(call);
    }
}

pub fn all(world: &Arc<World>) -> Toolbox {
    let world = || Arc::clone(world);
    Toolbox::default().with(Read(world())).with(Write(world())).with(Shell(world())).with(Submit(world()))
}

/// A tool that is made at run time, and answers from its arguments alone.
pub struct Canned(pub String, pub &'static str, pub fn(Value) -> Output);

impl Canned {
    pub fn toolbox(name: &str, description: &'static str, answer: fn(Value) -> Output) -> Toolbox {
        Toolbox::default().with_dynamic(Box::new(Self(name.into(), description, answer)))
    }
}

#[async_trait]
impl DynamicTool for Canned {
    fn spec(&self) -> ToolSpec {
        ToolSpec { name: self.0.clone().into(), description: self.1.into(), parameters: json!({"type": "object"}) }
    }

    fn replay(&self) -> Replay {
        Replay::Safe
    }

    async fn run(&self, arguments: Value, _: &Abort) -> Result<Output, ToolError> {
        Ok(self.2(arguments))
    }
}

struct Read(Arc<World>);
struct Write(Arc<World>);
struct Shell(Arc<World>);
struct Submit(Arc<World>);

#[derive(Deserialize, JsonSchema)]
struct ReadArgs {
    path: String,
    polling: Option<bool>,
}

#[async_trait]
impl Tool for Read {
    type Args = ReadArgs;
    const NAME: &'static str = "Read";
    const DESCRIPTION: &'static str = "Reads a file.";
    const REPLAY: Replay = Replay::Safe;
    const PARALLEL: bool = true;

    async fn run(&self, ReadArgs { path, .. }: ReadArgs, _: &Abort) -> Result<Output, ToolError> {
        self.0.did(format!("read {path}"));
        self.0.most_reading.fetch_max(self.0.reading.fetch_add(1, SeqCst) + 1, SeqCst);
        tokio::task::yield_now().await;
        self.0.reading.fetch_sub(1, SeqCst);
        self.0.files.lock().unwrap().get(&path).map(Output::text).ok_or_else(|| ToolError::absent("No such file."))
    }

    fn waits(args: &ReadArgs) -> bool {
        args.polling == Some(true)
    }

    fn clipped(&self, args: &ReadArgs) {
        self.0.clipped.lock().unwrap().push(args.path.clone());
    }
}

#[derive(Deserialize, JsonSchema)]
struct WriteArgs {
    path: String,
    content: String,
}

#[async_trait]
impl Tool for Write {
    type Args = WriteArgs;
    const NAME: &'static str = "Write";
    const DESCRIPTION: &'static str = "Writes a file.";
    const REPLAY: Replay = Replay::Witnessed;

    async fn run(&self, WriteArgs { path, content }: WriteArgs, _: &Abort) -> Result<Output, ToolError> {
        self.0.did(format!("write {path}"));
        let old = self.0.files.lock().unwrap().insert(path, content);
        Ok(Output::text(if old.is_some() { "Replaced." } else { "Created." }))
    }

    async fn witness(&self, args: &WriteArgs) -> Option<String> {
        Some(format!("{:?}", self.0.files.lock().unwrap().get(&args.path).map(String::len)))
    }
}

#[derive(Deserialize, JsonSchema)]
struct ShellArgs {
    command: String,
}

#[async_trait]
impl Tool for Shell {
    type Args = ShellArgs;
    const NAME: &'static str = "Shell";
    const DESCRIPTION: &'static str = "Runs a command.";
    const REPLAY: Replay = Replay::Unknown;
    const INSPECTS: bool = true;

    async fn run(&self, ShellArgs { command }: ShellArgs, abort: &Abort) -> Result<Output, ToolError> {
        self.0.did(command.clone());
        match command.as_str() {
            "panic" => panic!("on purpose"),
            "false" => Err(ToolError::exited("Exit code 1")),
            "hang" => Err(ToolError::new("Timed out")),
            "sleep" => {
                abort.cancelled().await;
                tokio::task::yield_now().await;
                self.0.did("cleaned up".into());
                Err(ToolError::new("Killed"))
            }
            _ => Ok(Output::text(command)),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
struct SubmitArgs {
    summary: String,
}

#[async_trait]
impl Tool for Submit {
    type Args = SubmitArgs;
    const NAME: &'static str = "Submit";
    const DESCRIPTION: &'static str = "Ends the turn.";
    const REPLAY: Replay = Replay::Safe;

    async fn run(&self, SubmitArgs { summary }: SubmitArgs, _: &Abort) -> Result<Output, ToolError> {
        self.0.did("submit".into());
        let holds = summary == "done" && !self.0.files.lock().unwrap().contains_key("broken");
        if holds { Ok(Output::concluding("Accepted.")) } else { Err(ToolError::new("The check fails.")) }
    }
}
