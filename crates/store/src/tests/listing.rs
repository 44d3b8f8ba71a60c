use work::status::{Lane, Status};
use work::{Change, Command, NewItem};

use super::fixture::*;
use super::rich;
use crate::{Error, Filter};

#[tokio::test]
async fn pages_run_from_the_newest_and_do_not_shift_when_an_item_is_added() {
    for search in [None, Some("mend")] {
        let db = Db::new().await;
        for id in ["e", "d", "c", "b", "a"] {
            db.add(new_item(id, "Mend it")).await;
        }
        let page = async |before| db.list(Filter { search, before, limit: 2, ..ALL }).await;
        assert_eq!(page(None).await, ("a b".into(), 5));
        db.add(new_item("new", "Mend it")).await;
        assert_eq!(page(Some("b")).await, ("c d".into(), 6));
        assert_eq!(page(Some("d")).await, ("e".into(), 6));
        assert_eq!(page(Some("e")).await, ("".into(), 6));
        assert!(matches!(db.store.list(Filter { before: Some("gone"), ..ALL }).await, Err(Error::NoSuchItem(_))));
    }
}

#[tokio::test]
async fn lanes_and_their_counts_follow_the_items() {
    let db = Db::new().await;
    let lanes = async |search| {
        let mut found = Vec::new();
        for lane in [Lane::InProgress, Lane::NeedsAttention, Lane::Closed] {
            let (ids, total) = db.list(Filter { lane: Some(lane), search, ..ALL }).await;
            found.push(format!("{total}: {ids}"));
        }
        found
    };
    let (mut a, mut b) = (db.add(new_item("a", "Mend one")).await, db.add(new_item("b", "Mend two")).await);
    assert_eq!(lanes(None).await, ["2: b a", "0: ", "0: "]);
    db.step(&mut a, |_| user(Change::Stop)).await;
    db.step(&mut b, |_| user(Change::Cancel)).await;
    assert_eq!(lanes(None).await, ["0: ", "1: a", "1: b"]);
    assert_eq!(lanes(Some("two")).await, ["0: ", "0: ", "1: b"]);
    let (statuses, workspace) = (&[Status::Cancelled, Status::Draft], Some(b.contract.workspace.as_str()));
    assert_eq!(db.list(Filter { statuses, workspace, ..ALL }).await, ("b".into(), 1));
    assert_eq!(db.list(Filter { statuses, search: Some("one"), ..ALL }).await, ("".into(), 0));
    assert_eq!(db.list(Filter { workspace, limit: 1, ..ALL }).await, ("b".into(), 2));
    assert_eq!(db.list(Filter { workspace: Some("/elsewhere"), ..ALL }).await, ("".into(), 0));
    db.store.delete("b").await.unwrap();
    assert_eq!(lanes(None).await, ["0: ", "1: a", "0: "]);
}

#[tokio::test]
async fn thousands_of_hits_are_filtered_and_counted_as_a_few_are() {
    let db = Db::new().await;
    let mut closed = db.add(new_item("closed", "Mend a wombat")).await;
    db.step(&mut closed, |_| user(Change::Cancel)).await;
    db.add(new_item("other", "Feed a wombat")).await;
    let more = "WITH RECURSIVE n (key) AS (SELECT 10 UNION ALL SELECT key + 1 FROM n WHERE key < 3009)
        INSERT INTO items (key, id, revision, workspace, scripted, status, lane, busy, blocked, state)
        SELECT n.key, n.key, 1, workspace, 0, status, lane, 0, 0, state FROM n, items WHERE id = 'other';
        INSERT INTO search (rowid, text) SELECT key << 32, 'mend' FROM items WHERE key >= 10";
    sqlx::raw_sql(more).execute(&db.store.writer).await.unwrap();
    let list = async |lane, search| db.list(Filter { lane, search: Some(search), limit: 1, ..ALL }).await;
    assert_eq!(list(None, "mend").await.1, 3001);
    assert_eq!(list(Some(Lane::InProgress), "mend").await.1, 3000);
    assert_eq!(list(Some(Lane::Closed), "mend").await, ("closed".into(), 1));
    assert_eq!(list(None, "mend wombat").await, ("closed".into(), 1));
    assert_eq!(list(Some(Lane::InProgress), "mend wombat").await.1, 0);
}

#[tokio::test]
async fn the_agent_finds_what_is_busy_held_or_blocked() {
    let db = Db::new().await;
    let mut items = rich::fill(&db).await;
    let held = [("held".to_string(), "rich".to_string())];
    assert_eq!(db.store.busy().await.unwrap(), items[1..2]);
    assert_eq!(db.store.blocked().await.unwrap(), ["blocked"]);
    assert_eq!(db.store.held(None).await.unwrap(), held);
    assert_eq!(db.store.held(Some("rich")).await.unwrap(), held);
    assert_eq!(db.store.held(Some("done")).await.unwrap(), []);

    db.step(&mut items[2], |_| Command::Release { done: true, result: "Done.".into() }).await;
    db.step(&mut items[3], |_| user(Change::Resume)).await;
    assert_eq!(ids(&db.store.busy().await.unwrap()), "rich held blocked");
    assert_eq!((db.store.held(None).await.unwrap(), db.store.blocked().await.unwrap()), (vec![], vec![]));
}

#[tokio::test]
async fn an_id_is_found_by_its_start_in_either_case() {
    let db = Db::new().await;
    for id in ["ab12", "ab34", "ac56"] {
        db.add(new_item(id, "Mend it")).await;
    }
    for (prefix, expected) in [("AB", &["ab12", "ab34"][..]), ("ac56", &["ac56"]), ("a%", &[]), ("a_", &[]), ("b", &[])]
    {
        assert_eq!(db.store.matching(prefix).await.unwrap(), expected);
    }
}

#[tokio::test]
async fn recent_folders_are_those_of_the_users_own_items_that_are_still_there() {
    let db = Db::new().await;
    for (id, folder, scripted) in
        [("a", "/one", false), ("b", "/two", false), ("c", "/one", false), ("d", "/tour", true)]
    {
        db.add(NewItem { scripted, ..with(new_item(id, "Mend it"), |it| it.workspace = folder.into()) }).await;
    }
    assert_eq!(db.store.recent_folders(9).await.unwrap(), ["/one", "/two"]);
    db.store.delete("c").await.unwrap();
    assert_eq!(db.store.recent_folders(9).await.unwrap(), ["/two", "/one"]);
    db.store.delete("b").await.unwrap();
    assert_eq!(db.store.recent_folders(9).await.unwrap(), ["/one"]);
}
