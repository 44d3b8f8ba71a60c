//! The loop against a scripted server on loopback, with a real client and small tools that act on shared state.

mod calls;
mod crashes;
mod discovery;
mod endings;
mod faults;
mod images;
mod progress;
mod shelf;
mod tools;
mod window;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use llm::{Client, Endpoint, Limits, Options, Protocol};
use serde_json::json;
use testkit::{Answer, ModelServer, Request};

use self::shelf::{Crash, Shelf};
use self::tools::{Canned, World};
use crate::{Abort, Conversation, Ending, Entry, Patience, Toolbox, Turn, Voice};

const PROTOCOLS: [Protocol; 3] = [Protocol::Anthropic, Protocol::OpenaiResponses, Protocol::OpenaiChat];
const BRIEF: &str = "Make add() add";
const REMINDER: &str = "Finish with Submit.";

struct Rig {
    server: ModelServer,
    url: String,
    fallback: Option<ModelServer>,
    protocol: Protocol,
    options: Options,
    patience: Patience,
    /// Added to the usual four.
    more_tools: fn() -> Toolbox,
    shelf: Shelf,
    world: Arc<World>,
}

impl Rig {
    fn new(script: impl Fn(&Request) -> Answer + Send + Sync + 'static) -> Self {
        let limits = Limits { context_window: 200_000, max_output: 1024 };
        let server = ModelServer::start(script);
        Self {
            url: server.url(),
            server,
            fallback: None,
            protocol: Protocol::Anthropic,
            options: Options { limits, effort: None, idle_timeout: Duration::from_secs(60) },
            patience: Patience::Reminders(2),
            more_tools: Toolbox::default,
            shelf: Shelf::with(said(Voice::Brief, BRIEF)),
            world: Arc::default(),
        }
    }

    fn saying(answers: impl IntoIterator<Item = Answer>) -> Self {
        Self::new(in_turn(answers))
    }

    fn window(mut self, tokens: u64) -> Self {
        self.options.limits.context_window = tokens;
        self
    }

    async fn run(&self) -> Ending {
        self.try_run().await.unwrap()
    }

    /// Starts from the stored journal, as after a restart.
    async fn try_run(&self) -> Result<Ending, Crash> {
        self.go_on(&mut Conversation::replay(self.shelf.entries())).await
    }

    async fn go_on(&self, conversation: &mut Conversation) -> Result<Ending, Crash> {
        let client = |base_url, id| {
            let endpoint = Endpoint { provider: "acme".into(), base_url, protocol: self.protocol, key: None };
            Client::new(endpoint, id, self.options).unwrap()
        };
        let (model, fallback) =
            (client(self.url.clone(), "one"), self.fallback.as_ref().map(|it| client(it.url(), "two")));
        let abort = Abort::new();
        *self.world.abort.lock().unwrap() = abort.clone();
        let turn = Turn {
            model: &model,
            fallback: fallback.as_ref().map(|client| client as _),
            system: "You are under test.",
            tools: &tools::all(&self.world).and((self.more_tools)()),
            cache_key: "key",
            reminder: REMINDER,
            patience: self.patience,
            abort: &abort,
        };
        let ending = sendable(turn.run(conversation, &self.shelf)).await;
        assert_eq!(self.server.faults(), [""; 0]);
        ending
    }

    fn requests(&self) -> Vec<Request> {
        self.server.requests()
    }

    fn results(&self) -> Vec<String> {
        let text = |entry| if let Entry::Result { result, .. } = entry { Some(result.text) } else { None };
        self.shelf.entries().into_iter().filter_map(text).collect()
    }
}

fn sendable<T: Send>(future: T) -> T {
    future
}

/// The last answer repeats.
fn in_turn(answers: impl IntoIterator<Item = Answer>) -> impl Fn(&Request) -> Answer + Send + Sync + 'static {
    let (answers, asked) = (Vec::from_iter(answers), AtomicUsize::new(0));
    move |_| answers[asked.fetch_add(1, Ordering::SeqCst).min(answers.len() - 1)].clone()
}

fn said(from: Voice, text: &str) -> Entry {
    Entry::User { from, text: text.into(), media: Vec::new() }
}

fn read(path: &str) -> Answer {
    Answer::call("Read", json!({"path": path}))
}

fn write(path: &str, content: &str) -> Answer {
    Answer::call("Write", json!({"path": path, "content": content}))
}

fn shell(command: &str) -> Answer {
    Answer::call("Shell", json!({"command": command}))
}

fn submit() -> Answer {
    Answer::call("Submit", json!({"summary": "done"}))
}

fn false_claim() -> Answer {
    Answer::call("Submit", json!({"summary": "a lie"}))
}

/// A call of `Read` after signed thinking, in Anthropic's events.
fn thoughtful_read(id: &str, path: &str) -> Answer {
    let input = json!({"path": path}).to_string();
    Answer::events(&[
        json!({"type": "message_start", "message": {"usage": {"input_tokens": 9}}}),
        json!({"type": "content_block_start", "index": 0, "content_block": {"type": "thinking", "thinking": ""}}),
        json!({"type": "content_block_delta", "index": 0, "delta": {"type": "signature_delta", "signature": "SIGNED"}}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "content_block_start", "index": 1, "content_block": {"type": "tool_use", "id": id, "name": "Read"}}),
        json!({"type": "content_block_delta", "index": 1, "delta": {"type": "input_json_delta", "partial_json": input}}),
        json!({"type": "content_block_stop", "index": 1}),
        json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}}),
        json!({"type": "message_stop"}),
    ])
}

async fn until(holds: impl Fn() -> bool) {
    let poll = async {
        while !holds() {
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), poll).await.unwrap();
}
