//! Connecting a provider: its models, a test, its settings and its key.

use std::time::{Duration, Instant};

use api::{Connection, Error, ErrorCode, ModelChoice, Response, Secret, TestReport};
use host::keychain;
use llm::{Key, Message, Model, Prompt, ToolSpec, catalogue};
use serde_json::json;

use super::settings;
use crate::agent::Agent;
use crate::config::keys::token_ways;
use crate::config::{self, Provider, Saved};
use crate::delivery;
use crate::failure::Failure;
use crate::turns::models;

/// A local server may have to load the model first.
const TEST_TIME: Duration = Duration::from_secs(120);

/// The provider as it would be once the connection is saved.
struct Candidate {
    name: String,
    provider: Provider,
    /// It came with the connection.
    new_key: Option<Key>,
}

impl Candidate {
    async fn of(agent: &Agent, connection: Connection) -> Result<Self, Failure> {
        let name = checked_name(&connection.name)?.to_owned();
        llm::check_base_url(&connection.base_url).map_err(Failure::invalid)?;
        let protocol = models::spoken_protocol(connection.protocol);
        let new_key = connection.key.map(|key| agent.keys.adopt(key.0)).filter(|key| !key.expose().is_empty());
        let mut provider = Provider::new(protocol, &connection.base_url);
        let origin = |provider: &Provider| url::Url::parse(&provider.base_url.0).ok().map(|url| url.origin());
        if let Some(command) = connection.key_command.filter(|command| new_key.is_none() && !command.trim().is_empty())
        {
            provider.api_key_command = Some(command.trim().into());
        } else if let Some(known) = agent.config()?.providers.remove(&name).filter(|_| new_key.is_none()) {
            if origin(&known) == origin(&provider) {
                (provider.api_key_env, provider.api_key_command) = (known.api_key_env, known.api_key_command);
            } else if agent.keys.find(&name, &known).await.is_ok_and(|key| key.is_some()) {
                return Err(Failure::invalid(format!(
                    "The key of {name} is for another address, and is not sent to this one. Give a key, or use \
                     another name for this provider."
                )));
            }
        }
        Ok(Self { name, provider, new_key })
    }

    async fn key(&self, agent: &Agent) -> Result<Option<Key>, Failure> {
        match &self.new_key {
            Some(key) => Ok(Some(key.clone())),
            None => Ok(agent.keys.find(&self.name, &self.provider).await?),
        }
    }
}

fn checked_name(name: &str) -> Result<&str, Failure> {
    let name = name.trim();
    if (1..=64).contains(&name.chars().count()) && !name.contains(|letter: char| letter == '/' || letter.is_control()) {
        return Ok(name);
    }
    Err(Failure::invalid("A provider's name has 1 to 64 characters, and no slash. Choose one such as `local`."))
}

pub async fn list_models(agent: &Agent, connection: Connection) -> Result<Response, Failure> {
    let candidate = Candidate::of(agent, connection).await?;
    let endpoint = models::endpoint(&candidate.name, &candidate.provider, candidate.key(agent).await?, "");
    let listed = llm::list_models(&endpoint).await.map_err(|error| models::fault(&error))?;
    let choices =
        listed.into_iter().map(|it| ModelChoice { id: it.id, name: it.name, context_window: it.context_window });
    Ok(Response::Models(choices.collect()))
}

pub async fn test(agent: &Agent, connection: Connection, model: &ModelChoice) -> Result<Response, Failure> {
    let candidate = Candidate::of(agent, connection).await?;
    let client =
        models::client(&candidate.name, &candidate.provider, candidate.key(agent).await?, model.id.trim(), None)?;
    let parameters = json!({"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]});
    let prompt = Prompt {
        system: "This is a test of the connection.",
        tools: &[ToolSpec {
            name: "Confirm".into(),
            description: "Confirm that you can call tools.".into(),
            parameters,
        }],
        messages: &[Message::user("Call the Confirm tool with the word \"ready\".")],
        cache_key: "connection-test",
    };
    let began = Instant::now();
    let too_slow = |_| Error::new(ErrorCode::Provider, "The model did not answer within two minutes. Try again.");
    let reply = tokio::time::timeout(TEST_TIME, client.reply(prompt, &|_| {})).await.map_err(too_slow)?;
    let called_tool = reply.map_err(|error| models::fault(&error))?.calls().next().is_some();
    Ok(Response::TestReport(TestReport { millis: began.elapsed().as_millis() as u64, called_tool }))
}

pub async fn save(
    agent: &Agent,
    connection: Connection,
    model: &ModelChoice,
    is_primary: bool,
) -> Result<Response, Failure> {
    let Candidate { name, provider, new_key } = Candidate::of(agent, connection).await?;
    let id = model.id.trim();
    if id.is_empty() {
        return Err(Failure::invalid("No model is chosen. Choose one, or type its id."));
    }
    if let Some(key) = new_key {
        keychain::set(&name, key.expose()).await?;
    }
    // The catalogue's window stands, unless the provider serves a smaller one.
    let (known, cautious) = (catalogue::limits(id, None, None), catalogue::limits("", None, None));
    let context_window = model.context_window.filter(|&it| it > 0 && (known == cautious || it < known.context_window));
    let _saving = agent.saving.lock().await;
    config::save_provider(
        &agent.home.config(),
        &Saved { name: &name, provider: &provider, model: id, is_primary, context_window },
    )?;
    settings::changed(agent).await
}

pub async fn set_key(agent: &Agent, name: &str, key: Secret) -> Result<Response, Failure> {
    let key = agent.keys.adopt(key.0);
    if key.expose().is_empty() || key.expose().contains(char::is_control) {
        return Err(Failure::invalid("A key is one line of text. Give the key, and nothing else."));
    }
    let (name, config) = (checked_name(name)?, agent.config().unwrap_or_default());
    match keychain::set(name, key.expose()).await {
        Err(cause) if delivery::is_forge(&config, name) => {
            return Err(Error::new(ErrorCode::Keychain, cause.offering(&token_ways(&config, name))).into());
        }
        stored => stored?,
    }
    settings::changed(agent).await
}

pub async fn remove_key(agent: &Agent, name: &str) -> Result<Response, Failure> {
    if !keychain::remove(checked_name(name)?).await? {
        return Err(Failure::not_found(format!("The keychain holds no key for {name}, so none was removed.")));
    }
    settings::changed(agent).await
}
