use super::prelude::*;
use crate::status::{Lane, lane};

fn refusal(change: impl FnOnce(&mut NewItem)) -> Refusal {
    let mut new = new_item();
    change(&mut new);
    create(new, noon()).unwrap_err()
}

#[test]
fn a_goal_is_planned_carried_out_and_done() {
    let mut job = Job::new();
    assert_eq!((job.status(), &job.effects[..]), (Status::Ready, &[Effect::Start(job.turn())][..]));
    let turn = job.turn();
    job.decide(plan(&[WRITE]));
    assert_eq!(job.effects, [Effect::Abort(turn), Effect::Start(job.duty(1))]);
    let duty = job.begin(1);
    assert_eq!(job.status(), Status::Running);
    job.submit(duty, completed(&[judged(1, true, &[])]));
    assert_eq!((job.status(), job.wakes()), (Status::Ready, vec![Wake::ActionsEnded]));
    job.decide(complete());
    assert_eq!((job.status(), job.item.is_busy()), (Status::Done, false));
    assert_eq!(job.messages.last().unwrap().topic, Topic::Completion);
}

#[test]
fn with_no_criteria_the_goal_is_the_criterion() {
    assert_eq!(Job::new().criteria(), [GOAL]);
    assert_eq!(Job::checked(&["It is tidy"]).criteria(), ["`make test` passes", "It is tidy"]);
}

#[test]
fn what_cannot_be_an_item_is_refused_by_name() {
    assert_eq!(refusal(|new| new.template.goal = " \n".into()), Refusal::Empty { what: "goal" });
    assert_eq!(
        refusal(|new| new.template.goal = "好".repeat(100_001)),
        Refusal::TooLong { what: "goal", limit: 100_000 }
    );
    assert_eq!(refusal(|new| new.template.criteria = vec![by_command(" ")]), Refusal::Empty { what: "check" });
    assert_eq!(refusal(|new| new.template.criteria = vec![in_words("")]), Refusal::Empty { what: "criterion" });
    assert_eq!(
        refusal(|new| new.template.criteria = vec![in_words("a"); 51]),
        Refusal::TooMany { what: "criteria", limit: 50 }
    );
    for weight in [-0.1, 1.1, f64::NAN] {
        assert_eq!(refusal(|new| new.template.terms.cache_read_weight = weight), Refusal::BadWeight);
    }
}

#[test]
fn windows_line_ends_do_not_count_against_the_length_of_a_goal() {
    let job = Job::with(|new| new.template.goal = "a\r\n".repeat(50_000));
    assert_eq!(job.item.contract.goal.len(), 99_999);
}

#[test]
fn attachments_are_limited_in_size_number_and_total() {
    let files = |count, bytes| (1..=count).map(|number| attachment(&format!("{number}.txt"), bytes)).collect();
    let most = Attachment::MAX_BYTES;
    assert_eq!(Job::with(|new| new.template.attachments = files(10, most / 2)).item.contract.attachments.len(), 10);
    let no_room = |name: &str| Refusal::NoRoomForAttachment { name: name.into() };
    assert_eq!(refusal(|new| new.template.attachments = files(11, 1)), no_room("11.txt"));
    assert_eq!(refusal(|new| new.template.attachments = files(6, most)), no_room("6.txt"));
    let too_large = Refusal::AttachmentTooLarge { name: "1.txt".into() };
    assert_eq!(refusal(|new| new.template.attachments = files(1, most + 1)), too_large);
}

#[test]
fn the_first_plan_names_an_item_that_the_user_did_not() {
    let titles = |given: Option<&str>, offered: [Option<&str>; 2]| {
        let mut job = Job::with(|new| new.template.title = given.map(String::from));
        for (number, title) in (1..).zip(offered) {
            let (title, actions) = (title.map(String::from), vec![brief(READ, &[])]);
            job.decide(Decision::CreateActions { message: "A plan.".into(), title, actions, assumptions: Vec::new() });
            job.run(number, completed(&[]));
        }
        job.item.title
    };
    assert_eq!(titles(None, [Some("First"), Some("Second")]), "First");
    assert_eq!(titles(Some("Mine"), [Some("First"), None]), "Mine");
    assert_eq!(titles(None, [Some(" "), None]), GOAL);
}

