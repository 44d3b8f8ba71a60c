//! What an item may spend. Every model request reserves its tokens here before it is sent.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Refusal, Time};

/// The largest integer that every JSON reader holds exactly.
pub const MAX_LIMIT: u64 = (1 << 53) - 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Limits {
    pub requests: u64,
    pub tokens: u64,
    pub run_requests: u64,
    /// For each Action.
    pub attempts: u64,
    /// Of the Coordinator.
    pub failures: u64,
}

impl Limits {
    pub const STANDARD: Self = Self { requests: 200, tokens: 2_000_000, run_requests: 40, attempts: 3, failures: 3 };
    pub const OVERNIGHT: Self =
        Self { requests: 2_000, tokens: 20_000_000, run_requests: 100, attempts: 5, failures: 10 };

    /// With the limits that `changes` names put in their place.
    pub fn with(self, changes: &LimitChanges) -> Result<Self, Refusal> {
        self.combine(changes, |_, given| given)
    }

    pub(crate) fn plus(self, changes: &LimitChanges) -> Result<Self, Refusal> {
        self.combine(changes, u64::saturating_add)
    }

    fn combine(self, changes: &LimitChanges, join: fn(u64, u64) -> u64) -> Result<Self, Refusal> {
        let one = |what, present, given: Option<u64>| match given {
            None => Ok(present),
            Some(given) if given > 0 && join(present, given) <= MAX_LIMIT => Ok(join(present, given)),
            Some(_) => Err(Refusal::BadLimit { what }),
        };
        Ok(Self {
            requests: one("requests", self.requests, changes.requests)?,
            tokens: one("tokens", self.tokens, changes.tokens)?,
            run_requests: one("requests per Run", self.run_requests, changes.run_requests)?,
            attempts: one("attempts", self.attempts, changes.attempts)?,
            failures: one("failures", self.failures, changes.failures)?,
        })
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct LimitChanges {
    pub requests: Option<u64>,
    pub tokens: Option<u64>,
    pub run_requests: Option<u64>,
    pub attempts: Option<u64>,
    pub failures: Option<u64>,
}

/// The limit that stopped an item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    Requests,
    Tokens { needed: u64 },
    RunRequests { action: u32 },
    Failures,
}

/// Fixed when the item is created, but for what the user adds to the limits.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Terms {
    pub limits: Limits,
    /// What a token that was read from the provider's cache counts as, from 0 to 1.
    pub cache_read_weight: f64,
    /// A Run that reaches its limit while making progress goes on in a new one.
    pub overnight: bool,
}

impl Terms {
    pub const STANDARD: Self = Self { limits: Limits::STANDARD, cache_read_weight: 0.1, overnight: false };
}

/// Tokens as the provider reported them, in four parts that never overlap.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    pub output: u64,
}

impl Usage {
    pub(crate) fn add(&mut self, more: Self) {
        self.input = sum([self.input, more.input]);
        self.cache_read = sum([self.cache_read, more.cache_read]);
        self.cache_write = sum([self.cache_write, more.cache_write]);
        self.output = sum([self.output, more.output]);
    }
}

/// A provider may report any number.
fn sum<const N: usize>(counts: [u64; N]) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add).min(MAX_LIMIT)
}

/// What a request turned out to cost.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Charge {
    /// `cost` is in dollars, where the model's prices are configured.
    Reported { usage: Usage, cost: Option<f64> },
    /// A reply came with no usage.
    Unreported,
    /// It was cut off, and may have been paid for.
    Lost,
    /// The provider turned it away before any work.
    Refused,
    /// No connection was made.
    Unsent,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Spend {
    pub requests: u64,
    pub reported: Usage,
    /// The reservations of requests whose usage is not known. They count in full.
    pub unknown: u64,
    /// In dollars, of the requests whose model has prices.
    pub cost: Option<f64>,
}

impl Spend {
    /// For a request that has been counted already.
    pub(crate) fn settle(&mut self, reserved: u64, charge: Charge) {
        match charge {
            Charge::Reported { usage, cost } => {
                self.reported.add(usage);
                self.cost = cost.map(|cost| cost + self.cost.unwrap_or_default()).or(self.cost);
            }
            Charge::Unreported | Charge::Lost => self.unknown = sum([self.unknown, reserved]),
            Charge::Refused => {}
            // Or a night without a network would use the requests up.
            Charge::Unsent => self.requests -= 1,
        }
    }
}

/// What the Agent's daily cap still allows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Day {
    pub cap: u64,
    pub spent: u64,
    pub ends: Time,
}

impl Day {
    pub(crate) fn has_room_for(self, tokens: u64) -> bool {
        self.spent.saturating_add(tokens) <= self.cap
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Reservation {
    pub id: u64,
    pub tokens: u64,
    /// The Action and its Run. `None` for the Coordinator.
    pub run: Option<(u32, u32)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Budget {
    pub terms: Terms,
    pub coordinator: Spend,
    pub actions: Spend,
    pub failures: u64,
    /// Whether a model has ever answered this item.
    pub answered: bool,
    pub(crate) in_flight: Vec<Reservation>,
}

impl Budget {
    pub(crate) fn new(terms: Terms) -> Result<Self, Refusal> {
        if !(0.0..=1.0).contains(&terms.cache_read_weight) {
            return Err(Refusal::BadWeight);
        }
        let none = Spend::default();
        Ok(Self { terms, coordinator: none, actions: none, failures: 0, answered: false, in_flight: Vec::new() })
    }

    pub fn requests(&self) -> u64 {
        self.coordinator.requests + self.actions.requests
    }

    /// What counts against the limit: reported, unknown and in flight.
    pub fn tokens(&self) -> u64 {
        sum([self.counted(&self.coordinator), self.counted(&self.actions), self.reserved()])
    }

    pub fn reserved(&self) -> u64 {
        self.in_flight.iter().map(|reservation| reservation.tokens).sum()
    }

    pub fn counted(&self, spend: &Spend) -> u64 {
        let Usage { input, cache_read, cache_write, output } = spend.reported;
        let cached = (cache_read as f64 * self.terms.cache_read_weight).ceil() as u64;
        sum([input, cached, cache_write, output, spend.unknown])
    }

    /// The lifetime limit that one more request of this size would pass.
    pub(crate) fn exceeded_by(&self, tokens: u64) -> Option<Limit> {
        let limits = self.terms.limits;
        if self.failures >= limits.failures {
            Some(Limit::Failures)
        } else if self.requests() >= limits.requests {
            Some(Limit::Requests)
        } else {
            (self.tokens().saturating_add(tokens) > limits.tokens).then_some(Limit::Tokens { needed: tokens })
        }
    }

    pub(crate) fn reserve(&mut self, reservation: Reservation) {
        self.spend_of(&reservation).requests += 1;
        self.in_flight.push(reservation);
    }

    pub(crate) fn settle(&mut self, id: u64, charge: Charge) -> Result<Reservation, Refusal> {
        let place = self.in_flight.iter().position(|reservation| reservation.id == id).ok_or(Refusal::Late)?;
        let reservation = self.in_flight.remove(place);
        self.answered |= matches!(charge, Charge::Reported { .. } | Charge::Unreported);
        self.spend_of(&reservation).settle(reservation.tokens, charge);
        Ok(reservation)
    }

    fn spend_of(&mut self, reservation: &Reservation) -> &mut Spend {
        if reservation.run.is_some() { &mut self.actions } else { &mut self.coordinator }
    }
}
