//! The VPs: the user's Markdown files, then the built-in ones.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, IntoDeserializer};
use serde_json::json;
use tools::front_matter;
use work::assignment::{Effort, Vp};
use work::text::is_same_name;
use work::{ActionType, Fault, FaultKind};

use crate::failure::Failure;

const BUILT_IN: [&str; 4] = [
    include_str!("../../vps/builder.md"),
    include_str!("../../vps/researcher.md"),
    include_str!("../../vps/tester.md"),
    include_str!("../../vps/reviewer.md"),
];
const MAX_PERSONA: usize = 16_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FrontMatter {
    name: String,
    capabilities: Vec<AnyCase<ActionType>>,
    model: Option<String>,
    effort: Option<AnyCase<Effort>>,
}

struct AnyCase<T>(T);

impl<'de, T: DeserializeOwned> Deserialize<'de> for AnyCase<T> {
    fn deserialize<D: Deserializer<'de>>(given: D) -> Result<Self, D::Error> {
        T::deserialize(String::deserialize(given)?.to_lowercase().into_deserializer()).map(Self)
    }
}

pub fn roster(folder: &Path) -> Result<Vec<Vp>, Fault> {
    with_built_in(own(folder)?)
}

pub fn with_built_in(mut roster: Vec<Vp>) -> Result<Vec<Vp>, Fault> {
    for text in BUILT_IN {
        let vp = parse(text).map_err(crate::failure::internal)?;
        if !roster.iter().any(|known| is_named(known, &vp.name)) {
            roster.push(vp);
        }
    }
    Ok(roster)
}

pub fn own(folder: &Path) -> Result<Vec<Vp>, Fault> {
    Ok(read(folder)?.into_iter().map(|(_, vp)| vp).collect())
}

/// A file that cannot be read is a fault, since going on without it would put another VP in its place.
fn read(folder: &Path) -> Result<Vec<(PathBuf, Vp)>, Fault> {
    let mut own: Vec<(PathBuf, Vp)> = Vec::new();
    for path in files(folder) {
        let text = crate::text::read(&path).map_err(|cause| broken(&path, cause))?;
        let vp = parse(&text.unwrap_or_default()).map_err(|cause| broken(&path, cause))?;
        if own.iter().any(|(_, known)| is_named(known, &vp.name)) {
            return Err(broken(&path, format!("another file names a VP {} too", vp.name)));
        }
        own.push((path, vp));
    }
    Ok(own)
}

pub fn save(folder: &Path, vp: &Vp, replaces: Option<&str>) -> Result<(), Failure> {
    let text = written(vp);
    parse(&text).map_err(|cause| Failure::invalid(format!("The VP was not saved: {cause}.")))?;
    let known = read(folder)?;
    let replaced = replaces.and_then(|name| file_of(&known, name));
    if file_of(&known, &vp.name).is_some_and(|namesake| Some(namesake) != replaced) {
        return Err(Failure::refused(format!("You have a VP named {} already. Choose another name.", vp.name)));
    }
    let path = replaced.unwrap_or_else(|| unused_path(folder, &vp.name));
    let saved = host::files::create_missing_private_dir(folder)
        .and_then(|()| host::files::write_atomically(&path, text.as_bytes()));
    saved.map_err(|cause| Failure::refused(format!("{} could not be written: {cause}.", path.display())))
}

pub fn remove(folder: &Path, name: &str) -> Result<(), Failure> {
    let path = file_of(&read(folder)?, name).ok_or_else(|| {
        Failure::not_found(format!("None of your own VPs is named {name}. A built-in one can only be replaced."))
    })?;
    std::fs::remove_file(&path)
        .map_err(|cause| Failure::refused(format!("{} was not removed: {cause}.", path.display())))
}

fn file_of(known: &[(PathBuf, Vp)], name: &str) -> Option<PathBuf> {
    known.iter().find(|(_, vp)| is_named(vp, name)).map(|(path, _)| path.clone())
}

fn is_named(vp: &Vp, name: &str) -> bool {
    is_same_name(&vp.name, name.trim())
}

fn broken(path: &Path, cause: impl std::fmt::Display) -> Fault {
    Fault::new(FaultKind::Vp, format!("The VP in {} cannot be used: {cause}. Mend or remove it.", path.display()))
}

fn unused_path(folder: &Path, name: &str) -> PathBuf {
    let stem = name.trim().to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "-");
    let (mut path, mut number) = (folder.join(format!("{stem}.md")), 1);
    while path.symlink_metadata().is_ok() {
        number += 1;
        path = folder.join(format!("{stem}-{number}.md"));
    }
    path
}

