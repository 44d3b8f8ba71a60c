//! Making room, with no model: deciding on a compaction, and carrying one out.

use std::collections::HashMap;

use llm::{Block, Call, Reply, ToolResult};
use serde_json::Value;

use super::shown::way_back;
use super::{HISTORY_SEARCH, MOST_IMAGES, Window};
use crate::conversation::{Part, Step};
use crate::text::clip;
use crate::{Ceiling, Compaction, Conversation, subject};

/// A result or an argument up to this long is cheaper to keep than to stub.
const SHORT_BYTES: usize = 400;
const STUB_BYTES: usize = 120;
const TEXT_BYTES: usize = 1000;
const DROPPED_CALLS: usize = 60;
pub(super) const GAP: &str = "Earlier steps were taken out to make room. What they did stands.";

impl Window<'_> {
    /// The compaction that the next request needs, if any.
    pub fn relieve(&self, conversation: &Conversation) -> Option<Compaction> {
        let tokens = self.size(conversation).tokens;
        let planned = (tokens > self.capacity(conversation)).then(|| self.plan(conversation, None, tokens)).flatten();
        let mut images = conversation.steps().rev().map(|step| step.images().count());
        let (newest, older) = (images.next().unwrap_or(0), images.sum::<usize>());
        // Any compaction takes out the older images.
        planned.or((older > 0 && newest + older > MOST_IMAGES).then(Compaction::default))
    }

    /// After the provider found the request too long. `None` if nothing more can go.
    pub fn shrink(&self, conversation: &Conversation) -> Option<Compaction> {
        let tokens = self.size(conversation).tokens;
        let kept = self.kept(conversation);
        let prompt_tokens = kept + tokens.saturating_sub(kept) / 2;
        let ceiling = Ceiling { context_window: self.limits.context_window, prompt_tokens };
        self.plan(conversation, Some(ceiling), tokens)
    }

    /// When shrinking did not help, a person will mend the server, and the history must be free to grow again.
    pub fn lift_ceiling(&self, conversation: &Conversation) -> Option<Compaction> {
        let prompt_tokens = self.capacity(&Conversation::default());
        let ceiling = Some(Ceiling { context_window: self.limits.context_window, prompt_tokens });
        (self.capacity(conversation) < prompt_tokens).then_some(Compaction { ceiling, ..Compaction::default() })
    }

    /// Takes out what the provider wanted back, if there is any.
    pub fn unseal(&self, conversation: &Conversation) -> Option<Compaction> {
        let is_sealed = |step: &Step| step.reply.origin == self.model && step.reply.is_sealed();
        conversation.steps().any(is_sealed).then_some(Compaction { unsealed: true, ..Compaction::default() })
    }

    /// Each compaction costs the provider's cache, so it frees half of the room at once: the newest steps stay whole in
    /// a third of it, and older ones as stubs in a sixth. `None` if the request would be no smaller than `tokens`.
    fn plan(&self, conversation: &Conversation, ceiling: Option<Ceiling>, tokens: u64) -> Option<Compaction> {
        let mut trial = conversation.clone();
        let (steps, searchable) = (trial.steps().count(), self.searchable);
        compact(&mut trial, Compaction { ceiling, ..Compaction::default() });
        let free = self.capacity(&trial).saturating_sub(self.kept(&trial));
        let whole = self.step_tokens(&trial);
        compact(&mut trial, Compaction { stubbed: steps, abridged: steps, searchable, ..Compaction::default() });
        let stubs = self.step_tokens(&trial);

        // The model has not seen the last results yet, so they always stay.
        let mut used = *whole.last()?;
        let last_is_too_large = used > free / 4 * 3;
        let mut keep_from = |mut first: usize, sizes: &[u64], limit: u64| {
            while first > 0 && used + sizes[first - 1] <= limit {
                first -= 1;
                used += sizes[first];
            }
            first
        };
        let first_whole = keep_from(steps - 1, &whole, free / 3);
        let dropped = keep_from(first_whole, &stubs, free / 2);
        let stubbed = first_whole - dropped;
        let abridged = stubbed + usize::from(last_is_too_large);
        let compaction = Compaction { dropped, stubbed, abridged, unsealed: false, searchable, ceiling };

        let mut after = conversation.clone();
        compact(&mut after, compaction);
        (self.size(&after).tokens < tokens).then_some(compaction)
    }

    fn step_tokens(&self, conversation: &Conversation) -> Vec<u64> {
        let shown = conversation.parts.iter().zip(self.lay_out(conversation, &HashMap::new()));
        shown.filter_map(|(part, shown)| part.step().map(|_| shown.size.tokens)).collect()
    }
}

