//! The answers of `git`, each with the way on from it.

use api::Response;
use api::workbench::git::{GitChanges, GitDiff, GitLogEntry, GitOp, GitOutcome, GitSetup, GitStatus};
use work::text::{SHORT_COMMIT, short_commit};

use super::ways::{Hint, hint, hints};
use super::words::{ago, counted, moment, spoken};
use crate::failure::Failure;
use crate::page::{Page, accent, bold, dim, indent, is_unsafe, plain};
use crate::terminal::Answer;

pub struct Shown {
    /// The arguments up to the operation.
    pub command: String,
    pub op: GitOp,
}

impl Shown {
    pub fn answer(&self, response: Response) -> Result<Answer, Failure> {
        let mut page = Page::default();
        Ok(match response {
            Response::GitStatus(status) => Answer::new(self.status(&status), &status),
            Response::GitDiff(diff) => Answer::new(patch(&diff), &diff),
            Response::GitLog(log) => {
                log.commits.iter().for_each(|commit| entry(&mut page, commit));
                Answer::new(if page.is_empty() { Page::of([plain("There is no commit yet.")]) } else { page }, &log)
            }
            Response::GitCommit(commit) => {
                entry(&mut page, &commit.entry);
                commit.body.lines().for_each(|line| page.keep(indent(2), [plain(line)]));
                files(&mut page, "Files", &commit.changes);
                Answer::new(page, &commit)
            }
            Response::GitBranches(all) => {
                for branch in &all.branches {
                    let upstream = branch.upstream.iter().map(|name| dim(format!("  follows {name}")));
                    let line: Vec<_> = [plain(&branch.name)].into_iter().chain(upstream).collect();
                    page.keep([accent(if branch.current { "* " } else { "  " })], line);
                }
                Answer::new(page, &all)
            }
            Response::GitSetup(setup) => Answer::new(self.setup(&setup), &setup),
            Response::GitOutcome(outcome) => {
                Answer::new(self.outcome(&outcome), &outcome).exiting(u8::from(!outcome.succeeded))
            }
            _ => return Err(Failure::new("The Agent gave an answer of the wrong kind.")),
        })
    }

    fn hint(&self, purpose: &str, rest: impl std::fmt::Display) -> Hint {
        hint(purpose, format!("{} {rest}", self.command))
    }

    fn status(&self, status: &GitStatus) -> Page {
        let head = match (&status.branch, &status.commit) {
            (Some(branch), None) => format!("On {branch}, with no commit yet"),
            (Some(branch), _) => format!("On {branch}"),
            (None, commit) => format!("On no branch, at {}", short_commit(commit.as_deref().unwrap_or_default())),
        };
        let upstream = match &status.upstream {
            Some(it) if it.gone => format!(", which {} no longer has", it.name),
            Some(it) => format!(", {} ahead of {} and {} behind", it.ahead, it.name, it.behind),
            None => String::new(),
        };
        let mut page = Page::of([bold(head), plain(upstream)]);
        for (title, changes) in
            [("In conflict", &status.conflicts), ("Staged", &status.staged), ("Not staged", &status.unstaged)]
        {
            files(&mut page, title, changes);
        }
        if status.conflicts.count + status.staged.count + status.unstaged.count == 0 {
            page.wrap([], [plain("Nothing has changed.")]);
        }
        if !status.discards.is_empty() {
            page.heading("Discarded, and can be restored");
        }
        for discard in &status.discards {
            let when = dim(format!("{}  ", ago(discard.at, chrono::Utc::now())));
            page.cut([plain("  "), accent(&discard.id).padded(10)], [when, plain(&discard.paths)]);
        }
        if let Some(operation) = &status.operation {
            page.gap();
            page.warning(format!("Git's {} is not finished.", spoken(operation)));
            page.append(hints(&[
                self.hint("Stage a file that you have mended", "stage PATH"),
                self.hint("Or take one side", "resolve PATH ours"),
                self.hint("Then go on", "continue"),
                self.hint("Give it up", "abort"),
            ]));
        }
        page
    }

