//! What a turn needs of its employer: the budget, the journal, the inbox and the news.

use std::sync::atomic::{AtomicU32, Ordering};

use api::Happening;
use async_trait::async_trait;
use engine::{Attached, Charge, Counters, Entry, Image, Live, Voice};
use llm::{Delta, Media};
use store::{Journal, NewEntry, Owner};
use tools::Tasks;
use work::{Day, Refusal};

use crate::attachments;
use crate::config::Config;
use crate::failure::Failure;
use crate::relief;
use crate::turns::employer::Employer;
use crate::turns::journal::{self, Writer};
use crate::workshop::Team;

pub struct Keeper<'a> {
    pub employer: &'a dyn Employer,
    pub config: &'a Config,
    /// `None` for the Coordinator and for a recap, whose turns start afresh and keep no journal.
    pub crew: Option<Crew<'a>>,
    /// In bytes, for the attached text of one message.
    pub room: usize,
}

/// The model that leads a workshop, or one of its sub-agents.
#[derive(Clone, Copy)]
pub struct Crew<'a> {
    pub journal: Journal,
    pub run: &'a AtomicU32,
    pub tasks: &'a Tasks,
    pub team: &'a Team,
}

impl Crew<'_> {
    fn writer(self) -> Writer {
        Writer { journal: self.journal, run: self.run.load(Ordering::SeqCst) }
    }
}

impl Keeper<'_> {
    fn tell(&self, happening: Happening) {
        if self.sub_agent().is_none() {
            self.employer.tell(self.crew.map(|crew| crew.journal.action), happening);
        }
    }

    fn tell_step(&self, row: &NewEntry, number: u64, entry: &Entry) {
        if self.sub_agent().is_none() {
            self.employer.tell_step(row, number, entry);
        }
    }

    fn priced(&self, model: &str, charge: Charge) -> work::Charge {
        match charge {
            Charge::Reported(usage) => {
                work::Charge::Reported { usage: journal::usage(usage), cost: self.config.cost(model, usage) }
            }
            Charge::Unreported => work::Charge::Unreported,
            Charge::Lost => work::Charge::Lost,
            Charge::Refused => work::Charge::Refused,
            Charge::Unsent => work::Charge::Unsent,
        }
    }

    async fn record_and_settle(&self, reply: &Entry, reservation: u64, charge: work::Charge) -> Result<(), Failure> {
        if let Some(Ok(row)) = self.crew.map(|crew| crew.writer().row(reply))
            && let Some(number) = self.employer.settle_along(reservation, charge, &row).await
        {
            self.tell_step(&row, number, reply);
            return Ok(());
        }
        let recorded = engine::Keeper::record(self, reply).await;
        recorded.and(self.employer.settle(reservation, charge).await)
    }

    async fn record_notice(&self, text: &str) -> Result<Entry, Failure> {
        let text = self.employer.agent().secrets.redact(text);
        let entry = Entry::User { from: Voice::Agent, text, media: Vec::new() };
        engine::Keeper::record(self, &entry).await?;
        Ok(entry)
    }

    fn sub_agent(&self) -> Option<(&Team, u32)> {
        self.crew.and_then(|crew| Some((crew.team, crew.journal.sub_agent?)))
    }

    /// An item begins no request while the home is asked for. Session replies and sub-agents are left to finish.
    async fn give_way(&self) -> Result<(), Failure> {
        let (agent, mut waiting) = (self.employer.agent(), None);
        let gives_way = matches!(self.employer.owner(), Owner::Item(_)) && self.sub_agent().is_none();
        while gives_way && agent.relief.is_asked() {
            let is_alone = match self.crew {
                Some(crew) => crew.team.at_work().await.is_none(),
                None => true,
            };
            if is_alone && waiting.is_none() {
                waiting = Some(agent.relief.waiting.begin());
            }
            self.employer.abort().run_until_cancelled(tokio::time::sleep(relief::PAUSE)).await.ok_or(Refusal::Late)?;
        }
        Ok(())
    }

    async fn day(&self) -> Result<Option<Day>, Failure> {
        let agent = self.employer.agent();
        // A cap that is set while a Run is under way holds for it too.
        let cap = agent.config().map_or(self.config.daily_tokens(), |config| config.daily_tokens());
        let Some(cap) = cap else { return Ok(None) };
        let today = agent.clock.today();
        let ends = agent.clock.midnight_after(today);
        Ok(Some(Day { cap, spent: agent.store.spent_on(today).await?, ends }))
    }
}

