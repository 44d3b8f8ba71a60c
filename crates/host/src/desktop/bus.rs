//! Linux desktops offer their services over D-Bus.

use std::time::Duration;

use zbus::blocking::connection::Builder;
use zbus::blocking::fdo::DBusProxy;
use zbus::blocking::{Connection, MessageIterator};
use zbus::message::Type;
use zbus::{MatchRule, Message};

const PATIENCE: Duration = Duration::from_secs(10);
pub const OWNER_CHANGED: &str = "NameOwnerChanged";

pub fn session() -> zbus::Result<Connection> {
    Builder::session()?.method_timeout(PATIENCE).build()
}

pub fn system() -> zbus::Result<Connection> {
    Builder::system()?.method_timeout(PATIENCE).build()
}

/// It asks the bus, and so starts no service.
pub fn has(bus: &Connection, service: &str) -> zbus::Result<bool> {
    Ok(DBusProxy::new(bus)?.name_has_owner(service.try_into()?)?)
}

/// The signals of a service whose interface has its name, and [`OWNER_CHANGED`] when it comes or goes. They must be
/// read, or the connection stalls.
pub fn signals(bus: &Connection, service: &'static str) -> zbus::Result<impl Iterator<Item = Message> + use<>> {
    let (messages, daemon) = (MessageIterator::from(bus), DBusProxy::new(bus)?);
    let rule = || MatchRule::builder().msg_type(Type::Signal);
    daemon.add_match_rule(rule().sender(service)?.interface(service)?.build())?;
    daemon.add_match_rule(rule().sender("org.freedesktop.DBus")?.member(OWNER_CHANGED)?.arg(0, service)?.build())?;
    Ok(messages.map_while(Result::ok).filter(|message| message.message_type() == Type::Signal))
}
