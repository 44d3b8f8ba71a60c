//! Follows the news of one item, and says what a person who watches it should see.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use api::{ItemSummary, ItemView, News, Step, StepBody};
use work::status::Status;
use work::{ActionStatus, Message, Occupation, Run, RunStatus, Topic};

use super::activity::Activity;
use super::words::{self, dotted, duration, head, spoken};
use super::{history, item, ways};
use crate::elsewhere::aimed;
use crate::page::{Page, Span, bad, bold, dim, good, indent, plain, warn};

const SHOWN_LINES: usize = 6;
/// In milliseconds. A quicker call that went well gets no line for its end.
const SLOW_CALL: u64 = 2_000;
/// After a gap in the news, no more of the conversation than this is caught up on.
const MOST_UNREAD: u64 = 50;

pub struct Progress {
    /// The newest view. It may be ahead of the news, which is told in its own order, or a frame behind.
    item: Box<ItemView>,
    /// The item as the news so far has it.
    heard: ItemSummary,
    messages: u64,
    read: u64,
    actions: BTreeMap<u32, Activity>,
    warned: BTreeSet<String>,
}

pub fn opening(item: &ItemView) -> Page {
    let mut page = Page::default();
    page.cut([], [bold(&item.summary.title)]);
    page.keep([], [dim(dotted([item.summary.id.clone(), item.summary.workspace.clone()]))]);
    if item.summary.scripted {
        page.wrap([], [warn(item::SCRIPTED)]);
    }
    if let Some(hold) = hold(item, &item.summary) {
        page.wrap([], [warn(hold)]);
    }
    page.gap();
    page
}

/// Why nothing is being done, though no person is needed.
fn hold(item: &ItemView, summary: &ItemSummary) -> Option<String> {
    let link = item.link.as_ref().filter(|_| summary.status == Status::Scheduled);
    let held = link.map(|link| format!("Held until {} is done.", link.item));
    let forge = summary.pull.as_ref().and_then(|pull| pull.waiting_for.clone()).filter(|_| summary.need.is_none());
    item::timing(summary).or(held).or(forge).or(summary.parked.as_ref().map(item::pause))
}

fn running(summary: &ItemSummary) -> impl Iterator<Item = u32> {
    summary.underway.iter().filter(|action| action.status == ActionStatus::Running).map(|action| action.number)
}

fn occupied(occupation: Occupation) -> &'static str {
    match occupation {
        Occupation::Baseline => "Running your checks before any work",
        Occupation::Deciding => "The Coordinator is deciding",
        Occupation::Checking => "Checking the criteria",
    }
}

impl Progress {
    pub fn new(item: Box<ItemView>) -> Self {
        let (heard, messages) = (item.summary.clone(), item.messages);
        let (actions, warned) = (BTreeMap::new(), BTreeSet::new());
        let mut progress = Self { item: item.clone(), heard, messages, read: messages, actions, warned };
        progress.restart(item);
        progress
    }

    /// Goes on from this view, after news was missed.
    pub fn restart(&mut self, item: Box<ItemView>) {
        let ended = |runs: &[Run]| runs.iter().filter(|run| run.status != RunStatus::Running).count();
        let activities = item
            .actions
            .iter()
            .map(|action| (action.number, Activity { runs_told: ended(&action.runs), ..Activity::default() }));
        self.actions = activities.collect();
        (self.heard, self.messages) = (item.summary.clone(), item.messages);
        self.item = item;
    }

    pub fn item(&self) -> &ItemView {
        &self.item
    }

    pub fn update(&mut self, item: Box<ItemView>) {
        self.item = item;
    }

    /// Whether the news has caught up with the view.
    pub fn is_current(&self) -> bool {
        self.heard.version >= self.item.summary.version
    }

    /// Whether the view has yet to catch up with the news.
    pub fn is_behind(&self) -> bool {
        self.heard.version > self.item.summary.version
    }

