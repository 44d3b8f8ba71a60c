use super::prelude::*;

fn alert(job: &mut Job, command: Command) -> Option<(AlertKind, String)> {
    let next = apply(&job.item, command, noon()).unwrap();
    job.item = next.item;
    next.alert.map(|alert| (alert.kind, alert.text))
}

fn decide(job: &mut Job, decision: Decision) -> Option<(AlertKind, String)> {
    alert(job, Command::Decide { seen: Seen::of(&job.item), decision })
}

#[test]
fn a_need_is_told_once_and_stays_unread_until_the_user_looks() {
    let mut job = Job::new();
    let asked = decide(&mut job, Decision::AskHuman { message: "Which one?".into(), title: None });
    assert_eq!(asked, Some((AlertKind::NeedsPerson, "Which one?".into())));
    assert_eq!(alert(&mut job, Command::Recover { fruitless: Vec::new() }), None);
    assert_eq!((job.item.unread, job.item.needed_person), (Some(noon()), true));
    let read = apply(&job.item, Command::Read, tomorrow().at).unwrap().item;
    assert_eq!((read.unread, read.updated_at, read.control), (None, noon(), job.item.control));
    job.user(Change::Cancel);
    assert_eq!(job.item.unread, None);
}

#[test]
fn what_the_user_does_is_not_told_to_them() {
    let mut job = Job::new();
    assert_eq!(alert(&mut job, Command::User { change: Change::Stop, control: None }), None);
    assert_eq!(alert(&mut job, Command::Recover { fruitless: Vec::new() }), None);
    assert_eq!((job.item.unread, job.item.needed_person), (None, false));
}

#[test]
fn a_done_item_is_told_once_and_keeps_each_assumption_once() {
    let (mut job, duty) = Job::checked(&[]).running();
    let assumptions = ["Signs matter.", " Signs matter.\n", ""].map(String::from).into();
    job.submit(duty, Outcome::Completed(Completion { assumptions, ..claim(&[ran(1, CHECK, 0)]) }));
    assert_eq!(decide(&mut job, complete()).map(|(kind, _)| kind), Some(AlertKind::Done));
    assert_eq!(alert(&mut job, Command::Record(Fact::Seen("other".into()))), None);
    assert_eq!(job.item.assumptions, [Assumption { action: Some(1), text: "Signs matter.".into() }]);
    assert!(!job.item.needed_person);
}

#[test]
fn a_second_question_is_told_while_the_first_waits_and_not_again_when_it_comes_first() {
    let mut job = Job::new().planned(&[READ, READ]);
    let [first, second] = [1, 2].map(|action| job.begin(action));
    job.submit(first, waiting());
    let outcome = Outcome::Waiting { summary: "Unsure.".into(), question: "Which port?".into() };
    let told = alert(&mut job, Command::Submit { duty: second, outcome });
    assert_eq!(told, Some((AlertKind::NeedsPerson, "Which port?".into())));
    job.user(reply(None, "Tell the first one: blue."));
    assert_eq!(decide(&mut job, guide(1, Some("Blue."))), None);
    assert_eq!(job.cause(), Some(Cause::Question { action: Some(2) }));
}
