//! Working out all that a patch would do, before anything is touched.

use std::path::{Path, PathBuf};

use engine::ToolError;
use host::Workspace;

use super::parse::{Hunk, Line, Operation};
use super::update::update;
use crate::file_write::{in_the_manner_of, require_whole};
use crate::seen::Readings;
use crate::target::Target;
use crate::text::counted;

#[derive(Default)]
pub struct Plan {
    pub writes: Vec<Write>,
    /// They follow the writes. With no destination it is a deletion.
    pub moves: Vec<(PathBuf, Option<PathBuf>)>,
    /// A line for each operation.
    pub report: Vec<String>,
}

pub struct Write {
    pub target: Target,
    pub content: Vec<u8>,
    /// The model gave all of the content.
    pub is_whole: bool,
}

impl Plan {
    pub fn of(operations: &[Operation], workspace: &Workspace, seen: &Readings) -> Result<Self, ToolError> {
        let mut plan = Self::default();
        for operation in operations {
            match operation {
                Operation::Add { path, content } => plan.add(Target::open(workspace, path)?, content, seen)?,
                Operation::Delete { path } => {
                    let from = plan.leaving(workspace, path)?;
                    plan.report.push(format!("Deleted {}", workspace.relative(&from)));
                    plan.moves.push((from, None));
                }
                Operation::Update { path, to, hunks } => {
                    let to = to.filter(|to| entry(workspace, to).ok() != entry(workspace, path).ok());
                    if hunks.iter().any(Hunk::changes) {
                        plan.update(Target::open(workspace, path)?, hunks)?;
                    } else if to.is_none() {
                        return Err(ToolError::new(format!(
                            "The part for {path} has no line that starts with - or +."
                        )));
                    }
                    to.map_or(Ok(()), |to| plan.shift(workspace, path, to))?;
                }
            }
        }
        plan.writes.iter().try_for_each(|write| write.target.refuse_stand_ins(&write.content))?;
        Ok(plan)
    }

    fn add(&mut self, target: Target, content: &str, seen: &Readings) -> Result<(), ToolError> {
        // Deleting a file and adding it again is how a model rewrites it.
        let deletion = self.moves.iter().position(|(from, to)| *from == target.path && to.is_none());
        let is_rewritten = deletion.map(|place| self.moves.remove(place)).is_some();
        self.report.retain(|line| line.strip_prefix("Deleted ") != Some(&target.name));
        self.require_untouched(&target.path, &target.name)?;
        let old = target.content.as_deref().unwrap_or_default();
        if !old.is_empty() && !is_rewritten {
            require_whole(&target.name, &seen.knowledge(&target.path, old))?;
        }
        let verb = if target.content.is_some() { "Replaced" } else { "Created" };
        self.report.push(format!("{verb} {} ({})", target.name, counted(content.lines().count(), "line")));
        self.writes.push(Write { content: in_the_manner_of(old, content.into()), target, is_whole: true });
        Ok(())
    }

    fn update(&mut self, target: Target, hunks: &[Hunk]) -> Result<(), ToolError> {
        let name = target.name.clone();
        let earlier = self.writes.iter().position(|write| write.target.path == target.path);
        let earlier = earlier.map(|place| self.writes.remove(place));
        self.require_untouched(&target.path, &name)?;
        let before = earlier.as_ref().map(|write| &write.content).or(target.content.as_ref());
        let before =
            before.ok_or_else(|| ToolError::new(format!("{name} does not exist. Find it with Glob, or add it.")))?;
        let updated = update(before, hunks).map_err(|cause| ToolError::new(format!("In {name}, {cause}")))?;
        let lines = || hunks.iter().flat_map(|hunk| &hunk.lines);
        let added = lines().filter(|line| matches!(line, Line::Added(_))).count();
        let removed = lines().filter(|line| matches!(line, Line::Removed(_))).count();
        let caution = updated.loose_at.map_or_else(String::new, |line| {
            format!(
                ". At line {line} the file's indentation or punctuation was not as you gave it: check the new lines"
            )
        });
        self.report.push(format!("Updated {name} (+{added} -{removed}){caution}"));
        self.writes.push(Write { target, content: updated.content, is_whole: earlier.is_some_and(|it| it.is_whole) });
        Ok(())
    }

    fn shift(&mut self, workspace: &Workspace, path: &str, to: &str) -> Result<(), ToolError> {
        // The file may just have been updated.
        let update = self.writes.pop_if(|write| workspace.confine(path).is_ok_and(|real| real == write.target.path));
        let (from, destination) = (self.leaving(workspace, path)?, entry(workspace, to)?);
        self.writes.extend(update);
        let name = workspace.relative(&destination);
        self.require_untouched(&destination, &name)?;
        if to.ends_with('/') || destination.symlink_metadata().is_ok() {
            return Err(ToolError::new(format!(
                "{to} exists already or names a folder. Move {path} to a new file's path."
            )));
        }
        self.report.push(format!("Moved {} to {name}", workspace.relative(&from)));
        self.moves.push((from, Some(destination)));
        Ok(())
    }

    /// A file or a link that is to be moved or deleted.
    fn leaving(&self, workspace: &Workspace, path: &str) -> Result<PathBuf, ToolError> {
        let from = entry(workspace, path)?;
        self.require_untouched(&from, path)?;
        match from.symlink_metadata() {
            Ok(metadata) if metadata.is_dir() => Err(ToolError::new(format!("{path} is a folder. Use Bash."))),
            Ok(_) => Ok(from),
            Err(_) => Err(ToolError::new(format!("{path} does not exist. Find it with Glob."))),
        }
    }

    /// Steps that depend on each other could not be undone by looking.
    fn require_untouched(&self, path: &Path, name: &str) -> Result<(), ToolError> {
        let moved = self.moves.iter().flat_map(|(from, to)| [Some(from), to.as_ref()]).flatten();
        if self.writes.iter().map(|write| &write.target.path).chain(moved).any(|touched| touched == path) {
            return Err(ToolError::new(format!("{name} is changed in two ways. Make those changes in two patches.")));
        }
        Ok(())
    }
}

/// Where a name is in its folder. Unlike a real location, that is the link itself if it is one.
pub fn entry(workspace: &Workspace, path: &str) -> Result<PathBuf, ToolError> {
    let given = Path::new(path);
    match (given.parent().and_then(Path::to_str), given.file_name()) {
        (Some(folder), Some(name)) => Ok(workspace.confine(folder).map_err(ToolError::new)?.join(name)),
        _ => Err(ToolError::new(format!("{path:?} is not the path of a file."))),
    }
}
