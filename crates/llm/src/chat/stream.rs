//! A reply from the chunks of a Chat Completions stream.

use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};

use crate::adapter::{Assembled, Assembler, Flow, OnDelta, arguments_text, list, openai_usage, text};
use crate::history::seal;
use crate::{Block, Call, Delta, Protocol, Stop, Usage};

/// Where compatible servers put reasoning that people can read. Some fill two with the same text.
const READABLE: [&str; 3] = ["reasoning_content", "reasoning", "reasoning_text"];

#[derive(Default)]
pub(crate) struct Stream {
    text: String,
    reasoning: String,
    /// The server's own `reasoning*` fields, joined as it will want them back.
    reasoning_fields: Map<String, Value>,
    calls: Vec<(Option<u64>, Call)>,
    refused: bool,
    /// Set by `finish_reason`, which closes the reply. Usage may still follow.
    stop: Option<Stop>,
    usage: Usage,
}

impl Assembler for Stream {
    fn event(&mut self, event: Value, on_delta: OnDelta<'_>) -> Flow {
        let (choice, counts) = (&event["choices"][0], &event["usage"]);
        if counts.is_object() {
            self.usage =
                openai_usage(&counts["prompt_tokens"], &counts["prompt_tokens_details"], &counts["completion_tokens"]);
        }
        let delta = &choice["delta"];
        self.add_reasoning(delta, on_delta);
        let parts = list(&delta["content"]).iter().map(|part| &part["text"]);
        for said in parts.chain([&delta["content"], &delta["refusal"]]).map(text) {
            self.text.push_str(said);
            on_delta(Delta::Text(said));
        }
        self.refused |= !text(&delta["refusal"]).is_empty();
        for fragment in list(&delta["tool_calls"]) {
            self.add_call_fragment(fragment);
        }
        self.stop = match text(&choice["finish_reason"]) {
            // Some servers give a reason after each call, so more content opens the reply again.
            "" if !list(&delta["tool_calls"]).is_empty() || !text(&delta["content"]).is_empty() => None,
            "" => self.stop,
            "error" => return Flow::Failed(choice["error"].clone()),
            "length" | "model_length" => Some(Stop::CutOff),
            "content_filter" => Some(Stop::Declined),
            _ if self.refused => Some(Stop::Declined),
            _ => Some(Stop::Finished),
        };
        Flow::More
    }

    fn finish(self: Box<Self>) -> Option<Assembled> {
        let mut blocks = Vec::new();
        if !self.reasoning_fields.is_empty() {
            let opaque = seal(Protocol::OpenaiChat, self.reasoning_fields.into());
            blocks.push(Block::Reasoning { text: self.reasoning, opaque });
        }
        blocks.push(Block::text(self.text));
        blocks.extend(self.calls.into_iter().map(|(_, call)| Block::Call(call)));
        Some(Assembled { blocks, stop: self.stop?, usage: self.usage })
    }
}

impl Stream {
    fn add_reasoning(&mut self, delta: &Value, on_delta: OnDelta<'_>) {
        if let Some(thought) = READABLE.iter().map(|&name| text(&delta[name])).find(|thought| !thought.is_empty()) {
            self.reasoning.push_str(thought);
            on_delta(Delta::Reasoning(thought));
        }
        let fields = delta.as_object().into_iter().flatten();
        for (name, piece) in fields.filter(|(name, piece)| name.starts_with("reasoning") && !piece.is_null()) {
            let whole = self.reasoning_fields.entry(name).or_insert_with(|| json!([]));
            match (whole, piece) {
                (Value::String(whole), Value::String(piece)) => whole.push_str(piece),
                (Value::Array(whole), Value::Array(pieces)) => pieces.iter().for_each(|piece| add_detail(whole, piece)),
                (whole, piece) => *whole = piece.clone(),
            }
        }
    }

    /// Servers differ in which of index and id they send, and in whether either is unique.
    fn add_call_fragment(&mut self, fragment: &Value) {
        let (index, id) = (fragment["index"].as_u64(), text(&fragment["id"]));
        let name = text(&fragment["function"]["name"]);
        let arguments = arguments_text(&fragment["function"]["arguments"]);
        let matching = self.calls.iter().rposition(|(known_index, call)| {
            (index.is_none() || index == *known_index) && (id.is_empty() || id == call.id)
        });
        let continued = matching.filter(|&place| !starts_another(&self.calls[place].1, name, &arguments));
        let place = continued.unwrap_or_else(|| {
            let call = Call { id: id.into(), name: String::new(), arguments: String::new(), opaque: None };
            self.calls.push((index, call));
            self.calls.len() - 1
        });
        let call = &mut self.calls[place].1;
        if call.name.is_empty() {
            call.name = name.into();
        }
        call.arguments.push_str(&arguments);
        // Gemini signs its reasoning here.
        if fragment["extra_content"].is_object() {
            call.opaque = seal(Protocol::OpenaiChat, json!({"extra_content": fragment["extra_content"]}));
        }
    }
}

/// Whether a fragment is a new call, though neither its index nor its id says so.
fn starts_another(call: &Call, name: &str, arguments: &str) -> bool {
    !name.is_empty()
        && (name != call.name || !arguments.trim().is_empty())
        && call.arguments.ends_with('}')
        && serde_json::from_str::<IgnoredAny>(&call.arguments).is_ok()
}

/// OpenRouter streams one entry of `reasoning_details` in pieces, and its signature holds only for the whole.
fn add_detail(details: &mut Vec<Value>, piece: &Value) {
    let continues = |last: &Value| {
        matches!(text(&piece["type"]), "reasoning.text" | "reasoning.summary")
            && (&last["type"], &last["index"]) == (&piece["type"], &piece["index"])
            && text(&last["signature"]).is_empty()
    };
    let Some(last) = details.last_mut().filter(|last| continues(last)) else {
        return details.push(piece.clone());
    };
    for (name, value) in piece.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        match &mut last[name] {
            Value::String(whole) if name == "text" || name == "summary" => whole.push_str(text(value)),
            field => *field = value.clone(),
        }
    }
}
