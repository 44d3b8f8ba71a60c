use chrono::{TimeDelta, Utc};

use crate::support::*;

/// A daily schedule whose time is half a day away.
pub fn add(world: &World, options: &[&str]) -> String {
    let at = (Utc::now() + TimeDelta::hours(12)).format("%H:%M").to_string();
    let plan = ["schedule", "add", GOAL, "--check", CHECK, "--every", "day", "--at", &at, "--zone", "UTC"];
    id(&world.ask(&[&plan, options].concat()))
}

/// As if it had been made so many days ago, and no Agent had run since.
pub fn neglect(world: &World, days: i64) {
    let then = Utc::now() - TimeDelta::days(days);
    let (settled, from) = (then.to_rfc3339(), then.date_naive());
    let update =
        format!("UPDATE schedules SET state = json_set(state, '$.settled', '{settled}', '$.plan.from', '{from}')");
    Database::of(world).execute(&update);
}

fn show(world: &World, schedule: &str) -> Value {
    world.ask(&["schedule", "show", schedule])
}

fn rehearse(world: &World, schedule: &str) -> String {
    id(&world.ask(&["schedule", "run-now", schedule])["last"]["item"])
}

#[test]
fn an_occurrence_fires_at_its_local_time_with_the_schedules_terms_and_links_both_ways() {
    let world = World::new(Cast::usual());
    let _agent = world.serve();
    let note = world.file("note.txt", "A wombat.");
    let terms = ["--max-requests", "17", "--access", "full", "--isolate", "--attach", &note, "--count", "1"];
    let schedule = add(&world, &terms);
    let due = Utc::now() + TimeDelta::seconds(3);
    let in_shanghai = due + TimeDelta::hours(8);
    let (at, from) = (in_shanghai.format("%H:%M:%S").to_string(), in_shanghai.date_naive().to_string());
    let edited = world.ask(&["schedule", "edit", &schedule, "--at", &at, "--zone", "asia/shanghai", "--from", &from]);
    assert_eq!(edited["next"], format!("{from}T{at}+08:00"));

    until("it fires", || show(&world, &schedule)["status"] == "finished");
    let item = world.wait(DONE, show(&world, &schedule)["latest"].as_str().unwrap());
    let due = due.format("%FT%TZ").to_string();
    assert_eq!(item["occasion"], json!({"schedule": schedule, "due": due, "rehearsal": false}));
    assert!(item["createdAt"].as_str().unwrap()[..19] >= due[..19]);
    assert_eq!(
        [&item["budget"]["requests"]["limit"], &item["access"], &item["unapplied"]],
        [&json!(17), &json!("full"), &json!(true)]
    );
    let report = world.reports()[0].text();
    assert_says(&report, "A wombat.");
    assert_says(&report, "The folder holds: check.sh");
    assert!(!report.contains(item["workspace"].as_str().unwrap()), "{report}");
    assert_says(world.refuses(&["schedule", "resume", &schedule]), "is finished");
    world.ask(&["schedule", "delete", &schedule]);
    assert_eq!(world.print(&["attachment", &id(&item), "1", "--output", "-"]), "A wombat.");
}

#[test]
fn a_check_that_passed_already_leaves_it_to_an_action_to_find_nothing_to_do() {
    let world = World::new(Cast::solo([finish(&[])]));
    world.repository.write("greeting.txt", "hello\n");
    let _agent = world.serve();
    world.wait(DONE, &rehearse(&world, &add(&world, &[])));
    let (reports, asks) = (world.reports(), "Complete still needs one Action");
    assert_says(reports[0].text(), asks);
    assert_says(reports[1].text(), "so go by the Actions' summaries.");
    assert!(!reports[1].text().contains(asks));
}

#[test]
fn killed_at_any_write_of_an_occurrence_it_still_makes_one_item() {
    for write in ["UPDATE ON schedules", "INSERT ON occurrences", "INSERT ON items", "UPDATE OF state ON items"] {
        let world = World::new(Cast::usual());
        let schedule = add(&world, &[]);
        neglect(&world, 3);
        assert!(kill_in(&world, &["serve"], &[write], 1));
        for _ in 0..2 {
            let _agent = world.serve();
            until("the item is done", || each(&world.ask(&["list"]), "status") == ["done"]);
        }
        let history = &show(&world, &schedule)["history"];
        assert_eq!(each(history, "number"), ["3", "2", "1"], "{write}");
        assert_eq!(history[0]["item"]["status"], "done");
        assert_says(&history[1]["reason"], "off or asleep");
    }
}

