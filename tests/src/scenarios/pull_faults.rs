use testkit::Gitea;

use super::pulls::PR;
use crate::support::*;

#[test]
fn no_remote_no_token_and_no_right_to_push_are_told_before_a_token_is_spent() {
    let add = |world: &World, more: &[&str]| world.refuses(&[&["add", GOAL], &PR[..], more].concat());
    let bare = World::new(Cast::usual());
    assert_says(add(&bare, &[]), "has no remote");
    bare.repository.git(&["remote", "add", "origin", "ssh://git@127.0.0.1:1/team/shop.git"]);
    assert_says(add(&bare, &[]), "127.0.0.1, which is no forge");

    let Project { mut world, hosted, relay, base } = Project::new(Cast::usual());
    assert_eq!(
        world.ask(&["forge"]),
        json!({"remote": "origin", "forge": "tea", "project": hosted.path(), "base": base})
    );
    assert_says(add(&world, &["--base", "origin/nosuch"]), "no branch `nosuch`");
    let remote = world.repository.git(&["remote", "get-url", "origin"]);
    world.repository.git(&["remote", "set-url", "origin", &remote.trim().replace("//author:", "//author:wrong-")]);
    assert_says(add(&world, &[]), "Your `git` cannot push");
    for (token, words) in
        [("", "TEA is not set"), (Gitea::shared().token("stranger"), "no right to push"), ("not-a-token", "token")]
    {
        world.variables.push(("TEA", token.into()));
        assert_says(add(&world, &[]), words);
    }
    relay.set_down(true);
    assert_says(add(&world, &[]), "127.0.0.1");
    assert_eq!((world.model.requests().len(), world.ask(&["list"]), hosted.branches().len()), (0, json!([]), 1));
}

#[test]
fn hooks_signing_and_a_refused_push_each_keep_the_work_and_ask_a_person() {
    let project = Project::new(Cast::usual());
    let (world, hosted, git) = (&project.world, &project.hosted, |words: &[&str]| project.world.repository.git(words));
    project.hook("pre-commit", "echo no greetings today; exit 1");
    let item = world.run(NEEDS_A_PERSON, &PR);
    assert_says(item["attention"].as_str().unwrap(), "The commit was refused. The work is kept.");
    assert_says(&item["attention"], "no greetings today");
    let (item, resume) = (id(&item), |code| {
        world.ask(&["resume", &id(&item)]);
        world.wait(code, &id(&item))["attention"].clone()
    });

    project.hook("pre-commit", "echo formatted >> greeting.txt; git add greeting.txt");
    git(&["config", "commit.gpgSign", "true"]);
    git(&["config", "gpg.program", "false"]);
    assert_says(resume(NEEDS_A_PERSON), "could not be signed");

    let signer = "cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; printf -- '-----BEGIN PGP SIGNATURE-----\\n\\nsigned\\n-----END PGP SIGNATURE-----\\n'";
    project.hook("signer", signer);
    git(&["config", "gpg.program", world.repository.path().join(".git/hooks/signer").to_str().unwrap()]);
    project.hook("pre-push", "read ours commit theirs rest; echo \"not to $1 $theirs\"; exit 1");
    assert_says(resume(NEEDS_A_PERSON), "not to origin refs/heads/workcenter/mend-the-greeting");

    project.hook("pre-push", "exit 0");
    hosted.protect("workcenter/*", json!({"enable_push": false}));
    assert_says(resume(NEEDS_A_PERSON), "origin refused the push");
    assert_eq!(hosted.branches().len(), 1);

    hosted.api("author", "DELETE", "branch_protections/workcenter%2F%2A", Value::Null);
    resume(DONE);
    let head = hosted.head(&project.branch());
    assert_says(git(&["cat-file", "commit", &head]), "gpgsig -----BEGIN");
    assert!(git(&["show", &format!("{head}:greeting.txt")]).starts_with("hello\nformatted"));
    assert_eq!(world.show(&item)["budget"]["requests"]["used"], 4);
}

#[test]
fn a_forge_that_is_down_is_waited_for_and_a_closed_pull_request_needs_a_person() {
    let gate = Gate::default();
    let project = Project::new(Cast::solo([mend(), gate.before(finish(&[]))])).with_ci();
    let (world, hosted) = (&project.world, &project.hosted);
    let (_agent, item) = (world.serve(), world.add(&PR));
    gate.wait_for(1);
    project.relay.set_down(true);
    gate.open();
    assert_says(&world.wait(NEEDS_A_PERSON, &item)["attention"], "The work is kept, and Work Center goes on trying");
    project.relay.set_down(false);
    world.ask(&["refresh", &item]);
    let head = project.awaits(&item, "ci", "");

    hosted.close(1);
    assert_says(&world.wait(NEEDS_A_PERSON, &item)["attention"], "was closed on the forge. Reopen it");
    hosted.reopen(1);
    hosted.set_status(&head, "build", "success", "");
    world.ask(&["resume", &item]);
    world.wait(DONE, &item);
    assert_eq!(hosted.head(&project.branch()), head);
}

#[test]
fn a_push_by_someone_else_during_a_mend_is_merged_and_never_overwritten() {
    let gate = Gate::default();
    let project = Project::new(mending([shell("echo tidy > lint.txt"), gate.before(finish(&[]))])).with_ci();
    let (world, hosted) = (&project.world, &project.hosted);
    let (_agent, item) = (world.serve(), world.add(&PR));
    let first = project.awaits(&item, "ci", "");
    hosted.set_status(&first, "build", "failure", "");
    gate.wait_for(1);
    let theirs = hosted.commit("reviewer", &project.branch(), "theirs.txt", "theirs\n");
    gate.open();
    let head = project.awaits(&item, "ci", &first);
    assert_eq!(project.changed_by(&head), "greeting.txt lint.txt theirs.txt");
    assert_says(world.repository.git(&["rev-list", &head]), &theirs);
}
