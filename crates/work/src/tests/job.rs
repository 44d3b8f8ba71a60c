//! An item and whoever acts on it. A method that returns no `Result` expects its command to be accepted.

use std::time::Duration;

use super::sample::*;
use crate::evidence::{Basis, CriterionState, Finding, Flag};
use crate::status::{Cause, Need, Status};
use crate::*;

pub struct Job {
    pub item: Item,
    pub messages: Vec<Message>,
    /// Of the last accepted command.
    pub effects: Vec<Effect>,
    reservation: Option<u64>,
}

impl Job {
    pub fn with(change: impl FnOnce(&mut NewItem)) -> Self {
        let mut new = new_item();
        change(&mut new);
        let Transition { item, messages, effects, reservation, .. } = create(new, noon()).unwrap();
        Self { item, messages, effects, reservation }
    }

    pub fn new() -> Self {
        Self::with(|_| ())
    }

    pub fn limited(set: impl FnOnce(&mut Limits)) -> Self {
        Self::with(|new| set(&mut new.template.terms.limits))
    }

    /// With the user's check as its first criterion, which failed before any work.
    pub fn checked(in_words_too: &[&str]) -> Self {
        let others = in_words_too.iter().map(|text| in_words(text));
        let mut job = Self::with(|new| new.template.criteria = [by_command(CHECK)].into_iter().chain(others).collect());
        job.must(Command::Baseline { duty: job.item.duties()[0], checks: vec![check(CHECK, 1)] });
        job
    }

    pub fn planned(mut self, kinds: &[(ActionType, WorkspaceMode)]) -> Self {
        self.decide(plan(kinds));
        self
    }

    /// With one Action that writes, under way.
    pub fn running(self) -> (Self, Duty) {
        let mut job = self.planned(&[WRITE]);
        let duty = job.begin(1);
        (job, duty)
    }

    pub fn apply(&mut self, command: Command) -> Result<(), Refusal> {
        let next = apply(&self.item, command, noon())?;
        (self.item, self.effects, self.reservation) = (next.item, next.effects, next.reservation);
        self.messages.extend(next.messages);
        Ok(())
    }

    #[track_caller]
    pub fn must(&mut self, command: Command) {
        self.apply(command).unwrap();
    }

    pub fn try_user(&mut self, change: Change) -> Result<(), Refusal> {
        self.apply(Command::User { change, control: None })
    }

    #[track_caller]
    pub fn user(&mut self, change: Change) {
        self.try_user(change).unwrap();
    }

    pub fn turn(&self) -> Duty {
        Duty::Coordinate { turn: self.item.coordinator.turn }
    }

    #[track_caller]
    pub fn occupy(&mut self) -> Seen {
        self.must(Command::Occupy { duty: self.turn(), occupation: Occupation::Deciding });
        Seen::of(&self.item)
    }

    pub fn try_decide(&mut self, decision: Decision) -> Result<(), Refusal> {
        self.apply(Command::Decide { seen: Seen::of(&self.item), decision })
    }

    #[track_caller]
    pub fn decide(&mut self, decision: Decision) {
        self.try_decide(decision).unwrap();
    }

    pub fn action(&self, number: u32) -> &Action {
        self.item.action(number).unwrap()
    }

    pub fn duty(&self, action: u32) -> Duty {
        Duty::Execute { action, generation: self.action(action).generation }
    }

    #[track_caller]
    pub fn begin(&mut self, action: u32) -> Duty {
        self.begin_as(action, "builder")
    }

    /// Its executor reads the inbox first.
    #[track_caller]
    pub fn begin_as(&mut self, action: u32, vp: &str) -> Duty {
        let duty = self.duty(action);
        self.must(Command::Begin { duty, assignment: by(vp) });
        self.must(Command::Hear { duty, letters: self.action(action).inbox.len() });
        duty
    }

    #[track_caller]
    pub fn submit(&mut self, duty: Duty, outcome: Outcome) {
        self.must(Command::Submit { duty, outcome });
    }

    #[track_caller]
    pub fn run(&mut self, action: u32, outcome: Outcome) {
        let duty = self.begin(action);
        self.submit(duty, outcome);
    }

    pub fn inspection(&self, findings: &[Finding]) -> Command {
        let (contract, epoch) = (self.item.contract.revision, self.item.epoch);
        Command::Inspect { contract, epoch, findings: findings.into(), vanished: Vec::new() }
    }

    /// The reservation, if it was granted.
    #[track_caller]
    pub fn reserve(&mut self, duty: Duty, tokens: u64) -> Option<u64> {
        self.ask(Command::Reserve { duty, tokens, progressing: false, day: None })
    }

    #[track_caller]
    pub fn ask(&mut self, reserve: Command) -> Option<u64> {
        self.must(reserve);
        self.reservation
    }

    #[track_caller]
    pub fn request(&mut self, duty: Duty, tokens: u64, charge: Charge) {
        let reservation = self.reserve(duty, tokens).unwrap();
        self.must(Command::Settle { reservation, charge });
    }

    #[track_caller]
    pub fn fault(&mut self, duty: Duty, kind: FaultKind, retry_after: Option<u64>) {
        let (fault, retry_after) = (Fault::new(kind, "It failed."), retry_after.map(Duration::from_secs));
        self.must(Command::Fault { duty, fault, retry_after });
    }

    /// In seconds.
    pub fn parked_for(&self) -> Option<i64> {
        self.item.parked.as_ref().map(|parked| (parked.until - noon()).num_seconds())
    }

    #[track_caller]
    pub fn unpark(&mut self) {
        self.must(Command::Unpark { duty: Duty::Unpark { at: self.item.parked.as_ref().unwrap().until } });
    }

    pub fn status(&self) -> Status {
        status::status(&self.item)
    }

    #[track_caller]
    pub fn need(&self) -> Need {
        status::need(&self.item).unwrap()
    }

    pub fn cause(&self) -> Option<Cause> {
        status::need(&self.item).map(|need| need.cause)
    }

    pub fn wakes(&self) -> Vec<Wake> {
        self.item.coordinator.due.iter().map(|(_, wake)| *wake).collect()
    }

    pub fn actions(&self) -> Vec<ActionStatus> {
        self.item.actions.iter().map(|action| action.status).collect()
    }

    pub fn runs(&self, action: u32) -> Vec<RunStatus> {
        self.action(action).runs.iter().map(|run| run.status).collect()
    }

    /// The Actions that may run now.
    pub fn executing(&self) -> Vec<u32> {
        let number = |duty| if let Duty::Execute { action, .. } = duty { Some(action) } else { None };
        self.item.duties().into_iter().filter_map(number).collect()
    }

    pub fn criteria(&self) -> Vec<&str> {
        self.item.contract.criteria.iter().map(|criterion| criterion.text.as_str()).collect()
    }

    pub fn standing(&self, criterion: usize) -> (CriterionState, Option<Basis>, Vec<Flag>) {
        let standing = evidence::progress(&self.item).criteria.remove(criterion - 1);
        (standing.state, standing.basis, standing.flags)
    }

    /// Why `Complete` is refused.
    #[track_caller]
    pub fn gaps(&mut self) -> String {
        match self.try_decide(complete()) {
            Err(Refusal::Incomplete { gaps }) => gaps.join("\n"),
            other => panic!("Complete gave {other:?}"),
        }
    }
}
