//! One server as it is defined, through all its connections.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use engine::Abort;
use host::Secrets;
use parking_lot::Mutex;
use rmcp::ServiceError;
use rmcp::model::{CallToolRequestParams, CallToolResult, ClientRequest, ErrorCode, ErrorData, PingRequest, Tool};
use tokio::time::{Instant, timeout, timeout_at};

use super::connection::{Connection, Handle, LATE, Opener, Place, transport_cause};
use super::settings::{Server, Transport};
use crate::web::presentation::one_line;

/// How long a Run waits for a server that was asked before, and a slow server has to show that it lives.
const BRIEFLY: Duration = Duration::from_secs(2);
const MOST_PAGES: usize = 50;

/// What all the servers of a pool share.
#[derive(Clone)]
pub struct Common {
    pub secrets: Secrets,
    pub ledger: PathBuf,
    pub closed: Abort,
}

/// An error is a cause, as part of a sentence.
type Listing = Result<Arc<[Tool]>, String>;

pub struct Slot {
    pub name: String,
    pub server: Server,
    pub place: Place,
    pub common: Common,
    line: tokio::sync::Mutex<Line>,
    listed: Mutex<Option<Listing>>,
}

#[derive(Default)]
struct Line {
    /// Counts connections, so that a late failure of an old one does not close the new one.
    number: u64,
    connection: Option<Connection>,
}

enum Failure {
    /// The request was never sent.
    Unconnected(String),
    /// The server answered with an error.
    Refused(String),
    /// No usable answer came, so the effect is unknown.
    Lost(String),
    Late,
}

impl Slot {
    pub fn new(name: String, server: Server, place: Place, common: Common) -> Self {
        Self { name, server, place, common, line: Default::default(), listed: Mutex::default() }
    }

    /// Only the first asking waits for long. After it, a slow server is asked in the background, for the next Run.
    pub async fn tools(self: &Arc<Self>) -> Listing {
        let slot = self.clone();
        let asking = tokio::spawn(async move {
            let listing = slot.common.closed.run_until_cancelled(slot.list()).await;
            let mut listed = slot.listed.lock();
            *listed = match listing {
                Some(Ok(tools)) => Some(Ok(tools)),
                // It may only be busy with a call of another Run.
                Some(Err(Failure::Late)) => listed.take().or(Some(Err(LATE.into()))),
                Some(Err(Failure::Unconnected(cause) | Failure::Refused(cause) | Failure::Lost(cause))) => {
                    Some(Err(slot.told(&cause)))
                }
                None => None,
            };
        });
        let known = || self.listed.lock().clone();
        let _ = if known().is_some() { timeout(BRIEFLY, asking).await.ok() } else { Some(asking.await) };
        known().unwrap_or_else(|| Err("the Agent is stopping".into()))
    }

    /// An error is a whole message for the model. Dropping the future tells the server to cancel the call.
    pub async fn call(&self, call: CallToolRequestParams, only_reads: bool) -> Result<CallToolResult, String> {
        let time = self.server.call_timeout;
        let attempt = async || {
            let (number, handle) = self.connect(Instant::now() + self.server.connect_timeout).await?;
            let Ok(answer) = timeout(time, handle.peer.call_tool(call.clone())).await else {
                if ping(&handle).await.is_none() {
                    self.hang_up(Some(number)).await;
                }
                return Err(Failure::Late);
            };
            self.settle(number, &handle, answer).await
        };
        let mut answer = attempt().await;
        if only_reads && matches!(answer, Err(Failure::Lost(_))) {
            answer = attempt().await;
        }
        let (name, doubt) =
            (&self.name, if only_reads { "" } else { " It may have taken effect: look before you repeat it." });
        answer.map_err(|failure| match failure {
            Failure::Unconnected(cause) => {
                format!(
                    "The MCP server {name} is not available: {}. Nothing was run. Go on without it.",
                    self.told(&cause)
                )
            }
            Failure::Refused(cause) => format!("The MCP server {name} refused the call: {}.", self.told(&cause)),
            Failure::Lost(cause) => {
                format!("The MCP server {name} failed during the call: {}.{doubt}", self.told(&cause))
            }
            Failure::Late => {
                format!("The MCP server {name} did not answer the call within {} seconds.{doubt}", time.as_secs())
            }
        })
    }

