//! Nothing is lost, and nothing false is landed, when worktrees and changes come and go.

use crate::support::*;

fn apart(name: &str, sources: &[u32]) -> Value {
    from(part(name, "implement", "isolated-write"), sources)
}

fn join(sources: &[u32]) -> Value {
    from(part("join", "integrate", "integrate"), sources)
}

fn cast(plan: &[Value]) -> Cast {
    Cast::new(plain_coordinator(plan)).with("join", [mend(), finish(&[])])
}

#[test]
fn parts_that_fan_out_from_one_scaffold_merge_cleanly() {
    let plan = [apart("a", &[]), apart("b", &[1]), apart("c", &[1]), join(&[2, 3])];
    let cast = cast(&plan).with("a", [shell("echo 1 > x; echo 1 > y"), leave()]);
    let world = World::new(cast.with("b", [shell("echo 2 > x"), leave()]).with("c", [shell("echo 3 > y"), leave()]));
    let item = id(&world.run(DONE, &[]));
    assert_eq!(["x", "y"].map(|name| world.repository.read(name)), ["2\n", "3\n"]);
    assert_says(world.reports().last().unwrap().text(), "[completed] integrate (sources: 2, 3): ");
    assert_eq!(world.ask(&["undo", &item, "--action", "2"])["paths"], json!(["x"]));
    assert_eq!((world.repository.read("x"), world.worktrees()), ("1\n".into(), 0));
}

#[test]
fn an_action_on_sources_that_conflict_is_told_and_cannot_leave_the_markers() {
    let plan = [apart("a", &[]), apart("b", &[]), apart("c", &[1, 2]), join(&[3])];
    let cast = cast(&plan).with("a", [shell("echo a > x"), leave()]).with("b", [shell("echo b > x"), leave()]);
    let world = World::new(cast.with("c", [leave(), shell("echo ab > x"), leave()]));
    world.run(DONE, &[]);
    let requests = world.requests_of("c");
    assert_says(requests[0].text(), "conflicts in: x");
    assert_says(requests[1].last_result(), "still have conflict markers");
    assert_eq!(world.repository.read("x"), "ab\n");
}

#[test]
fn conflicts_past_those_that_are_named_cannot_be_left_either() {
    let plan = [apart("a", &[]), apart("b", &[]), apart("c", &[1, 2]), join(&[3])];
    let many = |word: &str| format!("for n in $(seq 10 49); do echo {word} > a$n; done");
    let side = |word: &str| [shell(&format!("{}; echo {word} > text; printf '{word}\\0' > zero", many(word))), leave()];
    let resolver = [shell(&many("ab")), leave(), shell("echo ab > text; rm zero~conflict"), leave()];
    let world = World::new(cast(&plan).with("a", side("a")).with("b", side("b")).with("c", resolver));
    world.run(DONE, &[]);
    assert_says(world.requests_of("c")[2].last_result(), "beside them: text, zero, zero~conflict.");
    assert_eq!(world.repository.read("text"), "ab\n");
}

#[test]
fn an_action_does_not_begin_without_a_source_that_failed() {
    let plan = plan(&[apart("a", &[]), apart("b", &[1])]);
    let cast = Cast::new(one_by_one([plan, say("Reply", "Going on."), say("AskHuman", "What now?")]));
    let world = World::new(cast.with("a", [outcome("failed", "No.")]).with("b", [leave()]));
    world.run(NEEDS_A_PERSON, &[]);
    assert!(world.requests_of("b").is_empty());
}

fn with_ignored_output() -> World {
    World::new(
        cast(&[apart("a", &[]), join(&[1])]).with("a", [shell("echo new > out.tmp"), claim(&["out.tmp"], json!([]))]),
    )
}

#[test]
fn an_ignored_file_that_a_run_cited_is_carried_out_of_its_worktrees() {
    let world = with_ignored_output();
    let item = id(&world.run(DONE, &["--isolate"]));
    world.ask(&["apply", &item]);
    assert_eq!((world.repository.read("out.tmp"), world.worktrees()), ("new\n".into(), 0));
}

#[test]
fn where_the_user_has_another_such_file_both_are_kept() {
    let world = with_ignored_output();
    world.repository.write("out.tmp", "mine");
    let item = id(&world.run(DONE, &[]));
    assert_eq!((world.repository.read("out.tmp"), world.worktrees()), ("mine".into(), 1));
    assert_says(world.print(&["log", &item]), "stays until you delete");
    assert_says(world.refuses(&["delete", &item]), "--discard");
}

