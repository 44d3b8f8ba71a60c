//! What `docs/limits.md` says is refused, through the real program.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::support::*;

fn send(world: &World, requests: &[String]) -> Process {
    let line = |(id, request)| format!("{{\"id\":{id},\"request\":{request}}}\n");
    let mut command = world.command(World::program(), &["connect", "--no-start"]);
    command
        .stdin(File::open(world.file("requests", String::from_iter(requests.iter().enumerate().map(line)))).unwrap());
    Process::start(command)
}

/// What a running Agent said against each request. Nothing, if it took it.
fn objections(world: &World, requests: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let requests = Vec::from_iter(requests.into_iter().map(|request| request.to_string()));
    let printed = String::from_utf8(send(world, &requests).finish().stdout).unwrap();
    let mut frames: Vec<Value> = printed.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(frames.len(), requests.len(), "a request got no answer");
    frames.sort_by_key(|frame| frame["answer"]["id"].as_u64().or(frame["failure"]["id"].as_u64()));
    frames.iter().map(|frame| frame["failure"]["error"]["message"].as_str().unwrap_or_default().into()).collect()
}

fn nested(opening: &str, levels: usize, closing: &str) -> String {
    format!("{}1{}", opening.repeat(levels), closing.repeat(levels))
}

/// A limit, the words of its refusal, and a request of a given size or number.
type Limit<'a> = (usize, &'a str, &'a dyn Fn(usize) -> Value);

#[test]
fn a_request_is_taken_at_each_limit_of_size_and_refused_just_past_it() {
    let world = World::new(Cast::usual());
    let _agent = world.serve();
    let (item, folder) = (world.add(&["--draft"]), world.repository.path());
    let place = json!({"type": "item", "item": item});
    let (text, bytes) = (|length| "好".repeat(length), |length| "x".repeat(length));
    let draft = |field: &str, value: Value| {
        let key = format!("{field} {}", value.to_string().len());
        let mut request = json!({"type": "create", "requestId": key, "item": {"goal": GOAL, "workspace": folder}});
        (request["item"]["draft"], request["item"][field]) = (json!(true), value);
        request
    };
    let files = |op: Value| json!({"type": "files", "place": place, "op": op});
    let vp = |name: String, persona: String| json!({"type": "saveVp", "vp": {"name": name, "capabilities": ["review"], "persona": persona}});
    let limits: &[Limit] = &[
        (100_000, "goal is longer than 100,000", &|n| draft("goal", json!(text(n)))),
        (20_000, "title is longer than 20,000", &|n| draft("title", json!(text(n)))),
        (20_000, "criterion is longer than 20,000", &|n| draft("criteria", json!([{"text": text(n)}]))),
        (20_000, "check is longer than 20,000", &|n| draft("criteria", json!([{"text": "It", "check": bytes(n)}]))),
        (20_000, "longer than 20,000", &|n| draft("setup", json!(text(n)))),
        (50, "at most 50 criteria", &|n| draft("criteria", (0..n).map(|n| json!({"text": n.to_string()})).collect())),
        (
            200,
            "1 to 200 bytes",
            &|n| json!({"type": "create", "requestId": bytes(n), "item": {"goal": GOAL, "workspace": folder, "draft": true}}),
        ),
        (1_000, "000 characters", &|n| json!({"type": "list", "search": bytes(n)})),
        (200, "longer than 200", &|n| json!({"type": "saveProject", "name": text(n), "instruction": ""})),
        (
            20_000,
            "longer than 20,000",
            &|n| json!({"type": "saveProject", "name": n.to_string(), "instruction": text(n)}),
        ),
        (60, "1 to 60 characters", &|n| vp(text(n), "Be brief.".into())),
        (16_000, "16,000 bytes", &|n| vp(n.to_string(), bytes(n))),
        (2_000, "2,000 characters", &|n| files(json!({"type": "search", "pattern": bytes(n)}))),
        (8 << 20, "larger than 8 MiB", &|n| {
            files(json!({"type": "save", "path": format!("{n}.tmp"), "text": bytes(n)}))
        }),
        (
            2_000,
            "1 to 2000 columns",
            &|n| json!({"type": "terminal", "op": {"type": "open", "place": place, "columns": n, "rows": 24}}),
        ),
    ];
    for (limit, words, request) in limits {
        let said = objections(&world, [request(*limit), request(limit + 1)]);
        assert_eq!(said[0], "", "{words}");
        assert_says(&said[1], words);
    }

    let comments = vec![json!({"path": "greeting.txt", "line": 1, "text": "No."}); 201];
    let past = [
        (json!({"type": "review", "requestId": "r", "item": item, "comments": comments}), "1 to 200 comments"),
        (files(json!({"type": "watch", "watch": "w", "paths": vec!["a"; 2_001]})), "At most 2,000"),
        (json!({"type": "git", "place": place, "op": {"type": "commit", "message": bytes((1 << 20) + 1)}}), "1 MiB"),
    ];
    for (request, words) in past {
        assert_says(&objections(&world, [request])[0], words);
    }
}

