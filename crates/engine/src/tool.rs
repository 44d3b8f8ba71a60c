//! What a tool is, and the set of tools that a turn offers.

use async_trait::async_trait;
use llm::ToolSpec;
use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Cancelled when the turn must end. A tool that takes long watches it, cleans up and returns.
pub type Abort = tokio_util::sync::CancellationToken;

#[async_trait]
pub trait Tool: Send + Sync + 'static {
    /// Doc comments on its fields are what the model reads about each parameter.
    type Args: DeserializeOwned + JsonSchema + Send + Sync;
    const NAME: &'static str;
    const DESCRIPTION: &'static str;
    const REPLAY: Replay;
    /// It only looks and never concludes, so it may run beside others of its kind.
    const PARALLEL: bool = false;

    async fn run(&self, args: Self::Args, abort: &Abort) -> Result<Output, ToolError>;

    /// For [`Replay::Witnessed`]: a digest of what the call is about to change.
    async fn witness(&self, _args: &Self::Args) -> Option<String> {
        None
    }

    /// Whether the call waits or watches on purpose, so that repeating it is no sign of a stall.
    fn waits(_args: &Self::Args) -> bool {
        false
    }

    /// What one of this tool's own errors says about the world.
    fn fault(_error: &ToolError) -> Fault {
        Fault::assumed(Self::REPLAY)
    }
}

/// Decides whether a failure counts as evidence, and when the same call may be made again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// What was looked for is not there, which rules out one candidate.
    Absent,
    /// Nothing was changed.
    Refused,
    /// A command ran to its end and reported failure. What it did on the way stands.
    Exited,
    /// Nobody knows how far it got.
    Uncertain,
}

impl Fault {
    pub(crate) fn assumed(replay: Replay) -> Self {
        if replay == Replay::Unknown { Self::Uncertain } else { Self::Refused }
    }
}

/// How a call that a crash cut off is settled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Replay {
    /// It changes nothing, so it is run again.
    Safe,
    /// It is run again if its witness shows that it has not happened.
    Witnessed,
    /// Only a person can tell what it did.
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Output {
    pub text: String,
    /// The turn ends with this call.
    pub concludes: bool,
}

impl Output {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), concludes: false }
    }

    pub fn concluding(text: impl Into<String>) -> Self {
        Self { text: text.into(), concludes: true }
    }
}

/// Goes back to the model, so it says what was wrong and what to do instead.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ToolError(pub String);

impl ToolError {
    pub fn new(cause: impl std::fmt::Display) -> Self {
        Self(cause.to_string())
    }
}

/// Tools in the order in which they are offered, which stays fixed so that provider caches hit.
#[derive(Default)]
pub struct Toolbox {
    specs: Vec<ToolSpec>,
    tools: Vec<Box<dyn AnyTool>>,
}

impl Toolbox {
    #[must_use]
    pub fn with<T: Tool>(mut self, tool: T) -> Self {
        self.specs.push(ToolSpec { name: T::NAME, description: T::DESCRIPTION, parameters: parameters::<T::Args>() });
        self.tools.push(Box::new(tool));
        self
    }

    pub fn specs(&self) -> &[ToolSpec] {
        &self.specs
    }

    /// Runs a tool on arguments as a model wrote them.
    pub async fn call(&self, name: &str, arguments: &str, abort: &Abort) -> Result<Output, ToolError> {
        self.find(name)?.run(arguments, abort).await
    }

    pub(crate) fn find(&self, name: &str) -> Result<&dyn AnyTool, ToolError> {
        let found = self.specs.iter().zip(&self.tools).find(|(spec, _)| spec.name == name);
        found.map(|(_, tool)| tool.as_ref()).ok_or_else(|| {
            let offered: Vec<_> = self.specs.iter().map(|spec| spec.name).collect();
            ToolError(format!("There is no tool called {name} here. Your tools are: {}.", offered.join(", ")))
        })
    }
}

/// What is known of a well-formed call before it runs.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Nature {
    pub replay: Replay,
    pub parallel: bool,
    pub waits: bool,
}

#[async_trait]
pub(crate) trait AnyTool: Send + Sync {
    /// Fails if the arguments do not fit.
    fn nature(&self, arguments: &str) -> Result<Nature, ToolError>;
    fn fault(&self, error: &ToolError) -> Fault;
    async fn witness(&self, arguments: &str) -> Option<String>;
    async fn run(&self, arguments: &str, abort: &Abort) -> Result<Output, ToolError>;
}

#[async_trait]
impl<T: Tool> AnyTool for T {
    fn nature(&self, arguments: &str) -> Result<Nature, ToolError> {
        let parallel = T::PARALLEL && T::REPLAY == Replay::Safe;
        Ok(Nature { replay: T::REPLAY, parallel, waits: T::waits(&parse::<T>(arguments)?) })
    }

    fn fault(&self, error: &ToolError) -> Fault {
        T::fault(error)
    }

    async fn witness(&self, arguments: &str) -> Option<String> {
        Tool::witness(self, &parse::<T>(arguments).ok()?).await
    }

    async fn run(&self, arguments: &str, abort: &Abort) -> Result<Output, ToolError> {
        Tool::run(self, parse::<T>(arguments)?, abort).await
    }
}

fn parse<T: Tool>(arguments: &str) -> Result<T::Args, ToolError> {
    let name = T::NAME;
    // Providers send nothing at all for a call with no arguments.
    let arguments = if arguments.trim().is_empty() { "{}" } else { arguments };
    let value: Value = serde_json::from_str(arguments).map_err(|cause| {
        let fault = if cause.is_eof() { "were cut off" } else { "are not valid JSON" };
        ToolError(format!("The arguments of {name} {fault} ({cause}), so nothing was run. Send the call again."))
    })?;
    serde_path_to_error::deserialize(value).map_err(|cause| {
        ToolError(format!("The arguments do not fit {name}: {cause}. Nothing was run. Correct them and call it again."))
    })
}

/// The plain subset of JSON Schema that every provider and local server accepts.
fn parameters<A: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let generator = settings.with_transform(RecursiveTransform(simplify)).into_generator();
    let mut schema = generator.into_root_schema_for::<A>();
    schema.remove("title");
    schema.remove("description");
    schema.to_value()
}

/// Optional parameters are told by `required` alone.
fn simplify(schema: &mut Schema) {
    for noise in ["format", "default", "minimum"] {
        schema.remove(noise);
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::Array(types)) = schema.get("type")
        && let Some(only) = types.iter().find(|name| *name != "null").cloned()
    {
        schema.insert("type".into(), only);
    }
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = text.replace('\n', " ");
    }
}
