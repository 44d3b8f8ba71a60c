//! Closing the window and quitting. The program never runs out of sight without having said so.

use std::sync::Arc;
use std::time::Duration;

use host::desktop::webview;
use tauri::WebviewWindow;
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons, MessageDialogResult};
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use crate::alerts::{Cue, Remark};
use crate::desktop::{Desktop, Presence};
use crate::window;

/// For a panel that restarts, or comes late at login.
const TIME_FOR_A_PANEL: Duration = Duration::from_secs(5);
const TIME_TO_ANSWER: Duration = Duration::from_secs(3);
const TIME_TO_STORE: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(30);

enum Choice {
    Stay,
    Leave,
    Quit,
}

/// The user has asked for the window to close.
pub async fn close(desktop: Arc<Desktop>) {
    // Asked twice, it closes once.
    let Ok(_door) = desktop.door.try_lock() else { return };
    let Some(window) = window::find(&desktop) else { return };
    let has_tray = desktop.presence.borrow().tray;
    let choice = if has_tray {
        Choice::Leave
    } else if has_work(&desktop).await {
        ask(&desktop, &window).await
    } else {
        Choice::Quit
    };
    match choice {
        Choice::Stay => {}
        Choice::Quit => quit(desktop.clone()).await,
        Choice::Leave => {
            desktop.presence.send_modify(|presence| presence.is_excused = !has_tray);
            destroy(&desktop, window).await;
            if has_tray && desktop.remembered.change(|it| it.knows_of_tray = true) {
                desktop.cue(Cue::Remark(Remark::InTray));
            }
        }
    }
}

pub async fn quit(desktop: Arc<Desktop>) {
    if let Some(window) = window::find(&desktop) {
        destroy(&desktop, window).await;
    }
    desktop.app.exit(0);
}

/// Returns when what the page stored is on the disk.
async fn destroy(desktop: &Desktop, window: WebviewWindow) {
    desktop.page.settle().await;
    desktop.remember_route();
    if let Err(cause) = window.destroy() {
        return tracing::error!(%cause, "the window could not be closed");
    }
    drop(desktop.presence.subscribe().wait_for(|presence| !presence.window).await);
    let released = async {
        while !webview::release() {
            sleep(PAUSE).await;
        }
        // For the webview to notice, before a new window asks that helper for its page.
        sleep(PAUSE).await;
    };
    if timeout(TIME_TO_STORE, released).await.is_err() {
        tracing::info!("the webview's helper was left running, since it may still be writing");
    }
}

/// Whether quitting would hold anything up. An Agent that is slow to say is taken to be busy.
async fn has_work(desktop: &Desktop) -> bool {
    desktop.hosts()
        && timeout(TIME_TO_ANSWER, desktop.overview())
            .await
            .map_or(true, |overview| overview.is_ok_and(|it| it.working > 0 || it.next.is_some()))
}

async fn ask(desktop: &Desktop, window: &WebviewWindow) -> Choice {
    let (words, (tell, told)) = (desktop.words(), oneshot::channel());
    let (leave, quit) = (words.keep_running(), words.quit());
    let buttons = MessageDialogButtons::YesNoCancelCustom(leave.into(), quit.into(), words.cancel().into());
    let dialog = window.dialog().message(words.closing_without_tray()).title(words.keep_running_question());
    dialog.parent(window).buttons(buttons).show_with_result(|answer| drop(tell.send(answer)));
    match told.await {
        Ok(MessageDialogResult::Yes) => Choice::Leave,
        Ok(MessageDialogResult::No) => Choice::Quit,
        Ok(MessageDialogResult::Custom(label)) if label == leave => Choice::Leave,
        Ok(MessageDialogResult::Custom(label)) if label == quit => Choice::Quit,
        _ => Choice::Stay,
    }
}

/// Speaks up whenever there has been neither a window nor a tray for a while.
pub async fn stay_findable(desktop: Arc<Desktop>) {
    let is_findable = |it: &Presence| it.window || it.tray || it.is_excused;
    let mut presence = desktop.presence.subscribe();
    while presence.wait_for(|it| !is_findable(it)).await.is_ok() {
        if timeout(TIME_FOR_A_PANEL, presence.wait_for(is_findable)).await.is_err() {
            desktop.cue(Cue::Remark(Remark::OutOfSight));
            drop(presence.wait_for(is_findable).await);
            desktop.cue(Cue::Withdraw(Remark::KEY.into()));
        }
    }
}
