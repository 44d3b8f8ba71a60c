//! A scripted HTTP server on loopback.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

#[derive(Debug, Clone)]
pub struct Request {
    /// The method and the target.
    pub line: String,
    pub headers: BTreeMap<String, String>,
    pub json: Value,
}

pub enum Reply {
    Whole(u16, String, Vec<u8>),
    Endless,
    Never,
}

impl Reply {
    pub fn of(status: u16, media_type: &str, body: impl AsRef<[u8]>) -> Self {
        Self::Whole(status, format!("content-type: {media_type}"), body.as_ref().into())
    }

    pub fn json(status: u16, body: Value) -> Self {
        Self::of(status, "application/json", body.to_string())
    }

    pub fn redirect(to: &str) -> Self {
        Self::Whole(307, format!("location: {to}"), Vec::new())
    }
}

pub struct Site {
    pub address: SocketAddr,
    seen: Arc<Mutex<Vec<Request>>>,
}

impl Site {
    /// It serves until the test's runtime ends.
    pub async fn start(script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let site = Self { address: listener.local_addr().unwrap(), seen: Arc::default() };
        let (seen, script) = (site.seen.clone(), Arc::new(script));
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let (seen, script) = (seen.clone(), script.clone());
                tokio::spawn(serve(stream, move |request| {
                    seen.lock().unwrap().push(request.clone());
                    script(&request)
                }));
            }
        });
        site
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn seen(&self) -> Vec<Request> {
        self.seen.lock().unwrap().clone()
    }
}

async fn serve(stream: TcpStream, answer: impl FnOnce(Request) -> Reply) -> Option<()> {
    let mut lines = BufReader::new(stream).lines();
    let line = lines.next_line().await.ok()??.replace(" HTTP/1.1", "");
    let mut headers = BTreeMap::new();
    while let Some((name, value)) = lines.next_line().await.ok()??.split_once(": ") {
        headers.insert(name.to_lowercase(), value.to_owned());
    }
    let mut stream = lines.into_inner();
    let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    stream.read_exact(&mut body).await.ok()?;
    match answer(Request { line, headers, json: serde_json::from_slice(&body).unwrap_or_default() }) {
        Reply::Whole(status, header, body) => {
            let length = body.len();
            let head =
                format!("HTTP/1.1 {status} \r\n{header}\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n");
            stream.write_all(&[head.as_bytes(), &body].concat()).await.ok()
        }
        Reply::Endless => {
            stream.write_all(b"HTTP/1.1 200 \r\ncontent-type: text/plain\r\n\r\n").await.ok()?;
            loop {
                stream.write_all(&[b'x'; 1 << 16]).await.ok()?;
            }
        }
        Reply::Never => std::future::pending().await,
    }
}
