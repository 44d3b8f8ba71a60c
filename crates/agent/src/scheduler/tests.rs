//! A real Agent whose wall clock is moved while its monotonic clock stands still, as when a laptop sleeps.

use api::{HostKind, News, Request, Response, ScheduleView};
use serde_json::json;
use tokio::sync::broadcast::Receiver;
use work::schedule::{OccurrenceResult, Skip};

use super::*;
use crate::{Home, handlers};

fn time(text: &str) -> Time {
    text.parse().unwrap()
}

/// Its model's address is one at which nothing listens.
async fn agent(folder: &std::path::Path) -> Arc<Agent> {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let home = Home::at(folder.join("home"));
    home.prepare().unwrap();
    let config = format!(
        "[providers.p]\nprotocol = 'openai-chat'\nbase_url = 'http://{closed}'\napi_key_command = 'echo some-key'\n\
         [models]\nprimary = 'p/m'\n[work]\nkeep_awake = false"
    );
    std::fs::write(home.config(), config).unwrap();
    std::fs::create_dir(folder.join("work")).unwrap();
    let lock = host::HomeLock::try_acquire(&home.lock()).unwrap().unwrap();
    let agent = Agent::start(home, HostKind::Serve, lock).await.unwrap();
    agent.clock.set(time("2027-03-05T00:00:00Z"));
    agent
}

async fn ask(agent: &Arc<Agent>, request: serde_json::Value) -> Response {
    handlers::handle(agent.clone(), serde_json::from_value::<Request>(request).unwrap()).await.unwrap()
}

/// The limit only keeps a broken build from hanging.
async fn hear(news: &mut Receiver<News>, is_it: impl Fn(&News) -> bool) {
    let heard = async { while !is_it(&news.recv().await.unwrap()) {} };
    tokio::time::timeout(Duration::from_secs(90), heard).await.unwrap();
}

#[tokio::test]
async fn after_three_days_asleep_the_latest_time_runs_and_waits_for_the_network() {
    let folder = tempfile::tempdir().unwrap();
    let agent = agent(folder.path()).await;
    let (plan, mut news) = (json!({"every": "day", "at": "09:00", "zone": "Asia/Shanghai"}), agent.news.subscribe());
    let item = json!({"goal": "Update it", "workspace": folder.path().join("work"), "criteria": [], "attachments": []});
    let created = ask(&agent, json!({"type": "createSchedule", "requestId": "1", "plan": plan, "item": item})).await;
    let id = Box::<ScheduleView>::try_from(created).unwrap().summary.id;

    agent.clock.set(time("2027-03-08T00:00:00Z"));
    hear(&mut news, |news| matches!(news, News::Item { item, .. } if item.parked.is_some())).await;
    let history = agent.store.occurrences(&id, None, 9).await.unwrap();
    let due = Vec::from_iter(history.iter().map(|line| line.due));
    assert_eq!(due, ["07", "06", "05"].map(|day| time(&format!("2027-03-{day}T01:00:00Z"))));
    assert!(matches!(history[0].result, OccurrenceResult::Started { .. }));
    assert!(history[1..].iter().all(|line| line.result == OccurrenceResult::Skipped { skip: Skip::Missed }));

    agent.clock.set(time("2027-03-08T01:00:00Z"));
    hear(&mut news, |news| matches!(news, News::Schedule { .. })).await;
    let latest = agent.store.occurrences(&id, None, 1).await.unwrap().remove(0).result;
    assert!(matches!(latest, OccurrenceResult::Skipped { skip: Skip::Overlap { .. } }), "{latest:?}");
    agent.stop().await;
}

#[tokio::test]
async fn an_item_whose_time_passed_in_sleep_starts_on_waking() {
    let folder = tempfile::tempdir().unwrap();
    let agent = agent(folder.path()).await;
    let item = json!({"goal": "Update it", "workspace": folder.path().join("work"), "at": "2027-03-06T09:00:00Z"});
    ask(&agent, json!({"type": "create", "requestId": "1", "item": item})).await;
    let mut news = agent.news.subscribe();
    agent.clock.set(time("2027-03-08T00:00:00Z"));
    hear(&mut news, |news| matches!(news, News::Item { item, .. } if item.occupation.is_some())).await;
    agent.stop().await;
}