#[test]
fn a_question_or_a_reply_before_the_first_plan_names_the_item_once() {
    let mut job = Job::new();
    job.decide(ask_human());
    assert_eq!(job.item.title, GOAL);
    job.user(reply(None, "Either way."));
    job.decide(Decision::AskHuman { message: "Sure?".into(), title: Some("First".into()) });
    job.user(reply(None, "Yes."));
    job.decide(Decision::Reply { message: "Good.".into(), title: Some("Second".into()) });
    assert_eq!(job.item.title, "First");
}

#[test]
fn a_draft_does_nothing_until_it_is_started() {
    let mut job = Job::with(|new| new.draft = true);
    job.user(reply(None, "One more thing."));
    assert_eq!((job.status(), lane(job.status()), job.item.is_busy()), (Status::Draft, Lane::InProgress, false));
    assert_eq!(job.need().ways, [Way::Start]);
    job.user(Change::Start);
    assert_eq!(job.effects, [Effect::Start(job.turn())]);
}

#[test]
fn a_change_that_does_not_fit_the_status_says_so() {
    let words = |draft, change| Job::with(|new| new.draft = draft).try_user(change).unwrap_err().to_string();
    assert_eq!(words(false, Change::Start), "This item is ready, so it cannot be started.");
    assert_eq!(words(false, Change::Resume), "This item is ready, so it cannot be resumed.");
    assert_eq!(words(true, Change::Stop), "This item is draft, so it cannot be stopped.");
}

#[test]
fn a_stopped_item_goes_on_in_a_new_run_at_no_cost_in_attempts() {
    let (mut job, duty) = Job::new().running();
    job.user(Change::Stop);
    assert_eq!((job.status(), &job.effects[..]), (Status::NeedsAttention, &[Effect::Abort(duty)][..]));
    assert_eq!((job.cause(), job.need().ways), (Some(Cause::Stopped), vec![Way::Resume]));
    job.user(Change::Resume);
    job.begin(1);
    assert_eq!((job.runs(1), job.action(1).attempts), (vec![RunStatus::Interrupted, RunStatus::Running], 1));
}

#[test]
fn a_turn_that_was_stopped_is_taken_again() {
    let mut job = Job::new();
    job.occupy();
    job.user(Change::Stop);
    assert_eq!(job.item.duties(), []);
    job.user(Change::Resume);
    assert_eq!((job.item.duties(), job.item.budget.failures), (vec![job.turn()], 0));
}

#[test]
fn cancelling_ends_what_is_unfinished_and_keeps_what_is_finished() {
    let mut job = Job::new().planned(&[READ, READ, READ, WRITE]);
    job.run(1, completed(&[]));
    job.run(2, waiting());
    let duty = job.begin(3);
    job.user(Change::Cancel);
    use ActionStatus::{Cancelled, Completed};
    assert_eq!(job.actions(), [Completed, Cancelled, Cancelled, Cancelled]);
    assert_eq!((job.runs(2), job.runs(3)), (vec![RunStatus::Waiting], vec![RunStatus::Cancelled]));
    assert_eq!((job.cause(), &job.effects[..]), (None, &[Effect::Abort(duty)][..]));
}

#[test]
fn a_closed_item_takes_no_change() {
    let mut job = Job::new().planned(&[WRITE]);
    job.user(Change::Cancel);
    let extend = Change::Extend(limits(|more| more.requests = Some(1)));
    for change in [Change::Start, Change::Resume, Change::Cancel, reply(None, "Hello"), retry(1), extend] {
        assert_eq!(job.try_user(change), Err(Refusal::Closed(Status::Cancelled)));
    }
}

#[test]
fn a_turn_that_leaves_nothing_to_run_waits_for_the_user() {
    let mut job = Job::new();
    job.decide(answer());
    assert_eq!((job.status(), job.cause()), (Status::Waiting, Some(Cause::Idle)));
    assert_eq!((job.need().text.as_str(), job.need().ways), ("All is well.", vec![Way::Reply { action: None }]));
}

#[test]
fn a_plan_that_does_not_hold_together_is_refused_and_the_turn_goes_on() {
    let mut job = Job::new();
    let mut blank = brief(WRITE, &[]);
    blank.0.objective.clear();
    for (decision, refusal) in [
        (plan(&[]), Refusal::Empty { what: "list of Actions" }),
        (plan(&[READ; 13]), Refusal::TooMany { what: "Actions in one call", limit: 12 }),
        (create_actions(vec![blank]), Refusal::Empty { what: "objective" }),
        (create_actions(vec![brief(READ, &[1])]), Refusal::NoSuchAction { number: 1, count: 0 }),
    ] {
        assert_eq!(job.try_decide(decision), Err(refusal));
    }
    job.decide(plan(&[READ; 12]));
}
