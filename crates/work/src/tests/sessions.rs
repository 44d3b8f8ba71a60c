use super::sample::noon;
use crate::session::*;
use crate::{Access, Charge, Refusal, Terms};

fn roster() -> Vec<String> {
    ["Builder", "Code Reviewer", "Code", "审查员", "Ünal"].map(String::from).into()
}

struct Talk(Session);

impl Talk {
    fn new() -> Self {
        let (id, workspace, access, terms) = ("talk".into(), "/work".into(), Access::Workspace, Terms::STANDARD);
        let new = NewSession {
            id,
            title: None,
            workspace,
            roster: roster(),
            model: None,
            effort: None,
            access,
            project: None,
            terms,
        };
        Self(create(new, noon()).unwrap().session)
    }

    fn apply(&mut self, command: Command) -> Result<Advance, Refusal> {
        apply(&self.0, command, noon()).inspect(|next| self.0 = next.session.clone())
    }

    fn send(&mut self, text: &str) -> Vec<Effect> {
        let send = Change::Send { text: text.into(), to: None, quote: None, attachments: Vec::new() };
        self.apply(Command::User(send)).unwrap().effects
    }

    fn hear(&mut self, seat: u32) {
        self.apply(Command::Hear { seat, up_to: self.0.messages, unseen: Vec::new() }).unwrap();
    }

    fn end(&mut self, seat: u32, state: ReplyState) -> Advance {
        self.apply(Command::End { seat, state, text: String::new(), worked: false, full: false }).unwrap()
    }
}

#[test]
fn mentions_are_read_as_people_type_them() {
    for (text, to, unknown) in [
        ("Hello", &["Builder"][..], &[][..]),
        ("@code reviewer, then (@CODE). And @code again", &["Code Reviewer", "Code"], &[]),
        ("请＠审查员看看，@ünal也看看", &["审查员", "Ünal"], &[]),
        ("@Code's turn", &["Code"], &[]),
        ("@all", &["Builder", "Code Reviewer", "Code", "审查员", "Ünal"], &[]),
        ("me@Code.org, @types/node, @app.route, @cache(1), a @ b, @2x, `@Code` or `@x`", &["Builder"], &[]),
        ("```java\r\n@Override\r\n```\r\n> @Nobody said\r\n@Code", &["Code"], &[]),
        ("@Coder and @allen and @Coder", &["Builder"], &["Coder", "allen"]),
    ] {
        let found = address(text, &roster());
        assert_eq!(found.to, to, "{text}");
        assert_eq!(found.unknown, unknown, "{text}");
    }
}

#[test]
fn a_message_that_a_reply_did_not_hear_gets_a_reply_of_its_own() {
    let mut talk = Talk::new();
    assert_eq!(talk.send("One"), [Effect::Start(1)]);
    talk.hear(1);
    assert_eq!(talk.send("Two"), []);
    assert_eq!(talk.end(1, ReplyState::Done).effects, [Effect::Start(1)]);
    let failed = ReplyState::Failed { reason: "No model".into(), settings: true };
    assert_eq!(talk.end(1, failed).effects, [], "one that fails before it hears is not tried again and again");
    assert!(!talk.0.is_busy());
}

#[test]
fn a_stop_drops_what_was_waiting_and_a_later_message_is_still_answered() {
    let mut talk = Talk::new();
    talk.send("One");
    talk.send("Two");
    assert_eq!(talk.apply(Command::User(Change::Stop(None))).unwrap().effects, [Effect::Abort(1)]);
    let forward = Command::Forward { seat: 1, to: "Code".into(), text: "Go on".into() };
    assert_eq!(talk.apply(forward), Err(Refusal::Late));
    let ended = Talk(talk.0.clone()).end(1, ReplyState::Interrupted);
    assert_eq!((&ended.posts[0].reply().unwrap().state, ended.effects), (&ReplyState::Stopped, Vec::new()));
    talk.send("Three");
    assert_eq!(talk.end(1, ReplyState::Interrupted).effects, [Effect::Start(1)]);
}

#[test]
fn a_ring_of_vps_is_stopped_by_the_count_until_the_user_writes() {
    let mut talk = Talk::new();
    talk.send("Go");
    let hand_over = |talk: &mut Talk, from: usize| {
        let (seat, to) = (from as u32 % 5 + 1, roster()[(from + 1) % 5].clone());
        talk.hear(seat);
        talk.apply(Command::Forward { seat, to, text: "You".into() }).map(|_| drop(talk.end(seat, ReplyState::Done)))
    };
    (0..MAX_HANDOVERS).for_each(|from| hand_over(&mut talk, from).unwrap());
    assert_eq!(hand_over(&mut talk, MAX_HANDOVERS), Err(Objection::TooManyHandovers.into()));
    talk.send("@Code Reviewer go on");
    assert_eq!(hand_over(&mut talk, MAX_HANDOVERS), Ok(()));
}

#[test]
fn a_reply_has_a_limit_of_requests_and_one_that_a_crash_cut_off_counts_in_full() {
    let mut talk = Talk::new();
    talk.send("Go");
    let reserve = || Command::Reserve { seat: Some(1), tokens: 10, day: None };
    for _ in 1..MAX_REQUESTS {
        let reservation = talk.apply(reserve()).unwrap().reservation.unwrap();
        talk.apply(Command::Settle { reservation, charge: Charge::Refused }).unwrap();
    }
    talk.apply(reserve()).unwrap();
    talk.apply(Command::Recover).unwrap();
    assert_eq!((talk.0.budget.tokens(), talk.0.budget.reserved()), (10, 0));
    assert_eq!(talk.apply(reserve()), Err(Objection::TooManyRequests.into()));
}
