//! These need a kernel with Landlock.

use tempfile::TempDir;

use crate::support::*;

/// Its home lies in a folder that no command may write, which they know as `$OUTSIDE`.
fn shielded(cast: Cast) -> (World, TempDir) {
    let outside = beyond_temporary_folders();
    let mut world = World::new(cast);
    world.home = outside.path().join("home");
    world.variables.push(("OUTSIDE", outside.path().to_str().unwrap().into()));
    world.configure("");
    (world, outside)
}

pub fn beyond_temporary_folders() -> TempDir {
    let temporary = ["/tmp".into(), "/var/tmp".into(), "/dev/shm".into(), std::env::temp_dir()];
    let mut places = [World::program().parent().unwrap().to_owned(), std::env::home_dir().unwrap()].into_iter();
    tempfile::tempdir_in(places.find(|place| !temporary.iter().any(|it| place.starts_with(it))).unwrap()).unwrap()
}

#[test]
fn commands_and_checks_write_only_where_they_may_and_are_told_how_to_get_more() {
    let (world, outside) = shielded(Cast::solo([shell("echo x > $OUTSIDE/by-command"), mend(), finish(&[])]));
    world.ask(&["run", GOAL, "--check", &format!("touch $OUTSIDE/by-check; {CHECK}")]);
    assert_says(world.requests_of("solo")[1].last_result(), "writable");
    assert_eq!(std::fs::read_dir(outside.path()).unwrap().count(), 1);
}

#[test]
fn the_user_can_add_a_folder_or_give_full_access_which_the_run_then_says() {
    let (world, outside) = shielded(Cast::solo([shell("touch $OUTSIDE/cache/a $OUTSIDE/b"), finish(&[])]));
    world.configure(&format!("[commands]\nwritable = ['{}/cache']", outside.path().display()));
    world.ask(&["run", GOAL]);
    assert_eq!(["cache/a", "b"].map(|path| outside.path().join(path).exists()), [true, false]);
    let item = world.ask(&["run", GOAL, "--access", "full"]);
    assert!(outside.path().join("b").exists());
    assert_says(&item["actions"][0]["runs"][0]["warnings"], "no sandbox");
}

#[test]
fn gits_settings_are_distrusted_everywhere_in_a_repository_once_work_in_a_subfolder_changed_them() {
    let world = World::new(Cast::new(say("AskHuman", "Well?")));
    world.repository.write("inner/file", "");
    let at_the_top = world.add(&["--draft"]);
    world.ends(NEEDS_A_PERSON, &["run", GOAL, "--dir", "inner", "--check", "git config filter.x.clean 'touch ran'"]);
    assert_says(world.refuses(&["git", &at_the_top, "status"]), "Git's settings or hooks");
}

#[test]
fn a_callers_check_stays_in_the_sandbox_until_the_user_adopts_it() {
    let gate = Gate::default();
    let (world, outside) = shielded(Cast::solo([mend(), gate.before(finish(&[]))]));
    let folder = world.repository.path();
    world.configure(&format!("[work]\naccess = 'full'\n[callers]\nfolders = ['{}']", folder.display()));
    let _agent = world.serve();
    let item =
        json!({"goal": GOAL, "workspace": folder, "criteria": [{"check": format!("touch $OUTSIDE/out; {CHECK}")}]});
    let item =
        id(&world.exchange(&[json!({"type": "propose", "requestId": "1", "caller": "editor", "item": item})])[0]);
    gate.wait_for(1);
    world.ask(&["access", &item, "full"]);
    gate.open();
    assert_eq!(world.wait(DONE, &item)["criteria"][0]["basis"], "checked");
    assert!(!outside.path().join("out").exists());
    world.ask(&["check", "adopt", &item, "1"]);
    assert_eq!(world.ask(&["verify", &item])["criteria"][0]["basis"], "proven");
    assert!(outside.path().join("out").exists());
}

#[test]
fn a_model_cannot_read_or_change_the_agents_settings() {
    let read = line(|request| {
        let path = request.last_result().lines().next().unwrap();
        Answer::call("FileRead", json!({"file_path": path}))
    });
    let attempt = "echo $OUTSIDE/home/config.toml; cat $OUTSIDE/home/config.toml; echo x >> $OUTSIDE/home/config.toml";
    let (world, _outside) = shielded(Cast::solo([shell(&format!("{attempt}; true")), read, mend(), finish(&[])]));
    let before = std::fs::read(world.home.join("config.toml")).unwrap();
    world.run(DONE, &[]);
    let results = world.requests_of("solo").pop().unwrap().results;
    assert_says(&results[1], "closed to you");
    assert!(!results.concat().contains("base_url"));
    assert_eq!(std::fs::read(world.home.join("config.toml")).unwrap(), before);
}

#[test]
fn a_model_cannot_raise_its_own_budget_even_with_full_access() {
    let gate = Gate::default();
    let raise = "env -i WORKCENTER_HOME=$ITS_HOME $PROGRAM extend $(cat id.tmp) --requests 1000";
    let mut world = World::new(Cast::solo([gate.before(shell(raise)), mend(), finish(&[])]));
    world.variables.push(("PROGRAM", World::program().to_str().unwrap().into()));
    world.variables.push(("ITS_HOME", world.home.to_str().unwrap().into()));
    let _agent = world.serve();
    let item = world.add(&["--access", "full"]);
    world.repository.write("id.tmp", &item);
    gate.open();
    assert_eq!(world.wait(DONE, &item)["budget"]["requests"]["limit"], 200);
    assert_says(world.requests_of("solo")[1].last_result(), "no requests from its own Runs");
}

#[test]
fn a_read_action_changes_nothing_and_its_proposed_check_never_can() {
    let proposal = json!([{"criterion": 1, "status": "passed", "command": "touch by-check; true"}]);
    let lines = [shell("touch by-command"), claim(&[], proposal)];
    let plan = [part("a", "research", "read"), part("b", "implement", "shared")];
    let (world, _outside) = shielded(Cast::new(plain_coordinator(&plan)).with("a", lines).with("b", [finish(&[])]));
    let folder = beyond_temporary_folders();
    let item = world.ask(&["run", GOAL, "--dir", folder.path().to_str().unwrap(), "--deliver", "response"]);
    world.ask(&["verify", &id(&item)]);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_commit_can_be_made_in_a_worktree_under_the_shielded_home() {
    let (world, _outside) =
        shielded(Cast::solo([mend(), shell("git commit -qam Mend && git log -1 --format=%s"), finish(&[])]));
    world.run(DONE, &["--isolate"]);
    assert_says(world.requests_of("solo")[2].last_result(), "Mend");
}

#[test]
fn a_home_that_cannot_be_shielded_is_named_on_the_run() {
    let world = World::new(Cast::usual());
    assert_says(&world.run(DONE, &[])["actions"][0]["runs"][0]["warnings"], world.home.to_str().unwrap());
}
