//! One connection and one listener serve all notifications, so that each can be replaced or withdrawn.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use parking_lot::Mutex;
use zbus::Message;
use zbus::blocking::Connection;
use zbus::export::serde::Serialize;
use zbus::zvariant::{DynamicType, Value};

use super::{Event, Notification};
use crate::desktop::{NAME, bus};

const SERVICE: &str = "org.freedesktop.Notifications";
/// The names of the desktop entry and the icon that the package installs.
const ENTRY: &str = "workcenter";
const ICON: &str = "workcenter-desktop";
const CLICK: &str = "default";
const USUAL_TIME: i32 = -1;

pub struct Notifier {
    session: zbus::Result<Connection>,
    shown: Shown,
}

/// The server's id for each key.
#[derive(Clone, Default)]
struct Shown(Arc<Mutex<HashMap<String, u32>>>);

impl Notifier {
    pub fn new(tell: impl Fn(Event) + Send + Sync + 'static) -> Self {
        let shown = Shown::default();
        let session = bus::session().and_then(|session| {
            let (signals, shown) = (bus::signals(&session, SERVICE)?, shown.clone());
            std::thread::spawn(move || signals.filter_map(|signal| shown.hear(&signal)).for_each(tell));
            Ok(session)
        });
        Self { session, shown }
    }

    pub fn show(&self, notification: &Notification) -> io::Result<()> {
        self.send(notification).map_err(io::Error::other)
    }

    pub fn withdraw(&self, key: &str) {
        let id = self.shown.0.lock().remove(key);
        // It may have gone by itself just now.
        drop(id.map(|id| self.call("CloseNotification", &id)));
    }

    fn send(&self, Notification { key, title, body, action }: &Notification) -> zbus::Result<()> {
        let abilities: Vec<String> = self.call("GetCapabilities", &())?.body().deserialize()?;
        let can = |what: &str| abilities.iter().any(|ability| ability == what);
        let body = if can("body-markup") { escaped(body) } else { body.clone() };
        let actions = if can("actions") { vec![CLICK, action] } else { Vec::new() };
        let hints = HashMap::from([("desktop-entry", Value::from(ENTRY))]);
        let replaces = self.shown.0.lock().get(key).copied().unwrap_or(0);
        let answer = self.call("Notify", &(NAME, replaces, ICON, title, body, actions, hints, USUAL_TIME))?;
        self.shown.0.lock().insert(key.clone(), answer.body().deserialize()?);
        Ok(())
    }

    fn call(&self, method: &str, arguments: &(impl Serialize + DynamicType)) -> zbus::Result<Message> {
        let path = "/org/freedesktop/Notifications";
        self.session.clone()?.call_method(Some(SERVICE), path, Some(SERVICE), method, arguments)
    }
}

impl Shown {
    fn hear(&self, signal: &Message) -> Option<Event> {
        match signal.header().member()?.as_str() {
            "ActionInvoked" => {
                let (id, _): (u32, String) = signal.body().deserialize().ok()?;
                self.0.lock().iter().find(|(_, ours)| **ours == id).map(|(key, _)| Event::Clicked { key: key.clone() })
            }
            "NotificationClosed" => {
                let (id, _): (u32, u32) = signal.body().deserialize().ok()?;
                self.0.lock().retain(|_, ours| *ours != id);
                None
            }
            bus::OWNER_CHANGED => {
                let (_, old, new): (String, String, String) = signal.body().deserialize().ok()?;
                // The next server gives the same ids to other programs.
                if !old.is_empty() {
                    self.0.lock().clear();
                }
                (!new.is_empty()).then_some(Event::Available)
            }
            _ => None,
        }
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
