//! Asks an Agent over any stream of bytes.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures_util::StreamExt;
use parking_lot::{Mutex, MutexGuard};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::time::sleep;
use tokio_util::codec::{FramedRead, LinesCodecError};
use tokio_util::io::InspectReader;

use crate::wire::{self, Frame, Question};
use crate::{AgentStatus, Error, ErrorCode, Notice, Notices, Request, Response};

/// A line that takes this much more is alive, though the Agent cannot answer before it has the rest.
const PIECE: usize = 64 * 1024;

type Answer = oneshot::Sender<Result<Response, Error>>;
type Asked = (Request, Answer);

/// The connection lasts until the last clone is dropped, or the Agent goes away.
#[derive(Debug, Clone)]
pub struct Client {
    questions: mpsc::UnboundedSender<Asked>,
    talk: Arc<Talk>,
}

/// Why the client gave up a connection that was still open.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Breach {
    #[error("Something that is not the Agent wrote on the line. Keep the login's background programs from printing.")]
    Garbled,
    #[error("A frame on the line was larger than 80 MiB, which is the limit.")]
    TooLarge,
    #[error("The Agent has stopped answering.")]
    Silent,
}

#[derive(Debug, Default)]
struct Talk {
    open: Mutex<HashMap<u64, Answer>>,
    has_asked: Notify,
    signs_of_life: AtomicU64,
    breach: OnceLock<Breach>,
    agent: OnceLock<AgentStatus>,
}

impl Client {
    /// With `patience`, an Agent that owes an answer and gives no sign of life for about that long counts as gone.
    pub fn over(stream: impl AsyncRead + AsyncWrite + Send + 'static, patience: Option<Duration>) -> (Self, Notices) {
        let (questions, mut asked) = mpsc::unbounded_channel();
        let (notify, notices) = Notices::channel();
        let (talk, probes) = (Arc::<Talk>::default(), questions.downgrade());
        let client = Self { questions, talk: talk.clone() };
        tokio::spawn(async move {
            // Side by side, so that a long upload holds up no answer or notice.
            let (reading, writing) = tokio::io::split(stream);
            let breach = tokio::select! {
                () = talk.send(writing, &mut asked) => None,
                breach = talk.receive(reading, &notify) => breach,
                () = talk.until_silent(patience.unwrap_or_default(), probes), if patience.is_some() => Some(Breach::Silent),
            };
            if let Some(breach) = breach {
                talk.breach.get_or_init(|| breach);
            }
            // Only now, so that whoever learns of the end finds its cause.
            drop(asked);
            talk.open().clear();
        });
        (client, notices)
    }

    /// The handshake. After it, a request that this Agent lacks the capability for is refused, and not sent.
    pub async fn greet(&self) -> Result<&AgentStatus, Error> {
        let status = self.ask(Request::Status).await?;
        Ok(self.talk.agent.get_or_init(|| status))
    }

    /// What the Agent said of itself at the handshake.
    pub fn agent(&self) -> Option<&AgentStatus> {
        self.talk.agent.get()
    }

    pub fn breach(&self) -> Option<Breach> {
        self.talk.breach.get().copied()
    }

    pub async fn call(&self, request: Request) -> Result<Response, Error> {
        self.agent().map_or(Ok(()), |agent| agent.admits(&request))?;
        let (answer, answered) = oneshot::channel();
        self.questions.send((request, answer)).map_err(|_| gone())?;
        answered.await.map_err(|_| gone())?
    }

    /// As [`Client::call`], for the kind of answer that the request's documentation names.
    pub async fn ask<T: TryFrom<Response, Error = Error>>(&self, request: Request) -> Result<T, Error> {
        self.call(request).await?.try_into()
    }
}

fn gone() -> Error {
    Error::new(ErrorCode::Disconnected, "The Agent went away before it answered. Try again.")
}

