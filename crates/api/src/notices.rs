//! The notices of one connection, and whether any were missed.

use std::future::poll_fn;
use std::task::{Context, Poll};

use tokio::sync::mpsc;

use crate::Notice;

/// A reader that falls further behind than this sees a gap.
const MOST_UNREAD: usize = 4_096;

#[derive(Debug)]
pub struct Notices {
    unread: mpsc::Receiver<Notice>,
    last: u64,
}

impl Notices {
    pub(crate) fn channel() -> (mpsc::Sender<Notice>, Self) {
        let (sender, unread) = mpsc::channel(MOST_UNREAD);
        (sender, Self { unread, last: 0 })
    }

    /// The next, and whether others may have been missed, so that the reader must fetch again. `None` once the
    /// connection has ended.
    pub async fn recv(&mut self) -> Option<(Notice, bool)> {
        poll_fn(|context| self.poll_recv(context)).await
    }

    pub fn poll_recv(&mut self, context: &mut Context<'_>) -> Poll<Option<(Notice, bool)>> {
        let Some(notice) = std::task::ready!(self.unread.poll_recv(context)) else { return Poll::Ready(None) };
        let has_gap = std::mem::replace(&mut self.last, notice.seq).checked_add(1) != Some(notice.seq);
        // The latest may then have been dropped, with none after to show the gap.
        let was_full = self.unread.capacity() <= 1;
        Poll::Ready(Some((notice, has_gap || was_full)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::News;

    /// The numbers of the notices that came with a warning.
    async fn warned(sent: impl IntoIterator<Item = u64>) -> Vec<u64> {
        let (sender, mut notices) = Notices::channel();
        for seq in sent {
            drop(sender.try_send(Notice { seq, news: News::Settings }));
        }
        drop(sender);
        let mut warned = Vec::new();
        while let Some((notice, missed_some)) = notices.recv().await {
            warned.extend(missed_some.then_some(notice.seq));
        }
        warned
    }

    #[tokio::test]
    async fn a_gap_is_told_once_with_the_notice_after_it() {
        assert_eq!(warned([1, 2, 5, 6]).await, [5]);
        assert_eq!(warned([2, 3]).await, [2]);
        assert_eq!(warned([u64::MAX, 0]).await, [u64::MAX, 0]);
    }

    #[tokio::test]
    async fn a_reader_that_fell_behind_is_told_though_no_later_notice_shows_the_gap() {
        assert_eq!(warned(1..=MOST_UNREAD as u64 + 1).await, [1]);
    }
}
