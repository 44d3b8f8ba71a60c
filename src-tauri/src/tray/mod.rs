//! The tray icon. It is drawn again on news, and has no clock.

mod view;

use std::sync::Arc;

use api::{Request, Swept};
use host::desktop::NAME;
use tauri::async_runtime::spawn;
use tauri::image::Image;
use tauri::menu::{MenuBuilder, MenuItemBuilder};
use tauri::tray::{MouseButton, MouseButtonState, TrayIcon, TrayIconBuilder, TrayIconEvent};
use tokio::sync::watch;
use view::{Mood, Sight, View};

use crate::alerts::{Cue, Remark};
use crate::desktop::Desktop;
use crate::line::{Line, Standing};
use crate::page::Call;
use crate::{closing, route, window};

/// On macOS a click opens the menu, as it does on every icon there.
const CLICK_OPENS_WINDOW: bool = !cfg!(target_os = "macos");

fn note(desktop: &Desktop, has_tray: bool) {
    if desktop.presence.send_if_modified(|it| std::mem::replace(&mut it.tray, has_tray) != has_tray) {
        desktop.page.call(Call::Changed);
    }
}

pub async fn keep(desktop: Arc<Desktop>) {
    let ((tell, mut panel), watcher) = (watch::channel(false), desktop.clone());
    host::desktop::tray::watch(move |is_there| {
        tell.send_replace(is_there);
        // At once, since a window that is closed now would leave the program out of sight.
        if !is_there {
            note(&watcher, false);
        }
    });
    let chooser = desktop.clone();
    desktop.app.on_menu_event(move |_, event| drop(spawn(obey(chooser.clone(), event.id.0))));

    // It is made when there is a panel, and from then on finds each new panel by itself.
    let mut shown: Option<(TrayIcon, View)> = None;
    loop {
        tokio::select! {
            Ok(()) = panel.changed() => {}
            () = desktop.stale.notified() => {}
        }
        if *panel.borrow() {
            let view = View::of(&Vec::from_iter(desktop.agents.all().iter().map(|line| sight(line))), desktop.words());
            if let Err(cause) = draw(&desktop, &mut shown, view) {
                tracing::warn!(%cause, "the tray icon could not be drawn");
            }
        }
        note(&desktop, shown.is_some() && *panel.borrow());
    }
}

fn sight(line: &Line) -> Sight {
    let is_offline = matches!(*line.standing.borrow(), Standing::Offline { .. });
    Sight { agent: line.name.clone(), overview: line.overview().filter(|_| !is_offline), is_offline }
}

fn draw(desktop: &Arc<Desktop>, shown: &mut Option<(TrayIcon, View)>, view: View) -> tauri::Result<()> {
    // A menu that is replaced while it is open loses the user's place.
    if shown.as_ref().is_some_and(|(_, old)| *old == view) {
        return Ok(());
    }
    let mut menu = MenuBuilder::new(&desktop.app);
    for (place, group) in view.groups.iter().enumerate() {
        if place > 0 {
            menu = menu.separator();
        }
        for entry in group {
            let item = MenuItemBuilder::with_id(entry.id.as_deref().unwrap_or_default(), &entry.label);
            menu = menu.item(&item.enabled(entry.id.is_some()).build(&desktop.app)?);
        }
    }
    let menu = menu.build()?;
    // Linux shows the title above the tooltip. macOS would write it into the menu bar.
    let (title, tooltip) =
        if cfg!(target_os = "linux") { (NAME, view.status.clone()) } else { ("", format!("{NAME}: {}", view.status)) };
    if let Some((tray, old)) = shown {
        if old.mood != view.mood {
            tray.set_icon(Some(picture(view.mood)))?;
        }
        tray.set_tooltip(Some(tooltip))?;
        tray.set_menu(Some(menu))?;
        *old = view;
        return Ok(());
    }
    let opener = desktop.clone();
    let tray = TrayIconBuilder::with_id("workcenter")
        .icon(picture(view.mood))
        .title(title)
        .tooltip(tooltip)
        .menu(&menu)
        .show_menu_on_left_click(!CLICK_OPENS_WINDOW)
        .on_tray_icon_event(move |_, event| {
            if let TrayIconEvent::Click { button: MouseButton::Left, button_state: MouseButtonState::Up, .. } = event
                && CLICK_OPENS_WINDOW
            {
                spawn(window::open(opener.clone(), None));
            }
        });
    *shown = Some((tray.build(&desktop.app)?, view));
    Ok(())
}

async fn obey(desktop: Arc<Desktop>, id: String) {
    let (request, failure) = match id.as_str() {
        view::QUIT => return closing::quit(desktop).await,
        view::PAUSE => (Request::PauseAll, desktop.words().not_paused()),
        view::RESUME => (Request::ResumeAll, desktop.words().not_resumed()),
        _ => return window::open(desktop, route::of(&id)).await,
    };
    for line in desktop.agents.all() {
        spawn(sweep(desktop.clone(), line, request.clone(), failure));
    }
}

async fn sweep(desktop: Arc<Desktop>, line: Arc<Line>, request: Request, what: &'static str) {
    let cause = match line.ask::<Swept>(request).await {
        Ok(swept) if swept.left.is_empty() => return,
        Ok(swept) => swept.left.iter().map(|item| item.title.as_str()).collect::<Vec<_>>().join(" · "),
        Err(error) => error.message,
    };
    let cause = line.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default() + &cause;
    desktop.cue(Cue::Remark(Remark::Failed { what, cause }));
}

/// Not for the tests' build, for the reason that `context` in main.rs gives.
fn picture(mood: Mood) -> Image<'static> {
    #[cfg(not(test))]
    return match mood {
        Mood::Idle => tauri::include_image!("icons/tray/idle.png"),
        Mood::Working => tauri::include_image!("icons/tray/working.png"),
        Mood::NeedsAttention => tauri::include_image!("icons/tray/attention.png"),
    };
    #[cfg(test)]
    unreachable!("no unit test draws {mood:?}")
}
