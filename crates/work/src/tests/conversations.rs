use super::prelude::*;

fn inbox(job: &Job) -> Vec<(Speaker, &str)> {
    job.action(1).inbox.iter().map(|letter| (letter.from, letter.text.as_str())).collect()
}

#[test]
fn a_question_of_the_coordinator_waits_until_the_user_answers() {
    let mut job = Job::new();
    job.decide(ask_human());
    assert_eq!((job.status(), job.need().text.as_str()), (Status::Waiting, "Which way?"));
    job.user(reply(None, "Left."));
    assert_eq!((job.status(), job.wakes()), (Status::Ready, vec![Wake::Message(2)]));
    let said: Vec<_> = job.messages.iter().map(|message| (message.number, message.from)).collect();
    assert_eq!(said, [(1, Speaker::Coordinator), (2, Speaker::User)]);
}

#[test]
fn a_waiting_action_goes_on_with_the_answer_and_without_the_coordinator() {
    let mut job = Job::new().planned(&[WRITE]);
    job.run(1, waiting());
    assert_eq!((job.cause(), job.need().text.as_str()), (Some(Cause::Question { action: Some(1) }), "Which colour?"));
    job.user(reply(Some(1), "Blue."));
    assert_eq!((job.item.duties(), inbox(&job)), (vec![job.duty(1)], vec![(Speaker::User, "Blue.")]));
}

#[test]
fn an_answer_by_number_stays_as_typed_and_models_get_the_words_too() {
    let mut job = Job::new().planned(&[WRITE]);
    let question = "Which colour?\n\n1. Red\n2. Blue".into();
    job.run(1, crate::Outcome::Waiting { summary: "Unsure.".into(), question });
    job.user(reply(Some(1), "2"));
    assert_eq!(inbox(&job), [(Speaker::User, "2"), (Speaker::Agent, "[Option 2 was: Blue]")]);
    assert_eq!(job.messages.last().unwrap().text, "2");
    job.user(reply(Some(1), "1"));
    let shown = crate::question::glossed(job.messages.clone());
    let latest = Vec::from_iter(shown.iter().rev().take(2).map(|message| message.text.as_str()));
    assert_eq!(latest, ["1", "2 [Option 2 was: Blue]"]);
}

#[test]
fn a_running_action_must_hear_every_message_before_it_ends() {
    let (mut job, duty) = Job::new().running();
    job.user(reply(Some(1), "Use tabs."));
    assert_eq!(job.effects, []);
    job.user(reply(Some(1), "No, spaces."));
    job.must(Command::Hear { duty, letters: 1 });
    assert_eq!(inbox(&job), [(Speaker::User, "No, spaces.")]);
    assert_eq!(job.apply(Command::Submit { duty, outcome: completed(&[]) }), Err(Refusal::Unheard));
    job.must(Command::Hear { duty, letters: 1 });
    job.submit(duty, completed(&[]));
}

#[test]
fn a_message_to_the_coordinator_holds_back_what_has_not_begun() {
    let mut job = Job::new().planned(&[READ, READ]);
    job.begin(1);
    job.user(reply(None, "Is the second one needed?"));
    assert_eq!(job.item.duties(), [job.turn(), job.duty(1)]);
    job.decide(answer());
    assert_eq!(job.executing(), [1, 2]);
}

#[test]
fn a_message_that_cannot_be_delivered_is_refused_by_name() {
    let mut job = Job::new().planned(&[WRITE]);
    job.user(close(1));
    let ended = Refusal::ActionEnded { number: 1, status: ActionStatus::Closed };
    assert_eq!(job.try_user(reply(Some(1), "Hello")), Err(ended));
    assert_eq!(job.try_user(reply(Some(2), "Hello")), Err(Refusal::NoSuchAction { number: 2, count: 1 }));
    assert_eq!(job.try_user(reply(None, " ")), Err(Refusal::Empty { what: "message" }));
}

#[test]
fn a_file_may_be_sent_without_words_and_counts_once() {
    let mut job = Job::with(|new| new.template.attachments = vec![attachment("a.txt", 1)]).planned(&[WRITE]);
    let attachments = vec![attachment("a.txt", 1), attachment("b.txt", 1)];
    job.user(Change::Reply {
        text: String::new(),
        action: Some(1),
        generation: None,
        attachments: attachments.clone(),
    });
    assert_eq!(job.item.contract.attachments, attachments);
    assert_eq!(job.action(1).inbox[0].attachments, attachments);
    assert_eq!(job.messages.last().unwrap().attachments, attachments);
}

#[test]
fn writing_to_a_stopped_item_lets_it_go_on() {
    let (mut job, _) = Job::new().running();
    job.user(Change::Stop);
    job.user(reply(Some(1), "Try the other file."));
    assert_eq!((job.status(), job.executing()), (Status::Ready, vec![1]));
}

#[test]
fn reopening_a_failed_action_answers_the_question_about_it() {
    for change in [reply(Some(1), "I installed it. Go on."), retry(1)] {
        let mut job = Job::new().planned(&[WRITE, WRITE]);
        job.run(1, failed());
        job.decide(ask_human());
        job.user(change);
        assert_eq!(job.status(), Status::Ready);
        job.run(1, completed(&[]));
        assert_eq!(job.executing(), [2]);
    }
}

#[test]
fn the_coordinator_can_instruct_or_close_a_running_action() {
    let (mut job, duty) = Job::new().running();
    job.user(reply(None, "Tell it to use tabs."));
    job.decide(guide(1, Some("Use tabs.")));
    assert_eq!((inbox(&job), job.item.duties()), (vec![(Speaker::Coordinator, "Use tabs.")], vec![duty]));
    job.user(reply(None, "Drop it."));
    job.decide(guide(1, None));
    assert_eq!((job.actions(), job.runs(1)), (vec![ActionStatus::Closed], vec![RunStatus::Cancelled]));
    assert!(job.effects.contains(&Effect::Abort(duty)));
}

#[test]
fn a_full_inbox_takes_no_more_but_does_not_bar_a_retry() {
    let (mut job, duty) = Job::new().running();
    (0..50).for_each(|_| job.user(reply(Some(1), "Hello?")));
    assert!(matches!(job.try_user(reply(Some(1), "Hello?")), Err(Refusal::TooMany { limit: 50, .. })));
    job.must(Command::RunFailed { duty, reason: "No outcome.".into() });
    job.user(retry(1));
    assert_eq!(job.executing(), [1]);
}
