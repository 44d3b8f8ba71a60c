//! The progress observer: whether a call's result was news.

use std::collections::VecDeque;

use llm::Call;
use serde_json::Value;

use crate::text::fingerprint;
use crate::{Replay, ToolErrorKind};

/// How many results are remembered. A loop with a longer period is left to the budget.
pub(crate) const REMEMBERED: usize = 1024;

/// A call that reached its tool, and what came of it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Observation {
    /// The [`identity`] of the call.
    pub call: u64,
    /// The fingerprint of its text.
    pub result: u64,
    pub replay: Replay,
    pub fault: Option<ToolErrorKind>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Finding {
    Evidence,
    Repeat,
    /// A first failure that rules nothing out.
    Setback,
}

/// The same for calls that differ only in spacing or in the order of their arguments.
pub(crate) fn identity(call: &Call) -> u64 {
    let canonical = serde_json::from_str(&call.arguments).map(|mut arguments: Value| {
        arguments.sort_all_objects();
        arguments.to_string()
    });
    fingerprint((&call.name, canonical.as_ref().unwrap_or(&call.arguments)))
}

#[derive(Default)]
pub(crate) struct Observer {
    seen: VecDeque<Observation>,
}

impl Observer {
    pub fn observe(&mut self, new: Observation) -> Finding {
        let earlier = || self.seen.iter().filter(|old| old.call == new.call);
        let is_write = new.replay == Replay::Witnessed && new.fault.is_none();
        // The same write is confirmed in other words the second time, which is no news.
        if earlier().any(|old| old.result == new.result || (is_write && old.fault.is_none())) {
            return Finding::Repeat;
        }
        let finding = match new.fault {
            None | Some(ToolErrorKind::Absent) => Finding::Evidence,
            Some(ToolErrorKind::Exited) if earlier().next().is_some() => Finding::Evidence,
            Some(ToolErrorKind::Exited | ToolErrorKind::Refused | ToolErrorKind::Uncertain) => Finding::Setback,
        };
        if is_write {
            self.seen.retain(|old| old.replay != Replay::Safe);
        }
        if self.seen.len() == REMEMBERED {
            self.seen.pop_front();
        }
        self.seen.push_back(new);
        finding
    }
}
