use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use crate::support::*;

fn back_up(world: &World, shelf: &TempDir) -> String {
    world.ask(&["backup", shelf.path().to_str().unwrap()])["path"].as_str().unwrap().into()
}

fn diagnosis(all: &Value, subject: &str) -> String {
    let it = all.as_array().unwrap().iter().find(|it| it["subject"] == subject).unwrap();
    format!("{}: {}", it["health"].as_str().unwrap(), it["text"])
}

#[test]
fn a_backup_of_a_live_agent_brings_back_its_work_files_and_settings() {
    let (gate, shelf) = (Gate::default(), TempDir::with_prefix("备份 ").unwrap());
    let world = World::new(Cast::solo([mend(), gate.before(finish(&[]))]));
    world.put("AGENTS.md", "Be brief.");
    world.put("my.key", KEY);
    let agent = world.serve();
    let item = world.add(&["--isolate", "--attach", &world.file("notes.txt", "Mind the gap.")]);
    gate.wait_for(1);
    let backup = back_up(&world, &shelf);
    assert_eq!(fs::metadata(&backup).unwrap().permissions().mode() & 0o777, 0o700);
    assert!(!fs::exists(format!("{backup}/my.key")).unwrap());
    assert_says(world.refuses(&["restore", &backup]), "An Agent is running");
    assert_says(world.refuses(&["backup", world.home.join("items").to_str().unwrap()]), "own data");
    let later = world.add(&["--draft"]);
    drop(agent);
    for lost in ["items", "workspaces", "worktrees"] {
        fs::remove_dir_all(world.home.join(lost)).unwrap();
    }
    world.put("AGENTS.md", "Be long.");

    let aside = world.ask(&["restore", &backup])["movedAside"][0].as_str().unwrap().to_owned();
    assert_eq!(
        (each(&world.ask(&["list"]), "id"), fs::read_to_string(world.home.join("AGENTS.md")).unwrap()),
        (vec![item.clone()], "Be brief.".into())
    );
    assert_eq!(world.print(&["attachment", &item, "notes.txt", "--output", "-"]), "Mind the gap.");
    gate.open();
    world.wait(DONE, &item);
    world.ask(&["apply", &item]);
    assert_eq!(world.repository.read("greeting.txt"), "hello\n");

    world.ask(&["restore", &aside]);
    assert_eq!(each(&world.ask(&["list"]), "id"), [later, item]);
}

#[test]
fn a_backup_in_a_repository_holds_linked_settings_and_a_forgotten_worktree_comes_back_without_git() {
    let world = World::new(Cast::usual());
    fs::create_dir(world.home.join("skills")).unwrap();
    std::os::unix::fs::symlink(world.file("linked.md", "Linked."), world.home.join("skills/linked.md")).unwrap();
    let item = id(&world.run(DONE, &["--isolate"]));
    let backup = world.ask(&["backup", "."])["path"].as_str().unwrap().to_owned();
    assert!(fs::symlink_metadata(format!("{backup}/skills/linked.md")).unwrap().is_file());
    assert_eq!(world.repository.git(&["status", "--porcelain"]), "");
    world.ask(&["delete", &item, "--discard"]);

    world.ask(&["restore", &backup]);
    let place = fs::read_dir(world.home.join("worktrees").join(&item).join("item")).unwrap().flatten();
    let link = place.filter_map(|top| fs::read_to_string(top.path().join(".git")).ok()).next().unwrap();
    assert_says(link, "forgotten");
    world.ask(&["apply", &item]);
    assert_eq!(world.repository.read("greeting.txt"), "hello\n");
}

#[test]
fn a_restore_that_was_cut_off_is_named_and_no_empty_store_takes_its_place() {
    let (world, shelf) = (World::new(Cast::usual()), TempDir::new().unwrap());
    let item = world.add(&["--draft"]);
    let backup = back_up(&world, &shelf);
    fs::create_dir(world.home.join("restoring")).unwrap();
    fs::rename(world.home.join("workcenter.db"), world.home.join("restoring/workcenter.db")).unwrap();
    assert_says(world.refuses(&["list"]), "was cut off");
    world.ask(&["restore", &backup]);
    assert_eq!(each(&world.ask(&["list"]), "id"), [item]);
}

#[test]
fn a_store_that_is_damaged_or_newer_is_named_left_alone_and_never_restored() {
    let (world, shelf) = (World::new(Cast::usual()), TempDir::new().unwrap());
    let item = world.add(&["--draft"]);
    let (sound, file) = (back_up(&world, &shelf), world.home.join("workcenter.db"));
    let whole = fs::read(&file).unwrap();
    Database::of(&world).execute(
        "INSERT INTO _sqlx_migrations VALUES (99, '', '2030-01-01', 1, x'00', 0); PRAGMA wal_checkpoint(TRUNCATE)",
    );
    let newer = fs::read(&file).unwrap();
    for (bytes, words) in
        [(&newer[..], "newer release"), (&whole[..whole.len() / 2], "is damaged"), (&[], "is damaged")]
    {
        fs::create_dir_all(world.home.join("workspaces/used")).unwrap();
        fs::write(&file, bytes).unwrap();
        [&["list"][..], &["serve"], &["add", GOAL]]
            .iter()
            .for_each(|command| assert_says(world.refuses(command), words));
        let all = world.ends(1, &["doctor"]);
        assert_says(diagnosis(&all, "Store"), words);
        assert_says(diagnosis(&all, "Configuration"), "well");
        assert!(fs::read(&file).unwrap() == bytes);

        let unfit = world.ask(&["restore", &sound])["movedAside"][0].as_str().unwrap().to_owned();
        assert_says(world.refuses(&["restore", &unfit]), words);
        assert_eq!(world.show(&item)["status"], "draft");
    }
    assert_says(world.refuses(&["restore", shelf.path().to_str().unwrap()]), "holds no workcenter.db");
}

