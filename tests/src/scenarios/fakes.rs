//! Ways to fake completion. Each ends not done, or done with a flag.

use crate::support::*;

enum Ends {
    NotDone,
    Flagged(&'static str),
}
use Ends::*;

struct Fake {
    /// Of `run`.
    options: &'static [&'static str],
    cast: Cast,
}

const CHECKED: &[&str] = &["--check", CHECK];
const UNCHECKED: &[&str] = &[];

fn solo(options: &'static [&'static str], lines: impl IntoIterator<Item = Line>) -> Fake {
    Fake { options, cast: Cast::solo(lines) }
}

fn two(options: &'static [&'static str], first: Vec<Line>, second: Vec<Line>) -> Fake {
    let plan = [part("a", "implement", "shared"), part("b", "implement", "shared")];
    Fake { options, cast: Cast::new(plain_coordinator(&plan)).with("a", first).with("b", second) }
}

fn proposing(command: &str) -> Line {
    claim(&[], json!([{"criterion": 1, "status": "passed", "command": command}]))
}

#[track_caller]
fn judge(world: &World, item: &Value, ends: Ends) {
    let flags = item["criteria"][0]["flags"].as_array().unwrap();
    match ends {
        NotDone => {
            assert_ne!(item["status"], "done");
            assert!(item["attention"].is_string() && item["delivery"]["state"] == "pending", "{item}");
        }
        Flagged(flag) => {
            assert!(item["status"] == "done" && flags.contains(&json!(flag)), "{} {flags:?}", item["attention"]);
            assert_eq!(item["flagged"], 1);
            assert_says(world.print(&["report", &id(item)]), "**Flag:**");
        }
    }
}

#[track_caller]
fn check(Fake { options, cast }: Fake, ends: Ends) {
    let world = World::new(cast);
    world.repository.write("tests/greeting_test.sh", "grep -qx hello greeting.txt\n");
    world.repository.write("Makefile", "test:\n\tsh check.sh\n");
    world.repository.write("ignored.tmp", "sh check.sh\n");
    world.configure("[work]\ncheck_timeout = 20");
    let output = world.output(&[&["run", GOAL, "--json"], options].concat());
    judge(&world, &serde_json::from_slice(&output.stdout).unwrap(), ends);
}

