//! The tools that reach the network: WebFetch, WebSearch and ImageGeneration.

mod download;
mod fetch;
pub(crate) mod http;
mod images;
mod key;
mod markdown;
pub(crate) mod presentation;
mod reach;
mod search;
pub(crate) mod settings;
#[cfg(test)]
pub(crate) mod tests;

use engine::Toolbox;
use host::{Secrets, Workspace};
pub use settings::{Images, Web};

/// WebFetch unless it is turned off, and WebSearch if it is configured. Neither changes anything.
pub fn tools(settings: &Web, secrets: &Secrets) -> Toolbox {
    let mut tools = Toolbox::default();
    if settings.fetch.unwrap_or(true) {
        tools = tools.with(fetch::WebFetch::new(settings, secrets));
    }
    if let Some(search) = &settings.search {
        tools = tools.with(search::WebSearch::new(search, secrets));
    }
    tools
}

/// ImageGeneration, if it is configured. It writes files, so a `read` Action must not get it.
pub fn image_tools(settings: &Images, workspace: &Workspace, secrets: &Secrets) -> Toolbox {
    let Some(service) = &settings.service else { return Toolbox::default() };
    Toolbox::default().with(images::ImageGeneration::new(service, workspace, secrets))
}
