//! The provider's copy of a conversation. It is derived, fits the model's window, and only grows between compactions.

mod compaction;
mod shown;
mod size;

use std::collections::HashMap;

use llm::{Call, Limits, Media, Message, ToolSpec};

pub(crate) use self::compaction::compact;
use self::shown::Shown;
use self::size::BYTES_PER_TOKEN;
pub(crate) use self::size::Size;
use crate::Conversation;
use crate::conversation::Part;

/// The tool that gives back a whole result by its `call_id`. If a turn has it, stubs point to it.
pub const HISTORY_SEARCH: &str = "HistorySearch";
/// Of results, in one request. Providers limit a request's bytes as well as its tokens.
const MOST_IMAGES: usize = 12;

/// How long a tool should make one page of a read. A result of this size is shown whole as long as the system prompt,
/// the tools and the messages take under half of the prompt.
pub fn page_bytes(limits: Limits) -> usize {
    /// Holds the longest line that a read gives.
    const LEAST: usize = 2500;
    (bytes(limits.context_window.saturating_sub(limits.max_output)) / 6).max(LEAST)
}

pub(crate) struct Window<'a> {
    model: &'a str,
    limits: Limits,
    /// The system prompt and the tools.
    fixed: Size,
    searchable: bool,
}

impl<'a> Window<'a> {
    pub fn new((model, limits): (&'a str, Limits), system: &str, tools: &[ToolSpec], searchable: bool) -> Self {
        Self { model, limits, fixed: Size::of_text(system) + tools.iter().map(Size::of_tool).sum(), searchable }
    }

    pub fn view(&self, conversation: &Conversation, media: &HashMap<String, Media>) -> (Vec<Message>, Size) {
        let shown = self.lay_out(conversation, media);
        let size = self.total(conversation, &shown);
        (shown.into_iter().flat_map(|part| part.messages).collect(), size)
    }

    /// The calls of the last step whose results are not shown whole.
    pub fn clipped<'c>(&self, conversation: &'c Conversation) -> Vec<&'c Call> {
        let mut shown = conversation.parts.iter().zip(self.lay_out(conversation, &HashMap::new())).rev();
        let Some((step, cap)) = shown.find_map(|(part, shown)| Some((part.step()?, shown.cap))) else {
            return Vec::new();
        };
        step.reply
            .calls()
            .zip(&step.results)
            .filter(|(_, result)| result.text.len() > cap)
            .map(|(call, _)| call)
            .collect()
    }

    /// Whether what is never compacted leaves less than a tenth of the configured window.
    pub fn is_crowded(&self, conversation: &Conversation) -> bool {
        self.kept(conversation) > self.capacity(&Conversation::default()) / 10 * 9
    }

    /// The tokens that no compaction frees.
    fn kept(&self, conversation: &Conversation) -> u64 {
        let said = conversation.parts.iter().map(|part| match part {
            Part::Said { text, media, .. } => Size::of_said(text, media),
            _ => Size::default(),
        });
        (self.fixed + said.sum()).tokens
    }

    fn size(&self, conversation: &Conversation) -> Size {
        self.view(conversation, &HashMap::new()).1
    }

    /// The most tokens that a prompt may have.
    fn capacity(&self, conversation: &Conversation) -> u64 {
        let limits = self.limits;
        let ceiling = conversation.ceiling.filter(|ceiling| ceiling.context_window == limits.context_window);
        ceiling.map_or(limits.context_window.saturating_sub(limits.max_output), |ceiling| ceiling.prompt_tokens)
    }

    /// Nothing that is appended changes how an earlier part is shown, which keeps a provider's cache valid.
    fn lay_out(&self, conversation: &Conversation, media: &HashMap<String, Media>) -> Vec<Shown> {
        let mut free = self.capacity(conversation).saturating_sub(self.fixed.tokens);
        let last_gap = conversation.parts.iter().rposition(|part| matches!(part, Part::Gap));
        let show = |(place, part): (usize, &Part)| match part {
            Part::Said { from, text, media: attached } => {
                let shown = Shown::said(*from, text, attached, media);
                free = free.saturating_sub(shown.size.tokens);
                shown
            }
            Part::Nudge(text) => Shown::note(text.clone()),
            Part::Gap if last_gap == Some(place) => Shown::note(compaction::last_gap(conversation, bytes(free))),
            Part::Gap => Shown::note(format!("[{}]", compaction::GAP)),
            Part::Step(step) => Shown::step(step, bytes(free), media, self.searchable),
        };
        conversation.parts.iter().enumerate().map(show).collect()
    }

    /// Where the provider counted more for the last request than was estimated, its count wins.
    fn total(&self, conversation: &Conversation, shown: &[Shown]) -> Size {
        let sum = |parts: &[Shown]| parts.iter().map(|part| part.size).sum::<Size>();
        let estimate = self.fixed + sum(shown);
        let counted = conversation.parts.iter().enumerate().rev().find_map(|(place, part)| {
            let reply = &part.step()?.reply;
            let usage = reply.usage.filter(|_| reply.origin == self.model)?;
            Some(usage.prompt().saturating_add(sum(&shown[place..]).tokens))
        });
        Size { tokens: estimate.tokens.max(counted.unwrap_or(0)), ..estimate }
    }
}

fn bytes(tokens: u64) -> usize {
    usize::try_from(tokens.saturating_mul(BYTES_PER_TOKEN)).unwrap_or(usize::MAX)
}
