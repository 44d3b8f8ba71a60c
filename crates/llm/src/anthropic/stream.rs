//! A reply from the events of a Messages stream.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::adapter::{Assembled, Assembler, Flow, OnDelta, arguments_text, text};
use crate::history::seal;
use crate::{Block, Call, Delta, Protocol, Stop, Usage};

#[derive(Default)]
pub(crate) struct Stream {
    drafts: BTreeMap<u64, Draft>,
    stop_reason: String,
    usage: Usage,
    closed: bool,
}

#[derive(Default)]
struct Draft {
    /// The block as it was opened, and its signature once that has come.
    block: Value,
    /// Text, thinking or arguments.
    content: String,
}

impl Assembler for Stream {
    fn event(&mut self, event: Value, on_delta: OnDelta<'_>) -> Flow {
        let index = event["index"].as_u64().unwrap_or(0);
        match text(&event["type"]) {
            "message_start" => self.count(&event["message"]["usage"]),
            "content_block_start" if event["content_block"].is_object() => {
                let mut draft = Draft { block: event["content_block"].clone(), content: String::new() };
                draft.extend(&event["content_block"], on_delta);
                self.drafts.insert(index, draft);
            }
            "content_block_delta" => match self.drafts.get_mut(&index) {
                Some(draft) => draft.extend(&event["delta"], on_delta),
                None => return Flow::Failed(json!("the stream continued a block that it never opened")),
            },
            "message_delta" => {
                self.count(&event["usage"]);
                if let Some(reason) = event["delta"]["stop_reason"].as_str() {
                    self.stop_reason = reason.into();
                }
            }
            "message_stop" if self.stop_reason == "schema_enforcement_failed" => {
                return Flow::Failed(json!("the reply did not fit its schema"));
            }
            "message_stop" => {
                self.closed = true;
                return Flow::Done;
            }
            _ => {}
        }
        Flow::More
    }

    fn finish(self: Box<Self>) -> Option<Assembled> {
        let stop = match self.stop_reason.as_str() {
            "max_tokens" | "model_context_window_exceeded" => Stop::CutOff,
            "pause_turn" => Stop::Paused,
            "refusal" => Stop::Declined,
            _ => Stop::Finished,
        };
        let blocks = self.drafts.into_values().filter_map(Draft::finish).collect();
        self.closed.then_some(Assembled { blocks, stop, usage: self.usage })
    }
}

impl Stream {
    /// The counts are running totals, and one that is absent keeps its value.
    fn count(&mut self, usage: &Value) {
        for (name, count) in [
            ("input_tokens", &mut self.usage.input),
            ("cache_read_input_tokens", &mut self.usage.cache_read),
            ("cache_creation_input_tokens", &mut self.usage.cache_write),
            ("output_tokens", &mut self.usage.output),
        ] {
            *count = usage[name].as_u64().unwrap_or(*count);
        }
    }
}

impl Draft {
    /// An opening block and a delta name their content alike.
    fn extend(&mut self, piece: &Value, on_delta: OnDelta<'_>) {
        let (said, thought) = (text(&piece["text"]), text(&piece["thinking"]));
        self.content.extend([said, thought, text(&piece["partial_json"])]);
        on_delta(Delta::Text(said));
        on_delta(Delta::Reasoning(thought));
        if piece["signature"].is_string() {
            self.block["signature"] = piece["signature"].clone();
        }
    }

    fn finish(self) -> Option<Block> {
        let Self { mut block, content } = self;
        Some(match text(&block["type"]) {
            "text" => Block::text(content),
            "thinking" if text(&block["signature"]).is_empty() => Block::Reasoning { text: content, opaque: None },
            "thinking" => {
                block["thinking"] = content.as_str().into();
                Block::Reasoning { text: content, opaque: seal(Protocol::Anthropic, block) }
            }
            "redacted_thinking" => Block::Reasoning { text: content, opaque: seal(Protocol::Anthropic, block) },
            "tool_use" => {
                // A gateway may put the whole input in the opening block. An empty one there is only a placeholder.
                let came_whole = content.is_empty() && block["input"] != json!({});
                let arguments = if came_whole { arguments_text(&block["input"]) } else { content };
                let (id, name) = (text(&block["id"]).into(), text(&block["name"]).into());
                Block::Call(Call { id, name, arguments, opaque: None })
            }
            _ => return None,
        })
    }
}
