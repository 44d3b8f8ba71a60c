//! The replay guard: which failed calls may not be made again as they are.

use std::collections::VecDeque;

use crate::progress::{Observation, REMEMBERED};
use crate::{Replay, ToolErrorKind};

const SAME_FAILURES: u32 = 3;

const UNCERTAIN: &str = "Not run: this very call was interrupted before, and its effect is unknown. First look at \
    what it did, with a read or another command.";
const EXITED: &str = "Not run: this very command has failed, and nothing was changed since. Mend the cause or change \
    the command. What it did before it failed was not undone.";
const REPEATED: &str = "Not run: this very call has failed three times in the same way. Change it, or mend the cause.";

#[derive(Default)]
pub(crate) struct Guard {
    failures: VecDeque<Failure>,
}

struct Failure {
    call: u64,
    result: u64,
    fault: ToolErrorKind,
    times: u32,
}

impl Guard {
    pub fn objection(&self, call: u64) -> Option<&'static str> {
        let failure = self.failures.iter().find(|failure| failure.call == call)?;
        match failure.fault {
            ToolErrorKind::Uncertain => Some(UNCERTAIN),
            ToolErrorKind::Exited => Some(EXITED),
            ToolErrorKind::Absent | ToolErrorKind::Refused => (failure.times >= SAME_FAILURES).then_some(REPEATED),
        }
    }

    pub fn note(&mut self, Observation { call, result, replay, fault }: Observation, inspects: bool) {
        let before = self.failures.iter().position(|failure| failure.call == call);
        let before = before.and_then(|place| self.failures.remove(place));
        if let Some(fault) = fault {
            let times = before.filter(|before| before.result == result).map_or(0, |before| before.times) + 1;
            if self.failures.len() == REMEMBERED {
                self.failures.pop_front();
            }
            self.failures.push_back(Failure { call, result, fault, times });
        }
        // A command that ends may have looked, whatever its exit code. A write tells nothing about an unknown effect.
        if inspects && matches!(fault, None | Some(ToolErrorKind::Absent | ToolErrorKind::Exited)) {
            self.failures.retain(|failure| failure.fault != ToolErrorKind::Uncertain);
        }
        match (fault, replay) {
            (Some(_), _) => {}
            // A tool may refuse to change a file until it has been read.
            (None, Replay::Safe) => self.failures.retain(|failure| failure.fault != ToolErrorKind::Refused),
            (None, Replay::Witnessed | Replay::Unknown) => self.note_change(),
        }
    }

    /// Something was mended or said, so what failed for certain is worth another try.
    pub fn note_change(&mut self) {
        self.failures.retain(|failure| failure.fault == ToolErrorKind::Uncertain);
    }
}
