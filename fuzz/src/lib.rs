//! What the targets share.

use tokio::runtime::{Builder, Runtime};

/// Pieces of 1 to 32 bytes. The input's last bytes give the sizes, so that a seed can be plain text.
pub fn in_chunks(bytes: &[u8]) -> Vec<Vec<u8>> {
    let (mut sizes, mut rest) = (bytes.iter().rev().map(|byte| usize::from(byte % 32) + 1), bytes);
    std::iter::from_fn(|| {
        let chunk = rest.split_off(..sizes.next()?.min(rest.len()))?;
        (!chunk.is_empty()).then(|| chunk.to_vec())
    })
    .collect()
}

/// Two inputs from one, parted by its first zero byte.
pub fn halves(bytes: &[u8]) -> (&[u8], &[u8]) {
    bytes.iter().position(|byte| *byte == 0).map_or((bytes, &[]), |at| (&bytes[..at], &bytes[at + 1..]))
}

/// On a clock that skips every wait, and with no access to the network.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    thread_local! {
        static RUNTIME: Runtime = Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    }
    RUNTIME.with(|runtime| runtime.block_on(future))
}
