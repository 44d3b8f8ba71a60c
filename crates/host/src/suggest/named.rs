//! The files that a check's command names. An edit to one may change what the check proves.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use ignore::overrides::OverrideBuilder;

use super::makefile::Makefile;
use super::package::{self, Package};
use super::script;
use crate::platform::Canonical;

/// Scripts and recipe lines that are followed for one command.
const MOST_SCRIPTS: usize = 2000;
const SHELLS: [&str; 4] = ["sh", "bash", "dash", "zsh"];
const FOLDER_OPTIONS: [&str; 5] = ["-C", "--directory", "--prefix", "--dir", "--cwd"];
/// A word of a command, and the files that can switch off what it runs.
const SETTINGS: [(&str, &[&str]); 6] = [
    ("npm", &[".npmrc"]),
    ("pnpm", &[".npmrc"]),
    ("yarn", &[".yarnrc", ".yarnrc.yml"]),
    ("bun", &["bunfig.toml"]),
    ("pytest", &["pyproject.toml", "setup.cfg"]),
    ("cargo", &["Cargo.toml", ".cargo/config.toml", ".cargo/config"]),
];

/// Sorted, and relative to the workspace. Only files that exist now are found. Package scripts and Make targets
/// are followed, and their `package.json` or Makefile counts.
pub fn named_files(command: &str, workspace: &Path) -> Vec<String> {
    let Ok(root) = workspace.canonical() else { return Vec::new() };
    let mut search = Search { waiting: vec![(root.clone(), command.into())], root, found: BTreeSet::new() };
    let mut seen = HashSet::new();
    while let Some((folder, script)) = search.waiting.pop().filter(|_| seen.len() < MOST_SCRIPTS) {
        if seen.insert((folder.clone(), script.clone())) {
            search.script(folder, &script);
        }
    }
    search.found.into_iter().collect()
}

struct Search {
    root: PathBuf,
    /// Each script with the folder that it runs in.
    waiting: Vec<(PathBuf, String)>,
    found: BTreeSet<String>,
}

impl Search {
    fn script(&mut self, mut folder: PathBuf, script: &str) {
        for words in script::commands(&script.replace("\r\n", "\n")) {
            let words: Vec<_> = words.iter().map(String::as_str).collect();
            if let ["cd", target] = words[..] {
                folder = folder.join(target).canonical().unwrap_or(folder);
                continue;
            }
            // Any word may be the program, after `env`, `timeout 60` and their like.
            for (at, word) in words.iter().enumerate() {
                self.word(&folder, word);
                let rest = &words[at + 1..];
                let program = word.rsplit('/').next().unwrap_or(word);
                let settings = SETTINGS.iter().filter(|(name, _)| *name == program).flat_map(|(_, files)| *files);
                settings.for_each(|name| self.file(&folder.join(name)));
                match program {
                    "make" | "gmake" => self.make(&folder, rest),
                    "run-s" | "run-p" | "npm-run-all" => self.package(&folder, rest),
                    name if package::MANAGERS.contains(&name) => self.package(&folder, rest),
                    name if name.starts_with("python") => self.modules(&folder, rest),
                    name if SHELLS.contains(&name) => {
                        let inline = rest.windows(2).find(|pair| pair[0].starts_with('-') && pair[0].ends_with('c'));
                        self.waiting.extend(inline.map(|pair| (folder.clone(), pair[1].into())));
                    }
                    _ => {}
                }
            }
        }
    }

    /// Also the file in `--config=a.toml`, in `test_a.py::test_b` and in `checks/*.sh`.
    fn word(&mut self, folder: &Path, word: &str) {
        for name in [Some(word), word.split_once('=').map(|it| it.1), word.split_once("::").map(|it| it.0)] {
            name.into_iter().for_each(|name| self.file(&folder.join(name)));
        }
        let (inner, pattern) = word.rsplit_once('/').unwrap_or((".", word));
        let inner = folder.join(inner);
        if pattern.contains(['*', '?'])
            && let Ok(glob) = OverrideBuilder::new(&inner).add(pattern).and_then(|builder| builder.build())
        {
            let paths = fs::read_dir(&inner).into_iter().flatten().flatten().map(|entry| entry.path());
            paths.filter(|path| glob.matched(path, false).is_whitelist()).for_each(|path| self.file(&path));
        }
    }

    /// Of a link, both it and what it leads to.
    fn file(&mut self, path: &Path) {
        if !path.is_file() {
            return;
        }
        let itself = path.parent().and_then(|parent| Some(parent.canonical().ok()?.join(path.file_name()?)));
        for path in itself.into_iter().chain(path.canonical()) {
            self.found.extend(path.strip_prefix(&self.root).map(|inside| inside.to_string_lossy().into_owned()));
        }
    }

    fn modules(&mut self, folder: &Path, arguments: &[&str]) {
        for module in arguments.iter().skip_while(|word| **word != "-m").skip(1) {
            let path = module.replace('.', "/");
            self.file(&folder.join(format!("{path}.py")));
            self.file(&folder.join(format!("{path}/__main__.py")));
        }
    }

    fn package(&mut self, folder: &Path, arguments: &[&str]) {
        let folder = folder.join(option(arguments, &FOLDER_OPTIONS).unwrap_or("."));
        let Ok(folder) = folder.canonical() else { return };
        let mut above = folder.ancestors().take_while(|step| step.starts_with(&self.root));
        let Some(folder) = above.find(|step| step.join(package::MANIFEST).is_file()) else { return };
        self.file(&folder.join(package::MANIFEST));
        let Some(package) = Package::read(folder) else { return };
        for name in arguments.iter().take_while(|word| **word != "--").map(|it| if *it == "t" { "test" } else { it }) {
            let scripts = ["pre", "", "post"].into_iter().filter_map(|when| package.script(&format!("{when}{name}")));
            self.waiting.extend(scripts.map(|script| (folder.to_owned(), script.to_owned())));
        }
    }

    fn make(&mut self, folder: &Path, arguments: &[&str]) {
        let (inner, file) = (option(arguments, &FOLDER_OPTIONS), option(arguments, &["-f", "--file", "--makefile"]));
        let Ok(folder) = folder.join(inner.unwrap_or(".")).canonical() else { return };
        let Some(name) = file.or_else(|| Makefile::name_in(&folder)) else { return };
        let makefile = Makefile::read(&folder, name);
        makefile.files.iter().for_each(|name| self.file(&folder.join(name)));
        let targets: Vec<_> = arguments.iter().copied().filter(|word| makefile.has(word)).collect();
        self.waiting.extend(makefile.recipes(&targets).into_iter().map(|line| (folder.clone(), line)));
    }
}

/// The value in `--name value` or `--name=value`.
fn option<'a>(arguments: &[&'a str], names: &[&str]) -> Option<&'a str> {
    arguments.iter().enumerate().find_map(|(at, word)| match word.split_once('=') {
        Some((name, value)) => names.contains(&name).then_some(value),
        None => arguments.get(at + 1).copied().filter(|_| names.contains(word)),
    })
}
