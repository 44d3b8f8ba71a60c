//! What the window, the tray and the notifications share.

use std::sync::Arc;

use api::{Error, Overview, Request};
use tauri::AppHandle;
use tokio::sync::{Notify, mpsc, watch};
use tokio_util::sync::CancellationToken;

use crate::agents::Agents;
use crate::alerts::Cue;
use crate::bridge::Bridge;
use crate::launch::Launch;
use crate::line::Standing;
use crate::page::Page;
use crate::remembered::Keeper;
use crate::words::Words;

pub struct Desktop {
    pub app: AppHandle,
    pub launch: Launch,
    pub agents: Agents,
    pub bridge: Bridge,
    pub remembered: Keeper,
    pub page: Page,
    pub presence: watch::Sender<Presence>,
    /// Held while the window opens or closes.
    pub door: tokio::sync::Mutex<()>,
    /// What the tray shows may be out of date.
    pub stale: Notify,
    /// Why the last notification could not be shown.
    pub notification_problem: watch::Sender<Option<String>>,
    cues: mpsc::UnboundedSender<Cue>,
}

/// The ways in which the user can see that the program runs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Presence {
    pub window: bool,
    pub tray: bool,
    /// The user chose to leave it running with neither.
    pub is_excused: bool,
}

impl Desktop {
    pub fn new(app: AppHandle, launch: Launch, ending: CancellationToken) -> (Arc<Self>, mpsc::UnboundedReceiver<Cue>) {
        let (cues, cued) = mpsc::unbounded_channel();
        let desktop = Self {
            remembered: Keeper::of(launch.home.root().join("desktop.json")),
            app,
            launch,
            agents: Agents::new(ending),
            bridge: Bridge::default(),
            page: Page::default(),
            presence: watch::Sender::default(),
            door: tokio::sync::Mutex::default(),
            stale: Notify::new(),
            notification_problem: watch::Sender::default(),
            cues,
        };
        // Before the Agent starts. What is older than the first start gets no notification, and a clock that was set
        // back silences none.
        let now = chrono::Utc::now();
        desktop.remembered.change(|it| it.announced_until = Some(it.announced_until.map_or(now, |at| at.min(now))));
        (Arc::new(desktop), cued)
    }

    pub fn words(&self) -> Words {
        Words(self.remembered.get().language)
    }

    /// The local Agent's, as it now is.
    pub async fn overview(&self) -> Result<Box<Overview>, Error> {
        self.agents.local.ask(Request::Overview).await
    }

    /// Whether quitting would stop the Agent.
    pub fn hosts(&self) -> bool {
        matches!(*self.agents.local.standing.borrow(), Standing::Online { hosts: true, .. })
    }

    pub fn cue(&self, cue: Cue) {
        // It fails only while the program ends.
        drop(self.cues.send(cue));
    }

    pub fn remember_route(&self) {
        if let Some(route) = self.page.route() {
            self.remembered.change(|it| it.route = Some(route));
        }
    }
}
