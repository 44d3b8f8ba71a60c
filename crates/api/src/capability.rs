//! What an Agent of an earlier release may lack, though it speaks the same protocol.

use serde::Serialize;
use work::text::word;

use crate::{AgentStatus, Error, ErrorCode, Request};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Capability {
    Schedules,
    Digest,
    Workbench,
    Forges,
    Sessions,
    Folders,
    Settling,
    Callers,
    Upkeep,
    Relief,
}

impl Capability {
    /// Those of this release, as [`AgentStatus`] names them.
    pub fn all() -> Vec<String> {
        use Capability::*;
        [Schedules, Digest, Workbench, Forges, Sessions, Folders, Settling, Callers, Upkeep, Relief]
            .iter()
            .map(word)
            .collect()
    }

    fn of(request: &Request) -> Option<Self> {
        use Request::*;
        Some(match request {
            Zones | Preview { .. } | PreviewOnce { .. } | CreateSchedule { .. } | ChangeSchedule { .. } => {
                Self::Schedules
            }
            DeleteSchedule { .. } | Schedule { .. } | Schedules | Occurrences { .. } => Self::Schedules,
            Overview | Digest { .. } | MarkRead { .. } | CatchUp { .. } | PauseAll | ResumeAll | TestAlert => {
                Self::Digest
            }
            Workbench { .. } | Git { .. } | Review { .. } | Files { .. } | Terminal { .. } => Self::Workbench,
            Refresh { .. } | Route { .. } => Self::Forges,
            CreateSession { .. } | ChangeSession { .. } | Session { .. } | Sessions { .. } => Self::Sessions,
            Address { .. } | SaveProject { .. } | DeleteProject { .. } | Attend { .. } => Self::Sessions,
            Folders { .. } => Self::Folders,
            Applied { .. } => Self::Settling,
            Propose { .. } | Relay { .. } => Self::Callers,
            Doctor | Backup { .. } => Self::Upkeep,
            Relieve => Self::Relief,
            // Every Agent takes these, so a new request never belongs here.
            Status | Subscribe { .. } | Follow { .. } | Handover => return None,
            Create { .. } | Demo { .. } | Change { .. } | Delete { .. } | Verify { .. } | ResumeBlocked => return None,
            Diff { .. } | Undo { .. } | Apply { .. } | Report { .. } | Folder { .. } | Consent { .. } => return None,
            Show { .. }
            | List { .. }
            | Messages { .. }
            | Steps { .. }
            | Step { .. }
            | SubAgents { .. }
            | Events { .. }
            | Attachment { .. } => return None,
            Settings | Configure { .. } | ListModels { .. } | TestConnection { .. } | SaveProvider { .. } => {
                return None;
            }
            SetKey { .. } | RemoveKey { .. } | SaveVp { .. } | RemoveVp { .. } => return None,
        })
    }
}

impl AgentStatus {
    /// Refuses what this Agent would not understand.
    pub fn admits(&self, request: &Request) -> Result<(), Error> {
        let lacking = Capability::of(request).as_ref().map(word).filter(|name| !self.capabilities.contains(name));
        lacking.map_or(Ok(()), |name| {
            let (version, pid) = (&self.version, self.pid);
            let message = format!(
                "That Agent is of release {version}, which lacks \"{name}\". Update `workcenter` on its machine, and end \
                 process {pid} there so that the new one starts."
            );
            Err(Error::new(ErrorCode::Refused, message))
        })
    }
}
