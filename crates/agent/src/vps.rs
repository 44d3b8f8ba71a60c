//! The VPs: the user's Markdown files, then the built-in ones.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use work::assignment::{Effort, Vp};
use work::{ActionType, Fault, FaultKind};

const BUILT_IN: [&str; 4] = [
    include_str!("../vps/builder.md"),
    include_str!("../vps/researcher.md"),
    include_str!("../vps/tester.md"),
    include_str!("../vps/reviewer.md"),
];
const MAX_PERSONA: usize = 16_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FrontMatter {
    name: String,
    capabilities: Vec<ActionType>,
    model: Option<String>,
    effort: Option<Effort>,
}

/// A file that cannot be read is a fault, since going on without it would put another VP in its place.
pub fn roster(folder: &Path) -> Result<Vec<Vp>, Fault> {
    let broken = |path: &Path, cause: String| {
        Fault::new(FaultKind::Vp, format!("The VP in {} cannot be used: {cause}. Mend or remove it.", path.display()))
    };
    let mut roster: Vec<Vp> = Vec::new();
    let is_new =
        |roster: &[Vp], vp: &Vp| roster.iter().all(|known| known.name.to_lowercase() != vp.name.to_lowercase());
    for path in files(folder) {
        let text = crate::text::read(&path).map_err(|cause| broken(&path, cause.to_string()))?;
        let vp = parse(&text.unwrap_or_default()).map_err(|cause| broken(&path, cause))?;
        if !is_new(&roster, &vp) {
            return Err(broken(&path, format!("another file names a VP {} too", vp.name)));
        }
        roster.push(vp);
    }
    for text in BUILT_IN {
        let vp = parse(text).map_err(crate::failure::internal)?;
        if is_new(&roster, &vp) {
            roster.push(vp);
        }
    }
    Ok(roster)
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
    let parts = text.trim_start().strip_prefix("---").and_then(|rest| rest.split_once("\n---"));
    let (front, persona) = parts.ok_or("it must begin with `name` and `capabilities` between two lines of ---")?;
    let FrontMatter { name, capabilities, model, effort } = serde_saphyr::from_str(front)
        .map_err(|cause| work::text::headline(cause.to_string().trim_start_matches("error: "), 300))?;
    let (name, persona) = (name.trim().to_owned(), persona.trim().to_owned());
    if name.is_empty() || name == "auto" || name.chars().count() > 60 {
        return Err("its name must have 1 to 60 characters, and not be `auto`".into());
    } else if persona.len() > MAX_PERSONA {
        return Err("its text is longer than 16,000 bytes".into());
    }
    Ok(Vp { name, capabilities, model, effort, persona })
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
    fn a_broken_file_is_named_with_its_cause() {
        for (text, cause) in [("Just words", "---"), ("---\nname: A\ncapabilities: [dance]\n---\n", "dance")] {
            let message = roster_with(&[("a.md", text)]).unwrap_err().message;
            assert!(message.contains("a.md") && message.contains(cause), "{message}");
        }
    }
}
