//! An item's pull request: its state, checks and reviews.

use api::ItemView;
use work::pull::{JobState, PullState, Review, Verdict};
use work::text::{headline, short_commit};

use super::ways::{self, hint};
use super::words::{dotted, spoken};
use crate::page::{Page, accent, bad, bold, dim, good, indent, plain, warn};

/// Empty if it has none.
pub fn whole(item: &ItemView) -> Page {
    let mut page = Page::default();
    let Some(pull) = &item.delivery.pull else { return page };
    let number = pull.report.as_ref().map(|report| format!("  #{} {}", report.number, spoken(&report.state)));
    page.keep([], [bold("Pull request"), dim(number.unwrap_or_else(|| "  not opened".into()))]);
    pull.report.iter().for_each(|report| page.keep(indent(2), [accent(&report.url)]));
    let from = pull.branch.as_ref().map(|branch| format!("{branch} ")).unwrap_or_default();
    let proven = pull.commit.as_ref().map(|commit| format!("proven at {}", short_commit(commit)));
    let merged =
        pull.report.as_ref().and_then(|it| Some(format!("merged as {}", short_commit(it.merge_commit.as_ref()?))));
    let about =
        [Some(format!("{from}into {}", pull.route.base)), proven, pull.approved.then(|| "approved".into()), merged];
    page.wrap(indent(2), [dim(dotted(about.into_iter().flatten()))]);
    for job in pull.report.iter().flat_map(|report| &report.jobs) {
        let mark = match job.state {
            JobState::Passed => good("  ✓ "),
            JobState::Failed => bad("  ✗ "),
            JobState::Pending => dim("  ○ "),
        };
        page.cut([mark], [plain(&job.name), dim(format!("  {}  {}", spoken(&job.state), job.summary))]);
    }
    pull.report.iter().flat_map(|report| &report.reviews).for_each(|it| page.append(review(it)));
    if item.summary.need.is_none() {
        let waiting = item.summary.pull.as_ref().and_then(|pull| pull.waiting_for.as_ref());
        waiting.iter().for_each(|words| page.wrap(indent(2), [plain(words)]));
        pull.trouble.iter().for_each(|trouble| page.wrap([warn("  ! ")], [plain(&trouble.text)]));
    }
    if pull.report.as_ref().is_some_and(|report| report.state == PullState::Merged) {
        let (base, folder) = (&pull.route.base, &item.summary.workspace);
        page.wrap(indent(2), [plain(format!("`git pull` on {base} brings it into {folder}."))]);
    }
    if pull.offers_follow_up {
        let command = format!("run \"Address the feedback\" --follows {}", item.summary.id);
        page.append(ways::hints(&[hint("Take this up, on the same branch", command)]));
    }
    page
}

fn review(review: &Review) -> Page {
    let verdict = match review.verdict {
        Verdict::Approved => good(" approved"),
        Verdict::ChangesRequested => warn(" asks for changes"),
        Verdict::Commented => dim(" commented"),
    };
    let of = review.commit.as_ref().map(|commit| dim(format!(" at {}", short_commit(commit))));
    let unheeded = (!review.counts).then(|| dim(" (no person with write access, so it starts no work)"));
    let mut page = Page::default();
    page.wrap(indent(2), [plain(&review.author), verdict].into_iter().chain(of).chain(unheeded));
    if !review.body.is_empty() {
        page.cut(indent(4), [plain(headline(&review.body, 300))]);
    }
    for comment in &review.comments {
        let line = comment.line.map(|line| format!(":{line}")).unwrap_or_default();
        page.cut(indent(4), [dim(format!("{}{line}  ", comment.path)), plain(headline(&comment.text, 300))]);
    }
    page
}
