//! Following one turn of a Session to its end.

use std::collections::{BTreeMap, BTreeSet};
use std::pin::pin;

use api::{Error, ErrorCode, Happening, News, Request, SessionChange, SessionView, StepBody};
use work::session::{Post, PostBody};

use super::session::{self, change};
use crate::channel::Channel;
use crate::elsewhere::aimed;
use crate::failure::Failure;
use crate::input;
use crate::page::{Page, accent, dim, plain, warn};
use crate::render::session as render;
use crate::screen::{Screen, frames};
use crate::signal;
use crate::terminal::Answer;

/// Of each reply that is being written.
const LIVE_LINES: usize = 6;
/// A warning that one of this many latest messages has is not repeated.
const WARNED_IN: u32 = 10;

pub struct Follower {
    /// Whether each message is printed as it ends.
    prints: bool,
    screen: Screen,
    /// By message: the VP, and what it is writing.
    writing: BTreeMap<u32, (String, String)>,
    ended: BTreeSet<u32>,
    warned: BTreeSet<String>,
    /// A signal has come that asks for more than the end of a reply.
    pub must_leave: bool,
}

impl Follower {
    pub fn new(prints: bool, quiet: bool) -> Self {
        let screen = Screen::new(quiet);
        let (writing, ended, warned) = Default::default();
        Self { prints, screen, writing, ended, warned, must_leave: false }
    }

    /// Makes the change, and gives all the messages that followed it. Ctrl-C stops the replies.
    pub async fn turn(&mut self, channel: &mut Channel, id: &str, wanted: SessionChange) -> Result<Vec<Post>, Failure> {
        let mut termination = pin!(signal::termination()?);
        let after = channel.ask::<Box<SessionView>>(Request::Attend { session: id.into() }).await?.messages;
        let earlier = session::posts(channel, id, None, WARNED_IN).await?;
        self.warned.extend(earlier.iter().filter_map(Post::reply).flat_map(|reply| reply.warnings.clone()));
        change(channel, id, wanted).await?;
        let is_over = |view: &SessionView| view.working.is_empty();
        let must_leave = tokio::select! {
            biased;
            Ok(()) = tokio::signal::ctrl_c(), if input::can_prompt() => Some(false),
            () = &mut termination => Some(true),
            ended = self.until(channel, id, after, is_over) => ended.map(|()| None)?,
        };
        if let Some(must_leave) = must_leave {
            let again = signal::termination()?;
            change(channel, id, SessionChange::Stop { vp: None }).await?;
            self.must_leave = tokio::select! {
                ended = self.until(channel, id, after, is_over) => ended.map(|()| must_leave)?,
                () = again => true,
            };
        }
        let posts = since(channel, id, after).await?;
        posts.iter().try_for_each(|post| self.see(post))?;
        Ok(posts)
    }

    /// An Agent that this process hosts would end before the recap is written.
    pub async fn wait_for_recap(&mut self, channel: &mut Channel, id: &str) -> Result<(), Failure> {
        if !self.must_leave && channel.link().is_some_and(agent::Link::hosts) {
            let termination = signal::termination()?;
            tokio::select! {
                ended = self.until(channel, id, u32::MAX, |view| !view.recapping) => ended?,
                () = termination => {}
            }
        }
        Ok(())
    }

    async fn until(
        &mut self,
        channel: &mut Channel,
        id: &str,
        after: u32,
        is_over: fn(&SessionView) -> bool,
    ) -> Result<(), Failure> {
        loop {
            let outcome = self.listen(channel, id, after, is_over).await;
            self.screen.clear();
            match outcome {
                Err(failure) if failure.code == Some(ErrorCode::Disconnected) => channel.reopen().await?,
                outcome => return outcome,
            }
        }
    }

    async fn listen(
        &mut self,
        channel: &mut Channel,
        id: &str,
        after: u32,
        is_over: fn(&SessionView) -> bool,
    ) -> Result<(), Failure> {
        let look = || Request::Attend { session: id.into() };
        let mut view: Box<SessionView> = channel.ask_once(look()).await?;
        let mut frames = frames();
        while !is_over(&view) {
            let (notice, missed_some) = tokio::select! {
                heard = channel.notice() => heard?,
                _ = frames.tick(), if self.screen.is_live() => {
                    self.screen.draw(self.now(&view));
                    continue;
                }
            };
            if missed_some {
                view = channel.ask_once(look()).await?;
            }
            match notice.news {
                News::Session { session, posts } => {
                    posts.iter().filter(|post| post.number > after).try_for_each(|post| self.see(post))?;
                    view = if session.version > view.version { session } else { view };
                }
                News::Reply { message, vp, happening, .. } if !self.ended.contains(&message) => {
                    self.hear(message, vp, happening);
                }
                News::SessionDeleted { .. } => return Err(Failure::new("The Session has been deleted.")),
                _ => {}
            }
        }
        Ok(())
    }

    fn see(&mut self, post: &Post) -> Result<(), Failure> {
        for warning in post.reply().iter().flat_map(|reply| &reply.warnings) {
            if self.warned.insert(warning.clone()) {
                self.screen.print(&Page::of([warn(aimed(warning))]));
            }
        }
        if !post.is_under_way() && self.ended.insert(post.number) {
            self.writing.remove(&post.number);
            if self.prints && !matches!(post.body, PostBody::User { .. }) {
                self.screen.clear();
                let mut page = render::post(post);
                page.gap();
                Answer::new(page, &()).print(false)?;
            }
        }
        Ok(())
    }

    fn hear(&mut self, message: u32, vp: String, happening: Happening) {
        let (vp, text) = self.writing.entry(message).or_insert((vp, String::new()));
        let mut page = Page::default();
        match happening {
            Happening::Asking => text.clear(),
            Happening::Delta { text: more, reasoning: false } => text.push_str(&more),
            Happening::Retrying { reason, .. } => page.wrap([], [warn(format!("{vp} tries again: {reason}"))]),
            Happening::Step { step } => {
                let calls = if let StepBody::Reply { calls, .. } = step.body { calls } else { Vec::new() };
                calls.iter().for_each(|call| page.cut([], [dim(format!("{vp}  {} {}", call.name, call.subject))]));
            }
            _ => {}
        }
        self.screen.print(&page);
    }

    fn now(&self, view: &SessionView) -> Page {
        let doing = if view.working.is_empty() { "Writing a recap".into() } else { view.working.join(", ") };
        let mut page = Page::of([accent(doing)]);
        for (_, text) in self.writing.values() {
            let lines = Vec::from_iter(text.lines().rev().take(LIVE_LINES));
            lines.into_iter().rev().for_each(|line| page.wrap([], [plain(line)]));
        }
        page
    }
}

async fn since(channel: &mut Channel, id: &str, after: u32) -> Result<Vec<Post>, Error> {
    let count = session::view(channel, id).await?.messages;
    session::posts(channel, id, Some(count + 1), count - after).await
}
