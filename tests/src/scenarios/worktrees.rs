use std::fs::{self, File};
use std::path::PathBuf;

use crate::support::*;

fn apart(name: &str) -> Value {
    part(name, "implement", "isolated-write")
}

fn joined(a: Vec<Line>, b: Vec<Line>) -> Cast {
    let plan = [apart("a"), apart("b"), from(part("join", "integrate", "integrate"), &[1, 2])];
    Cast::new(plain_coordinator(&plan)).with("a", a).with("b", b).with("join", [finish(&[])])
}

fn in_conflict() -> Cast {
    joined(vec![mend(), finish(&[])], vec![shell("echo hi > greeting.txt; echo b > b.txt"), leave()])
}

#[test]
fn isolated_actions_run_at_once_and_each_has_its_own_diff_and_undo() {
    let gate = Gate::default();
    let world =
        World::new(joined(vec![gate.before(mend()), finish(&[])], vec![gate.before(shell("echo b > b.txt")), leave()]));
    let run = world.start(&["run", GOAL, "--check", CHECK, "--json"]);
    gate.wait_for(2);
    assert_eq!(world.worktrees(), 2);
    gate.open();
    let item = id(&run.ends(DONE));
    assert_eq!((world.worktrees(), world.repository.git(&["branch", "--format=x"])), (0, "x".into()));
    assert_eq!(each(&world.ask(&["diff", &item, "--action", "2"])["files"], "path"), ["b.txt"]);
    assert_eq!(world.ask(&["diff", &item, "--action", "3"])["count"], 2);
    assert_eq!(world.ask(&["undo", &item, "--action", "2"])["paths"], json!(["b.txt"]));
}

#[test]
fn a_conflict_is_resolved_by_an_action_in_a_worktree() {
    let resolver = [shell("cat greeting.txt"), shell("echo hello > greeting.txt"), finish(&[])];
    let world = World::new(in_conflict().when("Approach: Your folder holds", resolver));
    let item = world.run(NEEDS_A_PERSON, &[]);
    assert_says(&item["attention"], "Actions 1, 2 conflict with each other in greeting.txt");
    assert_eq!(world.repository.git(&["status", "--porcelain"]), "");
    assert_says(world.print(&["resolve", &id(&item), "--action", "3"]), &format!("wait {}", id(&item)));
    world.wait(DONE, &id(&item));
    let brief =
        world.model.requests().iter().map(Request::text).find(|text| text.contains("Resolve the conflicts first"));
    assert!(!brief.unwrap().contains("conflicts in:"));
    let report = world.reports().pop().unwrap().text();
    assert_says(&report, "Changed: greeting.txt");
    assert_says(&report, "Changed (including the work of Actions 1, 2): b.txt, greeting.txt");
    assert!(
        world
            .model
            .requests()
            .iter()
            .flat_map(|request| &request.results)
            .any(|result| result.contains("<<<<<<< present: the workspace + Action 1 ("))
    );
    assert_eq!(
        (world.repository.read("greeting.txt"), world.has("b.txt"), world.worktrees()),
        ("hello\n".into(), true, 0)
    );
    assert_says(world.refuses(&["undo", &id(&item), "--action", "1"]), "part of those of Action 4");
    assert_says(world.print(&["undo", &id(&item), "--action", "4"]), "the work of Actions 1, 2");
}

#[test]
fn a_dropped_source_is_left_out_and_its_diff_stays() {
    let world = World::new(in_conflict());
    let item = id(&world.run(NEEDS_A_PERSON, &[]));
    world.ask(&["drop-source", &item, "2"]);
    world.wait(DONE, &item);
    assert_eq!((world.has("b.txt"), world.worktrees()), (false, 0));
    assert_says(world.print(&["diff", &item, "--action", "2"]), "+hi");
}

#[test]
fn an_overlap_with_the_users_own_edit_stops_the_integration_until_it_is_taken_back() {
    let gate = Gate::default();
    let world = World::new(joined(vec![gate.before(mend()), finish(&[])], vec![shell("echo b > b.txt"), leave()]));
    let run = world.start(&["run", GOAL, "--check", CHECK, "--json"]);
    gate.wait_for(1);
    world.repository.write("greeting.txt", "mine\n");
    gate.open();
    let item = run.ends(NEEDS_A_PERSON);
    assert_says(&item["attention"], "Action 1 conflicts with later edits to the workspace in greeting.txt");
    assert_eq!((world.repository.read("greeting.txt"), world.has("b.txt")), ("mine\n".into(), false));
    world.repository.write("greeting.txt", "helo\n");
    world.ask(&["retry", &id(&item), "--action", "3"]);
    world.wait(DONE, &id(&item));
}

