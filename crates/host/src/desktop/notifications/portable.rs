//! Notification Center on macOS, and toasts on Windows. On neither can the library take one back.

use std::io;
use std::sync::Arc;

use notify_rust::NotificationResponse;

use super::{Event, Notification};
use crate::desktop::IDENTIFIER;

/// A thread waits for each click, and on macOS for as long as the notification is kept. Later ones get none.
const MOST_WAITING: usize = 32;

pub struct Notifier {
    tell: Arc<dyn Fn(Event) + Send + Sync>,
}

impl Notifier {
    pub fn new(tell: impl Fn(Event) + Send + Sync + 'static) -> Self {
        #[cfg(target_os = "macos")]
        if let Err(cause) = notify_rust::set_application(IDENTIFIER) {
            tracing::warn!(%cause, "notifications need the installed app");
        }
        Self { tell: Arc::new(tell) }
    }

    pub fn show(&self, Notification { key, title, body, action }: &Notification) -> io::Result<()> {
        let mut notification = notify_rust::Notification::new();
        notification.summary(title).body(body).action("default", action);
        #[cfg(windows)]
        notification.app_id(IDENTIFIER);
        let shown = notification.show().map_err(|cause| io::Error::other(cause.to_string()))?;
        if Arc::strong_count(&self.tell) > MOST_WAITING {
            return Ok(());
        }
        let (tell, key) = (self.tell.clone(), key.clone());
        let wait = move || {
            drop(shown.wait_for_response(|response: &NotificationResponse| {
                if matches!(response, NotificationResponse::Default | NotificationResponse::Action(_)) {
                    tell(Event::Clicked { key });
                }
            }));
        };
        std::thread::Builder::new().name("notification".into()).spawn(wait).map(drop)
    }

    /// It stays until the user clears it, and a click still leads to its subject.
    pub fn withdraw(&self, _key: &str) {}
}
