//! This program's line to the Agent. It is opened when first needed, and again when it breaks.

use std::time::{Duration, Instant};

use agent::{Backoff, Home, Link, Remote, Starting};
use api::{AgentStatus, Error, ErrorCode, HostKind, ItemView, Notice, Request, Response};

use crate::terminal;

/// A handover breaks the line once. An Agent that breaks it again and again is not worth waiting for.
const TRIES: usize = 4;
/// For a link to another machine to come back, where a person waits for one answer.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Channel {
    home: Home,
    remote: Option<Remote>,
    kind: HostKind,
    link: Option<Link>,
    backoff: Backoff,
}

impl Channel {
    /// To `remote`, or else to the home's Agent. `kind` is what this process becomes if that is not running.
    pub fn new(home: Home, remote: Option<Remote>, kind: HostKind) -> Self {
        Self { home, remote, kind, link: None, backoff: Backoff::default() }
    }

    /// Another line to the same Agent.
    pub fn beside(&self, kind: HostKind) -> Self {
        Self::new(self.home.clone(), self.remote.clone(), kind)
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    pub fn remote(&self) -> Option<&Remote> {
        self.remote.as_ref()
    }

    pub fn link(&self) -> Option<&Link> {
        self.link.as_ref()
    }

    /// Whether no work goes on once this process has ended.
    pub fn is_alone(&self) -> bool {
        self.remote.is_none() && self.link().is_none_or(Link::hosts)
    }

    async fn open(&mut self) -> Result<&mut Link, Error> {
        let link = match (self.link.take(), &self.remote) {
            (Some(link), _) => link,
            (None, Some(remote)) => Box::pin(remote.open(&self.home, Starting::IfNeeded)).await?,
            (None, None) => Link::open(&self.home, self.kind).await?,
        };
        Ok(self.link.insert(link))
    }

    /// For one who follows work. A link to another machine is tried until it is back, or needs a person.
    pub async fn reopen(&mut self) -> Result<(), Error> {
        self.reopen_within(Duration::MAX).await
    }

    async fn reopen_within(&mut self, patience: Duration) -> Result<(), Error> {
        let Some(mut link) = self.link.take() else { return Ok(()) };
        let Some(remote) = &self.remote else {
            self.link = Some(link.reopen(&self.home, self.kind).await?);
            return Ok(());
        };
        let (mut trouble, began) = (remote.why_lost(&mut link).await, Instant::now());
        link.close().await;
        terminal::say(format!("{trouble}\nConnecting again."));
        while !trouble.needs_person() && began.elapsed() < patience {
            tokio::time::sleep(self.backoff.after(&trouble)).await;
            match Box::pin(remote.open(&self.home, Starting::IfNeeded)).await {
                Ok(link) => {
                    self.link = Some(link);
                    return Ok(());
                }
                Err(next) => trouble = next,
            }
        }
        Err(trouble.into())
    }

    /// As [`Channel::call`], for the kind of answer that the request's documentation names.
    pub async fn ask<T: TryFrom<Response, Error = Error>>(&mut self, request: Request) -> Result<T, Error> {
        self.call(request).await?.try_into()
    }

    /// If the line breaks, the request is sent again where that is safe, as under a request id.
    pub async fn call(&mut self, request: Request) -> Result<Response, Error> {
        let mut tries = 1..TRIES;
        loop {
            let lost = match self.open().await?.client.call(request.clone()).await {
                Err(error) if error.code == ErrorCode::Disconnected => error,
                answer => return answer,
            };
            if !request.may_be_repeated() {
                let message =
                    "The line to the Agent broke, so whether this was done is not known. Look before you repeat it.";
                return Err(Error::new(ErrorCode::Disconnected, message));
            }
            let reopened = if tries.next().is_some() { self.reopen_within(PATIENCE).await } else { Err(lost) };
            reopened.map_err(|error| in_doubt(error, &request))?;
        }
    }

    /// For a caller who must know of a broken line, because its subscription went with it.
    pub async fn ask_once<T: TryFrom<Response, Error = Error>>(&mut self, request: Request) -> Result<T, Error> {
        self.open().await?.client.ask(request).await
    }

    pub async fn show(&mut self, item: &str) -> Result<Box<ItemView>, Error> {
        self.ask(Request::Show { item: item.into() }).await
    }

    pub async fn status(&mut self) -> Result<AgentStatus, Error> {
        self.ask(Request::Status).await
    }

    /// With whether others may have been missed. It fails once the line has broken.
    pub async fn notice(&mut self) -> Result<(Notice, bool), Error> {
        let gone = || Error::new(ErrorCode::Disconnected, "The Agent went away.");
        self.link.as_mut().ok_or_else(gone)?.notices.recv().await.ok_or_else(gone)
    }

    /// Stops what this process hosts, and leaves the home to others. A later request opens the line anew.
    pub async fn close(&mut self) {
        if let Some(link) = self.link.take() {
            link.close().await;
        }
    }
}

fn in_doubt(mut error: Error, request: &Request) -> Error {
    error.message.extend(request.request_id().map(|id| {
        format!(
            "\nWhether the change was made is not known. Look before you repeat it or, where the command takes that, repeat \
             it with `--request-id {id}`."
        )
    }));
    error
}

pub fn request_id(given: Option<String>) -> String {
    given.unwrap_or_else(|| uuid::Uuid::new_v4().to_string())
}
