//! Stands between the Agent and a server on loopback, so that a test can take that away or catch a request in flight.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use super::until;

#[derive(Default)]
struct Switches {
    is_down: AtomicBool,
    /// The end of the path of a POST, and whether the server gets it.
    trap: Mutex<Option<(&'static str, bool)>>,
    has_caught: AtomicBool,
}

pub struct Relay {
    pub url: String,
    switches: Arc<Switches>,
}

impl Relay {
    pub fn to(url: &str) -> Self {
        let (listener, target) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), url.trim_start_matches("http://").to_owned());
        let relay = Self { url: format!("http://{}", listener.local_addr().unwrap()), switches: Arc::default() };
        let switches = relay.switches.clone();
        std::thread::spawn(move || {
            for near in listener.incoming().flatten() {
                join(near, TcpStream::connect(&target).unwrap(), switches.clone());
            }
        });
        relay
    }

    pub fn set_down(&self, is_down: bool) {
        self.switches.is_down.store(is_down, SeqCst);
    }

    /// Runs `start`, and gives its result once the next such POST has been held back or, if it is to be `carried_out`,
    /// once the server's answer has.
    pub fn catch<T>(&self, path: &'static str, carried_out: bool, start: impl FnOnce() -> T) -> T {
        *self.switches.trap.lock().unwrap() = Some((path, carried_out));
        let started = start();
        until(&format!("{path} is caught"), || self.switches.has_caught.swap(false, SeqCst));
        started
    }
}

fn join(near: TcpStream, far: TcpStream, switches: Arc<Switches>) {
    let (near_too, far_too) = (near.try_clone().unwrap(), far.try_clone().unwrap());
    let (is_muted, same) = (Arc::new(AtomicBool::new(false)), switches.clone());
    let mute = is_muted.clone();
    let mut is_held = false;
    pump(near, far, move |bytes| {
        let first = String::from_utf8_lossy(bytes).lines().next().unwrap_or_default().to_owned();
        let is_it =
            |(path, _): &mut (&str, bool)| first.starts_with("POST ") && first.contains(&format!("{path} HTTP/"));
        match switches.trap.lock().unwrap().take_if(is_it) {
            Some((_, true)) => mute.store(true, SeqCst),
            Some((_, false)) => {
                is_held = true;
                switches.has_caught.store(true, SeqCst);
            }
            None => {}
        }
        (!switches.is_down.load(SeqCst)).then_some(!is_held)
    });
    let mut is_told = false;
    pump(far_too, near_too, move |_| {
        if is_muted.load(SeqCst) && !std::mem::replace(&mut is_told, true) {
            same.has_caught.store(true, SeqCst);
        }
        Some(!is_muted.load(SeqCst))
    });
}

/// `passes` says whether the bytes go on, or gives `None` to cut the line.
fn pump(mut from: TcpStream, mut to: TcpStream, mut passes: impl FnMut(&[u8]) -> Option<bool> + Send + 'static) {
    std::thread::spawn(move || {
        let mut buffer = [0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            match passes(&buffer[..length]) {
                Some(true) if to.write_all(&buffer[..length]).is_ok() => {}
                Some(false) => {}
                _ => break,
            }
        }
        drop([from.shutdown(Shutdown::Both), to.shutdown(Shutdown::Both)]);
    });
}
