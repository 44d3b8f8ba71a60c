use std::path::Path;

use crate::support::*;

fn open(world: &World, place: &[&str]) -> String {
    id(&world.ask(&[&["terminal", "open"], place].concat()))
}

/// Gives all output so far, once the command has ended.
fn run(world: &World, terminal: &str, command: &str) -> String {
    let text = || world.ask(&["terminal", "read", terminal])["text"].as_str().unwrap().to_owned();
    let before = text().matches("42 done").count();
    world.ask(&["terminal", "send", terminal, &format!("{command}; echo $((6*7)) done")]);
    until("the command ends", || text().matches("42 done").count() > before);
    text()
}

fn with_a_job(world: &World, item: &str, pid_file: &str) -> String {
    let terminal = open(world, &[item]);
    run(world, &terminal, &format!("nohup sleep 300 >/dev/null 2>&1 & echo $! > {pid_file}"));
    assert!(is_alive(world, pid_file));
    terminal
}

#[test]
fn a_terminal_is_the_users_own_but_holds_none_of_the_agents_keys() {
    let mut world = World::new(Cast::usual());
    world.variables.extend([("HEADER", format!("Bearer {KEY}")), ("EDITOR", "my-editor".into())]);
    let item = world.add(&["--draft"]);
    assert_says(world.refuses(&["terminal", "open", &item]), "workcenter serve");
    let _agent = world.serve();
    let terminal = open(&world, &[&item[..4]]);
    let text = run(&world, &terminal, "env; cat greeting.txt; echo outside > ~/mine; workcenter list");
    for words in ["TERM=xterm-256color", "EDITOR=my-editor", "UTF-8", "helo", GOAL] {
        assert_says(&text, words);
    }
    assert!(!text.contains(KEY) && world.home.with_file_name("mine").exists());
    assert_eq!(world.ask(&["terminal", "list"])[0]["place"]["item"], item);

    world.ask(&["terminal", "send", &terminal, "exit 7"]);
    until("the shell ends", || world.ask(&["terminal", "read", &terminal])["exitCode"] == 7);
    assert_says(world.refuses(&["terminal", "send", &terminal, "ls"]), "has ended");
}

#[test]
fn jobs_end_with_their_terminal_their_item_or_the_agent() {
    let world = World::new(Cast::usual());
    let (first, second) = (world.add(&["--draft"]), world.add(&["--draft"]));
    let agent = world.serve();
    let closed = with_a_job(&world, &first, "a.tmp");
    with_a_job(&world, &first, "b.tmp");
    with_a_job(&world, &second, "c.tmp");
    let alive = || ["a.tmp", "b.tmp", "c.tmp"].map(|file| is_alive(&world, file));

    world.ask(&["terminal", "close", &closed]);
    assert_says(world.refuses(&["terminal", "read", &closed]), "There is no terminal");
    world.refuses(&["delete", &first]);
    assert_eq!(alive(), [false, true, true]);
    world.ask(&["cancel", &first]);
    world.ask(&["delete", &first]);
    assert_eq!(alive(), [false, false, true]);
    assert!(agent.terminate().status.success());
    assert_eq!(alive(), [false; 3]);
}

#[test]
fn a_merged_worktree_stays_while_a_terminal_is_in_it_and_later_edits_are_kept() {
    let gate = Gate::default();
    let apart = |name| part(name, "implement", "isolated-write");
    let plan = [apart("a"), apart("b"), from(part("join", "integrate", "integrate"), &[1, 2])];
    let cast = Cast::new(plain_coordinator(&plan))
        .with("a", [gate.before(mend()), finish(&[])])
        .with("b", [gate.before(shell("echo b > b.txt")), leave()])
        .with("join", [finish(&[])]);
    let world = World::new(cast);
    let _agent = world.serve();
    let item = world.add(&[]);
    gate.wait_for(2);
    assert_eq!(world.ask(&["workbench", &item])["worktrees"], json!([1, 2]));
    let [first, second] = ["1", "2"].map(|action| open(&world, &[&item, "--action", action]));
    gate.open();
    world.wait(DONE, &item);
    assert_says(run(&world, &first, "cat greeting.txt"), "hello");
    run(&world, &second, "echo mine > late.txt");

    for terminal in [first, second] {
        world.ask(&["terminal", "close", &terminal]);
    }
    assert_says(world.refuses(&["terminal", "open", &item, "--action", "1"]), "was merged and then removed");
    assert_says(world.refuses(&["workbench", &item, "--action", "3"]), "has no worktree");
    assert!(Path::new(world.print(&["workbench", &item, "--action", "2"]).trim()).join("late.txt").exists());
    assert_eq!((world.worktrees(), world.has("late.txt")), (1, false));
}

#[test]
fn a_place_says_whether_git_is_offered_and_an_isolated_item_never_opens_the_users_folder() {
    let world = World::new(Cast::usual());
    world.repository.write("docs/a.md", "a");
    let outside = world.home.with_file_name("plain");
    std::fs::create_dir(&outside).unwrap();
    let items = [".", "docs", outside.to_str().unwrap()].map(|folder| world.add(&["--draft", "--dir", folder]));
    let git = items.each_ref().map(|item| world.ask(&["workbench", item])["git"]["type"].clone());
    assert_eq!(git, ["root", "subfolder", "noRepository"]);
    std::fs::remove_dir(&outside).unwrap();
    assert_says(world.refuses(&["workbench", &items[2]]), "does not exist");
    assert_says(world.refuses(&["workbench", &world.add(&["--draft", "--isolate"])]), "when its work begins");
}
