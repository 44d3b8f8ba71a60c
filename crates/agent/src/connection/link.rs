//! A program's line to an Agent. That of a home is reached by attaching to the one that runs, or by hosting one.

use std::sync::Arc;
use std::time::Duration;

use api::{AgentStatus, Client, Error, ErrorCode, HostKind, Notices, Request};
use host::HomeLock;
use host::process::Tunnel;
use tokio::time::{Instant, sleep, timeout};

use crate::Home;
use crate::agent::Agent;
use crate::connection::{server, socket};

/// The home's lock may be held by a command that is waiting for the keychain.
pub(crate) const PATIENCE: Duration = Duration::from_secs(45);
const GREETING: Duration = Duration::from_secs(10);
/// For the program that asked for the home to take it.
const HANDOVER: Duration = Duration::from_secs(3);
/// The same, for a client of a temporary Agent, which cannot tell whether anyone asked.
const GRACE: Duration = Duration::from_millis(500);
const PAUSE: Duration = Duration::from_millis(5);
const PIPE_BYTES: usize = 256 * 1024;

pub struct Link {
    pub client: Client,
    pub notices: Notices,
    far_end: FarEnd,
}

enum FarEnd {
    Attached,
    Hosted(Arc<Agent>),
    Remote(Box<Tunnel>),
}

impl Link {
    /// To an Agent that is running. It never starts one.
    pub async fn attach(home: &Home) -> Option<Self> {
        let (client, notices) = Client::over(socket::connect(home).await.ok()?, None);
        Some(Self { client, notices, far_end: FarEnd::Attached })
    }

    pub(crate) fn through(tunnel: Tunnel, client: Client, notices: Notices) -> Self {
        Self { client, notices, far_end: FarEnd::Remote(Box::new(tunnel)) }
    }

    /// Attaches, or else hosts an Agent of this kind. The window and `serve` take the home from a temporary one:
    /// `serve` at once, while the window stays attached until that has stopped, and then opens its link again.
    pub async fn open(home: &Home, kind: HostKind) -> Result<Self, Error> {
        home.prepare()?;
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            if let Some(lock) = HomeLock::try_acquire(&home.lock()).map_err(|cause| home.unusable(&cause))? {
                return Self::host(home, kind, lock).await;
            }
            if let Some(link) = Self::attach(home).await
                && link.may_stay(home, kind).await?
            {
                return Ok(link);
            }
            sleep(PAUSE).await;
        }
        Err(silent(home))
    }

    /// `None` if it went away meanwhile.
    pub(crate) async fn greet(&self, home: &Home) -> Result<Option<&AgentStatus>, Error> {
        Ok(timeout(GREETING, self.client.greet()).await.map_err(|_| silent(home))?.ok())
    }

    async fn may_stay(&self, home: &Home, kind: HostKind) -> Result<bool, Error> {
        let Some(status) = self.greet(home).await? else { return Ok(false) };
        let AgentStatus { pid, version, .. } = status;
        let refusal = match (kind, status.host) {
            (HostKind::Desktop | HostKind::Serve, HostKind::Temporary) => {
                let may_wait = kind == HostKind::Desktop && status.protocol == api::PROTOCOL;
                // An Agent of an earlier release cannot be relieved.
                if may_wait && self.client.call(Request::Relieve).await.is_ok() {
                    return Ok(true);
                }
                drop(self.client.call(Request::Handover).await);
                return Ok(false);
            }
            (HostKind::Serve, _) => format!("An Agent is running on this home already (process {pid}). Use that one."),
            _ if status.protocol != api::PROTOCOL => {
                format!("The running Agent (process {pid}) is of release {version}. End it, or use that release.")
            }
            _ => return Ok(true),
        };
        Err(Error::new(ErrorCode::Refused, refusal))
    }

    async fn host(home: &Home, kind: HostKind, lock: HomeLock) -> Result<Self, Error> {
        let agent = Agent::start(home.clone(), kind, lock).await?;
        let (near, far) = tokio::io::duplex(PIPE_BYTES);
        tokio::spawn(server::serve(agent.clone(), far, server::Peer::Host));
        let (client, notices) = Client::over(near, None);
        client.greet().await?;
        Ok(Self { client, notices, far_end: FarEnd::Hosted(agent) })
    }

    fn hosted(&self) -> Option<&Arc<Agent>> {
        if let FarEnd::Hosted(agent) = &self.far_end { Some(agent) } else { None }
    }

    pub(crate) fn tunnel(&mut self) -> Option<&mut Tunnel> {
        if let FarEnd::Remote(tunnel) = &mut self.far_end { Some(tunnel) } else { None }
    }

    pub fn hosts(&self) -> bool {
        self.hosted().is_some()
    }

    /// The kind of Agent that it leads to, once that has been greeted.
    pub fn host_kind(&self) -> Option<HostKind> {
        self.client.agent().map(|agent| agent.host)
    }

    /// For when the connection that [`Link::open`] gave has ended.
    pub async fn reopen(self, home: &Home, kind: HostKind) -> Result<Self, Error> {
        let head_start = match self.hosted() {
            Some(agent) if agent.stopping.is_cancelled() => HANDOVER,
            None if self.host_kind() == Some(HostKind::Temporary) => GRACE,
            _ => Duration::ZERO,
        };
        self.close().await;
        let deadline = Instant::now() + head_start;
        while Instant::now() < deadline && Self::attach(home).await.is_none() {
            sleep(PAUSE).await;
        }
        Self::open(home, kind).await
    }

    /// Whether other programs wait on the Agent that this one hosts.
    pub fn has_other_followers(&self) -> bool {
        self.hosted().is_some_and(|agent| *agent.supervisor.guests.borrow() > 0)
    }

    /// Until no other program waits on the Agent that this one hosts.
    pub async fn linger(&self) {
        if let Some(agent) = self.hosted() {
            drop(agent.supervisor.guests.subscribe().wait_for(|guests| *guests == 0).await);
        }
    }

    /// Stops a hosted Agent cleanly. Any other goes on.
    pub async fn close(self) {
        if let Some(agent) = self.hosted() {
            agent.stop().await;
        }
    }
}

pub(crate) fn silent(home: &Home) -> Error {
    let message = format!(
        "Another Work Center process holds {} and does not answer. If it is suspended, let it go on; otherwise end it.",
        home.root().display()
    );
    Error::new(ErrorCode::Disconnected, message)
}
