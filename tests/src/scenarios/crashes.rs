use crate::support::*;

const FIRST: &str = "echo first >> ran.tmp";
const SECOND: &str = "echo second >> ran.tmp";
const SLOW: &str = "echo once >> ran.tmp; echo $$ > pid.new.tmp; mv pid.new.tmp pid.tmp; exec sleep 600";

fn job() -> Cast {
    // Done twice, this edit would show.
    let edit = call("FileEdit", json!({"file_path": "notes.txt", "old_string": "note", "new_string": "note note"}));
    let write = call("FileWrite", json!({"file_path": "notes.txt", "content": "note\n"}));
    Cast::solo([shell(FIRST), write, edit, finish(&[]), mend(), shell(SECOND), finish(&["greeting.txt", "notes.txt"])])
}
const REQUESTS: usize = 9;

/// Every step of a job ends in one of these writes. A reply is journalled in the commit that counts its tokens.
const STEPS: [&str; 2] = ["UPDATE OF state ON items", "INSERT ON journal WHEN new.entry ->> 'type' != 'reply'"];

fn kill_in_write(world: &World, item: &str, writes: &[&str], number: usize) -> bool {
    kill_in(world, &["wait", item], writes, number)
}

enum Ended {
    BeforeTheWrite,
    ByItself,
    AfterAReply,
}

fn killed_in_step(number: usize) -> Ended {
    let world = World::new(job());
    let item = world.add(&[]);
    if !kill_in_write(&world, &item, &STEPS, number) {
        return Ended::BeforeTheWrite;
    }
    let mut ended = Ended::ByItself;
    let after: Value = serde_json::from_slice(&world.output(&["wait", &item, "--json"]).stdout).unwrap();
    if after["status"] != "done" {
        let named = [FIRST, SECOND].map(|command| after["attention"].as_str().unwrap().contains(command));
        assert!(named[0] != named[1], "write {number}: {}", after["attention"]);
        world.ask(&["reply", &item, "It ran. Go on.", "--action", "1"]);
        ended = Ended::AfterAReply;
    }
    let done = world.wait(DONE, &item);
    let files = ["ran.tmp", "notes.txt", "greeting.txt"].map(|name| world.repository.read(name));
    assert_eq!(files, ["first\nsecond\n", "note note\n", "hello\n"], "write {number}");
    let (sent, counted) = (world.model.requests().len(), done["budget"]["requests"]["used"].as_u64().unwrap() as usize);
    assert!(sent <= counted && counted <= REQUESTS + 1, "write {number}: {sent} sent, {counted} counted");
    assert_eq!(Database::of(&world).read("PRAGMA integrity_check"), "ok");
    ended
}

#[test]
fn killed_at_every_step_a_job_ends_done_and_repeats_no_command() {
    let endings = (1..).map(killed_in_step).take_while(|ended| !matches!(ended, Ended::BeforeTheWrite));
    let (replies, alone): (Vec<_>, Vec<_>) = endings.partition(|ended| matches!(ended, Ended::AfterAReply));
    assert_eq!(replies.len(), 2, "one for each command");
    assert!(alone.len() > 4 * REQUESTS, "only {} steps were tried", alone.len());
}

#[test]
fn killed_at_every_step_work_in_worktrees_still_lands_whole() {
    let write = call("FileWrite", json!({"file_path": "b.txt", "content": "b"}));
    let apart = |name| part(name, "implement", "isolated-write");
    let plan = [apart("a"), from(apart("b"), &[1]), from(part("join", "integrate", "integrate"), &[1, 2])];
    let cast = Cast::new(plain_coordinator(&plan)).with("a", [mend(), leave()]).with("b", [write, leave()]);
    let apart_from_spending = "UPDATE OF state ON items WHEN new.state -> '$.budget' = old.state -> '$.budget'";
    let tried = (1..).take_while(|&number| {
        let world = World::new(cast.clone().with("join", [finish(&[])]));
        let item = world.add(&["--setup", "echo made > made.txt"]);
        let came = kill_in_write(&world, &item, &[apart_from_spending], number);
        world.wait(DONE, &item);
        assert_eq!(world.repository.git(&["status", "--porcelain"]).trim(), "M greeting.txt\n?? b.txt", "{number}");
        came
    });
    assert!(tried.count() > 10);
}

