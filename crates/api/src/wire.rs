//! The bytes between a client and an Agent: one JSON value on each line.

use serde::{Deserialize, Serialize};
use tokio_util::codec::LinesCodec;

use crate::{Error, Notice, Request, Response};

/// Room for an item's 50 MiB of attachments, in base64.
pub const MAX_LINE: usize = 80 * 1024 * 1024;

/// `workcenter connect` prints this line before any frame, so that whatever a login prints first can be passed over.
pub const GREETING: &str = r#"{"workcenter":"connected"}"#;

pub fn codec() -> LinesCodec {
    LinesCodec::new_with_max_length(MAX_LINE)
}

/// Answers may come in any order, and carry the `id` of their question.
#[derive(Debug, Serialize, Deserialize)]
pub struct Question<R = Request> {
    pub id: u64,
    pub request: R,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Frame {
    Answer { id: u64, response: Response },
    Failure { id: u64, error: Error },
    Notice(Notice),
}
