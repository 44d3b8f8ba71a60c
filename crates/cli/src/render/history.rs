//! The conversation, an Action's steps and sub-agents, and the Events.

use api::{EventRow, Step, StepBody, SubAgent, ToolCall};
use work::evidence::Ground;
use work::text::{grouped, short_commit};
use work::{Charge, Event, Message, Speaker, Topic, Wording};

use super::item::{access, target};
use super::words::{self, counted, dotted, duration, head, moment, spoken};
use crate::page::{Page, Span, accent, bad, bold, dim, good, indent, plain};

/// Of each text in a list of steps.
const STEP_LINES: usize = 8;

pub fn conversation(messages: &[Message]) -> Page {
    let mut page = Page::default();
    for message in &work::question::glossed(messages.to_vec()) {
        page.gap();
        page.keep([], [speaker(message), dim(format!("  {} · {}", message.number, moment(message.at)))]);
        page.append(said(message).behind(plain("  ")));
    }
    page
}

pub fn speaker(message: &Message) -> Span {
    match (message.from, message.action) {
        (Speaker::Executor, Some(action)) => bold(format!("Action {action}")),
        (from @ (Speaker::User | Speaker::Coordinator | Speaker::Caller), Some(action)) => {
            bold(format!("{} to Action {action}", name(from)))
        }
        (from, _) => bold(name(from)),
    }
}

fn name(speaker: Speaker) -> &'static str {
    match speaker {
        Speaker::User => "You",
        Speaker::Coordinator => "Coordinator",
        Speaker::Executor => "Executor",
        Speaker::Agent => "Agent",
        Speaker::Caller => "Another program",
    }
}

pub fn said(message: &Message) -> Page {
    let mut page = if message.text.is_empty() { Page::default() } else { Page::of([plain(&message.text)]) };
    if let Topic::Refinement { before, after } = &message.topic {
        page.append(refinement(before, after));
    }
    message.attachments.iter().for_each(|attachment| page.keep([dim("Attached: ")], [plain(&attachment.name)]));
    page
}

fn refinement(before: &Wording, after: &Wording) -> Page {
    let mut page = Page::default();
    if before.goal != after.goal {
        page.wrap([bad("- "), dim("Goal: ")], [plain(&before.goal)]);
        page.wrap([good("+ "), dim("Goal: ")], [plain(&after.goal)]);
    }
    for (sign, side, other) in [(bad("- "), before, after), (good("+ "), after, before)] {
        for criterion in side.criteria.iter().filter(|criterion| !other.criteria.contains(criterion)) {
            page.wrap([sign.clone(), dim("Criterion: ")], [plain(criterion)]);
        }
    }
    page
}

pub fn steps(steps: &[Step]) -> Page {
    list_steps(steps, false)
}

pub fn whole_steps(steps: &[Step]) -> Page {
    list_steps(steps, true)
}

fn list_steps(steps: &[Step], whole: bool) -> Page {
    let (mut page, mut run, mut calls): (_, _, &[ToolCall]) = (Page::default(), None, &[]);
    for step in steps {
        if run.replace(step.run) != Some(step.run) {
            page.gap();
            page.keep([], [bold(format!("Run {}", step.run)), dim(format!("  {}", moment(step.at)))]);
        }
        if let StepBody::Reply { calls: made, .. } = &step.body {
            calls = made;
        }
        page.append(entry(&step.body, calls, whole).behind(dim(format!("{:>4}  ", step.number))));
    }
    page
}

/// `calls` are those of the latest reply.
fn entry(body: &StepBody, calls: &[ToolCall], whole: bool) -> Page {
    let shown = |text: &str| if whole { text.trim_end().into() } else { head(text, STEP_LINES) };
    let tool = |id: &str| calls.iter().find(|call| call.id == id).map_or("A tool", |call| &call.name);
    let mut page = Page::default();
    match body {
        StepBody::Brief { text } => {
            page.keep([], [bold("Brief")]);
            page.wrap([], [dim(shown(text))]);
        }
        StepBody::Message { from, text } => page.wrap([bold(name(*from)), plain(": ")], [plain(shown(text))]),
        StepBody::Reply { model, text, reasoning, calls, usage, millis } => {
            let about = [String::new()].into_iter().chain(usage.map(words::tokens)).chain([duration(*millis)]);
            page.keep([], [bold(model), dim(dotted(about))]);
            if whole && !reasoning.trim().is_empty() {
                page.wrap([], [dim(shown(reasoning))]);
            }
            if !text.trim().is_empty() {
                page.wrap([], [plain(shown(text))]);
            }
            for call in calls {
                page.cut([accent(&call.name), plain(" ")], [plain(&call.subject)]);
                if whole {
                    page.keep(indent(2), [dim(&call.arguments)]);
                }
            }
        }
        StepBody::Started { call_id } if whole => page.keep([], [dim(format!("{} began.", tool(call_id)))]),
        StepBody::Started { .. } => {}
        StepBody::Result { call_id, text, is_error, millis } => {
            let mark = if *is_error { bad("✗ ") } else { good("✓ ") };
            page.keep([mark], [plain(tool(call_id)), dim(format!(" · {}", duration(*millis)))]);
            for line in shown(text).lines() {
                if whole { page.keep([], [plain(line)]) } else { page.cut([dim("│ ")], [dim(line)]) }
            }
        }
    }
    page
}

