//! `workcenter`: turns arguments into requests to the Agent, and its answers into text. It holds no rules.

mod args;
mod channel;
mod commands;
mod elsewhere;
mod failure;
mod input;
mod mcp;
mod output;
mod page;
mod render;
mod screen;
mod signal;
mod terminal;
#[cfg(test)]
mod tests;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use crate::args::{Cli, Command};
use crate::failure::Failure;

const ERROR: u8 = 1;
const MOST_WORKERS: usize = 4;

fn main() -> ExitCode {
    let matches = Cli::command().bin_name(render::ways::program()).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    ExitCode::from(run(cli).unwrap_or_else(|failure| {
        terminal::tell(&render::ways::failure(&failure));
        ERROR
    }))
}

fn run(cli: Cli) -> Result<u8, Failure> {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(workers(&cli)).enable_all().build();
    let runtime = runtime.map_err(|cause| Failure::new(format!("Threads cannot be started: {cause}.")))?;
    let code = runtime.block_on(commands::carry_out(cli));
    // What was hosted has been closed. A search that is still walking a large folder must not hold up the exit.
    runtime.shutdown_background();
    code
}

/// Heavy work has threads of its own. For the rest, waking a second worker costs one item more than it saves.
fn workers(cli: &Cli) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    if matches!(cli.command, Command::Serve) { cores.min(MOST_WORKERS) } else { 1 }
}
