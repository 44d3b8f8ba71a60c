//! The sub-agents of an Action. They work while one of its Runs does, and spend from its budget.
//! Those of a Session's window work while one of its replies does.

mod member;
mod tools;

use std::sync::Arc;

use api::{Happening, SubAgent, SubAgentState};
use engine::Abort;
use store::Owner;
use tokio::sync::{Mutex, watch};
use tokio_util::task::TaskTracker;
use work::Time;

use super::Workshop;
use crate::agent::Agent;
use crate::failure::{Failure, internal};

const LAST_REQUEST: &str = "This is your last request. Call no tool: reply now with what you have, and what is left.";

#[derive(Clone)]
pub struct Team(Arc<Shared>);

struct Shared {
    workshop: Arc<Workshop>,
    /// By number, from 1.
    members: Mutex<Vec<Member>>,
    /// How many of them are from a Session's earlier replies. Their tasks may be given anew, as the files have moved on.
    earlier: usize,
    changed: watch::Sender<()>,
    tracker: TaskTracker,
    abort: Abort,
}

struct Member {
    record: SubAgent,
    /// Of its task, while it has one.
    abort: Option<Abort>,
}

/// Tells the executor of a sub-agent's reply.
pub struct Notice {
    pub text: String,
    number: u32,
    revision: u32,
}

pub async fn sub_agents(agent: &Agent, owner: impl Into<Owner<'_>>, action: u32) -> Result<Vec<SubAgent>, Failure> {
    let damaged = |cause| store::Error::Damaged(format!("the record of a sub-agent cannot be read: {cause}"));
    let records = agent.store.sub_agents(owner, action).await?;
    records.iter().map(|json| Ok(serde_json::from_str(json).map_err(damaged)?)).collect()
}

/// So that they do not go on by themselves. Gives those that were at work.
pub async fn halt_sub_agents(agent: &Agent, owner: Owner<'_>, action: u32) -> Result<Vec<SubAgent>, Failure> {
    let mut halted = sub_agents(agent, owner, action).await?;
    halted.retain(|record| record.state == SubAgentState::Working);
    for record in &mut halted {
        record.state = SubAgentState::Failed;
        record.replies.push("It was stopped when your reply ended. PromptAgent has it go on.".into());
        let json = serde_json::to_string(record).map_err(internal)?;
        agent.store.put_sub_agent(owner, (action, record.number), &json).await?;
    }
    Ok(halted)
}

impl Team {
    /// Those that an earlier Run left at work go on.
    pub async fn open(workshop: Arc<Workshop>) -> Result<Self, Failure> {
        let records = sub_agents(&workshop.site.agent, workshop.employer.owner(), workshop.action).await?;
        let earlier = if workshop.is_in_a_session() { records.len() } else { 0 };
        let members = Mutex::new(records.into_iter().map(|record| Member { record, abort: None }).collect());
        let (changed, abort) = (watch::Sender::new(()), workshop.employer.abort().child_token());
        let team = Self(Arc::new(Shared { workshop, members, earlier, changed, tracker: TaskTracker::new(), abort }));
        team.0.members.lock().await.iter_mut().for_each(|member| team.keep_going(member));
        Ok(team)
    }

    /// Returns once each has journalled how its calls ended.
    pub async fn close(&self) {
        self.0.abort.cancel();
        self.0.tracker.close();
        self.0.tracker.wait().await;
    }

    pub async fn at_work(&self) -> Option<u32> {
        let members = self.0.members.lock().await;
        let is_at_work = |member: &&Member| member.record.state == SubAgentState::Working || member.abort.is_some();
        members.iter().find(is_at_work).map(|member| member.record.number)
    }

    /// Of the replies that the executor has neither taken nor been told of.
    pub async fn notices(&self) -> Vec<Notice> {
        let notice = |Member { record, .. }: &Member| {
            let (number, revision) = (record.number, record.replies.len() as u32);
            let verb = if record.state == SubAgentState::Failed { "stopped short" } else { "replied" };
            (revision > record.announced.max(record.collected)).then(|| {
                let text = format!("Sub-agent {number} has {verb} (revision {revision}). WaitAgent gives its words.");
                Notice { text, number, revision }
            })
        };
        self.0.members.lock().await.iter().filter_map(notice).collect()
    }

    pub async fn mark_told(&self, notice: &Notice) -> Result<(), Failure> {
        let tell = |Member { record, .. }: &mut Member| {
            record.announced = notice.revision;
            Ok(())
        };
        self.change(notice.number, tell).await
    }

    /// What a sub-agent has yet to be told.
    pub async fn unread(&self, number: u32) -> Vec<String> {
        let Some(record) = self.record(number).await else { return Vec::new() };
        let is_last = record.requests + 1 == record.limit;
        record.inbox.into_iter().chain(is_last.then(|| LAST_REQUEST.into())).collect()
    }

    pub async fn mark_read(&self, number: u32, count: usize) -> Result<(), Failure> {
        let hear = |Member { record, .. }: &mut Member| {
            record.inbox.drain(..count.min(record.inbox.len()));
            Ok(())
        };
        self.change(number, hear).await
    }

    pub async fn admit_request(&self, number: u32) -> Result<(), Failure> {
        self.change(number, |Member { record, .. }| {
            if record.requests >= record.limit {
                let allowance = record.allowance;
                return Err(Failure::refused(format!("It used its {allowance} requests. PromptAgent gives it more.")));
            }
            (record.requests, record.active_at) = (record.requests + 1, self.now());
            Ok(())
        })
        .await
    }

    pub async fn count_tokens(&self, number: u32, usage: llm::Usage) -> Result<(), Failure> {
        let parts = [usage.input, usage.cache_read, usage.cache_write, usage.output];
        self.change(number, |Member { record, .. }| {
            record.tokens = parts.into_iter().fold(record.tokens, u64::saturating_add).min(work::MAX_LIMIT);
            record.active_at = self.now();
            Ok(())
        })
        .await
    }

    fn now(&self) -> Time {
        self.0.workshop.site.agent.clock.now()
    }

    async fn record(&self, number: u32) -> Option<SubAgent> {
        self.0.members.lock().await.iter().map(|member| &member.record).find(|it| it.number == number).cloned()
    }

    async fn change<T>(&self, number: u32, edit: impl FnOnce(&mut Member) -> Result<T, Failure>) -> Result<T, Failure> {
        let mut members = self.0.members.lock().await;
        let missing = || Failure::invalid(format!("There is no sub-agent {number}. ListAgents shows them."));
        let member = members.iter_mut().find(|member| member.record.number == number).ok_or_else(missing)?;
        let outcome = edit(member)?;
        self.save(&member.record).await?;
        self.keep_going(member);
        Ok(outcome)
    }

    async fn save(&self, record: &SubAgent) -> Result<(), Failure> {
        let Workshop { employer, site, action, .. } = &*self.0.workshop;
        self.0.changed.send_replace(());
        let json = serde_json::to_string(record).map_err(internal)?;
        site.agent.store.put_sub_agent(employer.owner(), (*action, record.number), &json).await?;
        employer.tell(Some(*action), Happening::SubAgent { sub_agent: record.clone().into() });
        Ok(())
    }

    /// Gives a task to one that is working and has none.
    fn keep_going(&self, member: &mut Member) {
        if member.record.state == SubAgentState::Working && member.abort.is_none() && !self.0.abort.is_cancelled() {
            let abort = member.abort.insert(self.0.abort.child_token()).clone();
            self.0.tracker.spawn(member::work(self.clone(), member.record.clone(), abort));
        }
    }
}