#[test]
fn killed_between_queueing_a_retry_and_starting_it_the_job_goes_on_and_nothing_stays_locked() {
    // The first of these writes is the one that queues the retry.
    let called = "EXISTS (SELECT 1 FROM journal WHERE entry ->> 'type' = 'intent')";
    let writes = [format!("{} WHEN {called}", STEPS[0]), format!("{} AND {called}", STEPS[1])];
    let tried = (2..).take_while(|&number| {
        let world = World::new(Cast::solo([outcome("retryable", "The mirror is down."), mend(), finish(&[])]));
        let item = world.add(&[]);
        assert!(kill_in_write(&world, &item, &[&writes[0], &writes[1]], number));
        let runs = Database::of(&world).read("SELECT group_concat(state ->> '$.status') FROM runs");
        if runs != "retryable" {
            return false;
        }
        assert_eq!(world.wait(DONE, &item)["actions"][0]["attempts"]["used"], 2, "write {number}");
        world.run(DONE, &[]);
        true
    });
    assert!(tried.count() > 1);
}

#[test]
fn killed_as_a_run_ends_what_the_user_writes_later_is_not_taken_for_its_work() {
    let waiting = json!({"outcome": "waiting", "summary": "Half done.", "question": "Which word?"});
    let world = World::new(Cast::solo([mend(), call("SubmitOutcome", waiting)]));
    let item = world.add(&[]);
    // The first such write is the outcome, and the second records what the Run changed.
    assert!(kill_in_write(&world, &item, &["UPDATE ON actions WHEN new.state ->> '$.status' = 'waiting'"], 2));
    world.repository.write("mine.txt", "mine");
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(60);
    std::fs::File::open(world.repository.path().join("mine.txt")).unwrap().set_modified(later).unwrap();
    world.ask(&["stop", &item]);
    assert_says(world.print(&["log", &item]), "mine.txt");
    assert_eq!(world.ask(&["undo", &item])["paths"], json!(["greeting.txt"]));
    assert!(world.has("mine.txt"));
}

#[test]
fn the_temporary_file_of_a_write_that_was_cut_off_is_not_left_in_the_users_folder() {
    let (gate, draft) = (Gate::default(), ".workcenter-draft-earlier-a1B2c3");
    let world = World::new(Cast::solo([gate.before(mend()), finish(&[])]));
    let (agent, item) = (world.serve(), world.add(&[]));
    gate.wait_for(1);
    drop(agent);
    world.repository.write(draft, "hel");
    gate.open();
    world.wait(DONE, &item);
    assert_eq!(world.repository.git(&["status", "--porcelain"]).trim(), "M greeting.txt");
}

#[test]
fn a_worktree_that_was_applied_and_not_yet_removed_goes_at_the_next_start() {
    let world = World::new(Cast::usual());
    let agent = world.serve();
    let item = id(&world.run(DONE, &["--isolate"]));
    // A terminal holds the removal back, so the kill is sure to come before it.
    world.ask(&["terminal", "open", &item]);
    world.ask(&["apply", &item]);
    drop(agent);
    assert_eq!(world.worktrees(), 1);
    let _agent = world.serve();
    assert_eq!((world.worktrees(), world.home.join("worktrees").join(&item).exists()), (0, false));
}

fn in_a_slow_command() -> (World, Process, String) {
    let world = World::new(Cast::solo([shell(SLOW), mend(), finish(&[])]));
    let agent = world.serve();
    let item = world.add(&[]);
    until("the command runs", || world.has("pid.tmp"));
    (world, agent, item)
}

