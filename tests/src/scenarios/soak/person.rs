//! Hands one job over, meddles with it, answers what it asks, and notes down what the Agent acknowledged.

use std::sync::atomic::Ordering::SeqCst;
use std::thread::sleep;
use std::time::{Duration, Instant};

use chrono::{TimeDelta, Utc};
use fastrand::Rng;

use super::Round;
use super::job::{Job, Kind};
use super::model::{AFTER_A_FAILURE, QUESTION};
use super::tally::Count;
use super::wire::{Answered, PATIENCE, Wire};
use crate::support::*;

const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// Few, so that crashes use them up.
pub const ATTEMPTS: u64 = 2;
/// More often than this, a way out leads nowhere.
const MOST_OTHER_NEEDS: u64 = 10;

pub struct Record {
    pub job: Job,
    /// Of the item, or of the Session.
    pub id: String,
    pub schedule: Option<String>,
    /// Those that were acknowledged, in order.
    pub messages: Vec<Message>,
    pub added_attempts: u64,
    /// The commands that the person was asked about.
    pub doubts: Vec<String>,
    pub last_seen: Value,
}

pub struct Message {
    pub text: String,
    /// The Action that could not go on without it.
    pub awaited_by: Option<u64>,
}

pub struct Person<'a> {
    round: &'a Round<'a>,
    wire: Wire<'a>,
    rng: Rng,
    record: Record,
    requests: u64,
    other_needs: u64,
}

impl<'a> Person<'a> {
    pub fn new(round: &'a Round<'a>, job: Job) -> Self {
        let (id, last_seen) = (String::new(), Value::Null);
        let record = Record { job, id, schedule: None, messages: vec![], added_attempts: 0, doubts: vec![], last_seen };
        let rng = Rng::with_seed(round.seed ^ (job.0 + 1) << 32);
        Self { round, wire: Wire::new(round), rng, record, requests: 0, other_needs: 0 }
    }

    pub fn see_through(mut self) -> Record {
        let kind = self.record.job.kind();
        if kind == Kind::Session {
            self.talk();
            return self.record;
        }
        self.record.id = self.hand_over();
        self.attend();
        self.round.tally.add(Count::Items, 1);
        if kind == Kind::Isolated {
            self.apply();
        }
        self.record
    }

    fn with_id(&mut self, mut request: Value) -> Value {
        self.requests += 1;
        request["requestId"] = format!("{}-{}", self.record.job.0, self.requests).into();
        request
    }

    fn request(&mut self, request: Value) -> Answered {
        let request = self.with_id(request);
        self.wire.change(&request)
    }

    /// Says whether it was made. It may be refused, since the item has moved on since the last look.
    fn change(&mut self, change: Value) -> bool {
        self.request(json!({"type": "change", "item": self.record.id, "change": change})).is_ok()
    }

    fn folder(&self) -> Value {
        json!(self.round.repositories[self.record.job.repository()].path())
    }

    fn hand_over(&mut self) -> String {
        let job = self.record.job;
        let (criteria, limits) = (json!([{"check": job.check()}]), json!({"attempts": ATTEMPTS, "requests": 10_000}));
        let mut item = json!({"goal": job.goal(), "workspace": self.folder(), "criteria": criteria, "limits": limits});
        match job.kind() {
            Kind::Recurring => return self.schedule(item),
            Kind::Isolated => (item["isolation"], item["setup"]) = (json!({}), json!("echo made > set-up.txt")),
            _ => {}
        }
        let mut lead = TimeDelta::seconds(1);
        loop {
            if job.kind() == Kind::Timed {
                item["at"] = (Utc::now() + lead).to_rfc3339().into();
            }
            match self.request(json!({"type": "create", "item": item})) {
                Ok(item) => return id(&item),
                Err(refusal) => assert_says(&refusal["message"], "is in the past"),
            }
            lead += TimeDelta::seconds(1);
        }
    }

    fn schedule(&mut self, item: Value) -> String {
        let at = (Utc::now() + TimeDelta::hours(12)).format("%H:%M").to_string();
        let plan = json!({"every": "day", "at": at, "zone": "UTC"});
        let schedule = self.request(json!({"type": "createSchedule", "plan": plan, "item": item, "onlyIf": "true"}));
        let schedule = id(&schedule.unwrap());
        self.record.schedule = Some(schedule.clone());
        let mut change =
            |kind| self.request(json!({"type": "changeSchedule", "schedule": schedule, "change": {"type": kind}}));
        let item = id(&change("runNow").unwrap()["last"]["item"]);
        change("cancel").unwrap();
        self.round.tally.add(Count::Schedules, 1);
        item
    }

    /// Looks until `is_over`. While kills go on, anything may take any time. Afterwards it has to keep changing.
    fn watch(&mut self, look: Value, mut is_over: impl FnMut(&mut Self, &Value) -> bool) {
        let mut changed = Instant::now();
        loop {
            let seen = self.wire.read(look.clone());
            if seen["version"] != self.record.last_seen["version"] || !self.round.is_calm.load(SeqCst) {
                changed = Instant::now();
            }
            assert!(changed.elapsed() < PATIENCE, "nothing happens to {:?}: {seen:#}", self.record.job);
            let is_over = is_over(self, &seen);
            self.record.last_seen = seen;
            if is_over {
                return;
            }
            sleep(BETWEEN_LOOKS);
        }
    }

