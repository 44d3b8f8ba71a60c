//! Redacts output that arrives in pieces.

use encoding_rs::{Decoder, UTF_8};
use host::Secrets;

pub struct Redactor {
    secrets: Secrets,
    decoder: Decoder,
    /// It may be the start of a secret.
    held: String,
}

impl Redactor {
    pub fn new(secrets: Secrets) -> Self {
        Self { secrets, decoder: UTF_8.new_decoder_without_bom_handling(), held: String::new() }
    }

    /// Gives as much as can be redacted now.
    pub fn push(&mut self, bytes: &[u8]) -> String {
        self.held.reserve(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
        let _ = self.decoder.decode_to_string(bytes, &mut self.held, false);
        self.release(self.secrets.settled(&self.held))
    }

    /// What was held back, once no more will come.
    pub fn rest(&mut self) -> String {
        self.release(self.held.len())
    }

    fn release(&mut self, length: usize) -> String {
        self.secrets.redact(self.held.drain(..length).as_str())
    }
}
