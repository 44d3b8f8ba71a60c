//! Branches, remotes, conflicts and hooks in the Workbench's Git. The remote is a folder.

use testkit::Repository;

use super::git::Bench;
use crate::support::*;

/// Both sides have changed the greeting since they last agreed.
fn diverged() -> (Bench, Repository) {
    let (bench, remote) = (Bench::new(), Repository::new(&[]));
    remote.git(&["checkout", "--quiet", "--detach"]);
    remote.git(&["branch", "--delete", "main"]);
    bench.own(&["remote", "add", "shared", remote.path().to_str().unwrap()]);
    assert_says(bench.refuses(&["pull"]), "no upstream");
    bench.git(&["push"]);
    remote.git(&["checkout", "--quiet", "main"]);
    remote.write("greeting.txt", "theirs\n");
    remote.git(&["commit", "--quiet", "--all", "--message", "Theirs"]);
    remote.git(&["checkout", "--quiet", "--detach"]);
    bench.commit("greeting.txt", "mine\n");
    (bench, remote)
}

#[test]
fn a_pull_that_conflicts_is_resolved_by_hand_and_pushed() {
    let (bench, remote) = diverged();
    assert_says(&bench.ends(1, &["push"])["output"], "[rejected]");
    bench.git(&["fetch"]);
    assert_eq!(bench.git(&[])["upstream"], json!({"name": "shared/main", "ahead": 1, "behind": 1, "gone": false}));
    assert_says(&bench.ends(1, &["pull", "--merge"])["output"], "CONFLICT");
    let status = bench.git(&[]);
    assert_eq!((&status["operation"], &status["conflicts"]["count"]), (&json!("merge"), &json!(1)));
    assert_says(&bench.git(&["diff", "greeting.txt"])["patch"], "+<<<<<<< ");
    bench.git(&["stage", "--all"]);
    assert_says(bench.refuses(&["stage", "greeting.txt"]), "still has conflict markers");

    bench.write("greeting.txt", "both\n");
    bench.git(&["stage", "greeting.txt"]);
    bench.git(&["continue"]);
    bench.git(&["push"]);
    assert_eq!(remote.git(&["show", "main:greeting.txt"]), "both");
    assert_says(&bench.git(&["diff", "--commit", "HEAD", "greeting.txt"])["patch"], "-mine");
}

#[test]
fn a_rebase_is_given_up_without_loss_or_settled_with_one_side() {
    let (bench, _remote) = diverged();
    bench.ends(1, &["pull", "--rebase"]);
    bench.write("greeting.txt", "half resolved\n");
    let discard = bench.git(&["abort"])["discard"].clone();
    assert_eq!(bench.world.repository.read("greeting.txt"), "mine\n");
    bench.git(&["restore", discard.as_str().unwrap()]);
    assert_eq!(bench.world.repository.read("greeting.txt"), "half resolved\n");

    bench.own(&["restore", "."]);
    bench.ends(1, &["pull", "--rebase"]);
    bench.git(&["resolve", "greeting.txt", "theirs"]);
    bench.git(&["continue"]);
    assert_eq!(bench.own(&["log", "--format=%s"]), "greeting.txt\nTheirs\nStart");
    assert_eq!(
        (bench.world.repository.read("greeting.txt"), &bench.git(&[])["operation"]),
        ("mine\n".into(), &Value::Null)
    );
}

#[test]
fn branches_are_made_and_switched_to_also_from_a_remote_or_a_detached_head() {
    let (bench, remote) = diverged();
    remote.git(&["branch", "新/topic"]);
    bench.git(&["fetch"]);
    bench.write("greeting.txt", "unsaved\n");
    assert_says(&bench.ends(1, &["switch", "shared/新/topic"])["output"], "greeting.txt");
    bench.own(&["restore", "."]);
    bench.git(&["switch", "shared/新/topic"]);
    assert_eq!(bench.own(&["rev-parse", "--abbrev-ref", "HEAD", "@{upstream}"]), "新/topic\nshared/新/topic");

    bench.own(&["checkout", "--quiet", "--detach"]);
    assert_eq!(bench.git(&[])["branch"], Value::Null);
    assert_says(bench.refuses(&["push"]), "on no branch");
    for name in ["two words", "--orphan"] {
        assert_says(bench.refuses(&["switch", "--create", "--", name]), "cannot name a branch");
    }
    bench.git(&["switch", "--create", "next"]);
    let branches = bench.git(&["branches"])["branches"].as_array().unwrap().clone();
    assert_eq!(branches.iter().find(|branch| branch["current"] == true).unwrap()["name"], "next");
    assert_eq!(branches.len(), 5);
}