/// `script` runs in a mount namespace of its own, where `wc` is the program. `None` where the system allows none.
fn with_mounts(world: &World, script: &str) -> Option<String> {
    let unshare = |script: &str| world.command("unshare", &["-rm", "sh", "-c", script]).output().ok();
    if !unshare("mount -t tmpfs none $HOME").is_some_and(|output| output.status.success()) {
        eprintln!("Not tested: this system lets no user mount a file system.");
        return None;
    }
    let output =
        unshare(&format!("wc() {{ '{}' \"$@\" 2>&1; }}; H=$WORKCENTER_HOME; {script}", World::program().display()))?;
    Some(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
}

#[test]
fn a_full_disk_and_a_read_only_home_are_named_and_harm_nothing() {
    let world = World::new(Cast::usual());
    let item = world.add(&["--draft"]);
    let script = "cp -a $H $H.kept; mount -t tmpfs -o size=4m none $H; cp -a $H.kept/. $H
        cat /dev/zero > $H/filler 2>/dev/null; wc add Another --draft; echo ---; rm $H/filler
        mount -o remount,ro $H; wc add Another --draft; echo ---; wc doctor; echo ---
        mount -o remount,rw $H; wc list --json; echo ---; wc doctor";
    let Some(printed) = with_mounts(&world, script) else { return };
    let parts = Vec::from_iter(printed.split("---"));
    assert_says(parts[0], "is full");
    parts[1..3].iter().for_each(|part| assert_says(part, "Read-only file system"));
    assert_eq!(each(&serde_json::from_str(parts[3]).unwrap(), "id"), [item]);
    assert_says(parts[4], "is sound");
}

#[test]
fn the_doctor_names_each_fault_with_its_way_out_and_spends_nothing() {
    let mut world = World::new(Cast::usual());
    let all = world.ask(&["doctor"]);
    assert_eq!(each(&all, "subject"), ["Configuration", "Provider test", "Keychain", "Git", "Sandbox", "Store"]);
    assert_says(diagnosis(&all, "Provider test"), "does not list main");
    assert!(!diagnosis(&all, "Provider test").contains("cautious"));
    assert_says(diagnosis(&all, "Keychain"), "api_key_command");
    assert_says(diagnosis(&all, "Sandbox"), "lies inside the writable folder");
    world.file(".gitconfig", "[user]\nname = A\nemail = a@example.org\n");
    world.ask(&["config", "set", "models.primary", "test/scripted"]);
    let all = world.ask(&["doctor"]);
    ["Provider test", "Git", "Store"].iter().for_each(|subject| assert_says(diagnosis(&all, subject), "well: "));
    assert_says(diagnosis(&all, "Provider test"), "config set providers.test.models.scripted.context_window");

    world.variables.clear();
    assert_says(diagnosis(&world.ends(1, &["doctor"]), "Provider test"), "SCENARIO_KEY is not set");
    for (config, words) in
        [("", "No model is chosen"), ("[work]\nmemory = 3", "line 2"), ("models.primary = 'a/b'", "[providers.a]")]
    {
        world.put("config.toml", config);
        assert_says(diagnosis(&world.ends(1, &["doctor"]), "Configuration"), words);
    }
    assert!(world.model.requests().is_empty());
}

#[test]
fn old_journals_and_logs_go_and_the_proof_and_open_work_stay() {
    let world = World::new(Cast::solo([shell("echo hello > greeting.txt"), finish(&[])]));
    world.configure("[retention]\njournal_days = 30\nlog_days = 2");
    let [old, recent] = [(); 2].map(|()| id(&world.run(DONE, &[])));
    let open = id(&world.run(NEEDS_A_PERSON, &["--deliver", "ask"]));
    let age = "UPDATE items SET state = json_set(state, '$.updatedAt', '2020-01-01T00:00:00Z')";
    Database::of(&world).execute(&format!("{age} WHERE id != '{recent}'"));
    let steps = |item: &str| world.ask(&["log", item, "--action", "1"]);
    let before = [steps(&recent), steps(&open), world.show(&old), world.ask(&["log", &old])];
    let yesterday = SystemTime::now() - Duration::from_hours(25);
    fs::File::open(world.home.join("run/trimmed")).unwrap().set_modified(yesterday).unwrap();
    (1..=9).for_each(|day| fs::write(world.home.join(format!("logs/workcenter.2020-01-0{day}.log")), "").unwrap());

    let config = fs::read_to_string(world.home.join("config.toml")).unwrap();
    world.put("config.toml", "[retention");
    world.ask(&["list"]);
    assert!(fs::read_dir(world.home.join("logs")).unwrap().count() >= 9);
    world.put("config.toml", &config);

    world.run(DONE, &[]);
    assert_eq!(steps(&old).as_array().unwrap().len(), 1);
    assert_says(steps(&old), "removed after 30 days");
    assert_eq!([steps(&recent), steps(&open), world.show(&old), world.ask(&["log", &old])], before);
    assert!(fs::read_dir(world.home.join("logs")).unwrap().count() <= 3);
}

#[test]
fn slow_set_up_commands_keep_no_other_coordinator_waiting() {
    let world = World::new(Cast::usual());
    let agent = world.serve();
    let items = [(); 24].map(|()| world.add(&["--isolate", "--setup", "sleep 600"]));
    world.run(DONE, &[]);
    items.iter().for_each(|item| assert_eq!(world.show(item)["busy"], true));
    agent.terminate();
}
