//! Running a command.

use std::time::Duration;

use async_trait::async_trait;
use engine::{Abort, Output, Replay, Tool, ToolError};
use host::process::{Ending, Finished};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Bench;
use crate::tasks::FOLLOWERS;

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
    /// For a server or a long job: return at once, with no default timeout. You are told when it ends.
    background: Option<bool>,
}

#[async_trait]
impl Tool for Bash {
    type Args = Args;
    const NAME: &'static str = "Bash";
    const DESCRIPTION: &'static str = "Run a shell command and get its output, of which a long one shows only the start \
        and end. Each call is a new shell in the workspace root: cd and variables do not carry over. There is no input \
        or terminal, so use non-interactive flags. What a command leaves running is ended when you finish. \
        Prefer the file tools for reading, searching and editing.";
    const REPLAY: Replay = Replay::Unknown;
    const INSPECTS: bool = true;

    async fn run(&self, args: Args, abort: &Abort) -> Result<Output, ToolError> {
        if args.command.trim().is_empty() {
            return Err(ToolError::refused("The command is empty. Give the command to run."));
        }
        let timeout = args.timeout.filter(|seconds| *seconds > 0);
        if args.background == Some(true) {
            let started = self.start(&args.command, timeout.map_or(Duration::MAX, Duration::from_secs));
            return started.map_err(ToolError::refused);
        }
        let seconds = timeout.unwrap_or(DEFAULT_SECONDS).min(MOST_SECONDS);
        let Finished { ending, output, .. } = self.wait_for(&args.command, Duration::from_secs(seconds), abort).await?;
        let output = output.trim_end();
        let fault = match ending {
            Ending::Exited(0) if output.is_empty() => return Ok(Output::text("[Exit code 0, no output]")),
            Ending::Exited(0) => return Ok(Output::text(output)),
            Ending::Exited(code) => format!("Exit code {code}"),
            Ending::Signalled(signal) => format!("Ended by signal {signal}"),
            Ending::TimedOut => format!(
                "Timed out after {seconds} s and was ended, with all that it started. Check what it did. Then run \
                 less at once, raise `timeout` (at most {MOST_SECONDS}), or set `background`."
            ),
            Ending::Aborted => {
                "The command was stopped, effect unknown. Check what it did before you repeat it.".into()
            }
        };
        let advice = self.bench.shell.sandbox().and_then(|sandbox| sandbox.advice(output));
        let notes = advice.into_iter().chain([fault]).map(|note| format!("[{note}]")).collect::<Vec<_>>().join("\n");
        let text = if output.is_empty() { notes } else { format!("{output}\n{notes}") };
        let has_exited = matches!(ending, Ending::Exited(_));
        Err(if has_exited { ToolError::exited(text) } else { ToolError::uncertain(text) })
    }

    /// A command that only sleeps, as one does between the calls that poll.
    fn waits(args: &Args) -> bool {
        let time = args.command.trim().strip_prefix("sleep ").filter(|_| args.background != Some(true));
        time.and_then(|time| time.trim().trim_end_matches(['s', 'm']).parse::<f64>().ok())
            .is_some_and(|time| time > 0.0)
    }
}

impl Bash {
    /// An output that is cut begins with where the whole of it is.
    async fn wait_for(&self, command: &str, timeout: Duration, abort: &Abort) -> Result<Finished, ToolError> {
        let Bench { workspace, shell, tasks, .. } = &self.bench;
        let spool = tasks.spool(command);
        let fed = spool.clone();
        let running = shell.run_with_listener(command, workspace.root(), timeout, abort, move |bytes| fed.push(bytes));
        let mut finished = running.await.map_err(ToolError::new)?;
        if let Some(note) = spool.finish() {
            finished.output.insert_str(0, &format!("[{note}]\n"));
        }
        Ok(finished)
    }

    fn start(&self, command: &str, timeout: Duration) -> Result<Output, ToolError> {
        let Bench { workspace, shell, tasks, .. } = &self.bench;
        let background = shell.background(command, workspace.root()).map_err(ToolError::new)?;
        let task = tasks.start(command, background, timeout)?;
        let end = if tasks.are_lasting() {
            "It goes on after your reply, and if it ends then, you are told with the user's next message."
        } else {
            "It is ended when you give your outcome, so wait for it first if you need its result."
        };
        let text = format!(
            "Started task {task}. ReadTaskLog reads its output or waits for it, CancelTask ends it, and ListTasks \
             shows all tasks. {end}"
        );
        Ok(FOLLOWERS.into_iter().fold(Output::text(text), Output::loading))
    }
}
