//! The far end of a link from another machine: two streams, joined to the Agent of this one.

use std::pin::pin;
use std::time::Duration;

use api::wire::GREETING;
use api::{Error, ErrorCode, HostKind};
use engine::Abort;
use host::Secrets;
use host::process::{Detached, Ending, Environment, run_hook};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, copy};
use tokio::time::{Instant, sleep, timeout};

use crate::connection::{link, socket};
use crate::{Home, Link, Starting, home};

/// The other end knows the case by these words.
pub(crate) const NOT_RUNNING: &str = "No Agent is running";
const PAUSE: Duration = Duration::from_millis(10);
/// For the answers that are still due when the input ends.
const LAST_ANSWERS: Duration = Duration::from_mins(1);

/// Until either side ends. An Agent that it starts stays.
pub async fn connect(
    home: &Home,
    starting: Starting,
    mut input: impl AsyncRead + Unpin,
    mut output: impl AsyncWrite + Unpin,
) -> Result<(), Error> {
    // A temporary one would work on nothing that is handed over here.
    if starting == Starting::IfNeeded && !is_lasting(home).await? {
        start(home).await?;
    }
    let stream = socket::connect(home)
        .await
        .map_err(|_| Error::new(ErrorCode::Disconnected, format!("{NOT_RUNNING} on {}.", home.root().display())))?;
    let (mut answers, mut questions) = tokio::io::split(stream);
    // A line that breaks is the other end's to mend, and there is nobody left to tell.
    let mut down = pin!(async {
        output.write_all(format!("{GREETING}\n").as_bytes()).await?;
        output.flush().await?;
        copy(&mut answers, &mut output).await
    });
    tokio::select! {
        _ = &mut down => {}
        _ = copy(&mut input, &mut questions) => {
            drop(questions.shutdown().await);
            drop(timeout(LAST_ANSWERS, down).await);
        }
    }
    Ok(())
}

async fn is_lasting(home: &Home) -> Result<bool, Error> {
    let Some(link) = Link::attach(home).await else { return Ok(false) };
    Ok(link.greet(home).await?.is_some_and(|agent| matches!(agent.host, HostKind::Serve | HostKind::Desktop)))
}

async fn start(home: &Home) -> Result<(), Error> {
    home.prepare()?;
    let failed =
        |cause: &str| Error::new(ErrorCode::Internal, format!("The Agent could not be started. {}", cause.trim()));
    let given = home::given(home).map(|root| (home::VARIABLE, root));
    let mut agent = if given.is_none() && start_unit().await {
        None
    } else {
        Some(Detached::start("serve", given, home.root()).map_err(|cause| failed(&cause.to_string()))?)
    };
    let deadline = Instant::now() + link::PATIENCE;
    while Instant::now() < deadline {
        // In this order, since it also ends when another has started at the same moment.
        let failure = match &mut agent {
            Some(agent) => agent.failure().await,
            None => None,
        };
        if is_lasting(home).await? {
            return Ok(());
        } else if let Some(cause) = failure {
            return Err(failed(&cause));
        }
        sleep(PAUSE).await;
    }
    Err(link::silent(home))
}

/// Whether the user has enabled the systemd unit, which has their keys. One started beside it would keep it out.
async fn start_unit() -> bool {
    const START: &str = "systemctl --user --quiet is-enabled workcenter && systemctl --user start workcenter";
    let environment = Environment::for_commands(&Secrets::from_environment(), &[], &[]).await;
    let finished = run_hook(START, &environment, &[], link::PATIENCE, &Abort::new()).await;
    finished.is_ok_and(|finished| finished.ending == Ending::Exited(0))
}
