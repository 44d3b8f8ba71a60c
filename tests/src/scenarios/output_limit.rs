use std::process::Stdio;

use crate::support::*;

const CAUSE: &str = "kept reaching its output limit";

fn cut(text: &str) -> Line {
    Answer::text(text).at_output_limit().into()
}

fn endless_write() -> Line {
    Answer::raw_call("FileWrite", r#"{"file_path": "long.txt", "content": "a"#).at_output_limit().into()
}

#[test]
fn a_run_and_the_coordinator_name_the_output_limit_as_the_cause() {
    let item = World::new(Cast::solo([endless_write()])).run(NEEDS_A_PERSON, &[]);
    assert_says(&item["actions"][0]["runs"][0]["summary"], CAUSE);
    let world = World::new(Cast::new(cut("First I will")));
    world.run(NEEDS_A_PERSON, &[]);
    assert_says(world.reports()[4].text(), CAUSE);
}

#[test]
fn a_vp_whose_calls_are_all_cut_off_has_failed() {
    let world = World::new(Cast::usual().talking("Builder", [endless_write()]));
    let (chat, turn) = world.chat(1, &["Write it all down"]);
    assert_says(&turn["failures"][0]["reason"], CAUSE);
    assert_eq!(chat.outline()[1], "Builder failed");
}

#[test]
fn a_sub_agents_answer_is_whole_and_one_that_never_ends_is_no_answer() {
    let spawn = |task: &str| call("SpawnAgent", json!({"task": task}));
    let wait = |agent: u32| call("WaitAgent", json!({"agent": agent}));
    let cast = Cast::solo([spawn("Say it."), wait(1), spawn("Ramble on."), wait(2), mend(), finish(&[])]);
    let cast = cast.when("Say it.", [one_by_one([cut("It sa"), words("ys helo.")])]);
    let world = World::new(cast.when("Ramble on.", [cut("and so ")]));
    world.run(DONE, &[]);
    let results = world.requests_of("solo").pop().unwrap().results;
    assert_says(&results[1], "\nIt says helo.");
    assert_says(&results[3], "It stopped before it had finished");
    assert_says(&results[3], CAUSE);
}

#[test]
fn a_recap_is_kept_whole_or_not_at_all() {
    let next_request = |recap: Line| {
        let world =
            World::new(Cast::usual().talking("Builder", [words("Noted.")]).when("You write the recap", [recap]));
        let lines: String = (1..=52).map(|number| format!("Number {number}\n")).collect();
        let mut command = world.command(World::program(), &["chat", "--json"]);
        command.stdin(Stdio::from(std::fs::File::open(world.file("lines", lines)).unwrap()));
        let session = Process::start(command).ends(0)["session"].as_str().unwrap().to_owned();
        world.chat(0, &["And now?", "--session", &session]);
        assert!(world.model.requests().iter().any(|request| request.text().contains("You write the recap")));
        world.asked_of("Builder").pop().unwrap().text()
    };
    assert_says(next_request(one_by_one([cut("They cou"), words("nted.")])), "They counted.");
    assert!(!next_request(cut("They cou")).contains("They cou"));
}
