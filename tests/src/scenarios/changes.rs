use crate::support::*;

const POEM: &str = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\n";

/// The first Action mends the greeting, and the second changes a poem and adds notes.
fn done() -> (World, String) {
    let plan = [part("a", "implement", "shared"), part("b", "implement", "shared")];
    let second = [shell("sed -i.tmp s/one/ONE/ poem.txt; echo note > 'my 笔记.md'"), finish(&[])];
    let world = World::new(Cast::new(plain_coordinator(&plan)).with("a", [mend(), finish(&[])]).with("b", second));
    world.repository.write("poem.txt", POEM);
    let item = id(&world.run(DONE, &[]));
    (world, item)
}

#[test]
fn the_diff_is_of_the_item_or_of_one_action_and_git_can_apply_it() {
    let (world, item) = done();
    world.repository.write("mine.txt", "written since\n");
    assert_eq!(each(&world.ask(&["diff", &item])["files"], "path"), ["greeting.txt", "my 笔记.md", "poem.txt"]);
    assert_eq!(each(&world.ask(&["diff", &item, "--action", "1"])["files"], "path"), ["greeting.txt"]);
    world.repository.git(&["apply", "--reverse", &world.file("all.patch", world.print(&["diff", &item]))]);
    assert_eq!((world.repository.read("poem.txt"), world.has("my 笔记.md")), (POEM.into(), false));
    assert_says(world.refuses(&["diff", &item, "--action", "7"]), "no Action 7");
}

#[test]
fn outputs_are_the_files_that_were_written_and_not_those_that_were_only_cited() {
    let work = shell("rm old.txt; echo out > report.log");
    let world = World::new(Cast::solo([mend(), work, finish(&["check.sh", "report.log"])]));
    world.repository.write("old.txt", "old\n");
    world.repository.write(".gitignore", "*.log\n");
    let item = world.run(DONE, &[]);
    assert_eq!(each(&item["outputs"], "path"), ["greeting.txt", "report.log"]);
    assert_eq!(item["delivery"]["sources"], json!([{"action": 1, "run": 1}]));
}

#[test]
fn undo_keeps_later_edits_and_can_be_undone() {
    let (world, item) = done();
    world.repository.write("poem.txt", POEM.replace("one", "ONE").replace("eight", "EIGHT"));
    let undone = world.ask(&["undo", &item, "--action", "2"]);
    assert_eq!(undone["paths"], json!(["my 笔记.md", "poem.txt"]));
    assert_eq!(world.repository.read("poem.txt"), POEM.replace("eight", "EIGHT"));
    assert_eq!(world.repository.read("greeting.txt"), "hello\n");

    let undone = world.ask(&["undo", &item, "--request-id", "once"])["item"].clone();
    assert_eq!(world.ask(&["undo", &item, "--request-id", "once"])["paths"], json!([]));
    assert_eq!((&undone["status"], &undone["criteria"][0]["state"]), (&json!("done"), &json!("unverified")));
    assert_eq!(world.repository.read("greeting.txt"), "helo\n");
    assert_says(world.refuses(&["undo", &item]), "no changes");
    assert_eq!(undone["criteria"][0]["flags"], json!([]));
    assert_says(world.print(&["show", &item]), "files in the workspace · undone");

    assert_eq!(world.ask(&["redo", &item])["item"]["verified"], 0, "the poem has the user's edit");
    assert_eq!(world.repository.read("poem.txt"), POEM.replace("one", "ONE").replace("eight", "EIGHT"));
    assert_eq!(world.ask(&["verify", &item])["criteria"][0]["state"], "verified");
    assert_eq!(world.repository.git(&["diff", "--cached", "--name-only"]), "");
}

#[test]
fn undo_stops_on_an_overlap_and_changes_nothing() {
    let (world, item) = done();
    world.repository.write("poem.txt", POEM.replace("one", "Uno"));
    assert_says(world.refuses(&["undo", &item]), "poem.txt");
    assert_eq!((world.repository.read("greeting.txt"), world.has("my 笔记.md")), ("hello\n".into(), true));
}

#[test]
fn what_the_user_edits_between_two_runs_is_not_the_items() {
    let ask =
        json!({"outcome": "waiting", "summary": "Unsure.", "question": "Which colour?", "options": ["Red", "Blue"]});
    let ask = call("SubmitOutcome", ask);
    let world = World::new(Cast::solo([mend(), ask, shell("echo blue > colour.txt"), finish(&[])]));
    let item = world.run(NEEDS_A_PERSON, &[]);
    assert_eq!(item["attention"], "Which colour?\n\n1. Red\n2. Blue");
    world.repository.write("mine.txt", "mine\n");
    world.ask(&["reply", &id(&item), "Blue", "--action", "1"]);
    world.wait(DONE, &id(&item));
    assert_eq!(world.ask(&["undo", &id(&item)])["paths"], json!(["colour.txt", "greeting.txt"]));
    assert!(world.has("mine.txt"));
}

