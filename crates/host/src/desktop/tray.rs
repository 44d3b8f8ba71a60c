//! Whether anything shows tray icons. Making an icon succeeds either way.

/// Tells how it is now, and again at each change. The menu bar of macOS and the taskbar of Windows are always there.
#[cfg(not(target_os = "linux"))]
pub fn watch(tell: impl Fn(bool) + Send + 'static) {
    tell(true);
}

/// Tells how it is now, and again whenever a panel comes or goes.
#[cfg(target_os = "linux")]
pub fn watch(tell: impl Fn(bool) + Send + 'static) {
    std::thread::spawn(move || {
        if let Err(cause) = linux::follow(&tell) {
            tracing::info!(%cause, "there is no session bus for a tray");
        }
        tell(false);
    });
}

#[cfg(target_os = "linux")]
mod linux {
    use zbus::blocking::Connection;
    use zbus::zvariant::OwnedValue;

    use crate::desktop::bus;

    const WATCHER: &str = "org.kde.StatusNotifierWatcher";

    pub fn follow(tell: &impl Fn(bool)) -> zbus::Result<()> {
        // Two connections, since signals that pile up during a question would hold its answer back.
        let (listening, asking) = (bus::session()?, bus::session()?);
        let signals = bus::signals(&listening, WATCHER)?;
        let look = || tell(has_panel(&asking).unwrap_or(false));
        look();
        signals.for_each(|_| look());
        Ok(())
    }

    /// The watcher only keeps the list of icons. A host draws them.
    fn has_panel(session: &Connection) -> zbus::Result<bool> {
        if !bus::has(session, WATCHER)? {
            return Ok(false);
        }
        let (properties, name) = (Some("org.freedesktop.DBus.Properties"), (WATCHER, "IsStatusNotifierHostRegistered"));
        let answer = session.call_method(Some(WATCHER), "/StatusNotifierWatcher", properties, "Get", &name)?;
        Ok(answer.body().deserialize::<OwnedValue>()?.try_into()?)
    }
}
