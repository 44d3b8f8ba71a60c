//! A transition in the making, and the small moves that commands are made of.

use super::integration;
use crate::evidence::{Evidence, Finding, Ground, Source};
use crate::pull::Stage;
use crate::{
    Action, ActionStatus, Assumption, Duty, Event, Halt, Item, Letter, Message, Phase, Refusal, RunStatus, Speaker,
    Time, Topic, Transition, Wake, Wording, duty, status, text,
};

const MAX_UNHEARD: usize = 50;
const MAX_ASSUMPTIONS: usize = 200;

pub(crate) struct Step {
    pub item: Item,
    pub now: Time,
    pub events: Vec<Event>,
    pub reservation: Option<u64>,
    messages: Vec<Message>,
}

impl Step {
    pub fn after(mut item: Item, now: Time) -> Self {
        item.revision += 1;
        item.updated_at = now;
        Self { item, now, events: Vec::new(), reservation: None, messages: Vec::new() }
    }

    pub fn finish(mut self, before: Option<&Item>) -> Transition {
        let has_work = self.item.unfinished().next().is_some();
        if let Some(pull) = self.item.pull.as_mut().filter(|_| has_work) {
            pull.stage = Stage::Working;
        }
        let control = |item: &Item| (item.phase.clone(), item.start, item.budget.terms.limits, item.contract.revision);
        if before.is_some_and(|before| control(before) != control(&self.item)) {
            self.item.control += 1;
        }
        let status = status::status(&self.item);
        if before.map(status::status) != Some(status) {
            self.events.push(Event::Status { status });
        }
        let effects = duty::effects(&before.map(Item::duties).unwrap_or_default(), &self.item.duties());
        let Self { item, events, messages, reservation, .. } = self;
        Transition { item, events, messages, effects, reservation, alert: None }
    }

    pub fn say(&mut self, from: Speaker, action: Option<u32>, text: &str, topic: Topic) -> &mut Message {
        self.item.messages += 1;
        let (number, at) = (self.item.messages, self.now);
        self.messages.push_mut(Message { number, at, from, action, text: text.into(), topic, attachments: Vec::new() })
    }

    pub fn assume(&mut self, action: Option<u32>, texts: &[String]) -> Result<(), Refusal> {
        let all = &mut self.item.assumptions;
        for given in texts {
            let text = text::optional("assumption", given, 2_000)?;
            let new = text.filter(|text| all.iter().all(|known| known.text != *text));
            all.extend(new.map(|text| Assumption { action, text }));
            if all.len() > MAX_ASSUMPTIONS {
                return Err(Refusal::TooMany { what: "assumptions in one item", limit: MAX_ASSUMPTIONS });
            }
        }
        Ok(())
    }

    pub fn wake(&mut self, wake: Wake) {
        let coordinator = &mut self.item.coordinator;
        coordinator.due.retain(|(_, earlier)| *earlier != wake);
        coordinator.due.push((self.item.revision, wake));
    }

    pub fn end_turn(&mut self) {
        self.item.coordinator.turn += 1;
        self.item.coordinator.occupation = None;
    }

    pub fn halt(&mut self, halt: Halt) {
        self.item.phase = Phase::Halted(halt);
        self.unpark();
        let reason = status::need(&self.item).map(|need| need.text).unwrap_or_default();
        self.events.push(Event::Halted { reason });
    }

    /// Ends a wait early. The Run that it parked is over, so that the next takes the settings as they now are.
    pub fn unpark(&mut self) {
        self.item.parked = None;
        self.item.parks = 0;
        for run in self.item.actions.iter_mut().filter_map(|action| action.runs.last_mut()) {
            run.parked = false;
        }
    }

    /// Begins a new generation, which fences out whoever worked on the last.
    pub fn move_action(&mut self, number: u32, status: ActionStatus) -> Result<(), Refusal> {
        let revision = self.item.revision;
        let action = self.item.action_mut(number)?;
        (action.status, action.generation, action.wait) = (status, revision, None);
        if let Some(run) = action.runs.last_mut() {
            run.parked &= status == ActionStatus::Ready;
        }
        self.events.push(Event::Action { action: number, status });
        Ok(())
    }

    /// Ends the Action, and wakes the Coordinator if it has to decide what follows.
    pub fn end_action(&mut self, number: u32, status: ActionStatus) -> Result<(), Refusal> {
        let was_unfinished = self.item.action(number)?.status.is_unfinished();
        self.move_action(number, status)?;
        if status == ActionStatus::Failed {
            self.wake(Wake::ActionFailed(number));
        } else if was_unfinished && self.item.unfinished().next().is_none() {
            self.wake(Wake::ActionsEnded);
        }
        Ok(())
    }

    /// Does nothing if the Action has no Run under way.
    pub fn end_run(&mut self, number: u32, status: RunStatus, summary: &str) -> Result<(), Refusal> {
        if let Some(run) = self.item.action_mut(number)?.running_mut() {
            (run.status, run.ended_at, run.summary) = (status, Some(self.now), Some(summary.into()));
            self.events.push(Event::Run { action: number, run: run.number, status });
        }
        Ok(())
    }

