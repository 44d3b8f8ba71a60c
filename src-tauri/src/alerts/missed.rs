//! The alerts that came while this program was not listening: as it started, or while `serve` worked alone.

use api::{Digest, ItemSummary};
use work::{Alert, AlertKind, Time};

/// Oldest first. What the user has looked at since is left out.
pub fn since(digest: &Digest, since: Time) -> Vec<Alert> {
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
        ..Alert::new(item.id.clone(), kind, at, &item.title, text)
    }
}
