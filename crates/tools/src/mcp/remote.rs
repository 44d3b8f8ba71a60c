//! Streamable HTTP, set up so that a call to a server that is gone fails soon, and not at its timeout.

use std::collections::HashMap;
use std::sync::Arc;

use reqwest::Client;
use reqwest::header::{HeaderName, HeaderValue};
use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::common::client_side_sse::ExponentialBackoff;
use rmcp::transport::streamable_http_client::{StreamableHttpClientTransportConfig, StreamableHttpError};
use rmcp::transport::{StreamableHttpClientTransport, Transport};
use url::Url;

/// Tries to take up a broken stream. Left alone, the library never gives up.
const RESUMPTIONS: usize = 2;

pub struct Remote {
    inner: StreamableHttpClientTransport<Client>,
    has_answered: bool,
}

impl Remote {
    pub fn new(client: Client, url: &Url, headers: HashMap<HeaderName, HeaderValue>) -> Self {
        let mut backoff = ExponentialBackoff::default();
        backoff.max_times = Some(RESUMPTIONS);
        let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str()).custom_headers(headers);
        config.retry_config = Arc::new(backoff);
        Self { inner: StreamableHttpClientTransport::with_client(client, config), has_answered: false }
    }
}

impl Transport<RoleClient> for Remote {
    type Error = StreamableHttpError<reqwest::Error>;

    fn send(&mut self, item: ClientJsonRpcMessage) -> impl Future<Output = Result<(), Self::Error>> + Send + 'static {
        self.inner.send(item)
    }

    /// Many servers turn away a session that they forgot with an error that names no request. The library would drop
    /// it and leave the call waiting, so it ends the connection. In the handshake it is passed on, as the cause.
    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        let message = self.inner.receive().await?;
        let is_first = !std::mem::replace(&mut self.has_answered, true);
        (is_first || !matches!(&message, JsonRpcMessage::Error(error) if error.id.is_none())).then_some(message)
    }

    async fn close(&mut self) -> Result<(), Self::Error> {
        self.inner.close().await
    }
}