    fn attend(&mut self) {
        // At the first look at which the item's version has reached each of these.
        let mut whims = [(); 2].map(|()| self.rng.u64(2..50));
        self.watch(json!({"type": "show", "item": self.record.id}), |person, item| {
            if item["status"] == "done" {
                return true;
            } else if !item["need"].is_null() {
                person.answer(item);
            } else if !item["parked"].is_null() {
                // Five faults in a row, and a pause of 30 seconds.
                person.change(json!({"type": "resume"}));
            } else {
                assert_eq!(item["busy"], true, "it needs nobody, and nothing is to happen: {item:#}");
                let is_due = |whim: &&mut u64| item["status"] == "running" && item["version"].as_u64() >= Some(**whim);
                if let Some(whim) = whims.iter_mut().find(is_due) {
                    *whim = u64::MAX;
                    person.meddle(item);
                }
            }
            false
        });
    }

    fn meddle(&mut self, item: &Value) {
        let running = item["actions"].as_array().unwrap().iter().find(|action| action["status"] == "running");
        match self.rng.u8(..3) {
            0 if self.change(json!({"type": "stop"})) => {
                self.round.tally.add(Count::Stops, 1);
                assert_eq!(
                    self.wire.read(json!({"type": "show", "item": item["id"]}))["need"]["cause"]["type"],
                    "stopped"
                );
                assert!(self.change(json!({"type": "resume"})), "a stopped item can be resumed");
            }
            0 => {}
            1 => drop(self.write(running)),
            _ => drop(self.write(None)),
        }
    }

    /// To the Action as it was seen, or else to the Coordinator. Says whether that was acknowledged.
    fn write(&mut self, action: Option<&Value>) -> bool {
        let (action, text) = (action.unwrap_or(&Value::Null), format!("Message {}.", self.requests));
        let reply =
            json!({"type": "reply", "text": text, "action": action["number"], "generation": action["generation"]});
        let is_made = self.change(reply);
        if is_made {
            let awaited_by = action["number"].as_u64().filter(|_| action["status"] == "waiting");
            self.record.messages.push(Message { text, awaited_by });
            self.round.tally.add(Count::Messages, 1);
        }
        is_made
    }

    fn answer(&mut self, item: &Value) {
        let (need, actions) = (&item["need"], item["actions"].as_array().unwrap());
        let (cause, text, way) = (&need["cause"], need["text"].as_str().unwrap(), &need["ways"][0]);
        assert!(!text.is_empty() && !way.is_null(), "it names no reason, or no way out: {item:#}");
        assert!(!text.contains("a fault of its own"), "the Agent is at fault: {item:#}");
        let action = |number: &Value| actions.iter().find(|action| action["number"] == *number);
        let failed = actions.iter().find(|action| action["status"] == "failed");
        if cause["type"] == "uncertain" {
            if self.write(action(&cause["action"])) {
                self.record.doubts.push(cause["command"].as_str().unwrap().into());
                self.round.tally.add(Count::Doubts, 1);
            }
        } else if text == QUESTION {
            self.write(action(&cause["action"]));
        } else if let Some(failed) = failed {
            self.reopen(failed);
        } else {
            // The Coordinator's report may be older than the retry.
            if text != AFTER_A_FAILURE {
                println!("{:?} needs a person for {cause}: {text}", self.record.job);
            }
            self.other_needs += 1;
            self.round.tally.add(Count::OtherNeeds, 1);
            assert!(self.other_needs <= MOST_OTHER_NEEDS, "its way out leads nowhere: {item:#}");
            match way["type"].as_str().unwrap() {
                "reply" => self.write(action(&way["action"])),
                _ => self.change(way.clone()),
            };
        }
    }

    fn reopen(&mut self, action: &Value) {
        let last_run = action["runs"].as_array().unwrap().last().unwrap();
        assert_says(&last_run["summary"], "The Agent ended before this Run got anywhere");
        assert!(self.change(json!({"type": "extend", "additions": {"attempts": ATTEMPTS}})));
        self.record.added_attempts += ATTEMPTS;
        self.round.tally.add(Count::OutOfAttempts, 1);
        self.change(json!({"type": "retry", "action": action["number"], "generation": action["generation"]}));
    }

    /// A person who finds it applied after a crash does not ask again.
    fn apply(&mut self) {
        self.watch(json!({"type": "show", "item": self.record.id}), |person, item| {
            if item["unapplied"] == false {
                return true;
            }
            let apply = person.with_id(json!({"type": "apply", "item": item["id"]}));
            if let Ok(Err(refusal)) = person.wire.change_once(&apply) {
                assert_says(&refusal["message"], "is at work in");
            }
            false
        });
        self.round.tally.add(Count::Applied, 1);
    }

    fn talk(&mut self) {
        let session = self.request(json!({"type": "createSession", "session": {"workspace": self.folder()}}));
        self.record.id = id(&session.unwrap());
        for number in 1..=3 {
            let text = format!("Message {number}.");
            let send = json!({"type": "send", "text": text});
            self.request(json!({"type": "changeSession", "session": self.record.id, "change": send})).unwrap();
            self.record.messages.push(Message { text, awaited_by: None });
            self.round.tally.add(Count::Messages, 1);
            let look = json!({"type": "session", "session": self.record.id, "op": {"type": "show"}});
            self.watch(look, |_, session| session["working"] == json!([]));
        }
        self.round.tally.add(Count::Sessions, 1);
    }
}
