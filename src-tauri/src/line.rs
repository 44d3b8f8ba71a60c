//! The line to one Agent, which is opened again whenever it ends.

use std::time::Duration;

use agent::{Backoff, Home, Link, Remote, Starting};
use api::{Client, Error, ErrorCode, HostKind, Notice, Overview, Request, Response};
use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// For a line that broke under a change to come back, so that the Agent can say whether it made that.
const TIME_TO_SETTLE: Duration = Duration::from_secs(20);

/// An Agent's name in config.toml. This machine's has none.
pub type Name = Option<String>;

#[derive(Clone, Default)]
pub enum Standing {
    #[default]
    Connecting,
    Online {
        client: Client,
        /// The Agent ends with this program.
        hosts: bool,
    },
    Offline {
        error: Error,
        /// It is tried again only rarely.
        needs_person: bool,
    },
}

pub enum Heard {
    /// Its standing has changed. At each connection, news may have been missed.
    Change,
    /// Some notices may have been missed.
    Gap,
    Notice(Box<Notice>),
}

pub struct Line {
    pub name: Name,
    pub remote: Option<Remote>,
    pub standing: watch::Sender<Standing>,
    /// Its overview may be out of date.
    pub stale: Notify,
    /// Cuts a pause between attempts short.
    pub retry: Notify,
    pub ending: CancellationToken,
    overview: Mutex<Option<Overview>>,
}

impl Line {
    pub fn new(name: Name, remote: Option<Remote>, ending: CancellationToken) -> Self {
        let (standing, stale, retry, overview) = Default::default();
        Self { name, remote, standing, stale, retry, ending, overview }
    }

    async fn client(&self) -> Result<Client, Error> {
        let mut standing = self.standing.subscribe();
        let tried = standing.wait_for(|it| !matches!(it, Standing::Connecting));
        match self.ending.run_until_cancelled(tried).await.and_then(Result::ok).as_deref() {
            Some(Standing::Online { client, .. }) => Ok(client.clone()),
            Some(Standing::Offline { error, .. }) => Err(error.clone()),
            _ => Err(ended()),
        }
    }

    pub async fn ask<T: TryFrom<Response, Error = Error>>(&self, request: Request) -> Result<T, Error> {
        self.client().await?.ask(request).await
    }

    /// A change whose answer is lost is never made behind the user's back: it is only found out whether it was made.
    pub async fn call(&self, request: Request) -> Result<Response, Error> {
        let mut standing = self.standing.subscribe();
        let client = self.client().await?;
        let Some(request_id) = request.request_id().map(String::from) else { return client.call(request).await };
        let lost = match client.call(request.clone()).await {
            Err(error) if error.code == ErrorCode::Disconnected => error,
            answer => return answer,
        };
        let settling = async {
            loop {
                if let Ok(applied) = self.ask::<bool>(Request::Applied { request_id: request_id.clone() }).await {
                    return applied;
                }
                drop(standing.changed().await);
            }
        };
        match timeout(TIME_TO_SETTLE, settling).await {
            // Under its id it changes nothing now, and fetches the answer.
            Ok(true) => self.client().await?.call(request).await,
            _ => Err(lost),
        }
    }

    /// The last that was fetched.
    pub fn overview(&self) -> Option<Overview> {
        self.overview.lock().clone()
    }

    pub async fn fetch_overview(&self) {
        let overview = self.ask::<Box<Overview>>(Request::Overview).await.ok().map(|overview| *overview);
        *self.overview.lock() = overview;
    }

    fn set(&self, standing: Standing, hear: &impl Fn(Heard)) {
        self.standing.send_replace(standing);
        hear(Heard::Change);
    }

    /// Until it is `ending`. Then it stops what it hosts.
    pub async fn keep(&self, home: &Home, hear: impl Fn(Heard) + Sync) {
        match &self.remote {
            Some(remote) => {
                self.ending.run_until_cancelled(Box::pin(self.keep_remote(home, remote, &hear))).await;
            }
            None => self.keep_local(home, &hear).await,
        }
    }

    /// Hosts the Agent, or attaches to it.
    async fn keep_local(&self, home: &Home, hear: &(impl Fn(Heard) + Sync)) {
        let (mut pause, offline) = (FIRST_PAUSE, |error| Standing::Offline { error, needs_person: false });
        while let Some(opened) = self.ending.run_until_cancelled(Link::open(home, HostKind::Desktop)).await {
            match opened {
                Ok(mut link) => {
                    let has_ended = self.ending.run_until_cancelled(self.relay(&mut link, hear)).await.is_some();
                    if has_ended && link.host_kind() == Some(HostKind::Temporary) {
                        // It was asked to go. The home is taken before another command can, and requests wait for that.
                        self.standing.send_replace(Standing::Connecting);
                        continue;
                    } else if has_ended {
                        self.set(offline(ended()), hear);
                    }
                    link.close().await;
                    pause = FIRST_PAUSE;
                }
                Err(error) => {
                    tracing::warn!(code = ?error.code, "the Agent could not be reached");
                    self.set(offline(error), hear);
                    pause = LONGEST_PAUSE.min(pause * 2);
                }
            }
            self.ending.run_until_cancelled(sleep(pause)).await;
        }
    }

    async fn keep_remote(&self, home: &Home, remote: &Remote, hear: &(impl Fn(Heard) + Sync)) {
        let mut backoff = Backoff::default();
        loop {
            let trouble = match remote.open(home, Starting::IfNeeded).await {
                Ok(mut link) => {
                    self.relay(&mut link, hear).await;
                    remote.why_lost(&mut link).await
                }
                Err(trouble) => trouble,
            };
            let (pause, needs_person) = (backoff.after(&trouble), trouble.needs_person());
            self.set(Standing::Offline { error: trouble.into(), needs_person }, hear);
            drop(timeout(pause, self.retry.notified()).await);
        }
    }

    /// Until the connection ends.
    async fn relay(&self, link: &mut Link, hear: &(impl Fn(Heard) + Sync)) {
        if link.client.call(Request::Subscribe { item: None }).await.is_err() {
            return;
        }
        self.set(Standing::Online { client: link.client.clone(), hosts: link.hosts() }, hear);
        while let Some((notice, missed_some)) = link.notices.recv().await {
            if missed_some {
                hear(Heard::Gap);
            }
            hear(Heard::Notice(Box::new(notice)));
        }
    }
}

fn ended() -> Error {
    Error::new(ErrorCode::Disconnected, "The Agent went away. Nothing that it had stored is lost.")
}
