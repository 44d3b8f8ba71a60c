//! What must hold once a round's work is over.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use super::Round;
use super::job::{EDITED, Job, Kind, Step};
use super::model::was_not_run;
use super::person::{ATTEMPTS, Record};
use super::tally::Count;
use super::wire::{PATIENCE, Wire};
use super::witness::processes_that_name;
use crate::support::*;

pub fn work(round: &Round, wire: &mut Wire, records: &[Record]) {
    let tags = round.witness.tags();
    let mut seen = BTreeSet::new();
    assert_eq!(Vec::from_iter(tags.iter().filter(|tag| !seen.insert(*tag))), [""; 0], "these commands ran twice");
    round.tally.add(Count::Commands, tags.len() as u64);
    for record in records {
        if record.job.kind() == Kind::Session {
            let posts = json!({"type": "session", "session": record.id, "op": {"type": "posts"}});
            let bodies = Vec::from_iter(list(&wire.read(posts)).iter().map(|post| post["body"].clone()));
            messages(record, bodies.iter().filter(|body| body["type"] == "user"));
        } else {
            item(wire, record, &tags);
        }
    }
    files(round, records);
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn messages<'a>(record: &Record, stored: impl Iterator<Item = &'a Value>) {
    let stored = Vec::from_iter(stored.map(|message| message["text"].as_str().unwrap()));
    let sent = Vec::from_iter(record.messages.iter().map(|message| message.text.as_str()));
    assert_eq!(stored, sent, "the messages of {:?}, against those that were acknowledged", record.job);
}

fn item(wire: &mut Wire, record: &Record, tags: &[String]) {
    let (job, item) = (record.job, wire.read(json!({"type": "show", "item": record.id})));
    let criterion = &item["criteria"][0];
    let found = json!([item["goal"], item["status"], item["busy"], item["budget"]["reserved"], criterion["basis"]]);
    assert_eq!(found, json!([job.goal(), "done", false, 0, "proven"]), "{item:#}");
    assert_eq!(each(&item["actions"], "status"), vec!["completed"; job.parts().len()], "{item:#}");
    assert_eq!(item["budget"]["limits"]["attempts"], ATTEMPTS + record.added_attempts, "each extension counts once");
    let said = wire.read(json!({"type": "messages", "item": record.id, "limit": 500}));
    messages(record, list(&said).iter().filter(|message| message["from"] == "user"));
    if let Some(schedule) = &record.schedule {
        let schedule = wire.read(json!({"type": "schedule", "schedule": schedule}));
        let found = json!([schedule["status"], schedule["occurrences"], schedule["latest"]]);
        assert_eq!(found, json!(["cancelled", 1, record.id]), "{schedule:#}");
    }
    for (action, (part, steps)) in (1..).zip(job.parts()) {
        let journal = wire.read(json!({"type": "steps", "item": record.id, "action": action, "limit": 500}));
        let journal = Vec::from_iter(list(&journal).iter().map(|step| &step["body"]));
        letters(record, action, &journal);
        for (place, step) in steps.iter().enumerate() {
            if [Step::Command, Step::Endless, Step::Background].contains(step) {
                command(record, &job.tag(part, place), *step, &journal, tags);
            }
        }
    }
}

fn letters(record: &Record, action: u64, journal: &[&Value]) {
    for message in &record.messages {
        let is_it =
            |step: &&&Value| step["type"] == "message" && step["text"].as_str().unwrap().contains(&message.text);
        let (heard, least) = (journal.iter().filter(is_it).count(), (message.awaited_by == Some(action)).into());
        let Job(job) = record.job;
        assert!((least..=1).contains(&heard), "job {job}, Action {action} heard {:?} {heard} times", message.text);
    }
}

fn command(record: &Record, tag: &str, step: Step, journal: &[&Value], tags: &[String]) {
    let calls = journal.iter().filter_map(|step| step["calls"].as_array()).flatten();
    let result_of = |call: &Value| journal.iter().find(|step| step["type"] == "result" && step["callId"] == call["id"]);
    let results = calls.filter(|call| call["arguments"].as_str().unwrap().contains(tag)).map(|call| {
        result_of(call).unwrap_or_else(|| panic!("{tag} has no result: {journal:#?}"))["text"].as_str().unwrap()
    });
    let results = Vec::from_iter(results.filter(|result| !was_not_run(result)));
    let [result] = results[..] else { panic!("{tag} has these results: {results:?}") };
    let was_asked = record.doubts.iter().filter(|command| command.contains(tag)).count();
    let was_cut_off = result.contains("A restart interrupted this call");
    assert_eq!(was_asked, usize::from(was_cut_off), "how often a person was asked about {tag}, which gave {result:?}");
    if was_cut_off || result.contains("effect unknown") {
        return;
    }
    assert!(!result.starts_with("Error"), "{tag} gave {result:?}");
    // A background command may be ended before its first word.
    assert!(step == Step::Background || tags.iter().any(|ran| ran == tag), "{tag} gave {result:?}, and never ran");
}

/// The user's folders hold each job's files, and nothing else is new or changed.
fn files(round: &Round, records: &[Record]) {
    for (place, repository) in round.repositories.iter().enumerate() {
        let jobs = records.iter().map(|record| record.job).filter(|job| job.repository() == place);
        let files = Vec::from_iter(jobs.flat_map(Job::files));
        let expected = BTreeSet::from_iter(files.iter().map(|file| format!("?? {file}")));
        let found = BTreeSet::from_iter(repository.git(&["status", "--porcelain"]).lines().map(String::from));
        assert_eq!(Vec::from_iter(found.symmetric_difference(&expected)), [""; 0], "files are missing or left over");
        files.iter().for_each(|file| assert_eq!(repository.read(file), EDITED, "{file}"));
    }
}

/// While the Agent still runs, since its stop would end processes too. It may be tidying up after the last item.
pub fn leftovers(round: &Round) {
    let (began, worktrees) = (Instant::now(), round.world.home.join("worktrees"));
    loop {
        let [one, other] = &round.repositories;
        let mut left = processes_that_name(&[round.witness.folder(), &round.world.home, one.path(), other.path()]);
        let entries = |folder: &Path| std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
        // Git knows a worktree by this file. A crash may leave the rest of a note, which Git passes over and prunes.
        let notes = [one, other].into_iter().flat_map(|repository| entries(&repository.path().join(".git/worktrees")));
        let known = notes.filter(|note| note.join("gitdir").exists());
        left.extend(known.chain(entries(&worktrees)).map(|path| path.display().to_string()));
        if left.is_empty() {
            return;
        }
        assert!(began.elapsed() < PATIENCE, "these processes and worktrees are left over: {left:#?}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

pub fn database(round: &Round) {
    let mut database = Database::of(round.world);
    assert_eq!(database.text("PRAGMA integrity_check").unwrap(), "ok");
    let mut count =
        |rows| database.text(&format!("SELECT count(*) || '' FROM {rows}")).unwrap().parse::<u64>().unwrap();
    assert_eq!(count("pragma_foreign_key_check"), 0, "rows refer to rows that are gone");
    for (table, acknowledged) in
        [("items", Count::Items), ("schedules", Count::Schedules), ("sessions", Count::Sessions)]
    {
        assert_eq!(count(table), round.tally.get(acknowledged), "the {table}, against those that were acknowledged");
    }
    assert_eq!(count("items WHERE busy") + count("sessions WHERE busy"), 0, "something is still busy");
}
