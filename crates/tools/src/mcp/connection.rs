//! One connection to one server. An error here is a cause, as part of a sentence, and is not yet redacted.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::Duration;

use host::Secrets;
use host::process::{self, Complaints, Environment, Launch};
use host::sandbox::Rules;
use reqwest::header::{HeaderName, HeaderValue};
use rmcp::model::{ClientCapabilities, ClientConfig, Implementation, ProtocolVersion};
use rmcp::service::{ClientInitializeError, RunningService};
use rmcp::{Peer, RoleClient, ServiceExt};
use tokio::time::{Instant, timeout_at};

use super::remote::Remote;
use super::settings::Transport;
use super::variables::{self, expand};
use crate::web::http;
use crate::web::presentation::one_line;
use crate::web::settings::Address;

/// Where a server's program runs.
#[derive(Debug, Clone, PartialEq)]
pub struct Place {
    pub dir: PathBuf,
    pub withheld: Vec<String>,
    pub sandbox: Option<Rules>,
}

/// Dropping it closes it too, with less patience.
pub struct Connection {
    service: RunningService<RoleClient, ClientConfig>,
    process: Option<process::Server>,
    pub handle: Handle,
}

#[derive(Clone)]
pub struct Handle {
    pub peer: Peer<RoleClient>,
    complaints: Option<Complaints>,
}

pub struct Opener<'a> {
    pub place: &'a Place,
    pub secrets: &'a Secrets,
    pub ledger: &'a Path,
    pub deadline: Instant,
}

pub const LATE: &str = "it did not answer in time. If it is only slow to start, raise its connect_timeout";

impl Opener<'_> {
    pub(super) async fn open(&self, transport: &Transport) -> Result<Connection, String> {
        match transport {
            Transport::Stdio { command, args, env, pass_env, cwd } => {
                let mut given = BTreeMap::new();
                for name in pass_env {
                    given.insert(name.clone(), variables::value(name).ok_or_else(|| variables::unset(name))?);
                }
                for (name, text) in env {
                    given.insert(name.clone(), expand(text)?);
                }
                let arguments = args.iter().map(|text| expand(text)).collect::<Result<Vec<_>, _>>()?;
                let dir = self.place.dir.join(path(cwd.as_deref().unwrap_or_default())?);
                self.start(&path(command)?.to_string_lossy(), &arguments, &given, &dir).await
            }
            Transport::Http { url, headers } => self.dial(url, headers).await,
        }
    }

    async fn start(
        &self,
        program: &str,
        arguments: &[String],
        variables: &BTreeMap<String, String>,
        dir: &Path,
    ) -> Result<Connection, String> {
        let environment = &Environment::for_commands(self.secrets, &self.place.withheld, &[]).await;
        let launch = Launch { program, arguments, variables, environment, dir, sandbox: self.place.sandbox.as_ref() };
        let (process, output, input) =
            process::Server::start(launch, self.ledger).await.map_err(|it| it.to_string())?;
        let cause = match timeout_at(self.deadline, introduction().serve((output, input))).await {
            Ok(Ok(service)) => return Ok(Connection::new(service, Some(process))),
            Ok(Err(cause)) => explain(&cause, true),
            Err(_) => LATE.into(),
        };
        let complaints = process.complaints();
        process.close().await;
        Err(format!("{cause}{}", last_words(&complaints, self.secrets).await))
    }

    async fn dial(&self, url: &str, headers: &BTreeMap<String, String>) -> Result<Connection, String> {
        let Address(url) = expand(url)?.try_into().map_err(|cause| format!("its url is wrong: {cause}"))?;
        let mut sent = HashMap::new();
        for (name, text) in headers {
            let header = HeaderName::try_from(name).ok().zip(HeaderValue::try_from(expand(text)?.trim()).ok());
            let (name, mut value) = header.ok_or_else(|| format!("its header {name} is not valid in HTTP"))?;
            value.set_sensitive(true);
            sent.insert(name, value);
        }
        let transport = Remote::new(http::client(&url).await.map_err(|it| it.text)?, &url, sent);
        let service = timeout_at(self.deadline, introduction().serve(transport)).await.map_err(|_| LATE)?;
        Ok(Connection::new(service.map_err(|cause| explain(&cause, false))?, None))
    }
}

impl Connection {
    fn new(service: RunningService<RoleClient, ClientConfig>, process: Option<process::Server>) -> Self {
        let handle = Handle { peer: service.peer().clone(), complaints: process.as_ref().map(|it| it.complaints()) };
        Self { service, process, handle }
    }

    pub async fn close(mut self) {
        let _ = self.service.close_with_timeout(Duration::from_secs(1)).await;
        if let Some(process) = self.process {
            process.close().await;
        }
    }
}

impl Handle {
    /// To put after a cause. Empty if the server wrote nothing to standard error.
    pub async fn last_words(&self, secrets: &Secrets) -> String {
        match &self.complaints {
            Some(complaints) => last_words(complaints, secrets).await,
            None => String::new(),
        }
    }
}

async fn last_words(complaints: &Complaints, secrets: &Secrets) -> String {
    let text = secrets.redact(&complaints.text().await);
    let tail = one_line(&text[text.ceil_char_boundary(text.len().saturating_sub(600))..], 600);
    if tail.is_empty() { tail } else { format!(". It last wrote: {tail}") }
}

/// It offers a server nothing: no sampling, which would go past the budget, and no questions to the user.
fn introduction() -> ClientConfig {
    ClientConfig::new(ClientCapabilities::default(), Implementation::new("workcenter", env!("CARGO_PKG_VERSION")))
        .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
}

fn explain(error: &ClientInitializeError, is_program: bool) -> String {
    match error {
        _ if error.is_authorization_required() => "it wants a token that it accepts. Check bearer_token_env".into(),
        ClientInitializeError::ConnectionClosed(_) | ClientInitializeError::TransportError { .. } if is_program => {
            "it ended before it answered".into()
        }
        ClientInitializeError::TransportError { error, .. } => transport_cause(error.error.as_ref()),
        other => other.to_string(),
    }
}

/// The library does not chain to the HTTP client's error, whose own text only repeats the address.
pub fn transport_cause(error: &(dyn std::error::Error + 'static)) -> String {
    use rmcp::transport::streamable_http_client::StreamableHttpError;
    match error.downcast_ref::<StreamableHttpError<reqwest::Error>>() {
        Some(StreamableHttpError::Client(inner)) => http::root_cause(inner),
        _ => http::root_cause(error),
    }
}

/// With its variables filled in, and `~` as the user's folder.
fn path(text: &str) -> Result<PathBuf, String> {
    Ok(host::files::with_home(&expand(text)?))
}
