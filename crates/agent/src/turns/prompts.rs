//! Fills in the prompts, which are the Markdown files in `prompts/`.

use std::sync::LazyLock;

use host::Workspace;
use minijinja::{Environment, State, Value, context};
use work::Fault;
use work::text::clip;

use crate::failure::internal;

macro_rules! prompts {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../prompts/", $name)))),*] };
}

static PROMPTS: LazyLock<Result<Environment<'static>, minijinja::Error>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_trim_blocks(true);
    environment.set_lstrip_blocks(true);
    environment
        .add_filter("clip", |state: &State, text: &str, bytes: usize| clip(text, scaled(state, bytes)).into_owned());
    environment.add_filter("latest", |state: &State, mut list: Vec<Value>, count: usize| {
        list.split_off(list.len().saturating_sub(scaled(state, count)))
    });
    environment.add_filter("headline", work::text::headline);
    environment.add_filter("grouped", work::text::grouped);
    environment.add_filter("code", code);
    environment.add_filter("fenced", fenced);
    environment.add_filter("plain", plain);
    environment.add_function("scaled", scaled);
    for (name, source) in prompts!(
        "coordinator.md",
        "report.md",
        "executor.md",
        "sub-agent.md",
        "session.md",
        "recap.md",
        "place.md",
        "brief.md",
        "background.md",
        "result.md",
        "parts.md",
        "pull.md",
        "issue.md",
        "review.md",
        "receipt.md"
    ) {
        environment.add_template(name, source)?;
    }
    Ok(environment)
});

fn scaled(state: &State, size: usize) -> usize {
    (size >> state.lookup("halvings").and_then(|halvings| halvings.as_usize()).unwrap_or(0)).max(1)
}

/// More backticks than `text` has in a row, so that it cannot end its own span or block.
fn backticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|letter| letter != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

fn code(text: &str) -> String {
    let (ticks, gap) = (backticks(text, 1), if text.contains('`') { " " } else { "" });
    format!("{ticks}{gap}{}{gap}{ticks}", text.replace(char::is_control, " "))
}

fn fenced(text: &str) -> String {
    format!("{0}text\n{1}\n{0}", backticks(text, 3), text.trim_end())
}

/// On one line, and with nothing that Markdown would take for HTML, a link or an image.
fn plain(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    // Inside a code span these are text already, and a backslash would show.
    let is_balanced = line.matches('`').count() % 2 == 0 && !line.contains("``") && !line.contains('\\');
    let escaped = |part: &str| part.replace('\\', "\\\\").replace('<', "\\<").replace('[', "\\[");
    let parts = line
        .split('`')
        .enumerate()
        .map(|(place, part)| if is_balanced && place % 2 == 1 { part.into() } else { escaped(part) });
    parts.collect::<Vec<String>>().join(if is_balanced { "`" } else { "\\`" })
}

pub fn render(name: &str, values: &Value) -> Result<String, Fault> {
    let template = PROMPTS.as_ref().map_err(internal)?.get_template(name).map_err(internal)?;
    Ok(template.render(values).map_err(internal)?.trim().into())
}

/// Halves every size that the prompt gives to `clip`, `latest` or `scaled`, until it fits.
pub fn render_within(name: &str, values: &Value, bytes: usize) -> Result<String, Fault> {
    let mut text = String::new();
    for halvings in 0..6 {
        text = render(name, &context! { halvings, ..values.clone() })?;
        if text.len() <= bytes {
            break;
        }
    }
    Ok(clip(&text, bytes).into())
}

/// What lies at the top of a workspace, which saves a model its first look.
pub fn listing(workspace: &Workspace) -> String {
    const SHOWN: usize = 60;
    let entries = std::fs::read_dir(workspace.root()).into_iter().flatten().flatten().take(5_000);
    let name = |entry: std::fs::DirEntry| {
        let slash = if entry.file_type().is_ok_and(|kind| kind.is_dir()) { "/" } else { "" };
        format!("{}{slash}", entry.file_name().to_string_lossy().replace(char::is_control, "?"))
    };
    let mut names: Vec<_> = entries.map(name).collect();
    names.sort_by_key(|name| (name.starts_with('.'), name.to_lowercase()));
    if names.len() > SHOWN {
        names.splice(SHOWN.., ["and more".to_owned()]);
    }
    if names.is_empty() { "nothing".into() } else { names.join(", ") }
}
