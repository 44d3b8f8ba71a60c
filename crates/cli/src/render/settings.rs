//! The configuration, a provider's models, and the Agent itself.

use api::{AgentStatus, HostKind, KeySource, ModelChoice, Provider, Settings, TestReport};
use serde_json::Value;
use work::text::{grouped, word};

use super::ways::{Hint, hint, hints, quote};
use super::words::{self, counted, dotted, duration};
use crate::page::{Page, bad, bold, dim, good, indent, plain, warn};

pub fn whole(settings: &Settings) -> Page {
    let mut page = Page::default();
    page.keep([], [bold("Settings"), dim(format!("  in {}", settings.path))]);
    if let Some(problem) = &settings.problem {
        page.wrap([bad("  ✗ ")], [plain(problem)]);
    }
    let models = &settings.models;
    let roles = [("primary", &models.primary), ("fast", &models.fast), ("fallback", &models.fallback)];
    let roles = roles.map(|(role, model)| (role.into(), model.clone().unwrap_or_else(|| "none".into())));
    table(&mut page, "Models", roles);
    table(&mut page, "Providers", settings.providers.iter().map(|saved| (saved.name.clone(), provider(saved))));
    let forges = settings.forges.iter().map(|forge| {
        let token = format!("token from {}", source(&forge.token).replace("api_key", "token"));
        (forge.name.clone(), dotted([forge.base_url.clone(), forge.kind.clone(), token]))
    });
    table(&mut page, "Forges", forges);
    let presets = settings.presets.iter().map(|preset| {
        let about = [preset.base_url.clone()].into_iter().chain(preset.default_model.clone());
        (preset.name.clone(), dotted(about.chain(preset.needs_key.then(|| "needs a key".into()))))
    });
    table(&mut page, "Presets", presets);
    let vps = settings.vps.iter().map(|vp| {
        let about = [Vec::from_iter(vp.capabilities.iter().map(word)).join(", ")].into_iter().chain(vp.model.clone());
        (vp.name.clone(), dotted(about.chain(vp.effort.map(|effort| format!("{} effort", word(&effort))))))
    });
    table(&mut page, "VPs", vps);
    let defaults = [
        ("limits", words::limits(settings.defaults.limits)),
        ("overnight", words::limits(settings.defaults.overnight_limits)),
        ("memory", if settings.defaults.memory { "on" } else { "off" }.into()),
        ("access", super::item::access(settings.defaults.access).into()),
    ];
    table(&mut page, "New items", defaults.map(|(name, value)| (name.into(), value)));

    let connect = models.primary.is_none().then(|| hint("Connect a model", "provider add PRESET"));
    let ways = Vec::from_iter(connect.into_iter().chain(resume_blocked(settings)));
    if !ways.is_empty() {
        page.gap();
        page.append(hints(&ways));
    }
    page
}

fn table(page: &mut Page, title: &str, rows: impl IntoIterator<Item = (String, String)>) {
    let rows = Vec::from_iter(rows.into_iter().map(|(name, value)| (plain(format!("  {name}")), value)));
    let Some(width) = rows.iter().map(|(name, _)| name.width() + 2).max() else { return };
    page.heading(title);
    rows.into_iter().for_each(|(name, value)| page.wrap([name.padded(width)], [dim(value)]));
}

fn provider(provider: &Provider) -> String {
    let protocol = provider.protocol.map_or("protocol by model".into(), |protocol| word(&protocol));
    dotted([provider.base_url.clone(), protocol, format!("key from {}", source(&provider.key))])
}

fn source(key: &KeySource) -> String {
    match key {
        KeySource::Variable { name } => format!("${name}"),
        KeySource::Command => "api_key_command".into(),
        // Looking could bring up a prompt to unlock it.
        KeySource::Keychain => "the keychain, if one is there".into(),
    }
}

fn resume_blocked(settings: &Settings) -> Option<Hint> {
    let purpose = format!("Resume {} that a key or a setting halted", counted(settings.blocked, "item"));
    (settings.blocked > 0).then(|| hint(purpose, "resume --blocked"))
}

/// `new` is `null` for a key that was removed.
pub fn configured(key: &str, old: Option<&Value>, new: &Value, settings: &Settings) -> Page {
    let mut page = Page::of([plain(match (old, new) {
        (None, Value::Null) => format!("{key} was not set, so nothing is changed."),
        (Some(old), Value::Null) => format!("{key} is no longer set. It was {old}."),
        (Some(old), new) if old != new => format!("{key} is now {new}. It was {old}."),
        (_, new) => format!("{key} is now {new}."),
    })]);
    page.append(hints(resume_blocked(settings).as_slice()));
    page
}

pub fn key_set(name: &str, settings: &Settings) -> Page {
    let mut page = Page::of([plain(format!("The key for {name} is in the keychain."))]);
    match settings.providers.iter().find(|provider| provider.name == name).map(|provider| &provider.key) {
        Some(KeySource::Keychain) => page.append(hints(resume_blocked(settings).as_slice())),
        Some(other) => {
            let (source, path) = (source(other), &settings.path);
            page.wrap([], [warn(format!("It is not used while {name} takes its key from {source}. See {path}."))]);
        }
        // A variable's name, as for a web service or an MCP server.
        None if !name.contains(char::is_lowercase) => {}
        None => page.append(hints(&[hint("Connect the provider", format!("provider add {}", quote(name)))])),
    }
    page
}

pub fn saved(name: &str, settings: &Settings) -> Page {
    let primary = settings.models.primary.as_deref().unwrap_or("none");
    let mut page = Page::of([plain(format!("Saved {name}. The primary model is {primary}."))]);
    let test = hint("Test it", format!("provider test {}", quote(name)));
    page.append(hints(&Vec::from_iter([test].into_iter().chain(resume_blocked(settings)))));
    page
}

pub fn models(models: &[ModelChoice]) -> Page {
    let width = models.iter().map(|model| plain(&model.id).width() + 2).max().unwrap_or_default();
    let mut page = Page::default();
    for model in models {
        let window = model.context_window.map(|tokens| format!("{} tokens of context", grouped(tokens)));
        page.cut([plain(&model.id).padded(width)], [dim(dotted(model.name.clone().into_iter().chain(window)))]);
    }
    page
}

pub fn tested(model: &str, report: &TestReport) -> Page {
    let (mut page, answered) = (Page::default(), format!("{model} answered in {}", duration(report.millis)));
    if report.called_tool {
        page.wrap([good("✓ ")], [plain(format!("{answered}, and called a tool."))]);
    } else {
        let text = format!("{answered}, but called no tool, so it cannot do the work. Choose another with --model.");
        page.wrap([bad("✗ ")], [plain(text)]);
    }
    page
}

pub fn agent(status: &AgentStatus) -> Page {
    let host = match status.host {
        HostKind::Desktop => "in the window's process",
        HostKind::Serve => "with no window",
        HostKind::Temporary | HostKind::None => "only for the items that are being waited for",
    };
    let mut page = Page::of([plain(format!("An Agent is running, {host}."))]);
    let about = [format!("version {}", status.version), format!("process {}", status.pid), status.home.clone()];
    page.keep(indent(2), [dim(dotted(about))]);
    page
}
