//! Requests over the home's socket. The command line would not do: with no Agent there, it recovers the home itself.

use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use super::Round;
use super::tally::Count;
use crate::support::*;

/// It only keeps a broken build from hanging.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// The value, or the Agent's refusal.
pub type Answered = Result<Value, Value>;

pub fn connect(world: &World) -> Option<UnixStream> {
    UnixStream::connect(world.home.join("run/agent.sock")).ok()
}

pub fn send(mut stream: &UnixStream, request: &Value) -> Option<()> {
    stream.write_all(format!("{}\n", json!({"id": 1, "request": request})).as_bytes()).ok()
}

pub struct Wire<'a> {
    round: &'a Round<'a>,
    stream: Option<BufReader<UnixStream>>,
}

impl<'a> Wire<'a> {
    pub fn new(round: &'a Round<'a>) -> Self {
        Self { round, stream: None }
    }

    /// For what changes nothing.
    pub fn read(&mut self, request: Value) -> Value {
        loop {
            if let Some(answered) = self.ask(&request) {
                return answered.unwrap_or_else(|error| panic!("{request}: {}", error["message"]));
            }
        }
    }

    /// Sends it, under its request id, until it is answered.
    pub fn change(&mut self, request: &Value) -> Answered {
        let mut was_made = false;
        loop {
            match self.change_once(request) {
                Ok(Err(error)) if was_made => panic!("{request} was made, and is now refused: {}", error["message"]),
                Ok(answered) => return answered,
                Err(is_made) => was_made = is_made,
            }
        }
    }

    /// If a kill cuts the answer off, says whether the next Agent knows the change as made.
    pub fn change_once(&mut self, request: &Value) -> Result<Answered, bool> {
        self.wait_for_an_agent();
        self.round.tally.add(Count::Changes, 1);
        self.ask(request).ok_or_else(|| {
            let is_made = self.read(json!({"type": "applied", "requestId": request["requestId"]})) == true;
            self.round.tally.add(Count::Unanswered, 1);
            self.round.tally.add(Count::MadeUnanswered, is_made.into());
            is_made
        })
    }

    fn wait_for_an_agent(&mut self) {
        while self.ask(&json!({"type": "status"})).is_none() {}
    }

    /// `None` if the Agent died first.
    fn ask(&mut self, request: &Value) -> Option<Answered> {
        until("an Agent listens", || {
            self.round.give_way_to_a_failure();
            self.stream = self.stream.take().or_else(|| connect(self.round.world).map(BufReader::new));
            self.stream.is_some()
        });
        let (mut stream, mut line) = (self.stream.take()?, String::new());
        stream.get_ref().set_read_timeout(Some(PATIENCE)).ok()?;
        send(stream.get_ref(), request)?;
        let read = stream.read_line(&mut line);
        assert!(!read.is_err_and(|error| error.kind() == ErrorKind::WouldBlock), "{request} is never answered");
        let mut frame: Value = serde_json::from_str(line.strip_suffix('\n')?).unwrap();
        self.stream = Some(stream);
        let Some(failure) = frame.get("failure") else { return Some(Ok(frame["answer"]["response"]["value"].take())) };
        let error = &failure["error"];
        let is_a_refusal = ["stale", "closed", "refused", "invalid"].iter().any(|code| error["code"] == *code);
        assert!(is_a_refusal, "{request} failed as {}: {}", error["code"], error["message"]);
        Some(Err(error.clone()))
    }
}
