//! The lines between a client and an Agent, read as either side reads them.

#![no_main]

use std::io::{self, Cursor};
use std::time::Duration;

use api::wire::{Frame, Question};
use api::{Client, Request};
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use fuzz::{block_on, in_chunks};
use serde::Serialize;
use serde_json::Value;
use tokio::time::{sleep, timeout};
use tokio_util::io::StreamReader;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for line in String::from_utf8_lossy(input).lines() {
        survives_a_round_trip(line, question);
        survives_a_round_trip(line, |line| serde_json::from_str::<Frame>(line));
    }
    assert_eq!(block_on(hear(vec![input.to_vec()])), block_on(hear(in_chunks(input))), "the chunks matter");
});

/// In two steps, as an Agent does so that it can refuse a request under its id.
fn question(line: &str) -> serde_json::Result<Question> {
    let Question::<Value> { id, request } = serde_json::from_str(line)?;
    Ok(Question { id, request: serde_json::from_value(request)? })
}

fn survives_a_round_trip<T: Serialize>(line: &str, read: fn(&str) -> serde_json::Result<T>) {
    let Ok(first) = read(line) else { return };
    let sent = serde_json::to_string(&first).unwrap();
    assert!(!sent.contains(['\n', '\r']), "{sent}");
    let second = read(&sent).unwrap_or_else(|cause| panic!("{sent} cannot be read: {cause}"));
    assert_eq!(serde_json::to_string(&second).unwrap(), sent);
}

/// All that a client with two open questions makes of these bytes.
async fn hear(chunks: Vec<Vec<u8>>) -> String {
    let once_asked = stream::once(sleep(Duration::from_secs(1))).map(|()| Vec::new());
    let chunks = once_asked.chain(stream::iter(chunks)).map(|chunk| io::Result::Ok(Cursor::new(chunk)));
    let (client, mut notices) = Client::over(tokio::io::join(StreamReader::new(chunks), tokio::io::sink()), None);
    let answers = join_all([Request::Status, Request::Overview].map(|request| client.call(request)));
    let answers = timeout(Duration::from_secs(60), answers).await.expect("a question outlived its connection");
    let notices: Vec<_> = stream::poll_fn(|context| notices.poll_recv(context)).collect().await;
    format!("{answers:?} {notices:?} {:?}", client.breach())
}
