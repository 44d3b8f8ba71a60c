//! Running one call, or settling one that a crash cut off.

use std::panic::AssertUnwindSafe;
use std::time::Instant;

use futures_util::FutureExt;
use llm::Call;

use crate::conversation::Begun;
use crate::progress::identity;
use crate::toolbox::{AnyTool, Nature};
use crate::{Abort, Output, Replay, ToolError, ToolErrorKind, Toolbox};

const EFFECT_UNKNOWN: &str = "effect unknown";
const INTERRUPTED: &str = "A restart interrupted this call, so its effect is unknown: it may have done all, part or \
    none of its work. Check before you repeat it.";
const TOOK_EFFECT: &str = "A restart interrupted this call. Its target has changed since it began, so it seems to have \
    taken effect and was not made again. Read the target before you change it further.";

/// A call whose tool exists and whose arguments fit.
pub(super) struct Admitted<'a> {
    tool: &'a dyn AnyTool,
    pub call: Call,
    pub nature: Nature,
    pub begun: Option<Begun>,
}

pub(super) struct Outcome {
    pub call_id: String,
    pub identity: u64,
    pub output: Output,
    pub fault: Option<ToolErrorKind>,
    /// `None` if the call never reached its tool.
    pub reached: Option<Nature>,
    pub millis: u64,
}

impl Outcome {
    pub fn refusal(call: &Call, text: impl Into<String>) -> Self {
        Self {
            call_id: call.id.clone(),
            identity: identity(call),
            output: Output::text(text),
            fault: Some(ToolErrorKind::Refused),
            reached: None,
            millis: 0,
        }
    }

    pub fn unknown(call: &Call) -> Self {
        let nature = Nature { replay: Replay::Unknown, parallel: false, inspects: false, waits: false };
        Self { fault: Some(ToolErrorKind::Uncertain), reached: Some(nature), ..Self::refusal(call, INTERRUPTED) }
    }
}

impl<'a> Admitted<'a> {
    pub fn new(tools: &'a Toolbox, call: &Call, begun: Option<&Begun>) -> Result<Self, ToolError> {
        let tool = tools.find(&call.name)?;
        Ok(Self { tool, nature: tool.nature(&call.arguments)?, call: call.clone(), begun: begun.cloned() })
    }

    pub async fn witness(&self) -> Option<String> {
        AssertUnwindSafe(self.tool.witness(&self.call.arguments)).catch_unwind().await.ok().flatten()
    }

    /// The tool is never dropped midway: it sees the abort, cleans up and says how far it got.
    pub async fn run(&self, abort: &Abort) -> Outcome {
        let started = Instant::now();
        let answer = match &self.begun {
            Some(Begun { replay: Replay::Witnessed, witness }) => match (witness, self.witness().await) {
                (Some(then), Some(now)) if *then == now => self.attempt(abort).await,
                (Some(_), Some(_)) => Ok(Output::text(TOOK_EFFECT)),
                _ => return Outcome::unknown(&self.call),
            },
            _ => self.attempt(abort).await,
        };
        let (output, fault) = match answer {
            Ok(output) => (output, None),
            Err((text, ToolErrorKind::Uncertain)) if abort.is_cancelled() && !text.contains(EFFECT_UNKNOWN) => (
                Output::text(format!("{text}\n[The call was stopped, {EFFECT_UNKNOWN}.]")),
                Some(ToolErrorKind::Uncertain),
            ),
            Err((text, fault)) => (Output::text(text), Some(fault)),
        };
        let millis = started.elapsed().as_millis() as u64;
        Outcome { output, fault, reached: Some(self.nature), millis, ..Outcome::refusal(&self.call, "") }
    }

    async fn attempt(&self, abort: &Abort) -> Result<Output, (String, ToolErrorKind)> {
        let Call { name, arguments, .. } = &self.call;
        let assumed = ToolErrorKind::assumed(self.nature.replay);
        match AssertUnwindSafe(self.tool.run(arguments, abort)).catch_unwind().await {
            Ok(answer) => answer.map_err(|error| (error.text, error.kind.unwrap_or(assumed))),
            Err(_) => {
                tracing::error!(tool = name, "a tool panicked");
                let text = format!("{name} broke down on this call. Check what it did, and do it another way.");
                Err((text, assumed))
            }
        }
    }
}