    /// Most changes only count tokens, and the view of those can wait for the next frame.
    pub fn needs_view_for(&self, news: &News) -> bool {
        let seen @ &ItemSummary { version, updated_at, .. } = &self.item.summary;
        match news {
            News::Item { item, .. } => {
                item.version > version && *seen != ItemSummary { version, updated_at, ..(**item).clone() }
            }
            // A Run's warnings are in no summary, and belong before its first step.
            News::Counted { counters, .. } => counters.requests == 0 && self.is_behind(),
            _ => false,
        }
    }

    /// The messages still to be told: the number that they are below, and how many they are.
    pub fn unread(&self) -> Option<(u64, u32)> {
        let count = self.messages.checked_sub(self.read).filter(|count| *count > 0)?;
        Some((self.messages + 1, count.min(MOST_UNREAD) as u32))
    }

    pub fn read(&mut self, messages: &[Message]) -> Page {
        self.read = self.messages;
        let mut page = Page::default();
        for message in messages {
            if message.topic == Topic::Question {
                page.append(self.question(message));
            } else {
                page.keep([], [history::speaker(message)]);
                page.append(history::said(message).behind(plain("  ")));
            }
        }
        page
    }

    /// The result gives its words and the way to answer. While other work goes on, that may be a long way off.
    fn question(&self, message: &Message) -> Page {
        let (mut page, summary) = (Page::of([history::speaker(message), bold(" has a question")]), &self.item.summary);
        if summary.busy {
            page.append(ways::hints(&[ways::hint("Read it meanwhile", format!("show {}", summary.id))]));
        }
        page
    }

    /// A Run that ends by asking often has the question as its summary.
    fn is_asked(&self, words: &str) -> bool {
        self.item.needs.iter().any(|need| need.text.starts_with(words))
    }

    pub fn hear(&mut self, news: &News) -> Page {
        match news {
            News::Item { item, messages } if item.version > self.heard.version => {
                self.messages = *messages;
                let before = std::mem::replace(&mut self.heard, (**item).clone());
                return self.changes(&before);
            }
            News::Step { action, step, .. } => return self.step(*action, step),
            News::Retrying { reason, millis, .. } => {
                return Page::of([warn(format!("{reason} Trying again in {}.", duration(*millis)))]);
            }
            News::Asking { action: Some(action), .. } => self.actions.entry(*action).or_default().is_writing = false,
            News::Delta { action: Some(action), reasoning, .. } => {
                self.actions.entry(*action).or_default().is_writing = !reasoning;
            }
            News::Counted { action, counters, .. } => {
                self.actions.entry(*action).or_default().counters = Some(*counters)
            }
            News::SubAgent { action, sub_agent, .. } => {
                return self.actions.entry(*action).or_default().meet(sub_agent).behind(self.margin(*action));
            }
            _ => {}
        }
        Page::default()
    }

    /// Those of the Runs that are under way, unless they have been told.
    pub fn new_warnings(&mut self) -> Page {
        let runs = running(&self.heard).filter_map(|number| self.next_run(number));
        self.warn_once(runs.flat_map(|run| run.warnings.clone()).collect())
    }

    /// Those of any Run, unless they have been told.
    pub fn remaining_warnings(&mut self) -> Page {
        self.warn_once(item::warnings(&self.item).into_iter().cloned().collect())
    }

    fn warn_once(&mut self, warnings: Vec<String>) -> Page {
        let mut page = Page::default();
        for warning in warnings.into_iter().filter(|warning| self.warned.insert(warning.clone())) {
            page.warning(aimed(&warning));
        }
        page
    }

    /// Where Actions run side by side, each line says whose it is.
    fn margin(&self, number: u32) -> Span {
        if running(&self.heard).count() > 1 { dim(format!("  [{number}] ")) } else { plain("  ") }
    }

