//! `doctor`, `backup` and `restore`.

use std::path::Path;

use agent::Home;
use api::{Backup, Diagnosis, ErrorCode, Health, Request};
use serde_json::json;

use crate::channel::Channel;
use crate::failure::Failure;
use crate::page::{Page, bad, bold, good, indent, plain, warn};
use crate::terminal::Answer;
use crate::{elsewhere, input};

pub async fn doctor(channel: &mut Channel) -> Result<Answer, Failure> {
    let all: Vec<Diagnosis> = match channel.ask(Request::Doctor).await {
        Err(cause) if cause.code == ErrorCode::Storage && channel.remote().is_none() => {
            agent::examine_unopened(channel.home(), &cause).await
        }
        answer => answer?,
    };
    let mut page = Page::default();
    for Diagnosis { subject, health, text } in &all {
        let mark = match health {
            Health::Well => good("✓ "),
            Health::Limited => warn("! "),
            Health::Broken => bad("✗ "),
        };
        page.keep([mark], [bold(subject)]);
        page.wrap(indent(2), [plain(elsewhere::aimed(text))]);
    }
    let is_broken = all.iter().any(|it| it.health == Health::Broken);
    Ok(Answer::new(page, &all).exiting(if is_broken { crate::ERROR } else { 0 }))
}

pub async fn backup(channel: &mut Channel, folder: &Path) -> Result<Answer, Failure> {
    let backup: Backup = channel.ask(Request::Backup { folder: input::folder(folder)? }).await?;
    let page = Page::verbatim(&backup.path);
    Ok(Answer::new(page, &backup).piping(format!("{}\n", backup.path)))
}

pub async fn restore(home: &Home, backup: &Path) -> Result<Answer, Failure> {
    elsewhere::refuse("no Agent may be running meanwhile. Run it on that machine")?;
    let aside =
        Vec::from_iter(agent::restore(home, backup).await?.iter().map(|path| path.to_string_lossy().into_owned()));
    let mut page = Page::of([plain(
        "Restored. Work that was under way in the backup goes on from there, and may repeat what it did since.",
    )]);
    aside.iter().for_each(|path| page.keep([], [plain(format!("What was here before is in {path}"))]));
    Ok(Answer::new(page, &json!({ "restored": backup.to_string_lossy(), "movedAside": aside })))
}
