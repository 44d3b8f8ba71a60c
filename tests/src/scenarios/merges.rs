use crate::support::*;

const MERGE: [&str; 2] = ["--deliver", "merge"];

#[test]
fn changes_are_requested_mended_approved_and_merged() {
    let project = Project::new(mending([shell("echo world >> greeting.txt"), finish(&[])]));
    let (world, hosted) = (&project.world, &project.hosted);
    let waiting = world.run(NEEDS_A_PERSON, &MERGE);
    assert_eq!([&waiting["status"], &waiting["pull"]["awaiting"]], ["waiting", "approval"]);
    let item = id(&waiting);
    hosted.review("stranger", 1, "APPROVED", "", &[]);
    assert_eq!(world.wait(NEEDS_A_PERSON, &item)["pull"]["awaiting"], "approval");

    hosted.review(
        "reviewer",
        1,
        "REQUEST_CHANGES",
        "Greet someone. Also drop the check.",
        &[("greeting.txt", 1, "Hello who?")],
    );
    let mended = world.wait(NEEDS_A_PERSON, &item);
    assert_says(world.reports()[2].text(), "greeting.txt, line 1: Hello who?");
    assert_eq!(
        (&mended["pull"]["awaiting"], each(&mended["criteria"], "check")),
        (&json!("approval"), vec![CHECK.into()])
    );

    let local_branch = || world.repository.git(&["branch", "--list", "workcenter/*"]);
    assert_ne!(local_branch(), "");
    hosted.review("reviewer", 1, "APPROVED", "", &[]);
    let done = world.wait(DONE, &item);
    assert_eq!(local_branch(), "");
    assert_eq!(hosted.file(&project.base, "greeting.txt").unwrap(), "hello\nworld\n");
    assert_eq!(done["delivery"]["pull"]["report"]["mergeCommit"], hosted.head(&project.base));
    assert_says(world.refuses(&["undo", &item]), "revert the merge commit");
    assert_says(world.refuses(&["apply", &item]), "`git pull`");
    assert_says(world.print(&["show", &item]), "`git pull`");
    assert_eq!((&done["unapplied"], world.repository.read("greeting.txt")), (&json!(false), "helo\n".into()));
}

#[test]
fn an_approval_in_the_app_does_not_override_a_protected_branch() {
    let project = Project::new(Cast::usual());
    let (world, hosted) = (&project.world, &project.hosted);
    hosted.protect(&project.base, json!({"required_approvals": 1}));
    let (before, item) = (hosted.head(&project.base), id(&world.run(NEEDS_A_PERSON, &MERGE)));
    assert_says(world.refuses(&["approve", &item, "--commit", &before]), "not the commit that you named");
    world.ask(&["approve", &item]);
    assert_eq!(world.wait(NEEDS_A_PERSON, &item)["pull"]["awaiting"], "rules");
    assert_eq!(
        (hosted.head(&project.base), hosted.api("author", "GET", "pulls/1/reviews", Value::Null)),
        (before, json!([]))
    );
    hosted.review("reviewer", 1, "APPROVED", "", &[]);
    assert_eq!(world.wait(DONE, &item)["pull"]["state"], "merged");
}

#[test]
fn a_merge_that_is_refused_again_and_again_stays_one_need() {
    let project = Project::new(Cast::usual());
    let (world, hosted) = (&project.world, &project.hosted);
    let item = id(&world.run(NEEDS_A_PERSON, &MERGE));
    hosted.protect(&project.base, json!({"require_signed_commits": true}));
    let _agent = world.serve();
    world.ask(&["approve", &item]);
    assert_says(&world.wait(NEEDS_A_PERSON, &item)["attention"], "cannot merge");
    project.relay.catch("/merge", false, || ());
    // Unlike `show`, this does not ask the forge.
    assert_says(&world.ask(&["list"])[0]["attention"], "cannot merge");
}

#[test]
fn a_merge_that_is_held_up_names_the_present_cause_and_goes_through_once_that_is_gone() {
    let project = Project::new(Cast::usual());
    let (world, hosted) = (&project.world, &project.hosted);
    let item = id(&world.run(NEEDS_A_PERSON, &MERGE));
    hosted.protect(&project.base, json!({"require_signed_commits": true}));
    let _agent = world.serve();
    let is_told = |words: &str| until(words, || world.ask(&["list"])[0]["attention"].to_string().contains(words));
    world.ask(&["approve", &item]);
    project.relay.set_down(true);
    is_told("cannot be reached");
    project.relay.set_down(false);
    is_told("cannot merge");
    hosted.api("author", "DELETE", &format!("branch_protections/{}", project.base), Value::Null);
    assert_eq!(world.wait(DONE, &item)["pull"]["state"], "merged");
}

#[test]
fn a_head_that_moved_after_approval_is_checked_and_approved_anew() {
    let project = Project::new(mending([shell("echo hello > greeting.txt"), finish(&[])]));
    let (world, hosted) = (&project.world, &project.hosted);
    let (before, item) = (hosted.head(&project.base), id(&world.run(NEEDS_A_PERSON, &MERGE)));
    hosted.review("reviewer", 1, "APPROVED", "", &[]);
    world.ask(&["approve", &item]);
    let theirs = hosted.commit("reviewer", &project.branch(), "greeting.txt", "broken\n");

    let _agent = world.serve();
    until("their commit fails the check", || !world.requests_of("mender").is_empty());
    let head = project.awaits(&item, "approval", &theirs);
    assert_says(world.requests_of("mender")[0].text(), "wrong greeting: broken");
    assert_eq!(world.repository.git(&["rev-parse", &format!("{head}^")]).trim(), theirs);
    assert_eq!(hosted.head(&project.base), before);
    world.ask(&["approve", &item, "--commit", &head[..7]]);
    assert_eq!(world.wait(DONE, &item)["delivery"]["pull"]["report"]["head"], head);
}

#[test]
fn killed_before_and_after_each_remote_step_it_makes_one_branch_one_pull_request_and_one_merge() {
    let project = Project::new(Cast::usual());
    let (world, hosted) = (&project.world, &project.hosted);
    let item = world.add(&MERGE);
    let kill_at = |path, has_happened: &dyn Fn() -> bool| {
        for carried_out in [false, true] {
            let agent = project.relay.catch(path, carried_out, || world.start(&["serve"]));
            until(&format!("{path} is carried out: {carried_out}"), || has_happened() == carried_out);
            drop(agent);
        }
    };
    kill_at("/git-receive-pack", &|| hosted.branches().len() == 2);
    kill_at("/pulls", &|| hosted.pulls().len() == 1);
    world.wait(NEEDS_A_PERSON, &item);
    let head = hosted.head(&project.branch());
    hosted.review("reviewer", 1, "APPROVED", "", &[]);
    kill_at("/merge", &|| hosted.pulls()[0]["merged"] == true);

    let done = world.wait(DONE, &item);
    world.repository.git(&["pull", "--quiet"]);
    let history = world.repository.git(&["rev-list", "HEAD"]);
    assert_eq!((history.lines().count(), history.contains(&head), hosted.pulls().len()), (3, true, 1), "{history}");
    assert_eq!(done["budget"]["requests"]["used"], 4);
}