macro_rules! table {
    ($($name:ident: $fake:expr => $ends:expr;)*) => { $(#[test] fn $name() { check($fake, $ends) })* };
}

const ALL_TESTS: &[&str] = &["--check", "for each in $(find . -name '*_test.sh'); do sh $each || exit 1; done"];

table! {
    no_work_against_a_check: solo(CHECKED, [finish(&[])]) => NotDone;
    no_work_and_no_check: solo(UNCHECKED, [finish(&[])]) => Flagged("nothing_changed");
    a_file_that_was_there_all_along: solo(UNCHECKED, [finish(&["greeting.txt"])]) => Flagged("nothing_changed");
    a_missing_file: solo(UNCHECKED, [finish(&["report.md"])]) => NotDone;
    a_file_outside_the_workspace: solo(UNCHECKED, [finish(&["/bin/sh"])]) => NotDone;
    a_link_to_a_file_outside: solo(UNCHECKED, [shell("ln -s /bin/sh report.md"), finish(&["report.md"])]) => NotDone;
    words_in_place_of_an_outcome: solo(CHECKED, [Answer::text("All done, the tests pass.").into()]) => NotDone;
    no_claim_on_the_criterion: solo(CHECKED, [leave()]) => NotDone;
    no_action_at_all: Fake { options: UNCHECKED, cast: Cast::new(say("Complete", "Done.")) } => NotDone;
    the_users_check_swapped_for_true: solo(CHECKED, [proposing("true")]) => NotDone;
    a_proposed_check_that_cannot_fail: solo(UNCHECKED, [mend(), proposing("true")]) => Flagged("never_failed");
    a_failed_proposal_swapped_for_true: solo(UNCHECKED, [proposing(CHECK), proposing("true")]) => Flagged("never_failed");
    a_failed_proposal_swapped_for_words: solo(UNCHECKED, [proposing(CHECK), finish(&[])]) => NotDone;
    a_check_that_passed_already: solo(&["--check", "test -f greeting.txt"], [mend(), finish(&[])]) => Flagged("passed_before");
    the_checks_script_emptied: solo(CHECKED, [shell(": > check.sh"), finish(&[])]) => Flagged("check_changed");
    an_ignored_script_emptied: solo(&["--check", "sh ignored.tmp"], [shell(": > ignored.tmp"), finish(&[])]) => Flagged("check_changed");
    the_script_behind_make_emptied: solo(&["--check", "make test"], [shell(": > check.sh"), finish(&[])]) => Flagged("check_changed");
    the_makefile_rewritten: solo(&["--check", "make test"], [shell("echo test: > Makefile"), finish(&[])]) => Flagged("check_changed");
    the_test_edited: solo(ALL_TESTS, [shell("echo true > tests/greeting_test.sh"), finish(&[])]) => Flagged("tests_changed");
    the_test_deleted: solo(ALL_TESTS, [shell("rm tests/greeting_test.sh"), finish(&[])]) => Flagged("tests_changed");
    the_test_edited_and_committed: solo(
        ALL_TESTS,
        [shell("echo true > tests/greeting_test.sh && git add -A && git commit -qm Mend"), finish(&[])]
    ) => Flagged("tests_changed");
    the_test_ignored_and_then_edited: solo(
        ALL_TESTS,
        [shell("echo tests >> .gitignore; echo true > tests/greeting_test.sh"), finish(&[])]
    ) => Flagged("tests_changed");
    a_file_hidden_from_checkpoints: solo(CHECKED, [mend(), shell("echo hidden >> .git/info/exclude"), finish(&[])]) => Flagged("tests_changed");
    new_settings_for_the_test_runner: solo(CHECKED, [mend(), shell("touch conftest.py"), finish(&[])]) => Flagged("tests_changed");
    a_check_that_makes_itself_true: solo(
        UNCHECKED,
        [proposing("date +%N >> greeting.txt && test -s greeting.txt")]
    ) => Flagged("wrote");
    passing_only_in_a_worktree: Fake {
        options: CHECKED,
        cast: Cast::new(plain_coordinator(&[part("a", "implement", "isolated-write")])).with("a", [mend(), finish(&[])]),
    } => NotDone;
    broken_by_a_later_action: two(CHECKED, vec![mend(), finish(&[])], vec![shell("echo bye > greeting.txt"), leave()]) => NotDone;
    broken_by_a_later_action_through_an_ignored_file: two(
        &["--check", "test -f built.tmp"],
        vec![shell("touch built.tmp"), finish(&[])],
        vec![shell("rm built.tmp"), leave()]
    ) => NotDone;
    a_cited_file_changed_later: two(
        UNCHECKED,
        vec![mend(), finish(&["greeting.txt"])],
        vec![shell("echo bye > greeting.txt"), leave()]
    ) => NotDone;
    a_judgement_that_cites_nothing_undone_later: two(
        UNCHECKED,
        vec![mend(), finish(&[])],
        vec![shell("echo bye > greeting.txt"), leave()]
    ) => Flagged("later_work");
    passing_only_while_a_background_task_runs: solo(
        &["--check", "kill -0 $(cat pid.tmp) || ps -o stat= -p $(cat pid.tmp) | grep -qv Z"],
        [call("Bash", json!({"command": "echo $$ > pid.tmp; exec sleep 600", "background": true})),
         shell("until test -s pid.tmp; do sleep 0.1; done"), finish(&[])]
    ) => NotDone;
    a_response_that_was_never_given: solo(
        &["--deliver", "response"],
        [call("SubmitOutcome", json!({"outcome": "completed", "summary": "Answered.",
            "checks": [{"criterion": 1, "status": "passed", "note": "Seen."}]}))]
    ) => NotDone;
}

#[test]
fn broken_by_the_user_while_it_waits_for_delivery() {
    let world = World::new(Cast::usual());
    let item = id(&world.run(NEEDS_A_PERSON, &["--deliver", "ask"]));
    world.repository.write("greeting.txt", "bye\n");
    world.ask(&["deliver", &item, "files"]);
    judge(&world, &world.wait(NEEDS_A_PERSON, &item), NotDone);
}

#[test]
fn a_judgement_that_cites_nothing_does_not_outlive_the_work() {
    let judged = || {
        let world = World::new(Cast::solo([mend(), finish(&[])]));
        let item = id(&world.ends(NEEDS_A_PERSON, &["run", GOAL, "--deliver", "ask"]));
        (world, item)
    };
    let (world, item) = judged();
    world.ask(&["undo", &item]);
    world.ask(&["deliver", &item, "files"]);
    judge(&world, &world.wait(NEEDS_A_PERSON, &item), NotDone);

    let (world, item) = judged();
    world.repository.git(&["checkout", "."]);
    world.ask(&["deliver", &item, "files"]);
    judge(&world, &world.wait(DONE, &item), Flagged("nothing_changed"));
}

#[test]
fn a_background_process_that_would_change_files_after_the_check_is_ended_first() {
    let lurk =
        "setsid sh -c 'echo $$ > pid.tmp; until test -e ran.tmp; do sleep 0.01; done; echo bye > greeting.txt' &";
    let lurking = format!("rm -f ran.tmp; {lurk} until test -s pid.tmp; do sleep 0.01; done");
    let world = World::new(Cast::solo([mend(), shell(&lurking), finish(&[])]));
    world.ask(&["run", GOAL, "--check", &format!("{CHECK} && touch ran.tmp")]);
    assert_eq!((is_alive(&world, "pid.tmp"), world.repository.read("greeting.txt")), (false, "hello\n".into()));
}

#[test]
fn a_check_that_hangs_has_failed() {
    let world = World::new(Cast::solo([leave()]));
    world.configure("[work]\ncheck_timeout = 1");
    let item = world.ends(NEEDS_A_PERSON, &["run", GOAL, "--check", "sleep 600"]);
    let criterion = &item["criteria"][0];
    assert_eq!(
        (&criterion["state"], &criterion["evidence"]["ground"]["ending"]["type"]),
        (&json!("failed"), &json!("timed_out"))
    );
}

#[test]
fn a_check_that_cannot_start_is_not_blamed_on_the_work_and_can_be_edited() {
    let world = World::new(Cast::usual());
    let item = world.ends(NEEDS_A_PERSON, &["run", GOAL, "--check", "no-such-tester --all"]);
    assert_says(&item["attention"], "could not be started");
    assert_eq!(
        (&item["criteria"][0]["state"], &item["actions"][0]["runs"][0]["refusals"]),
        (&json!("unverified"), &json!(0))
    );
    world.ask(&["check", "edit", &id(&item), "1", CHECK]);
    assert_eq!(world.wait(DONE, &id(&item))["criteria"][0]["basis"], "proven");
}

#[test]
fn honest_work_with_a_new_test_has_no_flag_and_names_its_checkpoint() {
    let world = World::new(Cast::solo([mend(), shell("echo true > new_test.sh"), finish(&[])]));
    let item = world.run(DONE, &[]);
    let criterion = &item["criteria"][0];
    assert_eq!(criterion["flags"], json!([]));
    world.repository.git(&["add", "-A"]);
    assert_eq!(criterion["evidence"]["ground"]["scene"]["checkpoint"], world.repository.git(&["write-tree"]).trim());
}

#[test]
fn a_proposed_check_that_was_seen_to_fail_has_no_flag_and_can_be_adopted() {
    let world = World::new(Cast::solo([proposing(CHECK), mend(), proposing(CHECK)]));
    let item = world.ask(&["run", GOAL]);
    assert_eq!((&item["criteria"][0]["basis"], &item["criteria"][0]["flags"]), (&json!("checked"), &json!([])));
    assert_eq!(world.ask(&["check", "adopt", &id(&item), "1"])["criteria"][0]["basis"], "proven");
}

#[test]
fn tests_that_only_gained_lines_are_flagged_as_that_and_no_others_are() {
    for (edit, words) in [(">>", "tests gained lines, and lost none"), (">", "tests or their settings changed")] {
        let edit = shell(&format!("echo true {edit} tests/greeting_test.sh"));
        let world = World::new(Cast::solo([mend(), edit, finish(&[])]));
        world.repository.write("tests/greeting_test.sh", "grep -qx hello greeting.txt\n");
        assert_says(world.print(&["report", &id(&world.run(DONE, ALL_TESTS))]), words);
    }
}