#[test]
fn of_what_is_counted_one_more_than_the_limit_is_refused_even_all_at_once() {
    let world = World::new(Cast::usual());
    let _agent = world.serve();
    let place = json!({"type": "item", "item": world.add(&["--draft"])});
    let item = json!({"goal": GOAL, "workspace": world.repository.path()});
    let plan = json!({"every": "day", "at": "09:00", "from": "2099-01-01"});
    let project = |n: usize| json!({"type": "saveProject", "name": format!("P{n}"), "instruction": ""});
    let schedule = |n| json!({"type": "createSchedule", "requestId": format!("s{n}"), "plan": plan, "item": item});
    // Copies of a first one leave room for two more.
    assert_eq!(objections(&world, [project(9), schedule(9)]), ["", ""]);
    let each = "WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 497)";
    let state = "json_set(state, '$.id', id || n)";
    let mut database = Database::of(&world);
    database.execute(&format!("{each} INSERT INTO projects SELECT id || n, {state} FROM up, projects"));
    database.execute(&format!(
        "{each} INSERT INTO schedules (id, revision, closed, state) SELECT id || n, revision, 0, {state} FROM up, schedules"
    ));
    let limits: &[Limit] = &[
        (
            20,
            "20 items from other programs",
            &|n| json!({"type": "propose", "requestId": format!("p{n}"), "caller": "editor", "item": item}),
        ),
        (
            32,
            "32 terminals are open",
            &|_| json!({"type": "terminal", "op": {"type": "open", "place": place, "columns": 80, "rows": 24}}),
        ),
        (2, "at most 500 Projects", &project),
        (2, "at most 500 open schedules", &schedule),
    ];
    for (limit, words, request) in limits {
        let mut said = objections(&world, (0..=*limit).map(request));
        said.retain(|objection| !objection.is_empty());
        assert_eq!(said.len(), 1, "{words}: {said:?}");
        assert_says(&said[0], words);
    }

    // One that is taken is answered only when a file changes.
    let watch = |n: usize| json!({"type": "watch", "watch": n.to_string(), "paths": ["check.sh"]});
    let watches = (0..65).map(|n| json!({"type": "files", "place": place, "op": watch(n)}).to_string());
    let watching = send(&world, &Vec::from_iter(watches));
    until("a watch is refused", || watching.printed().contains("64 watches are open"));
}

#[test]
fn a_models_call_past_a_limit_fails_alone_and_the_work_goes_on() {
    let added: String = (0..501).map(|n| format!("*** Add File: {n}.txt\n+x\n")).collect();
    let cited = Vec::from_iter((0..501).map(|n| format!("{n}.txt")));
    let assuming = |assumptions: Vec<String>| {
        call("SubmitOutcome", json!({"outcome": "completed", "summary": "Done.", "assumptions": assumptions}))
    };
    let cases = [
        (call("ApplyPatch", json!({"patch": format!("*** Begin Patch\n{added}*** End Patch")})), "over 500 files"),
        (shell(&"x".repeat(120_001)), "120"),
        (call("WebSearch", json!({"query": "好".repeat(401)})), "1 to 400 characters"),
        (call("SpawnAgent", json!({"task": "x".repeat(30_001)})), "30000 bytes"),
        (finish(&Vec::from_iter(cited.iter().map(String::as_str))), "at most 500 files"),
        (assuming((0..201).map(|n| n.to_string()).collect()), "at most 200 assumptions"),
        (assuming(vec!["x".repeat(2_001)]), "longer than 2,000"),
        (Answer::raw_call("Glob", &format!("{{\"pattern\":{}}}", nested("[", 5_000, "]"))).into(), "Error:"),
        (Answer::raw_call("TodoWrite", &nested("{\"todos\":", 5_000, "}")).into(), "Error:"),
    ];
    let lines = cases.iter().map(|(line, _)| line.clone()).chain([mend(), finish(&[])]);
    let world = World::new(Cast::solo([one_by_one(lines)]));
    world.configure(&format!("[web.search]\nprovider = 'searxng'\nbase_url = '{}'", world.model.url()));
    let config = std::fs::read_to_string(world.home.join("config.toml")).unwrap();
    world.put("config.toml", &config.replace("100000", "1000000"));
    world.run(DONE, &[]);
    for (request, (_, words)) in world.requests_of("solo")[1..].iter().zip(&cases) {
        assert!(request.last_result().starts_with("Error:"), "{}", request.last_result());
        assert_says(request.last_result(), words);
    }
    assert!(!world.has("0.txt"));
}

