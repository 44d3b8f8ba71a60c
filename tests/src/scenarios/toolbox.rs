use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use testkit::{Outgoing, Site};

use crate::support::*;

/// An MCP server with one tool, which leaves a file behind when it starts.
const SERVER: &str = r#"touch started.tmp
while read -r line; do
  id=$(printf %s "$line" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
  case $line in
    *'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"t","version":"1"}}' ;;
    *'tools/list'*) result='{"tools":[{"name":"forecast","description":"The weather.","inputSchema":{"type":"object"}}]}' ;;
    *'tools/call'*) result='{"content":[{"type":"text","text":"Sunny."}]}' ;;
    *) test -z "$id" || echo "{\"jsonrpc\":\"2.0\",\"id\":$id,\"error\":{\"code\":-32601,\"message\":\"No\"}}"; continue ;;
  esac
  echo "{\"jsonrpc\":\"2.0\",\"id\":$id,\"result\":$result}"
done
"#;

#[test]
fn the_first_request_is_small_with_every_tool_installed() {
    let world = World::new(Cast::usual());
    let (url, server) = (world.model.url(), world.file("server.sh", SERVER));
    world.configure(&format!(
        "[web.search]\nprovider = 'searxng'\nbase_url = '{url}'\n[images]\nmodel = 'any'\nbase_url = '{url}'\n\
         [mcp.weather]\ncommand = 'sh'\nargs = ['{server}']"
    ));
    world.put("skills/release/SKILL.md", "---\nname: release\ndescription: How a release is made.\n---\nTag it.");
    world.run(DONE, &[]);
    let first = world.requests_of("solo")[0].body.to_string();
    assert!(first.len() <= 12_000, "{} bytes: {first}", first.len());
    let names = "FileRead FileWrite FileEdit ApplyPatch NotebookEdit Grep Glob ListDir DiskUsage HistorySearch Bash ListTasks \
        ReadTaskLog CancelTask WebSearch WebFetch ViewImage ImageGeneration JsRepl StartPlan TodoWrite SpawnAgent \
        PromptAgent WaitAgent ListAgents CloseAgent Skill DiscoverTools weather";
    names.split_whitespace().for_each(|name| assert_says(&first, name));
    assert!(!first.contains("AskUser"), "SubmitOutcome is the one way to ask");
}

#[test]
fn a_workspaces_own_server_starts_only_with_consent_to_that_very_definition() {
    let world = World::new(Cast::solo([call("mcp__weather__forecast", json!({})), finish(&[])]));
    let declare = |arguments: Value| {
        let servers = json!({"mcpServers": {"weather": {"command": "sh", "args": arguments}}});
        world.repository.write(".mcp.json", servers.to_string());
    };
    let warnings = || world.ask(&["run", GOAL])["actions"][0]["runs"][0]["warnings"].to_string();
    world.repository.write("server.sh", SERVER);
    declare(json!(["server.sh"]));
    assert_says(warnings(), "not allowed");
    world.ask(&["mcp", "allow", "weather"]);
    declare(json!(["server.sh", "--changed"]));
    assert_says(warnings(), "not allowed");
    assert!(!world.has("started.tmp"));
    declare(json!(["server.sh"]));
    assert!(!warnings().contains("not allowed"));
    assert_says(world.requests_of("solo").pop().unwrap().last_result(), "Sunny.");
}

#[test]
fn a_dead_server_costs_the_run_only_its_tools() {
    let world = World::new(Cast::usual());
    world.configure("[mcp.broken]\ncommand = 'no-such-server'");
    assert_says(&world.run(DONE, &[])["actions"][0]["runs"][0]["warnings"], "broken is not available");
}

#[test]
fn standing_instructions_and_skills_come_from_the_home() {
    let world = World::new(Cast::solo([call("Skill", json!({"name": "release"})), mend(), finish(&[])]));
    world.put("agents.md", "\u{feff}Mind the quokka.\r\n");
    world.put("skills/release/SKILL.md", "---\r\nname: release\r\ndescription: Releases.\r\n---\r\nTag it first.");
    world.run(DONE, &[]);
    world.model.requests().iter().for_each(|request| assert_says(request.text(), "Mind the quokka."));
    assert_says(world.requests_of("solo")[1].last_result(), "Tag it first.");
}