#[test]
fn a_condition_that_fails_skips_the_occurrence_at_no_model_cost() {
    let world = World::new(Cast::usual());
    let schedule = add(&world, &["--only-if", "echo nothing new; test -e new.tmp"]);
    neglect(&world, 1);
    let _agent = world.serve();
    until("it is skipped", || show(&world, &schedule)["occurrences"] == 1);
    assert_says(world.refuses(&["show", &schedule]), &format!("schedule show {schedule}"));
    let page = world.print(&["schedule", "show", &schedule]);
    assert_says(&page, " on schedule");
    assert_says(&page, "exited with 1");
    assert_says(&page, "nothing new\n");
    assert_says(world.print(&["digest"]), "The condition `echo nothing new");
    assert_eq!((world.model.requests().len(), world.ask(&["list"])), (0, json!([])));

    world.repository.write("new.tmp", "");
    world.wait(DONE, &rehearse(&world, &schedule));
    assert_eq!(show(&world, &schedule)["created"], 0);
}

#[test]
fn a_condition_runs_in_the_sandbox_and_ends_when_the_schedule_is_cancelled() {
    let world = World::new(Cast::usual());
    let folder = super::sandbox::beyond_temporary_folders();
    let (outside, wait) = (folder.path().join("escaped"), "echo $$ > new.tmp; mv new.tmp pid.tmp; exec sleep 600");
    let schedule = add(&world, &["--only-if", &format!("touch '{}'; {wait}", outside.display())]);
    neglect(&world, 1);
    let _agent = world.serve();
    until("the condition runs", || world.has("pid.tmp"));
    assert_says(world.refuses(&["schedule", "run-now", &schedule]), "running its condition");
    world.ask(&["schedule", "cancel", &schedule]);
    until("it has ended", || !is_alive(&world, "pid.tmp"));
    assert_eq!((outside.exists(), world.ask(&["list"])), (false, json!([])));
}

#[test]
fn an_alert_tells_whether_the_item_had_nothing_to_do() {
    let world = World::new(Cast::solo([mend(), finish(&[])]));
    world.configure("[notifications]\ncommand = 'cat >> alerts'");
    let (_agent, schedule) = (world.serve(), add(&world, &[]));
    for _ in 0..2 {
        world.wait(DONE, &rehearse(&world, &schedule));
    }
    until("both are told", || super::away::alerts(&world).as_array().unwrap().len() == 2);
    assert_eq!(each(&super::away::alerts(&world), "nothingToDo"), ["false", "true"]);
}

#[test]
fn after_three_items_that_needed_a_person_it_pauses_itself_and_says_so() {
    let world = World::new(Cast::new(say("AskHuman", "Which greeting?")));
    world.configure("[notifications]\ncommand = 'cat >> alerts'");
    let (_agent, schedule) = (world.serve(), add(&world, &[]));
    for _ in 0..3 {
        assert_eq!(show(&world, &schedule)["status"], "active");
        let item = rehearse(&world, &schedule);
        world.wait(NEEDS_A_PERSON, &item);
        assert_says(world.refuses(&["schedule", "run-now", &schedule]), &format!("{item}, is not finished"));
        world.ask(&["cancel", &item]);
    }
    assert_says(&show(&world, &schedule)["attention"], "paused itself");
    assert_eq!(each(&world.ask(&["digest"])["stalled"], "id"), [schedule.as_str()]);
    until("all is told", || super::away::alerts(&world).as_array().unwrap().len() == 4);
    assert_eq!(each(&super::away::alerts(&world), "kind")[2..], ["needs_person", "schedule_paused"]);
    world.ask(&["schedule", "resume", &schedule]);
    world.wait(NEEDS_A_PERSON, &rehearse(&world, &schedule));
    assert_eq!(show(&world, &schedule)["status"], "active");
}

