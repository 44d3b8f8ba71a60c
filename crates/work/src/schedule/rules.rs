//! The ways in which a schedule changes. Each gives the next state, with the history that is committed beside it.

use chrono::TimeDelta;

use super::{Mistake, Occasion, Occurrence, OccurrenceResult, Plan, Schedule, ScheduleState, Skip, Slot};
use crate::evidence::Check;
use crate::{Item, NewItem, Refusal, Template, Time, Transition, text};

/// After this many items in a row that needed a person, a schedule pauses itself.
pub const MAX_TROUBLED: usize = 3;
/// Of the times that passed unseen, no more than this many go into the history.
const MAX_UNSEEN: usize = 400;
/// A clock that was set back by more than this had been wrong, and what it settled is still to come.
const WRONG_CLOCK: TimeDelta = TimeDelta::days(2);

#[derive(Debug, Clone, PartialEq)]
pub struct Advance {
    pub schedule: Schedule,
    pub history: Vec<Occurrence>,
    /// The item that it creates.
    pub item: Option<Transition>,
}

/// What a user can ask of a schedule, other than to run it.
#[derive(Debug, Clone)]
pub enum Amendment {
    Pause,
    Resume,
    Cancel,
    /// What is left out stays. An empty `only_if` takes the condition away.
    Edit {
        plan: Option<Plan>,
        template: Option<Box<Template>>,
        only_if: Option<String>,
    },
}

/// What the Agent found when it looked at a schedule.
#[derive(Debug, Clone)]
pub struct Tick {
    pub now: Time,
    /// The user asked for a run outside the plan.
    pub rehearsal: bool,
    /// The schedule's latest item has not closed, or its pull request is still open.
    pub overlaps: bool,
    /// How its condition went, once that has been run.
    pub condition: Option<Check>,
    /// For the item, should there be one.
    pub id: String,
}

impl Schedule {
    pub fn create(
        id: String,
        plan: Plan,
        template: Template,
        only_if: Option<&str>,
        now: Time,
    ) -> Result<Advance, Refusal> {
        plan.require_fresh(now)?;
        let schedule = Self {
            id,
            revision: 1,
            control: 1,
            created_at: now,
            updated_at: now,
            plan,
            template,
            only_if: condition(only_if.unwrap_or_default())?,
            state: ScheduleState::Active,
            settled: now,
            created: 0,
            occurrences: 0,
            latest: None,
            recent: Vec::new(),
        };
        schedule.require_sound(now)?;
        Ok(Advance { schedule, history: Vec::new(), item: None })
    }

    /// What would be refused at 07:00 is refused now.
    fn require_sound(&self, now: Time) -> Result<(), Refusal> {
        crate::create(NewItem::of(String::new(), self.template.clone()), now)?;
        self.coming(now).map(drop).ok_or(Mistake::NeverDue.into())
    }

    pub fn title(&self) -> String {
        self.template.shown_title()
    }

    fn settled_by(&self, now: Time) -> Time {
        if self.settled - now > WRONG_CLOCK { now } else { self.settled }
    }

    /// The next times at which an item is due, paused or not. The first has passed if no Agent was there for it.
    pub fn preview(&self, now: Time, limit: u32) -> Vec<Slot> {
        let left = self.plan.left(self.created, limit);
        let overdue = self.passed(now).into_iter().rfind(|slot| slot.exists);
        let after = overdue.map_or(self.settled_by(now).max(now), |slot| slot.at - TimeDelta::seconds(1));
        if self.state.is_closed() { Vec::new() } else { self.plan.preview(after, left) }
    }

    fn coming(&self, now: Time) -> Option<Time> {
        self.preview(now, 1).into_iter().find(|slot| slot.exists).map(|slot| slot.at)
    }

    /// When it next creates an item.
    pub fn next(&self, now: Time) -> Option<Time> {
        self.coming(now).filter(|_| self.state == ScheduleState::Active)
    }

    /// When there is next something to run, or to record as skipped.
    pub fn wakes(&self, now: Time) -> Option<Time> {
        // A turn puts right what a wrong clock settled.
        let mending = (self.settled_by(now) != self.settled).then_some(now);
        mending.or_else(|| Some(self.plan.slots(self.settled).next()?.at)).filter(|_| !self.state.is_closed())
    }

    fn passed(&self, now: Time) -> Vec<Slot> {
        let mut passed = Vec::from_iter(self.plan.slots(self.settled_by(now)).take_while(|slot| slot.at <= now));
        passed.split_off(passed.len().saturating_sub(MAX_UNSEEN))
    }

    /// The time that would be run now, but for overlap and the condition.
    fn due(&self, tick: &Tick) -> Option<Time> {
        if tick.rehearsal {
            return Some(tick.now);
        }
        self.next(tick.now).filter(|next| *next <= tick.now)
    }

    /// The command that has to be run before [`Schedule::take_tick`].
    pub fn condition_for(&self, tick: &Tick) -> Option<&str> {
        self.only_if.as_deref().filter(|_| !tick.overlaps && self.due(tick).is_some())
    }

