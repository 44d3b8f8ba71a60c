//! What the page and the desktop program tell each other about the window. ui/src/shell/desktop.ts is the other end.

use std::sync::Arc;
use std::time::Duration;

use api::{Error, ErrorCode};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tauri::ipc::Channel;
use tauri::{State, WebviewWindow};
use tokio::sync::oneshot;

use crate::desktop::Desktop;
use crate::words::Language;
use crate::{closing, window};

/// A page that hangs must not keep its window open.
const TIME_TO_SETTLE: Duration = Duration::from_secs(3);

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Call {
    Go {
        route: String,
    },
    /// The page is about to end. It answers with `settled`.
    Closing,
    /// What `desktop` answers has changed.
    Changed,
}

#[derive(Default)]
pub struct Page(Mutex<Line>);

#[derive(Default)]
struct Line {
    channel: Option<Channel<Call>>,
    route: Option<String>,
    /// Asked for while the page was still loading.
    wanted: Option<String>,
    settled: Option<oneshot::Sender<()>>,
}

impl Page {
    pub fn route(&self) -> Option<String> {
        self.0.lock().route.clone()
    }

    /// Whether there is a page to hear it.
    pub fn call(&self, call: Call) -> bool {
        let channel = self.0.lock().channel.clone();
        channel.is_some_and(|channel| channel.send(call).is_ok())
    }

    pub fn go(&self, route: String) {
        let mut line = self.0.lock();
        match &line.channel {
            Some(channel) => drop(channel.send(Call::Go { route })),
            None => line.wanted = Some(route),
        }
    }

    /// Lets it save what is being typed.
    pub async fn settle(&self) {
        let (tell, told) = oneshot::channel();
        self.0.lock().settled = Some(tell);
        if self.call(Call::Closing) {
            drop(tokio::time::timeout(TIME_TO_SETTLE, told).await);
        }
    }

    pub fn forget(&self) {
        *self.0.lock() = Line::default();
    }
}

#[tauri::command]
pub async fn attend(desktop: State<'_, Arc<Desktop>>, channel: Channel<Call>) -> Result<(), Error> {
    let wanted = {
        let mut line = desktop.page.0.lock();
        line.channel = Some(channel);
        line.wanted.take()
    };
    wanted.into_iter().for_each(|route| desktop.page.go(route));
    Ok(())
}

#[derive(Deserialize)]
pub struct Sight {
    route: String,
    language: Language,
    /// The page's own, since GTK counts a frame and its shadow in the window's, which would grow at each opening.
    size: (u32, u32),
}

#[tauri::command]
pub async fn report(desktop: State<'_, Arc<Desktop>>, window: WebviewWindow, sight: Sight) -> Result<(), Error> {
    desktop.page.0.lock().route = Some(sight.route);
    let is_maximised = window.is_maximized().unwrap_or(false);
    let is_plain =
        !is_maximised && [window.is_fullscreen(), window.is_minimized()].iter().all(|is| matches!(is, Ok(false)));
    let has_changed = desktop.remembered.change(|it| {
        (it.language, it.is_maximised) = (sight.language, is_maximised);
        if is_plain {
            it.size = Some(sight.size);
        }
    });
    if has_changed {
        desktop.stale.notify_one();
    }
    window::note_attention(&desktop);
    Ok(())
}

#[tauri::command]
pub async fn settled(desktop: State<'_, Arc<Desktop>>) -> Result<(), Error> {
    desktop.page.0.lock().settled = None;
    Ok(())
}

/// What Settings shows of this desktop.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    starts_at_login: bool,
    has_tray: bool,
    notification_problem: Option<String>,
}

#[tauri::command]
pub async fn desktop(desktop: State<'_, Arc<Desktop>>) -> Result<Standing, Error> {
    Ok(Standing {
        starts_at_login: desktop.launch.autostart().and_then(|entry| entry.is_on()).unwrap_or(false),
        has_tray: desktop.presence.borrow().tray,
        notification_problem: desktop.notification_problem.borrow().clone(),
    })
}

#[tauri::command]
pub async fn start_at_login(desktop: State<'_, Arc<Desktop>>, on: bool) -> Result<(), Error> {
    desktop.launch.autostart().and_then(|entry| entry.set(on)).map_err(|cause| {
        let way = "You can change it in the system's own list of startup programs";
        Error::new(ErrorCode::Storage, format!("Starting at login could not be changed: {cause}. {way}."))
    })
}

#[tauri::command]
pub fn quit(desktop: State<'_, Arc<Desktop>>) {
    tauri::async_runtime::spawn(closing::quit(desktop.inner().clone()));
}
