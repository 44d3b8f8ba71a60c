use std::pin::pin;
use std::task::{Context, Waker};

use tokio::task::JoinSet;

use super::fixture::*;
use crate::{Error, Store};

#[tokio::test(flavor = "multi_thread")]
async fn two_stores_on_one_file_write_and_read_at_once_without_being_locked_out() {
    let db = Db::new().await;
    let stores = [db.store.clone(), Store::open(&db.path).await.unwrap()];
    let mut writers = JoinSet::new();
    for (id, store) in ('a'..='l').zip(stores.iter().cycle().cloned()) {
        let mut item = db.add(new_item(&id.to_string(), "Mend it")).await;
        writers.spawn(async move {
            for number in 1..=8 {
                try_step(&store, &mut item, say("Hello")).await.unwrap();
                assert_eq!(store.append(&item.id, &entry(1, "{}")).await.unwrap(), number);
                assert!(store.list(ALL).await.unwrap().0.contains(&item));
            }
        });
    }
    writers.join_all().await;
    assert!(db.rows().await.contains(&("messages", 12 * 8)));
}

#[tokio::test(flavor = "multi_thread")]
async fn of_changes_that_race_from_one_state_exactly_one_is_stored() {
    let db = Db::new().await;
    let stores = [db.store.clone(), Store::open(&db.path).await.unwrap()];
    let item = db.add(new_item("a", "Mend it")).await;
    let racers = stores.iter().cycle().take(8).map(|store| (store.clone(), item.clone()));
    let racers = racers.map(|(store, mut item)| async move { try_step(&store, &mut item, say("Mine")).await });
    let results = JoinSet::from_iter(racers).join_all().await;
    assert_eq!(results.iter().filter(|result| matches!(result, Err(Error::Conflict(_)))).count(), 7);
    assert_eq!(db.store.messages("a", None, 9).await.unwrap().len(), 1);
}

#[tokio::test]
async fn a_reader_sees_no_half_commit_and_does_not_wait_for_it() {
    let db = Db::new().await;
    let item = db.add(new_item("a", "Mend it")).await;
    let mut half = db.store.writer.begin_with("BEGIN IMMEDIATE").await.unwrap();
    sqlx::query("DELETE FROM criteria").execute(&mut *half).await.unwrap();
    assert_eq!(db.load("a").await, item);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_commit_that_is_dropped_at_any_point_is_whole_or_absent_and_the_next_succeeds() {
    let db = Db::new().await;
    db.add(new_item("a", "Mend it")).await;
    for (round, polls) in (0..).zip(std::iter::successors(Some(1), |polls| Some(polls + 1 + polls / 16))) {
        let mut item = db.load("a").await;
        let is_finished = {
            let mut commit = pin!(try_step(&db.store, &mut item, say("Hello")));
            (0..polls).any(|_| {
                std::thread::sleep(std::time::Duration::from_micros(300));
                commit.as_mut().poll(&mut Context::from_waker(Waker::noop())).map(Result::unwrap).is_ready()
            })
        };
        db.store.append("a", &entry(1, "{}")).await.unwrap();
        assert_eq!(db.store.journal_after("a", 1, round, 9).await.unwrap().len(), 1);
        assert_eq!(db.store.messages("a", None, u32::MAX).await.unwrap().len() as u64, db.load("a").await.messages);
        if is_finished {
            break;
        }
    }
}
