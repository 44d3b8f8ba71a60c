//! Why another machine's Agent cannot be reached, and the way out.

use api::{Error, ErrorCode};

use crate::Remote;

const QUOTED_LINES: usize = 4;
const LONGEST_LINE: usize = 300;
/// `ssh` ends so when the fault is its own, and not that of the command.
const SSH_FAILED: i32 = 255;

#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    #[error("`ssh` could not be run: {0}. Install OpenSSH's client, and see that it is on your PATH.")]
    NoSsh(std::io::Error),
    #[error("`ssh` refused its options for {host}. Mend this Agent's ssh_args, or your SSH configuration.{}", below(.said))]
    Options { host: String, said: String },
    #[error("No host called {host} was found. Check the name, your SSH configuration, and your network or VPN.")]
    UnknownHost { host: String },
    #[error("{host} cannot be reached. Check that it is up, and that `ssh {host}` logs in.{}", below(.said))]
    Unreachable { host: String, said: String },
    #[error(
        "The host key of {host} has changed, so `ssh` refused to connect. Someone may be in between. If you know why it \
         changed, run `ssh {host}` in a terminal, which tells how to remove the old key."
    )]
    ChangedKey { host: String },
    #[error("The host key of {host} is not known yet. Run `ssh {host}` in a terminal, check the key, and accept it.")]
    UnknownKey { host: String },
    #[error(
        "{host} took none of your keys, and Work Center never asks for a password. Put a key there with \
         `ssh-copy-id {host}`, or unlock yours with `ssh-add`."
    )]
    Login { host: String },
    #[error(
        "{host} has no program `{program}` that can be run. Install Work Center's command line there, and give its path \
         as this Agent's `program` unless it is on the PATH of a login without a terminal.{}", below(.said)
    )]
    NoProgram { host: String, program: String, said: String },
    #[error("The `workcenter` on {host} is too old to be reached from another machine. Update it.")]
    TooOld { host: String },
    #[error(
        "The Agent on {host} is of release {version} and speaks protocol {protocol}, where this program speaks {}. Update \
         the older of the two, and start it again.",
        api::PROTOCOL
    )]
    Protocol { host: String, version: String, protocol: u32 },
    #[error(
        "The login on {host} printed text, and did not go on to Work Center. Keep its start-up files from asking \
         questions or starting other programs where there is no terminal.{}", below(.said)
    )]
    Banner { host: String, said: String },
    #[error("{host} gave no answer in time. Check that `ssh {host} true` ends without asking anything.{}", below(.said))]
    Silent { host: String, said: String },
    #[error("No Agent answered on {host}. Check that `program` there is Work Center, and that it can start.{}", below(.said))]
    Failed { host: String, said: String },
    #[error("{host} can be reached, and no Agent is running there. The next command for it starts one.")]
    NotRunning { host: String },
    #[error("The link to {host} was lost. The Agent there needs none to go on with its work.{}", below(.said))]
    Lost { host: String, said: String },
}

/// The last lines of what another program said, with nothing in them that a terminal would obey.
fn below(said: &str) -> String {
    let lines = Vec::from_iter(said.lines().filter(|line| !line.trim().is_empty()));
    let shown = |line: &&str| format!("\n{}", work::text::headline(&line.replace(char::is_control, " "), LONGEST_LINE));
    lines[lines.len().saturating_sub(QUOTED_LINES)..].iter().map(shown).collect()
}

impl Trouble {
    /// `ssh` ended before the greeting. It is not translated, and tells its faults apart by words alone.
    pub(super) fn of_ending(remote: &Remote, code: Option<i32>, said: &str, banner: &[u8]) -> Self {
        let (host, says) = (remote.host().into(), |signs: &[&str]| signs.iter().any(|sign| said.contains(sign)));
        let said = if said.trim().is_empty() { String::from_utf8_lossy(banner).into() } else { said.into() };
        match code {
            Some(SSH_FAILED) | None => match () {
                () if says(&["HOST IDENTIFICATION HAS CHANGED", "REVOKED HOST KEY"]) => Self::ChangedKey { host },
                () if says(&["Host key verification failed"]) => Self::UnknownKey { host },
                () if says(&["Permission denied (", "Too many authentication failures"]) => Self::Login { host },
                () if says(&["Could not resolve hostname"]) => Self::UnknownHost { host },
                () if says(&["usage: ssh", "Bad ", "command-line", "user config file"]) => Self::Options { host, said },
                () => Self::Unreachable { host, said },
            },
            Some(126 | 127) => Self::NoProgram { host, program: remote.program().into(), said },
            Some(2) if says(&["unrecognized subcommand 'connect'"]) => Self::TooOld { host },
            Some(_) if says(&[crate::connection::connect::NOT_RUNNING]) => Self::NotRunning { host },
            Some(_) => Self::Failed { host, said },
        }
    }

    /// `ssh` is still running, and the greeting is overdue.
    pub(super) fn of_no_greeting(remote: &Remote, said: &str, banner: &[u8]) -> Self {
        let host = remote.host().into();
        match banner {
            [] => Self::Silent { host, said: said.into() },
            _ => Self::Banner { host, said: String::from_utf8_lossy(banner).into() },
        }
    }

    pub(super) fn of_loss(remote: &Remote, said: &str) -> Self {
        Self::Lost { host: remote.host().into(), said: said.into() }
    }

    /// Whether waiting is unlikely to mend it.
    pub fn needs_person(&self) -> bool {
        use Trouble::*;
        !matches!(self, UnknownHost { .. } | Unreachable { .. } | Silent { .. } | NotRunning { .. } | Lost { .. })
    }
}

impl From<Trouble> for Error {
    fn from(trouble: Trouble) -> Self {
        Self::new(ErrorCode::Disconnected, trouble)
    }
}
