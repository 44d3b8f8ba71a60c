//! What a notification says, and where it leads.

use host::desktop::notifications::Notification;
use work::AlertKind;

use super::Told;
use crate::route;
use crate::words::{self, Words, line};

const LONGEST_TITLE: usize = 80;
const LONGEST_BODY: usize = 200;

/// What the program says of itself.
pub enum Remark {
    InTray,
    OutOfSight,
    Failed { what: &'static str, cause: String },
}

impl Remark {
    pub const KEY: &str = "remark";

    pub fn notification(&self, words: Words) -> Notification {
        let (title, body) = match self {
            Self::InTray => (words.still_running(), words.in_tray().into()),
            Self::OutOfSight => (words.still_running(), words.out_of_sight().into()),
            Self::Failed { what, cause } => (*what, line(cause, LONGEST_BODY)),
        };
        Notification { key: Self::KEY.into(), title: title.into(), body, action: words.open().into() }
    }
}

pub fn notification(alerts: &[Told], words: Words) -> Notification {
    let action = words.open().into();
    let [told @ Told { agent, alert }] = alerts else {
        let done = alerts.iter().filter(|told| told.alert.kind == AlertKind::Done).count() as u64;
        let needing = alerts.len() as u64 - done;
        let counts = [(needing > 0).then(|| words.needing(needing)), (done > 0).then(|| words.finished(done))];
        let titles: Vec<_> =
            alerts.iter().map(|it| words::title(&it.alert.title, LONGEST_TITLE / 2, &it.agent)).collect();
        let title = counts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        let key = route::away(&alerts.first().and_then(|told| told.agent.clone()));
        return Notification { key, title, body: line(&titles.join(" · "), LONGEST_BODY), action };
    };
    let (name, text) = (words::title(&alert.title, LONGEST_TITLE, agent), line(&alert.text, LONGEST_BODY));
    let (title, body) = match alert.kind {
        AlertKind::Done => (words.done(&name), format!("{}\n{text}", words.proof(alert)).trim_end().into()),
        AlertKind::NeedsPerson => (words.needs_you(&name), text),
        AlertKind::SchedulePaused => (words.stalled(&name), text),
        AlertKind::Test => (words.test_title().into(), words.test_body().into()),
    };
    Notification { key: told.subject(), title, body, action }
}

#[cfg(test)]
mod tests {
    use work::Alert;

    use super::*;
    use crate::words::Language;

    #[test]
    fn each_leads_to_its_subject_and_several_to_the_digest() {
        let alert = |kind, item: Option<&str>| Alert {
            item: item.map(String::from),
            schedule: Some("s".into()),
            verified: 2,
            criteria_count: 2,
            flagged: 1,
            ..Alert::new("id".into(), kind, chrono::Utc::now(), "Update", "All\0is\nwell.")
        };
        let of = |agent: Option<&str>, alerts: &[Alert]| {
            let alerts =
                Vec::from_iter(alerts.iter().map(|it| Told { agent: agent.map(String::from), alert: it.clone() }));
            let Notification { key, title, body, .. } = notification(&alerts, Words(Language::English));
            format!("{key}|{title}|{body}")
        };
        let told = |alerts: &[Alert]| of(None, alerts);
        let both = [alert(AlertKind::Done, Some("i")), alert(AlertKind::SchedulePaused, None)];
        assert_eq!(told(&both[..1]), "#/item/i|Done: Update|2 of 2 verified, 1 flagged\nAll is well.");
        let calm = Alert { nothing_to_do: true, ..both[0].clone() };
        assert_eq!(told(&[calm]), "#/item/i|Done: Update|2 of 2 verified, nothing to do\nAll is well.");
        assert_eq!(told(&both[1..]), "#/schedule/s|Schedule paused: Update|All is well.");
        assert_eq!(told(&both), "#/away|1 needs you · 1 done|Update · Update");
        assert_eq!(of(Some("build"), &both[1..]), "#/@build/schedule/s|Schedule paused: Update (build)|All is well.");
    }
}
