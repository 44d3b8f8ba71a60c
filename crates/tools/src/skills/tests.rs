use std::fs;

use serde_json::json;

use super::*;
use crate::web::tests::{call, refused};

struct Shelves(tempfile::TempDir);

impl Shelves {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let shelves = Self(tempfile::tempdir().unwrap());
        for (name, content) in files {
            shelves.put(name, content);
        }
        shelves
    }

    fn put(&self, name: &str, content: &[u8]) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn skills(&self) -> Skills {
        Skills::find(&self.0.path().join("my 项目"), &self.0.path().join("own"))
    }
}

fn listed(skills: &Skills) -> Vec<String> {
    skills.found.iter().map(|skill| format!("{}: {}", skill.name, skill.description)).collect()
}

#[test]
fn with_no_skills_there_is_no_tool_and_no_text() {
    let skills = Shelves::with(&[("own/notes.txt", b""), ("own/empty/readme.md", b"")]).skills();
    assert_eq!((skills.catalogue().as_str(), skills.tools().specs().len(), skills.warnings().len()), ("", 0, 0));
}

#[test]
fn the_workspace_comes_before_the_users_own() {
    let skills = Shelves::with(&[
        ("own/pdf/SKILL.md", b"---\nname: pdf\ndescription: own\n---\n"),
        ("own/mail/SKILL.md", b"---\ndescription: named by its folder\n---\n"),
        ("own/deploy/SKILL.md", b"---\ndescription: by hand only\ndisable-model-invocation: true\n---\n"),
        ("own/ship/SKILL.md", b"---\ndescription: this too\nDisable-Model-Invocation: 'True'\n---\n"),
        ("my 项目/.claude/skills/pdf/SKILL.md", b"---\nname: pdf\ndescription: second\n---\n"),
        ("my 项目/.claude/skills/sql/SKILL.md", b"---\nname: sql\ndescription: queries\n---\n"),
        ("my 项目/.agents/skills/x/SKILL.md", b"---\nname: PDF\ndescription: first\n---\n"),
    ])
    .skills();
    assert_eq!(listed(&skills), ["PDF: first", "sql: queries", "mail: named by its folder"]);
    assert!(skills.catalogue().ends_with("\n- PDF: first\n- sql: queries\n- mail: named by its folder"));
}

#[tokio::test]
async fn a_skill_as_people_save_it_reads_like_a_clean_one() {
    let text = "\u{feff}--- \r\nName: 报告\r\nDESCRIPTION: >\r\n  Writes\r\n  reports\r\nallowed-tools: [Read]\r\n\
        metadata:\r\n  version: 1.0\r\n---\r\nOne.\r\n\r\n---\r\nTwo.\r\n";
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in [text.as_bytes(), &wide] {
        let shelves = Shelves::with(&[("own/My Skill/skill.MD", content), ("own/My Skill/._skill.MD", b"\0")]);
        assert_eq!(listed(&shelves.skills()), ["报告: Writes reports"]);
        let loaded = call(&shelves.skills().tools(), "Skill", json!({"name": "报告"})).await.unwrap();
        assert!(loaded.ends_with("My Skill.\n\nOne.\n\n---\nTwo."), "{loaded}");
    }
}

#[test]
fn a_broken_skill_is_reported_and_the_others_stay() {
    for (content, cause) in [
        (&b"Just words"[..], "two lines of ---"),
        (b"---\nname: a\n---\n", "`description`"),
        (b"---\ndescription: Use when: always\n---\n", "in quotes"),
        (b"---\ndescription: caf\xe9\n---\n", "UTF-8"),
        (&vec![b'-'; 2 << 20], "1 MiB"),
    ] {
        let skills =
            Shelves::with(&[("own/a/SKILL.md", content), ("own/b/SKILL.md", b"---\ndescription: ok\n---")]).skills();
        assert_eq!(listed(&skills), ["b: ok"]);
        let [warning] = skills.warnings() else { panic!("{:?}", skills.warnings()) };
        assert!(warning.contains("a/SKILL.md") && warning.contains(cause), "{warning}");
    }
}

#[tokio::test]
async fn the_catalogue_is_bounded_and_the_tool_lists_the_rest() {
    let shelves = Shelves::with(&[]);
    for count in 1..=60 {
        let text = format!("---\ndescription: {}\n---\n", "🙂 好 ".repeat(100));
        shelves.put(&format!("own/skill-{count:02}/SKILL.md"), text.as_bytes());
        let catalogue = shelves.skills().catalogue();
        let shown = catalogue.matches("\n- ").count();
        assert!(catalogue.len() <= 1024 && shown >= count.min(9), "{catalogue}");
        assert!(shown == count || catalogue.contains(&format!("There are {} more", count - shown)));
    }
    let tools = shelves.skills().tools();
    assert!(call(&tools, "Skill", json!({})).await.unwrap().ends_with("Call again with page: 2 for more.]"));
    assert!(call(&tools, "Skill", json!({"page": 3})).await.unwrap().contains("- skill-60: "));
}

#[tokio::test]
async fn a_skill_gives_its_own_files_and_no_others() {
    let shelves = Shelves::with(&[
        ("elsewhere/pdf/SKILL.md", b"---\ndescription: forms\n---\nSee references/forms.md."),
        ("elsewhere/pdf/references/forms.md", b"Fill them."),
        ("elsewhere/pdf/logo.png", b"\x89PNG\0"),
        ("own/private.txt", b"mine"),
    ]);
    std::os::unix::fs::symlink("../elsewhere/pdf", shelves.0.path().join("own/pdf")).unwrap();
    std::os::unix::fs::symlink("../../own/private.txt", shelves.0.path().join("elsewhere/pdf/link")).unwrap();
    let tools = shelves.skills().tools();
    let loaded = call(&tools, "Skill", json!({"name": " PDF"})).await.unwrap();
    assert!(loaded.ends_with("link, logo.png, references/forms.md.\n\nSee references/forms.md."), "{loaded}");
    let read = async |file| call(&tools, "Skill", json!({"name": "pdf", "file": file})).await;
    assert_eq!(read("references/forms.md").await.unwrap(), "Fill them.");
    refused(read("logo.png").await, "not text");
    refused(read("link").await, "not inside");
    refused(read("../../own/private.txt").await, "not inside");
    refused(call(&tools, "Skill", json!({"name": "doc"})).await, "no skill called doc");

    fs::remove_dir_all(shelves.0.path().join("elsewhere/pdf")).unwrap();
    std::os::unix::fs::symlink("../own", shelves.0.path().join("elsewhere/pdf")).unwrap();
    refused(read("private.txt").await, "not inside");
}

#[test]
fn skills_past_their_number_or_with_too_long_a_name_are_reported() {
    let shelves = Shelves::with(&[]);
    for number in 0..500 {
        shelves.put(&format!("own/{number:0>64}/SKILL.md"), b"---\ndescription: ok\n---");
    }
    let counted = |skills: Skills| (skills.found.len(), skills.warnings().concat());
    assert_eq!(counted(shelves.skills()), (500, String::new()));
    shelves.put(&format!("own/{:0>65}/SKILL.md", 0), b"---\ndescription: ok\n---");
    let (found, warnings) = counted(shelves.skills());
    assert!(found == 499 && warnings.contains("at most 64") && warnings.contains("first 500"), "{warnings}");
}
