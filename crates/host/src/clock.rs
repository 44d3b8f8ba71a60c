//! Waiting for the wall clock, which goes on while a machine sleeps, and which can be set.

use std::time::{Duration, SystemTime};

/// Where the kernel has no alarm on the wall clock, a long wait looks at it this often.
const LOOK_AT_THE_CLOCK: Duration = Duration::from_secs(20);

/// The machine's time zone, by its IANA name.
pub fn zone() -> Option<String> {
    let set = std::env::var("TZ").ok().map(|name| name.trim_start_matches(':').to_owned());
    let is_a_name =
        |name: &String| name.contains('/') && !name.starts_with('/') && !name.contains(',') || name == "UTC";
    set.filter(is_a_name).or_else(|| iana_time_zone::get_timezone().ok())
}

/// Returns at `time`, however long the machine slept meanwhile. It may return early, and does when the clock is set.
pub async fn wait(time: SystemTime) {
    #[cfg(target_os = "linux")]
    match linux::alarm(time) {
        Ok(alarm) => return drop(alarm.readable().await),
        Err(cause) => tracing::warn!(%cause, "no alarm could be set, so the clock is looked at instead"),
    }
    let left = time.duration_since(SystemTime::now()).unwrap_or_default();
    tokio::time::sleep(left.min(LOOK_AT_THE_CLOCK)).await;
}

#[cfg(target_os = "linux")]
mod linux {
    use std::io;
    use std::time::{Duration, SystemTime};

    use rustix::time::{
        Itimerspec, TimerfdClockId, TimerfdFlags, TimerfdTimerFlags, Timespec, timerfd_create, timerfd_settime,
    };
    use tokio::net::unix::pipe::Receiver;

    /// It becomes readable when it goes off.
    pub fn alarm(time: SystemTime) -> io::Result<Receiver> {
        let timer = timerfd_create(TimerfdClockId::Realtime, TimerfdFlags::NONBLOCK | TimerfdFlags::CLOEXEC)?;
        // A time of zero would disarm it.
        let since_1970 = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().max(Duration::from_secs(1));
        let it_value = Timespec::try_from(since_1970).map_err(io::Error::other)?;
        let flags = TimerfdTimerFlags::ABSTIME | TimerfdTimerFlags::CANCEL_ON_SET;
        timerfd_settime(&timer, flags, &Itimerspec { it_interval: Timespec::default(), it_value })?;
        Receiver::from_owned_fd_unchecked(timer)
    }

    #[cfg(test)]
    mod tests {
        use std::os::fd::AsRawFd;

        use super::*;

        #[tokio::test]
        async fn the_alarm_is_on_the_wall_clock_and_goes_off_when_that_is_set() {
            let alarm = alarm(SystemTime::now() + Duration::from_hours(72)).unwrap();
            let told = std::fs::read_to_string(format!("/proc/self/fdinfo/{}", alarm.as_raw_fd())).unwrap();
            assert!(told.contains("clockid: 0\n") && told.contains("settime flags: 03\n"), "{told}");
        }

        #[tokio::test]
        async fn a_wait_ends_at_its_time_and_at_once_if_that_has_passed() {
            let time = SystemTime::now() + Duration::from_millis(30);
            crate::clock::wait(time).await;
            assert!(SystemTime::now() >= time);
            crate::clock::wait(SystemTime::UNIX_EPOCH).await;
        }
    }
}
