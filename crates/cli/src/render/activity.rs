//! What one Action is doing at this moment.

use std::collections::BTreeMap;
use std::time::Instant;

use api::{Counters, SubAgent, SubAgentState, ToolCall};

use super::words::{self, counted};
use crate::page::{Page, Span, accent, bad, dim, plain};

/// The tool whose subject is a question, which the result gives.
const ASKING: &str = "AskUser";

#[derive(Default)]
pub struct Activity {
    /// How many of the Action's Runs have had their end told.
    pub runs_told: usize,
    /// Those of the latest reply that have not begun.
    pub calls: Vec<ToolCall>,
    /// Those that have begun, and when.
    pub begun: Vec<(ToolCall, Instant)>,
    pub is_writing: bool,
    pub counters: Option<Counters>,
    pub team: BTreeMap<u32, SubAgentState>,
}

impl Activity {
    pub fn begin(&mut self, id: &str, page: &mut Page) {
        for call in self.calls.extract_if(.., |call| call.id == id) {
            if call.name == ASKING {
                page.keep([], [accent(&call.name)]);
            } else {
                page.cut([accent(&call.name), plain(" ")], [plain(&call.subject)]);
            }
            self.begun.push((call, Instant::now()));
        }
    }

    /// A line when a sub-agent begins or ends, and none for its steps.
    pub fn meet(&mut self, member: &SubAgent) -> Page {
        let mut page = Page::default();
        if self.team.insert(member.number, member.state) != Some(member.state) {
            let news = match member.state {
                SubAgentState::Working => plain(format!("works on: {}", member.task)),
                SubAgentState::Idle => dim("has replied"),
                SubAgentState::Failed => bad("failed"),
                SubAgentState::Closed => dim("is closed"),
            };
            page.cut([accent(format!("Sub-agent {} ", member.number))], [news]);
        }
        page
    }

    pub fn tally(&self) -> Option<Span> {
        let working = self.team.values().filter(|state| **state == SubAgentState::Working).count() as u64;
        let Counters { executed, failed, repeated, .. } = self.counters?;
        let parts = [
            (executed, counted(executed, "call")),
            (failed, format!("{failed} failed")),
            (repeated, format!("{repeated} repeated")),
            (working, counted(working, "sub-agent")),
        ];
        let parts = Vec::from_iter(parts.into_iter().filter(|(count, _)| *count > 0).map(|(_, words)| words));
        (!parts.is_empty()).then(|| dim(format!("{}  ", parts.join(", "))))
    }

    pub fn now(&self) -> Vec<Span> {
        match self.begun.first() {
            Some((call, since)) => {
                vec![accent(&call.name), dim(format!(" {} ", words::stopwatch(since.elapsed()))), plain(&call.subject)]
            }
            None => vec![dim(if self.is_writing { "is writing" } else { "is thinking" })],
        }
    }
}
