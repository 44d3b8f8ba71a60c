//! The alerts that came while this program was not listening: as it started, while `serve` worked alone, or while a
//! link was down.

use std::sync::Arc;

use api::{Digest, ItemSummary, Request};
use chrono::{SecondsFormat, Utc};
use work::{Alert, AlertKind, Time};

use super::{Cue, Told};
use crate::desktop::Desktop;
use crate::line::Line;

/// It returns at once, so that a slow Agent holds up no other's alerts.
pub fn catch_up(desktop: &Arc<Desktop>, line: &Arc<Line>) {
    let (desktop, line) = (desktop.clone(), line.clone());
    let announced = desktop.remembered.get().announced(&line.name);
    let asked = announced.map_or("1h".into(), |at| at.min(Utc::now()).to_rfc3339_opts(SecondsFormat::Secs, true));
    tauri::async_runtime::spawn(async move {
        match (line.ask::<Box<Digest>>(Request::Digest { since: Some(asked) }).await, announced) {
            (Ok(digest), Some(announced)) => {
                let told = since(&digest, announced).into_iter().map(|alert| Told { agent: line.name.clone(), alert });
                told.for_each(|told| desktop.cue(Cue::Alert(Box::new(told))));
            }
            // What is older than the first link to an Agent gets no notification.
            (Ok(digest), None) => drop(desktop.remembered.change(|it| it.note_announced(&line.name, digest.until))),
            (Err(error), _) => tracing::warn!(code = ?error.code, "missed alerts could not be fetched"),
        }
    });
}

/// Oldest first. What the user has looked at since is left out.
fn since(digest: &Digest, since: Time) -> Vec<Alert> {
    let finished = digest.finished.iter().filter(|it| it.item.unread);
    let finished = finished.map(|it| of_item(&it.item, AlertKind::Done, it.at, &it.account));
    let blocked = digest.blocked.iter().filter(|item| item.unread).map(|item| {
        of_item(item, AlertKind::NeedsPerson, item.updated_at, item.attention.as_deref().unwrap_or_default())
    });
    let stalled = digest.stalled.iter().map(|it| {
        let text = it.attention.as_deref().unwrap_or_default();
        let alert = Alert::new(it.id.clone(), AlertKind::SchedulePaused, it.updated_at, &it.title, text);
        Alert { schedule: Some(it.id.clone()), ..alert }
    });
    let mut alerts: Vec<_> = finished.chain(blocked).chain(stalled).filter(|alert| alert.at > since).collect();
    alerts.sort_by_key(|alert| alert.at);
    alerts
}

fn of_item(item: &ItemSummary, kind: AlertKind, at: Time, text: &str) -> Alert {
    Alert {
        item: Some(item.id.clone()),
        verified: item.verified,
        criteria_count: item.criteria_count,
        flagged: item.flagged,
        nothing_to_do: item.nothing_to_do,
        ..Alert::new(item.id.clone(), kind, at, &item.title, text)
    }
}