#[test]
fn isolated_items_run_side_by_side_and_touch_nothing_until_they_are_applied() {
    let gate = Gate::default();
    let world = World::new(Cast::solo([gate.before(mend()), shell("touch made-$$.txt"), finish(&[])]));
    let _agent = world.serve();
    let items = [world.add(&["--isolate"]), world.add(&["--isolate"])];
    gate.wait_for(2);
    assert_says(world.refuses(&["apply", &items[0]]), "still open");
    gate.open();
    items.iter().for_each(|item| assert_eq!(world.wait(DONE, item)["unapplied"], true));
    assert_eq!(world.repository.git(&["status", "--porcelain"]), "");
    assert_says(world.refuses(&["delete", &items[0]]), "only in a worktree");

    assert_eq!(world.ask(&["apply", &items[0]])["item"]["criteria"][0]["state"], "verified");
    assert_eq!(world.ask(&["apply", &items[1]])["item"]["criteria"][0]["flags"], json!(["stale"]));
    world.ask(&["verify", &items[1]]);
    assert_eq!((world.repository.git(&["status", "--porcelain"]).lines().count(), world.worktrees()), (3, 0));
    assert_says(world.refuses(&["apply", &items[0]]), "applied already");
    world.ask(&["undo", &items[0]]);
    assert_eq!(world.repository.read("greeting.txt"), "helo\n");
}

#[test]
fn apply_stops_on_an_overlap_and_a_discarded_item_leaves_no_worktree() {
    let world = World::new(Cast::usual());
    let item = id(&world.run(DONE, &["--isolate"]));
    world.repository.write("greeting.txt", "mine\n");
    assert_says(world.refuses(&["apply", &item]), "greeting.txt");
    world.ask(&["delete", &item, "--discard"]);
    assert_eq!((world.repository.read("greeting.txt"), world.worktrees()), ("mine\n".into(), 0));
}

#[test]
fn an_isolated_item_has_isolated_actions_of_its_own() {
    let world = World::new(joined(vec![mend(), finish(&[])], vec![shell("echo b > b.txt"), leave()]));
    let item = id(&world.run(DONE, &["--isolate"]));
    assert_eq!((world.has("b.txt"), world.worktrees()), (false, 1));
    assert_eq!(world.ask(&["apply", &item])["paths"], json!(["b.txt", "greeting.txt"]));
}

#[test]
fn a_worktree_starts_from_its_base_with_included_files_and_its_set_up() {
    let world = World::new(Cast::solo([shell("cat secret.tmp built.txt greeting.txt"), mend(), finish(&[])]));
    world.repository.write(".worktreeinclude", "secret.tmp\n");
    world.repository.write("secret.tmp", "included\n");
    world.repository.write("greeting.txt", "uncommitted\n");
    let item = world.run(DONE, &["--base", "HEAD", "--setup", "echo built > built.txt"]);
    assert_says(world.requests_of("solo")[1].last_result(), "included\nbuilt\nhelo");
    assert_eq!(each(&world.ask(&["diff", &id(&item)])["files"], "path"), ["greeting.txt"]);
}

#[test]
fn what_cannot_be_isolated_stops_with_the_reason_and_never_runs_in_the_folder() {
    let world = World::new(Cast::usual());
    assert_says(&world.run(NEEDS_A_PERSON, &["--base", "no-such-branch"])["attention"], "no-such-branch");
    assert_says(
        &world.run(NEEDS_A_PERSON, &["--isolate", "--setup", "echo no network; false"])["attention"],
        "no network",
    );
    assert!(world.model.requests().is_empty());
}

#[test]
fn a_worktree_lies_under_the_home_and_one_that_has_gone_is_reported() {
    let world = World::new(Cast::solo([mend(), outcome("waiting", "Go on?"), finish(&[])]));
    let item = world.run(NEEDS_A_PERSON, &["--isolate"]);
    let folder = std::path::Path::new(item["folder"].as_str().unwrap());
    assert!(folder.starts_with(world.home.canonicalize().unwrap().join("worktrees")), "{}", folder.display());
    std::fs::remove_dir_all(folder).unwrap();
    world.ask(&["reply", &id(&item), "Yes", "--action", "1"]);
    assert_says(&world.wait(NEEDS_A_PERSON, &id(&item))["attention"], "is gone");
    assert_eq!(world.repository.read("greeting.txt"), "helo\n");
    assert_says(world.print(&["diff", &id(&item)]), "+hello");
}

#[test]
fn cancelling_removes_a_worktree_once_its_files_and_commits_are_safe() {
    let work = shell("echo a > a.txt && git add a.txt && git commit -qm 'Add a' && echo b > b.txt");
    let world = World::new(Cast::new(plain_coordinator(&[apart("a")])).with("a", [work, outcome("waiting", "Go on?")]));
    let item = id(&world.run(NEEDS_A_PERSON, &[]));
    assert_eq!(world.worktrees(), 1);
    world.ask(&["cancel", &item]);
    assert_eq!((world.worktrees(), &world.ask(&["diff", &item, "--action", "1"])["count"]), (0, &json!(2)));
    assert_says(world.repository.git(&["log", "--all", "--format=%s"]), "Add a");
}

