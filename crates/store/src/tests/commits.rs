use work::*;

use super::fixture::*;
use super::rich;
use crate::{Commit, Error};

#[tokio::test]
async fn what_was_committed_is_read_back_whole_after_a_restart() {
    let mut db = Db::new().await;
    let items = rich::fill(&db).await;
    db.reopen().await;
    for item in items {
        assert_eq!(db.load(&item.id).await, item);
    }
    assert_eq!(db.store.load("nothing").await.unwrap(), None);
}

#[tokio::test]
async fn a_commit_that_fails_at_any_table_leaves_nothing_behind() {
    let db = Db::new().await;
    let before = db.add(new_item("a", "Mend it")).await;
    let (mut after, mut events, mut messages) = (before.clone(), Vec::new(), Vec::new());
    let commands: [fn(&Item) -> Command; 5] = [
        |_| say("A quokka."),
        |item| decide(item, plan(1, WorkspaceMode::Shared)),
        |item| begin(item.duties()[0]),
        |item| reserve(item.duties()[0], 500),
        |item| Command::Submit { duty: item.duties()[0], outcome: completed("Mended.", vec![judged(1)]) },
    ];
    for command in commands {
        let next = apply(&after, command(&after), noon()).unwrap();
        events.extend(next.events);
        messages.extend(next.messages);
        after = next.item;
    }
    let (events, messages, journal) = (&events, &messages, &[entry(1, "{}")]);
    let commit = Commit {
        before: Some(&before),
        after: &after,
        events,
        messages,
        alert: None,
        request_id: Some("r"),
        journal,
        day: today(),
    };

    let rows = db.rows().await;
    for table in ["requests", "criteria", "actions", "runs", "messages", "events", "journal", "days"] {
        db.sql(&format!("CREATE TRIGGER broken BEFORE INSERT ON {table} BEGIN SELECT raise(ABORT, 'no'); END")).await;
        assert!(matches!(db.store.commit(commit).await, Err(Error::Database(_))), "{table}");
        assert_eq!((&db.load("a").await, &db.rows().await, db.find("quokka").await), (&before, &rows, "".into()));
        db.sql("DROP TRIGGER broken").await;
    }
    assert_eq!(db.store.commit(commit).await.unwrap(), [1]);
    assert_eq!((db.load("a").await, db.store.spent_on(today()).await.unwrap()), (after, 500));
}

#[tokio::test]
async fn a_request_is_applied_once_whatever_it_is_based_on() {
    let mut db = Db::new().await;
    let before = db.add(new_item("a", "Mend it")).await;
    let first = apply(&before, say("Hello"), noon()).unwrap();
    let second = apply(&first.item, say("Hello"), noon()).unwrap();
    let other = create(new_item("b", "Mend it"), noon()).unwrap();
    assert_eq!(db.store.applied("r").await.unwrap(), None);
    db.store.commit(Commit { request_id: Some("r"), ..commit_of(Some(&before), &first) }).await.unwrap();
    db.reopen().await;
    for again in [commit_of(Some(&before), &first), commit_of(Some(&first.item), &second), commit_of(None, &other)] {
        assert!(matches!(db.store.commit(Commit { request_id: Some("r"), ..again }).await, Err(Error::Repeated(_))));
    }
    assert_eq!(db.store.applied("r").await.unwrap().as_deref(), Some("a"));
    assert_eq!((db.load("a").await, db.list(ALL).await), (first.item, ("a".into(), 1)));
}

#[tokio::test]
async fn a_change_to_a_state_that_is_no_longer_stored_is_refused() {
    let db = Db::new().await;
    let mut item = db.add(new_item("a", "Mend it")).await;
    let mut stale = item.clone();
    db.step(&mut item, |_| say("First")).await;
    assert!(matches!(try_step(&db.store, &mut stale, say("Second")).await, Err(Error::Conflict(_))));
    let twin = create(new_item("a", "Another"), noon()).unwrap();
    assert!(matches!(db.store.commit(commit_of(None, &twin)).await, Err(Error::Conflict(_))));
    assert_eq!(db.load("a").await, item);
}