#[async_trait]
impl engine::Keeper for Keeper<'_> {
    type Error = Failure;

    /// Not fenced: a Run that was stopped must still say how its command ended.
    async fn record(&self, entry: &Entry) -> Result<(), Failure> {
        let Some(crew) = self.crew else { return Ok(()) };
        let row = crew.writer().row(entry)?;
        let number = self.employer.agent().store.append(self.employer.owner(), &row).await?;
        self.tell_step(&row, number, entry);
        Ok(())
    }

    /// Each notice is journalled before it is marked as told, so a crash between the two repeats it and never loses it.
    async fn hear(&self) -> Result<Vec<Entry>, Failure> {
        let Some(crew @ Crew { journal, tasks, team, .. }) = self.crew else { return Ok(Vec::new()) };
        let mut entries = Vec::new();
        if let Some(number) = journal.sub_agent {
            for text in team.unread(number).await {
                entries.push(self.record_notice(&text).await?);
            }
            if !entries.is_empty() {
                team.mark_read(number, entries.len()).await?;
            }
        } else {
            entries.extend(self.employer.hear(crew.writer(), self.room).await?);
            for notice in team.notices().await {
                entries.push(self.record_notice(&notice.text).await?);
                team.mark_told(&notice).await?;
            }
        }
        for (task, text) in tasks.notices() {
            entries.push(self.record_notice(&text).await?);
            tasks.mark_told(task);
        }
        Ok(entries)
    }

    async fn is_overtaken(&self) -> bool {
        self.sub_agent().is_none() && self.employer.is_overtaken().await
    }

    async fn reserve(&self, tokens: u64, progressing: bool) -> Result<u64, Failure> {
        self.give_way().await?;
        if let Some((team, number)) = self.sub_agent() {
            team.admit_request(number).await?;
        }
        let _total = self.employer.agent().daily_total.lock().await;
        self.employer.reserve(tokens, progressing, self.day().await?).await
    }

    async fn settle(&self, reservation: u64, model: &str, charge: Charge) -> Result<(), Failure> {
        self.employer.settle(reservation, self.priced(model, charge)).await
    }

    async fn accept(&self, reply: &Entry, reservation: u64, model: &str, charge: Charge) -> Result<(), Failure> {
        self.record_and_settle(reply, reservation, self.priced(model, charge)).await?;
        if let (Some((team, number)), Charge::Reported(usage)) = (self.sub_agent(), charge) {
            team.count_tokens(number, usage).await?;
        }
        Ok(())
    }

    async fn warn(&self, text: String) -> Result<(), Failure> {
        self.employer.warn(text).await
    }

    async fn media(&self, attached: &Attached) -> Option<Media> {
        let base64 =
            attachments::base64(&self.employer.agent().home, self.employer.owner().id(), &attached.id).ok()?.into();
        Some(Media { name: attached.name.clone(), media_type: attached.media_type.clone(), base64 })
    }

    async fn keep(&self, image: &Image) -> Option<Attached> {
        attachments::keep(&self.employer.agent().home, self.employer.owner().id(), image).ok()
    }

    fn count(&self, Counters { requests, executed, reused, repeated, failed }: Counters) {
        self.tell(Happening::Counted { counters: api::Counters { requests, executed, reused, repeated, failed } });
    }

    fn show(&self, live: Live) {
        self.tell(match live {
            Live::Asking => Happening::Asking,
            Live::Delta(delta @ (Delta::Text(text) | Delta::Reasoning(text))) => {
                Happening::Delta { text: text.into(), reasoning: matches!(delta, Delta::Reasoning(_)) }
            }
            Live::Retrying { reason, wait } => Happening::Retrying { reason, millis: wait.as_millis() as u64 },
        });
    }

    fn redact(&self, text: String) -> String {
        self.employer.agent().secrets.redact(&text)
    }
}
