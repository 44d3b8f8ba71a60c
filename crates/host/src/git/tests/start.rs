use std::sync::Arc;

use super::*;
use crate::checkpoint::Limits;

const TEXT: &str = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";

#[tokio::test]
async fn it_starts_from_the_workspace_as_it_is_and_leaves_the_users_repository_alone() {
    let mut it = Fixture::new(&[("edited", "1"), ("staged", "1"), ("deleted", "1"), (".gitignore", "*.log")]);
    it.work.write("edited", "stashed");
    it.work.git(&["stash"]);
    ["edited", "staged", "new/未 tracked", "a.log"].iter().for_each(|path| it.work.write(path, "2"));
    it.work.git(&["add", "staged"]);
    fs::remove_file(it.workspace.join("deleted")).unwrap();
    for hook in ["post-checkout", "reference-transaction", "post-index-change"] {
        it.write_program(&format!(".git/hooks/{hook}"), &format!("touch '{}/ran'", it.work.path().display()));
    }
    // As when the Agent was started from a hook.
    let (folder, index) = (it.workspace.join(".git"), it.workspace.join(".git/index"));
    it.shell = shell_with(&it.home, &[("GIT_DIR", &folder), ("GIT_INDEX_FILE", &index)]);
    let (before, files) = (it.users_state(), it.take(&it.workspace));

    let worktree = it.as_it_is().await;
    assert_eq!((&worktree.base, &worktree.folder), (&files, &it.place("1").join("repository")));
    assert_eq!((read(&worktree, "new/未 tracked"), read(&worktree, "a.log")), (Some("2".into()), None));
    assert_eq!(it.git_in(&worktree.folder, &["branch", "--show-current"]), "");
    assert_eq!(it.checkouts(), 2);
    assert!(it.remove().await.unwrap().is_empty());
    assert_eq!((it.users_state(), it.take(&it.workspace)), (before, files));
    assert_eq!((it.checkouts(), it.place("1").exists()), (1, false));
}

#[tokio::test]
async fn the_users_uncommitted_edits_survive_a_merge_and_an_overlap_is_named() {
    let it = Fixture::new(&[("a", TEXT)]);
    it.work.write("mine", "before");
    let (one, two) = (it.as_it_is().await, it.create("2", Start::AsItIs).await.unwrap());
    write(&one, "a", &TEXT.replace('1', "one"));
    write(&two, "a", &TEXT.replace('9', "two"));
    write(&two, "other", "two");
    it.work.write("a", TEXT.replace('9', "mine"));
    it.work.write("mine", "after");
    assert!(it.integrate(&one).is_empty());
    assert_eq!(it.integrate(&two), ["a"]);
    assert_eq!(it.work.read("a"), TEXT.replace('1', "one").replace('9', "mine"));
    assert_eq!((it.work.read("mine"), it.workspace.join("other").exists()), ("after".into(), false));
}

#[tokio::test]
async fn from_a_ref_it_holds_that_commit_and_only_its_own_changes_merge_back() {
    let it = Fixture::new(&[("a", "old")]);
    it.work.git(&["tag", "--annotate", "--message=One", "版本-1"]);
    it.commit_in(&it.workspace, "a", "new");
    it.work.write("untracked", "");
    let worktree = it.create("1", from("版本-1")).await.unwrap();
    assert_eq!(worktree.base, it.work.git(&["rev-parse", "版本-1^{tree}"]));
    write(&worktree, "b", "work");
    assert!(it.integrate(&worktree).is_empty());
    assert_eq!([it.work.read("a"), it.work.read("b")], ["new", "work"]);
}

#[tokio::test]
async fn a_name_that_is_no_commit_is_refused_and_leaves_nothing() {
    let it = Fixture::new(&[("a", "1")]);
    for name in ["mian", "", "--help", "^main", "main..main", "main:a", "it's $HOME"] {
        let outcome = it.create("1", from(name)).await;
        assert!(matches!(&outcome, Err(GitError::UnknownRef(named)) if named == name), "{name}: {outcome:?}");
    }
    assert_eq!((it.checkouts(), it.place("1").exists()), (1, false));
}

#[tokio::test(flavor = "multi_thread")]
async fn twelve_are_made_and_removed_at_once_with_no_lock_error_or_stray_branch() {
    let it = Arc::new(Fixture::new(&[("a", "1")]));
    it.work.write("b", "2");
    let before = it.users_state();
    let (mut making, mut removing) = (tokio::task::JoinSet::new(), tokio::task::JoinSet::new());
    // Each is asked for twice.
    for (number, it) in (0..24).map(|number| (number % 12, it.clone())) {
        making.spawn(async move { it.create(&number.to_string(), Start::AsItIs).await.unwrap().base });
    }
    assert_eq!((making.join_all().await, it.checkouts()), (vec![it.take(&it.workspace); 24], 13));
    for (place, it) in (0..12).map(|number| (it.place(&number.to_string()), it.clone())) {
        removing.spawn(async move { Worktree::remove(&it.shell, &it.workspace, &place).await.unwrap() });
    }
    removing.join_all().await;
    assert_eq!((it.users_state(), it.checkouts()), (before, 1));
}

