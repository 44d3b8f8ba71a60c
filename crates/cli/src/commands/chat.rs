//! `chat`, and `session resume`.

use api::{ErrorCode, NewSession, Request, SessionChange, SessionOp, SessionView};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;
use serde_json::json;
use work::session::{Post, Quote, Reply, ReplyState, address};

use super::follow::conclude;
use super::session::{self, ask, change};
use super::turn::Follower;
use crate::args::Watch;
use crate::args::session::{Chat, Choice};
use crate::channel::{Channel, request_id};
use crate::failure::Failure;
use crate::input;
use crate::page::{Page, bad, dim};
use crate::render::{session as render, ways};
use crate::signal;
use crate::terminal::{self, Answer};

/// Of an earlier conversation, shown when it is taken up.
const RECALLED: u32 = 4;
/// For the question that is open.
const LOOKED_BACK: u32 = 50;

pub async fn chat(channel: &mut Channel, mut chat: Chat, json: bool) -> Result<u8, Failure> {
    let attachments = Some(input::uploads(&chat.attach)?);
    let mut follower = Follower::new(!json, chat.watch.quiet);
    let Some(text) = chat.text.take().map(|text| input::text(text, "message")).transpose()? else {
        return converse(channel, chat, follower, json).await;
    };
    let id = open(channel, &chat).await?;
    let (text, to) =
        if chat.to.is_empty() { as_an_answer(channel, &id, text).await? } else { (text, Some(chat.to.clone())) };
    let mut quote = None;
    if let Some(message) = chat.quote {
        let quoted = session::posts(channel, &id, message.checked_add(1), 1).await?;
        quote = Some(Quote { message, text: quoted.iter().map(Post::words).collect() });
    }
    let turn = follower.turn(channel, &id, SessionChange::Send { text, to, quote, attachments }).await;
    if turn.is_err() && chat.session.is_none() {
        forget_if_empty(channel, &id).await;
    }
    finish(channel, &id, &turn?, follower, json).await
}

/// While a question is open, a message with no mention goes to the VP that asked it, and a number is one of its options.
async fn as_an_answer(channel: &mut Channel, id: &str, text: String) -> Result<(String, Option<Vec<String>>), Failure> {
    let view = *session::view(channel, id).await?;
    if !view.asking {
        return Ok((text, None));
    }
    let posts = session::posts(channel, id, None, LOOKED_BACK).await?;
    let question = |reply: &Reply| match &reply.state {
        ReplyState::Asking { options, .. } => Some((reply.vp.clone(), options.clone())),
        _ => None,
    };
    let asked = posts.iter().rev().filter_map(Post::reply).find_map(question);
    let Some((vp, options)) = asked.filter(|(vp, _)| view.roster.contains(vp)) else { return Ok((text, None)) };
    let chosen = work::question::chosen(&options, &text).map(|(_, words)| words.to_owned());
    let others = view.roster.into_iter().filter(|other| *other != vp);
    let found = address(&text, &Vec::from_iter([vp.clone()].into_iter().chain(others)));
    Ok((chosen.unwrap_or(text), found.unknown.is_empty().then_some(found.to)))
}

pub async fn resume(channel: &mut Channel, id: &str, vp: String, watch: &Watch, json: bool) -> Result<u8, Failure> {
    let id = session::view(channel, id).await?.id;
    let mut follower = Follower::new(!json, watch.quiet);
    let posts = follower.turn(channel, &id, SessionChange::Resume { vp }).await?;
    finish(channel, &id, &posts, follower, json).await
}

/// A first message that was refused leaves no Session behind.
async fn forget_if_empty(channel: &mut Channel, id: &str) {
    if session::view(channel, id).await.is_ok_and(|view| view.messages == 0) {
        drop(ask::<()>(channel, id, SessionOp::Delete { discard: None }).await);
    }
}

/// Creates the Session, or brings the one that is named in line with the options. Gives its id.
async fn open(channel: &mut Channel, chat: &Chat) -> Result<String, Failure> {
    let Chat { vp, project, access, choice: Choice { model, effort }, .. } = chat;
    let (project, model, access) = (project.clone(), model.clone(), access.map(Into::into));
    let Some(start) = &chat.session else {
        let workspace = input::folder_or_here(chat.dir.as_deref())?;
        let (title, roster) = (chat.title.clone(), (!vp.is_empty()).then(|| vp.clone()));
        let session = NewSession { workspace, title, roster, project, model, effort: *effort, access };
        return Ok(channel
            .ask::<Box<SessionView>>(Request::CreateSession { request_id: request_id(None), session })
            .await?
            .id);
    };
    let view = *session::view(channel, start).await?;
    let is_chosen = model.is_some() || effort.is_some();
    let changes = [
        (!vp.is_empty()).then(|| SessionChange::Roster { roster: [vp.clone(), view.roster].concat() }),
        is_chosen.then(|| SessionChange::Model { model: model.or(view.model), effort: effort.or(view.effort) }),
        project.map(|project| SessionChange::Move { project: Some(project) }),
        access.map(|access| SessionChange::Access { access }),
    ];
    for wanted in changes.into_iter().flatten() {
        change(channel, &view.id, wanted).await?;
    }
    Ok(view.id)
}

