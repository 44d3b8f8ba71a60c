//! The client against a scripted server on loopback, and in `llama` against a real one.

mod anthropic;
mod chat;
mod errors;
mod listing;
mod llama;
mod replay;
mod requests;
mod responses;
mod streams;

use std::sync::Mutex;
use std::time::Duration;

use serde_json::{Value, json};
use testkit::{Answer, ModelServer};

use crate::Protocol::{Anthropic, OpenaiChat, OpenaiResponses};
use crate::{
    Block, Call, Client, Delta, Endpoint, Error, Key, Limits, Message, Model, Options, Prompt, Protocol, Reply, Stop,
    ToolResult, ToolSpec,
};

const PROTOCOLS: [Protocol; 3] = [Anthropic, OpenaiResponses, OpenaiChat];
const KEY: &str = "sk-test-0123456789";
const OPTIONS: Options = Options {
    limits: Limits { context_window: 8_000, max_output: 1_000 },
    effort: None,
    idle_timeout: Duration::from_secs(60),
};

fn serve(answer: Answer) -> ModelServer {
    ModelServer::start(move |_| answer.clone())
}

fn endpoint(server: &ModelServer, protocol: Protocol) -> Endpoint {
    Endpoint { provider: "acme".into(), base_url: server.url(), protocol, key: Some(Key::new(KEY.into())) }
}

/// The model `acme/one`.
fn client(server: &ModelServer, protocol: Protocol) -> Client {
    Client::new(endpoint(server, protocol), "one", OPTIONS).unwrap()
}

fn prompt(messages: &[Message]) -> Prompt<'_> {
    Prompt { system: "", tools: &[], messages, cache_key: "" }
}

async fn greet(client: &Client) -> Result<Reply, Error> {
    client.reply(prompt(&[Message::user("Hello")]), &|_| {}).await
}

/// What the client makes of this answer.
async fn hear(protocol: Protocol, answer: Answer) -> Result<Reply, Error> {
    greet(&client(&serve(answer), protocol)).await
}

/// The deltas of one reply.
#[derive(Debug, Default)]
struct Shown {
    text: Vec<String>,
    reasoning: Vec<String>,
}

async fn watch(client: &Client, prompt: Prompt<'_>) -> (Result<Reply, Error>, Shown) {
    let shown = Mutex::new(Shown::default());
    let on_delta = |delta: Delta<'_>| match delta {
        Delta::Text(piece) => shown.lock().unwrap().text.push(piece.into()),
        Delta::Reasoning(piece) => shown.lock().unwrap().reasoning.push(piece.into()),
    };
    let outcome = client.reply(prompt, &on_delta).await;
    (outcome, shown.into_inner().unwrap())
}

async fn hear_and_watch(protocol: Protocol, answer: Answer) -> (Result<Reply, Error>, Shown) {
    watch(&client(&serve(answer), protocol), prompt(&[Message::user("Hello")])).await
}

/// The body that is sent, which the server must find valid.
async fn body_for(protocol: Protocol, model_id: &str, options: Options, prompt: Prompt<'_>) -> Value {
    let server = serve(Answer::text("Yes"));
    Client::new(endpoint(&server, protocol), model_id, options).unwrap().reply(prompt, &|_| {}).await.unwrap();
    server.requests().remove(0).body
}

fn conversation(body: &Value) -> &[Value] {
    body.get("input").unwrap_or(&body["messages"]).as_array().unwrap()
}

fn call(id: &str, name: &str, arguments: &str) -> Block {
    Block::Call(Call { id: id.into(), name: name.into(), arguments: arguments.into(), opaque: None })
}

/// Id, name and arguments.
fn calls(reply: &Reply) -> Vec<[&str; 3]> {
    reply.calls().map(|call| [call.id.as_str(), &call.name, &call.arguments]).collect()
}

fn said(blocks: Vec<Block>) -> Message {
    Message::Assistant(Reply { origin: "acme/one".into(), blocks, stop: Stop::Finished, usage: None })
}

fn result(call_id: &str, text: &str) -> ToolResult {
    ToolResult { call_id: call_id.into(), text: text.into(), is_error: false }
}

fn read_tool() -> ToolSpec {
    ToolSpec { name: "Read".into(), description: "Reads a file.".into(), parameters: json!({"type": "object"}) }
}
