//! Ways out, each as a command that can be typed as it stands.

use std::path::PathBuf;

use api::{CriterionView, ErrorCode, HostKind, ItemSummary, ItemView};
use work::evidence::{Check, CheckEnding, Ground};
use work::status::{Cause, Need, Status, StopReason, Way};
use work::text::short_commit;
use work::{ActionStatus, FaultKind, Limits, Refusal};

use super::words::spoken;
use crate::elsewhere::aimed;
use crate::failure::Failure;
use crate::page::{Page, accent, bad, bold, dim, indent, plain};

/// In bytes. A longer message is not repeated inside a command.
const LONGEST_QUOTE: usize = 300;

#[derive(Debug, Clone)]
pub struct Hint {
    purpose: String,
    arguments: String,
}

pub fn hint(purpose: impl ToString, arguments: impl ToString) -> Hint {
    Hint { purpose: purpose.to_string(), arguments: arguments.to_string() }
}

/// As it was typed, since it may not be on the PATH.
pub fn program() -> String {
    let typed = std::env::args_os().next().filter(|_| !cfg!(test));
    typed.map_or_else(|| "workcenter".into(), |typed| quote(&typed.to_string_lossy()))
}

pub fn quote(word: &str) -> String {
    shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into()
}

pub fn hints(hints: &[Hint]) -> Page {
    let column = hints.iter().map(|hint| dim(&hint.purpose).width()).max().unwrap_or_default() + 2;
    let agent = crate::elsewhere::name().map(|name| format!(" --agent {name}")).unwrap_or_default();
    let (mut page, program) = (Page::default(), program() + &agent);
    for Hint { purpose, arguments } in hints {
        page.keep([plain("  "), dim(purpose).padded(column)], [accent(format!("{program} {arguments}"))]);
    }
    page
}

/// The option that narrows a command to one Action, if one is named.
pub fn only(action: Option<u32>) -> String {
    action.map(|number| format!(" --action {number}")).unwrap_or_default()
}

pub fn apply(id: &str) -> Hint {
    hint("Apply it to your folder", format!("apply {id}"))
}

pub fn verify(id: &str) -> Hint {
    hint("Run the checks now", format!("verify {id}"))
}

pub fn follow(id: &str) -> Hint {
    hint("Follow it", format!("wait {id}"))
}

/// A note to stand beneath an answer.
fn explained(text: impl ToString, ways: &[Hint]) -> Page {
    let mut page = Page::of([plain(text)]);
    page.append(hints(ways));
    page.set_off()
}

/// All that a person is needed for, and every way out.
pub fn needs(item: &ItemView) -> Page {
    let mut page = Page::default();
    let all = each_need(item);
    for (place, need) in (1..).zip(&all) {
        page.heading(&match need.cause {
            Cause::Question { action: Some(action) } => format!("Action {action} asks you"),
            Cause::Question { action: None } => "The Coordinator asks you".into(),
            _ => "Needs you".into(),
        });
        let is_too_late = need.cause == Cause::Paused && is_overdue(item);
        page.wrap(indent(2), [plain(if is_too_late { Refusal::Overdue.to_string() } else { aimed(&need.text) })]);
        page.gap();
        let mut ways = ways_out(item, need);
        ways.extend((place == all.len()).then(|| cancel(&item.summary.id)));
        page.append(hints(&ways));
    }
    page
}

/// An older Agent names only the first.
fn each_need(item: &ItemView) -> Vec<&Need> {
    item.summary.need.iter().chain(item.needs.iter().skip(1)).collect()
}

/// Nothing is stored when that time passes, so the Agent's ways out cannot tell.
fn is_overdue(item: &ItemView) -> bool {
    item.summary.start.is_some_and(|start| start.is_overdue(chrono::Utc::now()))
}

fn cancel(id: &str) -> Hint {
    hint("End it for good", format!("cancel {id}"))
}

fn ways_out(item: &ItemView, need: &Need) -> Vec<Hint> {
    let id = &item.summary.id;
    let mut all = Vec::from_iter(need.ways.iter().flat_map(|way| commands(*way, item, need)));
    if matches!(need.cause, Cause::Question { action: None } | Cause::Idle) {
        for action in item.actions.iter().filter(|action| action.eligible && action.status == ActionStatus::Failed) {
            if action.ways.contains(&Way::Extend) {
                all.push(hint("Allow more attempts", format!("extend {id} --attempts {}", action.attempts.limit)));
            }
            all.extend(commands(Way::Retry { action: action.number }, item, need));
        }
    }
    all
}

