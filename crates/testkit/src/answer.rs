//! What the scripted model says, and how it reaches the client.

use serde_json::{Value, json};

#[derive(Debug, Clone)]
pub struct Answer {
    pub(crate) content: Content,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) ending: Ending,
    pub(crate) byte_by_byte: bool,
}

#[derive(Debug, Clone)]
pub(crate) enum Content {
    /// Written in the protocol of the request.
    Reply(Reply),
    Raw {
        status: u16,
        content_type: String,
        body: Vec<u8>,
    },
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Reply {
    pub text: String,
    pub calls: Vec<Call>,
    pub at_output_limit: bool,
    pub prompt_tokens: Option<u64>,
}

#[derive(Debug, Clone)]
pub(crate) struct Call {
    /// The server numbers the calls that have none.
    pub id: Option<String>,
    pub name: String,
    pub arguments: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Whole,
    Cut,
    Silent,
}

impl Answer {
    pub fn text(text: &str) -> Self {
        Self::new(Content::Reply(Reply { text: text.into(), ..Reply::default() }))
    }

    pub fn call(name: &str, arguments: Value) -> Self {
        Self::text("").and_call(name, arguments)
    }

    /// A call whose arguments need not be JSON.
    pub fn raw_call(name: &str, arguments: &str) -> Self {
        Self::text("").and_raw_call(name, arguments)
    }

    /// An HTTP error, in a form that clients of all three protocols read.
    pub fn refuse(status: u16, error_type: &str, message: &str) -> Self {
        let error = json!({"type": error_type, "code": error_type, "message": message});
        Self::json(status, &json!({"type": "error", "error": error}))
    }

    /// Exactly these bytes.
    pub fn raw(status: u16, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self::new(Content::Raw { status, content_type: content_type.into(), body: body.into() })
    }

    pub fn json(status: u16, body: &Value) -> Self {
        Self::raw(status, "application/json", body.to_string())
    }

    /// A stream of exactly these events.
    pub fn events(events: &[Value]) -> Self {
        Self::raw(200, "text/event-stream", crate::events::frames(events))
    }

    pub fn and_call(self, name: &str, arguments: Value) -> Self {
        self.and_raw_call(name, &arguments.to_string())
    }

    pub fn and_raw_call(mut self, name: &str, arguments: &str) -> Self {
        self.reply().calls.push(Call { id: None, name: name.into(), arguments: arguments.into() });
        self
    }

    /// Sets the id of the call that was added last.
    pub fn with_call_id(mut self, id: &str) -> Self {
        self.reply().calls.last_mut().expect("the answer has a call").id = Some(id.into());
        self
    }

    /// The reply says that the output limit ended it.
    pub fn at_output_limit(mut self) -> Self {
        self.reply().at_output_limit = true;
        self
    }

    /// Without this, the usage counts four bytes of the request as one token.
    pub fn with_prompt_tokens(mut self, tokens: u64) -> Self {
        self.reply().prompt_tokens = Some(tokens);
        self
    }

    pub fn with_header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// The connection closes where the closing events would be.
    pub fn cut(self) -> Self {
        Self { ending: Ending::Cut, ..self }
    }

    /// The stream stays open and says nothing more, where the closing events would be.
    pub fn silent(self) -> Self {
        Self { ending: Ending::Silent, ..self }
    }

    /// Each byte is a write and an HTTP chunk of its own.
    pub fn byte_by_byte(self) -> Self {
        Self { byte_by_byte: true, ..self }
    }

    fn new(content: Content) -> Self {
        Self { content, headers: Vec::new(), ending: Ending::Whole, byte_by_byte: false }
    }

    fn reply(&mut self) -> &mut Reply {
        match &mut self.content {
            Content::Reply(reply) => reply,
            Content::Raw { .. } => panic!("only a text or a call can be changed in this way"),
        }
    }
}
