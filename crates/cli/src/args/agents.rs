//! The commands about Agents on other machines.

use clap::Subcommand;

#[derive(Debug, Subcommand)]
pub enum Agents {
    /// List this machine's Agent and those in config.toml, with whether each is running
    List,
    /// Connect to an Agent, starting it if need be, and save it if that works
    Add {
        /// What --agent is to call it
        name: String,
        /// A host or an alias from your SSH configuration
        #[arg(long, value_name = "HOST")]
        ssh: String,
        /// One more argument for `ssh` (repeatable)
        #[arg(long, value_name = "ARGUMENT", allow_hyphen_values = true)]
        ssh_arg: Vec<String>,
        /// The path of `workcenter` there [default: the one on its PATH]
        #[arg(long, value_name = "PATH")]
        program: Option<String>,
        /// Save it without connecting
        #[arg(long)]
        no_test: bool,
        /// Replace an Agent of this name
        #[arg(long)]
        force: bool,
    },
    /// Connect to an Agent, starting it if need be
    Test {
        /// Its name in config.toml
        name: String,
    },
    /// Take an Agent out of config.toml, leaving it and its work as they are
    Remove {
        /// Its name in config.toml
        name: String,
    },
}