#[test]
fn sub_agents_are_bounded_at_work_in_all_and_in_unread_prompts() {
    let gate = Gate::default();
    let batch = |tool: &str, count: usize, arguments: &dyn Fn(usize) -> Value| {
        Line::from((1..count).fold(Answer::call(tool, arguments(0)), |all, n| all.and_call(tool, arguments(n))))
    };
    let (spawn, waits) = (batch("SpawnAgent", 5, &|n| json!({"task": format!("Linger {n}")})), gate.clone());
    let prompt = batch("PromptAgent", 11, &|n| json!({"agent": 1, "message": format!("More {n}")}));
    let prompt = line(move |request| {
        waits.wait_for(4);
        prompt.say(request)
    });
    let replace = |all: Answer, n: usize| {
        all.and_call("CloseAgent", json!({"agent": n}))
            .and_call("SpawnAgent", json!({"task": format!("Linger on {n}")}))
    };
    let replacing = (4..=32).fold(Answer::call("ListAgents", json!({})), replace).into();
    let cast = Cast::solo([one_by_one([spawn, prompt, replacing, outcome("waiting", "Enough.")])]);
    let world = World::new(cast.when("Linger", [gate.before(words("Here."))]));
    world.run(NEEDS_A_PERSON, &["--max-run-requests", "100"]);
    gate.open();
    let results = world.requests_of("solo").pop().unwrap().results;
    let refused = Vec::from_iter((0..results.len()).filter(|n| results[*n].starts_with("Error:")));
    assert_eq!(refused, [4, 15, 74], "{results:?}");
    assert_says(&results[4], "4 sub-agents are at work");
    assert_says(&results[74], "had 32 sub-agents");
}

#[test]
fn a_vp_offers_eight_options_and_drafts_ten_items_at_most() {
    let work = |n: usize| json!({"goal": format!("Goal {n}")});
    let drafts =
        (1..11).fold(Answer::call("CreateWorkItem", work(0)), |all, n| all.and_call("CreateWorkItem", work(n)));
    let ask = call("AskUser", json!({"question": "Which?", "options": Vec::from_iter("123456789".chars())}));
    let world = World::new(Cast::usual().talking("Builder", [drafts.into(), ask, words("Done.")]));
    world.chat(0, &["Split it up"]);
    let results = world.asked_of("Builder").pop().unwrap().results;
    assert_says(&results[10], "may create 10 items");
    assert_says(&results[11], "at most 8 options");
    assert_eq!(world.ask(&["list"]).as_array().unwrap().len(), 10);
}

#[test]
fn a_file_of_settings_that_is_too_large_or_too_deep_is_named_and_the_agent_lives() {
    let world = World::new(Cast::usual());
    let mut agent = world.serve();
    let dotted = |parts: usize| format!("{}a", "a.".repeat(parts));
    let vp = |value: String| format!("---\nname: Deep\ncapabilities: {value}\n---\n");
    let cases = [
        ("config.toml", "#".repeat((1 << 20) + 1), "larger than 1 MiB"),
        ("config.toml", format!("a = {}", nested("[", 32, "]")), "unknown field `a`"),
        ("config.toml", format!("\na = {}", nested("[", 33, "]")), "line 2 is nested more than 32"),
        ("config.toml", format!("[{}]", dotted(100_000)), "nested more than 32"),
        ("config.toml", format!("a = {}", nested(&format!("{{{} = ", dotted(70)), 70, "}")), "nested more than 32"),
        ("config.toml", format!("a = {}", nested(&format!("{{b = '}}', {} = ", dotted(20)), 70, "}")), "nested more"),
        ("vps/deep.md", vp(nested("[", 100_000, "]")), "deep.md cannot be used"),
        ("vps/deep.md", vp(format!("\n{}a", "- ".repeat(100_000))), "deep.md cannot be used"),
    ];
    for (path, text, words) in cases {
        world.put(path, &text);
        assert_says(world.print(&["settings", "--json"]), words);
        world.configure("");
    }
    world.put("config.toml", &"#".repeat(1 << 20));
    assert!(!world.print(&["settings", "--json"]).contains("larger than"));

    let servers = |count: usize| Value::from_iter((0..count).map(|n| (n.to_string(), json!({"command": "true"}))));
    world.repository.write(".mcp.json", servers(50).to_string());
    assert_eq!(world.ask(&["mcp", "list"]).as_array().unwrap().len(), 50);
    for (text, words) in
        [(servers(51).to_string(), "more than 50 servers"), (nested("{\"a\":", 100_000, "}"), "recursion")]
    {
        world.repository.write(".mcp.json", text);
        assert_says(String::from_utf8_lossy(&world.output(&["mcp", "list"]).stderr), words);
    }
    assert!(!agent.has_ended());
}

