//! Providers that refuse, break off or cut prompts short.

use llm::{Error, ErrorKind};

use super::*;
use crate::{Charge, backoff};

fn overloaded() -> Answer {
    Answer::refuse(529, "overloaded_error", "busy").with_header("retry-after-ms", "1")
}

fn limited_for_a_day() -> Answer {
    Answer::refuse(429, "rate_limit_error", "slow down").with_header("retry-after", "86400")
}

async fn failure(rig: &Rig) -> Error {
    match rig.run().await {
        Ending::ModelFailed(error) => error,
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn a_stream_that_breaks_or_falls_silent_is_asked_again_without_its_part() {
    let part = || Answer::text("Two deltas").and_call("Shell", json!({"command": "never"}));
    let case = async |protocol, broken: Answer| {
        let mut rig = Rig { protocol, ..Rig::saying([broken, submit()]) };
        rig.options.idle_timeout = Duration::from_secs(2);
        assert_eq!(rig.run().await, Ending::Concluded);
        assert_eq!(rig.requests()[0].body, rig.requests()[1].body);
        assert_eq!((rig.shelf.charges()[0], rig.world.times("never")), (Charge::Lost, 0));
    };
    let cases =
        PROTOCOLS.into_iter().flat_map(|protocol| [case(protocol, part().cut()), case(protocol, part().silent())]);
    futures_util::future::join_all(cases).await;
}

#[tokio::test]
async fn an_overloaded_provider_is_tried_five_times_for_each_reply() {
    let inside_a_200 = Answer::events(&[json!({"type": "error", "error": {"type": "overloaded_error"}})]);
    let rig = Rig::saying([inside_a_200, shell("between"), overloaded()]);
    assert_eq!(failure(&rig).await.kind, ErrorKind::Server);
    assert_eq!(rig.shelf.charges()[2..], [Charge::Refused; 5]);
    assert_eq!(rig.shelf.kept().waits[1..], [Duration::from_millis(1); 4]);
}

#[tokio::test]
async fn a_retry_repeats_no_reminder_and_takes_a_new_message_along() {
    let rig = Rig::saying([Answer::text("Hm."), overloaded(), overloaded(), overloaded(), submit()]);
    rig.shelf.kept().inbox = Some((4, said(Voice::User, "Meanwhile")));
    assert_eq!(rig.run().await, Ending::Concluded);
    let last = rig.requests()[4].text();
    assert_eq!((last.matches(REMINDER).count(), last.contains("Meanwhile")), (1, true));
}

#[tokio::test]
async fn a_long_wait_is_left_to_the_caller() {
    let rig = Rig::saying([limited_for_a_day()]);
    assert_eq!((failure(&rig).await.retry_after, rig.requests().len()), (Some(Duration::from_secs(86_400)), 1));
}

#[tokio::test]
async fn what_only_a_person_can_mend_ends_the_turn_at_once_and_takes_no_fallback() {
    for (status, code, kind) in [
        (401, "authentication_error", ErrorKind::Key),
        (429, "insufficient_quota", ErrorKind::Billing),
        (404, "not_found_error", ErrorKind::NotFound),
        (400, "invalid_request_error", ErrorKind::Invalid),
        (400, "context_length_exceeded", ErrorKind::Overflow),
    ] {
        let fallback = Some(ModelServer::start(|_| submit()));
        let rig = Rig { fallback, ..Rig::saying([Answer::refuse(status, code, "no")]) };
        assert_eq!((failure(&rig).await.kind, rig.shelf.charges()), (kind, vec![Charge::Refused]));
    }
}

#[tokio::test]
async fn a_dead_endpoint_is_tried_three_times_and_costs_nothing() {
    // A port that is held and not listened on refuses connections, and no other test can take it.
    let held = tokio::net::TcpSocket::new_v4().unwrap();
    held.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let rig = Rig { url: format!("http://{}", held.local_addr().unwrap()), ..Rig::saying([submit()]) };
    assert_eq!((failure(&rig).await.kind, rig.shelf.charges()), (ErrorKind::Unreachable, vec![Charge::Unsent; 3]));
}

#[test]
fn the_waits_for_each_fault_are_bounded() {
    use ErrorKind::{Broken, Idle, RateLimit, Server, Unreachable};
    for (kind, most) in [(Unreachable, 1.5), (Idle, 0.5), (Server, 7.5), (Broken, 7.5), (RateLimit, 30.0)] {
        let waits = (0..).map_while(|retries| backoff::wait(&Error::new(kind, ""), retries));
        let total = waits.sum::<Duration>().as_secs_f64();
        assert!((most * 0.74..=most).contains(&total), "{kind:?}: {total}");
    }
}

#[tokio::test]
async fn the_fallback_takes_over_with_a_warning_and_without_the_others_thinking() {
    let fallback = Some(ModelServer::start(in_turn([shell("on"), submit()])));
    let rig = Rig { fallback, ..Rig::saying([thoughtful_read("t", "a"), limited_for_a_day()]) };
    assert_eq!(rig.run().await, Ending::Concluded);
    assert!(rig.requests()[1].text().contains("SIGNED"));
    assert!(!rig.fallback.as_ref().unwrap().requests()[0].text().contains("SIGNED"));
    let kept = rig.shelf.kept();
    let payers: Vec<_> = kept.charges.iter().map(|(model, _)| model).collect();
    assert_eq!(payers, ["acme/one", "acme/one", "acme/two", "acme/two"]);
    assert!(matches!(&kept.warnings[..], [only] if only.contains("slow down") && only.contains("acme/two")));
}

#[tokio::test]
async fn if_the_fallback_fails_too_the_first_error_stands() {
    let fallback = Some(ModelServer::start(|_| Answer::refuse(401, "authentication_error", "bad key")));
    let rig = Rig { fallback, ..Rig::saying([limited_for_a_day()]) };
    assert_eq!(failure(&rig).await.kind, ErrorKind::RateLimit);
    assert!(rig.shelf.kept().warnings[1].contains("bad key"));
}

#[tokio::test]
async fn a_refusal_of_signed_thinking_is_answered_once_by_leaving_it_out() {
    let invalid = Answer::refuse(400, "invalid_request_error", "the signature is bound to another prefix");
    let rig = Rig::saying([thoughtful_read("t", "a"), invalid]);
    assert_eq!(failure(&rig).await.kind, ErrorKind::Invalid);
    let signed: Vec<_> = rig.requests().iter().map(|request| request.text().contains("SIGNED")).collect();
    assert_eq!(signed, [false, true, false]);
}

#[tokio::test]
async fn a_prompt_that_the_server_cut_is_warned_of_once() {
    let warnings = async |answer: fn(Answer) -> Answer| {
        let rig = Rig::saying([shell("a"), shell("b"), submit()].map(answer));
        rig.shelf.add(&said(Voice::User, &"ten thousand tokens ".repeat(2000)));
        rig.run().await;
        rig.shelf.add(&said(Voice::User, "Again"));
        rig.run().await;
        rig.shelf.kept().warnings.clone()
    };
    let cut = warnings(|answer| answer.with_prompt_tokens(4096)).await;
    assert!(matches!(&cut[..], [only] if only.contains("4096") && only.contains("Raise")), "{cut:?}");
    assert_eq!(warnings(|answer| answer).await, [""; 0]);
}