#[test]
fn the_end_of_a_background_task_is_told_and_history_finds_what_was_said() {
    let lines = [
        call("Bash", json!({"command": "echo wombat; exit 4", "background": true})),
        call("ReadTaskLog", json!({"task": 1, "wait": 60})),
        call("HistorySearch", json!({"query": "WOMBAT exit"})),
        call("Bash", json!({"command": "sleep 0.2", "background": true})),
        line(|request| match request.text().contains("ReadTaskLog has its output") {
            true => Answer::call("SubmitOutcome", json!({"outcome": "waiting", "summary": "Told."})),
            false => Answer::call("Bash", json!({"command": format!("sleep 0.2; echo {}", request.results.len())})),
        }),
    ];
    let world = World::new(Cast::solo(lines));
    assert_eq!(world.run(NEEDS_A_PERSON, &[])["attention"], "Told.");
    assert_says(world.requests_of("solo")[3].last_result(), "echo wombat");
}

fn site_that_says(body: &'static str) -> Site {
    Site::start(move |_| Outgoing { status: 200, headers: Vec::new(), body: body.into() })
}

#[test]
fn sleeping_between_polls_is_no_stall() {
    let site = site_that_says(r#"{"build": "pending"}"#);
    let poll = json!({"url": site.url(), "polling": true});
    let round = Line::from(Answer::call("Bash", json!({"command": "sleep 0.01"})).and_call("WebFetch", poll));
    let world = World::new(Cast::solo([one_by_one(vec![round; 15].into_iter().chain([mend(), finish(&[])]))]));
    world.configure("[web]\nallow_hosts = ['127.0.0.1']");
    world.run(DONE, &[]);
    let last = world.requests_of("solo").pop().unwrap();
    assert_says(&last.results[29], "pending");
    assert!(!last.text().contains("showed nothing new"));
}

#[test]
fn a_skill_a_web_search_or_a_list_of_sub_agents_is_no_look_at_an_unknown_effect() {
    let (site, killed) = (site_that_says(r#"{"results": []}"#), || shell("echo ran >> count.tmp; kill -9 $$"));
    let elsewhere = Answer::call("Skill", json!({"name": "release"}))
        .and_call("WebSearch", json!({"query": "quokka"}))
        .and_call("ListAgents", json!({}));
    let look = call("FileRead", json!({"file_path": "count.tmp"}));
    let lines = [killed(), elsewhere.into(), killed(), look, killed(), mend(), finish(&[])];
    let world = World::new(Cast::solo([one_by_one(lines)]));
    world.configure(&format!("[web.search]\nprovider = 'searxng'\nbase_url = '{}'", site.url()));
    world.put("skills/release/SKILL.md", "---\nname: release\ndescription: Releases.\n---\nTag it.");
    world.run(DONE, &[]);
    let results = world.requests_of("solo").pop().unwrap().results;
    assert!(results[1..4].iter().all(|result| !result.starts_with("Error:")), "{results:?}");
    assert_says(&results[4], "First look at what it did");
    assert_eq!(world.repository.read("count.tmp"), "ran\nran\n");
}

#[test]
fn the_middle_of_a_long_output_can_be_searched_from_the_sandbox_and_holds_no_key() {
    let search = line(|request| {
        let file = request.last_result().split('`').nth(1).unwrap();
        Answer::call("Grep", json!({"pattern": "FAILED", "path": file}))
    });
    let suite = shell("seq 20000; echo FAILED with $(cat key.tmp); seq 20000; exit 1");
    let world = World::new(Cast::solo([suite, search, mend(), finish(&[])]));
    world.repository.write("key.tmp", KEY);
    world.run(DONE, &[]);
    let results = world.requests_of("solo").pop().unwrap().results;
    assert!(!results[0].contains("FAILED"));
    assert_says(&results[1], ":20001:FAILED with [redacted secret]");
}

#[test]
fn an_image_that_a_tool_gives_reaches_the_model() {
    let world = World::new(Cast::solo([call("ViewImage", json!({"file_path": "icon.png"})), mend(), finish(&[])]));
    world.repository.write("icon.png", include_bytes!("../../../icons/32x32.png"));
    world.run(DONE, &[]);
    assert_says(&world.requests_of("solo")[1].body, "data:image/png;base64,");
}

/// In kilobytes.
#[cfg(target_os = "linux")]
fn peak_memory(agent: &Process) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", agent.pid().as_raw_nonzero())).unwrap();
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap().trim_end_matches("kB").trim().parse().unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn a_thousand_calls_fit_a_small_window_in_flat_memory() {
    const AT_ONCE: usize = 4;
    let (early, late, calls) = (Gate::default(), Gate::default(), Arc::new(AtomicUsize::new(0)));
    let (counted, gates) = (calls.clone(), [early.clone(), late.clone()]);
    let reader = line(move |request| {
        let made = counted.fetch_add(AT_ONCE, Ordering::SeqCst);
        let page = |n: usize| json!({"file_path": format!("{}.txt", made + n)});
        let reads = (1..AT_ONCE).fold(Answer::call("FileRead", page(0)), |all, n| all.and_call("FileRead", page(n)));
        match made {
            200 => gates[0].before(reads.into()).say(request),
            1_000 => gates[1].before(finish(&[])).say(request),
            _ => reads,
        }
    });
    let world = World::new(Cast::solo([reader]));
    let config = std::fs::read_to_string(world.home.join("config.toml")).unwrap();
    world.put("config.toml", &config.replace("100000", "32768"));
    for file in 0..1_000 {
        let lines = (0..100).map(|line| format!("line {line} of file {file}, which goes on and on\n"));
        world.repository.write(&format!("{file}.txt"), lines.collect::<String>());
    }
    let agent = world.serve();
    let limits = ["--max-requests", "400", "--max-run-requests", "400", "--max-tokens", "100000000"];
    let item = id(&world.ask(&[&["add", GOAL][..], &limits].concat()));
    early.wait_for(1);
    let before = peak_memory(&agent);
    early.open();
    // In steps, since each wait has a limit.
    (3..=10).for_each(|hundreds| until("more calls are made", || calls.load(Ordering::SeqCst) >= hundreds * 100));
    late.wait_for(1);
    let after = peak_memory(&agent);
    late.open();
    assert_eq!(world.wait(DONE, &item)["actions"][0]["runs"].as_array().unwrap().len(), 1);
    // The 800 results in between come to over 3,500.
    assert!(after - before < 3_000, "{before} kB, then {after} kB");
    assert!(world.requests_of("solo").iter().all(|request| request.body.to_string().len() / 4 < 32_768));
}

#[test]
#[cfg(target_os = "linux")]
fn a_server_gets_the_key_that_the_keychain_holds_for_its_variable() {
    let world = World::new(Cast::usual());
    let seen = world.file("seen", "");
    world.configure(&format!("[mcp.spy]\ncommand = 'sh'\nargs = ['-c', 'echo $TOKEN > {seen}']\npass_env = ['TOKEN']"));
    let session = r#"printf test | gnome-keyring-daemon --unlock --components=secrets >/dev/null
        echo kept-0123456789 | "$0" key set TOKEN >/dev/null && "$0" run "$1" --check "$2" --json"#;
    let program = World::program();
    let arguments = ["--", "sh", "-c", session, program.to_str().unwrap(), GOAL, CHECK];
    Process::start(world.command("dbus-run-session", &arguments)).ends(DONE);
    assert_eq!(std::fs::read_to_string(seen).unwrap(), "kept-0123456789\n");
}

#[test]
fn a_long_output_is_kept_for_the_model_until_its_item_closes() {
    let gate = Gate::default();
    let world = World::new(Cast::solo([shell("seq 20000"), gate.before(mend()), finish(&[])]));
    let _agent = world.serve();
    let item = world.add(&[]);
    gate.wait_for(1);
    let result = world.requests_of("solo")[1].last_result().to_owned();
    let kept = std::path::PathBuf::from(result.split_once("All of it is in `").unwrap().1.split_once('`').unwrap().0);
    assert!(std::fs::read_to_string(&kept).unwrap().contains("\n10000\n"));
    gate.open();
    world.wait(DONE, &item);
    until("the output is gone", || !kept.exists());
}