#[test]
fn undo_works_in_a_folder_that_is_no_repository_and_names_what_it_cannot_restore() {
    let world = World::new(Cast::solo([mend(), shell("echo more >> huge.bin"), finish(&[])]));
    std::fs::remove_dir_all(world.repository.path().join(".git")).unwrap();
    std::fs::File::create(world.repository.path().join("huge.bin")).unwrap().set_len(600_000_000).unwrap();
    let undone = world.ask(&["undo", &id(&world.run(DONE, &[]))]);
    assert_eq!((&undone["paths"], &undone["left"]), (&json!(["greeting.txt"]), &json!(["huge.bin"])));
    assert_eq!((world.repository.read("greeting.txt"), world.has("huge.bin")), ("helo\n".into(), true));
}

#[test]
fn the_receipt_has_the_proof_the_files_the_usage_and_the_tree() {
    let (world, item) = done();
    let (receipt, markdown) = (world.ask(&["report", &item]), world.print(&["report", &item]));
    assert_eq!((receipt["markdown"].as_str(), &receipt["criteria"][0]["basis"]), (Some(&*markdown), &json!("proven")));
    let tree = receipt["checkpoint"].as_str().unwrap();
    for words in [
        GOAL,
        "The Coordinator's account: Finished.",
        "1. Proven",
        "`sh check.sh`",
        "it failed with exit code 1",
        "`poem.txt`: changed, +1 −1",
        "6 requests",
        tree,
    ] {
        assert_says(&markdown, words);
    }
}

#[test]
fn text_stays_text_in_the_receipt() {
    let note = json!([{"criterion": 1, "status": "passed", "note": "<img src=x> ![a](http://x/y)\n## Proven"}]);
    let world = World::new(Cast::solo([shell("touch 'a`b'"), claim(&[], note)]));
    let markdown = world.print(&["report", &id(&world.ask(&["run", "```\n<script>", "--title", "<b>"]))]);
    for words in ["## \\<b>", "````text\n```\n<script>\n````", "\\<img src=x> !\\[a](http://x/y)\n", "`` a`b ``"] {
        assert_says(&markdown, words);
    }
}

#[test]
fn an_accepted_suggestion_keeps_the_goal_as_a_criterion() {
    let world = World::new(Cast::usual());
    world.repository.write("Makefile", "test:\r\n\tsh check.sh\r\n");
    let item = world.ask(&["add", GOAL, "--suggested", "--draft"]);
    assert_eq!(each(&item["criteria"], "text"), ["`make test` passes", GOAL]);
    for (target, is_offered) in [("files", true), ("response", false)] {
        let output = world.output(&["add", GOAL, "--draft", "--deliver", target]);
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.success(), said.contains("--suggested would add")), (true, is_offered), "{said}");
    }
}

#[test]
fn custom_delivery_text_is_a_criterion_and_is_remembered() {
    let world = World::new(Cast::usual());
    let item = world.run(NEEDS_A_PERSON, &["--deliver-text", "A tagged release"]);
    assert_eq!(each(&item["criteria"], "state"), ["verified", "unverified"]);
    assert_eq!(world.ask(&["settings"])["recentDeliveries"], json!(["A tagged release"]));
}

#[test]
fn checkpoints_of_closed_items_are_pruned_by_size_and_those_of_open_ones_kept() {
    let noise = shell("head -c 1500000 /dev/urandom > noise.bin");
    let world = World::new(Cast::solo([noise, finish(&[])]));
    world.configure("[checkpoints]\nmax_megabytes = 1");
    let (closed, open) =
        (id(&world.ask(&["run", GOAL])), id(&world.ends(NEEDS_A_PERSON, &["run", GOAL, "--deliver", "ask"])));
    world.repository.write("noise.bin", "");
    let third = id(&world.ends(NEEDS_A_PERSON, &["run", GOAL, "--deliver", "ask"]));
    let about = std::fs::read_dir(world.home.join("workspaces")).unwrap().next().unwrap().unwrap().path();
    std::fs::File::open(about.join("pruned")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    world.ask(&["cancel", &third]);
    assert_says(world.refuses(&["diff", &closed]), "no longer kept");
    assert_eq!(world.ask(&["diff", &open])["count"], 1);
}