    /// Closes the connection of that number, or whichever there is.
    pub async fn hang_up(&self, number: Option<u64>) {
        let mut line = self.line.lock().await;
        if number.is_none_or(|number| number == line.number)
            && let Some(connection) = line.connection.take()
        {
            connection.close().await;
        }
    }

    async fn list(&self) -> Result<Arc<[Tool]>, Failure> {
        let deadline = Instant::now() + self.server.connect_timeout;
        let attempt = async || {
            let (number, handle) = self.connect(deadline).await?;
            if handle.peer.peer_info().is_some_and(|info| info.capabilities.tools.is_none()) {
                return Err(Failure::Refused("it offers no tools".into()));
            }
            let answer = timeout_at(deadline, handle.peer.list_all_tools_with_max_pages(MOST_PAGES)).await;
            let listed = self.settle(number, &handle, answer.map_err(|_| Failure::Late)?).await;
            listed.map(|list| list.items.into())
        };
        match attempt().await {
            Err(Failure::Lost(_)) => attempt().await,
            listed => listed,
        }
    }

    async fn connect(&self, deadline: Instant) -> Result<(u64, Handle), Failure> {
        let mut line = timeout_at(deadline, self.line.lock()).await.map_err(|_| Failure::Unconnected(LATE.into()))?;
        if let Some(dead) = line.connection.take_if(|connection| connection.handle.peer.is_transport_closed()) {
            dead.close().await;
        }
        if let Some(connection) = &line.connection {
            return Ok((line.number, connection.handle.clone()));
        }
        let transport =
            self.server.transport.as_ref().ok_or_else(|| Failure::Unconnected("it is turned off".into()))?;
        let opener =
            Opener { place: &self.place, secrets: &self.common.secrets, ledger: &self.common.ledger, deadline };
        let connection = opener.open(transport).await.map_err(Failure::Unconnected)?;
        line.number += 1;
        Ok((line.number, line.connection.insert(connection).handle.clone()))
    }

    async fn settle<T>(&self, number: u64, handle: &Handle, answer: Result<T, ServiceError>) -> Result<T, Failure> {
        let cause = match answer {
            Ok(answer) => return Ok(answer),
            Err(ServiceError::TransportClosed) => "the connection closed".into(),
            Err(ServiceError::TransportSend(error)) => transport_cause(error.error.as_ref()),
            Err(ServiceError::McpError(error)) if self.has_forgotten(handle, &error).await => error.message.into(),
            // The server lives, but it may have done the work.
            Err(ServiceError::McpError(error)) if error.code == ErrorCode::INTERNAL_ERROR => {
                return Err(Failure::Lost(error.message.into()));
            }
            Err(ServiceError::McpError(error)) => return Err(Failure::Refused(error.message.into())),
            Err(ServiceError::ResponseTooLarge { max_line_length }) => {
                return Err(Failure::Lost(format!("its answer is larger than {} MiB", max_line_length >> 20)));
            }
            Err(other) => return Err(Failure::Refused(other.to_string())),
        };
        self.hang_up(Some(number)).await;
        Err(Failure::Lost(cause + &handle.last_words(&self.common.secrets).await))
    }

    /// A server that refuses a ping in the same words refuses the session, and would do so for good.
    async fn has_forgotten(&self, handle: &Handle, error: &ErrorData) -> bool {
        matches!(self.server.transport, Some(Transport::Http { .. }))
            && matches!(ping(handle).await, Some(Err(ServiceError::McpError(again))) if again.message == error.message)
    }

    fn told(&self, cause: &str) -> String {
        one_line(self.common.secrets.redact(cause).trim_end_matches('.'), 1500)
    }
}

/// `None` if no answer came soon.
async fn ping(handle: &Handle) -> Option<Result<(), ServiceError>> {
    let answer = handle.peer.send_request(ClientRequest::PingRequest(PingRequest::default()));
    Some(timeout(BRIEFLY, answer).await.ok()?.map(drop))
}
