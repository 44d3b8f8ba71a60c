//! As much of a Makefile as can be told without running it: explicit rules, plain variables and includes.

use std::collections::{HashMap, HashSet};
use std::path::Path;

/// In the order in which `make` looks.
const NAMES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
const MOST_FILES: usize = 50;
/// For one line. It ends variables that refer to themselves.
const MOST_EXPANSIONS: usize = 50;
const LONGEST_EXPANDED: usize = 100_000;

#[derive(Default)]
pub(super) struct Makefile {
    /// Itself and what it includes, relative to the folder that `make` runs in.
    pub files: Vec<String>,
    variables: HashMap<String, String>,
    rules: Vec<Rule>,
    by_target: HashMap<String, Vec<usize>>,
    first: Option<String>,
}

struct Rule {
    needs: String,
    recipe: Vec<String>,
}

impl Makefile {
    pub fn name_in(folder: &Path) -> Option<&'static str> {
        // By the listing, since a file system that ignores case would answer to two of the names.
        let listed: HashSet<_> = std::fs::read_dir(folder).ok()?.flatten().map(|entry| entry.file_name()).collect();
        NAMES.into_iter().find(|name| listed.contains(std::ffi::OsStr::new(name)))
    }

    pub fn read(folder: &Path, name: &str) -> Self {
        let mut makefile = Self { variables: [("MAKE".into(), "make".into())].into(), ..Self::default() };
        makefile.add(folder, name);
        makefile
    }

    pub fn has(&self, target: &str) -> bool {
        self.by_target.contains_key(target)
    }

    /// The lines that making these targets may run. With none given, those of the default one.
    pub fn recipes(&self, targets: &[&str]) -> Vec<String> {
        let mut waiting: Vec<_> = targets.iter().map(|target| target.to_string()).collect();
        if waiting.is_empty() {
            waiting.extend(self.variables.get(".DEFAULT_GOAL").or(self.first.as_ref()).cloned());
        }
        let (mut seen, mut lines) = (HashSet::new(), Vec::new());
        while let Some(target) = waiting.pop() {
            for at in self.by_target.get(&target).into_iter().flatten().filter(|at| seen.insert(**at)) {
                let Rule { needs, recipe } = &self.rules[*at];
                let needs = self.expanded(needs);
                let first = needs.split_whitespace().next().unwrap_or_default();
                let plain = |line: &String| self.expanded(line.trim_start_matches(['@', '-', '+', ' ', '\t']));
                lines.extend(recipe.iter().map(|line| plain(line).replace("$<", first)));
                waiting.extend(needs.split_whitespace().map(String::from));
            }
        }
        lines
    }

    fn add(&mut self, folder: &Path, name: &str) {
        if self.files.len() == MOST_FILES || self.files.iter().any(|known| known == name) {
            return;
        }
        self.files.push(name.into());
        for line in super::read(&folder.join(name)).unwrap_or_default().replace("\\\n", " ").lines() {
            if let (Some(command), Some(rule)) = (line.strip_prefix('\t'), self.rules.last_mut()) {
                rule.recipe.push(command.into());
                continue;
            }
            let line = line.split('#').next().unwrap_or_default().trim();
            if let Some(names) = line.trim_start_matches(['-', 's']).strip_prefix("include ") {
                self.expanded(names).split_whitespace().for_each(|name| self.add(folder, name));
            } else if let Some((name, value)) = line.split_once('=').filter(|(name, _)| !name.contains(';')) {
                self.assign(name, value.trim());
            } else if let Some((targets, rest)) = line.split_once(':') {
                self.add_rule(targets, rest.trim_start_matches(':'));
            }
        }
    }

    fn assign(&mut self, left: &str, value: &str) {
        let name = left.trim_end_matches([':', '?', '+']).split_whitespace().last().unwrap_or_default();
        let known = self.variables.entry(name.into()).or_default();
        if left.ends_with('+') {
            known.extend([" ", value]);
        } else if !left.ends_with('?') || known.is_empty() {
            *known = value.into();
        }
    }

    fn add_rule(&mut self, targets: &str, rest: &str) {
        for target in self.expanded(targets).split_whitespace().filter(|target| !target.starts_with('.')) {
            self.first.get_or_insert_with(|| target.into());
            self.by_target.entry(target.into()).or_default().push(self.rules.len());
        }
        let (needs, command) = rest.split_once(';').unwrap_or((rest, ""));
        self.rules.push(Rule { needs: needs.into(), recipe: vec![command.into()] });
    }

    /// An unknown variable, or a function, stays as it is written.
    fn expanded(&self, text: &str) -> String {
        let (mut text, mut from, mut left) = (text.to_owned(), 0, MOST_EXPANSIONS);
        while let Some(at) = text[from..].find('$').map(|at| from + at).filter(|_| left > 0) {
            let name = text[at + 1..].strip_prefix(['(', '{']).and_then(|rest| rest.split_once([')', '}', '$']));
            let known = name.and_then(|(name, _)| Some((name.len(), self.variables.get(name)?)));
            match known.filter(|(_, value)| text.len() + value.len() <= LONGEST_EXPANDED) {
                Some((length, value)) => {
                    text.replace_range(at..at + length + 3, value);
                    (from, left) = (at, left - 1);
                }
                None => from = at + 1,
            }
        }
        text
    }
}
