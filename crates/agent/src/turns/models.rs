//! From a model's name to a model that can be asked, and from its errors to faults.

use async_trait::async_trait;
use llm::{Client, Delta, Endpoint, ErrorKind, Key, Limits, Model, Options, Prompt, Reply, catalogue};
use parking_lot::Mutex;
use work::assignment::Effort;
use work::{Fault, FaultKind};

use crate::config::keys::Keys;
use crate::config::{Config, Provider};

pub const AT_OUTPUT_LIMIT: &str = "The model's replies kept reaching its output limit. Raise its max_output in \
    config.toml, or ask for less at once.";

pub struct Chosen {
    pub model: Box<dyn Model>,
    pub fallback: Option<Box<dyn Model>>,
}

impl Chosen {
    /// In bytes, for what the model is told before it begins. A token is about four, so this is a quarter of its window.
    pub fn room(&self) -> usize {
        self.model.limits().context_window.min(100_000) as usize
    }
}

pub async fn choose(
    config: &Config,
    keys: &Keys,
    (model, fallback): (&str, Option<&str>),
    effort: Option<Effort>,
) -> Result<Chosen, Fault> {
    let model = connect(config, keys, model, effort).await?;
    let fallback = match fallback {
        Some(fallback) => Some(connect(config, keys, fallback, effort).await?),
        None => None,
    };
    Ok(Chosen { model, fallback })
}

async fn connect(config: &Config, keys: &Keys, model: &str, effort: Option<Effort>) -> Result<Box<dyn Model>, Fault> {
    let (name, provider, id) = config.route(model)?;
    let key = keys.find(name, provider).await?;
    let first = client(name, provider, key.clone(), id, effort)?;
    let Some(key) = key.filter(|_| provider.api_key_command.is_some()) else { return Ok(Box::new(first)) };
    Ok(Box::new(Renewing {
        first,
        keys: keys.clone(),
        provider_name: name.into(),
        provider: provider.clone(),
        id: id.into(),
        effort,
        key: Mutex::new(key),
        refused: Mutex::default(),
    }))
}

/// A model whose key a command prints, and which may expire while the work goes on.
struct Renewing {
    /// For its name and its limits.
    first: Client,
    keys: Keys,
    provider_name: String,
    provider: Provider,
    id: String,
    effort: Option<Effort>,
    key: Mutex<Key>,
    /// Not always `key`: a sub-agent shares the model, and may have renewed that already.
    refused: Mutex<Option<Key>>,
}

#[async_trait]
impl Model for Renewing {
    fn name(&self) -> &str {
        self.first.name()
    }

    fn limits(&self) -> Limits {
        self.first.limits()
    }

    async fn reply(
        &self,
        prompt: Prompt<'_>,
        on_delta: &(dyn for<'d> Fn(Delta<'d>) + Sync),
    ) -> Result<Reply, llm::Error> {
        let key = self.key.lock().clone();
        // All but the key was accepted when the first client was made.
        let current = client(&self.provider_name, &self.provider, Some(key.clone()), &self.id, self.effort)
            .map_err(|fault| llm::Error::new(ErrorKind::Key, fault.message))?;
        let answer = current.reply(prompt, on_delta).await;
        if answer.as_ref().is_err_and(|error| error.kind == ErrorKind::Key) {
            *self.refused.lock() = Some(key);
        }
        answer
    }

    async fn renew_key(&self) -> bool {
        let refused = self.refused.lock().clone();
        let Some(refused) = refused else { return false };
        match self.keys.renew(&self.provider_name, &self.provider, &refused).await {
            Ok(Some(key)) => {
                *self.key.lock() = key;
                true
            }
            Ok(None) => false,
            Err(cause) => {
                tracing::warn!(%cause, "a key that was refused could not be renewed");
                false
            }
        }
    }
}

pub fn endpoint(name: &str, provider: &Provider, key: Option<Key>, id: &str) -> Endpoint {
    let protocol = catalogue::protocol(provider.models.get(id).and_then(|model| model.protocol), provider.protocol, id);
    Endpoint { provider: name.into(), base_url: provider.base_url.0.clone(), protocol, key }
}

pub fn client(
    name: &str,
    provider: &Provider,
    key: Option<Key>,
    id: &str,
    effort: Option<Effort>,
) -> Result<Client, Fault> {
    let listed = provider.models.get(id).copied().unwrap_or_default();
    let limits = catalogue::limits(id, listed.context_window.map(u64::from), listed.max_output.map(u64::from));
    let effort = effort.map(|effort| match effort {
        Effort::Low => llm::Effort::Low,
        Effort::Medium => llm::Effort::Medium,
        Effort::High => llm::Effort::High,
        Effort::Xhigh => llm::Effort::Xhigh,
        Effort::Max => llm::Effort::Max,
    });
    let options = Options { limits, effort, idle_timeout: provider.idle_timeout() };
    Client::new(endpoint(name, provider, key, id), id, options).map_err(|error| fault(&error))
}

/// `api` has an enum of its own, so that a client need not depend on `llm`.
pub fn spoken_protocol(protocol: api::Protocol) -> llm::Protocol {
    match protocol {
        api::Protocol::Anthropic => llm::Protocol::Anthropic,
        api::Protocol::OpenaiResponses => llm::Protocol::OpenaiResponses,
        api::Protocol::OpenaiChat => llm::Protocol::OpenaiChat,
    }
}

pub fn shown_protocol(protocol: llm::Protocol) -> api::Protocol {
    match protocol {
        llm::Protocol::Anthropic => api::Protocol::Anthropic,
        llm::Protocol::OpenaiResponses => api::Protocol::OpenaiResponses,
        llm::Protocol::OpenaiChat => api::Protocol::OpenaiChat,
    }
}

pub fn fault(error: &llm::Error) -> Fault {
    let kind = match error.kind {
        ErrorKind::Key => FaultKind::Key,
        ErrorKind::Billing => FaultKind::Billing,
        ErrorKind::RateLimit => FaultKind::RateLimit,
        ErrorKind::Unreachable => FaultKind::Network,
        ErrorKind::Server | ErrorKind::Broken | ErrorKind::Idle => FaultKind::Outage,
        ErrorKind::Overflow | ErrorKind::NotFound | ErrorKind::Invalid => FaultKind::Provider,
    };
    Fault::new(kind, error)
}
