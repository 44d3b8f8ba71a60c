//! The tool that lists skills and loads one, or one of its files.

use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use engine::{Abort, Output, Replay, Tool, ToolError};
use host::Workspace;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Skill, document, named};
use crate::web::presentation;

const MOST_FILES: usize = 50;

pub struct SkillTool {
    pub(super) skills: Arc<[Skill]>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// Leave it out to list all skills.
    name: Option<String>,
    /// One of the skill's files, to read that.
    file: Option<String>,
    /// Of a long text, from 1.
    page: Option<usize>,
}

#[async_trait]
impl Tool for SkillTool {
    type Args = Args;
    const NAME: &'static str = "Skill";
    const DESCRIPTION: &'static str = "Load a skill: instructions for a kind of task, which you then follow.";
    const REPLAY: Replay = Replay::Safe;
    const PARALLEL: bool = true;
    const INSPECTS: bool = false;

    async fn run(&self, args: Args, _abort: &Abort) -> Result<Output, ToolError> {
        let skills = self.skills.clone();
        crate::blocking(move || {
            let text = answer(&skills, &args)?;
            let page = presentation::page(&text, args.page)?;
            Ok(format!("{}{}", page.text, page.note))
        })
        .await
    }
}

fn answer(skills: &[Skill], args: &Args) -> Result<String, ToolError> {
    let Some(name) = args.name.as_deref().filter(|name| !name.trim().is_empty()) else {
        return Ok(skills.iter().map(|skill| format!("- {}: {}\n", skill.name, skill.description)).collect());
    };
    let skill = named(skills, name).ok_or_else(|| {
        ToolError::new(format!("There is no skill called {name}. Call Skill with no name to list them."))
    })?;
    let folder = &skill.folder;
    let unreadable = |name: &str, cause| ToolError::new(format!("{name} cannot be read: {cause}."));
    if let Some(file) = args.file.as_deref().filter(|file| !file.is_empty()) {
        let outside = |_| ToolError::new(format!("{file} is not inside the skill's folder. Name one of its files."));
        return document::text(&folder.confine(file).map_err(outside)?).map_err(|it| unreadable(file, it.to_string()));
    }
    let instructions = document::read(&skill.file).map_err(|cause| unreadable(&skill.name, cause))?.instructions;
    Ok(format!("The skill {} is in {}.{}\n\n{instructions}", skill.name, folder.root().display(), files(folder)))
}

fn files(folder: &Workspace) -> String {
    let is_main = |path: &Path| path.parent() == Some(folder.root()) && super::is_main(path);
    let mut walk = ignore::WalkBuilder::new(folder.root());
    walk.standard_filters(false).hidden(true).max_depth(Some(4)).sort_by_file_name(Ord::cmp);
    let found = walk.build().flatten().filter(|entry| entry.path().is_file() && !is_main(entry.path()));
    let mut names: Vec<_> = found.take(MOST_FILES + 1).map(|entry| folder.relative(entry.path())).collect();
    if let Some(last) = names.get_mut(MOST_FILES) {
        *last = "and more".into();
    }
    if names.is_empty() {
        return String::new();
    }
    format!(" Read its files with `file`, and run its scripts by their whole path: {}.", names.join(", "))
}
