use std::fs;

use serde_json::{Value, json};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};
use work::status::{self, Status};
use work::{Change, Command};

use super::fixture::*;
use super::{rich, rich_sessions};
use crate::{Journal, Owner, SessionFilter};

/// A dump of [`rich::fill`] in each format, the first first. None is ever edited.
const FORMATS: &[&str] = &[
    include_str!("formats/1.sql"),
    include_str!("formats/2.sql"),
    include_str!("formats/3.sql"),
    include_str!("formats/4.sql"),
    include_str!("formats/5.sql"),
    include_str!("formats/6.sql"),
    include_str!("formats/7.sql"),
];

/// The file as its release left it.
async fn restore(dump: &'static str) -> (tempfile::TempDir, std::path::PathBuf) {
    let (folder, path) = Db::place();
    let mut file = SqliteConnectOptions::new().filename(&path).create_if_missing(true).connect().await.unwrap();
    sqlx::raw_sql(dump).execute(&mut file).await.unwrap();
    file.close().await.unwrap();
    (folder, path)
}

/// All that the store gives out, down to the last field.
async fn everything(db: &Db) -> Value {
    let store = &db.store;
    let mut items = Vec::new();
    for item in store.list(ALL).await.unwrap().0 {
        let runs: Vec<_> = item.actions.iter().map(|action| json!([action, action.runs])).collect();
        let journal = store.journal_after(&item.id, 3, 0, 99).await.unwrap();
        let journal: Vec<_> = journal.iter().map(|row| json!([row.number, row.run, row.at, row.json])).collect();
        let (messages, events) = (store.messages(&item.id, None, 99).await, store.events(&item.id, None, 999).await);
        items.push(json!([item, item.contract.criteria, runs, journal, messages.unwrap(), events.unwrap()]));
    }
    let ever = (None, noon() + chrono::TimeDelta::days(9));
    json!({
        "items": items,
        "total": db.list(ALL).await.1,
        "found": [db.find("加法").await, db.find("空格").await, db.find("wombat").await],
        "recalled": ids(&store.recall(WORKSPACE, "signs", 9).await.unwrap()),
        "busy": ids(&store.busy().await.unwrap()),
        "held": store.held(None).await.unwrap(),
        "blocked": store.blocked().await.unwrap(),
        "folders": store.recent_folders(9).await.unwrap(),
        "deliveries": store.recent_deliveries(9).await.unwrap(),
        "unsettled": ids(&store.unsettled(WORKSPACE).await.unwrap()),
        "sub-agents": store.sub_agents("apart", 3).await.unwrap(),
        "their entries": store.journal_after("apart", Journal { action: 3, sub_agent: Some(1) }, 0, 9).await.unwrap().len(),
        "applied": store.applied("request-1").await.unwrap(),
        "schedules": store.schedules(true).await.unwrap(),
        "occurrences": store.occurrences("weekly", None, 9).await.unwrap(),
        "applied to a schedule": store.applied_to_schedule("request-2").await.unwrap(),
        "skipped": store.skipped_in(ever, 9).await.unwrap(),
        "alerts": Vec::from_iter(store.alerts().await.unwrap().into_iter().map(|queued| queued.alert)),
        "unread": store.unread().await.unwrap(),
        "paused": Vec::from_iter(store.paused().await.unwrap().into_iter().map(|it| (it.id, it.is_schedule, it.control))),
        "caught up": store.caught_up().await.unwrap(),
        "sessions": sessions(db).await,
        "spent": store.spent_on(today()).await.unwrap(),
    })
}

