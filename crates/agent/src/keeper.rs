//! What a turn needs of its item: the budget, the journal, the inbox and the news.

use api::News;
use async_trait::async_trait;
use chrono::{Days, Local, NaiveTime, Utc};
use engine::{Attached, Charge, Entry, Live, Voice};
use llm::{Delta, Media};
use work::{Command, Day, Letter, Refusal, Speaker};

use crate::attachments;
use crate::config::Config;
use crate::failure::Failure;
use crate::items::Along;
use crate::journal::{self, Writer};
use crate::shift::Shift;

pub struct Keeper<'a> {
    pub shift: &'a Shift,
    pub config: &'a Config,
    /// `None` for the Coordinator, whose turns start afresh and keep no journal.
    pub writer: Option<Writer>,
    /// In bytes, for the attached text of one message.
    pub room: usize,
}

impl Keeper<'_> {
    fn tell(&self, row: &store::NewEntry, number: u64, entry: &Entry) {
        if let Some(step) = journal::step((number, row.run, row.at), entry, false) {
            self.shift.agent.tell(News::Step { item: self.shift.id.clone(), action: row.action, step });
        }
    }

    fn entry(&self, letter: &Letter) -> Result<Entry, Failure> {
        let shown = attachments::show(&self.shift.agent.home, &self.shift.id, &letter.attachments, self.room)?;
        let text = self.shift.agent.secrets.redact(format!("{}\n\n{}", letter.text, shown.text).trim());
        let from = match letter.from {
            Speaker::User => Voice::User,
            Speaker::Coordinator => Voice::Coordinator,
            Speaker::Executor | Speaker::Agent => Voice::Agent,
        };
        Ok(Entry::User { from, text, media: shown.media })
    }

    async fn day(&self) -> Result<Option<Day>, Failure> {
        let agent = &self.shift.agent;
        // A cap that is set while a Run is under way holds for it too.
        let cap = agent.config().map_or(self.config.daily_tokens(), |config| config.daily_tokens());
        let Some(cap) = cap else { return Ok(None) };
        let today = Local::now().date_naive();
        let midnight = (today + Days::new(1)).and_time(NaiveTime::MIN).and_local_timezone(Local).earliest();
        // Where summer time skips midnight, look again in an hour.
        let ends = midnight.map_or(Utc::now() + chrono::TimeDelta::hours(1), |midnight| midnight.to_utc());
        Ok(Some(Day { cap, spent: agent.store.spent_on(today).await?, ends }))
    }
}

#[async_trait]
impl engine::Keeper for Keeper<'_> {
    type Error = Failure;

    /// Not fenced: a Run that was stopped must still say how its command ended.
    async fn record(&self, entry: &Entry) -> Result<(), Failure> {
        let Some(writer) = self.writer else { return Ok(()) };
        let row = writer.row(entry)?;
        self.tell(&row, self.shift.agent.store.append(&self.shift.id, &row).await?, entry);
        Ok(())
    }

    async fn hear(&self) -> Result<Vec<Entry>, Failure> {
        let Some(writer) = self.writer else { return Ok(Vec::new()) };
        let Shift { agent, id, duty, .. } = self.shift;
        let item = self.shift.item().await?;
        let inbox = item.action(writer.action)?.inbox.iter();
        let entries = inbox.map(|letter| self.entry(letter)).collect::<Result<Vec<_>, _>>()?;
        if !entries.is_empty() {
            let rows = entries.iter().map(|entry| writer.row(entry)).collect::<Result<Vec<_>, _>>()?;
            let along = Along { journal: rows.clone(), ..Along::default() };
            let changed = agent.change_along(id, Command::Hear { duty: *duty, letters: entries.len() }, along).await?;
            for ((row, number), entry) in rows.iter().zip(changed.numbers).zip(&entries) {
                self.tell(row, number, entry);
            }
        }
        Ok(entries)
    }

    async fn reserve(&self, tokens: u64, progressing: bool) -> Result<u64, Failure> {
        let _total = self.shift.agent.daily_total.lock().await;
        let command = Command::Reserve { duty: self.shift.duty, tokens, progressing, day: self.day().await? };
        Ok(self.shift.apply(command).await?.reservation.ok_or(Refusal::Late)?)
    }

    async fn settle(&self, reservation: u64, model: &str, charge: Charge) -> Result<(), Failure> {
        let charge = match charge {
            Charge::Reported(usage) => {
                work::Charge::Reported { usage: journal::usage(usage), cost: self.config.cost(model, usage) }
            }
            Charge::Unreported => work::Charge::Unreported,
            Charge::Lost => work::Charge::Lost,
            Charge::Refused => work::Charge::Refused,
            Charge::Unsent => work::Charge::Unsent,
        };
        self.shift.apply(Command::Settle { reservation, charge }).await.map(drop)
    }

    async fn warn(&self, text: String) -> Result<(), Failure> {
        self.shift.apply(Command::Note { duty: self.shift.duty, text }).await.map(drop)
    }

    async fn media(&self, attached: &Attached) -> Option<Media> {
        let base64 = attachments::base64(&self.shift.agent.home, &self.shift.id, &attached.id).ok()?.into();
        Some(Media { name: attached.name.clone(), media_type: attached.media_type.clone(), base64 })
    }

    fn show(&self, live: Live) {
        let (item, action) = (self.shift.id.clone(), self.writer.map(|writer| writer.action));
        self.shift.agent.tell(match live {
            Live::Asking => News::Asking { item, action },
            Live::Delta(delta @ (Delta::Text(text) | Delta::Reasoning(text))) => {
                News::Delta { item, action, text: text.into(), reasoning: matches!(delta, Delta::Reasoning(_)) }
            }
            Live::Retrying { reason, wait } => News::Retrying { item, action, reason, millis: wait.as_millis() as u64 },
        });
    }

    fn redact(&self, text: String) -> String {
        self.shift.agent.secrets.redact(&text)
    }
}