#[tokio::test]
async fn a_days_total_follows_reservations_and_never_falls_below_nothing() {
    let db = Db::new().await;
    let spent = async |day| db.store.spent_on(day).await.unwrap();
    let charge = Charge::Reported { usage: Usage { input: 100, ..Usage::default() }, cost: None };
    let (mut a, mut b) = (db.add(new_item("a", "One")).await, db.add(new_item("b", "Two")).await);
    db.step(&mut a, |item| reserve(item.duties()[0], 5_000)).await;
    db.step(&mut b, |item| reserve(item.duties()[0], 2_000)).await;
    assert_eq!(spent(today()).await, 7_000);
    db.step(&mut a, |item| Command::Settle { reservation: item.revision, charge }).await;
    assert_eq!(spent(today()).await, 2_100);

    let day = today().succ_opt().unwrap();
    let settled = apply(&b, Command::Settle { reservation: b.revision, charge }, noon()).unwrap();
    db.store.commit(Commit { day, ..commit_of(Some(&b), &settled) }).await.unwrap();
    assert_eq!((spent(today()).await, spent(day).await), (2_100, 0));
}

#[tokio::test]
async fn deleting_takes_all_of_one_item_and_nothing_of_another() {
    let db = Db::new().await;
    let kept = db.done(new_item("kept", "Find the sign"), "A wombat").await;
    let rows = db.rows().await;
    for item in rich::fill(&db).await {
        db.store.delete(&item.id).await.unwrap();
    }
    db.store.delete("rich").await.unwrap();
    assert_eq!((db.rows().await, db.load("kept").await), (rows, kept));
    assert_eq!((db.list(ALL).await, db.find("wombat").await), (("kept".into(), 1), "kept".into()));
    assert!(db.store.spent_on(today()).await.unwrap() > 0, "deleting gives no tokens back");
    db.assert_sound().await;
}

#[tokio::test]
async fn nothing_brings_a_deleted_item_back() {
    let db = Db::new().await;
    let mut item = db.add(new_item("a", "Mend it")).await;
    db.store.delete("a").await.unwrap();
    assert!(matches!(try_step(&db.store, &mut item, say("Late")).await, Err(Error::Conflict(_))));
    assert!(matches!(db.store.append("a", &entry(1, "{}")).await, Err(Error::NoSuchItem(_))));
    assert!(db.rows().await.iter().all(|(_, count)| *count == 0));
}

#[tokio::test]
async fn an_occurrence_is_stored_with_its_item_or_not_at_all_and_only_once() {
    let db = Db::new().await;
    super::rich::schedules(&db).await;
    let (before, now) = (db.store.schedule("weekly").await.unwrap(), noon() + chrono::TimeDelta::days(8));
    let condition = Some(evidence::Check::new("make test", evidence::CheckEnding::Exited { code: 0 }, "", 1));
    let tick = |id: &str| schedule::Tick {
        now,
        rehearsal: false,
        overlaps: false,
        condition: condition.clone(),
        id: id.into(),
    };
    let [next, twin] = ["next", "twin"].map(|id| before.take_tick(tick(id)).unwrap());
    for table in ["occurrences", "items", "events"] {
        db.sql(&format!("CREATE TRIGGER broken BEFORE INSERT ON {table} BEGIN SELECT raise(ABORT, 'no'); END")).await;
        assert!(super::rich::advance(&db, Some(&before), &next, None).await.is_err());
        assert_eq!((db.store.schedule("weekly").await.unwrap(), db.list(ALL).await.1), (before.clone(), 2));
        db.sql("DROP TRIGGER broken").await;
    }
    super::rich::advance(&db, Some(&before), &next, None).await.unwrap();
    assert!(matches!(super::rich::advance(&db, Some(&before), &twin, None).await, Err(Error::Conflict(_))));
    assert_eq!(db.list(ALL).await.0, "next timed run");
}