    /// Whoever holds the duty stops, at no cost to attempts or failures. The work stays due.
    pub fn interrupt(&mut self, duty: Duty, why: &str) -> Result<(), Refusal> {
        match duty {
            Duty::Baseline { .. } | Duty::Coordinate { .. } | Duty::Deliver { .. } => self.end_turn(),
            Duty::Execute { action, .. } => {
                self.end_run(action, RunStatus::Interrupted, why)?;
                self.move_action(action, ActionStatus::Ready)?;
            }
            Duty::Unpark { .. } | Duty::Await { .. } => {}
        }
        Ok(())
    }

    pub fn interrupt_all(&mut self, why: &str) -> Result<(), Refusal> {
        self.end_turn();
        for duty in self.item.duties() {
            if matches!(duty, Duty::Execute { action, .. } if self.item.action(action)?.running().is_some()) {
                self.interrupt(duty, why)?;
            }
        }
        Ok(())
    }

    pub fn take_attempt(&mut self, number: u32) -> Result<(), Refusal> {
        if !self.item.has_attempts(self.item.action(number)?) {
            return Err(Refusal::NoAttemptsLeft { number, limit: self.item.budget.terms.limits.attempts });
        }
        self.item.action_mut(number)?.attempts += 1;
        Ok(())
    }

    /// Puts a letter into the Action's inbox. One that was waiting or had failed goes on.
    pub fn write_to(&mut self, number: u32, letter: Letter) -> Result<(), Refusal> {
        let action = self.item.action_mut(number)?;
        action.inbox.push(letter);
        match action.status {
            ActionStatus::Failed => self.take_attempt(number)?,
            ActionStatus::Waiting => {}
            // Only here, since a full inbox must not bar the letter that lets the Action go on.
            _ if action.inbox.len() > MAX_UNHEARD => {
                return Err(Refusal::TooMany { what: "unread messages for one Action", limit: MAX_UNHEARD });
            }
            _ => return Ok(()),
        }
        let coordinator = &mut self.item.coordinator;
        coordinator.awaits_target = false;
        coordinator.due.retain(|(_, wake)| ![Wake::ActionFailed(number), Wake::ActionsEnded].contains(wake));
        if !coordinator.is_due() && coordinator.occupation.is_some() {
            self.end_turn();
        }
        integration::wake_integrators(self, number)?;
        self.move_action(number, ActionStatus::Ready)
    }

    pub fn close_action(&mut self, number: u32, why: &str) -> Result<(), Refusal> {
        self.end_run(number, RunStatus::Cancelled, why)?;
        self.end_action(number, ActionStatus::Closed)
    }

    /// Drops the plans for an earlier goal, and tells each executor that has begun that its brief is out of date.
    pub fn follow_contract(&mut self, before: &Wording) -> Result<(), Refusal> {
        if self.item.contract.goal != before.goal {
            let unbegun = self.item.unfinished().filter(|action| action.runs.is_empty() && action.inbox.is_empty());
            for number in unbegun.map(|action| action.number).collect::<Vec<_>>() {
                self.move_action(number, ActionStatus::Superseded)?;
            }
        }
        let contract = &self.item.contract;
        let criteria =
            (1..).zip(&contract.criteria).map(|(number, criterion)| format!("\n{number}. {}", criterion.text));
        let (goal, criteria) = (&contract.goal, criteria.collect::<String>());
        let text = format!(
            "The user changed the goal or the criteria. These now stand.\n\nGoal: {goal}\n\nCriteria:{criteria}"
        );
        for action in self.item.actions.iter_mut().filter(|action| action.is_eligible() && !action.runs.is_empty()) {
            action.inbox.push(Letter::from_agent(&text));
        }
        self.item.coordinator.awaits_target = false;
        self.events.push(Event::Reworded { revision: contract.revision });
        Ok(())
    }

    /// With no `source`, each criterion keeps the one that it had. A check is stale at once if a Run may still write.
    pub fn record(&mut self, findings: Vec<Finding>, source: Option<Source>) -> Result<(), Refusal> {
        let (at, epoch) = (self.now, self.item.epoch);
        for Finding { criterion: number, ground } in findings {
            let criterion = self.item.contract.criterion_mut(number)?;
            // Another Run may have given it a command meanwhile. That is no reason to lose this one's outcome.
            if criterion.admits(&ground) {
                if let Ground::Check(check) = &ground {
                    criterion.note_failure(check);
                }
                let source = source.or_else(|| criterion.evidence.as_ref()?.source);
                criterion.evidence = Some(Evidence { ground: ground.clone(), source, at, epoch });
                self.events.push(Event::Evidence { criterion: number, ground });
            }
        }
        let may_still_write = |action: &Action| action.writes_in_place() && action.running().is_some();
        self.item.epoch += u64::from(self.item.actions.iter().any(may_still_write));
        Ok(())
    }
}

impl Letter {
    pub(crate) fn from_agent(text: &str) -> Self {
        Self { from: Speaker::Agent, text: text.into(), attachments: Vec::new() }
    }
}