impl Talk {
    fn open(&self) -> MutexGuard<'_, HashMap<u64, Answer>> {
        self.open.lock()
    }

    fn note_life(&self) {
        self.signs_of_life.fetch_add(1, Ordering::Relaxed);
    }

    async fn send(&self, mut writing: impl AsyncWrite + Unpin, asked: &mut mpsc::UnboundedReceiver<Asked>) {
        for id in 1.. {
            let Some((request, answer)) = asked.recv().await else { return };
            let line = serde_json::to_vec(&Question { id, request }).ok().filter(|line| line.len() < wire::MAX_LINE);
            let Some(mut line) = line else {
                let message = "The request is too large. An item holds at most 50 MiB of attachments.";
                drop(answer.send(Err(Error::new(ErrorCode::Invalid, message))));
                continue;
            };
            line.push(b'\n');
            self.open().insert(id, answer);
            self.has_asked.notify_one();
            for piece in line.chunks(PIECE) {
                if writing.write_all(piece).await.is_err() || writing.flush().await.is_err() {
                    return;
                } else if piece.len() == PIECE {
                    self.note_life();
                }
            }
        }
    }

    async fn receive(&self, reading: impl AsyncRead + Unpin, notify: &mpsc::Sender<Notice>) -> Option<Breach> {
        let mut lines = FramedRead::new(InspectReader::new(reading, |_| self.note_life()), wire::codec());
        loop {
            let line = match lines.next().await? {
                Ok(line) => line,
                Err(LinesCodecError::MaxLineLengthExceeded) => return Some(Breach::TooLarge),
                Err(LinesCodecError::Io(cause)) => {
                    return (cause.kind() == std::io::ErrorKind::InvalidData).then_some(Breach::Garbled);
                }
            };
            let (id, result) = match serde_json::from_str(&line) {
                Ok(Frame::Answer { id, response }) => (id, Ok(response)),
                Ok(Frame::Failure { id, error }) => (id, Err(error)),
                Ok(Frame::Notice(notice)) => {
                    drop(notify.try_send(notice));
                    continue;
                }
                Err(cause) => match serde_json::from_str(&line) {
                    Ok(frame) => match unreadable(&frame, &cause) {
                        Some((id, error)) => (id, Err(error)),
                        None => continue,
                    },
                    // A line that broke in the middle of a frame is merely lost.
                    Err(cause) if cause.is_eof() && line.starts_with('{') => return None,
                    // It may have spoilt an answer, which would then be awaited for ever.
                    Err(_) => return Some(Breach::Garbled),
                },
            };
            if let Some(answer) = self.open().remove(&id) {
                drop(answer.send(result));
            }
        }
    }

    /// Some answers take long, so a quiet Agent is asked for its status. One that owes nothing is left in peace.
    async fn until_silent(&self, patience: Duration, probes: mpsc::WeakUnboundedSender<Asked>) {
        loop {
            if self.open().is_empty() {
                self.has_asked.notified().await;
            }
            let before = self.signs_of_life.load(Ordering::Relaxed);
            let is_quiet = || self.signs_of_life.load(Ordering::Relaxed) == before && !self.open().is_empty();
            sleep(patience / 4).await;
            if is_quiet() {
                if let Some(probes) = probes.upgrade() {
                    drop(probes.send((Request::Status, oneshot::channel().0)));
                }
                sleep(patience * 3 / 4).await;
                if is_quiet() {
                    return;
                }
            }
        }
    }
}

