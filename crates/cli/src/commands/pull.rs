//! `refresh` and `forge`.

use api::{ItemView, Request};
use work::pull::Route;

use crate::args::Folder;
use crate::channel::Channel;
use crate::failure::Failure;
use crate::input;
use crate::page::{Page, good, plain};
use crate::render::{self, ways};
use crate::terminal::Answer;

pub async fn refresh(channel: &mut Channel, id: String) -> Result<Answer, Failure> {
    let item: Box<ItemView> = channel.ask(Request::Refresh { item: id }).await?;
    let note = if item.summary.busy {
        ways::who_works(channel.status().await?.host, Some(&item.summary))
    } else {
        Page::default()
    };
    Ok(Answer::new(render::item::result(&item), &item).noting(note))
}

pub async fn route(channel: &mut Channel, folder: &Folder, base: Option<String>) -> Result<Answer, Failure> {
    let path = input::folder_or_here(folder.dir.as_deref())?;
    let route: Route = channel.ask(Request::Route { path, base }).await?;
    let Route { remote, forge, project, base } = &route;
    let words =
        format!("A pull request goes into {base} of {project} on {forge}, by way of {remote}. You may push there.");
    Ok(Answer::new(Page::of([good("✓ "), plain(words)]), &route))
}