pub(crate) fn compact(conversation: &mut Conversation, compaction: Compaction) {
    let (pins, all_steps) = (latest_pins(conversation), conversation.steps().count());
    let is_pinned = |call: &Call| pins.get(&call.name) == Some(&call.id);
    let Conversation { parts, dropped, pinned, ceiling, points_to_history, .. } = conversation;
    *points_to_history |= compaction.searchable;
    pinned.retain(|tool, _| !pins.contains_key(tool));
    *ceiling = compaction.ceiling.or(*ceiling);
    let mut steps = 0;
    for part in parts.iter_mut() {
        match part {
            Part::Step(step) if steps < compaction.dropped => {
                steps += 1;
                dropped.extend(step.reply.calls().zip(&step.results).map(|(call, result)| {
                    format!("{} {}{}", call.name, subject(call), if result.is_error { " (failed)" } else { "" })
                }));
                let kept = step.reply.calls().zip(&step.results).filter(|(call, _)| is_pinned(call));
                pinned.extend(kept.map(|(call, result)| (call.name.clone(), result.text.clone())));
                *part = Part::Gap;
            }
            Part::Nudge(_) if steps < compaction.dropped => *part = Part::Gap,
            Part::Step(step) => {
                let place = steps - compaction.dropped;
                steps += 1;
                if steps < all_steps {
                    take_out_images(step);
                }
                if place < compaction.stubbed {
                    let results = step.reply.calls().zip(&mut step.results).filter(|(call, _)| !is_pinned(call));
                    results.for_each(|(_, result)| stub(result, compaction.searchable));
                }
                if place < compaction.abridged {
                    abridge(&mut step.reply);
                }
                if compaction.unsealed || step.reply.is_bound_to_history() {
                    step.reply.unseal();
                }
                // It counted a prompt that is no more.
                step.reply.usage = None;
            }
            Part::Said { .. } | Part::Nudge(_) | Part::Gap => {}
        }
    }
    parts.dedup_by(|next, before| matches!((next, before), (Part::Gap, Part::Gap)));
    dropped.drain(..dropped.len().saturating_sub(DROPPED_CALLS));
}

/// The newest gap lists the latest dropped calls in a sixteenth of the `free` bytes, and carries what was pinned.
pub(super) fn last_gap(Conversation { dropped, pinned, points_to_history, .. }: &Conversation, free: usize) -> String {
    let mut bytes = free / 16;
    let fits = |line: &&String| bytes.checked_sub(line.len() + 1).map(|left| bytes = left).is_some();
    let mut lines: Vec<_> = dropped.iter().rev().take_while(fits).map(String::as_str).collect();
    lines.reverse();
    let mut text = if *points_to_history { format!("{GAP} {HISTORY_SEARCH} finds them.") } else { GAP.into() };
    if !lines.is_empty() {
        text += &format!(" The last of them:\n{}", lines.join("\n"));
    }
    for (tool, result) in pinned {
        text += &format!("\n\nYour latest {tool} among them:\n{}", clip(result, free / 8, "They went to make room."));
    }
    format!("[{text}]")
}

/// By tool, the call that gave its latest pinned result.
fn latest_pins(conversation: &Conversation) -> HashMap<String, String> {
    let calls = conversation.steps().flat_map(|step| step.reply.calls().zip(&step.extras));
    calls.filter(|(_, extras)| extras.pinned).map(|(call, _)| (call.name.clone(), call.id.clone())).collect()
}

fn take_out_images(step: &mut Step) {
    for (result, extras) in step.results.iter_mut().zip(&mut step.extras) {
        if !std::mem::take(&mut extras.images).is_empty() {
            result.text += "\n[The image was taken out to make room.]";
        }
    }
}

/// A stub is short itself, so that a second compaction leaves it alone.
fn stub(result: &mut ToolResult, searchable: bool) {
    if result.text.len() > SHORT_BYTES {
        result.text = clip(&result.text, STUB_BYTES, &way_back(&result.call_id, searchable)).into();
    }
}

fn abridge(reply: &mut Reply) {
    for block in &mut reply.blocks {
        match block {
            Block::Text { text, .. } if text.len() > TEXT_BYTES + SHORT_BYTES => {
                *text = clip(text, TEXT_BYTES, "They went to make room.").into();
            }
            Block::Call(call) if call.arguments.len() > SHORT_BYTES => {
                let mut arguments = Value::Object(serde_json::from_str(&call.arguments).unwrap_or_default());
                abridge_value(&mut arguments);
                call.arguments = arguments.to_string();
            }
            _ => {}
        }
    }
}

fn abridge_value(value: &mut Value) {
    match value {
        Value::String(text) if text.len() > SHORT_BYTES => {
            *text = clip(text, STUB_BYTES, "The call was made in full.").into();
        }
        Value::Array(values) => values.iter_mut().for_each(abridge_value),
        Value::Object(fields) => fields.values_mut().for_each(abridge_value),
        _ => {}
    }
}
