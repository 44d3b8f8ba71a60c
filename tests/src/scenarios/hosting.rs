use std::io::{BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use crate::support::*;

/// Asks for the home as the desktop app does.
fn relieve(world: &World) -> BufReader<UnixStream> {
    let mut stream = UnixStream::connect(world.home.join("run/agent.sock")).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(90))).unwrap();
    writeln!(stream, "{}", json!({"id": 1, "request": {"type": "relieve"}})).unwrap();
    let (mut line, mut answer) = (BufReader::new(stream), String::new());
    line.read_line(&mut answer).unwrap();
    assert_says(answer, r#""done""#);
    line
}

#[test]
fn a_host_that_is_relieved_finishes_its_request_and_its_call_and_begins_no_other() {
    let gate = Gate::default();
    let world = World::new(Cast::solo([gate.before(mend()), finish(&[])]));
    let run = world.start(&["run", GOAL, "--check", CHECK, "--json"]);
    gate.wait_for(1);
    let mut line = relieve(&world);
    gate.open();
    line.read_to_end(&mut Vec::new()).unwrap();
    assert_eq!(world.repository.read("greeting.txt"), "hello\n");
    let _agent = world.serve();
    let item = run.ends(DONE);
    let first = &item["actions"][0]["runs"][0];
    assert_eq!(first["summary"], "The desktop app took the work over.");
    assert_eq!((first["requests"].as_u64(), gate.arrivals()), (Some(1), 1));
}

#[test]
fn a_host_goes_on_when_whoever_would_relieve_it_has_gone() {
    let gate = Gate::default();
    let world = World::new(Cast::solo([gate.before(mend()), finish(&[])]));
    let run = world.start(&["run", GOAL, "--check", CHECK, "--json"]);
    gate.wait_for(1);
    let mut line = relieve(&world);
    line.get_ref().shutdown(Shutdown::Write).unwrap();
    line.read_to_end(&mut Vec::new()).unwrap();
    gate.open();
    assert_eq!(each(&run.ends(DONE)["actions"][0]["runs"], "status"), ["completed"]);
}

#[test]
fn serve_takes_the_home_from_a_temporary_host_which_goes_on_as_a_client() {
    let gate = Gate::default();
    let world = World::new(Cast::solo([mend(), gate.before(finish(&[]))]));
    let run = world.start(&["run", GOAL, "--check", CHECK, "--json"]);
    gate.wait_for(1);
    let mut agent = world.serve();
    gate.wait_for(2);
    gate.open();
    assert_eq!(each(&run.ends(DONE)["actions"][0]["runs"], "status"), ["interrupted", "completed"]);
    assert!(!agent.has_ended());
}

#[test]
fn a_client_that_loses_its_agent_hosts_one_and_finishes() {
    let gate = Gate::default();
    let world = World::new(Cast::solo([mend(), gate.before(finish(&[]))]));
    let agent = world.serve();
    let run = world.start(&["run", GOAL, "--check", CHECK, "--json"]);
    gate.wait_for(1);
    drop(agent);
    gate.open();
    run.ends(DONE);
    assert_eq!(world.output(&["status"]).status.code(), Some(1));
}

#[test]
fn a_temporary_host_puts_down_an_item_that_nobody_waits_for() {
    let gate = Gate::default();
    let world = World::new(Cast::new(gate.before(say("AskHuman", "Well?"))));
    let (own, other) = (world.add(&[]), world.add(&[]));
    let host = world.start(&["wait", &own, "--json"]);
    gate.wait_for(1);
    let guest = world.start(&["wait", &other]);
    gate.wait_for(2);
    drop(guest);
    until("the other item is put down", || world.show(&other)["status"] == "ready");
    gate.open();
    host.ends(NEEDS_A_PERSON);
    assert_eq!(world.show(&other)["status"], "ready");
}

#[test]
fn many_commands_at_once_all_succeed_with_or_without_an_agent() {
    let world = World::new(Cast::usual());
    let add_many = || {
        let adding: Vec<_> = (0..12).map(|_| world.start(&["add", GOAL, "--draft", "--json"])).collect();
        adding.into_iter().for_each(|add| drop(add.ends(0)));
    };
    add_many();
    let _agent = world.serve();
    add_many();
    assert_eq!(world.ask(&["list"]).as_array().unwrap().len(), 24);
}

#[test]
#[cfg(target_os = "linux")]
fn a_home_with_a_long_path_works() {
    let mut world = World::new(Cast::usual());
    world.home = world.home.join("一个 very long name ".repeat(8));
    world.configure("");
    let _agent = world.serve();
    world.run(DONE, &[]);
}
