//! The provider's copy of a conversation. It is derived, fits the model's window, and only grows between compactions.

mod compaction;
mod size;

use std::collections::HashMap;

use llm::{Media, Message, Model, ToolResult, ToolSpec};

pub(crate) use self::compaction::compact;
use self::size::BYTES_PER_TOKEN;
pub(crate) use self::size::Size;
use crate::conversation::{Part, Step};
use crate::text::clip;
use crate::{Attached, Conversation, Voice};

/// A result keeps this much however full the window is.
const LEAST_RESULT_BYTES: usize = 200;
const TOO_LONG: &str = "The result is too long for your context. Ask for a smaller part to see them.";

pub(crate) struct Window<'a> {
    model: &'a dyn Model,
    /// The system prompt and the tools.
    fixed: Size,
}

impl<'a> Window<'a> {
    pub fn new(model: &'a dyn Model, system: &str, tools: &[ToolSpec]) -> Self {
        Self { model, fixed: Size::of_text(system) + tools.iter().map(Size::of_tool).sum() }
    }

    pub fn view(&self, conversation: &Conversation, media: &HashMap<String, Media>) -> (Vec<Message>, Size) {
        let shown = self.lay_out(conversation, media);
        let size = self.total(conversation, &shown);
        (shown.into_iter().flat_map(|part| part.messages).collect(), size)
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
        let limits = self.model.limits();
        let ceiling = conversation.ceiling.filter(|ceiling| ceiling.context_window == limits.context_window);
        ceiling.map_or(limits.context_window.saturating_sub(limits.max_output), |ceiling| ceiling.prompt_tokens)
    }

    /// Nothing that is appended changes how an earlier part is shown, which keeps a provider's cache valid.
    fn lay_out(&self, conversation: &Conversation, media: &HashMap<String, Media>) -> Vec<Shown> {
        let mut free = self.capacity(conversation).saturating_sub(self.fixed.tokens);
        let last_gap = conversation.parts.iter().rposition(|part| matches!(part, Part::Gap));
        let show = |(place, part): (usize, &Part)| match part {
            Part::Said { from, text, media: attached } => {
                let size = Size::of_said(text, attached);
                free = free.saturating_sub(size.tokens);
                Shown { messages: vec![said(*from, text, attached, media)], size }
            }
            Part::Nudge(text) => Shown::note(text.clone()),
            Part::Gap => {
                let listed = if last_gap == Some(place) { bytes(free / 16) } else { 0 };
                Shown::note(compaction::gap(&conversation.dropped, listed))
            }
            Part::Step(step) => Shown::step(step, bytes(free)),
        };
        conversation.parts.iter().enumerate().map(show).collect()
    }

    /// Where the provider counted more for the last request than was estimated, its count wins.
    fn total(&self, conversation: &Conversation, shown: &[Shown]) -> Size {
        let sum = |parts: &[Shown]| parts.iter().map(|part| part.size).sum::<Size>();
        let estimate = self.fixed + sum(shown);
        let counted = conversation.parts.iter().enumerate().rev().find_map(|(place, part)| {
            let reply = &part.step()?.reply;
            let usage = reply.usage.filter(|_| reply.origin == self.model.name())?;
            Some(usage.prompt().saturating_add(sum(&shown[place..]).tokens))
        });
        Size { tokens: estimate.tokens.max(counted.unwrap_or(0)), ..estimate }
    }
}

/// One part of the conversation as the model gets it.
struct Shown {
    messages: Vec<Message>,
    size: Size,
}

impl Shown {
    fn note(text: String) -> Self {
        Self { size: Size::of_text(&text), messages: vec![Message::user(text)] }
    }

    /// Of the `free` bytes, one result gets at most a third, and all together half.
    fn step(step: &Step, free: usize) -> Self {
        let share = fair_share(step.results.iter().map(|result| result.text.len()).collect(), free / 2);
        let cap = share.min(free / 3).max(LEAST_RESULT_BYTES);
        let capped = |ToolResult { call_id, text, is_error }: &ToolResult| ToolResult {
            call_id: call_id.clone(),
            text: clip(text, cap, TOO_LONG).into(),
            is_error: *is_error,
        };
        let results: Vec<_> = step.results.iter().map(capped).collect();
        let size = Size::of_reply(&step.reply) + results.iter().map(|result| Size::of_text(&result.text)).sum();
        let results = (!results.is_empty()).then_some(Message::Results(results));
        Self { messages: std::iter::once(Message::Assistant(step.reply.clone())).chain(results).collect(), size }
    }
}

/// The largest cap under which `lengths` add up to no more than `total`. What short ones leave goes to the long ones.
fn fair_share(mut lengths: Vec<usize>, mut total: usize) -> usize {
    lengths.sort_unstable();
    for (place, length) in lengths.iter().enumerate() {
        let share = total / (lengths.len() - place);
        if *length > share {
            return share;
        }
        total -= length;
    }
    usize::MAX
}

fn bytes(tokens: u64) -> usize {
    usize::try_from(tokens.saturating_mul(BYTES_PER_TOKEN)).unwrap_or(usize::MAX)
}

fn said(from: Voice, text: &str, attached: &[Attached], media: &HashMap<String, Media>) -> Message {
    let mut text = match from {
        Voice::Brief | Voice::Agent => text.to_owned(),
        Voice::User => format!("The user writes:\n{text}"),
        Voice::Coordinator => format!("The Coordinator writes:\n{text}"),
    };
    for missing in attached.iter().filter(|attached| !media.contains_key(&attached.id)) {
        text += &format!("\n[The attachment {:?} could not be read.]", missing.name);
    }
    Message::User { text, media: attached.iter().filter_map(|attached| media.get(&attached.id).cloned()).collect() }
}
