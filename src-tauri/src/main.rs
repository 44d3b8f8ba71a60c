//! The desktop program: a window, and a way from it to the Agent. It holds no rules.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod bridge;
#[cfg(target_os = "linux")]
mod display;
mod dropped;
mod files;
mod window;

use std::error::Error;
use std::process::ExitCode;
use std::sync::Arc;

use agent::Home;
use tauri::async_runtime::{block_on, spawn};
use tokio_util::sync::CancellationToken;

use crate::bridge::Bridge;
use crate::files::Shelf;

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
    let home = Home::locate()?;
    agent::log::start(&home);
    // Signals can be listened for only from within the runtime.
    let asked_to_stop = block_on(async { agent::termination() })?;

    let bridge = Arc::new(Bridge::default());
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_opener::Builder::new().open_js_links_on_click(false).build())
        .manage(bridge.clone())
        .manage(Shelf::emptied(home.root().join("opened")))
        .invoke_handler(tauri::generate_handler![bridge::call, bridge::listen, files::save, files::open_pdf])
        .build(context())?;
    window::open(&app, &home, bridge.clone())?;

    let handle = app.handle().clone();
    spawn(async move {
        asked_to_stop.await;
        handle.exit(0);
    });
    let closing = CancellationToken::new();
    let linked = spawn(bridge.stay_linked(home, closing.clone()));
    app.run_return(|_, _| {});
    closing.cancel();
    Ok(block_on(linked)?)
}

/// Not for the tests' build. It runs beside the program's, and the two would write the same cache of pages at once,
/// which can leave the window blank.
fn context() -> tauri::Context {
    #[cfg(not(test))]
    return tauri::generate_context!();
    #[cfg(test)]
    unreachable!("no unit test opens the window")
}
