//! Keeps the machine from falling asleep for want of input. Closing the lid still puts it to sleep.

use std::sync::mpsc;

use super::{IDENTIFIER, NAME};

const REASON: &str = "Work is under way";

/// Holds until it is dropped or the process dies. Where the system offers no way, it does nothing.
pub struct Awake {
    _release: mpsc::Sender<()>,
}

impl Awake {
    pub fn hold() -> Self {
        let (release, released) = mpsc::channel();
        // Windows ties the request to the thread that made it, and a bus may be slow to answer.
        let holder = std::thread::Builder::new().name("awake".into()).spawn(move || {
            let _held = inhibit();
            let _ = released.recv();
        });
        drop(granted("a thread", holder));
        Self { _release: release }
    }
}

fn granted<T>(by: &str, answer: Result<T, impl std::fmt::Display>) -> Option<T> {
    answer.inspect_err(|cause| tracing::debug!(by, %cause, "sleep is not held off")).ok()
}

#[cfg(not(target_os = "linux"))]
fn inhibit() -> impl Sized {
    let mut request = keepawake::Builder::default();
    granted("the system", request.idle(true).app_name(NAME).app_reverse_domain(IDENTIFIER).reason(REASON).create())
}

/// Desktops keep idle timers of their own beside logind's, so each is asked.
#[cfg(target_os = "linux")]
fn inhibit() -> impl Sized {
    (granted("logind", linux::logind()), granted("the session", linux::session()))
}

#[cfg(target_os = "linux")]
mod linux {
    use zbus::blocking::Connection;
    use zbus::zvariant::OwnedFd;

    use super::{IDENTIFIER, NAME, REASON};
    use crate::desktop::bus;

    const GNOME: &str = "org.gnome.SessionManager";
    const GNOME_SUSPEND: u32 = 4;
    /// KDE and Xfce.
    const POWER: &str = "org.freedesktop.PowerManagement";

    /// It holds while the file is open.
    pub fn logind() -> zbus::Result<OwnedFd> {
        let (service, manager) = (Some("org.freedesktop.login1"), Some("org.freedesktop.login1.Manager"));
        let lock = ("idle", NAME, REASON, "block");
        bus::system()?.call_method(service, "/org/freedesktop/login1", manager, "Inhibit", &lock)?.body().deserialize()
    }

    /// It holds while the connection is open.
    pub fn session() -> zbus::Result<Connection> {
        let session = bus::session()?;
        if bus::has(&session, GNOME)? {
            let lock = (IDENTIFIER, 0_u32, REASON, GNOME_SUSPEND);
            session.call_method(Some(GNOME), "/org/gnome/SessionManager", Some(GNOME), "Inhibit", &lock)?;
        } else if bus::has(&session, POWER)? {
            let (path, interface) = ("/org/freedesktop/PowerManagement/Inhibit", format!("{POWER}.Inhibit"));
            session.call_method(Some(POWER), path, Some(interface.as_str()), "Inhibit", &(NAME, REASON))?;
        }
        Ok(session)
    }
}
