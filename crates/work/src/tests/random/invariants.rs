//! What must hold after every accepted command. A refused one cannot change anything: `apply` only borrows the item.
//!
//! The referee keeps its own account, from commands and effects, so that a rule is never asked to vouch for itself.

use std::collections::HashSet;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::commands::way_out;
use crate::evidence::Ground;
use crate::tests::prelude::*;

#[derive(Default)]
pub struct Referee {
    /// Started and not aborted, as a supervisor would have them.
    tasks: HashSet<Duty>,
    /// Those that have had their Run.
    begun: HashSet<Duty>,
    /// The revisions of the last message to the Coordinator, and of the last decision that ended a turn.
    written: u64,
    decided: u64,
    /// The last revision after which a Run that writes was under way.
    writing: u64,
    /// The revision at which each command last ran, and whether it passed.
    checks: Vec<(String, u64, bool)>,
    requests: u64,
}

impl Referee {
    pub fn of(item: &Item) -> Self {
        Self { tasks: item.duties().into_iter().collect(), ..Self::default() }
    }

    pub fn judge(&mut self, before: &Item, command: &Command, next: &Transition) {
        let after = &next.item;
        self.only_the_holder_of_a_duty_acts(before, command);
        self.effects_follow_the_duties(next);
        self.only_the_user_changes_the_terms(before, command, after);
        self.nothing_is_reserved_past_a_limit(before, command, next);
        self.done_is_proven(before, next);
        only_a_run_judges(before, command, after);
        closed_is_final(before, after);
        history_only_grows(before, next);
        attempts_are_taken_only_for_cause(before, command, after);
        actions_agree_with_their_runs(after);
        there_is_a_way_on(after);
        // It costs more than all the rest together.
        if after.revision.is_multiple_of(25) {
            state_survives_storage(next);
        }
    }

    fn only_the_holder_of_a_duty_acts(&mut self, before: &Item, command: &Command) {
        use Command::*;
        match command {
            Occupy { duty, .. }
            | Baseline { duty, .. }
            | CoordinatorFailed { duty, .. }
            | Begin { duty, .. }
            | Unmerged { duty, .. }
            | Hear { duty, .. }
            | Submit { duty, .. }
            | RunFailed { duty, .. }
            | Reserve { duty, .. }
            | Fault { duty, .. }
            | Unpark { duty }
            | Arrive { duty }
            | Note { duty, .. } => assert!(self.tasks.contains(duty), "a stale duty changed the item"),
            Decide { seen, decision } => {
                assert!(self.tasks.contains(&Duty::Coordinate { turn: seen.turn }), "a turn that is over decided");
                assert!(seen.revision >= self.written, "a decision passed over a message");
                assert_eq!(seen.contract, before.contract.revision, "a decision rested on an earlier contract");
                if !matches!(decision, Decision::RefineContract { .. }) {
                    self.decided = before.revision + 1;
                }
            }
            User { change, control } => {
                assert!(control.is_none_or(|control| control == before.control), "a stale change was applied");
                if matches!(change, Change::Reply { action: None, .. }) {
                    self.written = before.revision + 1;
                }
            }
            Relay { action: None, .. } => self.written = before.revision + 1,
            Relay { .. } | Relieved => {}
            Inspect { contract, epoch, .. } => {
                assert_eq!((*contract, *epoch), (before.contract.revision, before.epoch), "a stale look was recorded");
            }
            Record(_) | Doubt { .. } | Settle { .. } | Recover { .. } | Release { .. } | Read | Pull { .. } => {}
        }
        if let Begin { duty, .. } = command {
            assert!(self.begun.insert(*duty), "two Runs share one fence");
            assert!(before.phase == Phase::Open && before.parked.is_none(), "a Run began on an item that is not open");
        }
    }

    fn effects_follow_the_duties(&mut self, next: &Transition) {
        for effect in &next.effects {
            match effect {
                Effect::Start(duty) => assert!(self.tasks.insert(*duty), "{duty:?} was started twice"),
                Effect::Abort(duty) => assert!(self.tasks.remove(duty), "{duty:?} was never started"),
            }
        }
        let item = &next.item;
        assert_eq!(self.tasks, item.duties().into_iter().collect(), "a restart would do other work");
        if matches!(item.phase, Phase::Draft | Phase::Held | Phase::Halted(Halt::Stopped)) || item.is_closed() {
            assert!(self.tasks.is_empty(), "work goes on in {:?}", item.phase);
        }
        if self.written > self.decided && !item.is_closed() {
            assert!(item.coordinator.is_due(), "a message to the Coordinator was forgotten");
        }
    }

