//! Searching the web through the service that the user chose.

use std::time::Duration;

use async_trait::async_trait;
use engine::{Abort, Output, Replay, Tool, ToolError};
use host::Secrets;
use reqwest::RequestBuilder;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::http;
use super::key::Key;
use super::presentation::{one_line, untrusted};
use super::settings::{Provider, Search};

const TIME: Duration = Duration::from_secs(60);
const LONGEST_QUERY: usize = 400;

pub struct WebSearch {
    settings: Search,
    key: Key,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    query: String,
    /// How many results: 8 by default, 20 at most.
    count: Option<usize>,
    /// Only pages from the last such span.
    recency: Option<Recency>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Recency {
    Day,
    Week,
    Month,
    Year,
}

impl Recency {
    /// As SearXNG and Tavily call it, and as Brave does.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Day => ("day", "pd"),
            Self::Week => ("week", "pw"),
            Self::Month => ("month", "pm"),
            Self::Year => ("year", "py"),
        }
    }
}

/// Brave has its results under `web`, and leaves that out when there are none.
#[derive(Deserialize)]
struct Answer {
    #[serde(default)]
    results: Vec<Hit>,
    web: Option<Box<Answer>>,
}

#[derive(Deserialize)]
struct Hit {
    url: Option<String>,
    title: Option<String>,
    content: Option<String>,
    description: Option<String>,
}

#[async_trait]
impl Tool for WebSearch {
    type Args = Args;
    const NAME: &'static str = "WebSearch";
    const DESCRIPTION: &'static str = "Search the web. It gives titles, addresses and short excerpts; read a page \
        before you rely on it. The query goes to an outside service, so put nothing private in it.";
    const REPLAY: Replay = Replay::Safe;
    const PARALLEL: bool = true;
    const INSPECTS: bool = false;

    async fn run(&self, args: Args, abort: &Abort) -> Result<Output, ToolError> {
        if !(1..=LONGEST_QUERY).contains(&args.query.trim().chars().count()) {
            return Err(ToolError::new(format!(
                "The query must have 1 to {LONGEST_QUERY} characters. Give a few words."
            )));
        }
        http::within(TIME, abort, self.search(args)).await.map(Output::text)
    }
}

impl WebSearch {
    pub(super) fn new(settings: &Search, secrets: &Secrets) -> Self {
        let key = Key::new("web.search", settings.api_key_env.clone(), settings.api_key_command.clone(), secrets);
        Self { settings: settings.clone(), key }
    }

    async fn search(&self, args: Args) -> Result<String, ToolError> {
        let count = args.count.unwrap_or(8).clamp(1, 20);
        let denied = match self.settings.provider {
            Provider::Searxng => "SearXNG does so unless `json` is among search.formats in its settings.yml.",
            Provider::Brave | Provider::Tavily => "The key was refused.",
        };
        let request = self.request(args.query.trim(), count, args.recency.map(Recency::names)).await?;
        let answer: Answer = http::ask(request, &self.key, 4 << 20, denied).await?;
        let hits = answer.web.map_or(answer.results, |web| web.results);
        let line = |text: Option<String>, limit| one_line(&self.key.redact(&text.unwrap_or_default()), limit);
        let shown = hits.into_iter().filter(|hit| hit.url.is_some()).take(count).zip(1..).map(|(hit, number)| {
            let (title, url) = (line(hit.title, 200), line(hit.url, 1000));
            format!("{number}. {title}\n{url}\n{}", line(hit.content.or(hit.description), 600)).trim_end().to_owned()
        });
        let list = shown.collect::<Vec<_>>().join("\n\n");
        Ok(if list.is_empty() { "Nothing was found. Try fewer or other words.".into() } else { untrusted(&list) })
    }

    async fn request(
        &self,
        query: &str,
        count: usize,
        span: Option<(&str, &str)>,
    ) -> Result<RequestBuilder, ToolError> {
        let Search { provider, base_url, .. } = &self.settings;
        let (client, key) = (http::client(&base_url.0).await?, self.key.get().await?);
        let get = |path, pairs: &[(&str, &str)], optional: Option<(&str, &str)>| {
            let mut url = base_url.endpoint(path);
            url.query_pairs_mut().append_pair("q", query).extend_pairs(pairs).extend_pairs(optional);
            client.get(url)
        };
        let request = match provider {
            Provider::Searxng => get("/search", &[("format", "json")], span.map(|span| ("time_range", span.0))),
            Provider::Brave => {
                let pairs = [("count", &*count.to_string()), ("text_decorations", "false")];
                get("/res/v1/web/search", &pairs, span.map(|span| ("freshness", span.1)))
            }
            Provider::Tavily => {
                let mut body = json!({"query": query, "max_results": count});
                if let Some(span) = span {
                    body["time_range"] = span.0.into();
                }
                client.post(base_url.endpoint("/search")).json(&body)
            }
        };
        Ok(match (key, provider) {
            (None, _) => request,
            (Some(key), Provider::Brave) => request.header("x-subscription-token", key),
            (Some(key), _) => request.bearer_auth(key),
        })
    }
}
