//! Small values to build commands from.

use crate::assignment::{Assignment, Policy};
use crate::evidence::{Check, CheckEnding, Cited, Finding, Ground, Judgement};
use crate::*;

pub const GOAL: &str = "Make add() add";
pub const CHECK: &str = "make test";

pub const WRITE: (ActionType, WorkspaceMode) = (ActionType::Implement, WorkspaceMode::Shared);
pub const READ: (ActionType, WorkspaceMode) = (ActionType::Research, WorkspaceMode::Read);
pub const APART: (ActionType, WorkspaceMode) = (ActionType::Implement, WorkspaceMode::IsolatedWrite);
pub const JOIN: (ActionType, WorkspaceMode) = (ActionType::Integrate, WorkspaceMode::Integrate);
pub const REVIEW: (ActionType, WorkspaceMode) = (ActionType::Review, WorkspaceMode::Read);

pub fn noon() -> Time {
    "2026-03-01T12:00:00Z".parse().unwrap()
}

pub fn new_item() -> NewItem {
    NewItem::of("first".into(), Template::new(GOAL, "/projects/calc"))
}

pub fn tomorrow() -> schedule::Start {
    schedule::Start { at: noon() + chrono::TimeDelta::days(1), zone: chrono_tz::UTC, paused: false }
}

pub fn by_command(command: &str) -> NewCriterion {
    NewCriterion { check: Some(command.into()), ..NewCriterion::default() }
}

pub fn in_words(text: &str) -> NewCriterion {
    NewCriterion { text: Some(text.into()), ..NewCriterion::default() }
}

pub fn after(item: &str) -> Option<Link> {
    Some(Link { item: item.into(), kind: LinkKind::After, result: None })
}

pub fn attachment(name: &str, bytes: u64) -> Attachment {
    Attachment { id: format!("digest of {name}"), name: name.into(), media_type: "text/plain".into(), bytes }
}

pub fn by(vp: &str) -> Assignment {
    Assignment { vp: vp.into(), model: "local/large".into(), fallback: None, effort: None }
}

pub fn brief((r#type, workspace): (ActionType, WorkspaceMode), sources: &[u32]) -> (Brief, Policy) {
    let [objective, approach, expected_result] = ["Mend it", "Look, then edit", "It adds"].map(String::from);
    (Brief { r#type, objective, approach, expected_result, workspace, sources: sources.into() }, Policy::default())
}

pub fn create_actions(actions: Vec<(Brief, Policy)>) -> Decision {
    Decision::CreateActions { message: "Here is the plan.".into(), title: None, actions, assumptions: Vec::new() }
}

pub fn plan(kinds: &[(ActionType, WorkspaceMode)]) -> Decision {
    create_actions(kinds.iter().map(|kind| brief(*kind, &[])).collect())
}

/// With no instruction, the Action is closed.
pub fn guide(action: u32, instruction: Option<&str>) -> Decision {
    let guidance = Guidance { action, instruction: instruction.map(String::from), close: instruction.is_none() };
    Decision::GuideActions { message: "A correction.".into(), guidance: vec![guidance] }
}

pub fn refine(goal: Option<&str>, criteria: Option<&[&str]>) -> Decision {
    let criteria = criteria.map(|texts| texts.iter().map(ToString::to_string).collect());
    Decision::RefineContract { message: "As you wish.".into(), goal: goal.map(String::from), criteria }
}

pub fn ask_human() -> Decision {
    Decision::AskHuman { message: "Which way?".into(), title: None }
}

pub fn answer() -> Decision {
    Decision::Reply { message: "All is well.".into(), title: None }
}

pub fn complete() -> Decision {
    Decision::Complete { message: "It adds now.".into(), commit_message: None }
}

pub fn reply(action: Option<u32>, text: &str) -> Change {
    Change::Reply { text: text.into(), action, generation: None, attachments: Vec::new() }
}

pub fn retry(action: u32) -> Change {
    Change::Retry { action, generation: None, policy: Policy::default() }
}

pub fn close(action: u32) -> Change {
    Change::Close { action, generation: None }
}

pub fn limits(set: impl FnOnce(&mut LimitChanges)) -> LimitChanges {
    let mut changes = LimitChanges::default();
    set(&mut changes);
    changes
}

pub fn check(command: &str, code: i32) -> Check {
    Check::new(command, CheckEnding::Exited { code }, if code == 0 { "ok" } else { "add is wrong" }, 5)
}

pub fn ran(criterion: u32, command: &str, code: i32) -> Finding {
    Finding { criterion, ground: Ground::Check(check(command, code)) }
}

pub fn file(path: &str, digest: &str) -> Cited {
    Cited { path: path.into(), digest: digest.into() }
}

/// A judgement that cites `calc.py`. `changed` is what the Agent found when it looked at that file again.
pub fn judged(criterion: u32, met: bool, changed: &[&str]) -> Finding {
    let changed = changed.iter().map(ToString::to_string).collect();
    let judgement =
        Judgement { met, note: "I read it.".into(), files: vec![file("calc.py", "a")], changed, checkpoint: None };
    Finding { criterion, ground: Ground::Judgement(judgement) }
}

/// Claims every criterion that it has a finding for.
pub fn claim(findings: &[Finding]) -> Completion {
    Completion {
        assumptions: Vec::new(),
        summary: "Mended.".into(),
        response: None,
        files: Vec::new(),
        missing: Vec::new(),
        claimed: findings.iter().map(|finding| finding.criterion).collect(),
        proposed: Vec::new(),
        findings: findings.into(),
    }
}

pub fn completed(findings: &[Finding]) -> Outcome {
    Outcome::Completed(claim(findings))
}

pub fn waiting() -> Outcome {
    Outcome::Waiting { summary: "Unsure.".into(), question: "Which colour?".into() }
}

pub fn retryable() -> Outcome {
    Outcome::Retryable { summary: "The mirror was down.".into() }
}

pub fn failed() -> Outcome {
    Outcome::Failed { summary: "It cannot be done.".into() }
}

pub fn paths(named: &[&str]) -> changes::Paths {
    named.iter().map(ToString::to_string).collect()
}

/// A worktree in which `calc.py` has been changed.
pub fn isolated(action: u32, contains: &[u32]) -> Command {
    let worktree = changes::Worktree::new(format!("/home/worktrees/{action}"), "base".into());
    let worktree = changes::Worktree { contains: contains.into(), ..worktree };
    let worktree = changes::Worktree { tip: format!("tip {action}"), paths: paths(&["calc.py"]), ..worktree };
    Command::Record(Fact::Isolated { action: Some(action), worktree })
}

pub fn used(input: u64) -> Charge {
    Charge::Reported { usage: Usage { input, ..Usage::default() }, cost: None }
}
