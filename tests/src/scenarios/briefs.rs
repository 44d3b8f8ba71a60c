use crate::support::*;

#[test]
fn an_answer_to_one_action_reaches_the_later_ones() {
    let plan = [part("a", "implement", "shared"), part("b", "review", "read")];
    let first = [outcome("waiting", "Which database?"), mend(), finish(&[])];
    let world = World::new(Cast::new(plain_coordinator(&plan)).with("a", first).with("b", [leave()]));
    let item = id(&world.run(NEEDS_A_PERSON, &[]));
    world.ask(&["reply", &item, "Use Postgres", "--action", "1"]);
    world.wait(DONE, &item);
    let brief = world.requests_of("b")[0].text();
    assert!(world.model.requests().iter().all(|it| it.text().contains("where the user said to ask")));
    assert_says(&brief, "Action 1 asked: Which database?");
    assert_says(&brief, "The user, to Action 1: Use Postgres");
}

#[test]
fn what_was_seen_in_a_worktree_reaches_the_integrator_and_the_coordinator() {
    let plan = [part("a", "implement", "isolated-write"), from(part("join", "integrate", "integrate"), &[1])];
    let claims = |status: &str, note: &str| {
        let second = json!({"criterion": 2, "status": status, "note": note});
        claim(&[], json!([{"criterion": 1, "status": "passed", "note": "Seen."}, second]))
    };
    let cast = Cast::new(plain_coordinator(&plan)).with("a", [mend(), claims("failed", "It lacks a please.")]);
    let world = World::new(cast.with("join", [claims("passed", "Polite enough.")]));
    world.run(DONE, &["--criterion", "It is polite"]);
    for request in [world.requests_of("join").remove(0), world.reports().pop().unwrap()] {
        assert_says(request.text(), "Seen in its worktree only");
        assert_says(request.text(), "Criterion 1: `sh check.sh` passed.");
        assert_says(request.text(), "Criterion 2: it judged this not met: It lacks a please.");
    }
}

#[test]
fn undone_work_is_not_recalled_and_a_follow_up_is_told_of_it() {
    let world = World::new(Cast::usual());
    let first = id(&world.run(DONE, &[]));
    world.ask(&["undo", &first]);
    world.run(DONE, &[]);
    assert!(!world.requests_of("solo").pop().unwrap().text().contains("<earlier-item>"));
    world.run(DONE, &["--follows", &first, "--no-memory"]);
    let told = world.requests_of("solo").pop().unwrap().text();
    assert_says(&told, "The user has undone all its changes");
    assert_says(&told, "Done, and then undone: The greeting is mended.");
}

#[test]
fn the_coordinator_plans_with_the_repositorys_instructions() {
    let world = World::new(Cast::usual());
    world.repository.write("AGENTS.md", "Every change needs a review.");
    world.run(DONE, &[]);
    assert_says(world.reports()[0].text(), "Every change needs a review.");
    assert_says(world.reports()[0].text(), "unless the user asked for parallel parts");
}

#[test]
fn the_sub_agents_of_a_vp_and_of_an_executor_get_the_projects_instruction() {
    let (spawn, wait) = (call("SpawnAgent", json!({"task": "Look."})), call("WaitAgent", json!({"agent": 1})));
    let cast = Cast::solo([spawn.clone(), wait.clone(), mend(), finish(&[])]);
    let cast = cast.talking("Builder", [spawn, wait, words("Done.")]).when("You are a sub-agent", [words("Seen.")]);
    let world = World::new(cast);
    world.ask(&["project", "add", "Zoo", "--instruction", "Mind the animals."]);
    let (chat, _) = world.chat(0, &["Ask a helper", "--project", "Zoo"]);
    world.run(DONE, &["--session", &chat.id]);
    let texts = world.model.requests().into_iter().map(|request| request.text());
    let told = texts.filter(|text| text.contains("You are a sub-agent")).map(|text| text.contains("Mind the animals."));
    assert_eq!(Vec::from_iter(told), [true, true]);
}
