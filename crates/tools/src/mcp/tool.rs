//! One tool of one server.

use std::sync::Arc;

use async_trait::async_trait;
use engine::{Abort, DynamicTool, Output, Replay, ToolError};
use llm::ToolSpec;
use rmcp::model::{CallToolRequestParams, Tool};
use serde_json::Value;

use super::slot::Slot;
use super::spec::{self, Parameters};
use crate::web::presentation::one_line;

const LONGEST_DESCRIPTION: usize = 4000;

pub struct McpTool {
    slot: Arc<Slot>,
    /// As the server calls it.
    name: String,
    description: String,
    parameters: Parameters,
    only_reads: bool,
}

impl McpTool {
    /// `None` if its schema is too large.
    pub fn new(slot: &Arc<Slot>, tool: &Tool) -> Option<Self> {
        let secrets = &slot.common.secrets;
        let said = [tool.description.as_deref(), tool.title.as_deref()].into_iter().flatten().find(|it| !it.is_empty());
        Some(Self {
            slot: slot.clone(),
            name: tool.name.to_string(),
            description: one_line(&secrets.redact(said.unwrap_or(&tool.name)), LONGEST_DESCRIPTION),
            parameters: Parameters::new(&tool.input_schema, secrets)?,
            only_reads: Self::only_reads(tool),
        })
    }

    pub fn only_reads(tool: &Tool) -> bool {
        tool.annotations.as_ref().is_some_and(|hints| hints.read_only_hint == Some(true))
    }
}

#[async_trait]
impl DynamicTool for McpTool {
    fn spec(&self) -> ToolSpec {
        ToolSpec {
            name: spec::name(&self.slot.name, &self.name).into(),
            description: self.description.clone().into(),
            parameters: self.parameters.schema.clone(),
        }
    }

    fn replay(&self) -> Replay {
        if self.only_reads { Replay::Safe } else { Replay::Unknown }
    }

    async fn run(&self, arguments: Value, abort: &Abort) -> Result<Output, ToolError> {
        let Value::Object(arguments) = arguments else {
            return Err(ToolError::new("The arguments must be a JSON object. Nothing was run."));
        };
        let call = CallToolRequestParams::new(self.name.clone()).with_arguments(self.parameters.restore(arguments));
        let common = &self.slot.common;
        let calling = common.closed.run_until_cancelled(self.slot.call(call, self.only_reads));
        match abort.run_until_cancelled(Box::pin(calling)).await.flatten() {
            Some(answer) => super::result::present(answer.map_err(ToolError::new)?, &common.secrets),
            None if self.only_reads => Err(crate::stopped()),
            None => Err(ToolError::new("The call was stopped before it finished. Its effect is unknown.")),
        }
    }
}
