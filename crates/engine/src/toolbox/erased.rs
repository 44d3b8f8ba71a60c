//! Typed and dynamic tools behind one face, which takes arguments as a model wrote them.

use async_trait::async_trait;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::text::clip;
use crate::{Abort, DynamicTool, Output, Replay, Tool, ToolError};

const CAUSE_BYTES: usize = 400;

/// What is known of a well-formed call before it runs.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Nature {
    pub replay: Replay,
    pub parallel: bool,
    pub inspects: bool,
    pub waits: bool,
}

#[async_trait]
pub(crate) trait AnyTool: Send + Sync {
    /// Fails if the arguments do not fit.
    fn nature(&self, arguments: &str) -> Result<Nature, ToolError>;
    fn clipped(&self, _arguments: &str) {}
    async fn witness(&self, arguments: &str) -> Option<String>;
    async fn run(&self, arguments: &str, abort: &Abort) -> Result<Output, ToolError>;
}

#[async_trait]
impl<T: Tool> AnyTool for T {
    fn nature(&self, arguments: &str) -> Result<Nature, ToolError> {
        let parallel = T::PARALLEL && T::REPLAY == Replay::Safe;
        Ok(Nature { replay: T::REPLAY, parallel, inspects: T::INSPECTS, waits: T::waits(&parse(T::NAME, arguments)?) })
    }

    fn clipped(&self, arguments: &str) {
        if let Ok(args) = parse(T::NAME, arguments) {
            Tool::clipped(self, &args);
        }
    }

    async fn witness(&self, arguments: &str) -> Option<String> {
        Tool::witness(self, &parse(T::NAME, arguments).ok()?).await
    }

    async fn run(&self, arguments: &str, abort: &Abort) -> Result<Output, ToolError> {
        Tool::run(self, parse(T::NAME, arguments)?, abort).await
    }
}

pub(super) struct Dynamic {
    pub name: String,
    pub tool: Box<dyn DynamicTool>,
}

#[async_trait]
impl AnyTool for Dynamic {
    fn nature(&self, arguments: &str) -> Result<Nature, ToolError> {
        parse::<Map<String, Value>>(&self.name, arguments)?;
        let replay = self.tool.replay();
        let only_looks = replay == Replay::Safe;
        Ok(Nature { replay, parallel: only_looks, inspects: only_looks, waits: false })
    }

    async fn witness(&self, _arguments: &str) -> Option<String> {
        None
    }

    async fn run(&self, arguments: &str, abort: &Abort) -> Result<Output, ToolError> {
        self.tool.run(Value::Object(parse(&self.name, arguments)?), abort).await
    }
}

fn parse<A: DeserializeOwned>(name: &str, arguments: &str) -> Result<A, ToolError> {
    // Providers send nothing at all for a call with no arguments.
    let arguments = if arguments.trim().is_empty() { "{}" } else { arguments };
    let value: Value = serde_json::from_str(arguments).map_err(|cause| {
        let fault = if cause.is_eof() { "were cut off" } else { "are not valid JSON" };
        ToolError::new(format!("The arguments of {name} {fault} ({cause}), so nothing was run. Send the call again."))
    })?;
    serde_path_to_error::deserialize(value).map_err(|cause| {
        let cause = clip(&cause.to_string(), CAUSE_BYTES, "It quoted what you sent.").into_owned();
        ToolError::new(format!(
            "The arguments do not fit {name}: {cause}. Nothing was run. Correct them and call it again."
        ))
    })
}
