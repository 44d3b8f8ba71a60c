//! What the user asked for. Only the user changes it: directly, or through a turn that their message woke.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::evidence::{Check, Evidence, Source};
use crate::{Refusal, text};

const MAX_CRITERIA: usize = 50;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Contract {
    pub revision: u64,
    pub goal: String,
    /// Stored as rows of their own.
    #[serde(skip)]
    pub criteria: Vec<Criterion>,
    /// Canonical.
    pub workspace: String,
    pub target: Target,
    /// The user's own words for what is to be delivered. They are a criterion too, and grant nothing.
    pub custom_delivery: Option<String>,
    pub access: Access,
    /// The item works in a worktree of its own.
    pub isolation: Option<Isolation>,
    /// Run in each new worktree.
    pub setup: Option<String>,
    /// Those of the item and of all its messages.
    pub attachments: Vec<Attachment>,
    /// Whether earlier work in this workspace is recalled.
    pub memory: bool,
    /// Whoever implemented or tested may neither review nor attest.
    pub separate_review: bool,
    /// Models take the most reversible assumption, and ask only when none is safe.
    #[serde(default)]
    pub unattended: bool,
    /// What the last refinement replaced, while it can be undone.
    pub replaced: Option<Wording>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Response,
    #[default]
    WorkspaceFiles,
    Ask,
    PullRequest,
    Merge,
}

/// What commands may write. The narrower comes first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    #[default]
    Workspace,
    Full,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Isolation {
    /// A Git ref to start from, in place of the workspace as it is.
    pub base: Option<String>,
    /// For a follow-up of an item whose work is not applied: start from that work instead, and apply both as one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub carry: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Criterion {
    pub text: String,
    /// The user's command.
    pub check: Option<String>,
    /// A caller's command. No executor can replace it, and it proves no more than one of theirs.
    pub proposed: Option<String>,
    /// It stands in for the goal, and moves with it.
    pub from_goal: bool,
    /// The command that it was given, before any work.
    pub baseline: Option<Check>,
    /// The last command for it that the Agent saw fail, and on which checkpoint.
    pub failure: Option<(String, Option<String>)>,
    pub evidence: Option<Evidence>,
    /// The Run that proposed its command, whose sandbox that command keeps.
    pub chooser: Option<Source>,
}

impl Criterion {
    fn new(text: String) -> Self {
        let (check, proposed) = (None, None);
        Self { text, check, proposed, from_goal: false, baseline: None, failure: None, evidence: None, chooser: None }
    }

    /// The command that came with it: the user's, or else a caller's.
    pub fn given(&self) -> Option<&str> {
        self.check.as_deref().or(self.proposed.as_deref())
    }

    pub(crate) fn of_check(check: String) -> Self {
        Self { check: Some(check.clone()), ..Self::new(format!("`{check}` passes")) }
    }

    fn of_goal(goal: &str) -> Self {
        Self { from_goal: true, ..Self::new(goal.into()) }
    }
}

/// Words, a command, or both.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct NewCriterion {
    pub text: Option<String>,
    pub check: Option<String>,
    /// It was accepted as Work Center suggested it, so it says nothing of this goal, which stays a criterion.
    pub suggested: Option<bool>,
}

/// What a model suggests for the draft that it created. None of it holds, and no check is run, until the user confirms.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Proposal {
    pub criteria: Vec<NewCriterion>,
    pub target: Target,
}

impl Proposal {
    /// The criteria that the draft has meanwhile.
    pub fn worded(&self) -> Vec<NewCriterion> {
        let worded = self.criteria.iter().filter(|it| it.text.as_ref().is_some_and(|text| !text.trim().is_empty()));
        worded.map(|it| NewCriterion { check: None, ..it.clone() }).collect()
    }
}

/// The part of a contract that a refinement may change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Wording {
    pub goal: String,
    /// Those that have no check of the user's.
    pub criteria: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Attachment {
    /// The digest of its content.
    pub id: String,
    pub name: String,
    pub media_type: String,
    pub bytes: u64,
}

impl Attachment {
    pub const MAX_COUNT: usize = 10;
    pub const MAX_BYTES: u64 = 10 * 1024 * 1024;
    pub const MAX_TOTAL_BYTES: u64 = 50 * 1024 * 1024;

    pub fn check_size(name: &str, bytes: u64) -> Result<(), Refusal> {
        if bytes > Self::MAX_BYTES { Err(Refusal::AttachmentTooLarge { name: name.into() }) } else { Ok(()) }
    }

    pub fn is_text(&self) -> bool {
        self.media_type.starts_with("text/")
    }
}

