//! The one window, as tauri.conf.json describes it. It is made at each opening, and destroyed at each closing.

use std::sync::Arc;

use tauri::async_runtime::{spawn, spawn_blocking};
use tauri::{DragDropEvent, Manager, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder, WindowEvent};

use crate::alerts::Cue;
use crate::bridge::Signal;
use crate::desktop::Desktop;
use crate::dropped::Dropped;
use crate::{closing, route};

pub fn find(desktop: &Desktop) -> Option<WebviewWindow> {
    desktop.app.get_webview_window("main")
}

/// Brings it to the front: at `route`, or else where it was.
pub async fn open(desktop: Arc<Desktop>, route: Option<String>) {
    let _door = desktop.door.lock().await;
    let opened = match find(&desktop) {
        Some(window) => {
            route.into_iter().for_each(|route| desktop.page.go(route));
            window.unminimize().and_then(|()| window.set_focus())
        }
        None => create(&desktop, route),
    };
    if let Err(cause) = opened {
        tracing::error!(%cause, "the window could not be opened");
    }
}

pub fn create(desktop: &Arc<Desktop>, route: Option<String>) -> tauri::Result<()> {
    let mut config = desktop.app.config().app.windows.first().ok_or(tauri::Error::WindowNotFound)?.clone();
    let remembered = desktop.remembered.get();
    if let Some(route) = route.or_else(|| route::of(remembered.route.as_deref()?)) {
        config.url = WebviewUrl::App(format!("/{route}").into());
    }
    if let Some((width, height)) = remembered.size {
        config.width = f64::from(width).max(config.min_width.unwrap_or_default());
        config.height = f64::from(height).max(config.min_height.unwrap_or_default());
    }
    config.maximized = remembered.is_maximised;
    // Drafts and preferences belong to the home. If that cannot be written, the window still opens to say so.
    let data = desktop.launch.home.root().join("window");
    drop(host::files::create_private_dir(&data));
    let window = WebviewWindowBuilder::from_config(&desktop.app, &config)?
        .data_directory(data)
        .on_navigation(is_our_page)
        .build()?;
    desktop.presence.send_modify(|presence| (presence.window, presence.is_excused) = (true, false));
    let desktop = desktop.clone();
    window.on_window_event(move |event| hear(desktop.clone(), event));
    Ok(())
}

fn hear(desktop: Arc<Desktop>, event: &WindowEvent) {
    match event {
        WindowEvent::CloseRequested { api, .. } => {
            api.prevent_close();
            spawn(closing::close(desktop));
        }
        WindowEvent::Destroyed => {
            desktop.bridge.forget_window();
            desktop.page.forget();
            desktop.presence.send_modify(|presence| presence.window = false);
        }
        WindowEvent::Focused(true) => drop(spawn_blocking(move || note_attention(&desktop))),
        WindowEvent::DragDrop(DragDropEvent::Enter { paths, .. }) => {
            desktop.bridge.tell(Signal::Dragging { over: !paths.is_empty() });
        }
        WindowEvent::DragDrop(DragDropEvent::Leave) => desktop.bridge.tell(Signal::Dragging { over: false }),
        WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) => {
            let paths = paths.clone();
            spawn_blocking(move || desktop.bridge.tell(Signal::Dropped(Dropped::read(&paths))));
        }
        _ => {}
    }
}

/// The page that is in front of the user, if the window has the focus.
pub fn watched(desktop: &Desktop) -> Option<String> {
    let route = desktop.page.route()?;
    find(desktop)?.is_focused().ok()?.then(|| route::page(&route).into())
}

/// What the user looks at needs no notification any more.
pub fn note_attention(desktop: &Desktop) {
    watched(desktop).into_iter().for_each(|page| desktop.cue(Cue::Withdraw(page)));
}

/// Windows serves the embedded page over HTTP, under a name of its own.
fn is_our_page(url: &Url) -> bool {
    if cfg!(windows) { url.host_str() == Some("tauri.localhost") } else { url.scheme() == "tauri" }
}

#[cfg(all(test, unix))]
mod tests {
    #[test]
    fn the_window_shows_no_page_but_its_own() {
        let is_shown = |url: &str| super::is_our_page(&url.parse().unwrap());
        assert!(is_shown("tauri://localhost/#/item/a1"));
        assert!(!is_shown("https://example.com/"));
        assert!(!is_shown("file:///tmp/dropped.html"));
    }
}
