//! Items with something in every table, and in nearly every field.

use std::time::Duration;

use work::assignment::{Effort, Policy, VpChoice};
use work::changes::{Paths, Worktree};
use work::evidence::{Check, CheckEnding, Cited, Finding, Ground, Scene};
use work::schedule::{Advance, Every, NewPlan, Plan, Schedule, Start, Tick};
use work::*;

use super::fixture::*;
use crate::{Commit, Journal, NewEntry, Paused, ScheduleCommit};

fn check(code: i32) -> Check {
    Check::new("make test", CheckEnding::Exited { code }, "1 test ran\n", 40)
}

fn ran(code: i32) -> Finding {
    Finding { criterion: 1, ground: Ground::Check(check(code)) }
}

fn fault(duty: Duty, kind: FaultKind) -> Command {
    Command::Fault {
        duty,
        fault: Fault::new(kind, "The provider said no."),
        retry_after: Some(Duration::from_hours(1)),
    }
}

/// Oldest first: `done`, `rich`, `held`, `blocked` `spent` and `apart`.
pub async fn fill(db: &Db) -> Vec<Item> {
    let done = db.done(new_item("done", "Find the sign error"), "A wombat sign").await;
    let rich = rich(db).await;
    let link = Some(Link { item: "rich".into(), kind: LinkKind::After, result: None });
    let held = db.add(NewItem { link, ..new_item("held", "Release it") }).await;
    let mut blocked = db.add(new_item("blocked", "Tidy up")).await;
    db.step(&mut blocked, |item| fault(item.duties()[0], FaultKind::Key)).await;
    let mut spent = db.add(new_item("spent", "Rewrite it all")).await;
    db.step(&mut spent, |item| reserve(item.duties()[0], 3_000_000)).await;
    vec![done, rich, held, blocked, spent, apart(db).await]
}

/// A schedule that has missed a time, run one and skipped one for its condition, and an item that waits for its time.
pub async fn schedules(db: &Db) {
    let day = |days| noon() + chrono::TimeDelta::days(days);
    let (on, zone) = (Some(vec!["mon".into(), "tue".into(), "wed".into()]), Some("Europe/Berlin".into()));
    let new = NewPlan { every: Every::Week, on, at: "7:00".into(), zone, from: None, until: None, count: Some(9) };
    let (plan, template) = (Plan::read(&new, None, noon()).unwrap(), Template::new("Update it", WORKSPACE));
    let start = Some(Start { at: day(1), zone: plan.zone, paused: false });
    let mut next = Schedule::create("weekly".into(), plan, template, Some("make test"), noon()).unwrap();
    advance(db, None, &next, Some("request-2")).await.unwrap();
    for (days, code) in [(2, 0), (3, 1)] {
        let before = next.schedule;
        let tick =
            Tick { now: day(days), rehearsal: false, overlaps: false, condition: Some(check(code)), id: "run".into() };
        next = before.take_tick(tick).unwrap();
        advance(db, Some(&before), &next, None).await.unwrap();
    }
    db.add(NewItem { start, ..new_item("timed", "Release it") }).await;
    db.store.mark_paused(&Paused { id: "timed".into(), is_schedule: false, control: 1 }).await.unwrap();
    db.store.catch_up(noon()).await.unwrap();
}