    /// Runs the latest time that has passed, and skips the others. A rehearsal leaves them all as they are.
    pub fn take_tick(&self, tick: Tick) -> Result<Advance, Refusal> {
        let (due, mut next) = (self.due(&tick), self.step(tick.now)?);
        let Tick { now, rehearsal, overlaps, condition, id } = tick;
        let skip = match (self.latest.clone().filter(|_| overlaps), condition) {
            (Some(item), _) if rehearsal => return Err(Refusal::Overlap { item }),
            (Some(item), _) => Some(Skip::Overlap { item }),
            (None, Some(check)) if !check.passed() => Some(Skip::Condition { check: Box::new(check) }),
            (None, None) if due.is_some() && self.only_if.is_some() => return Err(Refusal::StaleSchedule),
            (None, _) => None,
        };
        let result = match (due, skip) {
            (None, _) => None,
            (Some(_), Some(skip)) => Some(OccurrenceResult::Skipped { skip }),
            (Some(due), None) => Some(next.start(id, Occasion { schedule: self.id.clone(), due, rehearsal })?),
        };
        match result {
            Some(result) if rehearsal => next.record(now, true, result),
            result => next.settle(now, due.zip(result)),
        }
        Ok(next.finish(self))
    }

    /// A change that names no control revision is based on whatever is there.
    pub fn require_control(&self, control: Option<u64>) -> Result<(), Refusal> {
        if control.is_none_or(|control| control == self.control) { Ok(()) } else { Err(Refusal::StaleSchedule) }
    }

    pub fn amend(&self, amendment: Amendment, control: Option<u64>, now: Time) -> Result<Advance, Refusal> {
        self.require_control(control)?;
        let mut next = self.step(now)?;
        match amendment {
            Amendment::Pause => next.schedule.state = ScheduleState::Paused,
            Amendment::Cancel => next.schedule.state = ScheduleState::Cancelled,
            Amendment::Resume if self.state == ScheduleState::Active => {}
            Amendment::Resume => {
                next.settle(now, None);
                (next.schedule.state, next.schedule.recent) = (ScheduleState::Active, Vec::new());
            }
            Amendment::Edit { plan, template, only_if } => {
                if let Some(plan) = plan.filter(|plan| *plan != self.plan) {
                    // A time that is due under both plans still runs.
                    if (Self { plan: plan.clone(), ..self.clone() }).passed(now) != self.passed(now) {
                        next.settle(now, None);
                    }
                    next.schedule.plan = plan;
                }
                if let Some(template) = template {
                    next.schedule.template = *template;
                }
                if let Some(command) = only_if {
                    next.schedule.only_if = condition(&command)?;
                }
                next.schedule.require_sound(now)?;
            }
        }
        Ok(next.finish(self))
    }

    /// Pauses it if its `recent` items, which are given, all needed a person.
    pub fn guard(&self, recent: &[Item], now: Time) -> Option<Advance> {
        let troubled = recent.iter().filter(|item| item.needed_person).count();
        let mut next =
            self.step(now).ok().filter(|_| self.state == ScheduleState::Active && troubled >= MAX_TROUBLED)?;
        next.schedule.state = ScheduleState::NeedsAttention;
        Some(next.finish(self))
    }

    /// What a person is needed for, in words.
    pub fn attention(&self) -> Option<String> {
        (self.state == ScheduleState::NeedsAttention).then(|| {
            format!(
                "This schedule paused itself, since its last {MAX_TROUBLED} items each needed a person. Mend the \
                 cause or edit the schedule, then resume it."
            )
        })
    }

    fn step(&self, now: Time) -> Result<Advance, Refusal> {
        if self.state.is_closed() {
            return Err(Refusal::ScheduleClosed(self.state));
        }
        let schedule = Self { revision: self.revision + 1, updated_at: now, ..self.clone() };
        Ok(Advance { schedule, history: Vec::new(), item: None })
    }
}

fn condition(command: &str) -> Result<Option<String>, Refusal> {
    text::optional("condition", command, text::SHORT)
}

impl Advance {
    fn start(&mut self, id: String, occasion: Occasion) -> Result<OccurrenceResult, Refusal> {
        let schedule = &mut self.schedule;
        schedule.created += u32::from(!occasion.rehearsal);
        schedule.latest = Some(id.clone());
        schedule.recent.push(id.clone());
        schedule.recent.drain(..schedule.recent.len().saturating_sub(MAX_TROUBLED));
        // Its items go by one name.
        let template = Template { title: Some(schedule.title()), ..schedule.template.clone() };
        let new = NewItem { occasion: Some(occasion), ..NewItem::of(id.clone(), template) };
        self.item = Some(crate::create(new, schedule.updated_at)?);
        Ok(OccurrenceResult::Started { item: id })
    }

    /// Puts each time that has passed into the history: `taken` with its result, and the others as skipped.
    fn settle(&mut self, now: Time, mut taken: Option<(Time, OccurrenceResult)>) {
        for slot in self.schedule.passed(now) {
            let skip = match self.schedule.state {
                _ if !slot.exists => Skip::Gap { local: slot.local },
                ScheduleState::Active => Skip::Missed,
                _ => Skip::Paused,
            };
            let result = taken.take_if(|(due, _)| slot.exists && *due == slot.at).map(|(_, result)| result);
            self.record(slot.at, false, result.unwrap_or(OccurrenceResult::Skipped { skip }));
        }
        self.schedule.settled = self.schedule.settled_by(now).max(now);
    }

    fn record(&mut self, due: Time, rehearsal: bool, result: OccurrenceResult) {
        self.schedule.occurrences += 1;
        let (number, at) = (self.schedule.occurrences, self.schedule.updated_at);
        self.history.push(Occurrence { number, due, at, rehearsal, result });
    }

    fn finish(mut self, before: &Schedule) -> Self {
        let after = &mut self.schedule;
        let is_counted_out = after.plan.left(after.created, 1) == 0;
        if !after.state.is_closed() && (is_counted_out || after.wakes(after.updated_at).is_none()) {
            after.state = ScheduleState::Finished;
        }
        let is_same = (after.state, &after.plan, &after.template, &after.only_if)
            == (before.state, &before.plan, &before.template, &before.only_if);
        after.control += u64::from(!is_same);
        self
    }
}