#[test]
fn a_hook_is_heard_and_runs_in_the_sandbox_unless_the_user_says_otherwise() {
    let (outside, mut world) = (super::sandbox::beyond_temporary_folders(), World::new(Cast::usual()));
    world.variables.push(("OUTSIDE", outside.path().to_str().unwrap().into()));
    let bench = Bench::of(world);
    bench.hook("pre-commit", "echo linting; read answer; cat /dev/tty; echo x > $OUTSIDE/by-hook");
    bench.write("greeting.txt", "hello\n");
    bench.git(&["stage", "--all"]);
    let outcome = bench.ends(1, &["commit", "-m", "Mend"]);
    assert_says(&outcome["output"], "linting");
    assert_eq!((&outcome["confined"], outside.path().join("by-hook").exists()), (&json!(true), false));
    bench.git(&["commit", "-m", "Mend", "--unconfined"]);
    assert_eq!(
        (bench.own(&["log", "-1", "--format=%s"]), outside.path().join("by-hook").exists()),
        ("Mend".into(), true)
    );
}

#[test]
fn a_hook_that_arrives_with_a_branch_runs_in_the_sandbox_too() {
    let (outside, mut world) = (super::sandbox::beyond_temporary_folders(), World::new(Cast::usual()));
    world.variables.push(("OUTSIDE", outside.path().to_str().unwrap().into()));
    let bench = Bench::of(world);
    bench.own(&["switch", "--quiet", "--create", "work"]);
    bench.hook("post-checkout", "echo x > $OUTSIDE/by-hook; echo arrived");
    let root = bench.world.repository.path();
    std::fs::create_dir(root.join("hooks")).unwrap();
    std::fs::rename(root.join(".git/hooks/post-checkout"), root.join("hooks/post-checkout")).unwrap();
    bench.commit("more.txt", "more\n");
    bench.own(&["switch", "--quiet", "main"]);
    bench.own(&["config", "core.hooksPath", "hooks"]);
    assert_says(&bench.git(&["switch", "work"])["output"], "arrived");
    assert!(!outside.path().join("by-hook").exists());
}

#[test]
fn a_hook_that_hangs_is_stopped_and_the_work_stays_staged() {
    let bench = Bench::new();
    let _agent = bench.world.serve();
    bench.hook("pre-commit", "echo $$ > hook.tmp; sleep 300");
    bench.write("greeting.txt", "hello\n");
    bench.git(&["stage", "--all"]);
    let commit = bench.world.start(&["git", &bench.item, "commit", "-m", "Mend"]);
    until("the hook runs", || bench.world.has("hook.tmp"));
    assert_eq!(bench.git(&[])["busy"], true);
    bench.git(&["stop"]);
    assert_says(String::from_utf8_lossy(&commit.finish().stderr), "Git was stopped");
    assert_eq!((is_alive(&bench.world, "hook.tmp"), &bench.git(&[])["staged"]["count"]), (false, &json!(1)));
}

#[test]
fn settings_that_a_run_changed_are_shown_and_accepted_before_git_runs() {
    let (first, second) = (Gate::default(), Gate::default());
    let set = |value: &str| shell(&format!("git config alias.note {value}"));
    let world = World::new(Cast::solo([set("one"), first.before(set("two")), second.before(finish(&[]))]));
    let _agent = world.serve();
    let bench = Bench { item: world.add(&[]), world };
    first.wait_for(1);
    assert_says(bench.refuses(&["status"]), "settings or hooks changed");
    let setup = bench.git(&["trust"]);
    assert_eq!(setup["files"][0]["path"], ".git/config");
    assert_says(&setup["files"][0]["text"], "note = one");
    let digest = setup["digest"].as_str().unwrap();
    bench.git(&["trust", digest]);
    assert_eq!(bench.git(&[])["branch"], "main");

    first.open();
    second.wait_for(1);
    assert_says(bench.refuses(&["status"]), "settings or hooks changed");
    assert_says(bench.refuses(&["trust", digest]), "changed again");
    second.open();
}

#[test]
fn a_worktree_that_a_run_made_a_repository_of_its_own_is_not_trusted() {
    let world = World::new(Cast::solo([shell("rm .git; git init -q ."), mend(), finish(&[])]));
    let bench = Bench { item: id(&world.run(DONE, &["--isolate"])), world };
    assert_says(bench.refuses(&["status"]), "settings or hooks changed");
    bench.git(&["trust", bench.git(&["trust"])["digest"].as_str().unwrap()]);
    assert_eq!(bench.git(&[])["commit"], Value::Null);
}