#[test]
fn a_worktree_stays_while_its_command_is_ending_and_what_that_wrote_last_is_kept() {
    let lingering = r#"trap 'echo late > late.txt; until test -e "$USERS/go.tmp"; do sleep 0.02; done; exit' TERM
        echo $$ > "$USERS/new.tmp"; mv "$USERS/new.tmp" "$USERS/pid.tmp"; while :; do sleep 0.02; done"#;
    let mut world = World::new(Cast::new(plain_coordinator(&[apart("a")])).with("a", [shell(lingering)]));
    world.variables.push(("USERS", world.repository.path().to_str().unwrap().into()));
    let (_agent, item) = (world.serve(), world.add(&["--access", "full"]));
    until("the command runs", || world.has("pid.tmp"));
    world.ask(&["cancel", &item]);
    // On a slow machine the command may have been killed by now, and then its worktree is free to go.
    assert!(world.worktrees() == 1 || !is_alive(&world, "pid.tmp"));
    world.repository.write("go.tmp", "");
    until("the worktree goes", || world.show(&item)["actions"][0]["worktree"]["removed"] == true);
    assert_eq!(world.worktrees(), 0);
    assert_says(world.print(&["diff", &item, "--action", "1"]), "+late");
}

#[test]
fn a_hook_that_a_run_planted_needs_a_person_before_the_agent_runs_git() {
    let plant = shell("printf '#!/bin/sh\\ntrue\\n' > .git/hooks/post-checkout; chmod +x .git/hooks/post-checkout");
    let plan = [part("plant", "implement", "shared"), apart("a"), from(part("join", "integrate", "integrate"), &[2])];
    let cast = Cast::new(plain_coordinator(&plan)).with("plant", [plant, leave()]);
    let world = World::new(cast.with("a", [mend(), leave()]).with("join", [finish(&[])]));
    let item = world.run(NEEDS_A_PERSON, &[]);
    assert_says(&item["attention"], ".git/hooks");
    assert_eq!(world.worktrees(), 0);
    world.ask(&["resume", &id(&item)]);
    world.wait(DONE, &id(&item));
}

/// An item that is stopped while its integration waits for locks on checkpoints, which it gets when `held` is dropped.
struct Stopped {
    world: World,
    agent: Process,
    item: String,
    held: Vec<File>,
}

/// The lock of the user's folder is there from the first turn, and that of the source only later.
fn stopped_in_its_integration(is_source_locked: bool) -> Stopped {
    let (gates, planned) = (<[Gate; 2]>::default(), [apart("a"), from(part("join", "integrate", "integrate"), &[1])]);
    let turns =
        [gates[0].before(plan(&planned[..1])), gates[1].before(plan(&planned[1..])), plain_coordinator(&planned)];
    let world = World::new(Cast::new(one_by_one(turns)).with("a", [mend(), finish(&[])]).with("join", [finish(&[])]));
    let (agent, item) = (world.serve(), world.add(&[]));
    let inside = |folder: PathBuf| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let locks = || inside(world.home.join("workspaces")).flat_map(|data| inside(data.join("checkpoints/locks")));
    gates[0].wait_for(1);
    let first = Vec::from_iter(locks());
    gates[0].open();
    gates[1].wait_for(1);
    let chosen = locks().filter(|path| is_source_locked || first.contains(path));
    let held = chosen.map(|path| File::open(path).unwrap()).inspect(|it| it.lock_shared().unwrap()).collect();
    gates[1].open();
    until("the integration is planned", || world.show(&item)["actions"][1]["status"] == "ready");
    world.ask(&["stop", &item]);
    Stopped { world, agent, item, held }
}

#[test]
fn an_integration_that_is_stopped_before_its_merge_leaves_the_folder_as_it_is() {
    let Stopped { world, agent, item, held } = stopped_in_its_integration(true);
    drop(held);
    // This waits for its tasks.
    agent.terminate();
    assert_eq!(world.repository.git(&["status", "--porcelain"]), "");
    world.ask(&["resume", &item]);
    world.wait(DONE, &item);
    assert_eq!(world.repository.read("greeting.txt"), "hello\n");
}

#[test]
fn an_integration_that_is_stopped_and_resumed_during_its_merge_runs_once() {
    let Stopped { world, agent: _agent, item, held } = stopped_in_its_integration(false);
    world.ask(&["resume", &item]);
    assert_eq!(world.show(&item)["actions"][1]["runs"], json!([]));
    drop(held);
    assert_eq!(each(&world.wait(DONE, &item)["actions"][1]["runs"], "status"), ["completed"]);
}