#[test]
fn a_file_that_only_left_or_entered_the_index_is_never_deleted() {
    let world = World::new(Cast::solo([mend(), shell("git add -f secret.tmp"), finish(&[])]));
    world.repository.write("secret.tmp", "mine");
    let undone = world.ask(&["undo", &id(&world.run(DONE, &[]))]);
    assert_eq!((&undone["paths"], &undone["left"]), (&json!(["greeting.txt"]), &json!(["secret.tmp"])));

    let untrack = shell("echo local.cfg >> .gitignore; git rm -q --cached local.cfg");
    let world = World::new(Cast::solo([mend(), untrack, finish(&[])]));
    world.repository.write("local.cfg", "mine");
    world.repository.git(&["add", "-A"]);
    world.repository.git(&["commit", "-qm", "Add settings"]);
    world.ask(&["apply", &id(&world.run(DONE, &["--isolate"]))]);
    assert_eq!(world.repository.read("local.cfg"), "mine");
}

#[test]
fn a_set_up_that_failed_can_be_mended_in_the_users_folder() {
    let world = World::new(Cast::usual());
    world.repository.write("setup.sh", "exit 1");
    let item = id(&world.run(NEEDS_A_PERSON, &["--isolate", "--setup", "sh setup.sh"]));
    assert_eq!(world.worktrees(), 0);
    world.repository.write("setup.sh", "exit 0");
    world.ask(&["resume", &item]);
    world.wait(DONE, &item);
}

#[test]
fn what_a_formatter_in_the_check_writes_is_undone_with_the_work() {
    let world = World::new(Cast::solo([shell("echo 'hello ' > greeting.txt"), finish(&[])]));
    let item = world.ask(&["run", GOAL, "--check", "sed -i 's/ $//' greeting.txt; sh check.sh"]);
    assert!(world.print(&["diff", &id(&item)]).ends_with("+hello\n"));
    assert_eq!(world.ask(&["undo", &id(&item)])["item"]["undone"], true);
    assert_eq!(world.repository.read("greeting.txt"), "helo\n");
    assert_says(world.print(&["report", &id(&item)]), "Its changes were undone.");
    assert_eq!(world.ask(&["redo", &id(&item)])["item"]["verified"], 1);
}

#[test]
fn a_cancelled_items_unapplied_work_is_deleted_only_on_purpose() {
    let world = World::new(Cast::usual());
    let item = id(&world.run(NEEDS_A_PERSON, &["--isolate", "--deliver", "ask"]));
    world.ask(&["cancel", &item]);
    assert_says(world.refuses(&["delete", &item]), "--discard");
    world.ask(&["delete", &item, "--discard"]);
    assert_eq!(world.worktrees(), 0);
}

#[test]
fn an_item_whose_run_changed_gits_settings_can_still_be_deleted() {
    let world = World::new(Cast::solo([mend(), shell("git config user.name Bot"), finish(&[])]));
    let item = id(&world.run(DONE, &["--isolate"]));
    world.ask(&["delete", &item, "--discard"]);
    assert!(!world.home.join("worktrees").join(&item).exists());
}

#[test]
fn what_comes_after_an_isolated_item_waits_until_that_is_applied() {
    let world = World::new(Cast::usual());
    let first = id(&world.run(DONE, &["--isolate"]));
    let second = world.add(&["--after", &first]);
    assert_eq!(world.show(&second)["status"], "scheduled");
    world.ask(&["apply", &first]);
    assert_ne!(world.show(&second)["status"], "scheduled");
}

#[test]
fn the_receipt_shows_what_a_refinement_took_away() {
    let refine = call(
        "RefineContract",
        json!({"message": "As you say.", "goal": "Say anything", "criteria": ["It says something"]}),
    );
    let world = World::new(Cast::new(one_by_one([say("AskHuman", "Sure?"), refine, say("AskHuman", "And now?")])));
    let item = id(&world.ends(NEEDS_A_PERSON, &["run", GOAL, "--criterion", "It is polite"]));
    world.ask(&["reply", &item, "Yes."]);
    world.wait(NEEDS_A_PERSON, &item);
    let receipt = world.print(&["report", &item]);
    assert!(
        receipt.contains("the goal was refined") && receipt.contains("no longer stands: It is polite"),
        "{receipt}"
    );
}

#[test]
fn a_key_is_kept_out_of_titles_and_refused_in_commands() {
    let world = World::new(Cast::usual());
    assert!(!world.ask(&["add", GOAL, "--title", KEY, "--criterion", KEY]).to_string().contains(KEY));
    assert_says(world.refuses(&["add", GOAL, "--check", &format!("curl -u {KEY}")]), "pass_env");
}
