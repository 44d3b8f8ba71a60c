//! Being asked to stop.

use std::io;

/// Resolves at SIGTERM, SIGINT or SIGHUP. One that arrives after this call and before the first poll counts too.
#[cfg(unix)]
pub fn termination() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}

/// Resolves at Ctrl-C or Ctrl-Break, or when the console closes or Windows shuts down.
#[cfg(windows)]
pub fn termination() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};

    let (mut interrupt, mut quit, mut close, mut shutdown) =
        (ctrl_c()?, ctrl_break()?, ctrl_close()?, ctrl_shutdown()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = quit.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use rustix::process::{Signal, getpid, kill_process};

    use crate::testing::{Apart, apart};

    #[tokio::test]
    async fn each_signal_is_caught_even_before_the_first_poll() {
        if apart().is_none() {
            return Apart::new().passes();
        }
        for signal in [Signal::TERM, Signal::INT, Signal::HUP] {
            let asked = super::termination().unwrap();
            kill_process(getpid(), signal).unwrap();
            tokio::time::timeout(Duration::from_secs(30), asked).await.unwrap();
        }
    }
}