#[tokio::test]
async fn a_finished_one_is_returned_with_its_work_and_its_first_base() {
    let it = Fixture::new(&[("a", "1")]);
    let first = it.as_it_is().await;
    write(&first, "a", "work");
    it.work.write("a", "later");
    assert_eq!((it.as_it_is().await, Worktree::open(&it.place("1")).unwrap()), (first.clone(), first.clone()));
    assert_eq!(read(&first, "a").unwrap(), "work");
}

#[tokio::test]
async fn what_a_crash_left_half_made_is_made_again() {
    let wrecks: [fn(&Path, &Path); 4] = [
        |_, _| {},
        |_, entry| fs::write(entry.join("index.lock"), "").unwrap(),
        |top, _| fs::remove_dir_all(top).unwrap(),
        |top, entry| {
            fs::write(entry.join("locked"), "initializing").unwrap();
            fs::write(entry.join("commondir"), "").unwrap();
            fs::remove_file(top.join(".git")).unwrap();
        },
    ];
    for wreck in wrecks {
        let it = Fixture::new(&[("a", "1")]);
        let first = it.as_it_is().await;
        write(&first, "a", "half");
        place::Place::at(&it.place("1")).unwrap().record(None).unwrap();
        wreck(&first.folder, &it.workspace.join(".git/worktrees/repository"));
        assert!(matches!(Worktree::open(&it.place("1")), Err(GitError::MissingWorktree(_))));
        assert_eq!((it.as_it_is().await, read(&first, "a").unwrap(), it.checkouts()), (first, "1".into(), 2));
    }
}

#[tokio::test]
async fn a_stop_during_the_checkout_leaves_nothing() {
    let it = Fixture::new(&[("a", "1"), (".gitattributes", "a filter=slow")]);
    let began = it.workspace.join(".git/began");
    it.work.git(&["config", "filter.slow.smudge", &format!("touch '{}'; sleep 300", began.display())]);
    let (abort, place) = (CancellationToken::new(), it.place("1"));
    let stop = abort.clone();
    std::thread::spawn(move || {
        crate::testing::until("the checkout", || began.exists());
        stop.cancel();
    });
    let outcome = Worktree::create(&it.shell, &it.checkpoints, &it.workspace, &place, Start::AsItIs, &abort).await;
    assert!(matches!(outcome, Err(GitError::Aborted)), "{outcome:?}");
    assert_eq!((it.checkouts(), place.exists()), (1, false));
}

#[tokio::test]
async fn an_ignored_file_that_the_user_has_staged_merges_back() {
    let it = Fixture::new(&[(".gitignore", "*.lock")]);
    it.work.write("a.lock", "1");
    it.work.git(&["add", "--force", "a.lock"]);
    let worktree = it.as_it_is().await;
    write(&worktree, "a.lock", "2");
    assert!(it.integrate(&worktree).is_empty());
    assert_eq!(it.work.read("a.lock"), "2");
}

#[tokio::test]
async fn huge_files_come_from_the_commit_or_the_include_list_and_hinder_no_merge() {
    let huge = "x".repeat(101);
    let mut it =
        Fixture::new(&[("same", &huge), ("shrunk", &huge), ("deleted", &huge), (".worktreeinclude", "listed")]);
    it.checkpoints = it.checkpoints.with_limits(Limits { file_bytes: 100, ..Limits::default() });
    [("shrunk", "small"), ("untracked", &huge), ("listed", &huge)]
        .iter()
        .for_each(|(at, text)| it.work.write(at, text));
    fs::remove_file(it.workspace.join("deleted")).unwrap();
    let (before, worktree) = (it.take(&it.workspace), it.as_it_is().await);
    let sizes = ["same", "shrunk", "deleted", "untracked", "listed"].map(|at| read(&worktree, at).map(|it| it.len()));
    assert_eq!(sizes, [Some(101), Some(5), None, None, Some(101)]);
    write(&worktree, "new", "work");
    assert!(it.integrate(&worktree).is_empty());
    assert_eq!(it.checkpoints.changed_paths(&before, &it.take(&it.workspace)).unwrap(), ["new"]);
}

#[tokio::test]
async fn a_vanished_workspace_and_a_missing_git_are_named() {
    let mut it = Fixture::new(&[]);
    it.shell = shell_with(&it.home, &[("PATH", &it.home)]);
    assert!(matches!(it.create("1", Start::AsItIs).await, Err(GitError::NotInstalled)));
    it.workspace.push("gone");
    assert!(matches!(it.create("1", Start::AsItIs).await, Err(GitError::MissingWorkspace(_))));
}
