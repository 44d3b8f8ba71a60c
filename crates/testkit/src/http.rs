//! Just enough HTTP/1.1 to let a test decide every write, which a server library would not.

use std::io::{self, BufRead, Write};

pub struct Incoming {
    pub method: String,
    pub target: String,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

/// Fails once the client has gone.
pub(crate) fn read(connection: &mut impl BufRead) -> io::Result<Incoming> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        if connection.read_until(b'\n', &mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let mut slots = [httparse::EMPTY_HEADER; 64];
    let mut parsed = httparse::Request::new(&mut slots);
    parsed.parse(&head).map_err(io::Error::other)?;
    let headers: Vec<(String, String)> = parsed
        .headers
        .iter()
        .map(|header| (header.name.to_lowercase(), String::from_utf8_lossy(header.value).into_owned()))
        .collect();
    let length = headers.iter().find(|(name, _)| name == "content-length").map_or(Ok(0), |(_, value)| value.parse());
    let mut body = vec![0; length.map_err(io::Error::other)?];
    connection.read_exact(&mut body)?;
    let (method, target) = (parsed.method.unwrap_or_default().into(), parsed.path.unwrap_or_default().into());
    Ok(Incoming { method, target, headers, body })
}

pub(crate) fn write_head(
    connection: &mut impl Write,
    status: u16,
    content_type: &str,
    headers: &[(String, String)],
) -> io::Result<()> {
    let more: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let head =
        format!("HTTP/1.1 {status} \r\ncontent-type: {content_type}\r\ntransfer-encoding: chunked\r\n{more}\r\n");
    connection.write_all(head.as_bytes())
}

/// An empty chunk ends the body.
pub(crate) fn write_chunk(connection: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    connection.write_all(&[format!("{:x}\r\n", bytes.len()).as_bytes(), bytes, b"\r\n"].concat())
}
