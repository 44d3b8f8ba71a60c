//! All of a request that its journal does not hold. With the two, any request can be shown again.

use llm::{Limits, Media, Message, Model, ToolSpec};
use serde::{Deserialize, Serialize};

use crate::window::Window;
use crate::{Attached, Conversation, HISTORY_SEARCH, Toolbox, toolbox};

/// It is stored as JSON.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub model: String,
    pub system: String,
    limits: Limits,
    offered: Vec<ToolSpec>,
    deferred: Vec<ToolSpec>,
}

impl Frame {
    pub fn of(model: &dyn Model, system: &str, tools: &Toolbox) -> Self {
        let (offered, deferred) = (tools.specs(), tools.deferred().to_vec());
        Self { model: model.name().into(), system: system.into(), limits: model.limits(), offered, deferred }
    }

    /// The tools, the messages and the estimated tokens of the conversation's next request. Its media have no bytes.
    pub fn request(&self, conversation: &Conversation) -> (Vec<ToolSpec>, Vec<Message>, u64) {
        let tools = toolbox::with_loaded(self.offered.clone(), &self.deferred, conversation);
        let searchable = self.offered.iter().chain(&self.deferred).any(|tool| tool.name == HISTORY_SEARCH);
        let named = |Attached { id, name, media_type }: &Attached| {
            (id.clone(), Media { name: name.clone(), media_type: media_type.clone(), base64: "".into() })
        };
        let window = Window::new((&self.model, self.limits), &self.system, &tools, searchable);
        let (messages, size) = window.view(conversation, &conversation.attached().map(named).collect());
        (tools, messages, size.tokens)
    }
}
