//! Follows the items that a caller has work for. With no Agent running, this process hosts one for them, as `wait` does.

use std::collections::HashMap;

use api::{Error, ErrorCode, HostKind, ItemView, News, Request};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::channel::Channel;
use crate::commands::follow::is_settled;
use crate::terminal;

pub struct Attendance {
    /// Never opened. Each call and each followed item has a line of its own, so that the home is free in between.
    pattern: Channel,
    /// By item. Each is cancelled when nothing more will happen to that without a person.
    settled: Mutex<HashMap<String, CancellationToken>>,
    followers: TaskTracker,
    ending: CancellationToken,
}

impl Attendance {
    pub fn new(channel: &Channel) -> Self {
        let (settled, followers, ending) = Default::default();
        Self { pattern: channel.beside(HostKind::None), settled, followers, ending }
    }

    pub fn channel(&self) -> Channel {
        self.pattern.beside(HostKind::None)
    }

    /// With `anew`, the item has just been given work, which a follower that is on its way out may not have seen.
    pub fn attend(&self, id: &str, anew: bool) -> CancellationToken {
        let mut all = self.settled.lock();
        all.retain(|_, settled| !settled.is_cancelled());
        if let Some(settled) = all.get(id).filter(|_| !anew) {
            return settled.clone();
        }
        let (settled, ending) = (CancellationToken::new(), self.ending.clone());
        all.insert(id.into(), settled.clone());
        let (mut channel, id, guard) =
            (self.pattern.beside(HostKind::Temporary), id.to_owned(), settled.clone().drop_guard());
        self.followers.spawn(async move {
            if let Some(Err(error)) = ending.run_until_cancelled(Box::pin(follow(&mut channel, &id))).await {
                terminal::say(format!("Item {id} is no longer followed. {error}"));
            }
            drop(guard);
            if let Some(link) = channel.link() {
                ending.run_until_cancelled(link.linger()).await;
            }
            channel.close().await;
        });
        settled
    }

    /// Stops a hosted Agent cleanly. Its work goes on at the next start.
    pub async fn end(&self) {
        self.ending.cancel();
        self.followers.close();
        self.followers.wait().await;
    }
}

async fn follow(channel: &mut Channel, id: &str) -> Result<(), Error> {
    loop {
        if is_settled(&channel.ask::<Box<ItemView>>(Request::Follow { item: id.into() }).await?.summary) {
            return Ok(());
        }
        match listen(channel, id).await {
            Err(error) if error.code == ErrorCode::Disconnected => channel.reopen().await?,
            ended => return ended,
        }
    }
}

async fn listen(channel: &mut Channel, id: &str) -> Result<(), Error> {
    loop {
        let (notice, missed_some) = channel.notice().await?;
        // The news may be older than the answer to `Follow`, so it is only a reason to look.
        let may_be_settled = matches!(&notice.news, News::Item { item, .. } if is_settled(item));
        if (missed_some || may_be_settled)
            && is_settled(&channel.ask_once::<Box<ItemView>>(Request::Show { item: id.into() }).await?.summary)
        {
            return Ok(());
        }
    }
}
