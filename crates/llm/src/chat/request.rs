//! The body of a Chat Completions request. Messages come last and are never joined, so a body only grows at its end.

use serde_json::{Value, json};

use crate::adapter::{Target, openai_cache_key};
use crate::history::{self, Part, is_blank};
use crate::{Media, Message, Prompt, Reply, ToolResult, ToolSpec, catalogue};

pub(crate) fn body(target: &Target, prompt: Prompt<'_>) -> Value {
    let mut body = json!({"model": target.model_id, "stream": true, "stream_options": {"include_usage": true}});
    let at_openai = target.host == "api.openai.com";
    let is_claude = catalogue::is_claude(&target.model_id);
    // OpenAI's reasoning models refuse the old name, and some compatible servers ignore the new one.
    let takes_new_name = at_openai || (catalogue::family(&target.model_id).is_some() && !is_claude);
    body[if takes_new_name { "max_completion_tokens" } else { "max_tokens" }] = target.max_output.into();
    if let Some(effort) = target.effort {
        body["reasoning_effort"] = json!(effort);
    }
    if at_openai && let Some(key) = openai_cache_key(prompt.cache_key) {
        body["prompt_cache_key"] = key.into();
    }
    // Claude caches nothing unless asked, and OpenRouter passes this on.
    if is_claude && target.host == "openrouter.ai" {
        body["cache_control"] = json!({"type": "ephemeral"});
    }
    if !prompt.tools.is_empty() {
        body["tools"] = prompt.tools.iter().map(tool).collect();
    }
    let system = (!is_blank(prompt.system)).then(|| json!({"role": "system", "content": prompt.system}));
    let conversation = prompt.messages.iter().flat_map(|message| match message {
        Message::User { text, media } => Vec::from_iter(user(text, media)),
        Message::Assistant(reply) => Vec::from_iter(assistant(target, reply)),
        Message::Results(results) => results.iter().map(result).collect(),
    });
    body["messages"] = system.into_iter().chain(conversation).collect();
    body
}

fn tool(tool: &ToolSpec) -> Value {
    let function = json!({"name": tool.name, "description": tool.description, "parameters": tool.parameters});
    json!({"type": "function", "function": function})
}

/// Plain text goes as a string, which every server takes.
fn user(text: &str, media: &[Media]) -> Option<Value> {
    let text = (!is_blank(text)).then_some(text);
    let content: Value = if media.is_empty() {
        text?.into()
    } else {
        media.iter().map(media_part).chain(text.map(|text| json!({"type": "text", "text": text}))).collect()
    };
    Some(json!({"role": "user", "content": content}))
}

fn media_part(media: &Media) -> Value {
    if history::is_pdf(media) {
        json!({"type": "file", "file": {"filename": media.name, "file_data": history::data_url(media)}})
    } else {
        json!({"type": "image_url", "image_url": {"url": history::data_url(media)}})
    }
}

fn assistant(target: &Target, reply: &Reply) -> Option<Value> {
    let parts = history::parts(reply, target);
    if parts.is_empty() {
        return None;
    }
    let mut message = json!({"role": "assistant", "content": null});
    let (mut texts, mut calls) = (Vec::new(), Vec::new());
    for part in parts {
        match part {
            Part::Text(text, _) => texts.push(text),
            Part::Reasoning(fields) => echo(&mut message, Some(fields)),
            Part::Call(call, fields) => {
                let (name, arguments) = (history::identifier(&call.name), history::arguments_json(call));
                let mut entry =
                    json!({"id": call.id, "type": "function", "function": {"name": name, "arguments": arguments}});
                echo(&mut entry, fields);
                calls.push(entry);
            }
        }
    }
    if !texts.is_empty() {
        message["content"] = texts.join("\n\n").into();
    }
    if !calls.is_empty() {
        message["tool_calls"] = calls.into();
    }
    Some(message)
}

fn echo(object: &mut Value, fields: Option<&Value>) {
    for (name, value) in fields.and_then(Value::as_object).into_iter().flatten() {
        object[name] = value.clone();
    }
}

fn result(result: &ToolResult) -> Value {
    json!({"role": "tool", "tool_call_id": result.call_id, "content": history::result_text(result)})
}
