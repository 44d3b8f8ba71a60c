//! The local socket of a home. Only the user can enter its folder, and nothing listens on TCP.

use std::io;

use host::socket::{self, Listener, Stream};

use crate::Home;

/// Only the holder of the home's lock may call this, since it replaces a socket that is there.
pub fn listen(home: &Home) -> io::Result<Listener> {
    Listener::bind(&home.run())
}

pub async fn connect(home: &Home) -> io::Result<Stream> {
    socket::connect(&home.run()).await
}

pub fn remove(home: &Home) {
    socket::remove(&home.run());
}
