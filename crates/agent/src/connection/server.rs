//! Answers one connection's questions, and sends it the news that it asked for.

use std::sync::Arc;
use std::time::Duration;

use api::wire::{self, Frame, Question};
use api::{Error, ErrorCode, HostKind, News, Notice, Request, Response};
use futures_util::{SinkExt, StreamExt};
use host::socket::{self, Listener, Stream};
use serde::de::IgnoredAny;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::broadcast::{Receiver, error::RecvError};
use tokio::sync::mpsc;
use tokio_util::codec::Framed;

use crate::agent::Agent;
use crate::awake::Active;
use crate::failure::{Failure, internal};
use crate::relief;
use crate::{delivery, handlers};

/// A connection with this many open questions is not read until one is answered.
const MAX_OPEN: usize = 256;

pub async fn accept(agent: Arc<Agent>, listener: Listener) {
    while let Some(accepted) = agent.stopping.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok(stream) => drop(tokio::spawn(admit(agent.clone(), stream))),
            Err(cause) => {
                tracing::warn!(%cause, "a connection was not accepted");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Peer {
    /// The program that hosts the Agent.
    Host,
    Guest,
    /// A process that one of this Agent's Runs or checks started. It cannot act as the user.
    Command,
}

async fn admit(agent: Arc<Agent>, stream: Stream) {
    let is_command = match socket::peer(&stream) {
        Some(pid) => host::process::descends_from_a_run(pid, &agent.home.ledger()).await,
        None => true,
    };
    serve(agent, stream, if is_command { Peer::Command } else { Peer::Guest }).await;
}

pub async fn serve(agent: Arc<Agent>, stream: impl AsyncRead + AsyncWrite + Unpin, peer: Peer) {
    let is_guest = peer != Peer::Host;
    let mut connection = Connection {
        agent: agent.clone(),
        peer,
        news: None,
        only: None,
        seq: 0,
        follows: Vec::new(),
        waits: false,
        asking: None,
    };
    agent.stopped.run_until_cancelled(connection.converse(stream)).await;
    drop(connection.asking.take());
    if !connection.follows.is_empty() {
        agent.unfollow(connection.follows).await;
    }
    if connection.waits {
        agent.supervisor.guests.send_modify(|guests| *guests -= usize::from(is_guest));
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Failure {
    Failure::invalid(format!("The request cannot be read: {cause}."))
}

struct Connection {
    agent: Arc<Agent>,
    peer: Peer,
    news: Option<Receiver<News>>,
    /// The items and Sessions whose news it wants, unless it wants all.
    only: Option<Vec<String>>,
    seq: u64,
    follows: Vec<String>,
    /// It follows an item or attends a Session.
    waits: bool,
    /// It has asked for the home.
    asking: Option<Active>,
}

impl Connection {
    async fn converse(&mut self, stream: impl AsyncRead + AsyncWrite + Unpin) -> Option<()> {
        let mut lines = Framed::new(stream, wire::codec());
        let (answer, mut answers) = mpsc::unbounded_channel();
        let (mut open, mut may_ask) = (0, true);
        while may_ask || open > 0 {
            let frame = tokio::select! {
                line = lines.next(), if may_ask && open < MAX_OPEN => {
                    // A script may close its side, and still wait for its answers.
                    may_ask = line.is_some();
                    if let Some(line) = line {
                        let line = line.ok()?;
                        open += 1;
                        match serde_json::from_str(&line) {
                            Ok(Question { id, request }) => self.take(id, request, answer.clone()).await,
                            // One that is nested too deeply can still be skipped over, for its id.
                            Err(cause) => {
                                let Question { id, request: IgnoredAny } = serde_json::from_str(&line).ok()?;
                                drop(answer.send(Frame::Failure { id, error: unreadable(cause).into() }));
                            }
                        }
                    }
                    continue;
                }
                frame = answers.recv() => {
                    open -= 1;
                    frame?
                }
                notice = self.next_notice() => Frame::Notice(notice),
            };
            lines.send(serde_json::to_string(&frame).ok()?).await.ok()?;
        }
        None
    }

    async fn take(&mut self, id: u64, request: serde_json::Value, answer: mpsc::UnboundedSender<Frame>) {
        let reply = move |result: Result<Response, Failure>| {
            drop(answer.send(match result {
                Ok(response) => Frame::Answer { id, response },
                Err(failure) => Frame::Failure { id, error: failure.into() },
            }));
        };
        match serde_path_to_error::deserialize(request) {
            Err(cause) => reply(Err(unreadable(cause))),
            Ok(request) if self.peer == Peer::Command && !matches!(request, Request::Status) => {
                reply(Err(Failure::refused(
                    "Work Center takes no requests from its own Runs. Only the user can ask this.",
                )));
            }
            Ok(Request::Subscribe { item }) => reply(self.subscribe(item).await),
            Ok(Request::Follow { item }) => reply(self.follow(&item).await),
            Ok(Request::Attend { session }) => reply(self.attend(&session).await),
            Ok(Request::Relieve) if self.agent.kind == HostKind::Temporary => {
                self.asking.get_or_insert_with(|| relief::ask(self.agent.clone()));
                reply(Ok(Response::Done(())));
            }
            Ok(request) => {
                let handling = tokio::spawn(handlers::handle(self.agent.clone(), request));
                tokio::spawn(async move { reply(handling.await.unwrap_or_else(|cause| Err(internal(cause).into()))) });
            }
        }
    }

    async fn subscribe(&mut self, item: Option<String>) -> Result<Response, Failure> {
        let id = match item {
            Some(item) => Some(self.agent.item_id(&item).await?),
            None => None,
        };
        self.listen(id);
        Ok(Response::Done(()))
    }

    /// To the news of one item or Session, or of everything.
    fn listen(&mut self, id: Option<String>) {
        if self.news.is_none() {
            (self.news, self.only) = (Some(self.agent.news.subscribe()), Some(Vec::new()));
        }
        match (id, &mut self.only) {
            (Some(id), Some(only)) => only.push(id),
            _ => self.only = None,
        }
    }

    fn wait(&mut self) {
        if !std::mem::replace(&mut self.waits, true) {
            self.agent.supervisor.guests.send_modify(|guests| *guests += usize::from(self.peer != Peer::Host));
        }
    }

    async fn attend(&mut self, session: &str) -> Result<Response, Failure> {
        let id = self.agent.session_id(session).await?;
        self.listen(Some(id.clone()));
        self.wait();
        handlers::sessions::show(&self.agent, &id).await
    }

    async fn follow(&mut self, item: &str) -> Result<Response, Failure> {
        if self.agent.kind == HostKind::None {
            let message = "No Agent is running, so there is nothing to follow. Start one.";
            return Err(Error::new(ErrorCode::Refused, message).into());
        }
        let id = self.agent.item_id(item).await?;
        self.subscribe(Some(id.clone())).await?;
        if self.agent.item(&id).await?.is_being_delivered() {
            // What it was waiting for may have happened. If the forge cannot be asked, the watch will say so.
            drop(delivery::refresh(&self.agent, &id).await);
        }
        let chain = self.agent.follow(&id).await?;
        self.wait();
        self.follows.extend(chain);
        handlers::show(&self.agent, &id).await
    }

    async fn next_notice(&mut self) -> Notice {
        while let Some(news) = &mut self.news {
            match news.recv().await {
                Ok(news) => {
                    let is_about =
                        |only: &Vec<String>| only.iter().any(|id| news.item().or(news.session()) == Some(id));
                    if self.only.as_ref().is_none_or(is_about) {
                        self.seq += 1;
                        return Notice { seq: self.seq, news };
                    }
                }
                // What was missed may have been the last word, so the gap is shown at once.
                Err(RecvError::Lagged(missed)) => {
                    self.seq += missed + 1;
                    return Notice { seq: self.seq, news: News::Settings };
                }
                Err(RecvError::Closed) => break,
            }
        }
        std::future::pending().await
    }
}
