//! An item's pull request, as clients see it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use work::pull::{self, Awaiting, Feedback, PullState, Report, Route, Trouble};
use work::{Item, Phase};

/// For a card.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PullSummary {
    /// These three are null until the forge has reported it.
    pub number: Option<u64>,
    pub url: Option<String>,
    pub state: Option<PullState>,
    /// Null while the models have the item, and once it is halted or closed.
    pub awaiting: Option<Awaiting>,
    /// The same in words.
    pub waiting_for: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PullView {
    pub route: Route,
    pub branch: Option<String>,
    /// The latest commit that was proven and pushed.
    pub commit: Option<String>,
    /// As the forge last reported it.
    pub report: Option<Report>,
    /// A person has approved that very commit, on the forge or here.
    pub approved: bool,
    pub trouble: Option<Trouble>,
    /// What the models have been given, and have not yet pushed an answer to.
    pub feedback: Vec<Feedback>,
    /// The item is done, and `feedback` came later. An item that `follows` it takes that up, on the same branch.
    pub offers_follow_up: bool,
    /// Those whose request for changes still stands.
    #[serde(default)]
    pub objectors: Vec<String>,
}

impl PullSummary {
    pub fn of(item: &Item) -> Option<Self> {
        let (pull, awaiting) = (item.pull()?, pull::awaiting(item));
        let report = pull.report.as_ref();
        Some(Self {
            number: report.map(|report| report.number),
            url: report.map(|report| report.url.clone()),
            state: report.map(|report| report.state),
            awaiting,
            waiting_for: awaiting.map(|awaiting| awaiting.describe(pull)),
        })
    }
}

impl PullView {
    pub fn of(item: &Item) -> Option<Self> {
        let pull = item.pull.as_ref().filter(|pull| item.pull().is_some() || pull.number.is_some())?;
        Some(Self {
            route: pull.route.clone(),
            branch: pull.branch.clone(),
            commit: pull.published.as_ref().map(|published| published.commit.clone()),
            report: pull.report.clone(),
            approved: pull.is_approved(),
            trouble: pull.trouble.clone(),
            feedback: pull.feedback.clone(),
            offers_follow_up: item.phase == Phase::Done && pull.is_open() && !pull.feedback.is_empty(),
            objectors: pull.report.iter().flat_map(Report::objectors).map(String::from).collect(),
        })
    }
}
