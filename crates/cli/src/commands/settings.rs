//! `settings`, `config`, `provider`, `key` and `vp`.

use api::{Connection, ModelChoice, Request, Setting, Settings, TestReport};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde_json::Value;

use crate::args::{Config, Endpoint, Key, Provider, Vp};
use crate::channel::Channel;
use crate::failure::Failure;
use crate::input;
use crate::page::{Page, plain};
use crate::render::ways::hint;
use crate::render::{self, ways};
use crate::terminal::{self, Answer};

pub async fn show(channel: &mut Channel) -> Result<Answer, Failure> {
    let settings: Box<Settings> = channel.ask(Request::Settings).await?;
    Ok(Answer::new(render::settings::whole(&settings), &settings))
}

pub async fn config(channel: &mut Channel, command: Config) -> Result<Answer, Failure> {
    let (key, value) = match command {
        Config::Set { key, value } => (key, toml_value(&value)),
        Config::Unset { key } => (key, Value::Null),
    };
    let before: Box<Settings> = channel.ask(Request::Settings).await?;
    let old = key.path.iter().try_fold(&before.values, |table, name| table.get(name));
    let setting = Setting { path: key.path.clone(), value: value.clone() };
    let settings: Box<Settings> = channel.ask(Request::Configure { settings: vec![setting] }).await?;
    Ok(Answer::new(render::settings::configured(&key.typed, old, &value, &settings), &settings))
}

/// Dates, `inf` and `nan` are strings too, since JSON has no place for them.
pub fn toml_value(text: &str) -> Value {
    let parsed = text.trim().parse::<toml_edit::Value>().ok().filter(|value| !value.is_datetime());
    let value = parsed.and_then(|value| Value::deserialize(value.into_deserializer()).ok());
    value.filter(|value| !value.is_null()).unwrap_or_else(|| text.into())
}

pub async fn key(channel: &mut Channel, command: Key) -> Result<Answer, Failure> {
    let (name, request) = match command {
        Key::Set { name } => (name.clone(), Request::SetKey { key: input::key(&name)?, name }),
        Key::Remove { name } => (name.clone(), Request::RemoveKey { name }),
    };
    let is_set = matches!(request, Request::SetKey { .. });
    let settings: Box<Settings> = channel.ask(request).await?;
    let page = if is_set {
        render::settings::key_set(&name, &settings)
    } else {
        Page::of([plain(format!("The keychain no longer holds a key for {name}."))])
    };
    Ok(Answer::new(page, &settings))
}

pub async fn vp(channel: &mut Channel, command: Vp) -> Result<Answer, Failure> {
    let (done, request) = match command {
        Vp::Remove { name } => (format!("Removed the VP {name}."), Request::RemoveVp { name }),
        Vp::Add { name, persona, can, model, effort, force } => {
            let (done, replaces) = (format!("Saved the VP {name}."), force.then(|| name.clone()));
            let persona = input::text(persona, "persona")?;
            let vp = work::assignment::Vp { name, capabilities: can, model, effort, persona };
            (done, Request::SaveVp { vp, replaces })
        }
    };
    let settings: Box<Settings> = channel.ask(request).await?;
    Ok(Answer::saying(done, &settings))
}

pub async fn provider(channel: &mut Channel, command: Provider) -> Result<Answer, Failure> {
    let settings: Box<Settings> = channel.ask(Request::Settings).await?;
    match command {
        Provider::Models(endpoint) => {
            let connection = connect(channel, &endpoint, &settings).await?;
            let models: Vec<ModelChoice> = channel.ask(Request::ListModels { connection }).await?;
            Ok(Answer::new(render::settings::models(&models), &models))
        }
        Provider::Test { endpoint, model } => {
            let model = choose_model(&endpoint, model, &settings)?;
            let name = format!("{}/{}", endpoint.name, model.id);
            let connection = connect(channel, &endpoint, &settings).await?;
            let report: TestReport = channel.ask(Request::TestConnection { connection, model }).await?;
            let code = if report.called_tool { 0 } else { crate::ERROR };
            Ok(Answer::new(render::settings::tested(&name, &report), &report).exiting(code))
        }
        Provider::Add { endpoint, model, keep_primary } => {
            let model = choose_model(&endpoint, model, &settings)?;
            let connection = connect(channel, &endpoint, &settings).await?;
            let model = as_listed(channel, &connection, model).await;
            let settings: Box<Settings> =
                channel.ask(Request::SaveProvider { connection, model, keep_primary: Some(keep_primary) }).await?;
            Ok(Answer::new(render::settings::saved(&endpoint.name, &settings), &settings))
        }
    }
}

