//! `AskUser`, which in a Run is the outcome `waiting`. It is not listed, since a model would spend a request to load it.
//! Journals hold calls to it, so it is still answered.

use async_trait::async_trait;
use engine::{Abort, Output, Replay, Tool, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use super::outcome::{self, SubmitOutcome};

pub struct AskUser(pub SubmitOutcome);

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// Put so that it can be answered without reading anything else.
    question: String,
    /// Answers to choose from, the best first. The user sees them numbered from 1, and may reply with a number.
    options: Option<Vec<String>>,
}

#[async_trait]
impl Tool for AskUser {
    type Args = Args;
    const NAME: &'static str = "AskUser";
    const DESCRIPTION: &'static str = "Ask the user a question: the same as SubmitOutcome with `waiting`. Your work \
        stops until they answer, which may take hours, and then goes on from here.";
    const REPLAY: Replay = Replay::Safe;

    async fn run(&self, Args { question, options }: Args, abort: &Abort) -> Result<Output, ToolError> {
        self.0.run(outcome::Args::waiting(question, options), abort).await
    }
}
