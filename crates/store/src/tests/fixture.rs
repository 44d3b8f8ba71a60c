//! A real database in a temporary folder, and items that the real rules move.

use std::path::PathBuf;

use chrono::NaiveDate;
use tempfile::TempDir;
use work::assignment::{Assignment, Policy};
use work::evidence::{Cited, Finding, Ground, Judgement};
use work::*;

use crate::{Commit, Error, Filter, NewEntry, Store};

pub const WORKSPACE: &str = "/projects/calc";
pub const ALL: Filter = Filter { lane: None, statuses: &[], workspace: None, search: None, before: None, limit: 50 };

pub fn noon() -> Time {
    "2026-03-01T12:00:00.123456789Z".parse().unwrap()
}

pub fn today() -> NaiveDate {
    noon().date_naive()
}

pub fn new_item(id: &str, goal: &str) -> NewItem {
    NewItem::of(id.into(), Template::new(goal, WORKSPACE))
}

pub fn with(mut new: NewItem, change: impl FnOnce(&mut Template)) -> NewItem {
    change(&mut new.template);
    new
}

pub fn user(change: Change) -> Command {
    Command::User { change, control: None }
}

pub fn say(text: &str) -> Command {
    user(Change::Reply { text: text.into(), action: None, generation: None, attachments: Vec::new() })
}

pub fn decide(item: &Item, decision: Decision) -> Command {
    Command::Decide { seen: Seen::of(item), decision }
}

pub fn plan(count: usize, workspace: WorkspaceMode) -> Decision {
    let [objective, approach, expected_result] = ["Mend it", "Look, then edit", "It holds"].map(String::from);
    let brief =
        Brief { r#type: ActionType::Implement, objective, approach, expected_result, workspace, sources: Vec::new() };
    Decision::CreateActions {
        message: "A plan.".into(),
        title: None,
        actions: vec![(brief, Policy::default()); count],
        assumptions: Vec::new(),
    }
}

pub fn begin(duty: Duty) -> Command {
    let assignment = Assignment { vp: "builder".into(), model: "local/large".into(), fallback: None, effort: None };
    Command::Begin { duty, assignment }
}

pub fn reserve(duty: Duty, tokens: u64) -> Command {
    Command::Reserve { duty, tokens, progressing: true, day: None }
}

pub fn judged(criterion: u32) -> Finding {
    let files = vec![Cited { path: "src/calc.py".into(), digest: "9f2c".into() }];
    let judgement = Judgement { met: true, note: "I read it.".into(), files, changed: Vec::new(), checkpoint: None };
    Finding { criterion, ground: Ground::Judgement(judgement) }
}

pub fn completed(summary: &str, findings: Vec<Finding>) -> Outcome {
    Outcome::Completed(Completion {
        summary: summary.into(),
        response: Some("Subtraction crept in.".into()),
        files: vec![Cited { path: "src/calc.py".into(), digest: "9f2c".into() }],
        missing: Vec::new(),
        claimed: findings.iter().map(|finding| finding.criterion).collect(),
        proposed: Vec::new(),
        assumptions: vec!["Signs matter.".into()],
        findings,
    })
}

pub fn entry(action: u32, json: &str) -> NewEntry {
    NewEntry { journal: action.into(), run: 1, at: noon(), json: json.into() }
}

pub fn commit_of<'a>(before: Option<&'a Item>, next: &'a Transition) -> Commit<'a> {
    Commit::of(before, next, today())
}

/// Applies the command and commits it. The item moves on only if that succeeds.
pub async fn try_step(store: &Store, item: &mut Item, command: Command) -> Result<(), Error> {
    let next = apply(item, command, noon()).unwrap();
    store.commit(commit_of(Some(item), &next)).await?;
    *item = next.item;
    Ok(())
}

pub struct Db {
    pub store: Store,
    pub path: PathBuf,
    _folder: TempDir,
}

impl Db {
    pub fn place() -> (TempDir, PathBuf) {
        let folder = tempfile::Builder::new().prefix("my 数据 #1%20").tempdir().unwrap();
        let path = folder.path().join("work.db");
        (folder, path)
    }

    pub async fn new() -> Self {
        Self::at(Self::place()).await
    }

    pub async fn at((_folder, path): (TempDir, PathBuf)) -> Self {
        Self { store: Store::open(&path).await.unwrap(), path, _folder }
    }

    pub async fn reopen(&mut self) {
        self.store.close().await;
        self.store = Store::open(&self.path).await.unwrap();
    }

    pub async fn add(&self, new: NewItem) -> Item {
        let created = create(new, noon()).unwrap();
        self.store.commit(commit_of(None, &created)).await.unwrap();
        created.item
    }

    pub async fn step(&self, item: &mut Item, command: impl FnOnce(&Item) -> Command) {
        let command = command(item);
        try_step(&self.store, item, command).await.unwrap();
    }

    /// Takes a new item through one Action, which reports `summary`, to done.
    pub async fn done(&self, new: NewItem, summary: &str) -> Item {
        let mut item = self.add(new).await;
        self.step(&mut item, |item| decide(item, plan(1, WorkspaceMode::Shared))).await;
        let duty = item.duties()[0];
        self.step(&mut item, |_| begin(duty)).await;
        self.step(&mut item, |_| Command::Submit { duty, outcome: completed(summary, vec![judged(1)]) }).await;
        self.step(&mut item, |item| {
            decide(item, Decision::Complete { message: "Finished.".into(), commit_message: None })
        })
        .await;
        item
    }

    pub async fn load(&self, id: &str) -> Item {
        self.store.load(id).await.unwrap().unwrap()
    }

    /// The ids on the page, and the total.
    pub async fn list(&self, filter: Filter<'_>) -> (String, u64) {
        let (items, total) = self.store.list(filter).await.unwrap();
        (ids(&items), total)
    }

    pub async fn find(&self, search: &str) -> String {
        self.list(Filter { search: Some(search), ..ALL }).await.0
    }

    pub async fn sql(&self, sql: &str) {
        sqlx::raw_sql(sqlx::AssertSqlSafe(sql)).execute(&self.store.writer).await.unwrap();
    }

    /// How many rows each table holds.
    pub async fn rows(&self) -> Vec<(&'static str, i64)> {
        let mut counts = Vec::new();
        for table in
            ["items", "criteria", "actions", "runs", "messages", "events", "journal", "requests", "search", "memory"]
        {
            let count = sqlx::query_scalar(sqlx::AssertSqlSafe(format!("SELECT count(*) FROM {table}")));
            counts.push((table, count.fetch_one(&self.store.readers).await.unwrap()));
        }
        counts
    }

    pub async fn assert_sound(&self) {
        let verdict: String = sqlx::query_scalar("PRAGMA integrity_check").fetch_one(&self.store.writer).await.unwrap();
        assert_eq!(verdict, "ok");
    }
}

/// With spaces between them.
pub fn ids(items: &[Item]) -> String {
    items.iter().map(|item| item.id.as_str()).collect::<Vec<_>>().join(" ")
}
