//! `digest`, `pause-all`, `resume-all` and `test-alert`.

use api::{Digest, Request, Swept};
use serde_json::json;

use crate::args::schedule;
use crate::channel::Channel;
use crate::failure::Failure;
use crate::page::{Page, plain};
use crate::render::{away, ways};
use crate::terminal::Answer;

pub async fn digest(channel: &mut Channel, wanted: schedule::Digest) -> Result<Answer, Failure> {
    let digest: Box<Digest> = channel.ask(Request::Digest { since: wanted.since }).await?;
    let mut note = Page::default();
    if wanted.mark_read {
        channel.ask::<()>(Request::CatchUp { until: Some(digest.until) }).await?;
    } else if digest.finished.iter().map(|it| &it.item).chain(&digest.blocked).any(|item| item.unread) {
        note = ways::hints(&[ways::hint("Mark all as read", "digest --mark-read")]).set_off();
    }
    Ok(Answer::new(away::digest(&digest), &digest).noting(note))
}

pub async fn sweep(channel: &mut Channel, pause: bool) -> Result<Answer, Failure> {
    let swept: Swept = channel.ask(if pause { Request::PauseAll } else { Request::ResumeAll }).await?;
    Ok(Answer::new(away::swept(&swept, pause), &swept))
}

pub async fn test_alert(channel: &mut Channel) -> Result<Answer, Failure> {
    channel.ask::<()>(Request::TestAlert).await?;
    let settings: Box<api::Settings> = channel.ask(Request::Settings).await?;
    let has_command = settings.values["notifications"]["command"].as_str().is_some_and(|it| !it.trim().is_empty());
    let words =
        if has_command { "The alert command took it." } else { "There is no alert command under [notifications]." };
    let page = Page::of([plain(format!("A test was sent to the desktop app, if that is running. {words}"))]);
    Ok(Answer::new(page, &json!({ "sent": true, "command": has_command })))
}
