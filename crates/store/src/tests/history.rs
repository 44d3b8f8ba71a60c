use work::Event;
use work::status::Status;

use super::fixture::*;
use crate::JournalRow;

#[tokio::test]
async fn each_action_has_a_journal_of_its_own() {
    let db = Db::new().await;
    db.add(new_item("a", "One")).await;
    db.add(new_item("b", "Two")).await;
    let json = "{\"text\": \"你好🙂 '; --\0\"}";
    let mut numbers = Vec::new();
    for (item, action) in [("a", 1), ("a", 2), ("b", 1), ("a", 1)] {
        numbers.push(db.store.append(item, &entry(action, json)).await.unwrap());
    }
    assert_eq!(numbers, [1, 1, 1, 2]);
    let row = JournalRow { number: 1, run: 1, at: noon(), json: json.into() };
    assert_eq!(db.store.journal_after("a", 2, 0, 10).await.unwrap(), [row]);
}

#[tokio::test]
async fn a_journal_is_paged_from_either_end() {
    let db = Db::new().await;
    db.add(new_item("a", "One")).await;
    for _ in 0..5 {
        db.store.append("a", &entry(1, "{}")).await.unwrap();
    }
    let numbers = |rows: Vec<JournalRow>| rows.iter().map(|row| row.number).collect::<Vec<_>>();
    assert_eq!(numbers(db.store.journal_after("a", 1, 1, 2).await.unwrap()), [2, 3]);
    assert_eq!(numbers(db.store.journal_before("a", 1, None, 2).await.unwrap()), [4, 5]);
    assert_eq!(numbers(db.store.journal_before("a", 1, Some(3), 9).await.unwrap()), [1, 2]);
    assert_eq!(db.store.journal_after("a", 1, u64::MAX, 2).await.unwrap(), []);
}

#[tokio::test]
async fn a_conversation_is_paged_back_from_its_end() {
    let db = Db::new().await;
    let mut item = db.add(new_item("a", "One")).await;
    for text in ["one", "two", "three"] {
        db.step(&mut item, |_| say(text)).await;
    }
    let page = async |before| {
        db.store.messages("a", before, 2).await.unwrap().into_iter().map(|message| message.text).collect::<Vec<_>>()
    };
    assert_eq!(page(None).await, ["two", "three"]);
    assert_eq!(page(Some(2)).await, ["one"]);
}

#[tokio::test]
async fn events_are_numbered_within_their_item_in_the_order_that_they_happened() {
    let db = Db::new().await;
    db.add(new_item("a", "One")).await;
    let mut item = db.add(new_item("b", "Two")).await;
    db.step(&mut item, |_| user(work::Change::Cancel)).await;
    let status = |number, status| (number, noon(), Event::Status { status });
    assert_eq!(db.store.events("b", None, 2).await.unwrap(), [status(2, Status::Ready), status(3, Status::Cancelled)]);
    assert_eq!(db.store.events("b", Some(2), 2).await.unwrap(), [(1, noon(), Event::Created)]);
}
