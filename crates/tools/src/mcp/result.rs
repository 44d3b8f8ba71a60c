//! A server's answer as a model is given it.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use engine::{Output, ToolError};
use host::Secrets;
use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use serde_json::Value;

use crate::web::presentation::{untrusted, viewable};

const LONGEST: usize = 60_000;
const MOST_IMAGES: usize = 4;

pub fn present(result: CallToolResult, secrets: &Secrets) -> Result<Output, ToolError> {
    let failed = result.is_error == Some(true);
    // A server is meant to repeat its structured result as text, and it need not be paid for twice.
    let structured =
        result.structured_content.filter(|value| !result.content.iter().any(|block| repeats(block, value)));
    let mut output = Output::text("");
    let mut parts = Vec::new();
    for block in result.content {
        let (label, data) = match block {
            ContentBlock::Image(image) => (format!("An image ({})", image.mime_type), image.data),
            ContentBlock::Audio(audio) => (format!("Audio ({})", audio.mime_type), String::new()),
            ContentBlock::Resource(embedded) => match embedded.resource {
                ResourceContents::BlobResourceContents { uri, blob, .. } => (format!("The resource {uri}"), blob),
                other => {
                    parts.push(resource_text(other));
                    continue;
                }
            },
            other => {
                parts.push(text(other));
                continue;
            }
        };
        let bytes = BASE64_STANDARD.decode(data).unwrap_or_default();
        if let Some(media_type) = viewable(&bytes).filter(|_| !failed && output.images.len() < MOST_IMAGES) {
            let name = format!("image {}", output.images.len() + 1);
            parts.push(format!("[{label} is attached as {name}.]"));
            output = output.with_image(name, media_type, bytes);
        } else {
            parts.push(match String::from_utf8(bytes) {
                Ok(text) if !text.is_empty() && !text.contains('\0') => format!("[{label}]\n{text}"),
                _ => format!("[{label} cannot be shown to you.]"),
            });
        }
    }
    if let Some(mut value) = structured {
        super::spec::redact(&mut value, secrets);
        parts.push(value.to_string());
    }
    output.text = bounded(&secrets.redact(&parts.join("\n")));
    if failed { Err(ToolError::new(format!("The tool reported a failure. {}", output.text))) } else { Ok(output) }
}

fn repeats(block: &ContentBlock, structured: &Value) -> bool {
    let ContentBlock::Text(text) = block else { return false };
    // Some servers wrap a plain result in an object of one field.
    let wrapped = structured.as_object().filter(|fields| fields.len() == 1).and_then(|fields| fields.values().next());
    wrapped.is_some_and(|only| *only == text.text)
        || serde_json::from_str::<Value>(&text.text)
            .is_ok_and(|parsed| parsed == *structured || Some(&parsed) == wrapped)
}

fn text(block: ContentBlock) -> String {
    match block {
        ContentBlock::Text(text) => text.text,
        ContentBlock::ResourceLink(link) => {
            let description = link.description.map(|text| format!(" {text}")).unwrap_or_default();
            format!("[A link to the resource {}: {}]{description}", link.uri, link.name)
        }
        _ => UNKNOWN.into(),
    }
}

const UNKNOWN: &str = "[Content of a kind that cannot be shown to you.]";

fn resource_text(resource: ResourceContents) -> String {
    match resource {
        ResourceContents::TextResourceContents { uri, text, .. } => format!("[The resource {uri}]\n{text}"),
        _ => UNKNOWN.into(),
    }
}

fn bounded(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(LONGEST)];
    match text.len() - kept.len() {
        _ if text.is_empty() => "It returned no content.".into(),
        0 => untrusted(kept),
        rest => format!("{}\n[{rest} more bytes are left out. Ask for less at a time.]", untrusted(kept)),
    }
}
