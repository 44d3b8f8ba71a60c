//! `wait`, and the second half of `run` and `demo`.

use std::pin::pin;

use agent::Link;
use api::{Error, ErrorCode, HostKind, ItemSummary, News, Request};
use work::Message;
use work::status::{Lane, Status};

use crate::args::Watch;
use crate::channel::Channel;
use crate::failure::Failure;
use crate::page::{Page, dim};
use crate::render::progress::{self, Progress};
use crate::render::{self, ways};
use crate::screen::{Screen, frames};
use crate::signal;
use crate::terminal::{self, Answer};

const NEEDS_PERSON: u8 = 3;
const CANCELLED: u8 = 4;

pub async fn follow(channel: &mut Channel, id: &str, watch: &Watch, json: bool) -> Result<u8, Failure> {
    let mut termination = pin!(signal::termination()?);
    let item = channel.ask(Request::Follow { item: id.into() }).await?;
    let mut follower = Follower { progress: Progress::new(item), screen: Screen::new(watch.quiet) };
    let ended = tokio::select! {
        settled = follower.until_settled(channel) => Some(settled),
        () = &mut termination => None,
    };
    follower.screen.clear();
    terminal::tell(&follower.progress.remaining_warnings());
    let item = follower.progress.item();
    let Some(settled) = ended else {
        let hosted = channel.is_alone();
        channel.close().await;
        let note = ways::after_interruption(&item.summary, hosted);
        return Answer::new(Page::default(), item).noting(note).exiting(crate::ERROR).print(json);
    };
    settled?;

    let mut answer = Answer::new(render::item::result(item), item).exiting(exit_code(&item.summary));
    if item.summary.scripted && item.summary.status == Status::Done && !json {
        answer.note = ways::after_tour(&item.summary);
    }
    conclude(channel, answer, json, termination).await
}

/// Prints the answer of a command that may host the Agent, and keeps that running for those who wait on it.
pub async fn conclude(
    channel: &mut Channel,
    answer: Answer,
    json: bool,
    termination: impl Future<Output = ()>,
) -> Result<u8, Failure> {
    let Some(link) = channel.link().filter(|link| link.hosts() && link.has_other_followers()) else {
        channel.close().await;
        return answer.print(json);
    };
    let code = answer.print(json);
    terminal::say(
        "Other commands are waiting on the Agent that this one hosts, so it stays until they end. \
         Go on in another terminal.",
    );
    tokio::select! {
        () = link.linger() => {}
        () = termination => {}
    }
    code
}

/// Whether nothing more will happen without a person.
pub fn is_settled(item: &ItemSummary) -> bool {
    item.lane == Lane::Closed || item.need.is_some() && !item.busy
}

pub fn exit_code(item: &ItemSummary) -> u8 {
    match item.status {
        Status::Done => 0,
        Status::Cancelled => CANCELLED,
        _ => NEEDS_PERSON,
    }
}

fn reconnected(before: Option<HostKind>, now: Option<HostKind>) -> &'static str {
    match before.zip(now) {
        Some((HostKind::Temporary, HostKind::Desktop)) => "The desktop app took the work over. Following it there.",
        Some((HostKind::Temporary, HostKind::Serve)) => "`workcenter serve` took the work over. Following it there.",
        _ => "The line to the Agent is back. Following the item again.",
    }
}

struct Follower {
    progress: Progress,
    screen: Screen,
}

impl Follower {
    fn id(&self) -> String {
        self.progress.item().summary.id.clone()
    }

    async fn until_settled(&mut self, channel: &mut Channel) -> Result<(), Failure> {
        if is_settled(&self.progress.item().summary) {
            return Ok(());
        }
        self.screen.print(&progress::opening(self.progress.item()));
        while let Err(error) = self.listen(channel).await {
            if error.code != ErrorCode::Disconnected {
                return Err(error.into());
            }
            let before = channel.link().and_then(Link::host_kind);
            channel.reopen().await?;
            self.progress.restart(channel.ask(Request::Follow { item: self.id() }).await?);
            self.screen.log(Page::of([dim(reconnected(before, channel.link().and_then(Link::host_kind)))]));
        }
        self.screen.print(&Page::of([]));
        Ok(())
    }

    /// Ends when the item has settled, or the line breaks.
    async fn listen(&mut self, channel: &mut Channel) -> Result<(), Error> {
        let mut frames = frames();
        loop {
            self.read_conversation(channel).await?;
            if self.progress.is_current() && is_settled(&self.progress.item().summary) {
                return Ok(());
            }
            let (notice, missed_some) = tokio::select! {
                heard = channel.notice() => heard?,
                _ = frames.tick(), if self.screen.is_live() || self.progress.is_behind() => {
                    self.draw(channel).await?;
                    continue;
                }
            };
            if missed_some {
                self.progress.restart(channel.ask_once(Request::Show { item: self.id() }).await?);
            }
            if notice.news.item() == Some(&self.id()) {
                self.hear(channel, &notice.news).await?;
            }
        }
    }

    async fn hear(&mut self, channel: &mut Channel, news: &News) -> Result<(), Error> {
        if matches!(news, News::Deleted { .. }) {
            return Err(Error::new(ErrorCode::NotFound, "The item has been deleted."));
        } else if self.progress.needs_view_for(news) {
            self.look(channel).await?;
        }
        self.screen.log(self.progress.hear(news));
        self.warn();
        Ok(())
    }

    async fn draw(&mut self, channel: &mut Channel) -> Result<(), Error> {
        if self.progress.is_behind() {
            self.look(channel).await?;
            self.warn();
        }
        if self.screen.is_live() {
            self.screen.draw(self.progress.now(self.screen.elapsed()));
        }
        Ok(())
    }

    async fn look(&mut self, channel: &mut Channel) -> Result<(), Error> {
        self.progress.update(channel.ask_once(Request::Show { item: self.id() }).await?);
        Ok(())
    }

    fn warn(&mut self) {
        if !self.screen.is_quiet() {
            self.screen.log(self.progress.new_warnings());
        }
    }

    async fn read_conversation(&mut self, channel: &mut Channel) -> Result<(), Error> {
        let Some((before, limit)) = self.progress.unread().filter(|_| !self.screen.is_quiet()) else { return Ok(()) };
        let request = Request::Messages { item: self.id(), before: Some(before), limit: Some(limit) };
        let messages: Vec<Message> = channel.ask_once(request).await?;
        self.screen.log(self.progress.read(&messages));
        Ok(())
    }
}
