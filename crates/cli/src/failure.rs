//! Why a command ends with exit code 1.

use api::{ErrorCode, ItemView};

use crate::render::ways::Hint;

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub message: String,
    /// Set where the Agent refused.
    pub code: Option<ErrorCode>,
    /// The item as it now is, where its state was the cause.
    pub item: Option<Box<ItemView>>,
    pub hints: Vec<Hint>,
}

impl Failure {
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), code: None, item: None, hints: Vec::new() }
    }

    #[must_use]
    pub fn offering(mut self, hint: Hint) -> Self {
        self.hints.push(hint);
        self
    }
}

impl From<api::Error> for Failure {
    fn from(error: api::Error) -> Self {
        Self { message: error.message, code: Some(error.code), item: error.item, hints: Vec::new() }
    }
}
