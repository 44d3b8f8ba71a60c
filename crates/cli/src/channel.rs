//! This program's line to the Agent. It is opened when first needed, and again when it breaks.

use agent::{Home, Link};
use api::{AgentStatus, Error, ErrorCode, HostKind, ItemView, Notice, Request, Response};

/// A handover breaks the line once. An Agent that breaks it again and again is not worth waiting for.
const TRIES: usize = 4;

pub struct Channel {
    home: Home,
    kind: HostKind,
    link: Option<Link>,
}

impl Channel {
    /// `kind` is what this process becomes if no Agent is running.
    pub fn new(home: Home, kind: HostKind) -> Self {
        Self { home, kind, link: None }
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    pub fn link(&self) -> Option<&Link> {
        self.link.as_ref()
    }

    async fn open(&mut self) -> Result<&mut Link, Error> {
        let link = match self.link.take() {
            Some(link) => link,
            None => Link::open(&self.home, self.kind).await?,
        };
        Ok(self.link.insert(link))
    }

    pub async fn reopen(&mut self) -> Result<(), Error> {
        if let Some(link) = self.link.take() {
            self.link = Some(link.reopen().await?);
        }
        Ok(())
    }

    /// Sending a change again is safe, since its request id is applied once.
    pub async fn ask<T: TryFrom<Response, Error = Error>>(&mut self, request: Request) -> Result<T, Error> {
        for _ in 1..TRIES {
            match self.ask_once(request.clone()).await {
                Err(error) if error.code == ErrorCode::Disconnected => self.reopen().await?,
                answer => return answer,
            }
        }
        self.ask_once(request).await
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

    /// `None` once the line has broken.
    pub async fn notice(&mut self) -> Option<Notice> {
        self.link.as_mut()?.notices.recv().await
    }

    /// Whether notices have piled up so high that the latest may have been dropped, with none after to show the gap.
    pub fn is_flooded(&self) -> bool {
        self.link.as_ref().is_some_and(|link| link.notices.capacity() <= 1)
    }

    /// Stops what this process hosts, and leaves the home to others. A later request opens the line anew.
    pub async fn close(&mut self) {
        if let Some(link) = self.link.take() {
            link.close().await;
        }
    }
}

pub fn request_id(given: Option<String>) -> String {
    given.unwrap_or_else(|| uuid::Uuid::new_v4().to_string())
}