async fn sessions(db: &Db) -> Value {
    let (store, talk, filter) = (&db.store, Owner::Session("talk"), SessionFilter { limit: 9, ..Default::default() });
    let steps = store.journal_of_reply("talk", 2, None, 9).await.unwrap();
    json!({
        "all": store.sessions(filter).await.unwrap(),
        "found": store.sessions(SessionFilter { search: Some("numbat"), ..filter }).await.unwrap(),
        "busy": store.busy_sessions().await.unwrap(),
        "posts": store.posts("talk", None, 99).await.unwrap(),
        "steps": Vec::from_iter(steps.iter().map(|row| json!([row.number, row.run, row.at, row.json]))),
        "sub-agents": store.sub_agents(talk, 1).await.unwrap(),
        "projects": store.projects().await.unwrap(),
        "checkpoints": store.session_checkpoints(WORKSPACE).await.unwrap(),
        "applied": store.applied_to_session("request-3").await.unwrap(),
    })
}

/// A later release may add fields, and must keep each that there was.
fn assert_kept(then: &Value, now: &Value, place: &str) {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => then.iter().for_each(|(key, value)| {
            let place = format!("{place}.{key}");
            assert_kept(value, now.get(key).unwrap_or_else(|| panic!("{place} is gone")), &place);
        }),
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            (0..)
                .zip(then.iter().zip(now))
                .for_each(|(n, (then, now))| assert_kept(then, now, &format!("{place}[{n}]")));
        }
        _ => assert_eq!(then, now, "{place}"),
    }
}

#[tokio::test]
async fn every_format_opens_whole() {
    for dump in FORMATS {
        let db = Db::at(restore(dump).await).await;
        let read_then = dump.lines().find_map(|line| line.strip_prefix("-- read as: ")).unwrap();
        assert_kept(&serde_json::from_str(read_then).unwrap(), &everything(&db).await, "");
        db.assert_sound().await;
        let (listed, counted) = db.store.list(crate::Filter { workspace: Some(WORKSPACE), ..ALL }).await.unwrap();
        assert!(counted > 0 && counted == listed.len() as u64);
    }
}

#[tokio::test]
async fn work_that_was_stored_in_any_format_goes_on() {
    for dump in FORMATS {
        let db = Db::at(restore(dump).await).await;
        let mut item = db.load("rich").await;
        assert_eq!((status::status(&item), item.budget.reserved()), (Status::Waiting, 6_000));
        db.step(&mut item, |_| Command::Recover { fruitless: Vec::new() }).await;
        db.step(&mut item, |_| say("Mind the quokka.")).await;
        db.step(&mut item, |_| user(Change::Cancel)).await;
        assert_eq!((db.load("rich").await, db.find("加法 quokka").await), (item, "rich".into()));
    }
}

#[tokio::test]
async fn what_was_done_in_any_format_is_found_by_its_time() {
    for dump in FORMATS {
        let db = Db::at(restore(dump).await).await;
        let minute = |count| noon() + chrono::TimeDelta::minutes(count);
        let (found, count) = db.store.done_in((Some(minute(-1)), minute(1)), 9).await.unwrap();
        assert_eq!((found[0].0.id.as_str(), count), ("done", 1));
        assert_eq!(db.store.done_in((Some(minute(1)), minute(2)), 9).await.unwrap().1, 0);
    }
}

#[test]
fn every_migration_has_its_dump() {
    assert_eq!(FORMATS.len(), sqlx::migrate!().iter().count(), "see \"Changing the format\" in docs/storage.md");
}

#[tokio::test]
#[ignore = "writes the dump of a new format, with the sqlite3 program"]
async fn dump_the_present_format() {
    let db = Db::new().await;
    rich::fill(&db).await;
    rich::schedules(&db).await;
    rich::pull(&db).await;
    rich_sessions::fill(&db).await;
    rich::caller(&db).await;
    let read = everything(&db).await;
    db.store.close().await;
    let dump = std::process::Command::new("sqlite3").arg(&db.path).arg(".dump").output().unwrap();
    assert!(dump.status.success(), "{}", String::from_utf8_lossy(&dump.stderr));
    let path = format!("{}/src/tests/formats/{}.sql", env!("CARGO_MANIFEST_DIR"), sqlx::migrate!().iter().count());
    assert!(!fs::exists(&path).unwrap(), "{path} is there already");
    fs::write(path, format!("{}-- read as: {read}\n", String::from_utf8(dump.stdout).unwrap())).unwrap();
}

