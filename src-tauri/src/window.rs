//! The one window, as tauri.conf.json describes it.

use std::sync::Arc;

use agent::Home;
use tauri::{App, DragDropEvent, Url, WebviewWindowBuilder, WindowEvent};

use crate::bridge::{Bridge, Signal};
use crate::dropped::Dropped;

pub fn open(app: &App, home: &Home, bridge: Arc<Bridge>) -> tauri::Result<()> {
    let config = app.config().app.windows.first().ok_or(tauri::Error::WindowNotFound)?;
    let window = WebviewWindowBuilder::from_config(app, config)?
        // Drafts and preferences belong to the home.
        .data_directory(home.root().join("window"))
        .on_navigation(is_our_page)
        .build()?;
    window.on_window_event(move |event| match event {
        WindowEvent::DragDrop(DragDropEvent::Enter { paths, .. }) => {
            bridge.tell(Signal::Dragging { over: !paths.is_empty() });
        }
        WindowEvent::DragDrop(DragDropEvent::Leave) => bridge.tell(Signal::Dragging { over: false }),
        WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) => {
            let (bridge, paths) = (bridge.clone(), paths.clone());
            tauri::async_runtime::spawn_blocking(move || bridge.tell(Signal::Dropped(Dropped::read(&paths))));
        }
        _ => {}
    });
    Ok(())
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
