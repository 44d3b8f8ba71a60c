//! Reading a response as server-sent events, within limits of silence and size.

use std::pin::pin;
use std::time::Duration;

use eventsource_stream::{EventStreamError, Eventsource};
use futures_util::{StreamExt, stream};
use reqwest::Response;
use serde_json::Value;
use tokio::time::{Instant, timeout};

use crate::adapter::{Assembled, Assembler, Flow, OnDelta};
use crate::http::{MAX_ERROR_BYTES, Provider, read_into};
use crate::{Error, ErrorKind, refusal};

const BOM: &[u8] = "\u{feff}".as_bytes();
/// Keep-alive messages stand in for a reply for this many idle timeouts, so that a stuck gateway is noticed too.
const KEEP_ALIVE_PATIENCE: u32 = 4;
/// A connection is used again only if its body was read to the end, which should follow the closing event at once.
const DRAIN_TIMEOUT: Duration = Duration::from_millis(100);

pub(crate) struct Reader<'a> {
    pub provider: &'a Provider,
    pub idle_timeout: Duration,
    pub max_bytes: u64,
}

/// What has come so far.
#[derive(Default)]
struct Received {
    bytes: u64,
    /// The start of the body, in case that it turns out to be no stream.
    start: Vec<u8>,
}

impl Reader<'_> {
    pub(crate) async fn assemble(
        &self,
        mut response: Response,
        mut assembler: Box<dyn Assembler>,
        on_delta: OnDelta<'_>,
    ) -> Result<Assembled, Error> {
        let mut received = Received::default();
        let outcome = self.feed(&mut response, &mut received, &mut *assembler, on_delta).await;
        if outcome.is_ok() {
            let _ = timeout(DRAIN_TIMEOUT, read_into(&mut Vec::new(), &mut response, MAX_ERROR_BYTES)).await;
        }
        // A reply that was closed is whole, whatever became of the connection after that.
        assembler.finish().ok_or_else(|| match outcome {
            Ok(()) => self.provider.unexpected(&received.start, "a whole streamed reply"),
            Err(error) => error,
        })
    }

    pub(crate) fn idle(&self) -> Error {
        let (name, seconds) = (&self.provider.name, self.idle_timeout.as_secs_f64());
        Error::new(ErrorKind::Idle, format!("{name} sent nothing of its reply for {seconds} seconds or more."))
            .charged()
    }

    async fn feed(
        &self,
        response: &mut Response,
        received: &mut Received,
        assembler: &mut dyn Assembler,
        on_delta: OnDelta<'_>,
    ) -> Result<(), Error> {
        let chunks = stream::try_unfold((response, received), |(response, received)| async move {
            Ok::<_, Error>(self.chunk(response, received).await?.map(|chunk| (chunk, (response, received))))
        });
        // The first blank line keeps the parser from a second byte order mark, on which it panics.
        // The last ends an event that the server left open.
        let blank_line = || stream::iter([Ok(b"\n\n".to_vec())]);
        let mut events = pin!(blank_line().chain(chunks).chain(blank_line()).eventsource());
        let patience = self.idle_timeout.saturating_mul(KEEP_ALIVE_PATIENCE);
        let mut last_event: Option<Instant> = None;
        let opened = Instant::now();
        loop {
            let left = patience.saturating_sub(last_event.unwrap_or(opened).elapsed());
            let event = match timeout(left, events.next()).await.map_err(|_| self.idle())? {
                None => return Ok(()),
                Some(Ok(event)) => event,
                Some(Err(EventStreamError::Transport(error))) => return Err(error),
                Some(Err(_)) => return Err(self.broken("a stream that is not UTF-8 text")),
            };
            match event.data.trim() {
                "[DONE]" => return Ok(()),
                data if data.is_empty() || event.event == "ping" => continue,
                _ => {}
            }
            let payload: Value =
                serde_json::from_str(&event.data).map_err(|_| self.broken("an event that is cut off or not JSON"))?;
            let flow = match refusal::error_in(&payload) {
                Some(error) => Flow::Failed(error.clone()),
                None if event.event == "error" => Flow::Failed(payload),
                None => assembler.event(payload, on_delta),
            };
            match flow {
                Flow::More => last_event = Some(Instant::now()),
                Flow::Done => return Ok(()),
                Flow::Failed(error) => {
                    return Err(Error { maybe_charged: last_event.is_some(), ..self.provider.failure(&error) });
                }
            }
        }
    }

    async fn chunk(&self, response: &mut Response, received: &mut Received) -> Result<Option<Vec<u8>>, Error> {
        let Some(mut chunk) = self.receive(response).await? else { return Ok(None) };
        // A byte order mark may come in pieces.
        while received.bytes == 0
            && chunk.len() < BOM.len()
            && let Some(more) = self.receive(response).await?
        {
            chunk.extend(more);
        }
        let mark = if received.bytes == 0 && chunk.starts_with(BOM) { BOM.len() } else { 0 };
        received.bytes += chunk.len() as u64;
        if received.bytes > self.max_bytes {
            return Err(self.broken("far more than max_output allows"));
        }
        chunk.drain(..mark);
        if received.start.len() < MAX_ERROR_BYTES {
            received.start.extend_from_slice(&chunk);
        }
        Ok(Some(chunk))
    }

    async fn receive(&self, response: &mut Response) -> Result<Option<Vec<u8>>, Error> {
        let chunk = timeout(self.idle_timeout, response.chunk()).await.map_err(|_| self.idle())?;
        Ok(chunk.map_err(|error| self.provider.transport_error(error))?.map(Vec::from))
    }

    fn broken(&self, what: &str) -> Error {
        Error::new(ErrorKind::Broken, format!("{} sent {what}.", self.provider.name)).charged()
    }
}
