mod arguments;
mod elsewhere;
mod files;
mod folders;
mod input;
mod items;
mod pages;
mod progress;
mod reference;
mod released;

use api::ItemView;
use clap::Parser;
use work::assignment::{Assignment, Policy};
use work::changes::Paths;
use work::{
    Action, ActionStatus, ActionType, Brief, Item, NewCriterion, NewItem, Run, RunStatus, Time, Usage, WorkspaceMode,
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
    let template = work::Template {
        criteria: vec![
            NewCriterion { text: None, check: Some("make test".into()), suggested: None },
            NewCriterion { text: Some("It reads well".into()), check: None, suggested: None },
        ],
        ..work::Template::new("Make add() add", "/home/user/calc")
    };
    let new = NewItem::of(ID.into(), template);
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
        access: work::Access::Workspace,
        warnings: Vec::new(),
        started_at: noon(),
        ended_at: has_ended.then(|| noon() + chrono::TimeDelta::seconds(75)),
        parked: false,
        requests: 3,
        usage: Usage { input: 4_000, output: 210, ..Usage::default() },
        refusals: 0,
        summary: has_ended.then(|| "The sign was wrong.".into()),
        response: None,
        files: Vec::new(),
        findings: Vec::new(),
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
        spans: Vec::new(),
        worktree: None,
        runs: vec![run],
    });
    item
}

/// The commands that a page offers, each of which must parse, without the program's name and the item's id.
fn offered(page: &str) -> Vec<String> {
    let commands = page.lines().filter_map(|line| line.find("workcenter ").map(|start| &line[start..]));
    let checked = commands.inspect(|command| assert!(parse(command).is_ok(), "{command}"));
    checked.map(|command| command.replace("workcenter ", "").replace(ID, "ID")).collect()
}

fn paths(names: &[&str]) -> Paths {
    names.iter().map(ToString::to_string).collect()
}

fn view(item: &Item) -> Box<ItemView> {
    Box::new(ItemView::of(item))
}
