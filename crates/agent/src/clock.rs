//! The time by which items and schedules go.

use chrono::{Days, Local, NaiveDate, NaiveTime, TimeDelta, Utc};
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

    /// In the machine's zone. The daily cap goes by it.
    pub fn today(&self) -> NaiveDate {
        self.now().with_timezone(&Local).date_naive()
    }

    pub fn midnight_after(&self, day: NaiveDate) -> Time {
        let midnight = (day + Days::new(1)).and_time(NaiveTime::MIN).and_local_timezone(Local).earliest();
        // Where summer time skips midnight, look again in an hour.
        midnight.map_or(self.now() + TimeDelta::hours(1), |midnight| midnight.to_utc())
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
