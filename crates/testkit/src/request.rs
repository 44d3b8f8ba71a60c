//! What the scripted model was sent, and whether a provider would have taken it.

use serde_json::Value;

use crate::http::Incoming;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Protocol {
    Anthropic,
    Responses,
    Chat,
}

impl Protocol {
    pub(crate) fn at(path: &str) -> Option<Self> {
        [("/messages", Self::Anthropic), ("/responses", Self::Responses), ("/chat/completions", Self::Chat)]
            .into_iter()
            .find_map(|(ending, protocol)| path.ends_with(ending).then_some(protocol))
    }
}

/// One request, the same whichever protocol carried it.
#[derive(Debug, Clone)]
pub struct Request {
    /// The path, with the query.
    pub target: String,
    pub body: Value,
    pub key: Option<String>,
    /// The ids of the calls in the history, in order.
    pub call_ids: Vec<String>,
    /// The texts of the tool results in the history, in order.
    pub results: Vec<String>,
    headers: Vec<(String, String)>,
}

impl Request {
    /// The whole body as JSON text.
    pub fn text(&self) -> String {
        self.body.to_string()
    }

    /// The names of the tools on offer.
    pub fn tools(&self) -> Vec<String> {
        list(&self.body["tools"]).iter().map(|tool| plain(&tool.get("function").unwrap_or(tool)["name"])).collect()
    }

    /// Empty if the history holds no result.
    pub fn last_result(&self) -> &str {
        self.results.last().map_or("", String::as_str)
    }

    /// `name` is in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn new(incoming: Incoming) -> Self {
        let Incoming { target, headers, body, .. } = incoming;
        let body = serde_json::from_slice(&body).unwrap_or_default();
        let mut request = Self { target, body, headers, key: None, call_ids: Vec::new(), results: Vec::new() };
        let bearer = request.header("authorization").and_then(|value| value.strip_prefix("Bearer "));
        request.key = bearer.or(request.header("x-api-key")).map(String::from);
        request
    }

    /// Fills in calls and results, or says why a provider would refuse the request.
    pub(crate) fn read_history(&mut self, protocol: Protocol) -> Result<(), String> {
        require(self.body["stream"] == true, "the request is not JSON that asks for a stream")?;
        require(protocol != Protocol::Anthropic || self.body["max_tokens"].is_u64(), "max_tokens is missing")?;
        let mut open: Vec<String> = Vec::new();
        for step in steps(protocol, &self.body)? {
            match step {
                Step::Call(id) => {
                    require(!id.is_empty(), "a call has no id")?;
                    require(!self.call_ids.contains(&id), &format!("the call id {id} is used twice"))?;
                    self.call_ids.push(id.clone());
                    open.push(id);
                }
                Step::Result { id, text } => {
                    require(open.contains(&id), &format!("the result for {id} follows no open call"))?;
                    open.retain(|other| *other != id);
                    self.results.push(text);
                }
                Step::Turn if open.is_empty() => {}
                Step::Turn => break,
            }
        }
        require(open.is_empty(), &format!("no result directly follows the calls {open:?}"))
    }
}

enum Step {
    Call(String),
    Result {
        id: String,
        text: String,
    },
    /// Something that may not stand between a call and its result.
    Turn,
}

fn steps(protocol: Protocol, body: &Value) -> Result<Vec<Step>, String> {
    let entries = list(&body[if protocol == Protocol::Responses { "input" } else { "messages" }]);
    require(!entries.is_empty(), "the conversation is empty")?;
    let mut steps = Vec::new();
    for entry in entries {
        if entry["type"] == "function_call" {
            steps.push(call(&entry["call_id"], &entry["arguments"])?);
        } else if entry["type"] == "function_call_output" {
            steps.push(Step::Result { id: plain(&entry["call_id"]), text: plain(&entry["output"]) });
        } else if entry["role"] == "tool" {
            steps.push(Step::Result { id: plain(&entry["tool_call_id"]), text: plain(&entry["content"]) });
        } else if entry["role"].is_string() {
            message_steps(protocol, entry, &mut steps)?;
        }
    }
    Ok(steps)
}