/// With no criteria, the goal is the criterion.
pub(crate) fn criteria(goal: &str, given: &[NewCriterion], delivery: Option<&str>) -> Result<Vec<Criterion>, Refusal> {
    check_count(given.len())?;
    let read = |new: &NewCriterion| {
        let check = new.check.as_deref().map(|check| text::required("check", check, text::SHORT)).transpose()?;
        match (text::optional("criterion", new.text.as_deref().unwrap_or_default(), text::SHORT)?, check) {
            (Some(words), check) => Ok(Criterion { check, ..Criterion::new(words) }),
            (None, Some(check)) => Ok(Criterion::of_check(check)),
            (None, None) => Err(Refusal::Empty { what: "criterion" }),
        }
    };
    let mut criteria = given.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    if given.is_empty() || given.iter().any(|new| new.suggested == Some(true)) {
        criteria.push(Criterion::of_goal(goal));
    }
    criteria.extend(delivery.map(|words| Criterion::new(to_deliver(words))));
    Ok(criteria)
}

fn to_deliver(words: &str) -> String {
    format!("To deliver: {words}")
}

pub(crate) fn check_count(count: usize) -> Result<(), Refusal> {
    if count > MAX_CRITERIA { Err(Refusal::TooMany { what: "criteria", limit: MAX_CRITERIA }) } else { Ok(()) }
}

impl Contract {
    pub fn criterion(&self, number: u32) -> Result<&Criterion, Refusal> {
        let found = (1..).zip(&self.criteria).find(|(place, _)| *place == number);
        found.map(|(_, criterion)| criterion).ok_or(Refusal::NoSuchCriterion { number, count: self.criteria.len() })
    }

    pub(crate) fn criterion_mut(&mut self, number: u32) -> Result<&mut Criterion, Refusal> {
        let count = self.criteria.len();
        let found = (1..).zip(&mut self.criteria).find(|(place, _)| *place == number);
        found.map(|(_, criterion)| criterion).ok_or(Refusal::NoSuchCriterion { number, count })
    }

    /// The user's own words for the delivery, unless a refinement has taken away the criterion that judges them.
    pub fn delivery_text(&self) -> Option<&str> {
        let words = self.custom_delivery.as_deref()?;
        let text = to_deliver(words);
        self.criteria.iter().any(|criterion| criterion.text == text).then_some(words)
    }

    pub fn wording(&self) -> Wording {
        let free = self.criteria.iter().filter(|criterion| criterion.check.is_none());
        Wording { goal: self.goal.clone(), criteria: free.map(|criterion| criterion.text.clone()).collect() }
    }

    /// Keeps the user's checks, and the evidence of each criterion whose words stay.
    pub(crate) fn reword(&mut self, goal: Option<&str>, criteria: Option<&[String]>) -> Result<(), Refusal> {
        if let Some(goal) = goal {
            self.goal = text::required("goal", goal, text::LONG)?;
            for criterion in self.criteria.iter_mut().filter(|old| old.from_goal && old.text != self.goal) {
                *criterion = Criterion::of_goal(&self.goal);
            }
        }
        if let Some(texts) = criteria {
            let (mut kept, free): (Vec<_>, Vec<_>) = self.criteria.drain(..).partition(|old| old.check.is_some());
            check_count(kept.len() + texts.len())?;
            for words in texts {
                let from_goal = words.trim() == self.goal;
                let words = text::required("criterion", words, if from_goal { text::LONG } else { text::SHORT })?;
                if kept.iter().all(|criterion| criterion.text != words) {
                    let unchanged = free.iter().find(|old| old.text == words).cloned();
                    kept.push(Criterion { from_goal, ..unchanged.unwrap_or_else(|| Criterion::new(words)) });
                }
            }
            self.criteria = if kept.is_empty() { vec![Criterion::of_goal(&self.goal)] } else { kept };
        }
        self.revision += 1;
        Ok(())
    }

    pub(crate) fn attach(&mut self, attachments: &[Attachment]) -> Result<(), Refusal> {
        for new in attachments {
            Attachment::check_size(&new.name, new.bytes)?;
            if self.attachments.iter().any(|known| known.id == new.id) {
                continue;
            }
            let bytes = self.attachments.iter().map(|known| known.bytes).sum::<u64>() + new.bytes;
            if self.attachments.len() == Attachment::MAX_COUNT || bytes > Attachment::MAX_TOTAL_BYTES {
                return Err(Refusal::NoRoomForAttachment { name: new.name.clone() });
            }
            self.attachments.push(new.clone());
        }
        Ok(())
    }
}
