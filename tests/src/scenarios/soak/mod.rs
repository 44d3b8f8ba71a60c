//! Kills the real Agent again and again over mixed work, and then looks at what became of that. See docs/soak.md.

mod audit;
mod job;
mod killer;
mod model;
mod person;
mod tally;
mod wire;
mod witness;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::thread;
use std::time::Instant;

use fastrand::Rng;
use testkit::Repository;

use self::job::Job;
use self::killer::Killer;
use self::person::{Person, Record};
use self::tally::{Count, Tally};
use self::wire::Wire;
use self::witness::Witness;
use crate::support::*;

/// Each has one job open at a time.
const PEOPLE: usize = 5;
/// A restart takes up work that had stalled, and so hides it. So after this many kills, one Agent has to finish it all.
const LONGEST_ROUND: u64 = 100;
/// On a slow machine less happens between two kills. Short rounds are added, up to this many, until enough has.
const EXTRA_ROUNDS: u64 = 30;
const EXTRA_KILLS: u64 = 6;

/// What the killer and the people share for one round. The home outlives it.
struct Round<'a> {
    world: &'a World,
    seed: u64,
    tally: &'a Tally,
    next_job: &'a AtomicU64,
    repositories: [Repository; 2],
    witness: Arc<Witness>,
    /// No kill is to come, and no job is begun.
    is_calm: AtomicBool,
    has_failed: AtomicBool,
}

impl Round<'_> {
    /// If this part fails, the others do not wait for it.
    fn take_part<T>(&self, part: impl FnOnce() -> T) -> T {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(part)).unwrap_or_else(|panic| {
            self.has_failed.store(true, SeqCst);
            std::panic::resume_unwind(panic)
        })
    }

    /// Ends this part in silence, so that only the first failure is printed.
    fn give_way_to_a_failure(&self) {
        if self.has_failed.load(SeqCst) {
            std::panic::resume_unwind(Box::new("another part of the soak failed"));
        }
    }

    fn work(&self) -> Vec<Record> {
        let jobs = std::iter::from_fn(|| (!self.is_calm.load(SeqCst)).then(|| self.next_job.fetch_add(1, SeqCst)));
        jobs.map(|number| Person::new(self, Job(number)).see_through()).collect()
    }

    fn play(&self, killer: &mut Killer, kills: u64) {
        let (agent, records) = thread::scope(|scope| {
            let people = [(); PEOPLE].map(|()| scope.spawn(|| self.take_part(|| self.work())));
            let agent = self.take_part(|| killer.kill_and_restart(self, kills));
            let records = people.into_iter().flat_map(|person| person.join().expect("each job is seen through"));
            (agent, Vec::from_iter(records))
        });
        self.tally.add(Count::KillsInARun, killer.kills_in_a_run(&records));
        audit::work(self, &mut Wire::new(self), &records);
        audit::leftovers(self);
        let ended = agent.terminate();
        assert!(ended.status.success(), "{}", String::from_utf8_lossy(&ended.stderr));
        audit::database(self);
    }
}

fn soak(kills: u64, seed: u64) {
    let (began, tally, next_job) = (Instant::now(), Arc::new(Tally::default()), AtomicU64::new(0));
    let (mut world, mut killer) = (World::new(Cast::usual()), Killer::new(Rng::with_seed(seed)));
    let mut protocols = ["openai-chat", "anthropic", "openai-responses"].into_iter().cycle();
    let mut extra_rounds = 0;
    loop {
        let kills = match kills.saturating_sub(tally.get(Count::Kills)) {
            0 if tally.lacks(kills).is_empty() || extra_rounds == EXTRA_ROUNDS => break,
            0 => {
                extra_rounds += 1;
                EXTRA_KILLS
            }
            left => left.min(LONGEST_ROUND),
        };
        let witness = Arc::new(Witness::new());
        // A server remembers every request, so each round has its own.
        (world.model, world.protocol) = (model::start(witness.clone(), tally.clone()), protocols.next().unwrap());
        let writable = witness.folder().display();
        world.configure(&format!("[work]\nmax_concurrent_actions = 6\n[commands]\nwritable = ['{writable}']"));
        let round = Round {
            world: &world,
            seed,
            tally: &tally,
            next_job: &next_job,
            repositories: [(); 2].map(|()| Repository::new(&[("README", "A soak.\n")])),
            witness,
            is_calm: AtomicBool::new(false),
            has_failed: AtomicBool::new(false),
        };
        round.play(&mut killer, kills);
        assert_eq!(world.model.faults(), [""; 0], "a provider would have refused these requests");
        println!("Clean after {} kills and {} s.", tally.get(Count::Kills), began.elapsed().as_secs());
    }
    println!("Seed {seed}\n{tally}");
    assert_eq!(tally.lacks(kills), [""; 0], "too little happened for the soak to mean anything");
}

#[test]
fn killed_at_random_over_mixed_work_nothing_is_lost_repeated_or_left_over() {
    soak(12, 1);
}

#[test]
#[ignore = "takes minutes; scripts/soak runs it"]
fn at_length() {
    let number = |name| std::env::var(name).ok().and_then(|it| it.parse().ok()).expect("scripts/soak sets this number");
    soak(number("SOAK_KILLS"), number("SOAK_SEED"));
}
