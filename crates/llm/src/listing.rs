//! The models that a provider offers.

use std::collections::HashSet;
use std::time::Duration;

use reqwest::Method;
use serde_json::Value;

use crate::adapter::list;
use crate::http::{Provider, read_into};
use crate::{Endpoint, Error, ErrorKind, Protocol};

const TIMEOUT: Duration = Duration::from_secs(15);
const MAX_PAGES: usize = 20;
const MAX_PAGE_BYTES: usize = 16 * 1024 * 1024;

/// A model, with what its provider says of it. Most say nothing but the id.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listed {
    pub id: String,
    pub name: Option<String>,
    pub context_window: Option<u64>,
    /// The most that the model can write, which is often far more than a request should ask for.
    pub max_output: Option<u64>,
}

/// In the provider's order.
pub async fn list_models(endpoint: &Endpoint) -> Result<Vec<Listed>, Error> {
    let provider = Provider::new(endpoint)?;
    let listed = tokio::time::timeout(TIMEOUT, all_pages(&provider, endpoint.protocol)).await.unwrap_or_else(|_| {
        let (name, seconds, address) = (&provider.name, TIMEOUT.as_secs(), provider.address());
        Err(Error::new(ErrorKind::Idle, format!("{name} listed no models in {seconds} seconds. Check {address}.")))
    });
    listed.map_err(|error| Error { maybe_charged: false, ..error })
}

async fn all_pages(provider: &Provider, protocol: Protocol) -> Result<Vec<Listed>, Error> {
    let (mut models, mut seen) = (Vec::new(), HashSet::new());
    let mut after: Option<String> = None;
    for _ in 0..MAX_PAGES {
        let page = page(provider, protocol, after.as_deref()).await?;
        let known = models.len();
        let entries = list(page.get("data").unwrap_or(&page)).iter().filter_map(listed);
        models.extend(entries.filter(|model| seen.insert(model.id.clone())));
        after = page["last_id"].as_str().map(String::from);
        // A server that ignores `after_id` sends the same page for ever.
        if page["has_more"] != true || after.is_none() || models.len() == known {
            break;
        }
    }
    Ok(models)
}

async fn page(provider: &Provider, protocol: Protocol, after: Option<&str>) -> Result<Value, Error> {
    let mut url = provider.url("models");
    if let Some(size) = page_size(protocol) {
        url.query_pairs_mut().append_pair("limit", size);
    }
    if let Some(id) = after {
        url.query_pairs_mut().append_pair("after_id", id);
    }
    let mut response = provider.send(provider.request(Method::GET, url).await?).await?;
    let mut body = Vec::new();
    read_into(&mut body, &mut response, MAX_PAGE_BYTES).await.map_err(|error| provider.transport_error(error))?;
    let page = serde_json::from_slice::<Value>(&body).ok().filter(|page| page.is_array() || page.get("data").is_some());
    page.ok_or_else(|| provider.unexpected(&body, "a list of models"))
}

/// `None` where the whole list comes at once.
fn page_size(protocol: Protocol) -> Option<&'static str> {
    match protocol {
        Protocol::Anthropic => Some("100"),
        Protocol::OpenaiResponses | Protocol::OpenaiChat => None,
    }
}

fn listed(entry: &Value) -> Option<Listed> {
    let count = |paths: &[&str]| paths.iter().find_map(|path| entry.pointer(path)?.as_u64().filter(|&count| count > 0));
    Some(Listed {
        id: entry["id"].as_str().filter(|id| !id.is_empty())?.into(),
        name: entry["display_name"].as_str().or(entry["name"].as_str()).map(String::from),
        // Anthropic, llama.cpp, OpenRouter and vLLM, in that order.
        context_window: count(&["/max_input_tokens", "/meta/n_ctx", "/context_length", "/max_model_len"]),
        max_output: count(&["/max_tokens", "/top_provider/max_completion_tokens"]),
    })
}
