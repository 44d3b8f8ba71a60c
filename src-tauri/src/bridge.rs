//! Carries the window's requests to the Agents, and their notices to the window.

use std::sync::Arc;

use agent::{Remote, Starting};
use api::{AgentStatus, Error, Notice, Request, Response};
use parking_lot::Mutex;
use serde::Serialize;
use tauri::State;
use tauri::ipc::Channel;

use crate::agents::{self, Agents};
use crate::desktop::Desktop;
use crate::dropped::Dropped;
use crate::line::{Line, Name, Standing};

/// What the window is told unasked. `Signal` in ui/src/api/client.ts mirrors it.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Signal {
    Agents {
        agents: Vec<Row>,
    },
    /// Notices may have been missed before this.
    Connected {
        agent: Name,
    },
    Lost {
        agent: Name,
        error: Error,
    },
    Notice {
        agent: Name,
        notice: Box<Notice>,
    },
    Dragging {
        over: bool,
    },
    Dropped(Dropped),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    name: Name,
    ssh: Option<String>,
    state: &'static str,
    problem: Option<String>,
    needs_person: bool,
    status: Option<AgentStatus>,
}

impl Row {
    fn of(line: &Line, standing: &Standing) -> Self {
        let (state, problem, needs_person, status) = match standing {
            Standing::Connecting => ("connecting", None, false, None),
            Standing::Online { client, .. } => ("online", None, false, client.agent().cloned()),
            Standing::Offline { error, needs_person } => ("offline", Some(error.message.clone()), *needs_person, None),
        };
        let ssh = line.remote.as_ref().map(|remote| remote.host().into());
        Self { name: line.name.clone(), ssh, state, problem, needs_person, status }
    }
}

#[derive(Default)]
pub struct Bridge {
    window: Mutex<Option<Channel<Signal>>>,
}

#[tauri::command]
pub async fn call(desktop: State<'_, Arc<Desktop>>, agent: Name, request: Request) -> Result<Response, Error> {
    desktop.agents.named(&agent)?.call(request).await
}

/// A page that is loaded again takes the place of the last one.
#[tauri::command]
pub fn listen(desktop: State<'_, Arc<Desktop>>, channel: Channel<Signal>) {
    agents::follow_config(&desktop);
    *desktop.bridge.window.lock() = Some(channel);
    desktop.bridge.tell_standings(&desktop.agents, |_| true);
}

/// No news tells of a config.toml that was edited by hand, so that is read again too.
#[tauri::command]
pub async fn reconnect(desktop: State<'_, Arc<Desktop>>, agent: Name) -> Result<(), Error> {
    agents::follow_config(&desktop);
    desktop.agents.named(&agent)?.retry.notify_waiters();
    Ok(())
}

/// From this program and not from its Agent, since this is where the user's `ssh` will run.
#[tauri::command]
pub async fn test_agent(desktop: State<'_, Arc<Desktop>>, remote: serde_json::Value) -> Result<AgentStatus, Error> {
    let link = Remote::read(remote)?.open(&desktop.launch.home, Starting::IfNeeded).await?;
    link.client.ask(Request::Status).await
}

fn send(window: Option<&Channel<Signal>>, signal: Signal) {
    if let Some(Err(cause)) = window.map(|window| window.send(signal)) {
        tracing::debug!(%cause, "the window missed a signal");
    }
}

impl Bridge {
    /// Tauri would keep each large signal for a page that never fetches it.
    pub fn forget_window(&self) {
        *self.window.lock() = None;
    }

    pub fn tell(&self, signal: Signal) {
        send(self.window.lock().as_ref(), signal);
    }

    /// The list of all, and then the connection or the loss of each that `is_news`.
    pub fn tell_standings(&self, agents: &Agents, is_news: impl Fn(&Arc<Line>) -> bool) {
        // Held from the reading on, so that an earlier state cannot overtake a later one.
        let window = self.window.lock();
        let all = Vec::from_iter(agents.all().into_iter().map(|line| (line.standing.borrow().clone(), line.clone())));
        let agents = all.iter().map(|(standing, line)| Row::of(line, standing)).collect();
        send(window.as_ref(), Signal::Agents { agents });
        for (standing, line) in all.into_iter().filter(|(_, line)| is_news(line)) {
            match (standing, line.name.clone()) {
                (Standing::Online { .. }, agent) => send(window.as_ref(), Signal::Connected { agent }),
                (Standing::Offline { error, .. }, agent) => send(window.as_ref(), Signal::Lost { agent, error }),
                (Standing::Connecting, _) => {}
            }
        }
    }
}
