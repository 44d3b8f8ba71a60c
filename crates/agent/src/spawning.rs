//! Work that runs apart from its caller's task.

use crate::failure::{Failure, internal};

/// Does work that blocks off the async threads.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Failure> {
    Ok(tokio::task::spawn_blocking(work).await.map_err(internal)?)
}

/// A caller that is dropped between the commit and its effects would leave the two apart.
/// It begins at once, and so adds nothing to the size of its caller's future.
pub fn uncancellable<T: Send + 'static>(
    change: impl Future<Output = Result<T, Failure>> + Send + 'static,
) -> impl Future<Output = Result<T, Failure>> {
    let task = tokio::spawn(change);
    async move { task.await.map_err(internal)? }
}
