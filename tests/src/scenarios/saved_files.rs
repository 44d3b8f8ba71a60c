//! Files as people save them give what clean ones give, or a message that names the cause.

use std::fs::{self, File};

use crate::support::*;

/// As Notepad and PowerShell write it: CRLF with no mark, and with one in UTF-8 and both orders of UTF-16.
fn forms(text: &str) -> [Vec<u8>; 4] {
    let crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    let wide = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
    [crlf.into(), marked.clone().into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)]
}

const CONFIG: &str = r#"# 我的设置
[providers.Local]
protocol = "openai-chat"
base_url = "http://127.0.0.1:9/V1"
[models]
primary = "Local/Qwen 模型"
[coordinator]
effort = "xhigh"
[work]
access = "full"
[assignment.review]
effort = "low"
[forges.Work]
kind = "gitea"
base_url = "http://127.0.0.1:9"
[web.search]
provider = "searxng"
base_url = "http://127.0.0.1:9"
[mcp.notes]
command = "true"
env = { effort = "High" }
"#;

#[test]
fn config_toml_reads_the_same_in_every_form_and_with_its_choices_in_any_case() {
    let world = World::new(Cast::usual());
    let settings = |bytes: &[u8]| {
        fs::write(world.home.join("config.toml"), bytes).unwrap();
        world.ask(&["settings"])
    };
    let clean = settings(CONFIG.as_bytes());
    assert_eq!(clean["models"]["primary"], "Local/Qwen 模型");
    let respell = |text: String, word: &str| text.replace(word, &word.to_uppercase());
    let odd = ["openai-chat", "xhigh", "full", "review", "low\"", "gitea", "searxng"]
        .into_iter()
        .fold(CONFIG.into(), respell);
    for bytes in forms(CONFIG).into_iter().chain([odd.into()]) {
        assert_eq!(settings(&bytes), clean);
    }
    world.ask(&["config", "set", "work.access", "Workspace"]);
    assert_eq!(fs::read_to_string(world.home.join("config.toml")).unwrap(), CONFIG.replace("full", "workspace"));

    let refused: [(&[u8], &str); 3] = [
        (b"[Work]\n", "unknown field `Work`, expected one of"),
        (b"[work]\naccess = 'Everything'\n", "line 2, key `work.access`"),
        (b"# caf\xe9\n", "not saved as UTF-8"),
    ];
    refused.into_iter().for_each(|(bytes, cause)| assert_says(settings(bytes), cause));
}

#[test]
fn a_vp_reads_the_same_in_every_form_and_with_its_keys_and_choices_in_any_case() {
    let world = World::new(Cast::usual());
    fs::create_dir(world.home.join("vps")).unwrap();
    let settings = |bytes: &[u8]| {
        fs::write(world.home.join("vps/Мой 审计.MD"), bytes).unwrap();
        world.ask(&["settings"])
    };
    let text =
        "---\nname: Ревизор\ncapabilities: [review, test]\nmodel: test/Main\neffort: high\n---\nNote: 审计\nAll.\n";
    let clean = settings(text.as_bytes());
    assert_eq!(clean["ownVps"], json!(["Ревизор"]));
    let odd = "--- \nName: Ревизор\nCAPABILITIES:\n  - Review\n  - TEST\nModel : test/Main\nEffort: High\n---\nNote: 审计\nAll.";
    for bytes in forms(text).into_iter().chain([odd.into()]) {
        assert_eq!(settings(&bytes), clean);
    }
    assert_says(settings(b"---\nname: A\nName: B\ncapabilities: []\n---\n"), "duplicate");
}

#[test]
fn mcp_json_declares_the_same_server_in_every_form() {
    let world = World::new(Cast::usual());
    let listed = |bytes: &[u8]| {
        world.repository.write(".mcp.json", bytes);
        world.ask(&["mcp", "list"])
    };
    let text = "{\n\"mcpServers\": {\"天气\": {\"command\": \"sh\", \"args\": [\"my café.sh\"]}}\n}\n";
    let clean = listed(text.as_bytes());
    assert_eq!(each(&clean, "name"), ["天气"]);
    forms(text).iter().for_each(|bytes| assert_eq!(listed(bytes), clean));
}

#[test]
fn a_goal_is_the_same_as_an_argument_and_in_every_form_on_standard_input() {
    let world = World::new(Cast::usual());
    let piped = |bytes: &[u8]| {
        let mut command = world.command(World::program(), &["add", "-", "--draft", "--json"]);
        command.stdin(File::open(world.file("goal", bytes)).unwrap());
        Process::start(command)
    };
    let goal = "修好 the café 🙂\nאת זה";
    let typed = world.ask(&["add", "\u{feff}修好 the café 🙂\r\nאת זה\r\n", "--draft"]);
    for item in forms(&format!("{goal}\n")).map(|bytes| piped(&bytes).ends(0)).into_iter().chain([typed]) {
        assert_eq!([&item["goal"], &item["title"]], [goal, "修好 the café 🙂"]);
    }
    for bytes in [&b"caf\xe9"[..], b"G\0o\0"] {
        assert_says(String::from_utf8_lossy(&piped(bytes).finish().stderr), "Save it as UTF-8");
    }
}

#[test]
fn instructions_skills_and_attachments_reach_the_model_as_clean_text_from_paths_with_spaces() {
    let skills = (0..4).map(|n| call("Skill", json!({"name": format!("ОТЧЁТ {n}")})));
    let mut world = World::new(Cast::solo(skills.chain([shell("touch done"), finish(&[])])));
    world.home = world.home.with_file_name("my 家");
    world.configure("");
    let mut arguments = vec!["--attach".into(), world.file("Годовой отчёт.PDF", b"%PDF-1.4\r\n%%EOF\r\n")];
    let mut folder = String::new();
    for (n, name) in ["AGENTS.md", "agents.md", "Agents.MD", "claude.md"].into_iter().enumerate() {
        folder += &format!("子 folder {n}/");
        world.repository.write(&format!("{folder}{name}"), &forms(&format!("Rule {n}\n规则\n"))[n]);
        arguments
            .extend(["--attach".into(), world.file(&format!("笔记 {n}.TXT"), &forms(&format!("Note {n}\n笔记\n"))[n])]);
    }
    for (n, name) in ["SKILL.md", "skill.md", "Skill.MD", "SKILL.MD"].into_iter().enumerate() {
        let skill = format!("---\nName: Отчёт {n}\nDESCRIPTION: Reports\n---\nSkill {n}\n技能\n");
        world.repository.write(&format!("{folder}.agents/skills/my skill {n}/{name}"), &forms(&skill)[n]);
    }
    world.repository.write("AGENTS.md", b"caf\xe9");
    let arguments = ["run", GOAL, "--dir", &folder].into_iter().chain(arguments.iter().map(String::as_str));
    let item = world.ask(&Vec::from_iter(arguments));

    assert_eq!(item["attachments"][0]["mediaType"], "application/pdf");
    assert_says(&item["actions"][0]["runs"][0]["warnings"], "AGENTS.md are left out: it is not saved as UTF-8");
    let request = world.requests_of("solo").pop().unwrap();
    let body = request.body.to_string();
    for n in 0..4 {
        assert_says(&body, &format!("Rule {n}\\n规则"));
        assert_says(&body, &format!("Note {n}\\n笔记"));
        assert_says(&request.results[n], &format!("Skill {n}\n技能"));
    }
    assert!(!body.contains("\\r") && !body.contains('\u{feff}'));
}
