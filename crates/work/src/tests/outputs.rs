use super::prelude::*;
use crate::evidence::{DeliveryGap, Source, delivery_gaps};
use crate::outputs::{files, has_more, sources, unchanged};

/// The Action changes some files, and ends in this way.
fn write(job: &mut Job, action: u32, changed: &[&str], outcome: Outcome) {
    let duty = job.begin(action);
    job.must(Command::Record(Fact::Opened { action, from: format!("before {action}") }));
    job.must(Command::Record(Fact::Closed { action, to: format!("after {action}"), paths: paths(changed) }));
    job.submit(duty, outcome);
}

fn citing(cited: &[&str]) -> Outcome {
    Outcome::Completed(Completion { files: cited.iter().map(|path| file(path, "a")).collect(), ..claim(&[]) })
}

fn listed(job: &Job) -> Vec<(&str, u32)> {
    files(&job.item).into_iter().collect()
}

#[test]
fn outputs_are_what_was_changed_and_is_still_there_whether_cited_or_not() {
    let mut job = Job::new().planned(&[WRITE, WRITE, READ]);
    write(&mut job, 1, &["calc.py", "deleted.md", "uncited.md"], citing(&["calc.py", "ignored.pdf", "read.md"]));
    write(&mut job, 2, &["calc.py"], citing(&[]));
    job.run(3, citing(&["reviewed.md"]));
    let cited = [file("calc.py", "a"), file("read.md", "a")];
    assert_eq!((unchanged(job.action(1), &cited), unchanged(job.action(3), &cited).len()), (vec!["read.md".into()], 0));
    job.must(Command::Record(Fact::Untouched(vec!["read.md".into()])));
    job.must(Command::Record(Fact::Vanished(vec!["deleted.md".into()])));
    assert_eq!(listed(&job), [("calc.py", 2), ("ignored.pdf", 1), ("uncited.md", 1)]);
    assert!(!has_more(&job.item));
    let older = crate::Item { tracks_deletions: false, vanished: Vec::new(), ..job.item.clone() };
    assert_eq!(Vec::from_iter(files(&older).into_keys()), ["calc.py", "ignored.pdf", "read.md"]);

    job.must(Command::Record(Fact::Undone { action: Some(1), redo: false, left: paths(&[]) }));
    assert_eq!(listed(&job), [("calc.py", 2)]);
}

#[test]
fn of_more_changes_than_are_named_the_cited_ones_are_listed_too() {
    let names: Vec<_> = (10..50).map(|number| format!("{number}.md")).collect();
    let mut job = Job::new().planned(&[WRITE]);
    write(&mut job, 1, &Vec::from_iter(names.iter().map(String::as_str)), citing(&["49.md"]));
    assert_eq!((listed(&job).len(), listed(&job).last(), has_more(&job.item)), (31, Some(&("49.md", 1)), true));
}

#[test]
fn what_a_failed_action_left_is_an_output_once_the_item_is_done_with_it() {
    let mut job = Job::checked(&[]).planned(&[WRITE]);
    write(&mut job, 1, &["half.py"], failed());
    job.decide(plan(&[WRITE]));
    job.user(close(1));
    write(&mut job, 2, &["calc.py"], completed(&[ran(1, CHECK, 0)]));
    assert_eq!(listed(&job), [("calc.py", 2)]);
    job.decide(complete());
    assert_eq!(listed(&job), [("calc.py", 2), ("half.py", 1)]);
}

#[test]
fn the_sources_of_a_delivery_follow_its_target() {
    let mut job = Job::new().planned(&[WRITE, READ, READ]);
    write(&mut job, 1, &["calc.py"], citing(&[]));
    job.run(2, Outcome::Completed(Completion { response: Some("It adds.".into()), ..claim(&[]) }));
    job.run(3, citing(&["calc.py"]));
    let [wrote, answered] = [1, 2].map(|action| Source { action, run: 1 });
    for (target, expected) in [
        (Target::WorkspaceFiles, vec![wrote]),
        (Target::Response, vec![answered]),
        (Target::Ask, vec![wrote, answered]),
    ] {
        job.user(Change::Deliver(target));
        assert_eq!(sources(&job.item), expected);
    }
}

#[test]
fn what_holds_the_delivery_up_is_said_once_nothing_is_left_to_run() {
    let mut job = Job::new().planned(&[APART, APART]);
    job.must(isolated(1, &[]));
    job.run(1, completed(&[]));
    assert!(delivery_gaps(&job.item).is_empty());
    job.run(2, completed(&[]));
    assert_eq!(delivery_gaps(&job.item), [DeliveryGap::Unmerged { action: 1 }]);
    job.user(Change::DropSource { source: 1 });
    assert_eq!(delivery_gaps(&job.item), [DeliveryGap::OnlyInWorktrees]);
    job.user(Change::Deliver(Target::Response));
    assert_eq!(delivery_gaps(&job.item), [DeliveryGap::NoResponse]);
    job.user(Change::Cancel);
    assert!(delivery_gaps(&job.item).is_empty());
}
