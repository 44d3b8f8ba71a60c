//! The body of a model's response. The first byte chooses the protocol.

#![no_main]

use std::convert::Infallible;
use std::sync::Mutex;
use std::time::Duration;

use fuzz::{block_on, in_chunks};
use llm::{Block, Client, Delta, Endpoint, Error, Key, Limits, Options, Protocol, Reply};

const PROTOCOLS: [Protocol; 3] = [Protocol::Anthropic, Protocol::OpenaiResponses, Protocol::OpenaiChat];
const KEY: &str = "sk-secret";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((choice, body)) = input.split_first() else { return };
    let protocol = PROTOCOLS[usize::from(*choice) % PROTOCOLS.len()];
    let client = client(protocol);
    let whole = hear(&client, vec![body.to_vec()]);
    assert_eq!(whole, hear(&client, in_chunks(body)), "the chunks matter");
    match whole {
        (Ok(reply), shown) => {
            let journal = serde_json::to_string(&reply).unwrap();
            let kept: Reply = serde_json::from_str(&journal).expect("a journal could not be read again");
            assert_eq!((kept.text(), calls(&kept)), (reply.text(), calls(&reply)));
            assert!(!reply.blocks.iter().any(|block| matches!(block, Block::Text { text, .. } if text.is_empty())));
            // In the other protocols a block may be replaced or dropped after its deltas.
            assert!(protocol != Protocol::OpenaiChat || shown == reply.text(), "what was shown is not the reply");
        }
        (Err(error), _) => {
            assert!(!error.message.contains(KEY) && !error.message.contains(char::is_control), "{error:?}");
        }
    }
});

fn client(protocol: Protocol) -> Client {
    let (base_url, key) = ("http://model.invalid".into(), Some(Key::new(KEY.into())));
    let limits = Limits { context_window: 8_000, max_output: 1_000 };
    let options = Options { limits, effort: None, idle_timeout: Duration::from_secs(60) };
    Client::new(Endpoint { provider: "acme".into(), base_url, protocol, key }, "one", options).unwrap()
}

/// With the text that was shown on the way.
fn hear(client: &Client, chunks: Vec<Vec<u8>>) -> (Result<Reply, Error>, String) {
    let body = reqwest::Body::wrap_stream(futures_util::stream::iter(chunks.into_iter().map(Ok::<_, Infallible>)));
    let shown = Mutex::new(String::new());
    let on_delta = |delta: Delta<'_>| {
        if let Delta::Text(piece) = delta {
            shown.lock().unwrap().push_str(piece);
        }
    };
    let outcome = block_on(client.fuzz(http::Response::new(body).into(), &on_delta));
    (outcome, shown.into_inner().unwrap())
}

fn calls(reply: &Reply) -> Vec<[&str; 3]> {
    reply.calls().map(|call| [call.id.as_str(), &call.name, &call.arguments]).collect()
}
