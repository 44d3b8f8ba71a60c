//! Running a command.

use std::time::Duration;

use async_trait::async_trait;
use engine::{Abort, Fault, Output, Replay, Tool, ToolError};
use host::process::Ending;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Bench;

const DEFAULT_SECONDS: u64 = 600;
const MOST_SECONDS: u64 = 3600;

pub struct Bash {
    pub bench: Bench,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    command: String,
    /// In seconds. Default 600, at most 3600.
    timeout: Option<u64>,
}

#[async_trait]
impl Tool for Bash {
    type Args = Args;
    const NAME: &'static str = "Bash";
    const DESCRIPTION: &'static str = "Run a shell command and get its output, of which a long one keeps only the start \
        and end. Each call is a new shell in the workspace root: cd and variables do not carry over. There is no input \
        or terminal, so use non-interactive flags. Start a server with `cmd >/tmp/NAME.log 2>&1 &`; it is ended when \
        you finish. Prefer the file tools for reading, searching and editing.";
    const REPLAY: Replay = Replay::Unknown;

    async fn run(&self, args: Args, abort: &Abort) -> Result<Output, ToolError> {
        if args.command.trim().is_empty() {
            return Err(ToolError::new("The command is empty. Give the command to run."));
        }
        let seconds = args.timeout.filter(|seconds| *seconds > 0).unwrap_or(DEFAULT_SECONDS).min(MOST_SECONDS);
        let Bench { workspace, shell } = &self.bench;
        let finished = shell.run(&args.command, workspace.root(), Duration::from_secs(seconds), abort).await;
        let finished = finished.map_err(ToolError::new)?;
        let output = finished.output.trim_end();
        let fault = match finished.ending {
            Ending::Exited(0) if output.is_empty() => return Ok(Output::text("[Exit code 0, no output]")),
            Ending::Exited(0) => return Ok(Output::text(output)),
            Ending::Exited(code) => format!("Exit code {code}"),
            Ending::Signalled(signal) => format!("Ended by signal {signal}"),
            Ending::TimedOut => format!(
                "Timed out after {seconds} s and was ended, with all that it started. Check what it did. Then run \
                 less at once, raise `timeout` (at most {MOST_SECONDS}), or put it in the background with &."
            ),
            Ending::Aborted => {
                "The command was stopped, effect unknown. Check what it did before you repeat it.".into()
            }
        };
        Err(ToolError(if output.is_empty() { format!("[{fault}]") } else { format!("{output}\n[{fault}]") }))
    }

    fn fault(error: &ToolError) -> Fault {
        let exited = error.0.lines().next_back().is_some_and(|ending| ending.starts_with("[Exit code "));
        if exited { Fault::Exited } else { Fault::Uncertain }
    }
}
