//! Against a real llama.cpp server, which `scripts/test-llama` starts. Its model proves the wire and no more.

use super::*;
use crate::{ErrorKind, list_models};

const WINDOW: u64 = 2_048;

fn llama_endpoint(protocol: Protocol) -> Endpoint {
    let base_url = std::env::var("LLAMA_URL").expect("scripts/test-llama sets LLAMA_URL");
    Endpoint { provider: "llama".into(), base_url, protocol, key: None }
}

fn llama(protocol: Protocol, max_output: u64) -> Client {
    let limits = Limits { context_window: WINDOW, max_output };
    let options = Options { limits, effort: None, idle_timeout: Duration::from_secs(300) };
    Client::new(llama_endpoint(protocol), "smol", options).unwrap()
}

fn weather() -> [ToolSpec; 1] {
    let parameters = json!({"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]});
    [ToolSpec { name: "get_weather".into(), description: "Get the weather in a city".into(), parameters }]
}

#[tokio::test]
#[ignore = "run scripts/test-llama"]
async fn text_streams_in_pieces_with_usage() {
    for protocol in PROTOCOLS {
        let messages = [Message::user("What is the capital of France?")];
        let prompt = Prompt { system: "Answer in one short sentence.", ..prompt(&messages) };
        let (reply, shown) = watch(&llama(protocol, 100), prompt).await;
        let reply = reply.unwrap();
        println!("{protocol:?}: {:?} in {} pieces, {:?}", reply.text(), shown.text.len(), reply.usage);
        assert!(reply.text().contains("Paris") && shown.text.len() > 1);
        assert_eq!((shown.text.concat(), reply.stop), (reply.text(), Stop::Finished));
        assert!(reply.usage.is_some_and(|usage| usage.prompt() > 10 && usage.output > 1));
    }
}

#[tokio::test]
#[ignore = "run scripts/test-llama"]
async fn a_tool_is_called_and_its_result_is_read() {
    for protocol in PROTOCOLS {
        let (client, tools) = (llama(protocol, 100), weather());
        let mut messages = vec![Message::user("What is the weather in Paris?")];
        let reply = client.reply(Prompt { tools: &tools, ..prompt(&messages) }, &|_| {}).await.unwrap();
        println!("{protocol:?}: {:?}, {:?}", reply.blocks, reply.usage);
        let call = reply.calls().next().unwrap().clone();
        assert_eq!((call.name.as_str(), reply.stop), ("get_weather", Stop::Finished));
        assert!(serde_json::from_str::<Value>(&call.arguments).unwrap()["city"].is_string());

        let results = reply.calls().map(|call| result(&call.id, "It is sunny and 23 degrees.")).collect();
        messages.extend([Message::Assistant(reply), Message::Results(results)]);
        let reply = client.reply(Prompt { tools: &tools, ..prompt(&messages) }, &|_| {}).await.unwrap();
        println!("{protocol:?}: {:?}", reply.text());
        assert!(reply.text().contains("sunny"));
    }
}

#[tokio::test]
#[ignore = "run scripts/test-llama"]
async fn the_output_limit_cuts_off_a_call() {
    for protocol in PROTOCOLS {
        let (tools, messages) = (weather(), [Message::user("What is the weather in Paris?")]);
        let reply = llama(protocol, 22).reply(Prompt { tools: &tools, ..prompt(&messages) }, &|_| {}).await.unwrap();
        println!("{protocol:?}: {:?}", reply.blocks);
        assert_eq!(reply.stop, Stop::CutOff);
        assert!(serde_json::from_str::<Value>(&reply.calls().next().unwrap().arguments).is_err());
    }
}

#[tokio::test]
#[ignore = "run scripts/test-llama"]
async fn an_oversized_prompt_is_an_overflow() {
    for protocol in PROTOCOLS {
        let messages = [Message::user("word ".repeat(3_000))];
        let error = llama(protocol, 100).reply(prompt(&messages), &|_| {}).await.unwrap_err();
        println!("{protocol:?}: {error}");
        assert_eq!(error.kind, ErrorKind::Overflow);
    }
}

#[tokio::test]
#[ignore = "run scripts/test-llama"]
async fn the_model_is_listed_with_its_window() {
    for protocol in PROTOCOLS {
        let [model] = list_models(&llama_endpoint(protocol)).await.unwrap().try_into().unwrap();
        assert_eq!((model.id.as_str(), model.context_window), ("smol", Some(WINDOW)));
    }
}