/// A newer Agent may say what this program does not know. A notice of that kind is passed over; an answer is an error.
fn unreadable(frame: &serde_json::Value, cause: &serde_json::Error) -> Option<(u64, Error)> {
    let id = frame["answer"]["id"].as_u64().or(frame["failure"]["id"].as_u64())?;
    let message = format!("The Agent's answer could not be read ({cause}). Use the same version on both sides.");
    Some((id, Error::new(ErrorCode::Internal, message)))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader, DuplexStream, duplex};

    use super::*;
    use crate::Upload;

    const PATIENCE: Duration = Duration::from_secs(20);

    fn pair() -> (Client, Notices, BufReader<DuplexStream>) {
        let (near, far) = duplex(4_096);
        let (client, notices) = Client::over(near, Some(PATIENCE));
        (client, notices, BufReader::new(far))
    }

    async fn question(far: &mut BufReader<DuplexStream>) -> Value {
        let mut line = String::new();
        far.read_line(&mut line).await.unwrap();
        serde_json::from_str(&line).unwrap()
    }

    async fn say(far: &mut BufReader<DuplexStream>, frame: Value) {
        far.write_all(format!("{frame}\n").as_bytes()).await.unwrap();
    }

    fn done(id: &Value) -> Value {
        json!({ "answer": { "id": id, "response": { "type": "done", "value": null } } })
    }

    fn upload(bytes: usize) -> Request {
        let attachments = vec![Upload { name: "a".into(), base64: "A".repeat(bytes) }];
        Request::Create { request_id: "r".into(), item: Box::new(crate::NewItem { attachments, ..Default::default() }) }
    }

    #[tokio::test(start_paused = true)]
    async fn a_frozen_agent_is_given_up_but_only_once_it_owes_an_answer() {
        let (client, _notices, _far) = pair();
        sleep(PATIENCE * 100).await;
        assert_eq!(client.breach(), None);
        assert_eq!(client.call(Request::Overview).await.unwrap_err().code, ErrorCode::Disconnected);
        assert_eq!(client.breach(), Some(Breach::Silent));
    }

    #[tokio::test(start_paused = true)]
    async fn a_slow_answer_is_awaited_while_the_agent_answers_probes() {
        let (client, _notices, mut far) = pair();
        let agent = async {
            let slow = question(&mut far).await;
            for _ in 0..10 {
                let probe = question(&mut far).await;
                assert_eq!(probe["request"]["type"], "status");
                say(&mut far, done(&probe["id"])).await;
            }
            say(&mut far, done(&slow["id"])).await;
        };
        tokio::join!(client.ask::<()>(Request::Overview), agent).0.unwrap();
    }

    #[tokio::test(start_paused = true)]
    async fn a_slow_upload_is_no_silence_and_holds_up_no_notice() {
        let (client, mut notices, mut far) = pair();
        let agent = async {
            for seq in 1..=20 {
                far.read_exact(&mut vec![0; PIECE]).await.unwrap();
                sleep(PATIENCE / 2).await;
                if seq == 10 {
                    say(&mut far, json!({ "notice": { "seq": 1, "news": { "type": "settings" } } })).await;
                    assert_eq!(notices.recv().await.unwrap().0.seq, 1);
                }
            }
            say(&mut far, done(&json!(1))).await;
        };
        tokio::join!(client.ask::<()>(upload(PIECE * 21)), agent).0.unwrap();
    }

    #[tokio::test]
    async fn what_is_no_frame_or_too_large_ends_the_connection() {
        let flood = vec![b'x'; wire::MAX_LINE + 1];
        for (bytes, breach) in
            [(&b"You have mail.\n"[..], Breach::Garbled), (b"\xff\n", Breach::Garbled), (&flood, Breach::TooLarge)]
        {
            let (near, mut far) = duplex(1 << 24);
            let (client, _notices) = Client::over(near, None);
            let (answer, _) = tokio::join!(client.call(Request::Status), far.write_all(bytes));
            assert_eq!((answer.unwrap_err().code, client.breach()), (ErrorCode::Disconnected, Some(breach)));
        }
    }

    #[tokio::test(start_paused = true)]
    async fn an_agent_of_the_first_release_is_not_sent_what_it_lacks() {
        let (client, _notices, mut far) = pair();
        let value = json!({ "version": "0.0.9", "protocol": 1, "pid": 7, "home": "/h", "host": "serve" });
        let agent = async {
            let id = question(&mut far).await["id"].take();
            say(&mut far, json!({ "answer": { "id": id, "response": { "type": "status", "value": value } } })).await;
        };
        tokio::join!(client.greet(), agent).0.unwrap();
        let refusal = client.call(Request::Schedules).await.unwrap_err().message;
        assert!(refusal.contains("release 0.0.9, which lacks \"schedules\""), "{refusal}");
    }
}
