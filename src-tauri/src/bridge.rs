//! Carries the window's requests to the Agent, and the Agent's notices to the window.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use agent::{Home, Link};
use api::{Client, Error, ErrorCode, HostKind, News, Notice, Request, Response};
use serde::Serialize;
use tauri::State;
use tauri::ipc::Channel;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::dropped::Dropped;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

/// What the window is told unasked. `Signal` in ui/src/api/client.ts mirrors it.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Signal {
    /// Notices may have been missed before this.
    Connected,
    Lost {
        error: Error,
    },
    Notice {
        notice: Box<Notice>,
    },
    Dragging {
        over: bool,
    },
    Dropped(Dropped),
}

/// What the tray and the notifications are told, with or without a window.
#[derive(Clone, Copy)]
pub enum Heard<'a> {
    /// At each connection and after each gap: news may have been missed. `hosts` says that the Agent ends with us.
    Anew {
        hosts: bool,
    },
    Lost,
    News(&'a News),
}

type Connection = Result<Client, Error>;

#[derive(Default)]
pub struct Bridge {
    /// `None` until the first attempt has ended.
    connection: watch::Sender<Option<Connection>>,
    window: Mutex<Option<Channel<Signal>>>,
}

#[tauri::command]
pub async fn call(bridge: State<'_, Arc<Bridge>>, request: Request) -> Result<Response, Error> {
    bridge.client().await?.call(request).await
}

/// A page that is loaded again takes the place of the last one.
#[tauri::command]
pub fn listen(bridge: State<'_, Arc<Bridge>>, channel: Channel<Signal>) {
    *bridge.window() = Some(channel);
    bridge.tell_connection();
}

fn ended() -> Error {
    Error::new(ErrorCode::Disconnected, "The Agent went away. Nothing that it had stored is lost.")
}

impl Bridge {
    fn window(&self) -> MutexGuard<'_, Option<Channel<Signal>>> {
        self.window.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn client(&self) -> Connection {
        let mut connection = self.connection.subscribe();
        let connection = connection.wait_for(Option::is_some).await.ok().and_then(|connection| connection.clone());
        connection.ok_or_else(ended)?
    }

    pub async fn ask<T: TryFrom<Response, Error = Error>>(&self, request: Request) -> Result<T, Error> {
        self.client().await?.ask(request).await
    }

    /// Tauri would keep each large signal for a page that never fetches it.
    pub fn forget_window(&self) {
        *self.window() = None;
    }

    pub fn tell(&self, signal: Signal) {
        if let Some(Err(cause)) = self.window().as_ref().map(|window| window.send(signal)) {
            tracing::debug!(%cause, "the window missed a signal");
        }
    }

    fn tell_connection(&self) {
        // Held while it is told, so that a later state cannot overtake it.
        match &*self.connection.borrow() {
            Some(Ok(_)) => self.tell(Signal::Connected),
            Some(Err(error)) => self.tell(Signal::Lost { error: error.clone() }),
            None => {}
        }
    }

    fn set(&self, connection: Connection) {
        self.connection.send_replace(Some(connection));
        self.tell_connection();
    }

    /// Hosts the Agent or attaches to it, again whenever the connection ends. Once `closing`, it stops what it hosts.
    pub async fn stay_linked(self: Arc<Self>, home: Home, closing: CancellationToken, hear: impl Fn(Heard) + Sync) {
        let mut pause = FIRST_PAUSE;
        while let Some(opened) = closing.run_until_cancelled(Link::open(&home, HostKind::Desktop)).await {
            match opened {
                Ok(mut link) => {
                    if let Some(error) = closing.run_until_cancelled(self.relay(&mut link, &hear)).await {
                        self.set(Err(error));
                        hear(Heard::Lost);
                    }
                    link.close().await;
                    pause = FIRST_PAUSE;
                }
                Err(error) => {
                    tracing::warn!(code = ?error.code, "the Agent could not be reached");
                    self.set(Err(error));
                    hear(Heard::Lost);
                    pause = LONGEST_PAUSE.min(pause * 2);
                }
            }
            closing.run_until_cancelled(tokio::time::sleep(pause)).await;
        }
    }

    /// Until the connection ends, and then says why.
    async fn relay(&self, link: &mut Link, hear: &(impl Fn(Heard) + Sync)) -> Error {
        if let Err(error) = link.client.call(Request::Subscribe { item: None }).await {
            return error;
        }
        self.set(Ok(link.client.clone()));
        let (anew, mut seq) = (Heard::Anew { hosts: link.hosts() }, 0);
        hear(anew);
        while let Some(notice) = link.notices.recv().await {
            if std::mem::replace(&mut seq, notice.seq) + 1 != notice.seq {
                hear(anew);
            }
            hear(Heard::News(&notice.news));
            self.tell(Signal::Notice { notice: Box::new(notice) });
        }
        ended()
    }
}
