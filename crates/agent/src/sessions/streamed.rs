//! The words of the request that is streaming. They are in no journal yet, so a file keeps them through a crash.

use std::convert::Infallible;
use std::path::PathBuf;
use std::time::Duration;

use host::Secrets;
use parking_lot::Mutex;

use crate::agent::Agent;

const PAUSE: Duration = Duration::from_secs(1);

pub struct Streamed {
    file: PathBuf,
    secrets: Secrets,
    /// With how many of its bytes the file has.
    text: Mutex<(String, usize)>,
}

impl Streamed {
    pub fn new(agent: &Agent, id: &str, seat: u32) -> Self {
        let file = agent.home.item(id).join(format!("streamed-{seat}.txt"));
        Self { file, secrets: agent.secrets.clone(), text: Mutex::default() }
    }

    /// With what a crash left.
    pub fn recovered(agent: &Agent, id: &str, seat: u32) -> Self {
        let streamed = Self::new(agent, id, seat);
        let text = std::fs::read_to_string(&streamed.file).unwrap_or_default();
        *streamed.text.lock() = (text, usize::MAX);
        streamed
    }

    pub fn add(&self, more: &str) {
        self.text.lock().0.push_str(more);
    }

    pub fn clear(&self) {
        let mut text = self.text.lock();
        if std::mem::take(&mut *text).1 > 0 {
            drop(std::fs::remove_file(&self.file));
        }
    }

    /// A crash can come between a step's journalling and [`Self::clear`], and then `journalled` has these words too.
    pub fn after(&self, journalled: &str) -> String {
        let text = self.secrets.redact(self.text.lock().0.trim());
        if journalled.contains(&text) { journalled.into() } else { format!("{journalled}\n\n{text}").trim().into() }
    }

    /// A write that fails costs nothing but what a crash would then lose.
    pub async fn keep_saving(&self) -> Infallible {
        loop {
            tokio::time::sleep(PAUSE).await;
            let (text, saved) = &mut *self.text.lock();
            if std::mem::replace(saved, text.len()) < text.len() {
                drop(host::files::swap_in(&self.file, &self.secrets.redact(text)));
            }
        }
    }
}
