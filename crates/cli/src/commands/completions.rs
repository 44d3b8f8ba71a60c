//! `completions`.

use clap::{Command, CommandFactory};
use clap_complete::Shell;

use crate::args::Cli;

pub fn script(shell: Shell) -> String {
    let mut built = Cli::command();
    built.build();
    let mut whole = built.clone().mut_subcommand("help", |help| help.mut_subcommands(|it| filled(it, &built)));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut whole, "workcenter", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// `clap` copies the tree under `help` before deferred commands, such as `git`, have their own subcommands. So those are
/// taken from `git help`.
fn filled(topic: Command, built: &Command) -> Command {
    let own_help = built.find_subcommand(topic.get_name()).and_then(|command| command.find_subcommand("help"));
    let Some(own_help) = own_help.filter(|_| !topic.has_subcommands() && topic.get_name() != "help") else {
        return topic;
    };
    let path = topic.get_bin_name().unwrap_or_default().to_owned();
    let missing = own_help.get_subcommands().filter(|it| it.get_name() != "help");
    topic.subcommands(missing.map(|it| it.clone().bin_name(format!("{path} {}", it.get_name()))))
}
