//! How long to wait before a failed request is made again.

use std::time::Duration;

use llm::{Error, ErrorKind};

/// A longer wait is the caller's, who can free the turn's slot meanwhile.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// `None` when it is time to give up. `retries` counts those made since the last reply.
pub(crate) fn wait(error: &Error, retries: u32) -> Option<Duration> {
    let (allowed, first_millis) = match error.kind {
        ErrorKind::RateLimit => (4, 2000),
        ErrorKind::Server | ErrorKind::Broken => (4, 500),
        ErrorKind::Unreachable => (2, 500),
        // Each of these has taken the whole idle timeout already.
        ErrorKind::Idle => (1, 500),
        ErrorKind::Key | ErrorKind::Billing | ErrorKind::Overflow | ErrorKind::NotFound | ErrorKind::Invalid => (0, 0),
    };
    if retries >= allowed {
        return None;
    }
    // Jitter keeps turns that failed together from coming back together.
    let own = Duration::from_millis(first_millis << retries).mul_f64(1.0 - fastrand::f64() / 4.0);
    Some(error.retry_after.unwrap_or(own)).filter(|wait| *wait <= LONGEST_WAIT)
}
