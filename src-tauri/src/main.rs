//! The desktop program: a window, a tray icon and notifications, and a way from them to the Agents. It holds no rules.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod agents;
mod alerts;
mod bridge;
mod closing;
mod desktop;
#[cfg(target_os = "linux")]
mod display;
mod dropped;
mod files;
mod launch;
mod line;
mod page;
mod remembered;
mod route;
mod tray;
mod window;
mod words;

use std::error::Error;
use std::io;
use std::process::ExitCode;
use std::sync::Arc;

use host::desktop::instance::Instance;
use parking_lot::Mutex;
use tauri::async_runtime::{block_on, spawn};
use tauri::{Manager, RunEvent};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::desktop::Desktop;
use crate::files::Shelf;
use crate::launch::Launch;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    #[cfg(target_os = "linux")]
    display::prepare()?;
    let launch = Launch::of_this_process()?;
    let home = launch.home.clone();
    agent::log::start(&home);
    let knocks = Arc::new(Notify::new());
    let instance = match claim(&launch, knocks.clone()) {
        Ok(Some(instance)) => Some(instance),
        Ok(None) => {
            #[cfg(target_os = "linux")]
            display::end_startup();
            return Ok(());
        }
        Err(cause) if cause.kind() == io::ErrorKind::TimedOut => return Err(cause.into()),
        // The Agent cannot use such a home either, and the window is where that is said.
        Err(_) => None,
    };
    let instance = Arc::new(Mutex::new(instance));
    // Signals can be listened for only from within the runtime.
    let asked_to_stop = block_on(async { agent::termination() })?;

    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_opener::Builder::new().open_js_links_on_click(false).build())
        .manage(Shelf::emptied(home.root().join("opened")))
        .invoke_handler(tauri::generate_handler![
            bridge::call,
            bridge::listen,
            bridge::reconnect,
            bridge::test_agent,
            files::save,
            files::open_pdf,
            page::attend,
            page::report,
            page::settled,
            page::desktop,
            page::start_at_login,
            page::quit,
        ])
        .build(context())?;
    let ended = CancellationToken::new();
    let (desktop, alerts) = Desktop::new(app.handle().clone(), launch, ended.clone());
    app.manage(desktop.clone());
    if !desktop.launch.is_in_background {
        window::create(&desktop, None)?;
    }

    spawn(tray::keep(desktop.clone()));
    spawn(alerts::announce(desktop.clone(), alerts));
    spawn(closing::stay_findable(desktop.clone()));
    spawn(answer(desktop.clone(), knocks.clone()));
    let (handle, ending) = (app.handle().clone(), instance.clone());
    spawn(async move {
        asked_to_stop.await;
        // At once, since the next login may come before the event loop has ended.
        ending.lock().iter_mut().for_each(Instance::stop_answering);
        handle.exit(0);
    });
    let linked = agents::start(&desktop);
    app.run_return(move |_, event| match event {
        // The last window has gone. Whether that ends the program is for `closing` to say.
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => knocks.notify_one(),
        RunEvent::Exit => desktop.remember_route(),
        _ => {}
    });
    instance.lock().iter_mut().for_each(Instance::stop_answering);
    ended.cancel();
    Ok(block_on(linked)?)
}

/// `None` if the home has a desktop program already. A start at login leaves that one as it is.
fn claim(launch: &Launch, knocks: Arc<Notify>) -> io::Result<Option<Instance>> {
    let (folder, on_knock) = (launch.home.root().join("run").join("desktop"), move || knocks.notify_one());
    if !launch.is_in_background {
        return Instance::claim_or_knock(&folder, on_knock);
    }
    match Instance::claim_or_ping(&folder, on_knock) {
        // One that neither answers nor ends may be of an earlier release, which knows no ping.
        Err(cause) if cause.kind() == io::ErrorKind::TimedOut => Ok(None),
        claimed => claimed,
    }
}

async fn answer(desktop: Arc<Desktop>, knocks: Arc<Notify>) {
    loop {
        knocks.notified().await;
        window::open(desktop.clone(), None).await;
    }
}

/// Not for the tests' build. It runs beside the program's, and the two would write the same cache of pages at once,
/// which can leave the window blank.
fn context() -> tauri::Context {
    #[cfg(not(test))]
    return tauri::generate_context!();
    #[cfg(test)]
    unreachable!("no unit test opens the window")
}