fn commands(way: Way, item: &ItemView, need: &Need) -> Vec<Hint> {
    let (id, limits) = (&item.summary.id, item.budget.limits);
    let resume = |purpose| hint(purpose, format!("resume {id}"));
    let extend = |purpose, reason| hint(purpose, format!("extend {id} {}", addition(reason, limits)));
    let has_options = matches!(need.cause, Cause::Question { .. }) && !work::question::options(&need.text).is_empty();
    let answer = if has_options { "Answer (a number is enough)" } else { "Answer" };
    match (way, &need.cause) {
        (Way::Confirm, _) => vec![
            hint("Read what is proposed", format!("show {id}")),
            hint("Accept that, and start it", format!("confirm {id}")),
        ],
        (Way::Start, _) => vec![hint("Start it", format!("start {id}"))],
        (Way::Resume, Cause::Budget { reason: reason @ StopReason::RunRequests, .. }) => {
            vec![resume("Go on in a new Run"), extend("Allow longer Runs", *reason)]
        }
        (Way::Resume, Cause::Fault { kind: FaultKind::Git }) => vec![resume("Accept them, and go on")],
        (Way::Resume, Cause::Fault { kind }) if *kind != FaultKind::Chain => vec![resume("Go on, once it is mended")],
        (Way::Resume, Cause::Paused) if is_overdue(item) => Vec::new(),
        (Way::Resume, _) => vec![resume("Go on")],
        (Way::Reschedule, _) => vec![hint("Give it a new time", format!("reschedule {id} --at \"YYYY-MM-DD HH:MM\""))],
        (Way::Extend, _) => {
            let reason = if let Cause::Budget { reason, .. } = need.cause { reason } else { StopReason::Requests };
            vec![extend("Add to the budget", reason), resume("Then go on")]
        }
        (Way::Settings, Cause::Fault { kind: FaultKind::Key }) => {
            vec![hint("See where the key comes from", "settings"), hint("Replace a stored key", "key set PROVIDER")]
        }
        (Way::Settings, Cause::Fault { kind: FaultKind::Token }) => {
            vec![hint("See where the token comes from", "settings"), hint("Replace a stored token", "key set FORGE")]
        }
        (Way::Settings, _) => vec![hint("See the settings", "settings")],
        (Way::Reply { action: None }, Cause::Pull { .. } | Cause::Fault { .. }) => {
            vec![hint("Tell the Coordinator what to do", format!("reply {id} \"…\""))]
        }
        (Way::Reply { action: None }, _) => vec![hint(answer, format!("reply {id} \"…\""))],
        (Way::Reply { action: Some(action) }, cause) => {
            let purpose = if matches!(cause, Cause::Uncertain { .. }) { "Say what you found" } else { answer };
            vec![hint(purpose, format!("reply {id} \"…\" --action {action}"))]
        }
        (Way::Retry { action }, Cause::Conflict { action: stopped, .. }) if action == *stopped => {
            vec![hint("Merge again, after your own edits", format!("retry {id} --action {action}"))]
        }
        (Way::Retry { action }, _) => {
            vec![hint(format!("Let Action {action} go on"), format!("retry {id} --action {action}"))]
        }
        (Way::Close { action }, _) => {
            vec![hint(format!("Give Action {action} up"), format!("close {id} --action {action}"))]
        }
        (Way::Deliver, _) => vec![
            hint("Deliver the files", format!("deliver {id} files")),
            hint("Deliver a response", format!("deliver {id} response")),
        ]
        .into_iter()
        .chain(item.summary.pull.is_none().then(|| hint("Open a pull request", format!("deliver {id} pr"))))
        .collect(),
        (Way::Approve, _) => {
            let commit = item.delivery.pull.as_ref().and_then(|pull| pull.commit.as_deref()).unwrap_or_default();
            vec![hint("Approve it", format!("approve {id} --commit {}", short_commit(commit)))]
        }
        (Way::Refresh, _) => vec![hint("Ask the forge again, and go on", format!("wait {id}"))],
        (Way::SkipCi, _) => vec![hint("Go on without CI", format!("skip-ci {id}"))],
        (Way::EditCheck, _) => {
            let broken = (1..).zip(&item.criteria).filter(|(_, criterion)| cannot_start(criterion));
            let edit = |number| hint(format!("Change check {number}"), format!("check edit {id} {number} \"…\""));
            broken.map(|(number, _)| edit(number)).collect()
        }
        (Way::Resolve { action }, _) => vec![hint("Have an Action resolve it", format!("resolve {id} {action}"))],
        (Way::DropSource { source }, _) => {
            vec![hint(format!("Leave out the changes of Action {source}"), format!("drop-source {id} {source}"))]
        }
    }
}

fn cannot_start(criterion: &CriterionView) -> bool {
    let latest: Option<&Check> = match criterion.evidence.as_ref().map(|evidence| &evidence.ground) {
        Some(Ground::Check(check)) => Some(check),
        _ => criterion.baseline.as_ref(),
    };
    criterion.check.is_some() && latest.is_none_or(|check| check.ending == CheckEnding::NotStarted)
}

