use work::session::{Post, PostBody, Reply, ReplyState};

use super::{ID, noon, offered, text};
use crate::elsewhere::CHOSEN_IN_TEST;
use crate::page::Page;
use crate::render::{session, ways};
use crate::terminal::Answer;

#[test]
fn what_follows_a_turn_names_the_chosen_agent_and_a_models_words_stay_as_they_are() {
    let state = ReplyState::Failed { reason: "Store one with `workcenter key set local`.".into(), settings: true };
    let reply = Reply { vp: "builder".into(), state, text: "I ran `workcenter list`.".into(), ..Reply::default() };
    let posts = [Post { number: 2, turn: 1, at: noon(), version: 3, body: PostBody::Reply(reply) }];

    CHOSEN_IN_TEST.set(Some("far"));
    let said = text(&session::transcript(&posts));
    let next = text(&ways::hints(&session::next_steps(ID, &posts)));
    let none = text(&Answer::listing(Page::default(), &(), "`workcenter chat` starts one.").note);
    CHOSEN_IN_TEST.set(None);

    assert_eq!(said, "builder  2\nI ran `workcenter list`.\nStore one with `workcenter --agent far key set local`.\n");
    assert_eq!(offered(&next), ["--agent far session resume ID builder"]);
    assert_eq!(none, "`workcenter --agent far chat` starts one.\n");
}