/// An item whose pull request has a failed job and a review to mend.
pub async fn pull(db: &Db) {
    use work::pull::*;
    let [remote, forge, project, base] = ["origin", "tea", "team/shop", "trunk"].map(String::from);
    let route = Some(Route { remote, forge, project, base });
    let new = with(new_item("pull", "Round it"), |it| (it.target, it.route) = (Target::Merge, route));
    let mut item = db.add(new).await;
    let (it, commit) = (&mut item, || "c1".to_owned());
    let seated = PullFact::Seated { worktree: Worktree::new("/branch".into(), "b1".into()), commit: "c0".into() };
    db.step(it, |_| Command::Pull { duty: None, fact: seated }).await;
    db.step(it, |item| decide(item, plan(1, WorkspaceMode::Shared))).await;
    db.step(it, |item| begin(item.duties()[0])).await;
    db.step(it, |item| Command::Submit { duty: item.duties()[0], outcome: completed("Round.", vec![judged(1)]) }).await;
    db.step(it, |item| decide(item, Decision::Complete { message: "Rounded.".into(), commit_message: None })).await;
    let job = Job { id: "1".into(), name: "lint".into(), state: JobState::Failed, url: None, summary: "No".into() };
    let comments = vec![LineComment { path: "a.py".into(), line: Some(3), text: "Why?".into() }];
    let (id, author, body) = ("2".into(), "reviewer".into(), "Not yet".into());
    let review =
        Review { id, author, counts: true, verdict: Verdict::ChangesRequested, commit: Some(commit()), body, comments };
    let report = Box::new(Report {
        number: 7,
        url: "https://forge.invalid/7".into(),
        state: PullState::Open,
        head: commit(),
        base: "trunk".into(),
        merge_commit: None,
        conflict: Some(false),
        rules: ForgeRules::Unmet { reason: "It needs an approval.".into() },
        jobs: vec![job],
        reviews: vec![review],
    });
    let conflicts = Paths::from_iter(["a.py".to_owned()]);
    for fact in [
        PullFact::Unsettled { commit: commit(), is_theirs: false },
        PullFact::Settled { checkpoint: "b2".into() },
        PullFact::Checked { commit: commit() },
        PullFact::Pushed { commit: commit() },
        PullFact::Published { number: 7, expects_ci: true },
        PullFact::Looked { report, logs: vec![("1".into(), "E501".into())], steady: true },
        PullFact::Merging { commit: "c2".into(), conflicts, base: Some("b3".into()) },
        PullFact::Trouble(Some(Trouble { text: "No answer.".into(), lasting: false })),
    ] {
        db.step(it, |item| Command::Pull { duty: Some(item.duties()[0]), fact }).await;
    }
}

pub async fn advance(
    db: &Db,
    before: Option<&Schedule>,
    next: &Advance,
    request_id: Option<&str>,
) -> Result<(), crate::Error> {
    db.store.commit_schedule(ScheduleCommit { before, next, alert: None, request_id }).await
}