    fn setup(&self, setup: &GitSetup) -> Page {
        let mut page = Page::default();
        for file in &setup.files {
            page.heading(&format!("{}, changed {}", file.path, moment(file.at)));
            // What a terminal would obey could hide a line from the one who is to judge it.
            for line in file.text.as_deref().unwrap_or("(It is no text, or too long to show.)").lines() {
                page.keep(indent(2), [plain(line.replace(|it| it != '\t' && is_unsafe(it), "\u{fffd}"))]);
            }
        }
        page.append(hints(&[self.hint("Accept them as they are", format!("trust {}", setup.digest))]));
        page
    }

    fn outcome(&self, outcome: &GitOutcome) -> Page {
        let (mut page, mut ways) = (Page::default(), Vec::new());
        outcome.output.lines().for_each(|line| page.keep([], [plain(line)]));
        if page.is_empty() && outcome.succeeded {
            page.wrap([], [plain("Done.")]);
        }
        let mut note = |text: String| page.warning(text);
        if !outcome.left.is_empty() {
            note(format!("Left as they are, being repositories, too large or in the way: {}", outcome.left));
        }
        if !outcome.conflicts.is_empty() {
            note(format!("These were edited since, and now hold both versions: {}", outcome.conflicts));
        }
        if !outcome.succeeded && outcome.confined {
            note("Git and its hooks ran in the item's sandbox. If that was the cause, add --unconfined.".into());
        }
        ways.extend(outcome.discard.iter().map(|id| self.hint("Bring it back", format!("restore {id}"))));
        match self.op {
            _ if outcome.succeeded => {}
            GitOp::Pull { rebase: None, .. } => {
                ways.extend([
                    self.hint("See any conflicts", "status"),
                    self.hint("Join diverged branches", "pull --merge"),
                ]);
            }
            GitOp::Push { .. } => ways.push(self.hint("If the remote is ahead", "pull")),
            _ => ways.push(self.hint("See where things stand", "status")),
        }
        page.append(hints(&ways));
        page
    }
}

fn entry(page: &mut Page, commit: &GitLogEntry) {
    let about = [commit.author.clone(), ago(commit.at, chrono::Utc::now())].into_iter().chain(commit.refs.clone());
    let about = dim(format!("  {}", about.collect::<Vec<_>>().join(", ")));
    page.cut([accent(short_commit(&commit.id)).padded(SHORT_COMMIT + 2)], [plain(&commit.subject), about]);
}

fn files(page: &mut Page, title: &str, changes: &GitChanges) {
    if changes.count > 0 {
        page.heading(title);
    }
    let named = |path: &str| if path.contains(char::is_control) { format!("{path:?}") } else { path.into() };
    for file in &changes.files {
        let from = dim(file.from.as_deref().map(|from| format!("  was {}", named(from))).unwrap_or_default());
        page.keep([plain("  "), dim(spoken(&file.mark)).padded(12)], [plain(named(&file.path)), from]);
    }
    if changes.count > changes.files.len() as u64 {
        page.keep(indent(2), [dim(format!("and {}", counted(changes.count - changes.files.len() as u64, "other")))]);
    }
}

fn patch(diff: &GitDiff) -> Page {
    let mut ids = diff.hunks.iter();
    let labelled = diff.patch.lines().map(|line| match line.starts_with("@@ ").then(|| ids.next()).flatten() {
        Some(id) => format!("{line}  [hunk {id}]\n"),
        None => format!("{line}\n"),
    });
    let mut page = super::diff::patch(&labelled.collect::<String>());
    if diff.truncated {
        page.warning("The diff is too long, and was cut short.");
    } else if diff.patch.is_empty() {
        page.wrap([], [plain("The file has no such change.")]);
    }
    page
}
