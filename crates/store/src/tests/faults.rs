use std::fs;

use super::fixture::*;
use super::rich;
use crate::{Error, Store};

/// SQLite answers a file that may not grow as it answers a full disk, with `SQLITE_FULL`.
#[tokio::test]
async fn a_full_disk_harms_nothing_and_work_goes_on_once_there_is_room() {
    let mut db = Db::new().await;
    let mut item = rich::fill(&db).await.remove(1);
    let rows = db.rows().await;
    db.sql("PRAGMA max_page_count = 1").await;
    let large = "quokka ".repeat(14_000);
    for _ in 0..2 {
        let refused = try_step(&db.store, &mut item, say(&large)).await.unwrap_err();
        assert!(refused.is_full() && refused.to_string().contains("Free some space"), "{refused}");
        db.sql("PRAGMA max_page_count = 1").await;
        assert!(db.store.append("rich", &entry(1, &large)).await.unwrap_err().is_full());
    }
    assert_eq!((&db.load("rich").await, db.rows().await, db.find("加法").await), (&item, rows, "rich".into()));

    db.sql("PRAGMA max_page_count = 1000000").await;
    db.step(&mut item, |_| say(&large)).await;
    db.reopen().await;
    assert_eq!((db.load("rich").await, db.find("quokka").await), (item, "rich".into()));
    db.assert_sound().await;
}

/// A write that the disk refuses can make SQLite roll the transaction back by itself.
#[tokio::test]
async fn the_store_goes_on_after_sqlite_has_ended_a_transaction_by_itself() {
    let db = Db::new().await;
    let mut item = db.add(new_item("a", "Mend it")).await;
    db.sql("CREATE TRIGGER broken BEFORE INSERT ON messages BEGIN SELECT raise(ROLLBACK, 'no'); END").await;
    try_step(&db.store, &mut item, say("Hello")).await.unwrap_err();
    db.sql("DROP TRIGGER broken").await;
    db.step(&mut item, |_| say("Hello")).await;
    assert_eq!(db.load("a").await, item);
}

/// The message, having seen that the file is named in it and was left as it is.
async fn refusal_to_open(db: &Db) -> String {
    let bytes = fs::read(&db.path).unwrap();
    let message = Store::open(&db.path).await.unwrap_err().to_string();
    assert!(message.contains(db.path.to_str().unwrap()), "{message}");
    assert!(fs::read(&db.path).unwrap() == bytes);
    message
}

#[tokio::test]
async fn a_database_of_a_newer_release_is_left_alone() {
    let db = Db::new().await;
    db.sql("INSERT INTO _sqlx_migrations VALUES (9999, 'later', '2030-01-01', 1, x'00', 0)").await;
    db.store.close().await;
    assert!(refusal_to_open(&db).await.contains("newer release of Work Center (format 9999;"));
}

#[tokio::test]
async fn a_damaged_database_is_named_and_left_alone() {
    let db = Db::new().await;
    rich::fill(&db).await;
    db.store.close().await;
    let whole = fs::read(&db.path).unwrap();
    let overwritten = [&whole[..100], &vec![0xff; whole.len() - 100]].concat();
    for bytes in ["These are my notes.\n".repeat(50).as_bytes(), &whole[..whole.len() / 2], &overwritten] {
        fs::write(&db.path, bytes).unwrap();
        let message = refusal_to_open(&db).await;
        assert!(message.contains("is damaged") && message.contains("backup"), "{message}");
    }
}

#[tokio::test]
async fn an_item_that_cannot_be_read_is_reported_and_can_be_deleted() {
    let db = Db::new().await;
    db.add(new_item("a", "One")).await;
    let other = db.add(new_item("b", "Two")).await;
    db.sql("UPDATE items SET state = '{' WHERE id = 'a'").await;
    assert!(matches!(db.store.load("a").await, Err(Error::Damaged(_))));
    assert_eq!(db.load("b").await, other);
    db.store.delete("a").await.unwrap();
    assert_eq!(db.list(ALL).await, ("b".into(), 1));
}

#[tokio::test]
async fn a_place_that_cannot_hold_a_database_is_named() {
    let (folder, _) = Db::place();
    for path in [folder.path().join("missing/work.db"), folder.path().into()] {
        let error = Store::open(&path).await.unwrap_err();
        assert!(matches!(&error, Error::Inaccessible(cause) if cause.contains(path.to_str().unwrap())), "{error}");
    }
}

#[tokio::test]
async fn a_closed_store_says_so() {
    let db = Db::new().await;
    db.store.close().await;
    assert!(matches!(db.store.load("a").await, Err(Error::Closed)));
    assert!(matches!(db.store.delete("a").await, Err(Error::Closed)));
}