/// An isolated item, in which an Action changed files and an integration has met a conflict.
async fn apart(db: &Db) -> Item {
    let template = Template {
        custom_delivery: Some("A tagged release".into()),
        access: Access::Full,
        isolation: Some(Isolation { base: Some("trunk".into()), carry: None }),
        setup: Some("npm ci".into()),
        unattended: true,
        ..Template::new("Split the parser", WORKSPACE)
    };
    let mut item = db.add(NewItem::of("apart".into(), template)).await;
    let it = &mut item;
    let paths = || Paths::from_iter(["src/parser.py".to_owned()]);
    let isolated = |action| Fact::Isolated { action, worktree: Worktree::new("/worktree".into(), "b1".into()) };
    db.step(it, |_| Command::Record(isolated(None))).await;
    db.step(it, |item| decide(item, plan(1, WorkspaceMode::Shared))).await;
    db.step(it, |item| begin(item.duties()[0])).await;
    let warnings = vec!["Access is full.".into()];
    for fact in [
        Fact::Warned { action: 1, warnings },
        Fact::Opened { action: 1, from: "b1".into() },
        Fact::Closed { action: 1, to: "b2".into(), paths: paths() },
        Fact::Untouched(vec!["Makefile".into()]),
    ] {
        db.step(it, |_| Command::Record(fact)).await;
    }
    let named = vec![Cited { path: "Makefile".into(), digest: "77aa".into() }];
    let scene =
        Scene { checkpoint: Some("b2".into()), wrote: paths(), tests: paths(), grown: true, named, altered: paths() };
    let seen = Finding { criterion: 1, ground: Ground::Check(Check { scene, ..check(0) }) };
    db.step(it, |item| Command::Submit { duty: item.duties()[0], outcome: completed("Split.", vec![seen]) }).await;
    db.step(it, |item| decide(item, plan(1, WorkspaceMode::IsolatedWrite))).await;
    db.step(it, |_| Command::Record(isolated(Some(2)))).await;
    db.step(it, |item| begin(item.duties()[0])).await;
    db.step(it, |item| Command::Submit { duty: item.duties()[0], outcome: completed("Apart.", vec![ran(0)]) }).await;
    let brief = Brief { workspace: WorkspaceMode::Integrate, sources: vec![2], ..it.actions[1].brief.clone() };
    let actions = vec![(brief, Policy::default())];
    db.step(it, |item| {
        decide(item, Decision::CreateActions { message: "Join.".into(), title: None, actions, assumptions: Vec::new() })
    })
    .await;
    db.step(it, |item| Command::Unmerged { duty: item.duties()[0], paths: paths() }).await;
    db.store.put_sub_agent("apart", (3, 1), r#"{"task":"Look"}"#).await.unwrap();
    let journal = Journal { action: 3, sub_agent: Some(1) };
    db.store.append("apart", &NewEntry { journal, ..entry(3, r#"{"said":"Look"}"#) }).await.unwrap();
    item
}

async fn rich(db: &Db) -> Item {
    let criteria = vec![
        NewCriterion { text: None, check: Some("make test".into()), suggested: None },
        NewCriterion { text: Some("It is tidy".into()), check: None, suggested: None },
        NewCriterion { text: Some("It is fast".into()), check: None, suggested: None },
    ];
    let notes = Attachment { id: "5e1a".into(), name: "笔记.txt".into(), media_type: "text/plain".into(), bytes: 12 };
    let link = Some(Link { item: "done".into(), kind: LinkKind::FollowUp, result: Some("A wombat sign".into()) });
    let new = new_item("rich", "修复加法函数 🙂\nIt's \"add\"");
    let new = with(new, |it| (it.criteria, it.attachments) = (criteria, vec![notes.clone()]));
    let mut item = db.add(NewItem { link, ..new }).await;
    let it = &mut item;
    db.step(it, |item| Command::Baseline { duty: item.duties()[0], checks: vec![check(1)] }).await;
    db.step(it, |_| say("Speed does not matter.")).await;
    let (message, criteria) = ("Dropped.".into(), Some(vec!["It is tidy".into()]));
    db.step(it, |item| decide(item, Decision::RefineContract { message, goal: None, criteria })).await;
    db.step(it, |item| Command::CoordinatorFailed { duty: item.duties()[0], reason: "It only talked.".into() }).await;
    db.step(it, |item| decide(item, plan(6, WorkspaceMode::Read))).await;
    let duties = it.duties();
    for duty in &duties {
        db.step(it, |_| begin(*duty)).await;
    }

    let usage = Usage { input: 900, cache_read: 4_000, cache_write: 50, output: 70 };
    for charge in [Charge::Reported { usage, cost: Some(0.25) }, Charge::Lost] {
        db.step(it, |_| reserve(duties[0], 8_000)).await;
        db.step(it, |item| Command::Settle { reservation: item.revision, charge }).await;
    }
    for (place, outcome) in [
        (0, completed("Too early.", vec![ran(1)])),
        (0, completed("Mended.", vec![ran(0), judged(2)])),
        (1, Outcome::Waiting { summary: "Unsure.".into(), question: "Which colour?".into() }),
        (2, Outcome::Retryable { summary: "The mirror was down.".into() }),
        (3, Outcome::Retryable { summary: "The mirror was down.".into() }),
    ] {
        db.step(it, |_| Command::Submit { duty: duties[place], outcome }).await;
    }
    db.step(it, |item| begin(Duty::Execute { action: 3, generation: item.actions[2].generation })).await;
    let vp = Some(VpChoice::Pool(vec!["builder".into(), "critic".into()]));
    let policy = Policy { vp, model: Some("fast".into()), effort: Some(Effort::High) };
    db.step(it, |_| user(Change::Retry { action: 4, generation: None, policy })).await;
    db.step(it, |_| Command::Doubt { action: 4, entry: 2, command: "make deploy".into() }).await;
    db.step(it, |_| Command::RunFailed { duty: duties[4], reason: "It made no progress.".into() }).await;
    db.step(it, |item| reserve(Duty::Execute { action: 3, generation: item.actions[2].generation }, 6_000)).await;
    db.step(it, |item| Command::Occupy { duty: item.duties()[0], occupation: Occupation::Deciding }).await;
    db.step(it, |_| fault(duties[5], FaultKind::RateLimit)).await;
    db.step(it, |_| user(Change::Extend(LimitChanges { requests: Some(5), ..LimitChanges::default() }))).await;
    db.step(it, |_| user(Change::Deliver(Target::Ask))).await;

    let reply =
        Change::Reply { text: "请用空格".into(), action: Some(3), generation: None, attachments: vec![notes] };
    let next = apply(it, user(reply), noon()).unwrap();
    let journal = [entry(3, r#"{"said":"你好"}"#), entry(3, r#"{"ran":"ls"}"#)];
    let commit = Commit { request_id: Some("request-1"), journal: &journal, ..commit_of(Some(it), &next) };
    db.store.commit(commit).await.unwrap();
    next.item
}

pub async fn caller(db: &Db) {
    let mut new = new_item("called", "Feed them");
    new.template.criteria = vec![work::NewCriterion { check: Some("make feed".into()), ..Default::default() }];
    let mut item = db.add(work::NewItem { caller: Some("编辑器".into()), ..new }).await;
    db.step(&mut item, |_| Command::Relay { text: "Twice a day.".into(), action: None }).await;
}
