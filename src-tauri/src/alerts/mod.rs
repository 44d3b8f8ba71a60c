//! Turns the Agent's alerts into the desktop's notifications.

mod missed;
mod pace;
mod wording;

use std::collections::HashMap;
use std::sync::Arc;

use api::{Digest, News, Request};
use chrono::{SecondsFormat, Utc};
use host::desktop::notifications::{Event, Notification, Notifier};
use pace::Pace;
use tauri::async_runtime::spawn;
use tokio::sync::mpsc;
use tokio::task::block_in_place;
use tokio::time::{Instant, sleep_until};
pub use wording::Remark;
use wording::subject;
use work::status::Lane;
use work::{Alert, AlertKind, Time};

use crate::desktop::Desktop;
use crate::page::Call;
use crate::{route, window};

pub enum Cue {
    Alert(Box<Alert>),
    Remark(Remark),
    /// Alerts may have been missed.
    CatchUp,
    /// By its key: the user has seen it, or it is gone.
    Withdraw(String),
    /// By its key: it needs no person now.
    Unblocked(String),
}

impl Cue {
    pub fn of(news: &News) -> Option<Self> {
        Some(match news {
            News::Alert { alert } => Self::Alert(alert.clone()),
            News::Deleted { item } => Self::Withdraw(route::item(item)),
            News::ScheduleDeleted { schedule } => Self::Withdraw(route::schedule(schedule)),
            News::Item { item, .. } if item.lane != Lane::NeedsAttention => Self::Unblocked(route::item(&item.id)),
            News::Schedule { schedule } if schedule.attention.is_none() => {
                Self::Unblocked(route::schedule(&schedule.id))
            }
            _ => return None,
        })
    }
}

struct Announcer {
    desktop: Arc<Desktop>,
    notifier: Notifier,
    pace: Pace,
    /// The latest alert of each subject that the user has not dealt with.
    open: HashMap<String, (AlertKind, Time)>,
}

pub async fn announce(desktop: Arc<Desktop>, mut cues: mpsc::UnboundedReceiver<Cue>) {
    let listener = desktop.clone();
    let notifier = block_in_place(|| {
        Notifier::new(move |event| match event {
            Event::Clicked { key } => drop(spawn(window::open(listener.clone(), route::of(&key)))),
            Event::Available => listener.cue(Cue::CatchUp),
        })
    });
    let mut announcer = Announcer { desktop, notifier, pace: Pace::default(), open: HashMap::new() };
    loop {
        let due = announcer.pace.due();
        tokio::select! {
            cue = cues.recv() => match cue {
                Some(cue) => announcer.take(cue).await,
                None => return,
            },
            () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => announcer.flush().await,
        }
    }
}

impl Announcer {
    async fn take(&mut self, cue: Cue) {
        match cue {
            Cue::Alert(alert) if alert.kind == AlertKind::Test => {
                if self.is_wanted().await {
                    self.show(&wording::notification(&[*alert], self.desktop.words()));
                }
            }
            Cue::Alert(alert) => self.add(*alert),
            Cue::Remark(Remark::InTray) if !self.is_wanted().await => {}
            Cue::Remark(remark) => {
                let is_shown = self.show(&remark.notification(self.desktop.words()));
                if !is_shown && matches!(remark, Remark::OutOfSight) {
                    spawn(window::open(self.desktop.clone(), None));
                }
            }
            Cue::CatchUp => self.catch_up().await,
            Cue::Withdraw(key) => self.withdraw(&key),
            Cue::Unblocked(key) => {
                if self.open.get(&key).is_some_and(|(kind, _)| *kind != AlertKind::Done) {
                    self.withdraw(&key);
                }
            }
        }
    }

    /// One that is both found in the digest and heard as news is told once.
    fn add(&mut self, alert: Alert) {
        let key = subject(&alert);
        if self.open.get(&key).is_none_or(|(kind, at)| *kind != alert.kind || *at < alert.at) {
            self.open.insert(key, (alert.kind, alert.at));
            self.pace.add(alert, Instant::now());
        }
    }

    fn withdraw(&mut self, key: &str) {
        self.open.remove(key);
        self.pace.remove(key);
        block_in_place(|| self.notifier.withdraw(key));
    }

    async fn catch_up(&mut self) {
        let since = self.desktop.remembered.get().announced_until.unwrap_or_else(Utc::now);
        let request = Request::Digest { since: Some(since.to_rfc3339_opts(SecondsFormat::Secs, true)) };
        match self.desktop.bridge.ask::<Box<Digest>>(request).await {
            Ok(digest) => missed::since(&digest, since).into_iter().for_each(|alert| self.add(alert)),
            Err(error) => tracing::warn!(code = ?error.code, "missed alerts could not be fetched"),
        }
    }

    /// Asked each time, since no news tells of a config.toml that was edited by hand.
    async fn is_wanted(&self) -> bool {
        self.desktop.overview().await.map_or(true, |overview| overview.notifications)
    }

    async fn flush(&mut self) {
        let (is_wanted, watched) = (self.is_wanted().await, window::watched(&self.desktop));
        let is_seen =
            |alert: &Alert| watched.as_ref().is_some_and(|page| page == route::AWAY || *page == subject(alert));
        let (now, mut has_failed) = (Instant::now(), false);
        let latest = self.open.values().map(|(_, at)| *at).max();
        for alerts in self.pace.take(now, |alert| is_wanted && !is_seen(alert)) {
            if self.show(&wording::notification(&alerts, self.desktop.words())) {
                self.pace.count_one_shown(now);
            } else {
                // They are found again when a notification server starts.
                has_failed = true;
                for alert in &alerts {
                    self.open.remove(&subject(alert));
                }
            }
        }
        if !has_failed {
            self.desktop.remembered.change(|it| it.announced_until = it.announced_until.max(latest));
        }
    }

    fn show(&self, notification: &Notification) -> bool {
        let problem = block_in_place(|| self.notifier.show(notification)).err().map(|cause| cause.to_string());
        let is_shown = problem.is_none();
        if self.desktop.notification_problem.send_replace(problem).is_none() != is_shown {
            self.desktop.page.call(Call::Changed);
        }
        is_shown
    }
}