    fn only_the_user_changes_the_terms(&self, before: &Item, command: &Command, after: &Item) {
        let change = if let Command::User { change, .. } = command { Some(change) } else { None };
        let sets_a_check = matches!(change, Some(Change::SetCheck { .. } | Change::Adopt { .. }));
        let fixed = |item: &Item| {
            let Contract { workspace, memory, separate_review, criteria, .. } = item.contract.clone();
            let checks: Vec<_> = criteria.into_iter().filter_map(|one| Some((one.text, one.check?))).collect();
            (item.requirement.clone(), workspace, memory, separate_review, (!sets_a_check).then_some(checks))
        };
        assert_eq!(fixed(before), fixed(after));
        assert!(!after.contract.criteria.is_empty());
        if before.contract.wording() != after.contract.wording() && !sets_a_check {
            let was_asked = matches!(command, Command::Decide { .. }) && self.written > self.decided;
            assert!(was_asked || matches!(change, Some(Change::UndoRefinement)), "the wording changed unasked");
        }
        assert!(before.contract.target == after.contract.target || matches!(change, Some(Change::Deliver(_))));
        assert!(before.contract.access == after.contract.access || matches!(change, Some(Change::Access(_))));
        assert!(before.budget.terms == after.budget.terms || matches!(change, Some(Change::Extend(_))));
        if before.halt().is_some() && after.phase == Phase::Open {
            assert!(change.is_some(), "a halted item went on by itself");
        }
        if matches!(before.halt(), Some(Halt::Budget(_))) && before.phase != after.phase && !after.is_closed() {
            assert!(matches!(change, Some(Change::Resume)), "a budget stop was cleared without resuming");
        }
    }

    fn nothing_is_reserved_past_a_limit(&mut self, before: &Item, command: &Command, next: &Transition) {
        let (budget, limits) = (&next.item.budget, next.item.budget.terms.limits);
        match *command {
            Command::Reserve { tokens, day, .. } if next.reservation.is_some() => {
                self.requests += 1;
                assert_eq!(before.phase, Phase::Open, "a halted item was granted a request");
                assert_eq!(budget.tokens(), before.budget.tokens() + tokens);
                assert!(budget.tokens() <= limits.tokens && budget.failures < limits.failures, "granted past a limit");
                assert!(day.is_none_or(|day| day.spent + tokens <= day.cap), "granted past the daily cap");
            }
            Command::Settle { charge: Charge::Unsent, .. } => self.requests -= 1,
            Command::Settle { charge: Charge::Reported { .. } | Charge::Refused, .. } => {}
            _ => assert_eq!(budget.tokens(), before.budget.tokens(), "unknown usage changed the count"),
        }
        assert_eq!(budget.requests(), self.requests);
        assert!(self.requests <= limits.requests && budget.failures >= before.budget.failures);
        let mut runs = next.item.actions.iter().flat_map(|action| &action.runs);
        assert!(runs.all(|run| run.requests <= limits.run_requests), "a Run passed its limit");
    }

    fn done_is_proven(&mut self, before: &Item, next: &Transition) {
        let item = &next.item;
        if item.actions.iter().any(|action| action.writes_in_place() && action.status == ActionStatus::Running)
            || next.events.iter().any(|event| matches!(event, Event::Integrated { .. }))
        {
            self.writing = item.revision;
        }
        for event in &next.events {
            if let Event::Evidence { ground: Ground::Check(check), .. } = event {
                self.checks.push((check.command.clone(), item.revision, check.passed()));
            }
        }
        if item.phase != Phase::Done || before.phase == Phase::Done {
            return;
        }
        assert!(item.unfinished().next().is_none() && item.contract.target != Target::Ask);
        let completed = || item.actions.iter().filter(|action| action.status == ActionStatus::Completed);
        let is_delivered = |action: &Action| !action.is_isolated() || action.pending().is_none();
        assert!(item.contract.target == Target::Response || completed().all(is_delivered), "done with work left apart");
        let responds = |action: &Action| action.runs.last().unwrap().response.is_some();
        assert!(completed().any(|action| item.contract.target != Target::Response || responds(action)));
        for criterion in &item.contract.criteria {
            let evidence = criterion.evidence.as_ref().expect("done without evidence");
            match &evidence.ground {
                Ground::Check(check) => {
                    assert!(check.passed() && criterion.check.as_ref().is_none_or(|own| *own == check.command));
                    let covers = |(command, at, passed): &(String, u64, bool)| {
                        *command == check.command && *passed && *at > self.writing
                    };
                    assert!(self.checks.iter().any(covers), "done on a check from before the last write");
                }
                Ground::Judgement(judgement) => {
                    assert!(criterion.check.is_none() && judgement.met && judgement.changed.is_empty());
                    let source = evidence.source.expect("attested by no Run");
                    let run = &item.action(source.action).unwrap().runs[source.run as usize - 1];
                    assert_eq!(run.status, RunStatus::Completed);
                    assert!(!item.contract.separate_review || !item.action(source.action).unwrap().writes());
                }
            }
        }
    }
}

