//! Sessions, their messages and their tasks.

use api::{Sent, SessionListing, SessionView, TaskState, TaskView};
use work::session::{Post, PostBody, Project, Reply, ReplyState};

use super::item::access;
use super::ways::{self, Hint};
use super::words::{self, counted, dotted, spoken};
use crate::elsewhere::aimed;
use crate::page::{Page, accent, bad, bold, dim, indent, plain, warn};

fn title(session: &SessionView) -> &str {
    session.title.as_deref().unwrap_or("(no messages yet)")
}

fn marks(session: &SessionView) -> impl Iterator<Item = String> {
    let marks = [
        (session.pinned, "pinned"),
        (session.archived, "archived"),
        (!session.working.is_empty(), "at work"),
        (session.asking, "asking"),
    ];
    marks.into_iter().filter(|(holds, _)| *holds).map(|(_, mark)| mark.into())
}

pub fn rows(listing: &SessionListing) -> Page {
    let mut page = Page::default();
    for session in &listing.sessions {
        let project = listing.projects.iter().find(|project| Some(&project.id) == session.project.as_ref());
        let notes = dotted(project.map(|project| project.name.clone()).into_iter().chain(marks(session)));
        let lead = [dim(&session.id).padded(14), dim(words::ago(session.active_at, chrono::Utc::now())).padded(14)];
        page.cut(lead, [plain(title(session)), dim(format!("  {notes}"))]);
        for hit in listing.hits.iter().filter(|hit| hit.session == session.id) {
            page.cut(indent(28), [dim(format!("{}. {}", hit.message, hit.excerpt))]);
        }
    }
    page
}

pub fn head(session: &SessionView, projects: &[Project]) -> Page {
    let mut page = Page::of([bold(title(session)), dim(format!("  {}", dotted(marks(session))))]);
    let mut line = |label: &str, text: String| page.keep([dim(label).padded(10)], [plain(text)]);
    line("Session", session.id.clone());
    line("Folder", session.workspace.clone());
    if let Some(tree) = &session.worktree {
        line("Worktree", format!("{}{}", tree.folder, if tree.entered { "" } else { " (kept, and not entered)" }));
    }
    if let Some(project) = projects.iter().find(|project| Some(&project.id) == session.project.as_ref()) {
        line("Project", project.name.clone());
    }
    line("VPs", session.roster.join(", "));
    let model = session.model.clone().unwrap_or_else(|| "each VP's own".into());
    line(
        "Model",
        dotted([model].into_iter().chain(session.effort.map(|effort| format!("{} effort", spoken(&effort))))),
    );
    line("Access", access(session.access).into());
    let cost = [session.replies.cost, session.recaps.cost].into_iter().flatten().reduce(|one, other| one + other);
    let used =
        [counted(session.replies.requests + session.recaps.requests, "request"), counted(session.tokens, "token")];
    line("Usage", dotted(used.into_iter().chain(cost.map(words::dollars))));
    if session.worktree.is_some() {
        let id = &session.id;
        page.append(ways::hints(&[
            ways::hint("See the worktree's changes", format!("git {id} --session --worktree")),
            ways::hint("Bring them into the folder", format!("session merge {id}")),
        ]));
    }
    page
}

/// With the question that it ends in.
pub fn words_of(reply: &Reply) -> String {
    let ReplyState::Asking { question, options } = &reply.state else { return reply.text.clone() };
    let options: String = (1..).zip(options).map(|(number, option)| format!("\n{number}. {option}")).collect();
    format!("{}\n\n{question}{options}", reply.text).trim().into()
}

/// Why it did not come to its end.
pub fn trouble(reply: &Reply) -> Option<&str> {
    match &reply.state {
        ReplyState::Stopped => Some("It was stopped."),
        ReplyState::Interrupted => Some("It was interrupted, since the Agent ended."),
        ReplyState::Failed { reason, .. } => Some(reason),
        _ => None,
    }
}

pub fn post(post: &Post) -> Page {
    let (who, text) = match &post.body {
        PostBody::User { text, to, quote, attachments } => {
            let quoted = quote.iter().map(|quote| format!("> {}\n", work::text::headline(&quote.text, 100)));
            let files = attachments.iter().map(|file| format!("\nAttached: {}", file.name));
            (bold(format!("You, to {}", to.join(", "))), quoted.chain([text.clone()]).chain(files).collect())
        }
        PostBody::Reply(reply) if post.is_under_way() => (accent(&reply.vp), "At work…".into()),
        PostBody::Reply(reply) => (accent(&reply.vp), words_of(reply)),
        PostBody::Handover { from, to, text } => (accent(format!("{from} hands over to {to}")), text.clone()),
        PostBody::Item { item, title, .. } => (dim("Work item"), format!("{item}  {title}")),
        PostBody::Note { text } => (dim("Work Center"), text.clone()),
    };
    let mut page = Page::default();
    page.keep([], [who, dim(format!("  {}", post.number))]);
    if !text.is_empty() {
        page.wrap([], [plain(text)]);
    }
    post.reply().and_then(trouble).into_iter().for_each(|why| page.wrap([], [bad(aimed(why))]));
    page
}

pub fn transcript(posts: &[Post]) -> Page {
    let mut page = Page::default();
    for one in posts {
        page.gap();
        page.append(post(one));
    }
    page
}

/// What can be done after a turn with these messages.
pub fn next_steps(id: &str, posts: &[Post]) -> Vec<Hint> {
    let hint = |post: &Post| match &post.body {
        PostBody::Item { item, vp: Some(_), .. } => {
            Some(ways::hint("Read the draft, and confirm it", format!("show {item}")))
        }
        PostBody::Reply(reply) if trouble(reply).is_some() => {
            let vp = shlex::try_quote(&reply.vp).ok()?;
            Some(ways::hint(format!("Have {} go on", reply.vp), format!("session resume {id} {vp}")))
        }
        _ => None,
    };
    posts.iter().filter_map(hint).collect()
}

pub fn tasks(tasks: &[TaskView]) -> Page {
    let mut page = Page::default();
    for task in tasks {
        let state = match (task.state, task.exit_code) {
            (_, Some(code)) => plain(format!("exit {code}")),
            (TaskState::Running, _) => accent("running"),
            (state, _) => warn(spoken(&state)),
        };
        page.cut(
            [plain(format!("{} {}  ", task.vp, task.number)).padded(16), state.padded(11)],
            [plain(&task.command)],
        );
    }
    page
}

pub fn sent(sent: &Sent) -> Page {
    let steps = Vec::from_iter(sent.steps.iter().map(u64::to_string)).join(", ");
    let facts = [sent.model.clone(), format!("at most {}", counted(sent.estimated_tokens, "token"))];
    let mut page =
        Page::of([dim(dotted(facts.into_iter().chain((sent.steps.len() > 1).then(|| format!("steps {steps}")))))]);
    page.heading("system");
    page.keep([], [plain(&sent.system)]);
    page.heading("tools");
    page.wrap([], [plain(Vec::from_iter(sent.tools.iter().map(|tool| tool.name.as_str())).join(", "))]);
    for message in &sent.messages {
        page.heading(&spoken(&message.role));
        page.keep([], [plain(&message.text)]);
    }
    page
}

pub fn projects(projects: &[Project]) -> Page {
    let mut page = Page::default();
    for project in projects {
        page.keep([dim(&project.id).padded(14)], [bold(&project.name)]);
        if !project.instruction.is_empty() {
            page.wrap(indent(14), [plain(words::head(&project.instruction, 5))]);
        }
    }
    page
}
