//! A model behind an endpoint.

use std::time::Duration;

use async_trait::async_trait;
use reqwest::header::ACCEPT;
use reqwest::{Method, Response};
use serde::de::IgnoredAny;

use crate::adapter::{Assembled, Assembler, OnDelta, Target};
use crate::events::Reader;
use crate::http::Provider;
use crate::{
    Block, Delta, Effort, Endpoint, Error, ErrorKind, Limits, Model, Prompt, Protocol, Reply, Stop, Usage, anthropic,
    catalogue, chat, responses,
};

/// A stream may be this long, and `STREAM_BYTES_PER_TOKEN` more for each token asked for. Each token can come in an
/// event of its own, of some 300 bytes.
const STREAM_BYTES: u64 = 4 * 1024 * 1024;
const STREAM_BYTES_PER_TOKEN: u64 = 1024;

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub limits: Limits,
    /// `None` leaves it to the provider.
    pub effort: Option<Effort>,
    /// How long the provider may stay silent, before its reply or within it.
    pub idle_timeout: Duration,
}

#[derive(Debug)]
pub struct Client {
    provider: Provider,
    target: Target,
    options: Options,
}

impl Client {
    /// Checks the address and the key's form. It connects to nothing, and is cheap.
    pub fn new(endpoint: Endpoint, model_id: &str, options: Options) -> Result<Self, Error> {
        let provider = Provider::new(&endpoint)?;
        if model_id.trim().is_empty() {
            return Err(Error::new(ErrorKind::Invalid, format!("No model of {} is named. Choose one.", provider.name)));
        }
        let target = Target {
            origin: format!("{}/{model_id}", provider.name),
            model_id: model_id.into(),
            protocol: endpoint.protocol,
            host: provider.host().into(),
            max_output: options.limits.max_output,
            effort: options.effort.and_then(|asked| catalogue::effort(model_id, asked)),
        };
        Ok(Self { provider, target, options })
    }

    fn reader(&self) -> Reader<'_> {
        let max_bytes = self.target.max_output.saturating_mul(STREAM_BYTES_PER_TOKEN).saturating_add(STREAM_BYTES);
        Reader { provider: &self.provider, idle_timeout: self.options.idle_timeout, max_bytes }
    }

    pub(crate) async fn read(&self, response: Response, on_delta: OnDelta<'_>) -> Result<Reply, Error> {
        let assembler: Box<dyn Assembler> = match self.target.protocol {
            Protocol::Anthropic => Box::<anthropic::Stream>::default(),
            Protocol::OpenaiResponses => Box::new(responses::Stream::new(self.target.max_output)),
            Protocol::OpenaiChat => Box::<chat::Stream>::default(),
        };
        let unless_empty = |delta: Delta<'_>| {
            if !matches!(delta, Delta::Text("") | Delta::Reasoning("")) {
                on_delta(delta);
            }
        };
        Ok(settle(&self.target.origin, self.reader().assemble(response, assembler, &unless_empty).await?))
    }
}

#[async_trait]
impl Model for Client {
    fn name(&self) -> &str {
        &self.target.origin
    }

    fn limits(&self) -> Limits {
        self.options.limits
    }

    async fn reply(&self, prompt: Prompt<'_>, on_delta: &(dyn for<'d> Fn(Delta<'d>) + Sync)) -> Result<Reply, Error> {
        let Self { provider, target, options } = self;
        let (operation, body) = match target.protocol {
            Protocol::Anthropic => ("messages", anthropic::body(target, prompt)),
            Protocol::OpenaiResponses => ("responses", responses::body(target, prompt)),
            Protocol::OpenaiChat => ("chat/completions", chat::body(target, prompt)),
        };
        let request = provider.request(Method::POST, provider.url(operation)).await?;
        let request = request.header(ACCEPT, "text/event-stream").json(&body);
        drop(body);

        let response = tokio::time::timeout(options.idle_timeout, provider.send(request)).await;
        self.read(response.map_err(|_| self.reader().idle())??, on_delta).await
    }
}

/// The rules for a finished reply that hold in every protocol.
fn settle(origin: &str, assembled: Assembled) -> Reply {
    let Assembled { mut blocks, mut stop, usage } = assembled;
    blocks.retain(|block| !matches!(block, Block::Text { text, .. } if text.is_empty()));
    // Some servers call a reply complete that ends in the middle of a call.
    if let (Stop::Finished, Some(Block::Call(call))) = (stop, blocks.last())
        && !call.arguments.trim().is_empty()
        && serde_json::from_str::<IgnoredAny>(&call.arguments).is_err_and(|error| error.is_eof())
    {
        stop = Stop::CutOff;
    }
    // A call of a tool without parameters may have no arguments at all, but so may one that was cut off.
    let whole = blocks.len().saturating_sub(usize::from(stop == Stop::CutOff));
    for block in &mut blocks[..whole] {
        if let Block::Call(call) = block
            && call.arguments.trim().is_empty()
        {
            call.arguments = "{}".into();
        }
    }
    // No request is free, so zeros mean that the server does not count.
    Reply { origin: origin.into(), blocks, stop, usage: (usage != Usage::default()).then_some(usage) }
}