#[test]
fn an_edit_keeps_what_it_leaves_out_and_a_request_is_applied_once() {
    let world = World::new(Cast::usual());
    let options = ["--attach", &world.file("a.txt", "A"), "--only-if", "true", "--unattended", "--request-id", "make"];
    let schedule = add(&world, &options);
    assert_eq!(add(&world, &options), schedule);
    let before = show(&world, &schedule);
    let edit =
        ["schedule", "edit", &schedule, "--every", "week", "--on", "Mon,thursday", "--goal", "Tidy", "--only-if", ""];
    let after = world.ask(&edit);
    assert_eq!(
        [&after["plan"]["weekdays"], &after["onlyIf"], &after["title"]],
        [&json!(["Mon", "Thu"]), &json!(null), &json!("Tidy")]
    );
    for kept in ["/plan/at", "/attachments", "/item/criteria", "/item/unattended", "/item/limits"] {
        assert_eq!(after.pointer(kept).unwrap(), before.pointer(kept).unwrap(), "{kept}");
    }
    for _ in 0..2 {
        world.ask(&["schedule", "run-now", &schedule, "--request-id", "try"]);
    }
    assert_eq!(each(&world.ask(&["list"]), "title"), ["Tidy"]);
    assert_says(world.refuses(&["schedule", "pause", &schedule, "--revision", "1"]), "has changed");
    assert_says(world.refuses(&["schedule", "delete", &schedule]), "Cancel this one first");
}

#[test]
fn bad_input_is_refused_by_name_and_stores_nothing() {
    let world = World::new(Cast::usual());
    for (line, words) in [
        ("schedule add Goal --every day --at 25:00", "\"25:00\""),
        ("schedule add Goal --every day --at 9:00 --zone Europe/Berln", "Did you mean Europe/Berlin?"),
        ("schedule add Goal --every day --at 9:00 --count 0", "The count is 0"),
        ("schedule add Goal --every day --at 9:00 --count 1001", "The count is 1001"),
        ("schedule add Goal --every day --at 9:00 --from 2001-01-01", "2001-01-01, is in the past"),
        ("schedule add Goal --every day --at 9:00 --from 2090-02-01 --until 2090-01-01", "before the start"),
        ("schedule add Goal --every day --at 9:00 --dir missing", "missing"),
        ("schedule preview --every day --at 9:00 --count 1001", "not 1001"),
        ("schedule pause nosuch", "There is no schedule nosuch"),
        ("add Goal --at 2001-01-01T09:00:00Z", "is in the past"),
        ("digest --since soon", "\"soon\""),
    ] {
        assert_says(world.refuses(&Vec::from_iter(line.split(' '))), words);
    }
    assert_eq!([world.ask(&["schedule", "list"]), world.ask(&["list"])], [json!([]), json!([])]);
}

#[test]
fn one_time_is_kept_across_a_restart_and_an_overdue_paused_one_takes_a_new_time() {
    let mut world = World::new(Cast::usual());
    world.variables.push(("TZ", "Asia/Kathmandu".into()));
    let item = world.add(&["--at", "2090-01-01 9:00"]);
    assert_eq!(world.show(&item)["start"]["at"], "2090-01-01T03:15:00Z");
    for words in [" scheduled ", "Once, on Sun 2090-01-01 09:00 Asia/Kathmandu"] {
        assert_says(world.print(&["schedule", "list"]), words);
    }
    world.ask(&["schedule", "pause", &item]);
    assert_eq!(world.wait(NEEDS_A_PERSON, &item)["lane"], "in_progress");
    Database::of(&world).execute("UPDATE items SET state = json_set(state, '$.start.at', '2020-01-01T00:00:00Z')");
    assert_says(world.refuses(&["resume", &item]), &format!("reschedule {item} --at"));

    let soon = Utc::now() + TimeDelta::seconds(3);
    assert_eq!(world.ask(&["reschedule", &item, "--at", &soon.to_rfc3339()])["status"], "scheduled");
    let began = world.wait(DONE, &item)["actions"][0]["createdAt"].as_str().unwrap().parse::<chrono::DateTime<Utc>>();
    assert!(began.unwrap() >= soon);
}