fn written(Vp { name, capabilities, model, effort, persona }: &Vp) -> String {
    let fields = [
        ("name", json!(name)),
        ("capabilities", json!(capabilities)),
        ("model", json!(model)),
        ("effort", json!(effort)),
    ];
    front_matter::written(&fields, persona)
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    // Editors and macOS leave hidden companions beside a file.
    let visible = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let is_markdown = |path: &PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md"));
    let mut paths: Vec<_> = visible.map(|entry| entry.path()).filter(is_markdown).collect();
    paths.sort();
    paths
}

fn parse(text: &str) -> Result<Vp, String> {
    let parts = front_matter::split(text);
    let (front, persona) = parts.ok_or("it must begin with `name` and `capabilities` between two lines of ---")?;
    let front: String = front.split_inclusive('\n').map(with_key_in_lower_case).collect();
    let FrontMatter { name, capabilities, model, effort } =
        front_matter::fields(&front).map_err(|cause| work::text::headline(&cause, 300))?;
    let (name, persona) = (name.trim().to_owned(), persona.to_owned());
    if name.is_empty() || name == "auto" || name.chars().count() > 60 {
        return Err("its name must have 1 to 60 characters, and not be `auto`".into());
    } else if persona.len() > MAX_PERSONA {
        return Err("its text is longer than 16,000 bytes".into());
    }
    let capabilities = capabilities.into_iter().map(|kind| kind.0).collect();
    Ok(Vp { name, capabilities, model, effort: effort.map(|effort| effort.0), persona })
}

fn with_key_in_lower_case(line: &str) -> String {
    match line.split_once(':') {
        Some((key, rest)) if key.trim_end().chars().all(char::is_alphabetic) => {
            format!("{}:{rest}", key.to_lowercase())
        }
        _ => line.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn roster_with(files: &[(&str, &str)]) -> Result<Vec<Vp>, Fault> {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        roster(folder.path())
    }

    #[test]
    fn a_new_home_has_a_vp_for_every_type() {
        use ActionType::*;
        let roster = roster_with(&[]).unwrap();
        for kind in [Research, Implement, Test, Review, Integrate, Deliver] {
            assert!(roster.iter().any(|vp| vp.capabilities.contains(&kind)), "{kind:?}");
        }
    }

    #[test]
    fn the_users_vp_comes_first_and_replaces_its_namesake() {
        let text =
            "\u{feff}---\r\nname: reviewer\r\ncapabilities:\r\n  - review\r\neffort: high\r\n---\r\nBe harsh.\r\n";
        let roster = roster_with(&[("My VP.MD", text), ("._My VP.MD", "\0")]).unwrap();
        let (capabilities, effort) = (vec![ActionType::Review], Some(Effort::High));
        let persona = "Be harsh.".into();
        assert_eq!(roster[0], Vp { name: "reviewer".into(), capabilities, model: None, effort, persona });
        assert_eq!(roster.len(), BUILT_IN.len());
    }

    #[test]
    fn a_saved_vp_reads_back_and_takes_no_other_file() {
        let folder = tempfile::tempdir().unwrap();
        let named = |name: &str| Vp {
            name: name.into(),
            capabilities: vec![ActionType::Review],
            model: Some("local/qwen: 3".into()),
            effort: None,
            persona: "One.\n---\nTwo.".into(),
        };
        let (first, second, renamed) = (named("../审 #1"), named("../审 @1"), named("true"));
        save(folder.path(), &first, None).unwrap();
        save(folder.path(), &second, None).unwrap();
        assert!(save(folder.path(), &first, None).unwrap_err().to_string().contains("already"));
        assert!(save(folder.path(), &first, Some(&second.name)).unwrap_err().to_string().contains("already"));
        assert!(save(folder.path(), &named(" "), None).unwrap_err().to_string().contains("1 to 60"));
        save(folder.path(), &renamed, Some(&first.name)).unwrap();
        assert_eq!(roster(folder.path()).unwrap()[..2], [second, renamed]);
        remove(folder.path(), "TRUE").unwrap();
        assert_eq!(files(folder.path()).len(), 1);
        assert!(remove(folder.path(), "Builder").unwrap_err().to_string().contains("built-in"));
    }

    #[test]
    fn a_broken_file_is_named_with_its_cause() {
        for (text, cause) in [("Just words", "---"), ("---\nname: A\ncapabilities: [dance]\n---\n", "dance")] {
            let message = roster_with(&[("a.md", text)]).unwrap_err().message;
            assert!(message.contains("a.md") && message.contains(cause), "{message}");
        }
    }
}