#[test]
fn sigterm_ends_the_command_and_the_work_goes_on_with_no_reply() {
    let (world, agent, item) = in_a_slow_command();
    assert_eq!(agent.terminate().status.code(), Some(0));
    assert!(!is_alive(&world, "pid.tmp"));
    assert_eq!(world.wait(DONE, &item)["actions"][0]["attempts"]["used"], 1);
    assert_says(world.requests_of("solo")[1].last_result(), "effect unknown");
    assert_eq!(world.repository.read("ran.tmp"), "once\n");
}

#[test]
fn a_stop_and_a_resume_at_once_need_no_reply_either() {
    let (world, _agent, item) = in_a_slow_command();
    world.ask(&["stop", &item]);
    world.ask(&["resume", &item]);
    world.wait(DONE, &item);
    assert!(!is_alive(&world, "pid.tmp"));
    assert_eq!(world.repository.read("ran.tmp"), "once\n");
}

#[test]
fn a_cancel_in_a_command_ends_it_and_frees_the_slot_and_the_folder() {
    let world = World::new(Cast::solo([one_by_one([shell(SLOW), mend()]), finish(&[])]));
    world.configure("[work]\nmax_concurrent_actions = 1");
    let (_agent, item) = (world.serve(), world.add(&[]));
    until("the command runs", || world.has("pid.tmp"));
    let queued = world.add(&[]);
    assert_eq!(world.ask(&["cancel", &item])["status"], "cancelled");
    world.wait(DONE, &queued);
    assert!(!is_alive(&world, "pid.tmp"));
}

#[test]
fn after_a_crash_even_a_look_ends_what_was_left_and_names_the_command() {
    let (world, agent, item) = in_a_slow_command();
    drop(agent);
    assert!(is_alive(&world, "pid.tmp"));
    assert_says(&world.show(&item)["attention"], SLOW);
    assert!(!is_alive(&world, "pid.tmp"));
}

#[test]
fn a_run_that_crashes_the_agent_before_it_gets_anywhere_runs_out_of_attempts() {
    let gate = Gate::default();
    let world = World::new(Cast::solo([gate.before(mend())]));
    let item = world.add(&["--max-attempts", "2"]);
    for crashes in 1..=2 {
        let _agent = world.serve();
        gate.wait_for(crashes);
    }
    assert_eq!(world.wait(NEEDS_A_PERSON, &item)["actions"][0]["status"], "failed");
    gate.open();
}

#[test]
#[cfg(target_os = "linux")]
fn when_nothing_can_be_written_work_stops_with_a_message_and_goes_on_afterwards() {
    use rustix::process::{Resource, Rlimit, prlimit};
    let gate = Gate::default();
    let world = World::new(Cast::solo([shell(FIRST), gate.before(mend()), finish(&[])]));
    let program = World::program();
    let serve = world.command("sh", &["-c", "trap '' XFSZ; exec \"$0\" serve", program.to_str().unwrap()]);
    let agent = world.serving(Process::start(serve));
    let item = world.add(&[]);
    gate.wait_for(1);
    let allow = |bytes| prlimit(Some(agent.pid()), Resource::Fsize, Rlimit { current: bytes, maximum: None }).unwrap();
    allow(Some(0));
    gate.open();
    assert_says(&world.wait(NEEDS_A_PERSON, &item)["attention"], "disk");
    assert_says(world.refuses(&["add", GOAL]), "disk");
    assert_eq!(world.repository.read("greeting.txt"), "helo\n");

    allow(None);
    world.ask(&["resume", &item]);
    assert_eq!(world.wait(DONE, &item)["budget"]["reserved"], 0);
    assert_eq!(world.repository.read("ran.tmp"), "first\n");
    assert_eq!(Database::of(&world).read("PRAGMA integrity_check"), "ok");
}
