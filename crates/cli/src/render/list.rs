//! Items, one to a row.

use api::{ItemSummary, Listing};
use work::Time;
use work::status::Lane;
use work::text::{grouped, headline};

use super::ways::{hint, hints};
use super::words::{ago, moment, status};
use crate::page::{Page, Span, dim, indent, plain, warn};

pub fn rows(items: &[ItemSummary], now: Time) -> Page {
    let cells = |item: &ItemSummary| {
        let verified = format!("{}/{}", item.verified, item.criteria_count);
        [plain(&item.id), status(item.status), dim(verified), dim(ago(item.updated_at, now))]
    };
    let table = Vec::from_iter(items.iter().map(cells));
    let widths = [0, 1, 2, 3].map(|column| table.iter().map(|row| row[column].width() + 2).max().unwrap_or_default());
    let mut page = Page::default();
    for (item, row) in items.iter().zip(table) {
        let tour = item.scripted.then(|| dim(" (the tour)"));
        let lead = row.into_iter().zip(widths).map(|(cell, width)| cell.padded(width));
        // Before the title, which may be cut.
        let marks = [
            (item.nothing_to_do, dim("[nothing to do] ")),
            (item.flagged > 0 && !item.nothing_to_do, warn("[flagged] ")),
            (item.unapplied && (item.only_copy || item.lane == Lane::Closed), warn("[not applied] ")),
            (item.undone, warn("[undone] ")),
        ];
        let marks = marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark));
        page.cut(lead, marks.chain([plain(&item.title)]).chain(tour));
        if let Some(remark) = remark(item) {
            page.cut(indent(widths.iter().sum()), [remark]);
        }
    }
    page
}

fn remark(item: &ItemSummary) -> Option<Span> {
    match (&item.attention, &item.parked) {
        (Some(attention), _) if item.lane == Lane::NeedsAttention => Some(warn(headline(attention, 200))),
        (_, Some(parked)) => Some(dim(format!("Paused until {}", moment(parked.until)))),
        _ => super::item::timing(item).or(item.pull.clone().and_then(|pull| pull.waiting_for.or(pull.url))).map(dim),
    }
}

pub fn note(listing: &Listing, is_filtered: bool) -> Page {
    let (shown, all) = (listing.items.len() as u64, listing.total);
    match shown {
        0 if is_filtered => Page::of([plain("No item matches.")]),
        0 => {
            let mut page = Page::of([plain("There are no items yet.")]);
            page.append(hints(&[hint("Take the tour", "demo"), hint("Hand over a goal", "run \"…\" --check \"…\"")]));
            page
        }
        _ if shown < all => {
            Page::of([dim(format!("The newest {} of {}. For all, add: --limit {all}", grouped(shown), grouped(all)))])
        }
        _ => Page::default(),
    }
}