async fn connect(channel: &mut Channel, endpoint: &Endpoint, settings: &Settings) -> Result<Connection, Failure> {
    let mut connection = connection(endpoint, settings)?;
    let is_saved = settings.providers.iter().any(|provider| provider.name == endpoint.name);
    let lacks_key = !is_saved && settings.presets.iter().any(|preset| preset.name == endpoint.name && preset.needs_key);
    if endpoint.key_stdin || lacks_key && endpoint.key_command.is_none() && input::can_prompt() {
        // The home is not held while a person looks for their key.
        channel.close().await;
        connection.key = Some(input::key(&endpoint.name)?);
    }
    Ok(connection)
}

/// What the options leave out comes from the saved provider of that name, and else from the preset.
pub fn connection(endpoint: &Endpoint, settings: &Settings) -> Result<Connection, Failure> {
    let name = endpoint.name.clone();
    let saved = settings.providers.iter().find(|provider| provider.name == name);
    let preset = settings.presets.iter().find(|preset| preset.name == name);
    let base_url = endpoint.base_url.as_ref().or(saved.map(|saved| &saved.base_url));
    let Some(base_url) = base_url.or(preset.map(|preset| &preset.base_url)).cloned() else {
        let presets = Vec::from_iter(settings.presets.iter().map(|preset| preset.name.as_str())).join(", ");
        let message =
            format!("{name} is neither saved nor a preset ({presets}). Describe it with --base-url and --protocol.");
        return Err(Failure::new(message));
    };
    let protocol = endpoint.protocol.or(saved.and_then(|saved| saved.protocol));
    let protocol = protocol.or(preset.map(|preset| preset.protocol)).ok_or_else(|| {
        Failure::new(format!("Say what {name} speaks, with --protocol anthropic, openai-responses or openai-chat."))
    })?;
    Ok(Connection { name, protocol, base_url, key: None, key_command: endpoint.key_command.clone() })
}

pub fn choose_model(endpoint: &Endpoint, given: Option<String>, settings: &Settings) -> Result<ModelChoice, Failure> {
    // An unknown provider is the likelier mistake, so it is named first.
    connection(endpoint, settings)?;
    let name = &endpoint.name;
    let primary = settings.models.primary.as_deref().and_then(|primary| primary.strip_prefix(&format!("{name}/")));
    let preset = settings.presets.iter().find(|preset| preset.name == *name);
    let id = given.or(primary.map(String::from)).or_else(|| preset?.default_model.clone()).ok_or_else(|| {
        let mut list = format!("provider models {}", ways::quote(name));
        list.extend(endpoint.base_url.iter().map(|url| format!(" --base-url {}", ways::quote(url))));
        list.extend(endpoint.protocol.iter().map(|protocol| format!(" --protocol {}", work::text::word(protocol))));
        Failure::new(format!("Name one of the models of {name} with --model.")).offering(hint("List them", list))
    })?;
    Ok(ModelChoice { id, name: None, context_window: None })
}

/// The provider's list knows the model's context window. A provider that is not up yet can be saved without it.
async fn as_listed(channel: &mut Channel, connection: &Connection, model: ModelChoice) -> ModelChoice {
    let doubt = match channel.ask::<Vec<ModelChoice>>(Request::ListModels { connection: connection.clone() }).await {
        Ok(models) => match models.into_iter().find(|listed| listed.id == model.id) {
            Some(listed) => return listed,
            None => format!("{} does not list {}.", connection.name, model.id),
        },
        Err(error) => format!("The provider's models could not be listed. {error}"),
    };
    terminal::say(doubt);
    model
}
