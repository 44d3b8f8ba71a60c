//! The criteria, and what the Agent has seen of each.

use api::{CriterionView, ItemView};
use work::changes::Paths;
use work::evidence::{Basis, Check, CheckEnding, CriterionState, Evidence, Finding, Flag, Ground, Scene};
use work::status::Status;

use super::ways::{hint, hints};
use super::words::{checkpoint, duration, head, spoken, tail};
use crate::page::{Page, bad, bold, dim, good, plain, warn};

const CRITERION_LINES: usize = 6;
const OUTPUT_LINES: usize = 12;

pub fn criteria(item: &ItemView) -> Page {
    let mut page = Page::default();
    let (verified, all) = (item.summary.verified, item.summary.criteria_count);
    let flagged = (item.summary.flagged > 0).then(|| warn(format!(", {} with a flag", item.summary.flagged)));
    let remark = if item.summary.nothing_to_do { Some(dim(", nothing to do")) } else { flagged };
    page.keep([], [bold("Criteria"), dim(format!("  {verified} of {all} verified"))].into_iter().chain(remark));
    for (number, criterion) in (1..).zip(&item.criteria) {
        let mark = match criterion.state {
            CriterionState::Verified => good("  ✓ "),
            CriterionState::Failed => bad("  ✗ "),
            CriterionState::Unverified => dim("  ○ "),
        };
        let mut entry = Page::default();
        entry.wrap([dim(number).padded(3)], [plain(head(&criterion.text, CRITERION_LINES))]);
        entry.append(proof(criterion).behind(plain("   ")));
        let is_proposed = criterion.basis == Some(Basis::Checked) || criterion.proposed.is_some();
        if is_proposed && item.summary.status != Status::Cancelled {
            let adopt = hint("Make it your check", format!("check adopt {} {number}", item.summary.id));
            entry.append(hints(&[adopt]).behind(plain(" ")));
        }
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
    match (&criterion.evidence, criterion.check.as_ref().or(criterion.proposed.as_ref())) {
        (Some(evidence), _) => {
            page.wrap([], [verdict, dim(": "), dim(account(evidence, criterion))]);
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
        page.warning(doubt(*flag, criterion.evidence.as_ref().map(|evidence| &evidence.ground)));
    }
    page
}

/// What was seen in an isolated Action's worktree. Empty if nothing was.
pub fn findings(findings: &[Finding]) -> Page {
    let mut page = Page::default();
    if !findings.is_empty() {
        page.wrap([], [dim("Seen in its worktree, which supports this Action only:")]);
    }
    for Finding { criterion, ground } in findings {
        let (holds, seen) = match ground {
            Ground::Check(check) => (check.passed(), format!("`{}` {}.", check.command, check.ending)),
            Ground::Judgement(it) => {
                let met = if it.met { "met" } else { "not met" };
                (it.met, format!("judged {met}. {}", head(&it.note, CRITERION_LINES)))
            }
        };
        let mark = if holds { good("✓ ") } else { bad("✗ ") };
        page.wrap([mark], [plain(format!("Criterion {criterion}: {}", seen.trim_end()))]);
    }
    page
}

pub fn doubt(flag: Flag, ground: Option<&Ground>) -> String {
    let files = |of: fn(&Scene) -> &Paths| match ground {
        Some(Ground::Check(check)) => of(&check.scene).to_string(),
        _ => String::new(),
    };
    match (flag, ground) {
        (Flag::Stale, Some(Ground::Judgement(judgement))) => {
            format!("Files that it cites have changed since: {}", judgement.changed.join(", "))
        }
        (Flag::Stale, _) => "The files may have changed since.".into(),
        (Flag::PassedBefore, _) => "This check passed before any work was done.".into(),
        (Flag::OwnWork, _) => "Only the VP that did the work has judged it.".into(),
        (Flag::NeverFailed, _) => "The Agent never saw this command fail, so it may prove nothing.".into(),
        (Flag::TestsChanged, Some(Ground::Check(check))) if check.scene.grown => {
            format!("Test files gained lines, and lost none: {}", check.scene.tests)
        }
        (Flag::TestsChanged, _) => format!("Test files were changed: {}", files(|scene| &scene.tests)),
        (Flag::CheckChanged, _) => {
            format!("Files that the check names were added or changed: {}", files(|scene| &scene.altered))
        }
        (Flag::Wrote, _) => format!("Files changed while the check ran: {}", files(|scene| &scene.wrote)),
        (Flag::NothingChanged, _) => "Files were to be delivered, and the item changed none.".into(),
        (Flag::LaterWork, _) => "Other files were changed after this judgement.".into(),
        (Flag::NoCheckpoint, _) => "The workspace has no checkpoints, so this is tied to no exact files.".into(),
    }
}

fn account(evidence: &Evidence, criterion: &CriterionView) -> String {
    match &evidence.ground {
        Ground::Check(Check { command, ending, millis, scene, .. }) => {
            let whose = match criterion.basis {
                Some(Basis::Checked) if criterion.proposed.is_some() => "the other program's",
                Some(Basis::Checked) => "the model's",
                _ => "your",
            };
            if *ending == CheckEnding::NotStarted {
                return format!("{whose} check `{command}` {ending}.");
            }
            let on = scene.checkpoint.as_ref().map(|hash| format!(", on checkpoint {}", checkpoint(hash)));
            let (time, on) = (duration(*millis), on.unwrap_or_default());
            format!("the Agent ran {whose} check `{command}`, which {ending} after {time}{on}.")
        }
        Ground::Judgement(judgement) => {
            let judge = evidence.source.map_or("a model".into(), |source| format!("Action {}", source.action));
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
