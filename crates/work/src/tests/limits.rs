use super::prelude::*;

#[test]
fn an_item_takes_its_thousandth_action_and_no_more() {
    let mut job = Job::new().planned(&[WRITE]);
    job.run(1, failed());
    let failed = job.action(1).clone();
    job.item.actions.extend((2..1_000).map(|number| Action { number, ..failed.clone() }));
    assert_eq!(job.try_decide(plan(&[READ; 2])), Err(Refusal::TooMany { what: "Actions in one item", limit: 1_000 }));
    job.decide(plan(&[READ]));
}

#[test]
fn a_message_is_taken_up_to_its_length() {
    let mut job = Job::new();
    job.user(reply(None, &"好".repeat(100_000)));
    let refusal = Refusal::TooLong { what: "message", limit: 100_000 };
    assert_eq!(job.try_user(reply(None, &"好".repeat(100_001))), Err(refusal));
}
