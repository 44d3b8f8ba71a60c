//! Being asked to end.

use crate::failure::Failure;

/// Listens from now on, and not only once the future is awaited.
pub fn termination() -> Result<impl Future<Output = ()>, Failure> {
    agent::termination().map_err(|cause| {
        Failure::new(format!(
            "Ctrl-C and SIGTERM cannot be listened for, so work could not be stopped cleanly: {cause}."
        ))
    })
}
