//! Asks an Agent over any stream of bytes.

use std::collections::HashMap;

use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::{mpsc, oneshot};
use tokio_util::codec::Framed;

use crate::wire::{self, Frame, Question};
use crate::{Error, ErrorCode, Notice, Request, Response};

/// A reader that falls further behind than this sees a gap.
const UNREAD_NOTICES: usize = 4_096;

type Answer = oneshot::Sender<Result<Response, Error>>;

/// The connection lasts until the last clone is dropped, or the Agent goes away.
#[derive(Debug, Clone)]
pub struct Client {
    questions: mpsc::UnboundedSender<(Request, Answer)>,
}

/// Ends when the connection does.
pub type Notices = mpsc::Receiver<Notice>;

impl Client {
    pub fn over(stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static) -> (Self, Notices) {
        let (questions, asked) = mpsc::unbounded_channel();
        let (notify, notices) = mpsc::channel(UNREAD_NOTICES);
        tokio::spawn(converse(stream, asked, notify));
        (Self { questions }, notices)
    }

    pub async fn call(&self, request: Request) -> Result<Response, Error> {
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

async fn converse(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    mut asked: mpsc::UnboundedReceiver<(Request, Answer)>,
    notify: mpsc::Sender<Notice>,
) {
    let mut lines = Framed::new(stream, wire::codec());
    let mut open: HashMap<u64, Answer> = HashMap::new();
    let mut id = 0;
    loop {
        tokio::select! {
            question = asked.recv() => {
                let Some((request, answer)) = question else { return };
                id += 1;
                match serde_json::to_string(&Question { id, request }) {
                    Ok(line) if line.len() < wire::MAX_LINE => {
                        open.insert(id, answer);
                        if lines.send(line).await.is_err() {
                            return;
                        }
                    }
                    _ => {
                        let message = "The request is too large. An item holds at most 50 MiB of attachments.";
                        drop(answer.send(Err(Error::new(ErrorCode::Invalid, message))));
                    }
                }
            }
            line = lines.next() => {
                let Some(Ok(line)) = line else { return };
                let (id, result) = match serde_json::from_str(&line) {
                    Ok(Frame::Answer { id, response }) => (id, Ok(response)),
                    Ok(Frame::Failure { id, error }) => (id, Err(error)),
                    Ok(Frame::Notice(notice)) => {
                        drop(notify.try_send(notice));
                        continue;
                    }
                    Err(cause) => match unreadable(&line, &cause) {
                        Some((id, error)) => (id, Err(error)),
                        None => continue,
                    },
                };
                if let Some(answer) = open.remove(&id) {
                    drop(answer.send(result));
                }
            }
        }
    }
}

/// A newer Agent may say what this program does not know. A notice of that kind is passed over; an answer is an error.
fn unreadable(line: &str, cause: &serde_json::Error) -> Option<(u64, Error)> {
    let frame: serde_json::Value = serde_json::from_str(line).ok()?;
    let id = frame["answer"]["id"].as_u64().or(frame["failure"]["id"].as_u64())?;
    let message = format!("The Agent's answer could not be read ({cause}). Use the same version on both sides.");
    Some((id, Error::new(ErrorCode::Internal, message)))
}
