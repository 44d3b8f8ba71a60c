//! An item: whole, and as the result of a wait or of `verify`.

use api::{ActionView, BudgetView, ItemSummary, ItemView, Meter};
use work::evidence::DeliveryGap;
use work::status::Status;
use work::text::grouped;
use work::{Access, ActionStatus, LinkKind, NewCriterion, Parked, Run, Target};

use super::words::{self, counted, dotted, duration, moment, size, spoken};
use super::{changes, proof, pull, schedule, ways};
use crate::elsewhere::aimed;
use crate::page::{Page, Span, accent, bad, bold, dim, good, indent, plain, warn};

pub const SCRIPTED: &str = "This is the tour. Its model is scripted; the store, the tools and the checks are real.";
pub const UNATTENDED: &str = "models assume rather than ask, where that is safe";

pub fn whole(item: &ItemView) -> Page {
    let mut page = heading(item);
    page.heading("Goal");
    page.wrap(indent(2), [plain(&item.goal)]);
    if item.requirement != item.goal {
        page.heading("As first written");
        page.wrap(indent(2), [dim(&item.requirement)]);
    }
    if item.can_undo_refinement {
        page.append(ways::hints(&[ways::hint("Undo the refinement", format!("undo-refinement {}", item.summary.id))]));
    }
    page.heading("Details");
    page.append(details(item));
    if !item.attachments.is_empty() {
        page.heading("Attachments");
    }
    for (number, attachment) in (1..).zip(&item.attachments) {
        let about = format!("  {}, {}", attachment.media_type, size(attachment.bytes));
        page.keep([dim(format!("  {number}")).padded(5)], [plain(&attachment.name), dim(about)]);
    }
    if !item.actions.is_empty() {
        page.heading("Actions");
    }
    item.actions.iter().for_each(|view| page.append(action(view)));
    let warnings = warnings(item);
    if !warnings.is_empty() {
        page.heading("Warnings");
    }
    warnings.into_iter().for_each(|warning| page.wrap([warn("  ! ")], [plain(aimed(warning))]));
    outcome(&mut page, item);
    page
}

/// For someone who has watched the progress.
pub fn result(item: &ItemView) -> Page {
    let mut page = heading(item);
    outcome(&mut page, item);
    page
}

pub fn verified(item: &ItemView) -> Page {
    let mut page = heading(item);
    page.gap();
    page.append(proof::criteria(item));
    page
}

/// Those of all its Runs, each once.
pub fn warnings(item: &ItemView) -> Vec<&String> {
    let mut seen = std::collections::BTreeSet::new();
    let runs = item.actions.iter().flat_map(|action| &action.runs);
    runs.flat_map(|run| &run.warnings).filter(|warning| seen.insert(*warning)).collect()
}

fn heading(item: &ItemView) -> Page {
    let summary = &item.summary;
    let mut page = Page::of([bold(&summary.title)]);
    let about = dotted([String::new(), summary.id.clone(), words::spent(&item.budget)]);
    let access = (item.access == Access::Full).then(|| [dim(" · "), warn("full access")]);
    page.wrap([], [words::status(summary.status), dim(about)].into_iter().chain(access.into_iter().flatten()));
    if summary.scripted {
        page.wrap([], [warn(SCRIPTED)]);
    }
    if summary.undone {
        page.wrap([], [warn("The changes were undone.")]);
    }
    if let Some(parked) = &summary.parked {
        page.wrap([], [warn(pause(parked))]);
    }
    if let Some(time) = timing(summary) {
        page.wrap([], [plain(time)]);
    }
    page
}

/// Of an item that waits for its one time.
pub fn timing(item: &ItemSummary) -> Option<String> {
    let start = item.start.filter(|_| item.status == Status::Scheduled)?;
    Some(format!(
        "{} {}",
        if start.paused { "Paused. It was to start on" } else { "Starts on" },
        schedule::start(&start)
    ))
}

pub fn pause(parked: &Parked) -> String {
    format!("Paused until {}, then it goes on by itself. {}", moment(parked.until), parked.reason)
}

