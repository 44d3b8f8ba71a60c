//! Has the program make every kind of record in a home, and lists the commands that read them.

use std::collections::BTreeSet;
use std::fs;

use super::stage::{Stage, path, succeeds};
use super::{ANY_PART, COMMENT, PUT, answer_to, title_in};
use crate::support::*;

const ICON: &[u8] = include_bytes!("../../../../icons/32x32.png");

fn write(name: &str) -> Line {
    call("FileWrite", json!({"file_path": format!("{name}.txt"), "content": "word\n"}))
}

/// A background task and a sub-agent, each to its end.
fn helpers() -> Vec<Line> {
    vec![
        call("Bash", json!({"command": "echo wombat", "background": true})),
        call("ReadTaskLog", json!({"task": 1, "wait": 60})),
        call("SpawnAgent", json!({"task": "Read the notes."})),
        call("WaitAgent", json!({"agent": 1})),
    ]
}

/// Leads to each kind of journal entry that a Run has, and to each voice.
fn long_way() -> Line {
    let skill = json!({"index": 0, "id": "first", "function": {"name": "Skill", "arguments": r#"{"name":"release"}"#}});
    let thoughtful = Answer::events(&[
        json!({"choices": [{"delta": {"reasoning_content": "There is a skill for this."}}]}),
        json!({"choices": [{"delta": {"tool_calls": [skill]}, "finish_reason": "tool_calls"}]}),
    ]);
    let checks = json!([
        {"criterion": 1, "status": "passed"},
        {"criterion": 2, "status": "passed", "command": "grep -q word rich.txt"},
        {"criterion": 3, "status": "passed", "note": "I read it."},
    ]);
    let completed = json!({
        "outcome": "completed", "summary": "It has its word.", "response": "The word is **word**.",
        "files": ["rich.txt"], "checks": checks, "assumptions": ["Any word will do."],
    });
    let lines: [Line; 15] = [
        thoughtful.into(),
        call("DiscoverTools", json!({"names": ["TodoWrite"]})),
        call("TodoWrite", json!({"todos": [{"content": "Find a word", "status": "pending"}]})),
        call("ViewImage", json!({"file_path": "icon.png"})),
        shell("seq 3000"),
        Answer::text("Let me think.").with_prompt_tokens(1_000).into(),
        shell("seq 20"),
        Answer::refuse(400, "context_length_exceeded", "This model's maximum context length is 8000 tokens.").into(),
        finish(&[]),
        outcome("retryable", "The dictionary is away."),
        outcome("failed", "I know no word."),
        outcome("waiting", "In which language?"),
        outcome("waiting", "How long a word?"),
        write("rich"),
        call("SubmitOutcome", completed),
    ];
    one_by_one(helpers().into_iter().chain(lines))
}

fn coordinator() -> Line {
    let guidance =
        json!({"message": "Again.", "guidance": [{"action": 1, "instruction": "Take the first you think of."}]});
    line(move |request| {
        let actions = match title_in(request).as_str() {
            _ if request.text().contains("[failed] implement") => {
                return Answer::call("GuideActions", guidance.clone());
            }
            "joined" => {
                vec![part("left", "implement", "isolated-write"), from(part("joined", "integrate", "integrate"), &[1])]
            }
            title => vec![part(title, "implement", "shared")],
        };
        plain_coordinator(&actions).say(request)
    })
}

fn cast() -> Cast {
    let poet = [
        call("CreateWorkItem", json!({"goal": format!("{PUT}drafted.txt")})),
        words("There are three numbats."),
        call("EnterWorktree", json!({})),
        write("poem"),
        call("ExitWorktree", json!({"action": "keep"})),
        words("The poem is kept apart."),
    ];
    Cast::new(coordinator())
        .when("You are a sub-agent", [shell("cat notes.md"), words("They are short.")])
        .talking("Poet", helpers().into_iter().chain(poet))
        .with("rich", [long_way()])
        .with("joined", [finish(&[])])
        .with("waiting", [write("half"), outcome("waiting", "Which word?")])
        .with("stopped", [shell("touch stopped.tmp; exec sleep 600")])
        .with("crashed", [shell("touch crashed.tmp; exec sleep 600")])
        .when(ANY_PART, [line(|request| write(&title_in(request)).say(request)), finish(&[])])
}

/// Runs `command`, which creates an item or a schedule, and gives the id.
fn create(world: &World, command: &[&str], title: &str, options: &[&str]) -> String {
    let (goal, check) = (format!("{PUT}{title}.txt"), format!("test -s {title}.txt"));
    id(&world.ask(&[command, &[goal.as_str(), "--title", title, "--check", check.as_str()], options].concat()))
}

fn add(world: &World, title: &str, options: &[&str]) -> String {
    create(world, &["add"], title, options)
}

/// For a request that no command makes. Gives the id of the item.
fn send(world: &World, request: Value) -> String {
    id(&world.exchange(&[request])[0])
}

fn set_up(world: &World) {
    fs::create_dir(path("project")).unwrap();
    for (name, bytes) in [("notes.md", &b"# Notes\n"[..]), (".gitignore", &b"*.tmp\n"[..]), ("icon.png", ICON)] {
        fs::write(path("project").join(name), bytes).unwrap();
    }
    // With no template, so that nothing of this machine's Git is copied.
    let start = "git init -q --template= --initial-branch=main && git config user.name 'Work Center tests' &&
        git config user.email tests@example.invalid && git add --all && git commit -qm Start";
    succeeds(&mut world.command("sh", &["-c", start]));
    world.configure(&format!("\n{COMMENT}\n[retention]\njournal_days = 36500\n[checkpoints]\nmax_days = 36500\n"));
    world.put("AGENTS.md", "Mind the gap.\n");
    world.put("skills/release/SKILL.md", "---\nname: release\ndescription: How a release is made.\n---\nTag it.\n");
    world.ask(&["vp", "add", "Poet", "You rhyme.", "--can", "research"]);
}

fn closed_items(world: &World) {
    let (project, notes) = (path("project"), world.file("我的 notes.txt", "\u{feff}The numbat is shy.\r\n"));
    let proposed = json!({"goal": format!("{PUT}proposed.txt"), "workspace": project, "criteria": [{"check": "true"}]});
    send(world, json!({"type": "propose", "requestId": "propose", "caller": "An editor", "item": proposed}));
    world.ask(&["config", "set", "callers.folders", &json!([project]).to_string()]);

    let options = ["--criterion", "It is a word", "--criterion", "It reads well", "--max-attempts", "5"];
    let rich = add(world, "rich", &[&options[..], &["--attach", &notes]].concat());
    world.wait(NEEDS_A_PERSON, &rich);
    world.ask(&["reply", &rich, "In that of the quokka.", "--action", "1", "--attach", &world.file("a.png", ICON)]);
    world.wait(NEEDS_A_PERSON, &rich);
    send(world, json!({"type": "relay", "requestId": "relay", "item": rich, "text": "A short one.", "action": 1}));
    world.wait(DONE, &rich);
    world.ask(&["digest", "--mark-read"]);

    world.wait(DONE, &add(world, "joined", &[]));
    let apart = id(&world.wait(DONE, &add(world, "apart", &["--isolate"])));
    let carried = json!({
        "goal": format!("{PUT}carried.txt"), "title": "carried", "criteria": [{"check": "test -s carried.txt"}],
        "follows": apart, "isolation": {"carry": true},
    });
    world.wait(DONE, &send(world, json!({"type": "create", "requestId": "carry", "item": carried})));
    world.ask(&["cancel", &add(world, "cancelled", &["--draft", "--deliver-text", "A table"])]);
    world.ask(&["demo"]);
}

fn session(world: &World) {
    world.ask(&["project", "add", "Zoo", "--instruction", "Mind the animals."]);
    let list = world.file("animals.txt", "A numbat, a numbat and a numbat.\n");
    let (chat, _) = world.chat(0, &["Count the numbats", "--vp", "Poet", "--project", "Zoo", "--attach", &list]);
    chat.say("Write a poem, apart");
    chat.ask("pin", &[]);
}

/// The last of them is cut off by a crash of this Agent.
fn open_items(world: &World, agent: Process) {
    add(world, "draft", &["--draft"]);
    add(world, "timed", &["--at", "2090-01-01T09:00:00Z"]);
    world.wait(NEEDS_A_PERSON, &add(world, "waiting", &["--attach", &world.file("picture.png", ICON)]));
    let stopped = add(world, "stopped", &[]);
    until("its command runs", || path("project/stopped.tmp").exists());
    world.ask(&["stop", &stopped]);
    let crashed = add(world, "crashed", &[]);
    until("its command runs", || path("project/crashed.tmp").exists());
    drop(agent);
    // This also ends the command, so the home names no process that a later test could take for its own.
    world.wait(NEEDS_A_PERSON, &crashed);
}

/// Its first time is far off, so what is answered about it does not depend on the day. Its item leaves an alert behind.
fn schedule(world: &World) {
    let plan = ["--every", "day", "--at", "09:00", "--zone", "Asia/Shanghai", "--from", "2090-01-01"];
    let terms = ["--only-if", "test -e new.tmp", "--attach", &world.file("terms.txt", "Be brief.\n")];
    let schedule = create(world, &["schedule", "add"], "nightly", &[&plan[..], &terms[..]].concat());
    world.ask(&["schedule", "run-now", &schedule]);
    fs::write(path("project/new.tmp"), "").unwrap();
    world.ask(&["config", "set", "notifications.command", "exit 7"]);
    world.wait(DONE, &id(&world.ask(&["schedule", "run-now", &schedule])["last"]["item"]));
}

fn folder_records(world: &World) {
    fs::write(path("project/scrap.txt"), "An idea.\n").unwrap();
    world.ask(&["git", &id(&world.ask(&["list"])[0]), "discard", "scrap.txt"]);
    let servers = json!({"mcpServers": {"weather": {"command": "no-such-server"}}});
    fs::write(path("project/.mcp.json"), servers.to_string()).unwrap();
    world.ask(&["mcp", "allow", "weather"]);
}

fn assert_every_kind_of_entry(world: &World) {
    let entries = "SELECT entry FROM journal UNION ALL SELECT entry FROM session_journal";
    let kinds = format!("SELECT group_concat(coalesce(entry ->> 'from', entry ->> 'type'), ' ') FROM ({entries})");
    let kinds = Database::of(world).text(&kinds).unwrap();
    let all = "agent brief caller compaction conclusion coordinator frame intent nudge prompt_cut reply result user";
    assert_eq!(BTreeSet::from_iter(kinds.split(' ')), BTreeSet::from_iter(all.split(' ')));
}

pub fn fill() -> Stage {
    let stage = Stage::empty(cast());
    let world = &stage.world;
    set_up(world);
    let agent = world.serve();
    closed_items(world);
    session(world);
    open_items(world, agent);
    assert_every_kind_of_entry(world);
    schedule(world);
    folder_records(world);
    world.ask(&["pause-all"]);
    // The port of the scripted model may be anybody's later on.
    world.ask(&["config", "set", "providers.test.base_url", "https://model.invalid/v1"]);
    stage
}

/// The answer to each command that reads a part of the home, by that command.
pub fn readings(world: &World) -> Value {
    let mut answers = serde_json::Map::new();
    let mut read = |line: &str| {
        let answer = answer_to(world, line);
        answers.insert(line.into(), answer.clone());
        answer
    };
    for line in
        ["settings", "digest", "mcp list", "project list", "list --search quokka", "session list --search numbats"]
    {
        read(line);
    }
    let items = each(&read("list"), "id");
    read(&format!("git {}", items[0]));
    for item in &items {
        let view = read(&format!("show {item}"));
        for number in 1..=view["attachments"].as_array().unwrap().len() {
            read(&format!("attachment {item} {number} --output -"));
        }
        let actions = each(&view["actions"], "number");
        for number in &actions {
            read(&format!("log {item} --action {number} --limit 500"));
        }
        if !actions.is_empty() {
            for rest in [format!("log {item}"), format!("log {item} --events --limit 500"), format!("diff {item}")] {
                read(&rest);
            }
        }
        if view["title"] == "rich" {
            for command in ["report", "watch"] {
                read(&format!("{command} {item}"));
            }
            read(&format!("log {item} --action 1 --sub-agent 1"));
        }
    }
    let schedule = id(&read("schedule list")[0]);
    read(&format!("schedule show {schedule}"));

    let session = id(&read("session list")["sessions"][0]);
    let shown = read(&format!("session show {session}"));
    for reply in shown["posts"].as_array().unwrap().iter().filter(|post| post["body"]["type"] == "reply") {
        read(&format!("session steps {session} {}", reply["number"]));
    }
    for (command, rest) in [("steps", " 2 --sub-agent 1"), ("request", " 2"), ("tasks", ""), ("task-log", " Poet 1")] {
        read(&format!("session {command} {session}{rest}"));
    }
    answers.into()
}
