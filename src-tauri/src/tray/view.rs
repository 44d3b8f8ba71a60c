//! What the tray shows for the overviews of all Agents.

use api::Overview;
use chrono::Local;

use crate::line::Name;
use crate::route;
use crate::words::{Words, title};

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

/// One Agent. With no overview and not offline, it is still being reached.
pub struct Sight {
    pub agent: Name,
    pub overview: Option<Overview>,
    pub is_offline: bool,
}

type Known<'a> = (&'a Name, &'a Overview);

impl View {
    pub fn of(sights: &[Sight], words: Words) -> Self {
        let known = Vec::from_iter(sights.iter().filter_map(|sight| Some((&sight.agent, sight.overview.as_ref()?))));
        let offline = || sights.iter().filter(|sight| sight.is_offline).map(|sight| &sight.agent);
        let (mood, status) = state(&known, offline().any(Option::is_none), words);
        let offline = offline().filter_map(|agent| Some(entry(route::board(agent), words.offline(agent.as_ref()?))));
        let mut commands = vec![entry(OPEN, words.open())];
        if !known.is_empty() {
            commands.push(entry(route::NEW, words.new_item()));
            let is_paused = known.iter().any(|(_, it)| it.all_paused);
            // Work that began after the pause can be paused too.
            if !is_paused || known.iter().any(|(_, it)| it.working > 0 || it.next.is_some()) {
                commands.push(entry(PAUSE, words.pause_all()));
            }
            commands.extend(is_paused.then(|| entry(RESUME, words.resume_all())));
        }
        let mut groups = vec![
            [Entry { id: None, label: status.clone() }].into_iter().chain(offline).collect(),
            known.iter().flat_map(|one| waiting(*one, known.len(), words)).collect(),
            Vec::from_iter(next(&known, words)),
            commands,
            vec![entry(QUIT, words.quit())],
        ];
        groups.retain(|group| !group.is_empty());
        Self { mood, status, groups }
    }
}

/// A link to another machine comes and goes with the network, so only the loss of the local Agent is alarming.
fn state(known: &[Known], is_local_lost: bool, words: Words) -> (Mood, String) {
    let needing: u64 = known.iter().map(|(_, it)| it.waiting_count + it.stalled.len() as u64).sum();
    let working: u64 = known.iter().map(|(_, it)| it.working).sum();
    let parts = [
        is_local_lost.then(|| words.unreachable().into()),
        (needing > 0).then(|| words.needing(needing)),
        (working > 0).then(|| words.working(working)),
        known.iter().any(|(_, it)| it.all_paused).then(|| words.paused().into()),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    let mood = match (needing > 0 || is_local_lost, working) {
        (false, 0) => Mood::Idle,
        (false, _) => Mood::Working,
        _ => Mood::NeedsAttention,
    };
    (mood, if parts.is_empty() { words.idle().into() } else { parts.join(" · ") })
}

/// Its share of the menu, as one of `agents`.
fn waiting((agent, overview): Known, agents: usize, words: Words) -> Vec<Entry> {
    let named = |text: &str| title(text, LONGEST_TITLE, agent);
    let items = overview.waiting.iter().take(MOST_WAITING.div_ceil(agents));
    let items = items.map(|item| entry(route::item(agent, &item.id), words.needs_you(&named(&item.title))));
    let stalled = overview.stalled.iter().take(MOST_STALLED.div_ceil(agents));
    let stalled = stalled.map(|it| entry(route::schedule(agent, &it.id), words.stalled(&named(&it.title))));
    let mut entries: Vec<_> = items.chain(stalled).collect();
    let more = (overview.waiting_count + overview.stalled.len() as u64).saturating_sub(entries.len() as u64);
    entries.extend((more > 0).then(|| entry(route::away(agent), named(&words.more(more)))));
    entries
}

fn next(known: &[Known], words: Words) -> Option<Entry> {
    let upcoming = known.iter().filter_map(|(agent, overview)| Some((*agent, overview.next.as_ref()?)));
    let (agent, next) = upcoming.min_by_key(|(_, next)| next.at)?;
    let schedule = || next.schedule.as_deref().map(|id| route::schedule(agent, id));
    let place = next.item.as_deref().map(|id| route::item(agent, id)).or_else(schedule)?;
    Some(entry(
        place,
        words.next(next.at.with_timezone(&Local).naive_local(), &title(&next.title, LONGEST_TITLE, agent)),
    ))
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

    fn sight(agent: Option<&str>, overview: Option<Overview>) -> Sight {
        Sight { agent: agent.map(String::from), is_offline: overview.is_none(), overview }
    }

    fn shown(sights: &[Sight]) -> (Mood, String) {
        let view = View::of(sights, Words(Language::English));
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
            assert_eq!(shown(&[sight(None, overview)]), (mood, menu.into()));
        }
    }

    #[test]
    fn all_agents_count_and_one_that_is_offline_is_named() {
        let sights = [
            sight(None, Some(Overview { working: 1, ..quiet() })),
            sight(Some("build"), Some(Overview { working: 2, waiting_count: 4, ..quiet() })),
            sight(Some("gpu"), None),
        ];
        let menu = "4 need you · 3 at work|gpu cannot be reached|4 more… (build)|Open|New work item|Pause all|Quit";
        assert_eq!(shown(&sights), (Mood::NeedsAttention, menu.into()));
    }

    #[test]
    fn a_title_is_short_and_marks_no_mnemonic() {
        let title = format!("R&D\tCtrl+Q {}", "x".repeat(200));
        let next = Upcoming { at: chrono::Utc::now(), title, item: None, schedule: Some("s1".into()) };
        let entry =
            super::next(&[(&None, &Overview { next: Some(next), ..quiet() })], Words(Language::English)).unwrap();
        assert_eq!(entry.id.as_deref(), Some("#/schedule/s1"));
        assert!(entry.label.ends_with(&format!(" · R&&D Ctrl+Q {}…", "x".repeat(36))), "{}", entry.label);
    }
}
