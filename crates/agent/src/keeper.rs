//! What a turn needs of its item: the budget, the journal, the inbox and the news.

use api::News;
use async_trait::async_trait;
use chrono::{Days, Local, NaiveTime, Utc};
use engine::{Attached, Charge, Counters, Entry, Image, Live, Voice};
use llm::{Delta, Media};
use tools::Tasks;
use work::{Command, Day, Letter, Refusal, Speaker};

use crate::attachments;
use crate::config::Config;
use crate::failure::Failure;
use crate::items::Along;
use crate::journal::{self, Writer};
use crate::runner::Team;
use crate::shift::Shift;

pub struct Keeper<'a> {
    pub shift: &'a Shift,
    pub config: &'a Config,
    /// `None` for the Coordinator, whose turns start afresh and keep no journal.
    pub crew: Option<Crew<'a>>,
    /// In bytes, for the attached text of one message.
    pub room: usize,
}

/// The executor of a Run, or one of its sub-agents.
#[derive(Clone, Copy)]
pub struct Crew<'a> {
    pub writer: Writer,
    pub tasks: &'a Tasks,
    pub team: &'a Team,
}

impl Keeper<'_> {
    fn tell(&self, row: &store::NewEntry, number: u64, entry: &Entry) {
        if let Some(step) =
            journal::step((number, row.run, row.at), entry, false).filter(|_| self.sub_agent().is_none())
        {
            self.shift.agent.tell(News::Step { item: self.shift.id.clone(), action: row.journal.action, step });
        }
    }

    fn sub_agent(&self) -> Option<(&Team, u32)> {
        self.crew.and_then(|crew| Some((crew.team, crew.writer.journal.sub_agent?)))
    }

    async fn hear_letters(&self, writer: Writer) -> Result<Vec<Entry>, Failure> {
        let Shift { agent, id, duty, .. } = self.shift;
        let item = self.shift.item().await?;
        let inbox = item.action(writer.journal.action)?.inbox.iter();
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
        let Some(Crew { writer, .. }) = self.crew else { return Ok(()) };
        let row = writer.row(entry)?;
        self.tell(&row, self.shift.agent.store.append(&self.shift.id, &row).await?, entry);
        Ok(())
    }

    async fn hear(&self) -> Result<Vec<Entry>, Failure> {
        let Some(Crew { writer, tasks, team }) = self.crew else { return Ok(Vec::new()) };
        let (mut entries, of_the_team) = match writer.journal.sub_agent {
            None => (self.hear_letters(writer).await?, team.notices().await?),
            Some(number) => (Vec::new(), team.unread(number).await),
        };
        let read = of_the_team.len();
        for text in of_the_team.into_iter().chain(tasks.take_notices()) {
            let entry = Entry::User { from: Voice::Agent, text: self.redact(text), media: Vec::new() };
            self.record(&entry).await?;
            entries.push(entry);
        }
        if let Some(number) = writer.journal.sub_agent.filter(|_| read > 0) {
            team.mark_read(number, read).await?;
        }
        Ok(entries)
    }

    async fn reserve(&self, tokens: u64, progressing: bool) -> Result<u64, Failure> {
        if let Some((team, number)) = self.sub_agent() {
            team.admit_request(number).await?;
        }
        let _total = self.shift.agent.daily_total.lock().await;
        let command = Command::Reserve { duty: self.shift.duty, tokens, progressing, day: self.day().await? };
        Ok(self.shift.apply(command).await?.reservation.ok_or(Refusal::Late)?)
    }

    async fn settle(&self, reservation: u64, model: &str, charge: Charge) -> Result<(), Failure> {
        if let (Some((team, number)), Charge::Reported(usage)) = (self.sub_agent(), charge) {
            team.count_tokens(number, usage).await?;
        }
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

    async fn keep(&self, image: &Image) -> Option<Attached> {
        attachments::keep(&self.shift.agent.home, &self.shift.id, image).ok()
    }

    fn count(&self, Counters { requests, executed, reused, repeated, failed }: Counters) {
        if let Some(crew) = self.crew.filter(|_| self.sub_agent().is_none()) {
            let (item, action) = (self.shift.id.clone(), crew.writer.journal.action);
            let counters = api::Counters { requests, executed, reused, repeated, failed };
            self.shift.agent.tell(News::Counted { item, action, counters });
        }
    }

    fn show(&self, live: Live) {
        if self.sub_agent().is_some() {
            return;
        }
        let (item, action) = (self.shift.id.clone(), self.crew.map(|crew| crew.writer.journal.action));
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