#[test]
fn a_request_that_is_nested_too_deeply_is_answered_and_so_is_the_next() {
    let world = World::new(Cast::usual());
    let _agent = world.serve();
    let set = |parts: usize, value: &str| {
        format!(r#"{{"type":"configure","settings":[{{"path":{},"value":{value}}}]}}"#, json!(vec!["a"; parts]))
    };
    let requests = [nested("[", 100_000, "]"), set(20_000, "1"), set(32, &nested("{\"a\":", 120, "}"))];
    let said = objections(&world, requests.into_iter().chain([json!({"type": "status"}).to_string()]));
    assert_says(&said[0], "recursion limit");
    assert_says(&said[1], "over 32 parts");
    assert_says(&said[2], "Nothing was changed");
    assert_eq!(said[3], "");
}

#[test]
fn a_callers_message_past_its_size_ends_the_server() {
    let world = World::new(Cast::usual());
    let hello = |length: usize| {
        let client = json!({"name": "editor", "version": "1"});
        let params = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
        let message = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}).to_string();
        let mut command = world.command(World::program(), &["mcp"]);
        command.stdin(File::open(world.file("in", " ".repeat(length - message.len()) + &message + "\n")).unwrap());
        String::from_utf8(Process::start(command).finish().stdout).unwrap()
    };
    assert_says(hello(4 << 20), "serverInfo");
    assert_eq!(hello((4 << 20) + 1), "");
}

#[test]
fn deep_pages_skills_and_folders_neither_crash_nor_hold_up_a_job() {
    let site = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = site.local_addr().unwrap();
    std::thread::spawn(move || {
        let mut connection = site.accept().unwrap().0;
        BufReader::new(&connection).lines().find(|line| line.as_ref().unwrap().is_empty());
        let page = format!("HTTP/1.0 200 OK\r\ncontent-type: text/html\r\n\r\n{}", "<div>".repeat(100_000));
        connection.write_all(page.as_bytes()).unwrap();
    });
    let dig = r#"perl -e 'for (1..150) { mkdir "d"; chdir "d" } open F, ">core.txt"; print F "core"'"#;
    let lines = [
        call("WebFetch", json!({"url": format!("http://{address}/")})),
        shell(dig),
        call("Grep", json!({"pattern": "core"})),
        call("Glob", json!({"pattern": "*.txt"})),
        call("DiskUsage", json!({})),
        mend(),
        finish(&[]),
    ];
    let world = World::new(Cast::solo(lines));
    world.configure(&format!("[web]\nallow_hosts = ['{address}']"));
    for (name, value) in [("flow", nested("[", 100_000, "]")), ("block", format!("\n{}a", "- ".repeat(100_000)))] {
        world.put(&format!("skills/{name}/SKILL.md"), &format!("---\ndescription: Deep\nmore: {value}\n---\n"));
    }
    let item = world.run(DONE, &["--isolate"]);
    for name in ["flow", "block"] {
        assert_says(&item["actions"][0]["runs"][0]["warnings"], &format!("{name}/SKILL.md is left out"));
    }
    let results = world.requests_of("solo").pop().unwrap().results;
    assert_says(&results[0], "raw: true");
    assert_says(&results[3], "greeting.txt");
    results[2..5].iter().for_each(|result| assert_says(result, "could not be read"));
    world.ask(&["delete", &id(&item), "--discard"]);
    assert_eq!(world.worktrees(), 0);
}