fn outcome(page: &mut Page, item: &ItemView) {
    page.gap();
    page.append(proof::criteria(item));
    if !item.assumptions.is_empty() {
        page.heading("Assumptions");
    }
    item.assumptions.iter().for_each(|assumption| page.wrap([warn("  ! ")], [plain(&assumption.text)]));
    if !item.outputs.is_empty() {
        page.gap();
        page.keep([], [bold("Outputs"), dim(format!("  in {}", item.folder))]);
    }
    item.outputs.iter().for_each(|output| page.keep(indent(2), [plain(&output.path)]));
    if item.more_outputs && !item.outputs.is_empty() {
        page.append(ways::hints(&[ways::hint("List all changed files", format!("diff {} --stat", item.summary.id))]));
    }
    if !item.delivery.gaps.is_empty() {
        page.heading("Not delivered");
    }
    item.delivery.gaps.iter().for_each(|gap| page.wrap([warn("  ! ")], [plain(lack(*gap))]));
    let changes = changes::overview(item);
    if !changes.is_empty() {
        page.gap();
        page.append(changes);
    }
    if item.delivery.pull.is_some() {
        page.gap();
        page.append(pull::whole(item));
    }
    if let Some(response) = &item.response {
        page.heading("Response");
        page.wrap(indent(2), [plain(response)]);
    }
    if item.summary.need.is_some() {
        page.gap();
        page.append(ways::needs(item));
    }
}

fn lack(gap: DeliveryGap) -> String {
    match gap {
        DeliveryGap::NoResponse => "No Action has given a response.".into(),
        DeliveryGap::Unmerged { action } => format!("The changes of Action {action} are only in its worktree."),
        DeliveryGap::OnlyInWorktrees => "No Action has completed in the workspace itself.".into(),
    }
}

fn details(item: &ItemView) -> Page {
    let ItemSummary { id, workspace, revision, created_at, .. } = &item.summary;
    let label = |name: &str| [dim(format!("  {name}")).padded(13)];
    let mut page = Page::default();
    page.keep(label("Id"), [plain(id), dim(format!(" · revision {revision}"))]);
    page.keep(label("Created"), [plain(moment(*created_at))]);
    page.keep(label("Workspace"), [plain(workspace)]);
    if let Some(isolation) = &item.isolation {
        let from = isolation.base.as_deref().unwrap_or("the workspace as it is when the work begins");
        page.wrap(label("Isolated"), [plain(format!("from {from}"))]);
    }
    if let Some(tree) = &item.worktree {
        let awaits_no_apply = item.delivery.pull.is_some() || !item.summary.unapplied;
        let is_only_a_place = awaits_no_apply && tree.fate == work::changes::Fate::Apart && !tree.removed;
        page.wrap(
            label("Worktree"),
            [plain(if is_only_a_place { tree.folder.clone() } else { changes::fate(tree, true) })],
        );
    }
    if let Some(checkpoint) = &item.checkpoint {
        page.keep(label("Checkpoint"), [plain(checkpoint)]);
    }
    if item.proposal.is_none() {
        let is_taken_back = item.summary.undone
            && item.summary.status == Status::Done
            && item.delivery.target == Target::WorkspaceFiles;
        let state =
            dim(if is_taken_back { " · undone".into() } else { format!(" · {}", spoken(&item.delivery.state)) });
        page.wrap(label("Delivery"), [plain(target(item.delivery.target)), state]);
    }
    if let Some(custom) = &item.delivery.custom {
        page.wrap(label(""), [plain(custom)]);
    }
    if !item.delivery.sources.is_empty() {
        let runs = item.delivery.sources.iter().map(|source| format!("Action {}, Run {}", source.action, source.run));
        page.wrap(label(""), [dim(format!("From {}", dotted(runs)))]);
    }
    if let Some(link) = &item.link {
        page.keep(label(if link.kind == LinkKind::After { "After" } else { "Follows" }), [plain(&link.item)]);
    }
    if let Some(caller) = &item.caller {
        page.keep(label("From"), [plain(format!("a model in {caller}"))]);
    }
    if let Some(origin) = &item.origin {
        let by = origin.vp.as_ref().map(|vp| format!(" · drafted by {vp}")).unwrap_or_default();
        page.keep(label("Session"), [plain(&origin.session), dim(by)]);
    }
    if let Some(proposal) = &item.proposal {
        page.wrap(label("Proposed"), [plain(format!("To deliver {}", target(proposal.target)))]);
        page.wrap(label(""), [plain(format!("Access: {}", access(item.access)))]);
        for NewCriterion { text, check, .. } in &proposal.criteria {
            page.wrap(label(""), text.iter().map(plain));
            let check = check.as_ref().map_or([dim("  no check"), plain("")], |it| [dim("  check: "), plain(it)]);
            page.keep(label(""), check);
        }
    }
    if let Some(occasion) = &item.summary.occasion {
        let when = if occasion.rehearsal { "Run now".into() } else { format!("due {}", moment(occasion.due)) };
        page.keep(label("Schedule"), [plain(&occasion.schedule), dim(format!(" · {when}"))]);
    }
    if item.unattended {
        page.wrap(label("Unattended"), [plain(UNATTENDED)]);
    }
    if !item.memory {
        page.keep(label("Memory"), [plain("off")]);
    }
    for (place, line) in budget(&item.budget).into_iter().enumerate() {
        page.wrap(label(if place == 0 { "Budget" } else { "" }), [line]);
    }
    page
}

