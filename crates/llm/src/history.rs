//! What of a conversation may be sent to a model, whichever protocol carries it.

use serde_json::{Map, Value, json};

use crate::adapter::Target;
use crate::{Block, Call, Media, Protocol, Reply, ToolResult};

/// A block of an earlier reply. Its opaque data is there only if it may go to this model.
pub(crate) enum Part<'a> {
    Text(&'a str, Option<&'a Value>),
    Reasoning(&'a Value),
    Call(&'a Call, Option<&'a Value>),
}

/// Labels opaque data with its protocol, since a user may change the protocol of a provider mid-conversation.
pub(crate) fn seal(protocol: Protocol, data: Value) -> Option<Value> {
    Some(json!({"protocol": protocol, "data": data}))
}

impl Reply {
    /// Whether it holds data that its provider wants back.
    pub fn is_sealed(&self) -> bool {
        self.seals().next().is_some()
    }

    /// Whether that data is valid only while the history before it stays as it was. Compatible servers sign nothing of
    /// the kind, and some refuse a call that comes back without their own fields.
    pub fn is_bound_to_history(&self) -> bool {
        self.seals().any(|sealed| sealed["protocol"] != json!(Protocol::OpenaiChat))
    }

    /// Leaves only its text and calls.
    pub fn unseal(&mut self) {
        self.blocks.retain(|block| !matches!(block, Block::Reasoning { .. }));
        for block in &mut self.blocks {
            if let Block::Text { opaque, .. } | Block::Call(Call { opaque, .. }) = block {
                *opaque = None;
            }
        }
    }

    fn seals(&self) -> impl Iterator<Item = &Value> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Text { opaque, .. } | Block::Reasoning { opaque, .. } | Block::Call(Call { opaque, .. }) => {
                opaque.as_ref()
            }
        })
    }
}

/// Empty if the reply holds neither text nor a call, and then no message is sent for it.
pub(crate) fn parts<'a>(reply: &'a Reply, target: &Target) -> Vec<Part<'a>> {
    let protocol = json!(target.protocol);
    let unseal = |opaque: &'a Option<Value>| {
        opaque.as_ref().filter(|sealed| reply.origin == target.origin && sealed["protocol"] == protocol)?.get("data")
    };
    let part = |block: &'a Block| match block {
        Block::Text { text, opaque } => (!is_blank(text)).then(|| Part::Text(text, unseal(opaque))),
        Block::Reasoning { opaque, .. } => unseal(opaque).map(Part::Reasoning),
        Block::Call(call) => Some(Part::Call(call, unseal(&call.opaque))),
    };
    let mut parts: Vec<Part<'a>> = reply.blocks.iter().filter_map(part).collect();
    // Providers refuse reasoning that led to nothing.
    while matches!(parts.last(), Some(Part::Reasoning(_))) {
        parts.pop();
    }
    parts
}

pub(crate) fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

/// Malformed arguments go back as an empty object, or the server would refuse every later request.
pub(crate) fn arguments_object(call: &Call) -> Map<String, Value> {
    serde_json::from_str(&call.arguments).unwrap_or_default()
}

/// As the model wrote them if they are an object, which keeps a local server's cache valid.
pub(crate) fn arguments_json(call: &Call) -> &str {
    if arguments_object(call).is_empty() { "{}" } else { &call.arguments }
}

/// Providers take only letters, digits, `_` and `-` in names, and a model may have written anything.
pub(crate) fn identifier(name: &str) -> String {
    let escape = |c: char| match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '-' => c.to_string(),
        _ => format!("_{:x}_", u32::from(c)),
    };
    if name.is_empty() { "_".into() } else { name.chars().map(escape).collect() }
}

pub(crate) fn result_text(result: &ToolResult) -> &str {
    if is_blank(&result.text) { "(no output)" } else { &result.text }
}

pub(crate) fn is_pdf(media: &Media) -> bool {
    media.media_type == "application/pdf"
}

pub(crate) fn data_url(media: &Media) -> String {
    format!("data:{};base64,{}", media.media_type, media.base64)
}
