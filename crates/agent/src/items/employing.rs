//! An item as the employer of a turn.

use std::sync::Arc;

use api::{Happening, News};
use async_trait::async_trait;
use engine::{Abort, Entry, Voice};
use store::{NewEntry, Owner};
use work::{Charge, Command, Day, Letter, Refusal, Speaker};

use crate::agent::Agent;
use crate::attachments;
use crate::failure::Failure;
use crate::items::Along;
use crate::items::shift::Shift;
use crate::turns::employer::Employer;
use crate::turns::journal::Writer;

#[async_trait]
impl Employer for Shift {
    fn agent(&self) -> &Arc<Agent> {
        &self.agent
    }

    fn owner(&self) -> Owner<'_> {
        Owner::Item(&self.id)
    }

    fn abort(&self) -> &Abort {
        &self.abort
    }

    async fn instruction(&self) -> Result<Option<String>, Failure> {
        Ok(self.item().await?.session.as_ref().and_then(|origin| origin.instruction.clone()))
    }

    async fn hear(&self, writer: Writer, room: usize) -> Result<Vec<Entry>, Failure> {
        let (Self { agent, id, duty, .. }, item) = (self, self.item().await?);
        let inbox = item.action(writer.journal.action)?.inbox.iter();
        let entries = inbox.map(|letter| self.entry(letter, room)).collect::<Result<Vec<_>, _>>()?;
        if !entries.is_empty() {
            let rows = entries.iter().map(|entry| writer.row(entry)).collect::<Result<Vec<_>, _>>()?;
            let along = Along { journal: rows.clone(), ..Along::default() };
            let changed =
                agent.change_item_along(id, Command::Hear { duty: *duty, letters: entries.len() }, along).await?;
            for ((row, number), entry) in rows.iter().zip(changed.numbers).zip(&entries) {
                self.tell_step(row, number, entry);
            }
        }
        Ok(entries)
    }

    async fn reserve(&self, tokens: u64, progressing: bool, day: Option<Day>) -> Result<u64, Failure> {
        let command = Command::Reserve { duty: self.duty, tokens, progressing, day };
        Ok(self.apply(command).await?.reservation.ok_or(Refusal::Late)?)
    }

    async fn settle(&self, reservation: u64, charge: Charge) -> Result<(), Failure> {
        self.apply(Command::Settle { reservation, charge }).await.map(drop)
    }

    async fn settle_along(&self, reservation: u64, charge: Charge, row: &NewEntry) -> Option<u64> {
        let along = Along { journal: vec![row.clone()], ..Along::default() };
        self.agent.change_item_along(&self.id, Command::Settle { reservation, charge }, along).await.ok()?.numbers.pop()
    }

    async fn warn(&self, text: String) -> Result<(), Failure> {
        self.apply(Command::Note { duty: self.duty, text }).await.map(drop)
    }

    fn tell(&self, action: Option<u32>, happening: Happening) {
        let item = self.id.clone();
        self.agent.tell(match (happening, action) {
            (Happening::Asking, _) => News::Asking { item, action },
            (Happening::Delta { text, reasoning }, _) => News::Delta { item, action, text, reasoning },
            (Happening::Retrying { reason, millis }, _) => News::Retrying { item, action, reason, millis },
            (Happening::Step { step }, Some(action)) => News::Step { item, action, step },
            (Happening::Counted { counters }, Some(action)) => News::Counted { item, action, counters },
            (Happening::SubAgent { sub_agent }, Some(action)) => News::SubAgent { item, action, sub_agent },
            (_, None) => return,
        });
    }
}

impl Shift {
    fn entry(&self, letter: &Letter, room: usize) -> Result<Entry, Failure> {
        let shown = attachments::show(&self.agent.home, &self.id, &letter.attachments, room)?;
        let text = self.agent.secrets.redact(format!("{}\n\n{}", letter.text, shown.text).trim());
        let from = match letter.from {
            Speaker::User => Voice::User,
            Speaker::Coordinator => Voice::Coordinator,
            Speaker::Caller => Voice::Caller,
            Speaker::Executor | Speaker::Agent => Voice::Agent,
        };
        Ok(Entry::User { from, text, media: shown.media })
    }
}