/// As much again. A very small budget gets more, or it would soon stop the item anew.
fn addition(reason: StopReason, limits: Limits) -> String {
    match reason {
        StopReason::Requests => format!("--requests {}", limits.requests.max(Limits::STANDARD.requests / 10)),
        StopReason::Tokens => format!("--tokens {}", limits.tokens.max(Limits::STANDARD.tokens / 10)),
        StopReason::RunRequests => format!("--run-requests {}", limits.run_requests),
        StopReason::Failures => format!("--failures {}", limits.failures),
    }
}

pub fn follow_up(id: &str, message: &str, attach: &[PathBuf]) -> Hint {
    let message = message.trim();
    let fits = (1..=LONGEST_QUOTE).contains(&message.len()) && !message.contains('\n') && !message.starts_with('-');
    let mut command = format!("run {} --follows {}", if fits { quote(message) } else { "\"…\"".into() }, id);
    command.extend(attach.iter().map(|path| format!(" --attach {}", quote(&path.to_string_lossy()))));
    hint("Follow it up", command)
}

pub fn connect_a_model() -> [Hint; 2] {
    [hint("See the settings and presets", "settings"), hint("Connect a model", "provider add PRESET")]
}

/// Says so when work has been stored that no Agent will take up by itself.
pub fn who_works(host: HostKind, item: Option<&ItemSummary>) -> Page {
    if item.is_some_and(|item| item.status == Status::Scheduled && item.start.is_some()) {
        return unless_running(host, "The desktop app or `serve` must be running at that time, and neither is now.");
    }
    let text = match host {
        HostKind::Desktop | HostKind::Serve => return Page::default(),
        HostKind::Temporary => "The Agent that is running works only on items that are being waited for.",
        HostKind::None => "No Agent is running to do the work.",
    };
    let wait = item.filter(|item| item.busy).map(|item| hint("Work on this item", format!("wait {}", item.id)));
    explained(text, &Vec::from_iter(wait.into_iter().chain([hint("Work on all items", "serve")])))
}

/// Says so when no Agent is there to start what is scheduled.
pub fn who_keeps_time(host: HostKind) -> Page {
    unless_running(host, "Schedules run only while the desktop app or `serve` does, and neither is running.")
}

fn unless_running(host: HostKind, text: &str) -> Page {
    if host.works_unasked() { Page::default() } else { explained(text, &[hint("Run the Agent", "serve")]) }
}

pub fn after_run_now(item: &ItemSummary, hosted: bool) -> Page {
    if hosted {
        return who_works(HostKind::None, Some(item));
    }
    hints(&[follow(&item.id)])
}

pub fn after_interruption(item: &ItemSummary, hosted: bool) -> Page {
    let id = &item.id;
    let wait = |purpose| hint(purpose, format!("wait {id}"));
    if hosted {
        let ways = [wait("Go on"), cancel(id)];
        explained("Interrupted. Nothing is lost: the item goes on from here when an Agent next runs.", &ways)
    } else {
        let ways = [wait("Follow it again"), hint("Halt it", format!("stop {id}"))];
        explained("No longer following. The item is left to the Agent that is running.", &ways)
    }
}

pub fn after_tour(item: &ItemSummary) -> Page {
    let mut ways = vec![hint("See every step", format!("log {} --action 1", item.id))];
    ways.extend(connect_a_model());
    ways.push(hint("Hand over a goal", "run \"Make the tests pass\" --check \"npm test\""));
    explained("That was the tour. Your own goals need a real model.", &ways)
}

pub fn failure(failure: &Failure) -> Page {
    let mut page = Page::default();
    page.wrap(
        [bad("error"), bold(": ")],
        [plain(if failure.code == Some(ErrorCode::Disconnected) {
            failure.message.clone()
        } else {
            aimed(&failure.message)
        })],
    );
    let mut ways = Vec::new();
    match (failure.code, &failure.item) {
        (Some(ErrorCode::Stale), Some(item)) => {
            let ItemSummary { id, status, revision, .. } = &item.summary;
            page.wrap(indent(7), [plain(format!("Its status is now {}, at revision {revision}.", spoken(status)))]);
            ways.push(hint("Look at it", format!("show {}", id)));
        }
        (Some(ErrorCode::Closed), Some(item)) if failure.hints.is_empty() => {
            ways.push(follow_up(&item.summary.id, "", &[]));
        }
        (Some(ErrorCode::Refused), Some(item)) if item.summary.need.is_some() => {
            ways.extend(each_need(item).into_iter().flat_map(|need| ways_out(item, need)));
            ways.push(cancel(&item.summary.id));
        }
        _ => {}
    }
    ways.extend(failure.hints.iter().cloned());
    page.append(hints(&ways));
    page
}
