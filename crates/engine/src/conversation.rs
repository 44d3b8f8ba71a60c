//! What the journal amounts to: the same entries always give the same conversation.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use llm::{Block, Call, Reply, Stop, ToolResult};

use crate::text::fingerprint;
use crate::{Attached, Ceiling, Entry, Extras, HISTORY_SEARCH, Replay, Voice, window};

const CUT_SHORT: &str = "Error: Work Center went down during this call, so its effect is unknown. Check before you \
    repeat it.";
const NEVER_BEGUN: &str = "Error: Not run: Work Center went down first.";

/// It holds only what compaction has left, so its size follows the model's window and not the journal's length.
#[derive(Debug, Clone, Default)]
pub struct Conversation {
    pub(crate) parts: Vec<Part>,
    /// A line for each of the latest calls that compaction dropped.
    pub(crate) dropped: VecDeque<String>,
    /// By tool, the latest pinned result, if compaction dropped its step.
    pub(crate) pinned: BTreeMap<String, String>,
    pub(crate) ceiling: Option<Ceiling>,
    /// A compaction has pointed the model to [`HISTORY_SEARCH`].
    pub(crate) points_to_history: bool,
    pub(crate) warned_of_cut: bool,
    frame: Option<String>,
    call_ids: HashSet<u64>,
}

#[derive(Debug, Clone)]
pub(crate) enum Part {
    Said {
        from: Voice,
        text: String,
        media: Vec<Attached>,
    },
    Nudge(String),
    Step(Step),
    /// Where dropped steps were.
    Gap,
}

/// A reply, and what came of its calls. They stay and go together, which keeps calls paired.
#[derive(Debug, Clone)]
pub(crate) struct Step {
    pub reply: Reply,
    /// In the order of the calls.
    pub results: Vec<ToolResult>,
    /// One for each result.
    pub extras: Vec<Extras>,
    /// By call id, for the calls that began and have no result.
    pub begun: HashMap<String, Begun>,
    pub conclusion: Option<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Begun {
    pub replay: Replay,
    pub witness: Option<String>,
}

impl Conversation {
    pub fn replay(entries: impl IntoIterator<Item = Entry>) -> Self {
        let mut conversation = Self::default();
        entries.into_iter().for_each(|entry| conversation.push(entry));
        conversation
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub fn push(&mut self, entry: Entry) {
        match entry {
            Entry::User { from, text, media } => self.parts.push(Part::Said { from, text, media }),
            Entry::Nudge { text } => self.parts.push(Part::Nudge(text)),
            Entry::Reply { reply, .. } => {
                self.call_ids.extend(reply.calls().map(|call| fingerprint(&call.id)));
                let step =
                    Step { reply, results: Vec::new(), extras: Vec::new(), begun: HashMap::new(), conclusion: None };
                self.parts.push(Part::Step(step));
            }
            Entry::Intent { call_id, replay, witness, .. } => {
                self.change_step(|step| drop(step.begun.insert(call_id, Begun { replay, witness })));
            }
            Entry::Result { result, extras, .. } => self.change_step(|step| step.answer(result, extras)),
            Entry::Conclusion { call_id } => self.change_step(|step| step.conclusion = Some(call_id)),
            Entry::Compaction(compaction) => window::compact(self, compaction),
            Entry::PromptCut => self.warned_of_cut = true,
            Entry::Frame { digest } => self.frame = Some(digest),
        }
    }

    /// The digest of the latest [`Entry::Frame`].
    pub fn frame(&self) -> Option<&str> {
        self.frame.as_deref()
    }

    /// Results for the calls that a crash left open, for a turn that is not to go on with them.
    pub fn abandon_calls(&self) -> Vec<Entry> {
        let Some(step) = self.steps().next_back() else { return Vec::new() };
        let answer = |call: &Call| {
            let text = if step.begun.contains_key(&call.id) { CUT_SHORT } else { NEVER_BEGUN };
            let result = ToolResult { call_id: call.id.clone(), text: text.into(), is_error: true };
            Entry::Result { result, millis: 0, extras: Extras::default() }
        };
        step.unanswered().map(answer).collect()
    }

    pub(crate) fn steps(&self) -> impl DoubleEndedIterator<Item = &Step> {
        self.parts.iter().filter_map(Part::step)
    }

    /// The images and PDFs of messages and results.
    pub(crate) fn attached(&self) -> impl Iterator<Item = &Attached> {
        let said =
            self.parts.iter().filter_map(|part| if let Part::Said { media, .. } = part { Some(media) } else { None });
        said.flatten().chain(self.steps().flat_map(Step::images))
    }

    /// The deferred tools that compaction and the steps have loaded, oldest first.
    pub(crate) fn loaded(&self) -> Vec<&str> {
        let mut known = HashSet::new();
        let loads = self.steps().flat_map(|step| &step.extras).flat_map(|extras| &extras.loads);
        let history = self.points_to_history.then_some(HISTORY_SEARCH);
        history.into_iter().chain(loads.map(String::as_str)).filter(|name| known.insert(*name)).collect()
    }

    /// The last step, if nothing was said after it.
    pub(crate) fn last_word(&self) -> Option<&Step> {
        self.parts.last()?.step()
    }

    /// The text of the last step, after that of the replies which were cut off and which it continues.
    pub(crate) fn last_text(&self) -> String {
        let mut steps = self.parts.iter().rev().filter(|part| !matches!(part, Part::Nudge(_))).map_while(Part::step);
        let last = steps.next();
        let continued = steps.take_while(|step| step.reply.stop == Stop::CutOff && step.results.is_empty());
        let mut pieces: Vec<_> = last.into_iter().chain(continued).map(|step| step.reply.text()).collect();
        pieces.reverse();
        pieces.concat()
    }

    /// Gives a new id to each call that has none or repeats one, which providers refuse.
    pub(crate) fn make_ids_unique(&self, reply: &mut Reply) {
        let mut in_reply = HashSet::new();
        let mut number = self.call_ids.len();
        for block in &mut reply.blocks {
            let Block::Call(Call { id, .. }) = block else { continue };
            while id.is_empty() || self.call_ids.contains(&fingerprint(&*id)) || !in_reply.insert(id.clone()) {
                number += 1;
                *id = format!("call_n{number}");
            }
        }
    }

    /// A message may have been journalled after the step, which still gets its results first.
    fn change_step(&mut self, change: impl FnOnce(&mut Step)) {
        if let Some(Part::Step(step)) = self.parts.iter_mut().rfind(|part| part.step().is_some()) {
            change(step);
        }
    }
}

impl Part {
    pub fn step(&self) -> Option<&Step> {
        if let Self::Step(step) = self { Some(step) } else { None }
    }
}

impl Step {
    pub fn unanswered(&self) -> impl Iterator<Item = &Call> {
        self.reply.calls().skip(self.results.len())
    }

    pub fn images(&self) -> impl Iterator<Item = &Attached> {
        self.extras.iter().flat_map(|extras| &extras.images)
    }

    /// The call that ended the turn, once it has its result.
    pub fn concluded_by(&self) -> Option<&Call> {
        let id = self.conclusion.as_ref()?;
        self.reply.calls().zip(&self.results).find(|(call, result)| call.id == *id && !result.is_error).map(|it| it.0)
    }

    fn answer(&mut self, result: ToolResult, extras: Extras) {
        if self.unanswered().next().is_some_and(|call| call.id == result.call_id) {
            self.begun.remove(&result.call_id);
            self.results.push(result);
            self.extras.push(extras);
        }
    }
}
