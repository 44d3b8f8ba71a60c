//! A reply from the events of a Responses stream. Deltas are only shown: finished items make the reply.

use serde_json::{Map, Value};

use crate::adapter::{Assembled, Assembler, Flow, OnDelta, arguments_text, list, openai_usage, text};
use crate::history::seal;
use crate::{Block, Call, Delta, Protocol, Stop};

pub(crate) struct Stream {
    max_output: u64,
    items: Vec<Value>,
    closing: Option<Value>,
}

impl Stream {
    pub(crate) fn new(max_output: u64) -> Self {
        Self { max_output, items: Vec::new(), closing: None }
    }
}

impl Assembler for Stream {
    fn event(&mut self, event: Value, on_delta: OnDelta<'_>) -> Flow {
        let (response, delta) = (&event["response"], text(&event["delta"]));
        match text(&event["type"]) {
            "response.output_text.delta" | "response.refusal.delta" => on_delta(Delta::Text(delta)),
            "response.reasoning_summary_text.delta" | "response.reasoning_text.delta" => {
                on_delta(Delta::Reasoning(delta));
            }
            "response.output_item.done" => self.items.push(event["item"].clone()),
            name if name == "response.failed" || response["status"] == "failed" => {
                return Flow::Failed(response["error"].clone());
            }
            "response.completed" | "response.incomplete" => {
                self.closing = Some(event);
                return Flow::Done;
            }
            _ => {}
        }
        Flow::More
    }

    fn finish(self: Box<Self>) -> Option<Assembled> {
        let closing = self.closing?;
        let response = &closing["response"];
        // An item that was cut short may appear only in the closing event, which other servers leave empty.
        let unfinished = list(&response["output"]).iter().skip(self.items.len());
        let items: Vec<&Value> = self.items.iter().chain(unfinished).collect();
        let counts = &response["usage"];
        let usage = openai_usage(&counts["input_tokens"], &counts["input_tokens_details"], &counts["output_tokens"]);
        let refused = items.iter().flat_map(|item| list(&item["content"])).any(|part| part["type"] == "refusal");
        let incomplete = closing["type"] == "response.incomplete" || response["status"] == "incomplete";
        let stop = if refused || response["incomplete_details"]["reason"] == "content_filter" {
            Stop::Declined
        } else if incomplete || usage.output >= self.max_output {
            // llama.cpp calls a reply complete even when the limit ended it.
            Stop::CutOff
        } else {
            Stop::Finished
        };
        Some(Assembled { blocks: items.into_iter().filter_map(block).collect(), stop, usage })
    }
}

fn block(item: &Value) -> Option<Block> {
    let content = list(&item["content"]);
    Some(match text(&item["type"]) {
        "message" => Block::Text {
            text: content.iter().flat_map(|part| [text(&part["text"]), text(&part["refusal"])]).collect(),
            opaque: keep(item, &["id", "phase"]),
        },
        "reasoning" => {
            let parts: Vec<&str> =
                list(&item["summary"]).iter().chain(content).map(|part| text(&part["text"])).collect();
            // An item with nothing but an id points into a store that we do not use.
            let stands_alone = !text(&item["encrypted_content"]).is_empty() || !content.is_empty();
            let opaque = if stands_alone { seal(Protocol::OpenaiResponses, item.clone()) } else { None };
            Block::Reasoning { text: parts.join("\n\n"), opaque }
        }
        "function_call" => Block::Call(Call {
            id: text(&item["call_id"]).into(),
            name: text(&item["name"]).into(),
            arguments: arguments_text(&item["arguments"]),
            opaque: keep(item, &["id"]),
        }),
        _ => return None,
    })
}

fn keep(item: &Value, names: &[&str]) -> Option<Value> {
    let present = names.iter().filter(|&&name| item[name].is_string());
    let kept: Map<String, Value> = present.map(|&name| (name.into(), item[name].clone())).collect();
    if kept.is_empty() { None } else { seal(Protocol::OpenaiResponses, kept.into()) }
}