fn message_steps(protocol: Protocol, message: &Value, steps: &mut Vec<Step>) -> Result<(), String> {
    let (blocks, calls) = (list(&message["content"]), list(&message["tool_calls"]));
    let has_text = !plain(&message["content"]).trim().is_empty();
    require(has_text || !blocks.is_empty() || !calls.is_empty(), "a message is empty")?;
    let from_user = message["role"] == "user";
    // Responses lets one reply put text between its calls. In the others a new message is a new turn.
    let has_results = blocks.iter().any(|block| block["type"] == "tool_result");
    if !has_results && (from_user || protocol != Protocol::Responses) {
        steps.push(Step::Turn);
    }
    for block in blocks {
        require(block["text"].as_str().is_none_or(|text| !text.trim().is_empty()), "a text block is empty")?;
        match block["type"].as_str() {
            Some("tool_use") => {
                require(block["input"].is_object(), "the input of a call is not an object")?;
                steps.push(Step::Call(plain(&block["id"])));
            }
            Some("tool_result") => {
                steps.push(Step::Result { id: plain(&block["tool_use_id"]), text: plain(&block["content"]) });
            }
            Some("thinking") => require(!plain(&block["signature"]).is_empty(), "a thinking block is unsigned")?,
            _ if from_user => steps.push(Step::Turn),
            _ => {}
        }
    }
    for entry in calls {
        steps.push(call(&entry["id"], &entry["function"]["arguments"])?);
    }
    Ok(())
}

fn call(id: &Value, arguments: &Value) -> Result<Step, String> {
    let parsed = serde_json::from_str::<Value>(&plain(arguments));
    require(parsed.is_ok_and(|value| value.is_object()), "the arguments of a call are not a JSON object")?;
    Ok(Step::Call(plain(id)))
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A string, or the text of a list of parts.
fn plain(value: &Value) -> String {
    match value.as_str() {
        Some(text) => text.into(),
        None => list(value).iter().filter_map(|part| part["text"].as_str()).collect(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(protocol: Protocol, history: Value) -> Result<Request, String> {
        let body = json!({"stream": true, "max_tokens": 9, "messages": history, "input": history});
        let body = body.to_string().into_bytes();
        let mut request = Request::new(Incoming { method: "POST".into(), target: "/".into(), headers: vec![], body });
        request.read_history(protocol).map(|()| request)
    }

    #[test]
    fn calls_and_results_must_pair_up_in_every_protocol() {
        let user = json!({"role": "user", "content": "hello"});
        let cases = [
            (
                Protocol::Anthropic,
                json!({"role": "assistant", "content": [{"type": "tool_use", "id": "a", "input": {}}]}),
                json!({"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": "ok"}]}),
            ),
            (
                Protocol::Responses,
                json!({"type": "function_call", "call_id": "a", "arguments": "{}"}),
                json!({"type": "function_call_output", "call_id": "a", "output": "ok"}),
            ),
            (
                Protocol::Chat,
                json!({"role": "assistant", "tool_calls": [{"id": "a", "function": {"arguments": "{}"}}]}),
                json!({"role": "tool", "tool_call_id": "a", "content": "ok"}),
            ),
        ];
        for (protocol, call, result) in cases {
            let request = read(protocol, json!([user, call, result, user])).unwrap();
            assert_eq!((request.last_result(), &request.call_ids), ("ok", &vec!["a".to_owned()]));
            for (history, fault) in [
                (json!([user, call]), "no result directly follows"),
                (json!([user, call, user, result]), "no result directly follows"),
                (json!([user, result]), "follows no open call"),
                (json!([user, call, result, call, result]), "used twice"),
                (json!([user, {"role": "assistant", "content": []}]), "a message is empty"),
                (json!([{"role": "user", "content": [{"type": "text", "text": " "}]}]), "a text block is empty"),
            ] {
                assert!(read(protocol, history).unwrap_err().contains(fault), "{protocol:?}: {fault}");
            }
        }
    }
}
