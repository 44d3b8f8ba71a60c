//! Turns the Agents' alerts into the desktop's notifications.

mod missed;
mod pace;
mod wording;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use api::News;
use host::desktop::notifications::{Event, Notification, Notifier};
pub use missed::catch_up;
use pace::Pace;
use tauri::async_runtime::spawn;
use tokio::sync::mpsc;
use tokio::task::block_in_place;
use tokio::time::{Instant, sleep_until, timeout};
pub use wording::Remark;
use work::status::Lane;
use work::{Alert, AlertKind, Time};

use crate::desktop::Desktop;
use crate::line::Name;
use crate::page::Call;
use crate::{route, window};

/// A local Agent that hangs must not silence the others.
const TIME_TO_ANSWER: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, PartialEq)]
pub struct Told {
    agent: Name,
    alert: Alert,
}

impl Told {
    /// The route of what it is about.
    fn subject(&self) -> String {
        let Self { agent, alert } = self;
        let schedule = || alert.schedule.as_deref().map(|id| route::schedule(agent, id));
        alert.item.as_deref().map(|id| route::item(agent, id)).or_else(schedule).unwrap_or_else(|| "test".into())
    }
}

pub enum Cue {
    Alert(Box<Told>),
    Remark(Remark),
    /// Alerts may have been missed.
    CatchUp,
    /// By its key: the user has seen it, or it is gone.
    Withdraw(String),
    /// By its key: it needs no person now.
    Unblocked(String),
}

impl Cue {
    pub fn of(agent: &Name, news: &News) -> Option<Self> {
        Some(match news {
            News::Alert { alert } => Self::Alert(Box::new(Told { agent: agent.clone(), alert: (**alert).clone() })),
            News::Deleted { item } => Self::Withdraw(route::item(agent, item)),
            News::ScheduleDeleted { schedule } => Self::Withdraw(route::schedule(agent, schedule)),
            News::Item { item, .. } if item.lane != Lane::NeedsAttention => {
                Self::Unblocked(route::item(agent, &item.id))
            }
            News::Schedule { schedule } if schedule.attention.is_none() => {
                Self::Unblocked(route::schedule(agent, &schedule.id))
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
    open: HashMap<String, (AlertKind, Time, Name)>,
    /// An alert could not be shown. Until it is fetched again, no later one may count as the last that was announced.
    is_behind: bool,
}

pub async fn announce(desktop: Arc<Desktop>, mut cues: mpsc::UnboundedReceiver<Cue>) {
    let listener = desktop.clone();
    let notifier = block_in_place(|| {
        Notifier::new(move |event| match event {
            Event::Clicked { key } => drop(spawn(window::open(listener.clone(), route::of(&key)))),
            Event::Available => listener.cue(Cue::CatchUp),
        })
    });
    let mut announcer = Announcer { desktop, notifier, pace: Pace::default(), open: HashMap::new(), is_behind: false };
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
            Cue::Alert(told) if told.alert.kind == AlertKind::Test => {
                if self.is_wanted().await {
                    self.show(&wording::notification(&[*told], self.desktop.words()));
                }
            }
            Cue::Alert(told) => self.add(*told),
            Cue::Remark(Remark::InTray) if !self.is_wanted().await => {}
            Cue::Remark(remark) => {
                let is_shown = self.show(&remark.notification(self.desktop.words()));
                if !is_shown && matches!(remark, Remark::OutOfSight) {
                    spawn(window::open(self.desktop.clone(), None));
                }
            }
            Cue::CatchUp => self.catch_up(),
            Cue::Withdraw(key) => self.withdraw(&key),
            Cue::Unblocked(key) => {
                if self.open.get(&key).is_some_and(|(kind, ..)| *kind != AlertKind::Done) {
                    self.withdraw(&key);
                }
            }
        }
    }

    fn catch_up(&mut self) {
        self.is_behind = false;
        self.desktop.agents.all().iter().for_each(|line| catch_up(&self.desktop, line));
    }

    /// One that is both found in the digest and heard as news is told once.
    fn add(&mut self, told: Told) {
        let (key, alert) = (told.subject(), &told.alert);
        if self.open.get(&key).is_none_or(|(kind, at, _)| *kind != alert.kind || *at < alert.at) {
            self.open.insert(key, (alert.kind, alert.at, told.agent.clone()));
            self.pace.add(told, Instant::now());
        }
    }

    fn withdraw(&mut self, key: &str) {
        self.open.remove(key);
        self.pace.remove(key);
        block_in_place(|| self.notifier.withdraw(key));
    }

    /// It is this machine's setting, for all Agents. Asked each time, since no news tells of a config.toml that was edited by hand.
    async fn is_wanted(&self) -> bool {
        !matches!(timeout(TIME_TO_ANSWER, self.desktop.overview()).await, Ok(Ok(it)) if !it.notifications)
    }

    async fn flush(&mut self) {
        let (is_wanted, watched) = (self.is_wanted().await, window::watched(&self.desktop));
        let is_seen = |told: &Told| {
            watched.as_ref().is_some_and(|page| [route::away(&told.agent), told.subject()].contains(page))
        };
        let (now, mut was_last_shown) = (Instant::now(), false);
        let times = Vec::from_iter(self.open.values().map(|(_, at, agent)| (agent.clone(), *at)));
        for alerts in self.pace.take(now, |alert| is_wanted && !is_seen(alert)) {
            was_last_shown = self.show(&wording::notification(&alerts, self.desktop.words()));
            if was_last_shown {
                self.pace.count_one_shown(now);
            } else {
                let subjects = Vec::from_iter(alerts.iter().map(Told::subject));
                tracing::warn!(?subjects, "alerts wait until notifications can be shown");
                for subject in &subjects {
                    self.open.remove(subject);
                }
                self.is_behind = true;
            }
        }
        if self.is_behind && was_last_shown {
            self.catch_up();
        } else if !self.is_behind {
            self.desktop.remembered.change(|it| times.iter().for_each(|(agent, at)| it.note_announced(agent, *at)));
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
