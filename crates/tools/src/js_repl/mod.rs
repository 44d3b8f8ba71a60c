//! Running JavaScript, for sums and data that need no file.

mod interpreter;

use std::time::Duration;

use async_trait::async_trait;
use engine::{Abort, Output, Replay, Tool, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::Mutex;

use self::interpreter::{Ending, Evaluation, Interpreter, MEMORY};

const DEFAULT_SECONDS: u64 = 10;
const MOST_SECONDS: u64 = 120;
const MOST_BYTES: usize = 20_000;
/// A few built-in functions do not look up from their work. One that goes on this long after a halt is left behind.
const GRACE: Duration = Duration::from_secs(3);
const FRESH: &str = "[This is a new context. If you defined anything earlier, a restart or a reset has lost it.]";

pub struct JsRepl {
    page: usize,
    /// Started by the first call.
    interpreter: Mutex<Option<Interpreter>>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    code: String,
    /// In seconds. Default 10, at most 120.
    timeout: Option<u64>,
    /// Forget all variables first.
    reset: Option<bool>,
}

impl JsRepl {
    pub fn new(page: usize) -> Self {
        Self { page, interpreter: Mutex::default() }
    }
}

#[async_trait]
impl Tool for JsRepl {
    type Args = Args;
    const NAME: &'static str = "JsRepl";
    const DESCRIPTION: &'static str = "Run JavaScript to calculate, to reshape JSON or to try a regular expression. You \
        get what console.log printed and the value of the last expression. Variables last between calls; use `var` for \
        one that you may declare again. It has await, but no files, network, timers or modules: for those use Bash.";
    const REPLAY: Replay = Replay::Safe;

    async fn run(&self, args: Args, abort: &Abort) -> Result<Output, ToolError> {
        let mut slot = self.interpreter.lock().await;
        let (interpreter, fresh) = match slot.take().filter(|_| args.reset != Some(true)) {
            Some(interpreter) => (interpreter, None),
            None => (Interpreter::start(self.page.min(MOST_BYTES) / 2).map_err(ToolError::new)?, Some(FRESH)),
        };
        let seconds = args.timeout.filter(|seconds| *seconds > 0).unwrap_or(DEFAULT_SECONDS).min(MOST_SECONDS);
        let halt = abort.child_token();
        let _halt_if_dropped = halt.drop_guard_ref();
        let give_up = async {
            halt.run_until_cancelled(tokio::time::sleep(Duration::from_secs(seconds))).await;
            halt.cancel();
            tokio::time::sleep(GRACE).await;
        };
        let evaluation = tokio::select! {
            evaluation = interpreter.evaluate(args.code, halt.clone()) => evaluation,
            () = give_up => None,
        };
        let Some(Evaluation { text, ending }) = evaluation else {
            return Err(ToolError::new("The code could not be finished, and all variables are lost. Do less at once."));
        };
        let note = match ending {
            Ending::Returned if text.is_empty() => "undefined".into(),
            Ending::Returned | Ending::Threw => String::new(),
            Ending::Halted if abort.is_cancelled() => "[The code was stopped.]".into(),
            Ending::Halted => format!("[Ended after {seconds} s. Do less, or raise `timeout` up to {MOST_SECONDS}.]"),
            Ending::OutOfMemory => format!("[Out of memory at {} MiB. All variables are lost.]", MEMORY >> 20),
        };
        *slot = (ending != Ending::OutOfMemory).then_some(interpreter);
        let parts = fresh.into_iter().chain([text.as_str(), &note]).filter(|part| !part.is_empty());
        let text = parts.collect::<Vec<_>>().join("\n");
        if ending == Ending::Returned { Ok(Output::text(text)) } else { Err(ToolError::new(text)) }
    }
}