#[tokio::test]
async fn a_backup_is_whole_whether_it_was_taken_running_or_closed() {
    let db = Db::new().await;
    rich::fill(&db).await;
    let (expected, running, closed) = (everything(&db).await, Db::place(), Db::place());
    db.store.copy_to(&running.1).await.unwrap();
    db.store.close().await;
    fs::copy(&db.path, &closed.1).unwrap();
    for backup in [running, closed] {
        assert_eq!(everything(&Db::at(backup).await).await, expected);
    }
}

#[tokio::test]
async fn an_earlier_format_is_copied_before_it_is_migrated_and_is_not_migrated_without_that() {
    let format_of = async |path: &std::path::Path| -> i64 {
        let mut file = SqliteConnectOptions::new().filename(path).connect().await.unwrap();
        sqlx::query_scalar("SELECT max(version) FROM _sqlx_migrations").fetch_one(&mut file).await.unwrap()
    };
    let (folder, path) = restore(FORMATS[0]).await;
    let backup = path.with_extension("format-1.db");
    fs::create_dir_all(backup.join("in the way")).unwrap();
    crate::Store::open(&path).await.unwrap_err();
    assert_eq!(format_of(&path).await, 1);

    fs::remove_dir_all(&backup).unwrap();
    let (db, copy) = (Db::at((folder, path)).await, Db::place());
    assert_eq!((format_of(&backup).await, format_of(&db.path).await), (1, FORMATS.len() as i64));
    fs::copy(&backup, &copy.1).unwrap();
    assert_eq!(everything(&Db::at(copy).await).await, everything(&db).await);
}

#[tokio::test]
async fn a_sessions_old_windows_are_trimmed_and_the_one_in_use_is_not() {
    let db = Db::new().await;
    rich_sessions::fill(&db).await;
    let (talk, later) = (Owner::Session("talk"), noon() + chrono::TimeDelta::days(1));
    db.store.append(talk, &crate::NewEntry { journal: 7.into(), run: 1, at: noon(), json: "{}".into() }).await.unwrap();
    for (before, left) in [(noon(), 1), (later, 0)] {
        db.store.trim_journals(before, "{}").await.unwrap();
        let count = async |window: u32| db.store.journal_after(talk, window, 0, 9).await.unwrap().len();
        assert_eq!((count(1).await, count(7).await), (1, left));
    }
}

#[tokio::test]
async fn the_files_that_a_crash_leaves_hold_every_commit() {
    let db = Db::new().await;
    rich::fill(&db).await;
    let left = Db::place();
    for name in ["work.db", "work.db-wal"] {
        fs::copy(db.path.with_file_name(name), left.1.with_file_name(name)).unwrap();
    }
    assert_eq!(everything(&Db::at(left).await).await, everything(&db).await);
}

#[tokio::test]
async fn commits_are_synced_to_a_log() {
    let db = Db::new().await;
    let settings = sqlx::query_as("SELECT * FROM pragma_journal_mode, pragma_synchronous").fetch_one(&db.store.writer);
    let (mode, level): (String, i64) = settings.await.unwrap();
    assert_eq!((mode.as_str(), level), ("wal", 2));
}

#[cfg(unix)]
#[tokio::test]
async fn only_the_user_can_read_the_files() {
    use std::os::unix::fs::PermissionsExt;
    let db = Db::new().await;
    db.add(new_item("a", "Mend it")).await;
    for name in ["work.db", "work.db-wal", "work.db-shm"] {
        assert_eq!(fs::metadata(db.path.with_file_name(name)).unwrap().permissions().mode() & 0o777, 0o600);
    }
}