fn only_a_run_judges(before: &Item, command: &Command, after: &Item) {
    let verdict = |criterion: &Criterion| match &criterion.evidence.as_ref()?.ground {
        Ground::Judgement(judgement) => Some(judgement.met),
        Ground::Check(_) => None,
    };
    let verdicts = |item: &Item| item.contract.criteria.iter().map(verdict).collect::<Vec<_>>();
    if before.contract.revision == after.contract.revision && !matches!(command, Command::Submit { .. }) {
        assert_eq!(verdicts(before), verdicts(after), "a judgement changed, and no Run gave it");
    }
}

/// But for what requests that were under way turn out to cost, and for its checks, which can be set and run again.
fn closed_is_final(before: &Item, after: &Item) {
    let outline = |item: &Item| {
        let actions: Vec<_> = item.actions.iter().map(|action| (action.status, action.runs.len())).collect();
        (
            item.phase.clone(),
            item.contract.goal.clone(),
            item.contract.target,
            item.title.clone(),
            item.messages,
            actions,
        )
    };
    if before.is_closed() {
        assert_eq!(outline(before), outline(after), "a closed item changed");
    }
}

fn history_only_grows(before: &Item, next: &Transition) {
    let after = &next.item;
    assert_eq!(after.revision, before.revision + 1);
    assert!(next.messages.iter().map(|message| message.number).eq(before.messages + 1..=after.messages));
    for (place, old) in before.actions.iter().enumerate() {
        let new = &after.actions[place];
        // Resolving a conflict and dropping a source change the sources.
        assert!(
            Brief { sources: old.brief.sources.clone(), ..new.brief.clone() } == old.brief
                && new.generation >= old.generation
        );
        assert!(old.is_eligible() || new.status == old.status, "an Action that had ended came back");
        for (place, old) in old.runs.iter().enumerate() {
            let new = &new.runs[place];
            assert_eq!(new.assignment, old.assignment);
            if old.status != RunStatus::Running && !old.parked {
                assert_eq!((new.status, &new.summary, &new.files), (old.status, &old.summary, &old.files));
            }
        }
    }
}

fn attempts_are_taken_only_for_cause(before: &Item, command: &Command, after: &Item) {
    for (old, new) in before.actions.iter().zip(&after.actions) {
        let is_cause = match command {
            Command::Submit { duty: Duty::Execute { action, .. }, outcome: Outcome::Retryable { .. } } => {
                *action == old.number
            }
            Command::Recover { fruitless } => fruitless.contains(&old.number) && old.status == ActionStatus::Running,
            _ => false,
        };
        let takes_one = (is_cause || old.status == ActionStatus::Failed) && new.status == ActionStatus::Ready;
        assert_eq!(new.attempts, old.attempts + u64::from(takes_one), "the attempts of Action {}", old.number);
        assert!(new.attempts <= after.budget.terms.limits.attempts);
        if !matches!(command, Command::Hear { .. }) {
            assert!(new.inbox.starts_with(&old.inbox), "a letter was lost unheard");
        }
    }
}

fn actions_agree_with_their_runs(item: &Item) {
    for (number, action) in (1..).zip(&item.actions) {
        let running = action.runs.iter().filter(|run| run.status == RunStatus::Running).count();
        assert_eq!((action.number, running), (number, usize::from(action.status == ActionStatus::Running)));
        assert_eq!(action.wait.is_some(), action.status == ActionStatus::Waiting);
        assert!(action.runs.iter().all(|run| run.ended_at.is_none() == (run.status == RunStatus::Running)));
        assert!(action.status == ActionStatus::Ready || action.runs.iter().all(|run| !run.parked));
    }
}

/// Every way that is offered is accepted, and changes what the item needs.
fn there_is_a_way_on(item: &Item) {
    assert_eq!(status::needs(item).first(), status::need(item).as_ref());
    let Some(need) = status::need(item) else {
        let rests = item.is_closed() || item.held_for().is_some();
        assert!(rests || !item.duties().is_empty(), "nobody has anything to do for an open item");
        return;
    };
    assert!(!need.text.is_empty() && !need.ways.is_empty());
    for way in &need.ways {
        let taken = apply(item, Command::User { change: way_out(*way), control: None }, item.updated_at);
        let after = taken.unwrap_or_else(|refusal| panic!("{way:?} is offered and refused: {refusal}")).item;
        assert!(*way == Way::Extend || status::need(&after).as_ref() != Some(&need), "{way:?} leads nowhere");
    }
}

fn state_survives_storage(next: &Transition) {
    fn stored<T: Serialize + DeserializeOwned>(value: &T) -> T {
        serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
    }
    let mut item = stored(&next.item);
    item.contract.criteria = stored(&next.item.contract.criteria);
    item.actions = next.item.actions.iter().map(|one| Action { runs: stored(&one.runs), ..stored(one) }).collect();
    assert_eq!(item, next.item);
    assert_eq!((&stored(&next.events), &stored(&next.messages)), (&next.events, &next.messages));
}
