//! How a turn ends without a conclusion: patience, the output limit, refusals and aborts.

use super::*;
use crate::Charge;

#[tokio::test]
async fn words_alone_are_never_a_conclusion() {
    let rig = Rig::saying([Answer::text("You have hit your usage limit.")]);
    assert_eq!(rig.run().await, Ending::OutOfPatience { last: "You have hit your usage limit.".into() });
    let reminders: Vec<_> = rig.requests().iter().map(|request| request.text().matches(REMINDER).count()).collect();
    assert_eq!(reminders, [0, 1, 2]);
}

#[tokio::test]
async fn a_model_that_gets_on_is_reminded_afresh() {
    let talk = || [Answer::text("Next I will look."), Answer::text("")];
    let rig = Rig::saying(talk().into_iter().chain([shell("look")]).chain(talk()).chain([submit()]));
    assert_eq!(rig.run().await, Ending::Concluded);
}

#[tokio::test]
async fn corrections_count_refused_calls_and_words_but_not_accepted_calls() {
    let answers = [false_claim(), shell("accepted"), Answer::text("Hm."), false_claim(), submit()];
    let rig = Rig { patience: Patience::Corrections(2), ..Rig::saying(answers) };
    assert_eq!(rig.run().await, Ending::OutOfPatience { last: "Error: The check fails.".into() });
    assert_eq!(rig.requests().len(), 4);
    assert_eq!(rig.run().await, Ending::Concluded);
}

#[tokio::test]
async fn a_reply_at_the_output_limit_is_continued_three_times() {
    let cut = || Answer::text("and so").at_output_limit();
    let rig = Rig::saying([cut(), cut(), cut(), submit()]);
    assert_eq!(rig.run().await, Ending::Concluded);
    assert_eq!(rig.requests()[3].text().matches("Go on from where it stopped").count(), 3);

    for endless in [cut(), Answer::raw_call("Write", r#"{"path": "a"#).at_output_limit()] {
        let rig = Rig::saying([endless]);
        assert!(matches!(rig.run().await, Ending::AtOutputLimit { .. }));
        assert_eq!(rig.requests().len(), 4);
    }
}

#[tokio::test]
async fn the_last_words_are_whole_however_many_pieces_they_came_in() {
    let cut = |text| Answer::text(text).at_output_limit();
    let answers = [cut("Ear"), Answer::text("lier."), cut("It sa"), cut("ys he"), Answer::text("lo.")];
    let rig = Rig { patience: Patience::Reminders(1), ..Rig::saying(answers) };
    assert_eq!(rig.run().await, Ending::OutOfPatience { last: "It says helo.".into() });
}

#[tokio::test]
async fn a_declined_reply_runs_nothing_and_a_later_turn_asks_again() {
    let call = json!({"index": 0, "id": "a", "function": {"name": "Shell", "arguments": r#"{"command":"x"}"#}});
    let choice = json!({"delta": {"content": "No.", "tool_calls": [call]}, "finish_reason": "content_filter"});
    let declined = Answer::events(&[json!({"choices": [choice]})]);
    let rig = Rig { protocol: Protocol::OpenaiChat, ..Rig::saying([declined, submit()]) };
    assert_eq!(rig.run().await, Ending::Declined { last: "No.".into() });
    assert_eq!(rig.shelf.charges(), [Charge::Unreported]);
    assert_eq!(rig.run().await, Ending::Concluded);
    assert_eq!(rig.world.done(), ["submit"]);
}

#[tokio::test]
async fn an_abort_drops_the_request_in_flight_and_keeps_none_of_it() {
    let rig = Rig::saying([Answer::text("Half a thought").silent(), submit()]);
    let stop = async {
        until(|| !rig.shelf.kept().streamed.is_empty()).await;
        rig.world.stop();
    };
    assert_eq!(tokio::join!(rig.run(), stop).0, Ending::Aborted);
    assert_eq!((rig.shelf.charges(), rig.shelf.kinds().len()), (vec![Charge::Lost], 1));
    rig.run().await;
    assert_eq!(rig.requests()[0].body, rig.requests()[1].body);
}

#[tokio::test]
async fn an_abort_lets_the_running_tool_clean_up_and_answers_the_rest() {
    let rig = Rig::saying([shell("sleep").and_call("Shell", json!({"command": "next"})), submit()]);
    let stop = async {
        until(|| rig.world.times("sleep") == 1).await;
        rig.world.stop();
    };
    assert_eq!(tokio::join!(rig.run(), stop).0, Ending::Aborted);
    let results = rig.results();
    assert!(results[0].contains("stopped, effect unknown") && results[1].contains("Not run"), "{results:?}");
    assert_eq!(rig.run().await, Ending::Concluded);
    assert_eq!(rig.world.done(), ["sleep", "cleaned up", "submit"]);
}

#[tokio::test]
async fn an_abort_cuts_a_wait_short() {
    let rig = Rig::saying([Answer::refuse(429, "rate_limit_error", "slow").with_header("retry-after", "60")]);
    let stop = async {
        until(|| !rig.shelf.kept().waits.is_empty()).await;
        rig.world.stop();
    };
    assert_eq!(tokio::join!(rig.run(), stop).0, Ending::Aborted);
    assert_eq!((rig.requests().len(), rig.shelf.kept().waits.clone()), (1, vec![Duration::from_secs(60)]));
}

#[tokio::test]
async fn a_request_that_cannot_be_reserved_is_never_sent() {
    let rig = Rig::saying([submit()]);
    rig.shelf.kept().budget = Some(0);
    assert_eq!((rig.try_run().await, rig.server.connections()), (Err(Crash), 0));
}
