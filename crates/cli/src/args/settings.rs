//! The commands under `provider` and `key`.

use api::Protocol;
use clap::{Args, Subcommand};

use super::word;

#[derive(Debug, Subcommand)]
pub enum Provider {
    /// Save a provider, and make one of its models the primary one
    Add {
        #[command(flatten)]
        endpoint: Endpoint,
        /// The model's id [default: the primary one if it is this provider's, else the preset's]
        #[arg(long)]
        model: Option<String>,
    },
    /// List the models that a provider offers
    Models(Endpoint),
    /// Send one small request, to see that a model answers and calls tools
    Test {
        #[command(flatten)]
        endpoint: Endpoint,
        /// The model's id [default: the primary one if it is this provider's, else the preset's]
        #[arg(long)]
        model: Option<String>,
    },
}

#[derive(Debug, Args)]
pub struct Endpoint {
    /// A saved provider, a preset (`settings` lists both) or a new name
    pub name: String,
    /// The address of its API [default: the saved provider's or the preset's]
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// anthropic, openai-responses or openai-chat [default: the saved provider's or the preset's]
    #[arg(long, value_parser = word::<Protocol>)]
    pub protocol: Option<Protocol>,
    /// Read the key from standard input
    #[arg(long)]
    pub key_stdin: bool,
}

#[derive(Debug, Subcommand)]
pub enum Key {
    /// Read a key from standard input into the keychain
    Set {
        /// The provider's name
        name: String,
    },
    /// Remove a key from the keychain
    Remove {
        /// The provider's name
        name: String,
    },
}
