//! What may be done about a request whose answer was lost.

use crate::workbench::files::FilesOp;
use crate::workbench::git::GitOp;
use crate::workbench::terminal::TerminalOp;
use crate::{Request, SessionOp};

impl Request {
    /// The id under which it is applied once.
    pub fn request_id(&self) -> Option<&str> {
        match self {
            Self::Create { request_id, .. }
            | Self::Propose { request_id, .. }
            | Self::Relay { request_id, .. }
            | Self::Demo { request_id }
            | Self::Change { request_id, .. }
            | Self::Review { request_id, .. }
            | Self::CreateSchedule { request_id, .. }
            | Self::ChangeSchedule { request_id, .. }
            | Self::CreateSession { request_id, .. }
            | Self::ChangeSession { request_id, .. } => Some(request_id),
            Self::Undo { request_id, .. } | Self::Apply { request_id, .. } => request_id.as_deref(),
            _ => None,
        }
    }

    /// Whether sending it twice comes to the same as sending it once.
    pub fn may_be_repeated(&self) -> bool {
        use GitOp::{Branches, Diff, Log, Setup, Show, Status};
        match self {
            Self::Undo { request_id, .. } | Self::Apply { request_id, .. } => request_id.is_some(),
            Self::Git { op, .. } => matches!(op, Status | Diff { .. } | Log { .. } | Show { .. } | Branches | Setup),
            Self::Files { op, .. } => {
                matches!(
                    op,
                    FilesOp::List { .. } | FilesOp::Read { .. } | FilesOp::Find { .. } | FilesOp::Search { .. }
                )
            }
            Self::Terminal { op } => matches!(op, TerminalOp::List { .. } | TerminalOp::Read { .. }),
            Self::Session { op, .. } => !matches!(op, SessionOp::Delete { .. }),
            Self::Delete { .. }
            | Self::DeleteSchedule { .. }
            | Self::SaveProject { .. }
            | Self::DeleteProject { .. }
            | Self::SaveVp { .. }
            | Self::RemoveVp { .. }
            | Self::Backup { .. }
            | Self::TestAlert => false,
            _ => true,
        }
    }
}
