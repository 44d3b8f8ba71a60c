//! The time by which items and schedules go.

use chrono::{TimeDelta, Utc};
use tokio::sync::watch;
use work::Time;

#[derive(Default)]
pub struct Clock {
    /// From the machine's clock. Only tests, which must not set that one, make it other than zero.
    shift: watch::Sender<TimeDelta>,
}

impl Clock {
    pub fn now(&self) -> Time {
        Utc::now() + *self.shift.borrow()
    }

    /// Returns at that time, or sooner if the clock is set.
    pub async fn wait(&self, time: Time) {
        let mut shift = self.shift.subscribe();
        let time = time - *shift.borrow_and_update();
        tokio::select! {
            () = host::clock::wait(time.into()) => {}
            _ = shift.changed() => {}
        }
    }

    pub async fn until(&self, time: Time) {
        while self.now() < time {
            self.wait(time).await;
        }
    }

    #[cfg(test)]
    pub fn set(&self, time: Time) {
        self.shift.send_replace(time - Utc::now());
    }
}
