//! The body of a Messages request.

use serde_json::{Value, json};

use crate::adapter::Target;
use crate::history::{self, Part, identifier, is_blank};
use crate::{Media, Message, Prompt, ToolResult, ToolSpec, catalogue};

pub(crate) fn body(target: &Target, prompt: Prompt<'_>) -> Value {
    let mut body = json!({"model": target.model_id, "stream": true, "max_tokens": target.max_output});
    if catalogue::family(&target.model_id).is_some_and(|family| family.adaptive_thinking) {
        body["thinking"] = json!({"type": "adaptive"});
    }
    if let Some(effort) = target.effort {
        body["output_config"] = json!({"effort": effort});
    }

    let mut tools: Vec<Value> = prompt.tools.iter().map(tool).collect();
    let mut system: Vec<Value> = text_block(prompt.system).into_iter().collect();
    let mut turns = turns(target, prompt.messages);
    // One mark ends the prefix that conversations share. Two more sit where this request ends and where the one
    // before it did, since the provider looks back only a little way from a mark.
    let user_ends = turns.iter_mut().rev().filter(|turn| turn.role == "user").filter_map(|turn| turn.blocks.last_mut());
    for block in system.last_mut().or(tools.last_mut()).into_iter().chain(user_ends.take(2)) {
        block["cache_control"] = json!({"type": "ephemeral"});
    }

    for (name, blocks) in [("tools", tools), ("system", system)] {
        if !blocks.is_empty() {
            body[name] = blocks.into();
        }
    }
    body["messages"] = turns.into_iter().map(|turn| json!({"role": turn.role, "content": turn.blocks})).collect();
    body
}

struct Turn {
    role: &'static str,
    blocks: Vec<Value>,
}

/// Neighbours with one role are joined, so that roles alternate.
fn turns(target: &Target, messages: &[Message]) -> Vec<Turn> {
    let mut turns: Vec<Turn> = Vec::new();
    for message in messages {
        let (role, blocks): (_, Vec<Value>) = match message {
            Message::User { text, media } => ("user", media.iter().map(media_block).chain(text_block(text)).collect()),
            Message::Assistant(reply) => ("assistant", history::parts(reply, target).iter().map(part).collect()),
            Message::Results(results) => ("user", results.iter().map(result_block).collect()),
        };
        match turns.last_mut() {
            Some(last) if last.role == role => last.blocks.extend(blocks),
            _ if blocks.is_empty() => {}
            _ => turns.push(Turn { role, blocks }),
        }
    }
    turns
}

fn tool(tool: &ToolSpec) -> Value {
    json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters})
}

fn text_block(text: &str) -> Option<Value> {
    (!is_blank(text)).then(|| json!({"type": "text", "text": text}))
}

fn media_block(media: &Media) -> Value {
    let source = json!({"type": "base64", "media_type": media.media_type, "data": &*media.base64});
    json!({"type": if history::is_pdf(media) { "document" } else { "image" }, "source": source})
}

fn part(part: &Part<'_>) -> Value {
    match *part {
        Part::Text(text, _) => json!({"type": "text", "text": text}),
        Part::Reasoning(block) => block.clone(),
        Part::Call(call, _) => json!({
            "type": "tool_use",
            "id": identifier(&call.id),
            "name": identifier(&call.name),
            "input": history::arguments_object(call),
        }),
    }
}

fn result_block(result: &ToolResult) -> Value {
    json!({
        "type": "tool_result",
        "tool_use_id": identifier(&result.call_id),
        "content": history::result_text(result),
        "is_error": result.is_error,
    })
}