async fn converse(channel: &mut Channel, chat: Chat, mut follower: Follower, json: bool) -> Result<u8, Failure> {
    let id = open(channel, &chat).await?;
    let view: Box<SessionView> = channel.ask(Request::Attend { session: id.clone() }).await?;
    let mut greeting = render::transcript(&session::posts(channel, &id, None, RECALLED).await?);
    greeting.gap();
    let mentions = Vec::from_iter(view.roster.iter().map(|vp| format!("@{vp}"))).join(" ");
    greeting.wrap(
        [],
        [dim(format!("Session {id} in {}, with {mentions}. Ctrl-C stops a reply, and Ctrl-D leaves.", view.folder))],
    );
    if !chat.watch.quiet {
        terminal::tell(&greeting);
    }

    let (mut editor, mut posts, mut typed) = (DefaultEditor::new().map_err(unreadable)?, Vec::new(), String::new());
    while !follower.must_leave
        && let Some((back, text)) = read_line(editor, std::mem::take(&mut typed)).await?
    {
        editor = back;
        if text.trim().is_empty() {
            continue;
        }
        let (said, to) = match as_an_answer(channel, &id, text.clone()).await {
            Err(lost) if lost.code == Some(ErrorCode::Disconnected) && input::can_prompt() => {
                terminal::tell(&Page::of([bad(lost)]));
                typed = text;
                continue;
            }
            answer => answer?,
        };
        let send = SessionChange::Send { text: said, to, quote: None, attachments: None };
        match follower.turn(channel, &id, send).await {
            Ok(turn) => {
                // Here a reply that was cut off is taken up by writing to it.
                let cards = Vec::from_iter(turn.iter().filter(|post| post.reply().is_none()).cloned());
                terminal::tell(&ways::hints(&render::next_steps(&id, &cards)));
                posts.extend(turn);
            }
            Err(failure) if failure.code == Some(ErrorCode::Invalid) && input::can_prompt() => {
                terminal::tell(&Page::of([bad(failure)]));
                typed = text;
            }
            Err(failure) => return Err(failure),
        }
    }
    if chat.session.is_none() && posts.is_empty() && !json {
        forget_if_empty(channel, &id).await;
        return Ok(0);
    } else if input::can_prompt() && !json {
        // The person has seen how each reply ended.
        posts.clear();
    }
    finish(channel, &id, &posts, follower, json).await
}

fn unreadable(cause: impl std::fmt::Display) -> Failure {
    Failure::new(format!(
        "The conversation cannot be read from standard input: {cause}. Give the message as an argument."
    ))
}

/// `None` at the end of the input, or on SIGTERM. Ctrl-C only clears the line.
async fn read_line(mut editor: DefaultEditor, start: String) -> Result<Option<(DefaultEditor, String)>, Failure> {
    let termination = signal::termination()?;
    let (send, line) = tokio::sync::oneshot::channel();
    let prompt = if input::can_prompt() { "> " } else { "" };
    // The runtime would wait for a blocking task, and so for a key, before it ends.
    std::thread::spawn(move || drop(send.send((editor.readline_with_initial(prompt, (&start, "")), editor))));
    let (line, mut editor) = tokio::select! {
        line = line => line.map_err(unreadable)?,
        () = termination => return Ok(None),
    };
    match line {
        Ok(line) => {
            drop(editor.add_history_entry(&line));
            Ok(Some((editor, line)))
        }
        Err(ReadlineError::Interrupted) => Ok(Some((editor, String::new()))),
        Err(ReadlineError::Eof) => Ok(None),
        Err(cause) => Err(unreadable(cause)),
    }
}

/// The exit code is 1 if a reply did not come to its end.
async fn finish(
    channel: &mut Channel,
    id: &str,
    posts: &[Post],
    mut follower: Follower,
    json: bool,
) -> Result<u8, Failure> {
    let all = || posts.iter().filter_map(Post::reply);
    let replies = all().map(|reply| (reply, render::words_of(reply))).filter(|(_, text)| !text.is_empty());
    let mut value = json!({
        "session": id,
        "replies": Vec::from_iter(replies.map(|(reply, text)| json!({ "vp": reply.vp, "text": text }))),
    });
    let failures = all().filter_map(|reply| Some(json!({ "vp": reply.vp, "reason": render::trouble(reply)? })));
    let (failures, mut hints) = (Vec::from_iter(failures), render::next_steps(id, posts));
    let code = if failures.is_empty() { 0 } else { crate::ERROR };
    if !failures.is_empty() {
        value["failures"] = failures.into();
    }
    hints.push(ways::hint("Go on", format!("chat --session {id}")));
    let note = if json { Page::default() } else { ways::hints(&hints) };
    follower.wait_for_recap(channel, id).await?;
    let answer = Answer::new(Page::default(), &value).noting(note).exiting(code);
    conclude(channel, answer, json, signal::termination()?).await
}
