//! A Session as the employer of one VP's turn.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use api::{Happening, News};
use async_trait::async_trait;
use engine::{Abort, Entry};
use llm::{Block, Stop};
use store::{NewEntry, Owner};
use work::session::{Command, Session};
use work::{Charge, Day, Refusal};

use super::streamed::Streamed;
use super::{Changed, telling};
use crate::agent::Agent;
use crate::failure::Failure;
use crate::items::Along;
use crate::turns::employer::Employer;
use crate::turns::journal::{self, Writer};

const PAGE: u32 = 100;

pub struct Replier {
    pub agent: Arc<Agent>,
    /// Of the Session.
    pub id: String,
    pub seat: u32,
    pub vp: String,
    /// The reply that is being written.
    pub message: Arc<AtomicU32>,
    pub abort: Abort,
    pub streamed: Streamed,
    /// How many items it has drafted.
    pub items: AtomicU32,
}

impl Replier {
    pub fn new(agent: &Arc<Agent>, session: &Session, seat: u32, abort: Abort) -> Result<Self, Refusal> {
        let found = session.seat(seat)?;
        Ok(Self {
            agent: agent.clone(),
            id: session.id.clone(),
            seat,
            vp: found.vp.clone(),
            message: Arc::new(found.reply.as_ref().ok_or(Refusal::Late)?.number.into()),
            abort,
            streamed: Streamed::new(agent, &session.id, seat),
            items: AtomicU32::new(0),
        })
    }

    pub async fn session(&self) -> Result<Session, Failure> {
        Ok(self.agent.store.session(&self.id).await?)
    }

    pub async fn apply(&self, command: Command) -> Result<Changed, Failure> {
        self.agent.change_session(&self.id, command).await
    }

    /// As [`said`], with what was streaming when it was cut off.
    pub async fn said(&self) -> Result<(String, bool), Failure> {
        let (text, worked) = said(&self.agent, &self.id, self.message.load(Ordering::SeqCst)).await?;
        Ok((self.streamed.after(&text), worked))
    }
}

/// All the words of a reply, and whether its steps show more.
pub async fn said(agent: &Agent, id: &str, message: u32) -> Result<(String, bool), Failure> {
    let (mut pieces, mut worked, mut before) = (Vec::new(), false, None);
    loop {
        let rows = agent.store.journal_of_reply(id, message, before, PAGE).await?;
        for row in rows.iter().rev() {
            let Entry::Reply { reply, .. } = journal::read(row)? else { continue };
            worked |= reply.blocks.iter().any(|block| match block {
                Block::Text { .. } => false,
                Block::Reasoning { text, .. } => !text.is_empty(),
                Block::Call(_) => true,
            });
            let (text, gap) = (reply.text(), if reply.stop == Stop::CutOff { "" } else { "\n\n" });
            pieces.extend((!text.trim().is_empty()).then(|| text + gap));
        }
        before = rows.first().map(|row| row.number);
        if rows.len() < PAGE as usize {
            pieces.reverse();
            return Ok((agent.secrets.redact(pieces.concat().trim()), worked));
        }
    }
}

#[async_trait]
impl Employer for Replier {
    fn agent(&self) -> &Arc<Agent> {
        &self.agent
    }

    fn owner(&self) -> Owner<'_> {
        Owner::Session(&self.id)
    }

    fn abort(&self) -> &Abort {
        &self.abort
    }

    async fn instruction(&self) -> Result<Option<String>, Failure> {
        Ok(super::project(&self.agent, &self.session().await?).await?.map(|project| project.instruction))
    }

    async fn hear(&self, mut writer: Writer, room: usize) -> Result<Vec<Entry>, Failure> {
        let (mut session, seat) = (self.session().await?, self.seat);
        if session.seat(seat)?.due.is_none() || session.seat(seat)?.stopping {
            return Ok(Vec::new());
        }
        // Or the answer to a message would stand above it.
        if session.seat(seat)?.due > Some(writer.run) {
            let (text, worked) = self.said().await?;
            session = self.apply(Command::Continue { seat, text, worked }).await?.session;
            writer.run = session.seat(seat)?.reply.as_ref().ok_or(Refusal::Late)?.number;
            self.message.store(writer.run, Ordering::SeqCst);
        }
        let (entries, unseen) = telling::news(&self.agent, &session, session.seat(seat)?, room).await?;
        let rows = entries.iter().map(|entry| writer.row(entry)).collect::<Result<Vec<_>, _>>()?;
        let (heard, along) = (
            Command::Hear { seat, up_to: session.messages, unseen },
            Along { journal: rows.clone(), request_id: None },
        );
        let numbers = self.agent.change_session_along(&self.id, heard, along).await?.numbers;
        for ((row, number), entry) in rows.iter().zip(numbers).zip(&entries) {
            self.tell_step(row, number, entry);
        }
        Ok(entries)
    }

    /// The user is watching, and "wait, not that file" must not come too late.
    async fn is_overtaken(&self) -> bool {
        let Ok(session) = self.session().await else { return false };
        session.seat(self.seat).is_ok_and(|seat| seat.due >= Some(session.turn) && session.turn > seat.heard)
    }

    async fn reserve(&self, tokens: u64, _progressing: bool, day: Option<Day>) -> Result<u64, Failure> {
        Ok(self
            .apply(Command::Reserve { seat: Some(self.seat), tokens, day })
            .await?
            .reservation
            .ok_or(Refusal::Late)?)
    }

    async fn settle(&self, reservation: u64, charge: Charge) -> Result<(), Failure> {
        self.apply(Command::Settle { reservation, charge }).await.map(drop)
    }

    async fn settle_along(&self, reservation: u64, charge: Charge, row: &NewEntry) -> Option<u64> {
        let along = Along { journal: vec![row.clone()], ..Along::default() };
        self.agent
            .change_session_along(&self.id, Command::Settle { reservation, charge }, along)
            .await
            .ok()?
            .numbers
            .pop()
    }

    async fn warn(&self, text: String) -> Result<(), Failure> {
        self.apply(Command::Warn { seat: self.seat, warnings: vec![self.agent.secrets.redact(&text)] }).await.map(drop)
    }

    fn tell(&self, _window: Option<u32>, happening: Happening) {
        match &happening {
            Happening::Delta { text, reasoning: false } => self.streamed.add(text),
            Happening::Asking | Happening::Step { .. } => self.streamed.clear(),
            _ => {}
        }
        let (session, message) = (self.id.clone(), self.message.load(Ordering::SeqCst));
        self.agent.tell(News::Reply { session, message, vp: self.vp.clone(), happening });
    }
}
