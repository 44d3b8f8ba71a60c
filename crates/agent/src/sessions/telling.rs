//! A transcript as models are told of it.

use std::path::Path;

use engine::{Entry, Voice};
use work::session::{Post, PostBody, Recap, Reply, ReplyState, Seat, Session};
use work::text::{clip, is_same_name};

use crate::agent::Agent;
use crate::attachments;
use crate::failure::Failure;

/// That one window spans, and that a VP is told of at once.
pub const MOST_MESSAGES: u32 = 100;

const GO_ON: &str = "The user asks you to go on from where you left off.";

/// What the seat's window has yet to be told, and the replies among that which have not ended.
pub async fn news(
    agent: &Agent,
    session: &Session,
    seat: &Seat,
    room: usize,
) -> Result<(Vec<Entry>, Vec<u32>), Failure> {
    let is_fresh = seat.heard == 0;
    let recap = session.recap.as_ref().filter(|_| is_fresh);
    let after = recap.map_or(seat.heard, |recap| recap.up_to);
    let mut posts = Vec::new();
    for number in &seat.unseen {
        posts.extend(agent.store.post(&session.id, *number).await?);
    }
    let mut last = last_reply(agent, session, seat).await?;
    let cut_off = last.as_ref().filter(|post| post.is_cut_off()).cloned();
    posts.extend(cut_off.clone().filter(|post| post.number <= after && !is_fresh));
    posts.sort_by_key(|post| post.number);
    let count = (session.messages - after).min(MOST_MESSAGES);
    posts.extend(agent.store.posts(&session.id, Some(session.messages + 1), count).await?);

    let is_own = |post: &Post| post.vp().is_some_and(|vp| is_same_name(vp, &seat.vp));
    let unseen = posts.iter().filter(|post| post.is_under_way() && !is_own(post)).map(|post| post.number).collect();
    // An older window has the VP's own part already, but neither the last words of a reply that was cut off nor why.
    posts.retain(|post| !post.is_under_way() && (is_fresh || !is_own(post) || Some(post) == cut_off.as_ref()));
    let has_answered = |post: &Post| post.reply().is_some_and(Reply::has_begun);
    let answered = posts.iter().rfind(|post| is_own(post) && has_answered(post)).map_or(0, |post| post.number);
    let is_owed = |post: &Post| post.number > answered && is_for(post, &seat.vp);

    let background: Vec<_> = posts.iter().filter(|post| !is_owed(post)).cloned().collect();
    let files = attachments::folder(&agent.home, &session.id);
    let tell = |post: &Post| agent.secrets.redact(&fenced(post, room / 4, Some(&files)));
    let shown = latest(&background, room, |post, _| tell(post));
    let first_shown = background.get(background.len() - shown.len()).map_or(u32::MAX, |post| post.number);
    let has_gap = session.messages - after > count || shown.len() < background.len();
    let mut told = Vec::from_iter(recap.map(recapped));
    told.extend(has_gap.then(|| "Some earlier messages are left out here. HistorySearch finds them.".into()));

    let (mut entries, newest) = (Vec::new(), posts.iter().rfind(|post| is_owed(post)).map(|post| post.number));
    for post in &posts {
        if is_owed(post) {
            entries.extend(meanwhile(std::mem::take(&mut told), is_fresh && entries.is_empty()));
            // An earlier one may be what the last window had no room for.
            let bytes = if is_fresh && Some(post.number) != newest { 2 * room } else { usize::MAX };
            entries.push(addressed(agent, &session.id, post, (room, bytes))?);
            let asked = last.take_if(|last| last.number < post.number);
            entries.extend(asked.and_then(|asked| gloss(&asked, post)).map(notice));
        } else if post.number >= first_shown {
            told.push(tell(post));
        }
    }
    entries.extend(meanwhile(told, is_fresh && entries.is_empty()));
    if newest.is_none() {
        entries.push(notice(GO_ON.into()));
    }
    Ok((entries, unseen))
}

pub async fn last_reply(agent: &Agent, session: &Session, seat: &Seat) -> Result<Option<Post>, Failure> {
    let Some(number) = seat.last else { return Ok(None) };
    Ok(agent.store.post(&session.id, number).await?)
}

fn is_for(post: &Post, vp: &str) -> bool {
    match &post.body {
        PostBody::User { to, .. } => to.iter().any(|name| is_same_name(name, vp)),
        PostBody::Handover { to, .. } => is_same_name(to, vp),
        _ => false,
    }
}

fn gloss(asked: &Post, answer: &Post) -> Option<String> {
    match (&asked.reply()?.state, &answer.body) {
        (ReplyState::Asking { options, .. }, PostBody::User { text, .. }) => work::question::gloss(options, text),
        _ => None,
    }
}

