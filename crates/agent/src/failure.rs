//! Why something was not done, and how that is told to a client.

use std::sync::Arc;

use api::{Error, ErrorCode};
use engine::Output;
use parking_lot::Mutex;
use work::session::Objection;
use work::{Fault, FaultKind, Refusal};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error(transparent)]
    Forge(#[from] forge::Error),
    #[error(transparent)]
    Request(#[from] Error),
}

impl Failure {
    pub fn invalid(message: impl ToString) -> Self {
        Error::new(ErrorCode::Invalid, message).into()
    }

    pub fn refused(message: impl ToString) -> Self {
        Error::new(ErrorCode::Refused, message).into()
    }

    pub fn not_found(message: impl ToString) -> Self {
        Error::new(ErrorCode::NotFound, message).into()
    }

    /// What it means for whoever was working on an item. `None` if the item has simply moved on without them.
    pub fn into_fault(self) -> Option<Fault> {
        match self {
            Self::Refused(Refusal::Late) | Self::Store(store::Error::NoSuchItem(_)) => None,
            Self::Store(cause) => Some(Fault::new(FaultKind::Storage, cause)),
            Self::Fault(fault) => Some(fault),
            Self::Forge(error) => {
                let kind = match error.kind {
                    forge::ErrorKind::Token => FaultKind::Token,
                    forge::ErrorKind::Down => FaultKind::Network,
                    forge::ErrorKind::RateLimit => FaultKind::RateLimit,
                    _ => FaultKind::Forge,
                };
                Some(Fault::new(kind, error))
            }
            other => Some(internal(other)),
        }
    }
}

pub fn internal(cause: impl std::fmt::Display) -> Fault {
    let message = format!("Work Center met a fault of its own: {cause}. Nothing was lost. Resume to try again.");
    Fault::new(FaultKind::Internal, message)
}

impl From<host::PathError> for Failure {
    fn from(cause: host::PathError) -> Self {
        Fault::new(FaultKind::Workspace, cause).into()
    }
}

impl From<host::checkpoint::CheckpointError> for Failure {
    fn from(cause: host::checkpoint::CheckpointError) -> Self {
        Fault::new(FaultKind::Workspace, cause).into()
    }
}

impl From<host::git::GitError> for Failure {
    fn from(cause: host::git::GitError) -> Self {
        Fault::new(FaultKind::Workspace, cause).into()
    }
}

impl From<host::keychain::KeychainError> for Failure {
    fn from(cause: host::keychain::KeychainError) -> Self {
        Error::new(ErrorCode::Keychain, cause).into()
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        let code = match &failure {
            Failure::Request(error) => return error.clone(),
            Failure::Refused(refusal) => code_of(refusal),
            Failure::Store(
                store::Error::NoSuchItem(_) | store::Error::NoSuchSchedule(_) | store::Error::NoSuchSession(_),
            ) => ErrorCode::NotFound,
            Failure::Store(store::Error::SearchTooLong(_)) => ErrorCode::Invalid,
            Failure::Store(store::Error::Closed) => ErrorCode::Disconnected,
            Failure::Store(_) => ErrorCode::Storage,
            Failure::Forge(_) => ErrorCode::Forge,
            Failure::Fault(fault) => match fault.kind {
                FaultKind::Settings | FaultKind::Vp => ErrorCode::Settings,
                FaultKind::Workspace | FaultKind::Check | FaultKind::Git => ErrorCode::Workspace,
                FaultKind::Storage => ErrorCode::Storage,
                FaultKind::Forge | FaultKind::Token => ErrorCode::Forge,
                FaultKind::Chain | FaultKind::Internal => ErrorCode::Internal,
                _ => ErrorCode::Provider,
            },
        };
        Self::new(code, failure)
    }
}

fn code_of(refusal: &Refusal) -> ErrorCode {
    match refusal {
        Refusal::Late | Refusal::Stale | Refusal::StaleSchedule => ErrorCode::Stale,
        Refusal::Closed(_) | Refusal::ScheduleClosed(_) => ErrorCode::Closed,
        Refusal::NoSuchAction { .. }
        | Refusal::NoSuchCriterion { .. }
        | Refusal::Session(Objection::NoSuchMessage(_)) => ErrorCode::NotFound,
        Refusal::Empty { .. }
        | Refusal::TooLong { .. }
        | Refusal::TooMany { .. }
        | Refusal::BadLimit { .. }
        | Refusal::BadWeight
        | Refusal::Mistake(_)
        | Refusal::Session(Objection::UnknownMention { .. } | Objection::NotInRoster { .. } | Objection::EmptyRoster)
        | Refusal::TwoStarts
        | Refusal::NothingToExtend
        | Refusal::AttachmentTooLarge { .. }
        | Refusal::NoRoomForAttachment { .. } => ErrorCode::Invalid,
        _ => ErrorCode::Refused,
    }
}

/// Carries a failure out of a tool, which can itself only answer the model.
#[derive(Clone, Default)]
pub struct FailureSlot(Arc<Mutex<Option<Failure>>>);

impl FailureSlot {
    /// The words are for the model, should its conversation go on later.
    pub fn end_turn_with(&self, failure: Failure) -> Output {
        *self.0.lock() = Some(failure);
        Output::concluding("The work was interrupted before this call took effect. Make the call again.")
    }

    pub fn take(&self) -> Option<Failure> {
        self.0.lock().take()
    }
}
