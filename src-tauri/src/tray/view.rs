//! What the tray shows for an overview.

use api::Overview;
use chrono::Local;

use crate::route;
use crate::words::{Words, line};

pub const OPEN: &str = "open";
pub const PAUSE: &str = "pause";
pub const RESUME: &str = "resume";
pub const QUIT: &str = "quit";

const MOST_WAITING: usize = 8;
const MOST_STALLED: usize = 3;
const LONGEST_TITLE: usize = 48;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mood {
    Idle,
    Working,
    NeedsAttention,
}

#[derive(Debug, PartialEq)]
pub struct View {
    pub mood: Mood,
    /// Holds no text but ours, since panels read a tooltip as markup.
    pub status: String,
    /// With a line between one group and the next.
    pub groups: Vec<Vec<Entry>>,
}

#[derive(Debug, PartialEq)]
pub struct Entry {
    /// A route or one of the names above. With none it cannot be chosen.
    pub id: Option<String>,
    pub label: String,
}

fn entry(id: impl Into<String>, label: impl Into<String>) -> Entry {
    // A single ampersand would mark a mnemonic.
    Entry { id: Some(id.into()), label: label.into().replace('&', "&&") }
}

impl View {
    /// With no overview, the Agent cannot be reached.
    pub fn of(overview: Option<&Overview>, words: Words) -> Self {
        let (mood, status) = overview.map_or((Mood::NeedsAttention, words.unreachable().into()), |it| state(it, words));
        let mut commands = vec![entry(OPEN, words.open())];
        let mut groups = vec![vec![Entry { id: None, label: status.clone() }]];
        if let Some(overview) = overview {
            groups.extend([waiting(overview, words), Vec::from_iter(next(overview, words))]);
            commands.push(entry(route::NEW, words.new_item()));
            // Work that began after the pause can be paused too.
            if !overview.all_paused || overview.working > 0 || overview.next.is_some() {
                commands.push(entry(PAUSE, words.pause_all()));
            }
            commands.extend(overview.all_paused.then(|| entry(RESUME, words.resume_all())));
        }
        groups.extend([commands, vec![entry(QUIT, words.quit())]]);
        groups.retain(|group| !group.is_empty());
        Self { mood, status, groups }
    }
}

fn state(overview: &Overview, words: Words) -> (Mood, String) {
    let needing = overview.waiting_count + overview.stalled.len() as u64;
    let parts = [
        (needing > 0).then(|| words.needing(needing)),
        (overview.working > 0).then(|| words.working(overview.working)),
        overview.all_paused.then(|| words.paused().into()),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    let mood = match (needing, overview.working) {
        (0, 0) => Mood::Idle,
        (0, _) => Mood::Working,
        _ => Mood::NeedsAttention,
    };
    (mood, if parts.is_empty() { words.idle().into() } else { parts.join(" · ") })
}

fn waiting(overview: &Overview, words: Words) -> Vec<Entry> {
    let items = overview.waiting.iter().take(MOST_WAITING);
    let items = items.map(|item| entry(route::item(&item.id), words.needs_you(&line(&item.title, LONGEST_TITLE))));
    let stalled = overview.stalled.iter().take(MOST_STALLED);
    let stalled = stalled.map(|it| entry(route::schedule(&it.id), words.stalled(&line(&it.title, LONGEST_TITLE))));
    let mut entries: Vec<_> = items.chain(stalled).collect();
    let more = (overview.waiting_count + overview.stalled.len() as u64).saturating_sub(entries.len() as u64);
    entries.extend((more > 0).then(|| entry(route::AWAY, words.more(more))));
    entries
}

fn next(overview: &Overview, words: Words) -> Option<Entry> {
    let next = overview.next.as_ref()?;
    let place = next.item.as_deref().map(route::item).or_else(|| next.schedule.as_deref().map(route::schedule))?;
    Some(entry(place, words.next(next.at.with_timezone(&Local).naive_local(), &line(&next.title, LONGEST_TITLE))))
}

#[cfg(test)]
mod tests {
    use api::Upcoming;

    use super::*;
    use crate::words::Language;

    fn quiet() -> Overview {
        Overview {
            working: 0,
            waiting: Vec::new(),
            waiting_count: 0,
            stalled: Vec::new(),
            next: None,
            unread: 0,
            all_paused: false,
            notifications: true,
            hook_problem: None,
        }
    }

    fn shown(overview: Option<Overview>) -> (Mood, String) {
        let view = View::of(overview.as_ref(), Words(Language::English));
        (view.mood, view.groups.iter().flatten().map(|entry| entry.label.as_str()).collect::<Vec<_>>().join("|"))
    }

    #[test]
    fn a_need_outranks_work_and_the_menu_offers_what_can_be_done() {
        let cases = [
            (Some(quiet()), Mood::Idle, "Nothing is running|Open|New work item|Pause all|Quit"),
            (Some(Overview { all_paused: true, ..quiet() }), Mood::Idle, "Paused|Open|New work item|Resume all|Quit"),
            (
                Some(Overview { working: 2, all_paused: true, ..quiet() }),
                Mood::Working,
                "2 at work · Paused|Open|New work item|Pause all|Resume all|Quit",
            ),
            (
                Some(Overview { working: 1, waiting_count: 30, ..quiet() }),
                Mood::NeedsAttention,
                "30 need you · 1 at work|30 more…|Open|New work item|Pause all|Quit",
            ),
            (None, Mood::NeedsAttention, "The Agent cannot be reached|Open|Quit"),
        ];
        for (overview, mood, menu) in cases {
            assert_eq!(shown(overview), (mood, menu.into()));
        }
    }

    #[test]
    fn a_title_is_short_and_marks_no_mnemonic() {
        let title = format!("R&D\tCtrl+Q {}", "x".repeat(200));
        let next = Upcoming { at: chrono::Utc::now(), title, item: None, schedule: Some("s1".into()) };
        let entry = super::next(&Overview { next: Some(next), ..quiet() }, Words(Language::English)).unwrap();
        assert_eq!(entry.id.as_deref(), Some("#/schedule/s1"));
        assert!(entry.label.ends_with(&format!(" · R&&D Ctrl+Q {}…", "x".repeat(36))), "{}", entry.label);
    }
}
