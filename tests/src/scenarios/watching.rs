use crate::support::*;

fn lines(watch: &Process) -> Vec<Value> {
    let printed = watch.printed();
    printed
        .split_inclusive('\n')
        .filter(|line| line.ends_with('\n'))
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn has(watch: &Process, item: &str, status: &str) -> bool {
    lines(watch).iter().any(|line| line["item"]["id"] == item && line["item"]["status"] == status)
}

#[test]
fn an_item_is_watched_from_its_present_state_to_its_end() {
    let world = World::new(Cast::usual());
    let _agent = world.serve();
    let (item, other) = (world.add(&["--draft"]), world.add(&["--draft"]));
    let (mut plain, mut detailed) = (world.start(&["watch", &item[..5]]), world.start(&["watch", &item, "--steps"]));
    until("both watch", || [&plain, &detailed].iter().all(|watch| lines(watch).len() == 2));
    world.ask(&["cancel", &other]);
    world.ask(&["start", &item]);
    until("both end", || plain.has_ended() && detailed.has_ended());
    let (all, kinds) = (lines(&plain), |watch| each(&lines(watch).into(), "type"));
    assert_eq!([&all[0]["item"]["status"], &all[all.len() - 1]["item"]["status"]], ["draft", "done"]);
    assert!(has(&plain, &item, "running") && !plain.printed().contains(&other));
    assert_eq!([&plain, &detailed].map(|watch| kinds(watch).contains(&"step".into())), [false, true]);
    assert!(plain.finish().status.success());
    assert_says(world.refuses(&["watch", "nothing"]), "There is no item");
}

#[test]
fn watching_everything_keeps_the_home_free_and_misses_no_end_between_agents() {
    let world = World::new(Cast::usual());
    let (old, draft) = (world.add(&["--draft"]), world.add(&["--draft"]));
    world.ask(&["cancel", &old]);
    let agent = world.serve();
    let watch = world.start(&["watch"]);
    until("it watches", || !lines(&watch).is_empty());
    agent.terminate();

    world.ask(&["cancel", &draft]);
    until("the change in the store is seen", || has(&watch, &draft, "cancelled"));
    let quick = id(&world.run(DONE, &[]));
    until("the short job is seen", || has(&watch, &quick, "done"));
    let doomed = world.add(&["--draft"]);
    until("the draft is seen", || has(&watch, &doomed, "draft"));
    assert_eq!(each(&lines(&watch).into(), "type")[..2], ["connected", "disconnected"]);
    assert!(!watch.printed().contains(&old));
    assert!(watch.terminate().status.success());
}
