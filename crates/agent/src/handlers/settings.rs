//! The configuration, as clients are shown it.

use api::{Defaults, ForgeSetting, KeySource, News, Preset, Provider, Response, Setting, Settings};
use llm::catalogue;
use work::LimitChanges;
use work::assignment::Vp;

use crate::agent::Agent;
use crate::config::{self, vps};
use crate::failure::Failure;
use crate::turns::models;

const RECENT: u32 = 12;

pub async fn show(agent: &Agent) -> Result<Response, Failure> {
    let own = vps::own(&agent.home.vps());
    let own_vps = own.iter().flatten().map(|vp| vp.name.clone()).collect();
    let (config, roster) = (agent.config(), own.and_then(vps::with_built_in));
    let problem = config.as_ref().err().or(roster.as_ref().err()).map(|fault| fault.message.clone());
    let config = config.unwrap_or_default();
    let providers = config.providers.iter().map(|(name, provider)| Provider {
        name: name.clone(),
        protocol: provider.protocol.map(models::shown_protocol),
        base_url: provider.base_url.0.clone(),
        key: source(provider.api_key_env.as_ref().map(|variable| &variable.0), provider.api_key_command.is_some()),
    });
    let forges = config.forges.iter().map(|(name, forge)| ForgeSetting {
        name: name.clone(),
        kind: forge.kind.to_string().to_lowercase(),
        base_url: forge.base_url.0.clone(),
        token: source(forge.token_env.as_ref().map(|variable| &variable.0), forge.token_command.is_some()),
    });
    let presets = catalogue::presets().iter().cloned().map(|preset| Preset {
        name: preset.name,
        label: preset.label,
        protocol: models::shown_protocol(preset.protocol),
        base_url: preset.base_url,
        needs_key: preset.needs_key,
        default_model: preset.default_model,
    });
    let limits = |overnight| config.terms(overnight, &LimitChanges::default()).map(|terms| terms.limits);
    Ok(Response::Settings(Box::new(Settings {
        path: agent.home.config().to_string_lossy().into(),
        problem,
        models: config.models.clone(),
        providers: providers.collect(),
        presets: presets.collect(),
        forges: forges.collect(),
        vps: roster.unwrap_or_default(),
        own_vps,
        defaults: Defaults {
            limits: limits(false)?,
            overnight_limits: limits(true)?,
            memory: config.work.memory(),
            access: config.work.access,
        },
        recent_deliveries: agent.store.recent_deliveries(RECENT).await?,
        values: config::values(&agent.home.config()),
        recent_folders: agent.store.recent_folders(RECENT).await?,
        blocked: agent.store.blocked().await?.len() as u64,
    })))
}

fn source(variable: Option<&String>, has_command: bool) -> KeySource {
    match variable {
        Some(name) => KeySource::Variable { name: name.clone() },
        None if has_command => KeySource::Command,
        None => KeySource::Keychain,
    }
}

pub async fn configure(agent: &Agent, settings: &[Setting]) -> Result<Response, Failure> {
    let _saving = agent.saving.lock().await;
    config::configure(&agent.home.config(), settings)?;
    changed(agent).await
}

pub async fn save_vp(agent: &Agent, vp: &Vp, replaces: Option<&str>) -> Result<Response, Failure> {
    let _saving = agent.saving.lock().await;
    vps::save(&agent.home.vps(), vp, replaces)?;
    changed(agent).await
}

pub async fn remove_vp(agent: &Agent, name: &str) -> Result<Response, Failure> {
    let _saving = agent.saving.lock().await;
    vps::remove(&agent.home.vps(), name)?;
    changed(agent).await
}

pub async fn changed(agent: &Agent) -> Result<Response, Failure> {
    agent.keys.forget().await;
    agent.tell(News::Settings);
    show(agent).await
}