    fn changes(&mut self, before: &ItemSummary) -> Page {
        let (mut page, now) = (Page::default(), self.heard.clone());
        for number in running(before).filter(|number| running(&now).all(|other| other != *number)) {
            page.append(self.end_of_run(number));
        }
        let began =
            |number: u32| running(&now).any(|other| other == number) && running(before).all(|other| other != number);
        for action in now.underway.iter().filter(|action| began(action.number)) {
            page.wrap([bold(format!("Action {}", action.number)), plain("  ")], [plain(&action.objective)]);
            if let Some(run) = self.next_run(action.number) {
                page.wrap(indent(2), [dim(item::assignment(run))]);
            }
        }
        if let Some(occupation) = now.occupation.filter(|occupation| before.occupation != Some(*occupation)) {
            page.wrap([], [dim(occupied(occupation))]);
        }
        if let Some(hold) = hold(&self.item, &now).filter(|hold| self::hold(&self.item, before).as_ref() != Some(hold))
        {
            page.wrap([], [warn(hold)]);
        }
        page
    }

    fn next_run(&self, number: u32) -> Option<&Run> {
        let told = self.actions.get(&number).map_or(0, |activity| activity.runs_told);
        self.item.actions.iter().find(|action| action.number == number)?.runs.get(told)
    }

    fn end_of_run(&mut self, number: u32) -> Page {
        let mut page = Page::default();
        let Some(run) = self.next_run(number) else { return page };
        let ending = format!(
            "Action {number} {}",
            if run.status == RunStatus::Retryable { "fell short".into() } else { spoken(&run.status) }
        );
        let ending = match run.status {
            RunStatus::Completed => good(ending),
            RunStatus::Failed => bad(ending),
            _ => warn(ending),
        };
        page.wrap([], [ending, dim(format!(" · {}", item::effort(run)))]);
        if let Some(summary) = run.summary.as_ref().filter(|summary| !self.is_asked(summary)) {
            page.wrap(indent(2), [plain(head(summary, SHOWN_LINES))]);
        }
        let activity = self.actions.entry(number).or_default();
        *activity = Activity { runs_told: activity.runs_told + 1, ..Activity::default() };
        page
    }

    fn step(&mut self, number: u32, step: &Step) -> Page {
        let margin = self.margin(number);
        let (activity, mut page) = (self.actions.entry(number).or_default(), Page::default());
        match &step.body {
            StepBody::Reply { text, calls, .. } => {
                activity.calls.clone_from(calls);
                if !text.trim().is_empty() {
                    page.wrap([], [plain(head(text, SHOWN_LINES))]);
                }
            }
            StepBody::Started { call_id } => activity.begin(call_id, &mut page),
            StepBody::Result { call_id, text, is_error, millis } => {
                // A call that is refused has a result and no beginning.
                activity.begin(call_id, &mut page);
                let call = activity.begun.extract_if(.., |(call, _)| call.id == *call_id).last();
                if *is_error {
                    page.wrap([bad("  ✗ ")], [dim(head(text, SHOWN_LINES))]);
                } else if let Some((call, _)) = call.filter(|_| *millis >= SLOW_CALL) {
                    page.keep(indent(2), [dim(format!("{} took {}", call.name, duration(*millis)))]);
                }
            }
            StepBody::Brief { .. } | StepBody::Message { .. } => {}
        }
        page.behind(margin)
    }

    pub fn now(&self, elapsed: Duration) -> Page {
        let mut page = Page::default();
        page.cut([], [dim(dotted([words::stopwatch(elapsed), words::spent(&self.item.budget)]))]);
        let summary = &self.heard;
        if let Some(line) =
            hold(&self.item, summary).or(summary.occupation.map(|occupation| occupied(occupation).into()))
        {
            page.cut([], [plain(line)]);
        }
        for action in &summary.underway {
            let doing = match (action.status, self.actions.get(&action.number)) {
                (ActionStatus::Running, Some(activity)) => activity.tally().into_iter().chain(activity.now()).collect(),
                (ActionStatus::Running, None) => Activity::default().now(),
                (ActionStatus::Waiting, _) => vec![warn("waits for you")],
                _ => vec![dim("waits for its turn")],
            };
            page.cut([plain(format!("Action {}  ", action.number))], doing);
        }
        page
    }
}
