use super::prelude::*;
use crate::schedule::{Occasion, Start};

fn timed() -> Job {
    Job::with(|new| new.start = Some(tomorrow()))
}

#[test]
fn an_item_waits_for_its_time_and_then_begins() {
    let mut job = timed();
    let duty = Duty::Await { at: tomorrow().at };
    job.user(Change::Reply { text: "Mind the signs.".into(), action: None, generation: None, attachments: Vec::new() });
    assert_eq!((job.status(), job.item.duties(), job.cause()), (Status::Scheduled, vec![duty], None));
    job.must(Command::Arrive { duty });
    assert_eq!(job.item.duties(), [job.turn()]);
    assert_eq!(job.apply(Command::Arrive { duty }), Err(Refusal::Late));
}

#[test]
fn a_paused_one_stays_in_progress_and_takes_a_new_time_once_overdue() {
    let mut job = timed();
    job.user(Change::Stop);
    assert_eq!((job.status(), job.item.duties(), job.cause()), (Status::Scheduled, vec![], Some(Cause::Paused)));
    let resume = Command::User { change: Change::Resume, control: None };
    assert_eq!(apply(&job.item, resume.clone(), tomorrow().at), Err(Refusal::Overdue));
    assert_eq!(apply(&job.item, resume, noon()).unwrap().item.duties().len(), 1);
    let later = Start { at: tomorrow().at + chrono::TimeDelta::days(1), ..tomorrow() };
    job.user(Change::Reschedule(later));
    assert_eq!(job.item.duties(), [Duty::Await { at: later.at }]);
    job.user(Change::Start);
    assert!(matches!(job.try_user(Change::Reschedule(later)), Err(Refusal::NotNow { .. })));
}

#[test]
fn an_item_has_one_way_to_start() {
    for new in [NewItem { draft: true, ..new_item() }, NewItem { link: after("earlier"), ..new_item() }] {
        assert_eq!(create(NewItem { start: Some(tomorrow()), ..new }, noon()), Err(Refusal::TwoStarts));
    }
}

#[test]
fn a_schedules_item_waits_for_a_network_that_is_not_up_yet_but_not_for_good() {
    let occasion = Occasion { schedule: "s".into(), due: noon(), rehearsal: false };
    let mut job = Job::with(|new| new.occasion = Some(occasion));
    for _ in 0..6 {
        job.fault(job.turn(), FaultKind::Network, None);
        job.unpark();
    }
    job.fault(job.turn(), FaultKind::Network, None);
    assert_eq!(job.cause(), Some(Cause::Fault { kind: FaultKind::Network }));
}
