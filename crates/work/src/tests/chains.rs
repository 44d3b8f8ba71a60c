use super::prelude::*;

fn held() -> Job {
    Job::with(|new| new.link = after("earlier"))
}

fn release(done: bool) -> Command {
    Command::Release { done, result: "It adds now.".into() }
}

#[test]
fn a_held_item_starts_with_the_result_of_the_one_before() {
    let mut job = held();
    job.user(reply(None, "One more thing."));
    assert_eq!((job.status(), job.item.held_for(), job.item.is_busy()), (Status::Scheduled, Some("earlier"), false));
    job.must(release(true));
    assert_eq!(job.effects, [Effect::Start(job.turn())]);
    assert_eq!(job.item.link.as_ref().unwrap().result.as_deref(), Some("It adds now."));
    assert_eq!(job.apply(release(false)), Err(Refusal::Late));
}

#[test]
fn if_the_one_before_is_cancelled_a_person_decides() {
    let mut job = held();
    job.must(release(false));
    assert_eq!((job.cause(), job.need().ways), (Some(Cause::Fault { kind: FaultKind::Chain }), vec![Way::Resume]));
    assert!(job.need().text.contains("earlier"));
    job.user(Change::Resume);
    assert_eq!(job.item.duties(), [job.turn()]);
}

#[test]
fn neither_starting_nor_resuming_skips_the_wait() {
    let mut draft = Job::with(|new| (new.link, new.draft) = (after("earlier"), true));
    assert_eq!(draft.apply(release(true)), Err(Refusal::Late));
    draft.user(Change::Start);
    let mut stopped = held();
    stopped.user(Change::Stop);
    assert_eq!(stopped.apply(release(true)), Err(Refusal::Late));
    stopped.user(Change::Resume);
    assert_eq!([draft.status(), stopped.status()], [Status::Scheduled; 2]);
}

#[test]
fn a_follow_up_starts_at_once() {
    let link = Link { item: "earlier".into(), kind: LinkKind::FollowUp, result: Some("It adds now.".into()) };
    assert_eq!(Job::with(|new| new.link = Some(link)).status(), Status::Ready);
}

#[test]
fn a_chain_waits_out_a_network_that_is_lost_between_two_items() {
    let mut job = held();
    job.must(release(true));
    job.fault(job.turn(), FaultKind::Network, None);
    assert_eq!((job.cause(), job.parked_for()), (None, Some(30)));
}
