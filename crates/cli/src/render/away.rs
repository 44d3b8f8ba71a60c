//! The digest, and what Pause all and Resume all did.

use api::{Digest, Finished, Swept};
use work::evidence::Basis;
use work::text::{grouped, headline};

use super::ways::{hint, hints};
use super::words::{self, counted, dotted, moment, spoken};
use super::{list, schedule};
use crate::page::{Page, accent, bold, dim, indent, plain, warn};

/// The width of the column of ids.
const IDS: usize = 14;

fn section(page: &mut Page, title: &str, shown: usize, all: u64) {
    if all > 0 {
        let count = if all > shown as u64 { format!("the newest {shown} of {}", grouped(all)) } else { grouped(all) };
        page.gap();
        page.keep([], [bold(title), dim(format!("  {count}"))]);
    }
}

pub fn digest(digest: &Digest) -> Page {
    let since = digest.since.map(|since| format!(" since {}", moment(since))).unwrap_or_default();
    if digest.finished.is_empty() && digest.blocked.is_empty() && digest.stalled.is_empty() && digest.skipped.is_empty()
    {
        return Page::of([plain(format!("Nothing has finished or been skipped{since}, and nothing needs you."))]);
    }
    let mut page = Page::of([bold("While you were away"), dim(since)]);
    let stalled = digest.stalled.len();
    section(&mut page, "Needs you", digest.blocked.len() + stalled, digest.blocked_count + stalled as u64);
    page.append(list::rows(&digest.blocked, digest.until));
    for it in &digest.stalled {
        page.cut([plain(&it.id).padded(IDS)], [plain(&it.title)]);
        page.wrap(indent(IDS), it.attention.as_ref().map(warn));
    }
    section(&mut page, "Finished", digest.finished.len(), digest.finished_count);
    digest.finished.iter().for_each(|it| page.append(finished(it)));
    section(&mut page, "Skipped", digest.skipped.len(), digest.skipped_count);
    for it in &digest.skipped {
        let due = dim(format!("  due {}", moment(it.occurrence.occurrence.due)));
        page.cut([plain(&it.schedule).padded(IDS)], [plain(&it.title), due]);
        page.wrap(indent(IDS), it.occurrence.reason.as_ref().map(dim));
    }
    page
}

fn finished(Finished { item, at, account, proof, flags, assumptions, change, usage }: &Finished) -> Page {
    let mut page = Page::default();
    let marks = [
        item.unread.then(|| accent("[new] ")),
        item.nothing_to_do.then(|| dim("[nothing to do] ")),
        item.unapplied.then(|| warn("[not applied] ")),
    ];
    let title = [plain(&item.title), dim(format!("  {}", moment(*at)))];
    page.cut([plain(&item.id).padded(IDS)], marks.into_iter().flatten().chain(title));
    page.wrap(indent(IDS), [plain(headline(account, 300))]);
    if let Some((url, state)) = item.pull.as_ref().and_then(|pull| pull.url.as_ref().zip(pull.state)) {
        page.keep(indent(IDS), [accent(url), dim(format!("  {}", spoken(&state)))]);
    }
    let bases = [Basis::Proven, Basis::Checked, Basis::Attested].into_iter().filter_map(|basis| {
        let count = proof.iter().filter(|other| **other == basis).count();
        (count > 0).then(|| format!("{count} {}", spoken(&basis)))
    });
    let bases = Vec::from_iter(bases).join(", ");
    let verified = format!("{} of {} verified", item.verified, item.criteria_count);
    let verified = if bases.is_empty() { verified } else { format!("{verified} ({bases})") };
    let change = change.map(|it| match it.files {
        0 => "no file changed".into(),
        files => format!("{}, +{} −{}", counted(files, "file"), grouped(it.added), grouped(it.removed)),
    });
    page.wrap(indent(IDS), [dim(dotted([verified].into_iter().chain(change).chain([words::spent(usage)])))]);
    if !flags.is_empty() && !item.nothing_to_do {
        let named = format!("Flags: {}", Vec::from_iter(flags.iter().map(spoken)).join(", "));
        page.wrap(indent(IDS), [warn(named), dim("  (`show` explains them)")]);
    }
    assumptions.iter().for_each(|it| page.wrap(indent(IDS), [warn("Assumed: "), plain(&it.text)]));
    page
}

pub fn swept(swept: &Swept, paused: bool) -> Page {
    let (items, schedules, now) = (swept.items.len() as u64, swept.schedules.len() as u64, chrono::Utc::now());
    let mut page = Page::of([plain(match (items + schedules, paused) {
        (0, true) if swept.sessions.is_empty() => "Nothing is at work or scheduled.".into(),
        (0, true) => "No item is at work or scheduled.".into(),
        (0, false) => "Nothing was resumed.".into(),
        _ => {
            let done = if paused { "Paused" } else { "Resumed" };
            format!("{done} {} and {}.", counted(items, "item"), counted(schedules, "schedule"))
        }
    })]);
    if !swept.sessions.is_empty() {
        page.wrap([], [plain(format!("Stopped the replies in {}.", counted(swept.sessions.len() as u64, "Session")))]);
    }
    page.append(list::rows(&swept.items, now));
    if schedules > 0 {
        page.append(schedule::rows(&swept.schedules, &[]));
    }
    if !swept.left.is_empty() {
        page.heading("Still paused, since their time has passed");
        page.append(list::rows(&swept.left, now));
        page.append(hints(&[
            hint("Give one a new time", "reschedule ID --at \"…\""),
            hint("Start it now", "start ID"),
        ]));
    } else if paused && items + schedules > 0 {
        page.append(hints(&[hint("Go on with them all", "resume-all")]));
    }
    page
}
