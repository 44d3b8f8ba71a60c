//! What may be done about a request whose answer was lost.

use crate::workbench::files::FilesOp;
use crate::workbench::git::GitOp;
use crate::workbench::terminal::TerminalOp;
use crate::{Request, SessionOp};

enum Repeat<'a> {
    /// The Agent applies it once for this id.
    Under(&'a str),
    Freely,
    /// It would be done twice, or be refused because it has been done.
    Never,
}

impl Repeat<'_> {
    fn only_if(is_harmless: bool) -> Self {
        if is_harmless { Self::Freely } else { Self::Never }
    }
}

impl Request {
    /// The id under which it is applied once.
    pub fn request_id(&self) -> Option<&str> {
        match self.repeat() {
            Repeat::Under(id) => Some(id),
            Repeat::Freely | Repeat::Never => None,
        }
    }

    /// Whether sending it twice comes to the same as sending it once.
    pub fn may_be_repeated(&self) -> bool {
        !matches!(self.repeat(), Repeat::Never)
    }

    /// It has no default, so that the compiler asks about each new request.
    fn repeat(&self) -> Repeat<'_> {
        use Request::*;
        match self {
            Create { request_id, .. }
            | Propose { request_id, .. }
            | Relay { request_id, .. }
            | Demo { request_id }
            | Change { request_id, .. }
            | Review { request_id, .. }
            | CreateSchedule { request_id, .. }
            | ChangeSchedule { request_id, .. }
            | CreateSession { request_id, .. }
            | ChangeSession { request_id, .. } => Repeat::Under(request_id),
            Undo { request_id, .. } | Apply { request_id, .. } => {
                request_id.as_deref().map_or(Repeat::Never, Repeat::Under)
            }

            Git { op, .. } => Repeat::only_if(op.only_reads()),
            Files { op, .. } => Repeat::only_if(op.only_reads()),
            Terminal { op } => Repeat::only_if(matches!(op, TerminalOp::List { .. } | TerminalOp::Read { .. })),
            Session { op, .. } => op.repeat(),

            Delete { .. } | DeleteSchedule { .. } | SaveProject { .. } | DeleteProject { .. } => Repeat::Never,
            SaveVp { .. } | RemoveVp { .. } | RemoveKey { .. } | Backup { .. } | TestAlert => Repeat::Never,

            Status | Applied { .. } | Subscribe { .. } | Follow { .. } | Attend { .. } | Handover => Repeat::Freely,
            Relieve => Repeat::Freely,
            Show { .. } | List { .. } | Messages { .. } | Steps { .. } | Step { .. } | Events { .. } => Repeat::Freely,
            SubAgents { .. } | Attachment { .. } | Diff { .. } | Report { .. } => Repeat::Freely,
            Verify { .. } | Refresh { .. } | Route { .. } | Folder { .. } | Folders { .. } | Consent { .. } => {
                Repeat::Freely
            }
            Zones | Preview { .. } | PreviewOnce { .. } | Schedule { .. } | Schedules | Occurrences { .. } => {
                Repeat::Freely
            }
            Sessions { .. } | Address { .. } | Workbench { .. } => Repeat::Freely,
            Overview | Digest { .. } | MarkRead { .. } | CatchUp { .. } | PauseAll | ResumeAll => Repeat::Freely,
            Settings | Configure { .. } | SetKey { .. } | ResumeBlocked | Doctor => Repeat::Freely,
            ListModels { .. } | TestConnection { .. } | SaveProvider { .. } => Repeat::Freely,
        }
    }
}

impl SessionOp {
    fn repeat(&self) -> Repeat<'static> {
        use SessionOp::*;
        match self {
            Show | Posts { .. } | Address { .. } | Attachment { .. } | Export => Repeat::Freely,
            Steps { .. } | Step { .. } | Sent { .. } | SubAgents { .. } => Repeat::Freely,
            Tasks | TaskLog { .. } | CancelTask { .. } => Repeat::Freely,
            Delete { .. } => Repeat::Never,
        }
    }
}

impl GitOp {
    fn only_reads(&self) -> bool {
        use GitOp::*;
        matches!(self, Status | Diff { .. } | Log { .. } | Show { .. } | Branches | Setup)
    }
}

impl FilesOp {
    fn only_reads(&self) -> bool {
        matches!(self, Self::List { .. } | Self::Read { .. } | Self::Find { .. } | Self::Search { .. })
    }
}

#[cfg(test)]
mod tests {
    use crate::Request;

    #[test]
    fn a_removal_is_not_sent_again_since_the_second_would_be_refused() {
        assert!(!Request::RemoveKey { name: "local".into() }.may_be_repeated());
        assert!(!Request::RemoveVp { name: "builder".into() }.may_be_repeated());
    }

    #[test]
    fn a_change_is_sent_again_only_under_an_id() {
        let apply = |id: Option<&str>| Request::Apply { request_id: id.map(Into::into), item: "ab".into() };
        let (with, without) = (apply(Some("r")), apply(None));
        assert_eq!((with.request_id(), with.may_be_repeated()), (Some("r"), true));
        assert_eq!((without.request_id(), without.may_be_repeated()), (None, false));
    }
}
