//! The commands with which a workspace already tests itself.

use std::fs;
use std::path::Path;

use super::makefile::Makefile;
use super::package::{self, Package};
use super::read;

const SCRIPTS: [&str; 6] = ["test", "check", "typecheck", "type-check", "lint", "build"];
const TARGETS: [&str; 4] = ["test", "tests", "check", "lint"];
/// A script with one of these never ends, or rewrites the files that it should judge.
const UNFIT: [&str; 5] = ["--watch", "--watchAll", "watch", "--fix", "--write"];
/// Each file, and what it must mention.
const PYTEST: [(&str, &str); 7] = [
    ("pytest.ini", ""),
    ("pytest.toml", ""),
    ("pyproject.toml", "pytest"),
    ("setup.cfg", "[tool:pytest]"),
    ("tox.ini", "[pytest]"),
    ("conftest.py", ""),
    ("tests/conftest.py", ""),
];
const PYTHONS: [(&str, &str); 4] = [
    ("uv.lock", "uv run pytest"),
    ("poetry.lock", "poetry run pytest"),
    (".venv/bin/python", ".venv/bin/python -m pytest"),
    ("venv/bin/python", "venv/bin/python -m pytest"),
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Suggestion {
    pub command: String,
    /// The file that it was read from, relative to the workspace.
    pub source: String,
}

/// Tests come before lints and builds.
pub fn checks(workspace: &Path) -> Vec<Suggestion> {
    let (scripts, targets) = (scripts(workspace), targets(workspace));
    let mut all: Vec<_> = [cargo(workspace), pytest(workspace), go(workspace)].into_iter().flatten().collect();
    all.extend(scripts.into_iter().chain(targets));
    all.sort_by_key(|suggestion| !suggestion.command.contains("test"));
    all
}

fn suggestion(command: impl Into<String>, source: impl Into<String>) -> Suggestion {
    Suggestion { command: command.into(), source: source.into() }
}

fn cargo(workspace: &Path) -> Option<Suggestion> {
    let has_members = read(&workspace.join("Cargo.toml"))?.lines().any(|line| line.trim().starts_with("[workspace"));
    Some(suggestion(if has_members { "cargo test --workspace" } else { "cargo test" }, "Cargo.toml"))
}

fn go(workspace: &Path) -> Option<Suggestion> {
    workspace.join("go.mod").is_file().then(|| suggestion("go test ./...", "go.mod"))
}

fn pytest(workspace: &Path) -> Option<Suggestion> {
    let configured = PYTEST.iter().find(|(file, mark)| read(&workspace.join(file)).is_some_and(|it| it.contains(mark)));
    let first_test = |folder: &str| {
        let names = fs::read_dir(workspace.join(folder)).ok()?.flatten().flat_map(|it| it.file_name().into_string());
        let is_test = |name: &String| name.ends_with("_test.py") || name.starts_with("test_") && name.ends_with(".py");
        names.filter(is_test).min().map(|name| format!("{folder}{name}"))
    };
    let source = configured.map(|(file, _)| file.to_string());
    let source = source.or_else(|| ["tests/", "test/", ""].into_iter().find_map(first_test))?;
    let python = PYTHONS.iter().find(|(file, _)| workspace.join(file).exists());
    Some(suggestion(python.map_or("python3 -m pytest", |(_, command)| command), source))
}

fn scripts(workspace: &Path) -> Vec<Suggestion> {
    let Some(package) = Package::read(workspace) else { return Vec::new() };
    let manager = package::manager(workspace);
    let suggest = |name: &&str| {
        let script = package.script(name).filter(|script| is_check(script))?;
        // `bun test` is Bun's own runner, and `yarn check` is Yarn's own command.
        let run = if *name == "test" && manager != "bun" { "" } else { "run " };
        // These watch for changes unless they are told that nobody is there.
        let unattended = if script.contains("react-scripts test") { "CI=true " } else { "" };
        Some(suggestion(format!("{unattended}{manager} {run}{name}"), package::MANIFEST))
    };
    SCRIPTS.iter().filter_map(suggest).collect()
}

/// npm's placeholder only prints and exits, as do those that people put in its place.
fn is_check(script: &str) -> bool {
    let commands = super::script::commands(script);
    commands.iter().any(|words| !matches!(words[0].as_str(), "echo" | "exit" | "true" | "false" | ":"))
        && !commands.iter().flatten().any(|word| UNFIT.contains(&word.as_str()))
}

fn targets(workspace: &Path) -> Vec<Suggestion> {
    let Some(name) = Makefile::name_in(workspace) else { return Vec::new() };
    let makefile = Makefile::read(workspace, name);
    TARGETS.iter().filter(|it| makefile.has(it)).map(|target| suggestion(format!("make {target}"), name)).collect()
}
