//! Reaching another machine's Agent through the user's own `ssh`, which runs `workcenter connect` there.

mod trouble;

use std::time::{Duration, Instant};

use api::wire::GREETING;
use api::{Client, ErrorCode};
use host::Secrets;
use host::process::Tunnel;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::time::timeout;
pub use trouble::Trouble;

use crate::config::Config;
use crate::{Home, Link, Remote};

/// For the login, and for the Agent there to start.
const TIME_TO_GREET: Duration = Duration::from_secs(30);
/// For an Agent that owes an answer to give any sign of life.
const PATIENCE: Duration = Duration::from_secs(30);
const LONGEST_BANNER: u64 = 64 * 1024;

/// `ssh` takes the first value that it is given for an option, so nothing overrides these.
const FIXED: [&str; 3] = ["BatchMode=yes", "RemoteCommand=none", "LogLevel=ERROR"];
/// `ssh_args` may override these. A shared connection is used but never begun, since it would end with this one.
const USUAL: [&str; 5] = [
    "ConnectTimeout=15",
    "ServerAliveInterval=15",
    "ServerAliveCountMax=2",
    "ClearAllForwardings=yes",
    "ControlMaster=no",
];

/// Whether an Agent is started there if none is running.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Starting {
    IfNeeded,
    Never,
}

impl Remote {
    /// `home` is this machine's, whose keys `ssh` is not given.
    pub async fn open(&self, home: &Home, starting: Starting) -> Result<Link, Trouble> {
        let config = Config::load(&home.config()).unwrap_or_default();
        let environment = config.environment(&Secrets::from_environment(), &config.commands.pass_env).await;
        let (mut tunnel, output, input) =
            Tunnel::open(&environment, "ssh", &self.arguments(starting)).map_err(Trouble::NoSsh)?;
        // Nothing is sent before the greeting, since a login that asks a question would take it for the answer.
        let (mut output, mut banner) = (BufReader::new(output), Vec::new());
        match timeout(TIME_TO_GREET, read_to_greeting(&mut output, &mut banner)).await {
            Ok(true) => {}
            Ok(false) if (banner.len() as u64) < LONGEST_BANNER => {
                let (code, said) = tunnel.last_words().await;
                return Err(Trouble::of_ending(self, code, &said, &banner));
            }
            _ => return Err(Trouble::of_no_greeting(self, &tunnel.last_words().await.1, &banner)),
        }
        let (client, notices) = Client::over(tokio::io::join(output, input), Some(PATIENCE));
        let mut link = Link::through(tunnel, client, notices);
        let host = self.host().into();
        match link.client.greet().await {
            Ok(agent) if agent.protocol == api::PROTOCOL => Ok(link),
            Ok(agent) => Err(Trouble::Protocol { host, version: agent.version.clone(), protocol: agent.protocol }),
            Err(error) if error.code == ErrorCode::Disconnected => Err(self.why_lost(&mut link).await),
            Err(error) => Err(Trouble::Failed { host, said: error.message }),
        }
    }

    /// For when the link has ended.
    pub async fn why_lost(&self, link: &mut Link) -> Trouble {
        let said = match (link.client.breach(), link.tunnel()) {
            (Some(breach), _) => breach.to_string(),
            (None, Some(tunnel)) => tunnel.last_words().await.1,
            (None, None) => String::new(),
        };
        Trouble::of_loss(self, &said)
    }

    fn arguments(&self, starting: Starting) -> Vec<String> {
        let options = |all: &[&str]| Vec::from_iter(all.iter().flat_map(|option| ["-o", option]).map(String::from));
        let quote = |word: &str| shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into_owned();
        // The shell there is to expand `~/`, and nothing else.
        let program = self.program();
        let program = program.strip_prefix("~/").map_or_else(|| quote(program), |rest| format!("~/{}", quote(rest)));
        let command = format!("{program} connect{}", if starting == Starting::Never { " --no-start" } else { "" });
        // The user's keys and display stay here, unless `ssh_args` forwards them.
        let (private, last) = (["-a", "-x"].map(String::from), ["-T", "--", self.host(), &command].map(String::from));
        [&options(&FIXED)[..], &private, &self.ssh_args, &options(&USUAL), &last].concat()
    }
}

/// Whether it came. What came before it is left in `banner`.
async fn read_to_greeting(output: impl AsyncBufRead + Unpin, banner: &mut Vec<u8>) -> bool {
    let mut output = output.take(LONGEST_BANNER);
    while let Ok(1..) = output.read_until(b'\n', banner).await {
        if banner.trim_ascii_end().ends_with(GREETING.as_bytes()) {
            return true;
        }
    }
    false
}

/// The pauses between attempts to reach an Agent.
#[derive(Default)]
pub struct Backoff {
    /// The last one, and when it ended.
    last: Option<(Duration, Instant)>,
}

impl Backoff {
    const FIRST: Duration = Duration::from_millis(250);
    const LONGEST: Duration = Duration::from_secs(30);
    /// A link that held for this long was a good one, and the pauses begin anew.
    const LASTING: Duration = Duration::from_mins(1);
    /// A server may ban whoever fails to log in again and again.
    const FOR_A_PERSON: Duration = Duration::from_mins(15);

    pub fn after(&mut self, trouble: &Trouble) -> Duration {
        if trouble.needs_person() {
            return Self::FOR_A_PERSON;
        }
        let recent = self.last.filter(|(_, ended)| ended.elapsed() < Self::LASTING);
        let pause = recent.map_or(Self::FIRST, |(last, _)| Self::LONGEST.min(last * 2));
        self.last = Some((pause, Instant::now() + pause));
        pause
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_host_comes_after_all_options_and_the_program_is_one_word() {
        for (program, command) in [
            (json!(null), "workcenter connect"),
            (json!("~/my bin/wc"), "~/'my bin/wc' connect"),
            (json!("/a/$(b); c"), "'/a/$(b); c' connect"),
        ] {
            let remote = Remote::read(json!({ "ssh": "build", "ssh_args": ["-p", "2222"], "program": program }));
            let arguments = remote.unwrap().arguments(Starting::IfNeeded);
            assert_eq!(arguments[arguments.len() - 3..], ["--", "build", command]);
        }
    }

    #[test]
    fn pauses_grow_to_a_limit_and_a_refused_login_is_not_hammered() {
        let (mut backoff, lost) = (Backoff::default(), Trouble::Lost { host: "a".into(), said: String::new() });
        let pauses = Vec::from_iter((0..9).map(|_| backoff.after(&lost).as_millis()));
        assert_eq!(pauses, [250, 500, 1_000, 2_000, 4_000, 8_000, 16_000, 30_000, 30_000]);
        assert_eq!(Backoff::default().after(&Trouble::Login { host: "a".into() }), Duration::from_mins(15));
    }
}
