//! The body of a Responses request. The provider stores nothing, so each request holds the whole conversation.

use serde_json::{Value, json};

use crate::adapter::{Target, openai_cache_key};
use crate::history::{self, Part, is_blank};
use crate::{Media, Message, Prompt, ToolResult, ToolSpec, catalogue};

pub(crate) fn body(target: &Target, prompt: Prompt<'_>) -> Value {
    let mut body =
        json!({"model": target.model_id, "stream": true, "store": false, "max_output_tokens": target.max_output});
    if let Some(effort) = target.effort {
        body["reasoning"] = json!({"effort": effort});
    }
    // OpenAI sends this unasked, but a gateway may not. It is asked only of models that are known to reason.
    if target.effort.is_some() || catalogue::family(&target.model_id).is_some() {
        body["include"] = json!(["reasoning.encrypted_content"]);
    }
    if let Some(key) = openai_cache_key(prompt.cache_key) {
        body["prompt_cache_key"] = key.into();
    }
    if !prompt.tools.is_empty() {
        body["tools"] = prompt.tools.iter().map(tool).collect();
    }
    if !is_blank(prompt.system) {
        body["instructions"] = prompt.system.into();
    }
    body["input"] = prompt.messages.iter().flat_map(|message| items(target, message)).collect();
    body
}

/// Strict mode would make every optional parameter a required one.
fn tool(tool: &ToolSpec) -> Value {
    json!({
        "type": "function",
        "name": tool.name,
        "description": tool.description,
        "parameters": tool.parameters,
        "strict": false,
    })
}

fn items(target: &Target, message: &Message) -> Vec<Value> {
    match message {
        Message::User { text, media } if is_blank(text) && media.is_empty() => Vec::new(),
        Message::User { text, media } => {
            let text = (!is_blank(text)).then(|| json!({"type": "input_text", "text": text}));
            let content: Vec<Value> = media.iter().map(media_part).chain(text).collect();
            vec![json!({"type": "message", "role": "user", "content": content})]
        }
        Message::Assistant(reply) => {
            let parts = history::parts(reply, target);
            // An id ties an item to the reasoning before it, and is refused without that reasoning.
            let with_ids = parts.iter().any(|part| matches!(part, Part::Reasoning(_)));
            parts.iter().map(|part| reply_item(part, with_ids)).collect()
        }
        Message::Results(results) => results.iter().map(output_item).collect(),
    }
}

fn media_part(media: &Media) -> Value {
    if history::is_pdf(media) {
        json!({"type": "input_file", "filename": media.name, "file_data": history::data_url(media)})
    } else {
        json!({"type": "input_image", "image_url": history::data_url(media), "detail": "auto"})
    }
}

fn reply_item(part: &Part<'_>, with_ids: bool) -> Value {
    let (mut item, kept) = match *part {
        Part::Reasoning(item) => return item.clone(),
        Part::Text(text, kept) => {
            let content = json!([{"type": "output_text", "text": text, "annotations": []}]);
            (json!({"type": "message", "role": "assistant", "status": "completed", "content": content}), kept)
        }
        Part::Call(call, kept) => {
            let (name, arguments) = (history::identifier(&call.name), history::arguments_json(call));
            (json!({"type": "function_call", "call_id": call.id, "name": name, "arguments": arguments}), kept)
        }
    };
    for (name, value) in kept.and_then(Value::as_object).into_iter().flatten() {
        if with_ids || name != "id" {
            item[name] = value.clone();
        }
    }
    item
}

fn output_item(result: &ToolResult) -> Value {
    json!({"type": "function_call_output", "call_id": result.call_id, "output": history::result_text(result)})
}
