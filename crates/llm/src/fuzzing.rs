//! The way in for `fuzz/`.

use crate::adapter::OnDelta;
use crate::{Client, Error, Reply};

impl Client {
    /// Reads a response that nobody asked a server for.
    pub async fn fuzz(&self, response: reqwest::Response, on_delta: OnDelta<'_>) -> Result<Reply, Error> {
        self.read(response, on_delta).await
    }
}
