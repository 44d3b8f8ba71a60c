//! Starts the Agent, and kills it. Most moments are counted in what it has done, so they suit a machine of any speed.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::os::unix::net::UnixStream;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::sleep;
use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};
use fastrand::Rng;

use super::person::Record;
use super::tally::Count;
use super::{Round, wire};
use crate::support::*;

const MOST_NOTICES: usize = 60;
/// When nothing has happened for this long, everything waits for a kill.
const LULL: Duration = Duration::from_millis(400);

pub struct Killer {
    rng: Rng,
    /// How long the last whole start took, with its recovery.
    start_up: Duration,
    /// When each Agent was dead.
    deaths: Vec<DateTime<Utc>>,
}

impl Killer {
    pub fn new(rng: Rng) -> Self {
        Self { rng, start_up: Duration::from_millis(50), deaths: Vec::new() }
    }

    /// Gives the Agent that is left to finish the work.
    pub fn kill_and_restart(&mut self, round: &Round, kills: u64) -> Process {
        for left in (0..kills).rev() {
            let mut agent = round.world.start(&["serve"]);
            self.wait_for_a_moment(round, &mut agent);
            if left == 0 {
                round.witness.announce_the_last_kill();
                round.is_calm.store(true, SeqCst);
            }
            drop(alive(agent));
            self.deaths.push(Utc::now());
            round.tally.add(Count::Kills, 1);
        }
        let mut agent = round.world.start(&["serve"]);
        self.wait_for_the_start(round, &mut agent);
        alive(agent)
    }

    fn wait_for_a_moment(&mut self, round: &Round, agent: &mut Process) {
        let (aim, notices, share) = (self.deaths.len() % 4, self.rng.usize(..MOST_NOTICES), self.rng.f64());
        if aim == 3 {
            sleep(self.start_up.mul_f64(share));
            return round.tally.add(Count::KillsAtStart, (!agent.printed().contains('\n')).into());
        }
        let Some(stream) = self.wait_for_the_start(round, agent) else { return };
        stream.set_read_timeout(Some(LULL)).unwrap();
        wire::send(&stream, &json!({"type": "subscribe"}));
        BufReader::new(&stream).lines().map_while(Result::ok).take(notices).for_each(drop);
        if aim == 1 {
            // While a person's change is on its way.
            let (began, sent) = (Instant::now(), round.tally.get(Count::Changes));
            while round.tally.get(Count::Changes) == sent && began.elapsed() < LULL {
                sleep(Duration::from_micros(200));
            }
        }
        // Or each kill would come right after a commit.
        sleep(Duration::from_millis(20).mul_f64(share * share));
    }

    fn wait_for_the_start(&mut self, round: &Round, agent: &mut Process) -> Option<UnixStream> {
        let (began, mut stream) = (Instant::now(), None);
        until("the Agent has started", || {
            round.give_way_to_a_failure();
            stream = agent.printed().contains('\n').then(|| wire::connect(round.world)).flatten();
            stream.is_some() || agent.has_ended()
        });
        self.start_up = began.elapsed();
        stream
    }

    /// By the Runs that the next start found running.
    pub fn kills_in_a_run(&self, records: &[Record]) -> u64 {
        let actions = records.iter().filter_map(|record| record.last_seen["actions"].as_array()).flatten();
        let runs = actions.flat_map(|action| action["runs"].as_array().unwrap());
        let starts = runs.filter(|run| run["summary"] == "The Agent ended.").map(|run| run["startedAt"].as_str());
        let kill_after = |start: DateTime<Utc>| self.deaths.partition_point(|death| *death < start);
        BTreeSet::from_iter(starts.map(|start| kill_after(start.unwrap().parse().unwrap()))).len() as u64
    }
}

fn alive(mut agent: Process) -> Process {
    if agent.has_ended() {
        let ended = agent.finish();
        panic!("the Agent ended by itself, with {}: {}", ended.status, String::from_utf8_lossy(&ended.stderr));
    }
    agent
}
