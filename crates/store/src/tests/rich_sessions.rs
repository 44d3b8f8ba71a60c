//! A Session with every kind of message, for the dump of a format.

use work::assignment::Effort;
use work::session::*;
use work::{Access, Attachment, Charge, NewCriterion, NewItem, Proposal, Target, Terms, Usage};

use super::fixture::*;
use crate::{Journal, NewEntry, Owner, SessionCommit};

async fn step(db: &Db, before: Option<&Session>, next: Advance, request_id: Option<&str>) -> Session {
    let commit = SessionCommit { before, next: &next, request_id, journal: &[], day: today() };
    db.store.commit_session(commit).await.unwrap();
    next.session
}

pub async fn fill(db: &Db) {
    db.store.put_project(&Project::new("zoo".into(), "动物园", "Mind the animals.").unwrap()).await.unwrap();
    let new = NewSession {
        id: "talk".into(),
        title: None,
        workspace: WORKSPACE.into(),
        roster: vec!["Builder".into(), "Critic".into()],
        model: Some("fast".into()),
        effort: Some(Effort::High),
        access: Access::Full,
        project: Some("zoo".into()),
        terms: Terms::STANDARD,
    };
    let mut session = step(db, None, create(new, noon()).unwrap(), Some("request-3")).await;

    let notes = Attachment { id: "5e1a".into(), name: "笔记.txt".into(), media_type: "text/plain".into(), bytes: 12 };
    let send = |text: &str, quote| {
        Command::User(Change::Send { text: text.into(), to: None, quote, attachments: vec![notes.clone()] })
    };
    let end = |seat, state, full| Command::End { seat, state, text: "A numbat.".into(), worked: true, full };
    let charge =
        Charge::Reported { usage: Usage { input: 9, cache_read: 40, cache_write: 5, output: 7 }, cost: Some(0.5) };
    let worktree = Some(SessionWorktree { folder: "/trees/talk".into(), base: "ba5e".into(), entered: true });
    for command in [
        send("@all 这是什么", None),
        Command::Begin { seat: 1, model: "local/small".into(), effort: Some(Effort::High), renew: false },
        Command::Reserve { seat: Some(1), tokens: 100, day: None },
        Command::Settle { reservation: 4, charge },
        Command::Warn { seat: 1, warnings: vec!["No sandbox.".into()] },
        end(1, ReplyState::Asking { question: "Which?".into(), options: vec!["This".into()] }, true),
        Command::Recapped(Some(Recap { up_to: 1, text: "They asked.".into() })),
        end(2, ReplyState::Failed { reason: "No key.".into(), settings: true }, false),
        send("That", Some(Quote { message: 2, text: "numbat".into() })),
        Command::Continue { seat: 1, text: "Well.".into(), worked: false },
        Command::Forward { seat: 1, to: "Critic".into(), text: "Look.".into() },
        Command::Hear { seat: 1, up_to: 8, unseen: vec![8] },
        Command::Worktree { worktree, note: "Moved.".into() },
        Command::Card { item: "proposed".into(), title: "Count".into(), vp: Some("Builder".into()) },
        Command::Reserve { seat: Some(2), tokens: 100, day: None },
        Command::User(Change::Pin(true)),
    ] {
        session = step(db, Some(&session), apply(&session, command, noon()).unwrap(), None).await;
    }
    for sub_agent in [None, Some(1)] {
        let entry =
            NewEntry { journal: Journal { action: 1, sub_agent }, run: 2, at: noon(), json: r#"{"said":"Hi"}"#.into() };
        db.store.append(Owner::Session("talk"), &entry).await.unwrap();
    }
    db.store.put_sub_agent(Owner::Session("talk"), (1, 1), r#"{"task":"Look"}"#).await.unwrap();

    let context = Some("They asked.".into());
    let session = Some(Origin {
        session: "talk".into(),
        title: session.title,
        vp: Some("Builder".into()),
        context,
        instruction: Some("Be kind.".into()),
    });
    let criteria = vec![NewCriterion { text: None, check: Some("make count".into()), suggested: None }];
    let proposal = Some(Proposal { criteria, target: Target::PullRequest });
    db.add(NewItem { session, proposal, ..new_item("proposed", "Count them") }).await;
}
