//! Keeps a burst of alerts from flooding the desktop. None is dropped: what does not fit is told as one.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::Instant;

use super::Told;

/// At most this many notifications in any such span.
const MOST: usize = 3;
const SPAN: Duration = Duration::from_secs(20);
/// What happens together is seen together.
const GATHERING: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Pace {
    /// The latest for each subject.
    waiting: Vec<Told>,
    first_came: Option<Instant>,
    shown: VecDeque<Instant>,
}

impl Pace {
    pub fn add(&mut self, alert: Told, now: Instant) {
        self.remove(&alert.subject());
        self.waiting.push(alert);
        self.first_came.get_or_insert(now);
    }

    pub fn remove(&mut self, key: &str) {
        self.waiting.retain(|alert| alert.subject() != key);
    }

    /// When to call [`Pace::take`].
    pub fn due(&self) -> Option<Instant> {
        let gathered = self.first_came? + GATHERING;
        let full = self.shown.front().filter(|_| self.shown.len() >= MOST);
        Some(full.map_or(gathered, |oldest| gathered.max(*oldest + SPAN)))
    }

    /// The alerts of each notification.
    pub fn take(&mut self, now: Instant, is_wanted: impl Fn(&Told) -> bool) -> Vec<Vec<Told>> {
        self.first_came = None;
        self.shown.retain(|at| *at + SPAN > now);
        let alerts: Vec<_> = self.waiting.drain(..).filter(is_wanted).collect();
        if self.shown.len() + alerts.len() <= MOST {
            alerts.into_iter().map(|alert| vec![alert]).collect()
        } else {
            vec![alerts]
        }
    }

    pub fn count_one_shown(&mut self, now: Instant) {
        self.shown.push_back(now);
    }
}

#[cfg(test)]
mod tests {
    use work::{Alert, AlertKind};

    use super::*;

    fn alert(item: usize) -> Told {
        let alert = Alert::new(item.to_string(), AlertKind::Done, chrono::Utc::now(), "Title", "");
        Told { agent: None, alert: Alert { item: Some(item.to_string()), ..alert } }
    }

    /// Takes when each alert comes, in milliseconds. Gives when each notification shows, and how many it tells of.
    fn paced(arrivals: impl IntoIterator<Item = u64>) -> Vec<(Duration, usize)> {
        let (start, mut pace, mut shown) = (Instant::now(), Pace::default(), Vec::new());
        let mut show_before = |pace: &mut Pace, limit: Instant| {
            let Some(due) = pace.due().filter(|due| *due <= limit) else { return };
            for alerts in pace.take(due, |_| true) {
                pace.count_one_shown(due);
                shown.push((due - start, alerts.len()));
            }
        };
        for (item, millis) in arrivals.into_iter().enumerate() {
            let now = start + Duration::from_millis(millis);
            show_before(&mut pace, now);
            pace.add(alert(item), now);
        }
        show_before(&mut pace, start + SPAN * 1_000);
        shown
    }

    #[test]
    fn a_few_are_told_each_and_a_burst_as_one() {
        assert_eq!(paced([0, 10, 20]), [(GATHERING, 1); 3]);
        assert_eq!(paced(0..40), [(GATHERING, 40)]);
    }

    #[test]
    fn a_stream_stays_within_the_limit_and_loses_nothing() {
        for step in [50, 400, 3_000, 9_000] {
            let shown = paced((0..200).map(|place| place * step));
            assert_eq!(shown.iter().map(|(_, count)| count).sum::<usize>(), 200);
            assert!(shown.windows(MOST + 1).all(|run| run[MOST].0 - run[0].0 >= SPAN), "{shown:?}");
        }
    }

    #[test]
    fn only_the_latest_of_a_subject_is_told_and_none_that_was_dealt_with() {
        let (mut pace, now) = (Pace::default(), Instant::now());
        let later = Told { agent: None, alert: Alert { kind: AlertKind::NeedsPerson, ..alert(1).alert } };
        for alert in [alert(1), alert(2), alert(3), later.clone()] {
            pace.add(alert, now);
        }
        pace.remove("#/item/2");
        assert_eq!(pace.take(now, |told| told.alert.id != "3"), [[later]]);
        assert_eq!(pace.due(), None);
    }
}
