//! Skills: folders of instructions that a model loads when its task calls for them.

pub(crate) mod document;
#[cfg(test)]
mod tests;
mod tool;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine::Toolbox;
use host::Workspace;

use self::document::Document;
use crate::web::presentation::one_line;

const IN_WORKSPACE: [&str; 2] = [".agents/skills", ".claude/skills"];
const MOST_SKILLS: usize = 500;
const CATALOGUE: usize = 1024;

#[derive(Debug, Clone, PartialEq)]
struct Skill {
    name: String,
    description: String,
    /// Its SKILL.md.
    file: PathBuf,
    /// Where it really was when it was found, so that a link put in its place later leads nowhere.
    folder: Workspace,
}

/// The skills that one Run can use.
#[derive(Debug, Clone, Default)]
pub struct Skills {
    found: Arc<[Skill]>,
    warnings: Vec<String>,
}

impl Skills {
    /// `own` is the user's folder of skills. Of two with one name, the first found stands. It reads files, and blocks.
    pub fn find(workspace: &Path, own: &Path) -> Self {
        let (mut found, mut warnings) = (Vec::<Skill>::new(), Vec::new());
        let roots = IN_WORKSPACE.map(|root| workspace.join(root));
        let folders = roots.iter().map(PathBuf::as_path).chain([own]).flat_map(entries);
        for (index, file) in
            folders.filter_map(|folder| entries(&folder).into_iter().find(|it| is_main(it))).enumerate()
        {
            if index == MOST_SKILLS {
                warnings.push(format!("Only the first {MOST_SKILLS} skills are offered. Remove some."));
                break;
            }
            let folder = Workspace::open(file.parent().unwrap_or(&file)).map_err(|_| "its folder is gone".to_owned());
            match folder.and_then(|folder| Ok((document::read(&file)?, folder))) {
                Ok((document, _)) if document.for_people || named(&found, &document.name).is_some() => {}
                Ok((Document { name, description, .. }, folder)) => {
                    found.push(Skill { name, description, file, folder })
                }
                Err(cause) => warnings.push(format!("The skill in {} is left out: {cause}.", file.display())),
            }
        }
        Self { found: found.into(), warnings }
    }

    /// For the user: one for each skill that cannot be used.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// For the system prompt, in at most 1,024 bytes. Empty if there are no skills.
    pub fn catalogue(&self) -> String {
        const HEAD: &str = "Skills are instructions for kinds of task. If one fits, load it with the Skill tool first.";
        const ROOM_FOR_THE_REST: usize = 64;
        if self.found.is_empty() {
            return String::new();
        }
        let room = CATALOGUE - ROOM_FOR_THE_REST;
        // Few skills get long descriptions, and many get short ones.
        let share = ((room - HEAD.len()) / self.found.len()).max(90) - "\n- …".len();
        let mut text = HEAD.to_owned();
        for (index, skill) in self.found.iter().enumerate() {
            let line = format!("\n- {}", one_line(&format!("{}: {}", skill.name, skill.description), share));
            if text.len() + line.len() > room {
                return format!("{text}\nThere are {} more. Skill with no name lists all.", self.found.len() - index);
            }
            text += &line;
        }
        text
    }

    /// The Skill tool, if there are skills. It changes nothing.
    pub fn tools(&self) -> Toolbox {
        if self.found.is_empty() {
            return Toolbox::default();
        }
        Toolbox::default().with(tool::SkillTool { skills: self.found.clone() })
    }
}

fn named<'a>(skills: &'a [Skill], name: &str) -> Option<&'a Skill> {
    let name = name.trim().to_lowercase();
    skills.iter().find(|skill| skill.name.to_lowercase() == name)
}

/// In order, without hidden ones. None if `folder` is no folder.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut paths: Vec<_> = visible.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn is_main(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("SKILL.md"))
}
