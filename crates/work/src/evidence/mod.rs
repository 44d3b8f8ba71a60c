//! What the Agent has seen of each criterion.

mod progress;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::progress::{
    Basis, CriterionState, DeliveryGap, Flag, Progress, Standing, completed_runs, delivery_gaps, gaps_in_the_work,
    had_nothing_to_do, progress,
};
use crate::changes::Paths;
use crate::{Criterion, Time, text};

/// In bytes, of the output that is kept of a check.
const KEPT_OUTPUT: usize = 6_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Evidence {
    pub ground: Ground,
    /// The Run that claimed the criterion. `None` if no Run did, and the Agent ran the check by itself.
    pub source: Option<Source>,
    pub at: Time,
    pub epoch: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Source {
    pub action: u32,
    pub run: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Ground {
    Check(Check),
    Judgement(Judgement),
}

/// A command, as the Agent saw it run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Check {
    pub command: String,
    pub ending: CheckEnding,
    pub output: String,
    pub millis: u64,
    pub scene: Scene,
}

/// The files that a check ran on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Scene {
    /// `None` where the workspace cannot be checkpointed.
    pub checkpoint: Option<String>,
    /// What changed while it ran.
    pub wrote: Paths,
    /// Tests and test settings that are not as they were when the item began. A new test is not among them.
    pub tests: Paths,
    /// All of those are tests that have only gained lines. That is how good work looks, but a line can also end a test early.
    #[serde(default)]
    pub grown: bool,
    /// The files that the command names.
    pub named: Vec<Cited>,
    /// Those of them that are not as they were when the item began.
    pub altered: Paths,
}

impl Scene {
    /// A test that has only gained lines is flagged as that, and not again because the command names it.
    fn is_check_altered(&self) -> bool {
        let has_grown = |path: &String| self.grown && self.tests.named.contains(path);
        !self.altered.is_whole() || !self.altered.named.iter().all(has_grown)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum CheckEnding {
    Exited { code: i32 },
    Signalled { signal: i32 },
    TimedOut,
    NotStarted,
}

impl Check {
    pub fn new(command: &str, ending: CheckEnding, output: &str, millis: u64) -> Self {
        Self {
            command: command.into(),
            ending,
            output: text::clip(output, KEPT_OUTPUT).into(),
            millis,
            scene: Scene::default(),
        }
    }

    pub fn passed(&self) -> bool {
        self.ending == CheckEnding::Exited { code: 0 }
    }
}

impl std::fmt::Display for CheckEnding {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exited { code } => write!(formatter, "exited with {code}"),
            Self::Signalled { signal } => write!(formatter, "was ended by signal {signal}"),
            Self::TimedOut => write!(formatter, "ran out of time"),
            Self::NotStarted => write!(formatter, "could not be started"),
        }
    }
}

/// An executor's word, where no command decides.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Judgement {
    pub met: bool,
    pub note: String,
    pub files: Vec<Cited>,
    /// Those of `files` that are no longer as they were.
    pub changed: Vec<String>,
    /// The files that were judged. `None` where the workspace cannot be checkpointed.
    pub checkpoint: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Cited {
    /// From the workspace.
    pub path: String,
    pub digest: String,
}

/// What was seen of one criterion.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Finding {
    pub criterion: u32,
    pub ground: Ground,
}

impl Criterion {
    /// The command that decides it. The user's always wins, and words cannot pass where a proposed one decides.
    pub fn command<'a>(&'a self, proposed: Option<&'a str>) -> Option<&'a str> {
        let earlier = match &self.evidence {
            Some(Evidence { ground: Ground::Check(check), .. }) => Some(check.command.as_str()),
            _ => None,
        };
        self.given().or(proposed.filter(|command| !command.trim().is_empty())).or(earlier)
    }

    /// Whether this is of the kind that decides it.
    pub(crate) fn admits(&self, ground: &Ground) -> bool {
        match ground {
            Ground::Check(check) => self.command(Some(&check.command)) == Some(&check.command),
            Ground::Judgement(judgement) => self.command(None).is_none() || !judgement.met && self.can_be_disputed(),
        }
    }

    /// A command that a model chose may pass and prove nothing, so a Run that finds the criterion unmet is heard.
    fn can_be_disputed(&self) -> bool {
        let passed = matches!(&self.evidence, Some(Evidence { ground: Ground::Check(check), .. }) if check.passed());
        passed && self.check.is_none()
    }

    /// Whether this is a second look at what decides it now: the same command, or the files of the same judgement.
    pub(crate) fn is_revisited_by(&self, ground: &Ground) -> bool {
        match (ground, self.evidence.as_ref().map(|evidence| &evidence.ground)) {
            (Ground::Check(check), _) => self.command(None) == Some(&check.command),
            (Ground::Judgement(new), Some(Ground::Judgement(old))) => {
                (new.met, &new.note, &new.files) == (old.met, &old.note, &old.files)
            }
            (Ground::Judgement(_), _) => false,
        }
    }

    /// Whether the Agent saw this command fail, on other files than those that it now passes on.
    fn has_failed_before(&self, check: &Check) -> bool {
        let is_elsewhere = |tree: &Option<String>| tree.is_none() || *tree != check.scene.checkpoint;
        self.failure.as_ref().is_some_and(|(command, tree)| *command == check.command && is_elsewhere(tree))
    }

    pub(crate) fn note_failure(&mut self, check: &Check) {
        if !check.passed() && check.ending != CheckEnding::NotStarted && !self.has_failed_before(check) {
            self.failure = Some((check.command.clone(), check.scene.checkpoint.clone()));
        }
    }

    /// A judgement lapses as soon as one of its files is seen with other content.
    pub(crate) fn compare_files(&mut self, seen: &[Cited]) {
        let Some(Evidence { ground: Ground::Judgement(judgement), .. }) = &mut self.evidence else { return };
        for file in &judgement.files {
            let differs = seen.iter().any(|now| now.path == file.path && now.digest != file.digest);
            if differs && !judgement.changed.contains(&file.path) {
                judgement.changed.push(file.path.clone());
            }
        }
    }
}
