//! A line to this machine's Agent, and one to each in config.toml. None ever waits for another.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use agent::Remote;
use api::{Error, ErrorCode, News};
use parking_lot::Mutex;
use tauri::async_runtime::{JoinHandle, spawn};
use tokio_util::sync::CancellationToken;

use crate::alerts::{self, Cue};
use crate::bridge::Signal;
use crate::desktop::Desktop;
use crate::line::{Heard, Line, Name, Standing};

/// Items change many times a second while they work.
const BETWEEN_LOOKS: Duration = Duration::from_millis(300);

pub struct Agents {
    pub local: Arc<Line>,
    remote: Mutex<BTreeMap<String, Arc<Line>>>,
}

impl Agents {
    pub fn new(ending: CancellationToken) -> Self {
        Self { local: Arc::new(Line::new(None, None, ending)), remote: Mutex::default() }
    }

    /// The local one first.
    pub fn all(&self) -> Vec<Arc<Line>> {
        [self.local.clone()].into_iter().chain(self.remote.lock().values().cloned()).collect()
    }

    pub fn named(&self, name: &Name) -> Result<Arc<Line>, Error> {
        let Some(name) = name else { return Ok(self.local.clone()) };
        let missing =
            || Error::new(ErrorCode::Disconnected, format!("There is no Agent called {name}. Add it in Settings."));
        self.remote.lock().get(name).cloned().ok_or_else(missing)
    }
}

/// It ends once the local Agent's line has.
pub fn start(desktop: &Arc<Desktop>) -> JoinHandle<()> {
    follow_config(desktop);
    keep(desktop.clone(), desktop.agents.local.clone())
}

/// While config.toml is broken, the lines stay as they are.
pub fn follow_config(desktop: &Arc<Desktop>) {
    let mut lines = desktop.agents.remote.lock();
    let Ok(wanted) = Remote::all(&desktop.launch.home) else { return };
    let gone = Vec::from_iter(lines.extract_if(.., |name, line| wanted.get(name) != line.remote.as_ref()));
    let mut new = Vec::new();
    for (name, remote) in wanted {
        lines.entry(name.clone()).or_insert_with(|| {
            let line = Arc::new(Line::new(Some(name), Some(remote), desktop.agents.local.ending.child_token()));
            new.push(line.clone());
            line
        });
    }
    drop(lines);
    gone.iter().for_each(|(_, line)| line.ending.cancel());
    if !gone.is_empty() || !new.is_empty() {
        desktop.bridge.tell_standings(&desktop.agents, |_| false);
        desktop.stale.notify_one();
    }
    new.into_iter().for_each(|line| drop(keep(desktop.clone(), line)));
}

fn keep(desktop: Arc<Desktop>, line: Arc<Line>) -> JoinHandle<()> {
    spawn(async move {
        let overviews = async {
            loop {
                line.stale.notified().await;
                line.fetch_overview().await;
                desktop.stale.notify_one();
                tokio::time::sleep(BETWEEN_LOOKS).await;
            }
        };
        tokio::select! {
            () = line.keep(&desktop.launch.home, |heard| hear(&desktop, &line, heard)) => {}
            () = overviews => {}
        }
    })
}

fn hear(desktop: &Arc<Desktop>, line: &Arc<Line>, heard: Heard) {
    let Heard::Notice(notice) = heard else {
        if matches!(heard, Heard::Change) {
            desktop.bridge.tell_standings(&desktop.agents, |other| Arc::ptr_eq(other, line));
        }
        if matches!(*line.standing.borrow(), Standing::Online { .. }) {
            alerts::catch_up(desktop, line);
        }
        return line.stale.notify_one();
    };
    Cue::of(&line.name, &notice.news).into_iter().for_each(|cue| desktop.cue(cue));
    match notice.news {
        News::Settings if line.name.is_none() => {
            follow_config(desktop);
            line.stale.notify_one();
        }
        News::Item { .. }
        | News::Deleted { .. }
        | News::Schedule { .. }
        | News::ScheduleDeleted { .. }
        | News::Overview => {
            line.stale.notify_one();
        }
        _ => {}
    }
    desktop.bridge.tell(Signal::Notice { agent: line.name.clone(), notice });
}
