//! The criteria, and what the Agent has seen of each.

use api::{CriterionView, ItemView};
use work::evidence::{Basis, Check, CriterionState, Evidence, Flag, Ground};

use super::words::{duration, head, spoken, tail};
use crate::page::{Page, bad, bold, dim, good, plain, warn};

const CRITERION_LINES: usize = 6;
const OUTPUT_LINES: usize = 12;

pub fn criteria(item: &ItemView) -> Page {
    let mut page = Page::default();
    let (verified, all) = (item.summary.verified, item.summary.criteria_count);
    page.keep([], [bold("Criteria"), dim(format!("  {verified} of {all} verified"))]);
    for (number, criterion) in (1..).zip(&item.criteria) {
        let mark = match criterion.state {
            CriterionState::Verified => good("  ✓ "),
            CriterionState::Failed => bad("  ✗ "),
            CriterionState::Unverified => dim("  ○ "),
        };
        let mut entry = Page::default();
        entry.wrap([dim(number).padded(3)], [plain(head(&criterion.text, CRITERION_LINES))]);
        entry.append(proof(criterion).behind(plain("   ")));
        page.append(entry.behind(mark));
    }
    page
}

fn proof(criterion: &CriterionView) -> Page {
    let mut page = Page::default();
    let verdict = match (criterion.state, criterion.basis) {
        (CriterionState::Verified, Some(basis)) => good(spoken(&basis)),
        (CriterionState::Failed, _) => bad("failed"),
        _ => dim("unverified"),
    };
    match (&criterion.evidence, &criterion.check) {
        (Some(evidence), _) => {
            page.wrap([], [verdict, dim(": "), dim(account(evidence, criterion.basis))]);
            match &evidence.ground {
                Ground::Check(check) if !check.passed() => output(&mut page, check),
                Ground::Judgement(judgement) if !judgement.files.is_empty() => {
                    let paths = Vec::from_iter(judgement.files.iter().map(|file| file.path.as_str()));
                    page.wrap([], [dim(format!("It cites {}.", paths.join(", ")))]);
                }
                _ => {}
            }
        }
        (None, Some(check)) => page.wrap([], [verdict, dim(format!(": `{check}` decides it."))]),
        (None, None) => page.wrap([], [verdict]),
    }
    if let Some(baseline) = criterion.baseline.as_ref().filter(|baseline| !baseline.passed()) {
        page.wrap([], [dim(format!("Before the work, it {}.", baseline.ending))]);
    }
    for flag in &criterion.flags {
        let doubt = match flag {
            Flag::Stale => "The files may have changed since.",
            Flag::PassedBefore => "This check passed before any work was done.",
            Flag::OwnWork => "Only the VP that did the work has judged it.",
        };
        page.wrap([warn("! ")], [warn(doubt)]);
    }
    page
}

fn account(evidence: &Evidence, basis: Option<Basis>) -> String {
    match &evidence.ground {
        Ground::Check(Check { command, ending, millis, .. }) => {
            let whose = if basis == Some(Basis::Checked) { "the executor's" } else { "your" };
            format!("the Agent ran {whose} check `{command}`, which {ending} after {}.", duration(*millis))
        }
        Ground::Judgement(judgement) => {
            let judge = evidence.source.map_or("an executor".into(), |source| format!("Action {}", source.action));
            let met = if judgement.met { "met" } else { "not met" };
            format!("{judge} judged it {met}, with no command to decide. {}", judgement.note)
        }
    }
}

fn output(page: &mut Page, check: &Check) {
    for line in tail(&check.output, OUTPUT_LINES).lines() {
        page.keep([dim("│ ")], [plain(line)]);
    }
}
