mod arguments;
mod input;
mod items;
mod pages;
mod progress;

use api::ItemView;
use clap::Parser;
use work::assignment::{Assignment, Policy};
use work::{
    Action, ActionStatus, ActionType, Brief, Item, Limits, NewCriterion, NewItem, Run, RunStatus, Terms, Time, Usage,
    WorkspaceMode,
};

use crate::args::Cli;
use crate::page::{Look, Page};

const ID: &str = "3f2a9c1d77e0";

fn noon() -> Time {
    "2026-03-01T12:00:00Z".parse().unwrap()
}

fn text(page: &Page) -> String {
    page.render(Look::default())
}

/// A line as a shell would read it, with the program's name.
fn parse(line: &str) -> Result<Cli, clap::Error> {
    Cli::try_parse_from(shlex::split(line).unwrap())
}

/// Just created, with one check and one criterion in words.
fn item() -> Item {
    let new = NewItem {
        id: ID.into(),
        goal: "Make add() add".into(),
        title: None,
        criteria: vec![
            NewCriterion { text: None, check: Some("make test".into()) },
            NewCriterion { text: Some("It reads well".into()), check: None },
        ],
        workspace: "/home/user/calc".into(),
        target: work::Target::WorkspaceFiles,
        attachments: Vec::new(),
        terms: Terms { limits: Limits::STANDARD, cache_read_weight: 0.1, overnight: false },
        memory: true,
        separate_review: false,
        link: None,
        draft: false,
        scripted: false,
    };
    work::create(new, noon()).unwrap().item
}

/// With one Action, which has had one Run.
fn planned(status: ActionStatus, run: RunStatus) -> Item {
    let mut item = item();
    let brief = Brief {
        r#type: ActionType::Implement,
        objective: "Mend the sign".into(),
        approach: "Edit calc.py".into(),
        expected_result: "It adds".into(),
        workspace: WorkspaceMode::Shared,
        sources: Vec::new(),
    };
    let has_ended = run != RunStatus::Running;
    let run = Run {
        number: 1,
        status: run,
        assignment: Assignment { vp: "builder".into(), model: "local/small".into(), fallback: None, effort: None },
        started_at: noon(),
        ended_at: has_ended.then(|| noon() + chrono::TimeDelta::seconds(75)),
        parked: false,
        requests: 3,
        usage: Usage { input: 4_000, output: 210, ..Usage::default() },
        refusals: 0,
        summary: has_ended.then(|| "The sign was wrong.".into()),
        response: None,
        files: Vec::new(),
    };
    item.coordinator.due.clear();
    item.needs_baseline = false;
    item.actions.push(Action {
        number: 1,
        brief,
        status,
        generation: 1,
        plan: 1,
        created_at: noon(),
        attempts: 0,
        policy: Policy::default(),
        wait: None,
        doubted: None,
        inbox: Vec::new(),
        runs: vec![run],
    });
    item
}

fn view(item: &Item) -> Box<ItemView> {
    Box::new(ItemView::of(item))
}
