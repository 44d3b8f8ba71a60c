//! What an Agent answers.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use work::{Event, Message, Time};

use crate::workbench::git;
use crate::{
    Diff, Digest, Error, ErrorCode, Folder, ItemSummary, ItemView, ModelChoice, OccurrenceView, Overview, Preview,
    Receipt, ScheduleSummary, ScheduleView, Settings, Step, SubAgent, Swept, TestReport, Upload, Written, Zones,
};

macro_rules! responses {
    ($($variant:ident($value:ty)),* $(,)?) => {
        #[derive(Debug, Clone, Serialize, Deserialize, TS)]
        #[serde(tag = "type", content = "value", rename_all = "camelCase")]
        pub enum Response {
            $($variant($value)),*
        }

        $(impl TryFrom<Response> for $value {
            type Error = Error;

            fn try_from(response: Response) -> Result<Self, Error> {
                match response {
                    Response::$variant(value) => Ok(value),
                    _ => Err(Error::new(ErrorCode::Internal, "The Agent gave an answer of the wrong kind.")),
                }
            }
        })*
    };
}

responses! {
    Done(()),
    Status(AgentStatus),
    Item(Box<ItemView>),
    Listing(Listing),
    Messages(Vec<Message>),
    Steps(Vec<Step>),
    Events(Vec<EventRow>),
    Upload(Upload),
    Settings(Box<Settings>),
    Models(Vec<ModelChoice>),
    TestReport(TestReport),
    Diff(Diff),
    Written(Box<Written>),
    Receipt(Box<Receipt>),
    Folder(Folder),
    Folders(crate::Folders),
    Applied(bool),
    Diagnoses(Vec<crate::Diagnosis>),
    Backup(crate::Backup),
    SubAgents(Vec<SubAgent>),
    Preview(Preview),
    Zones(Zones),
    Schedule(Box<ScheduleView>),
    Schedules(Vec<ScheduleSummary>),
    Occurrences(Vec<OccurrenceView>),
    Overview(Box<Overview>),
    Digest(Box<Digest>),
    Swept(Swept),
    Session(Box<crate::SessionView>),
    Sessions(crate::SessionListing),
    Posts(Vec<work::session::Post>),
    Address(work::session::Address),
    Project(work::session::Project),
    Sent(Box<crate::Sent>),
    Tasks(Vec<crate::TaskView>),
    Text(String),
    Route(work::pull::Route),
    Workbench(crate::workbench::Workbench),
    GitStatus(Box<git::GitStatus>),
    GitDiff(git::GitDiff),
    GitLog(git::GitLog),
    GitCommit(git::GitCommit),
    GitBranches(git::GitBranches),
    GitSetup(git::GitSetup),
    GitOutcome(git::GitOutcome),
    FileListing(crate::workbench::files::FileListing),
    FileContent(crate::workbench::files::FileContent),
    FileSaved(crate::workbench::files::FileSaved),
    FoundFiles(crate::workbench::files::FoundFiles),
    FoundLines(crate::workbench::files::FoundLines),
    FileNews(crate::workbench::files::FileNews),
    Terminal(crate::workbench::terminal::TerminalView),
    Terminals(Vec<crate::workbench::terminal::TerminalView>),
    TerminalOutput(crate::workbench::terminal::TerminalOutput),
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct AgentStatus {
    pub version: String,
    pub protocol: u32,
    pub pid: u32,
    pub home: String,
    pub host: HostKind,
    /// The groups of requests that it takes besides those of the first release.
    #[serde(default)]
    pub capabilities: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum HostKind {
    Desktop,
    Serve,
    /// It works only on what is being followed.
    Temporary,
    /// No Agent is running. Requests are answered from the store, and nothing is executed.
    None,
}

impl HostKind {
    /// Whether it takes up work and schedules that nobody waits for.
    pub fn works_unasked(self) -> bool {
        match self {
            Self::Desktop | Self::Serve => true,
            Self::Temporary | Self::None => false,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Listing {
    pub items: Vec<ItemSummary>,
    /// How many match, on all pages.
    pub total: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct EventRow {
    pub number: u64,
    pub at: Time,
    pub event: Event,
}
