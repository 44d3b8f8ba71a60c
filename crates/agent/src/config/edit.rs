//! Changes to `config.toml` that keep the user's comments and layout.

use std::path::Path;

use api::Setting;
use serde::Serialize;
use serde_json::Value as Json;
use toml_edit::ser::ValueSerializer;
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};
use work::text::word;
use work::{Fault, FaultKind};

use super::typed::{DEEPEST, respelled};
use super::{Config, Provider, source};

pub struct Saved<'a> {
    pub name: &'a str,
    pub provider: &'a Provider,
    pub model: &'a str,
    pub is_primary: bool,
    /// Yields to one that the user has set.
    pub context_window: Option<u64>,
}

pub fn save_provider(path: &Path, saved: &Saved<'_>) -> Result<(), Fault> {
    rewrite(path, |document| put(document, saved))
}

pub fn configure(path: &Path, settings: &[Setting]) -> Result<(), Fault> {
    if settings.iter().any(|setting| setting.path.len() > DEEPEST) {
        return Err(Fault::new(FaultKind::Settings, format!("Nothing was changed: a key has over {DEEPEST} parts.")));
    }
    rewrite(path, |document| settings.iter().try_for_each(|setting| assign(document.as_table_mut(), setting)))
}

/// An empty table if the file is broken.
pub fn values(path: &Path) -> Json {
    let read = source(path).ok().and_then(|text| toml_edit::de::from_str(&respelled(text)).ok());
    read.unwrap_or_else(|| serde_json::json!({}))
}

/// Nothing is written unless the result can be read.
fn rewrite(path: &Path, change: impl FnOnce(&mut DocumentMut) -> Option<()>) -> Result<(), Fault> {
    let unsaved = |cause: String| {
        Fault::new(FaultKind::Settings, format!("{} was not changed: {cause}. Edit it by hand.", path.display()))
    };
    let text = respelled(source(path)?);
    Config::parse(path, &text)?;
    let mut document = text.parse::<DocumentMut>().map_err(|error| unsaved(error.message().into()))?;
    change(&mut document).ok_or_else(|| unsaved("a value does not fit where it was to go".into()))?;
    let text = respelled(document.to_string());
    Config::read(&text).map_err(|(key, error)| {
        let (key, cause) = (key.unwrap_or_default(), error.message().trim());
        Fault::new(FaultKind::Settings, format!("Nothing was changed, because of `{key}`: {cause}."))
    })?;
    host::files::write_privately(path, text.as_bytes()).map_err(|cause| unsaved(cause.to_string()))
}

fn assign(root: &mut dyn TableLike, Setting { path, value }: &Setting) -> Option<()> {
    let (key, tables) = path.split_last()?;
    place(tables.iter().try_fold(root, |parent, name| table(parent, name))?, key, value)
}

/// A table takes the place of the one that is there key by key, so that the comments of those that stay do too.
fn place(parent: &mut dyn TableLike, key: &str, value: &Json) -> Option<()> {
    match value {
        Json::Null => set(parent, key, None::<Value>),
        Json::Object(entries) => {
            let inner = table(parent, key)?;
            let gone: Vec<_> = inner.iter().map(|(name, _)| name.to_owned()).collect();
            gone.iter().filter(|name| !entries.contains_key(*name)).for_each(|name| drop(inner.remove(name)));
            entries.iter().try_for_each(|(name, value)| place(inner, name, value))?;
        }
        _ => set(parent, key, Some(value.serialize(ValueSerializer::new()).ok()?)),
    }
    Some(())
}

fn put(document: &mut DocumentMut, saved: &Saved<'_>) -> Option<()> {
    let Saved { name, provider, model, is_primary, context_window } = *saved;
    let entry = table(table(document.as_table_mut(), "providers")?, name)?;
    set(entry, "protocol", provider.protocol.as_ref().map(word));
    set(entry, "base_url", Some(&provider.base_url.0));
    set(entry, "api_key_env", provider.api_key_env.as_ref().map(|name| &name.0));
    set(entry, "api_key_command", provider.api_key_command.as_ref());
    if let Some(tokens) = context_window.and_then(|tokens| i32::try_from(tokens).ok()) {
        let limits = table(table(entry, "models")?, model)?;
        if !limits.contains_key("context_window") {
            set(limits, "context_window", Some(i64::from(tokens)));
        }
    }
    if is_primary {
        set(table(document.as_table_mut(), "models")?, "primary", Some(format!("{name}/{model}")));
    }
    Some(())
}

fn table<'a>(parent: &'a mut dyn TableLike, key: &str) -> Option<&'a mut dyn TableLike> {
    if !parent.contains_key(key) {
        let mut new = Table::new();
        new.set_implicit(true);
        parent.insert(key, Item::Table(new));
    }
    parent.get_mut(key)?.as_table_like_mut()
}

fn set(table: &mut dyn TableLike, key: &str, value: Option<impl Into<Value>>) {
    match (table.get_mut(key).and_then(Item::as_value_mut), value.map(Into::into)) {
        (Some(old), Some(mut new)) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (None, Some(new)) => drop(table.insert(key, Item::Value(new))),
        (_, None) => drop(table.remove(key)),
    }
}