pub fn sub_agents(team: &[SubAgent]) -> Page {
    let mut page = Page::default();
    for member in team {
        page.cut([dim(format!("{:>4}  ", member.number))], [plain(&member.task)]);
        let role = if member.writes { "may write" } else { "only reads" };
        let spent = [counted(member.requests, "request"), counted(member.tokens, "token")];
        page.wrap(indent(6), [dim(dotted([spoken(&member.state), role.into()].into_iter().chain(spent)))]);
        if let Some(reply) = member.replies.last() {
            page.wrap(indent(6), [plain(head(reply, STEP_LINES))]);
        }
    }
    page
}

pub fn events(rows: &[EventRow]) -> Page {
    let mut page = Page::default();
    for row in rows {
        page.wrap([dim(format!("{:>4}  {}  ", row.number, moment(row.at)))], [plain(event(&row.event))]);
    }
    page
}

fn event(event: &Event) -> String {
    match event {
        Event::Created => "Created".into(),
        Event::Status { status } => format!("Status: {}", spoken(status)),
        Event::Halted { reason } => format!("Halted: {reason}"),
        Event::Parked { until, reason } => format!("Paused until {}: {reason}", moment(*until)),
        Event::Scheduled { at } => format!("Scheduled for {}", moment(*at)),
        Event::Pushed { commit } => format!("Pushed {}", short_commit(commit)),
        Event::Approved { commit } => format!("You approved {}", short_commit(commit)),
        Event::Extended { limits } => format!("Limits: {}", words::limits(*limits)),
        Event::Target { target: chosen } => format!("Delivery: {}", target(*chosen)),
        Event::Access { access: chosen } => format!("Access is {}", access(*chosen)),
        Event::CheckSet { criterion, command } => format!("Criterion {criterion}: your check is `{command}`"),
        Event::Isolated { action: Some(action) } => format!("Action {action}: its worktree is made"),
        Event::Isolated { action: None } => "The item's worktree is made".into(),
        Event::Integrated { action, sources } if sources.is_empty() => format!("Action {action}: nothing to merge"),
        Event::Integrated { action, sources } => format!("Action {action}: merged {}", words::actions(sources)),
        Event::Dropped { action } => format!("Action {action}: its changes are left out"),
        Event::Undone { action, redo } => {
            let whose = action.map_or("The item's".into(), |action| format!("Action {action}: its"));
            format!("{whose} changes are {}", if *redo { "brought back" } else { "undone" })
        }
        Event::Applied => "Applied to your folder".into(),
        Event::Reworded { revision } => format!("The contract is reworded, to its revision {revision}"),
        Event::Decided { decision } => format!("The Coordinator decided: {decision}"),
        Event::CoordinatorFailed { reason } => format!("The Coordinator failed: {reason}"),
        Event::Action { action, status } => format!("Action {action}: {}", spoken(status)),
        Event::Run { action, run, status } => format!("Action {action}, Run {run}: {}", spoken(status)),
        Event::ClaimRefused { action, run } => format!("Action {action}, Run {run}: a claim of completion is refused"),
        Event::Baseline { criterion, passed } => {
            format!("Criterion {criterion}: its check {} before the work", if *passed { "passed" } else { "failed" })
        }
        Event::Evidence { criterion, ground: Ground::Check(check) } => {
            format!("Criterion {criterion}: `{}` {}", check.command, check.ending)
        }
        Event::Evidence { criterion, ground: Ground::Judgement(judgement) } if !judgement.changed.is_empty() => {
            format!("Criterion {criterion}: files that its judgement cites have changed")
        }
        Event::Evidence { criterion, ground: Ground::Judgement(judgement) } => {
            format!("Criterion {criterion}: judged {}", if judgement.met { "met" } else { "not met" })
        }
        Event::Charged { action, reserved, charge } => {
            let who = action.map_or("the Coordinator".into(), |action| format!("Action {action}"));
            let cost = match charge {
                Charge::Reported { usage, .. } => words::tokens(*usage),
                Charge::Unreported => format!("no usage reported, so {} tokens count", grouped(*reserved)),
                Charge::Lost => format!("cut off, so {} tokens count", grouped(*reserved)),
                Charge::Refused => "turned away, at no cost".into(),
                Charge::Unsent => "never sent".into(),
            };
            format!("Request of {who}: {cost}")
        }
    }
}
