//! A web server on loopback whose every answer a test decides.

use std::io::{self, BufReader};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::http::{self, Incoming};

pub struct Outgoing {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

/// Stops listening when dropped.
pub struct Site {
    address: SocketAddr,
    has_ended: Arc<AtomicBool>,
}

impl Site {
    /// The function answers one request at a time.
    pub fn start(answer: impl FnMut(&Incoming) -> Outgoing + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a port on loopback");
        let site = Self { address: listener.local_addr().unwrap(), has_ended: Arc::default() };
        let (has_ended, answer) = (site.has_ended.clone(), Arc::new(Mutex::new(answer)));
        thread::spawn(move || {
            for connection in listener.incoming().flatten().take_while(|_| !has_ended.load(Ordering::SeqCst)) {
                let answer = answer.clone();
                thread::spawn(move || serve(connection, |request| answer.lock().unwrap()(request)));
            }
        });
        site
    }

    /// With no slash at its end.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.has_ended.store(true, Ordering::SeqCst);
        let _ = TcpStream::connect(self.address);
    }
}

fn serve(mut connection: TcpStream, answer: impl FnOnce(&Incoming) -> Outgoing) -> io::Result<()> {
    connection.set_nodelay(true)?;
    let Outgoing { status, mut headers, body } = answer(&http::read(&mut BufReader::new(&connection))?);
    headers.push(("connection".into(), "close".into()));
    http::write_head(&mut connection, status, "application/json", &headers)?;
    if !body.is_empty() {
        http::write_chunk(&mut connection, &body)?;
    }
    http::write_chunk(&mut connection, &[])
}
