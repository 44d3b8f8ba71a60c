//! A scripted model on loopback that speaks all three protocols.

use std::io::{self, BufReader};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, JoinHandle};

use serde_json::json;

use crate::answer::{Content, Ending, Reply};
use crate::request::Protocol;
use crate::{Answer, Request, events, http};

type Script = Box<dyn Fn(&Request) -> Answer + Send + Sync>;

/// Each connection has a thread of its own, so a script may block. Dropping the server closes them all.
pub struct ModelServer {
    address: SocketAddr,
    state: Arc<State>,
    acceptor: Option<JoinHandle<()>>,
}

struct State {
    answer: Script,
    listing: Script,
    requests: Mutex<Vec<Request>>,
    faults: Mutex<Vec<String>>,
    connections: Mutex<Vec<Weak<TcpStream>>>,
    calls: AtomicU64,
    stopping: AtomicBool,
}

impl ModelServer {
    /// Its model list holds one model, `scripted`.
    pub fn start(answer: impl Fn(&Request) -> Answer + Send + Sync + 'static) -> Self {
        let models = json!({"object": "list", "data": [{"id": "scripted", "object": "model"}], "has_more": false});
        Self::start_with_listing(answer, move |_| Answer::json(200, &models))
    }

    /// `listing` answers the requests for the model list.
    pub fn start_with_listing(
        answer: impl Fn(&Request) -> Answer + Send + Sync + 'static,
        listing: impl Fn(&Request) -> Answer + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port on loopback");
        let address = listener.local_addr().unwrap();
        let state = Arc::new(State {
            answer: Box::new(answer),
            listing: Box::new(listing),
            requests: Mutex::default(),
            faults: Mutex::default(),
            connections: Mutex::default(),
            calls: AtomicU64::new(1),
            stopping: AtomicBool::new(false),
        });
        let shared = Arc::clone(&state);
        Self { address, state, acceptor: Some(thread::spawn(move || accept(&listener, &shared))) }
    }

    /// Ends in `/v1`.
    pub fn url(&self) -> String {
        format!("http://{}/v1", self.address)
    }

    /// The valid model requests so far. Each is listed before its script runs.
    pub fn requests(&self) -> Vec<Request> {
        self.state.requests.lock().unwrap().clone()
    }

    /// Requests that a provider would refuse, and panics of the script. Each was answered with 400.
    pub fn faults(&self) -> Vec<String> {
        self.state.faults.lock().unwrap().clone()
    }

    /// How many connections were opened so far.
    pub fn connections(&self) -> usize {
        self.state.connections.lock().unwrap().len()
    }
}

impl Drop for ModelServer {
    fn drop(&mut self) {
        self.state.stopping.store(true, Ordering::SeqCst);
        // Only a connection wakes a thread that waits in `accept`.
        if let (Ok(_), Some(acceptor)) = (TcpStream::connect(self.address), self.acceptor.take()) {
            let _ = acceptor.join();
        }
        for connection in self.state.connections.lock().unwrap().iter().filter_map(Weak::upgrade) {
            let _ = connection.shutdown(Shutdown::Both);
        }
    }
}

fn accept(listener: &TcpListener, state: &Arc<State>) {
    for connection in listener.incoming().flatten() {
        if state.stopping.load(Ordering::SeqCst) {
            return;
        }
        let (connection, state) = (Arc::new(connection), Arc::clone(state));
        state.connections.lock().unwrap().push(Arc::downgrade(&connection));
        // An error here is a client that went away, which tests do on purpose.
        thread::spawn(move || state.serve(&connection).ok());
    }
}

impl State {
    fn serve(&self, mut connection: &TcpStream) -> io::Result<()> {
        connection.set_nodelay(true)?;
        let mut reader = BufReader::new(connection);
        loop {
            let incoming = http::read(&mut reader)?;
            let size = incoming.body.len() as u64;
            let protocol = Protocol::at(path(&incoming.target));
            let answer = self.decide(incoming, protocol).unwrap_or_else(|fault| {
                self.faults.lock().unwrap().push(fault.clone());
                Answer::refuse(400, "invalid_request_error", &fault)
            });
            let (status, content_type, body) = match answer.content {
                Content::Raw { status, content_type, body } => (status, content_type, body),
                Content::Reply(reply) => {
                    let tokens = reply.prompt_tokens.unwrap_or(size / 4);
                    let protocol = protocol.expect("a model list is answered with raw bytes or JSON");
                    let stream = events::stream(protocol, &self.with_call_ids(reply), tokens);
                    let closing = if answer.ending == Ending::Whole { stream.closing.as_str() } else { "" };
                    (200, "text/event-stream".into(), (stream.content + closing).into_bytes())
                }
            };
            http::write_head(&mut connection, status, &content_type, &answer.headers)?;
            for chunk in body.chunks(if answer.byte_by_byte { 1 } else { 16 * 1024 }) {
                http::write_chunk(&mut connection, chunk)?;
            }
            match answer.ending {
                Ending::Whole => http::write_chunk(&mut connection, b"")?,
                Ending::Cut => return Ok(()),
                Ending::Silent => return io::copy(&mut reader, &mut io::sink()).map(drop),
            }
        }
    }

    fn decide(&self, incoming: http::Incoming, protocol: Option<Protocol>) -> Result<Answer, String> {
        let is_post = incoming.method == "POST";
        let mut request = Request::new(incoming);
        match protocol {
            Some(protocol) if is_post => {
                request.read_history(protocol)?;
                self.requests.lock().unwrap().push(request.clone());
                run(&self.answer, &request)
            }
            _ if !is_post && path(&request.target).ends_with("/models") => run(&self.listing, &request),
            _ => Err(format!("nothing is served at {}", request.target)),
        }
    }

    fn with_call_ids(&self, mut reply: Reply) -> Reply {
        for call in &mut reply.calls {
            call.id.get_or_insert_with(|| format!("call_{}", self.calls.fetch_add(1, Ordering::SeqCst)));
        }
        reply
    }
}

fn run(script: &Script, request: &Request) -> Result<Answer, String> {
    catch_unwind(AssertUnwindSafe(|| script(request))).map_err(|panic| {
        let words = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!("the script panicked: {}", words.unwrap_or_default())
    })
}

fn path(target: &str) -> &str {
    target.split_once('?').map_or(target, |(path, _)| path)
}