fn notice(text: String) -> Entry {
    Entry::User { from: Voice::Agent, text, media: Vec::new() }
}

fn meanwhile(told: Vec<String>, is_first: bool) -> Option<Entry> {
    let lead = if is_first { "The Session so far" } else { "Meanwhile in this Session" };
    (!told.is_empty()).then(|| notice(format!("{lead}, for your information:\n\n{}", told.join("\n\n"))))
}

fn addressed(agent: &Agent, id: &str, post: &Post, (room, bytes): (usize, usize)) -> Result<Entry, Failure> {
    let PostBody::User { text, to, quote, attachments } = &post.body else {
        let from = post.vp().unwrap_or_default();
        let lead = format!("{from} hands the turn to you. The user reads your reply, and {from} is not woken by it.");
        return Ok(notice(format!("{lead}\n\n{}", fenced(post, bytes, None))));
    };
    let quoted = quote.as_ref().map(|quote| format!("> {}", clip(&quote.text, room / 2).replace('\n', "\n> ")));
    let together = (to.len() > 1).then(|| format!("[This went to {}, who each answer it now.]", to.join(", ")));
    let shown = attachments::show(&agent.home, id, attachments, room)?;
    let parts = quoted
        .into_iter()
        .chain([clip(text, bytes).into(), shown.text])
        .chain(together)
        .filter(|part| !part.is_empty());
    let text = agent.secrets.redact(&parts.collect::<Vec<_>>().join("\n\n"));
    Ok(Entry::User { from: Voice::User, text, media: shown.media })
}

/// As many of the last as fit into `room` bytes, oldest first. `tell` is given how many bytes are left.
pub fn latest(posts: &[Post], room: usize, tell: impl Fn(&Post, usize) -> String) -> Vec<String> {
    let mut left = room;
    let if_it_fits = |post| {
        let told = tell(post, left);
        left = left.checked_sub(told.len())?;
        Some(told)
    };
    let mut told: Vec<_> = posts.iter().rev().map_while(if_it_fits).collect();
    told.reverse();
    told
}

pub fn recapped(recap: &Recap) -> String {
    format!("<message recap-of=\"1 to {}\">\n{}\n</message>", recap.up_to, defused(&recap.text))
}

pub fn author(post: &Post) -> &str {
    post.vp().unwrap_or(if matches!(post.body, PostBody::Note { .. }) { "Work Center" } else { "the user" })
}

/// With about `bytes` of its text. `files` is the folder of its attachments, for a reader who may open that.
pub fn fenced(post: &Post, bytes: usize, files: Option<&Path>) -> String {
    let (to, text) = match &post.body {
        PostBody::User { text, to, quote, attachments } => {
            let quoted = quote.iter().map(|quote| format!("[In answer to message {}]\n", quote.message));
            let place = |id| files.map(|folder| format!(", kept at {}", folder.join(id).display())).unwrap_or_default();
            let files = attachments.iter().map(|file| format!("\n[Attached: {}{}]", file.name, place(&file.id)));
            (to.join(", "), quoted.chain([text.clone()]).chain(files).collect())
        }
        PostBody::Reply(Reply { text, state, .. }) => (String::new(), format!("{text}\n{}", ending(state))),
        PostBody::Handover { to, text, .. } => (to.clone(), text.clone()),
        PostBody::Item { item, title, .. } => (String::new(), format!("[Created the work item {item}: {title}]")),
        PostBody::Note { text } => (String::new(), text.clone()),
    };
    let to = if to.is_empty() { to } else { format!(" to={to:?}") };
    let role = if post.vp().is_some() { "vp" } else { "from" };
    let text = defused(&clip(text.trim(), bytes));
    format!("<message number=\"{}\" {role}={:?}{to}>\n{text}\n</message>", post.number, author(post))
}

pub fn ending(state: &ReplyState) -> String {
    match state {
        ReplyState::Working => "[Still at work]".into(),
        ReplyState::Done | ReplyState::Continued => String::new(),
        ReplyState::Asking { question, options } => {
            (1..).zip(options).fold(question.clone(), |all, (number, option)| format!("{all}\n{number}. {option}"))
        }
        ReplyState::Stopped => "[Stopped by the user]".into(),
        ReplyState::Interrupted => "[Interrupted]".into(),
        ReplyState::Failed { reason, .. } => format!("[Failed: {reason}]"),
    }
}

/// So that no text ends its own message, or passes for another.
fn defused(text: &str) -> String {
    text.replace("<message", "&lt;message").replace("</message", "&lt;/message")
}