pub fn target(target: Target) -> &'static str {
    match target {
        Target::Response => "a response",
        Target::WorkspaceFiles => "files in the workspace",
        Target::PullRequest => "a pull request",
        Target::Merge => "a pull request, merged once it is approved",
        Target::Ask => "chosen by you at the end",
    }
}

pub fn access(access: Access) -> &'static str {
    match access {
        Access::Workspace => "workspace: commands run in the sandbox",
        Access::Full => "full: commands run with no sandbox",
    }
}

fn budget(budget: &BudgetView) -> Vec<Span> {
    let meter = |meter: Meter, noun| format!("{} of {}", grouped(meter.used), counted(meter.limit, noun));
    let totals =
        [meter(budget.requests, "request"), meter(budget.tokens, "token")].into_iter().chain(words::cost(budget));
    let mut lines = vec![plain(dotted(totals.chain(budget.overnight.then(|| "overnight".into()))))];
    for (who, spend) in [("Coordinator", budget.coordinator), ("Actions", budget.actions)] {
        if spend.requests > 0 {
            let unknown = (spend.unknown > 0).then(|| format!("{} counted for unknown usage", grouped(spend.unknown)));
            let parts = [counted(spend.requests, "request"), words::tokens(spend.reported)].into_iter().chain(unknown);
            lines.push(dim(format!("{who}: {}", dotted(parts))));
        }
    }
    lines.extend(
        (budget.reserved > 0)
            .then(|| dim(format!("{} held for requests in flight", counted(budget.reserved, "token")))),
    );
    lines.extend((budget.failures.used > 0).then(|| dim(meter(budget.failures, "Coordinator failure"))));
    lines
}

fn action(action: &ActionView) -> Page {
    let mark = match action.status {
        ActionStatus::Completed => good("  ✓ "),
        ActionStatus::Failed => bad("  ✗ "),
        ActionStatus::Running => accent("  ● "),
        ActionStatus::Waiting => warn("  ? "),
        ActionStatus::Ready => dim("  ○ "),
        ActionStatus::Closed | ActionStatus::Superseded | ActionStatus::Cancelled => dim("  – "),
    };
    let mut page = Page::default();
    page.wrap([dim(action.number).padded(3)], [plain(&action.brief.objective)]);
    let mut about = vec![spoken(&action.status), spoken(&action.brief.r#type)];
    about.extend(action.runs.last().map(assignment));
    about.extend(
        (action.attempts.used > 0)
            .then(|| format!("{} of {} used", action.attempts.used, counted(action.attempts.limit, "attempt"))),
    );
    about.extend((!action.unread.is_empty()).then(|| counted(action.unread.len() as u64, "unread message")));
    page.wrap(indent(3), [dim(dotted(about))]);
    for run in &action.runs {
        page.wrap(indent(3), [dim(format!("Run {} {} · {}", run.number, spoken(&run.status), effort(run)))]);
    }
    if let Some(summary) = action.runs.last().and_then(|run| run.summary.as_ref()) {
        page.wrap(indent(3), [plain(summary)]);
    }
    page.append(changes::of_action(action).behind(plain("   ")));
    if let Some(run) = action.runs.last() {
        page.append(proof::findings(&run.findings).behind(plain("   ")));
    }
    page.behind(mark)
}

pub fn assignment(run: &Run) -> String {
    let effort = run.assignment.effort.map(|effort| format!(", {} effort", spoken(&effort)));
    format!("{} on {}{}", run.assignment.vp, run.assignment.model, effort.unwrap_or_default())
}

/// What a Run took.
pub fn effort(run: &Run) -> String {
    let millis = run.ended_at.and_then(|end| u64::try_from((end - run.started_at).num_milliseconds()).ok());
    dotted([counted(run.requests, "request"), words::tokens(run.usage)].into_iter().chain(millis.map(duration)))
}
