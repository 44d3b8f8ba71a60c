use super::*;

#[tokio::test]
async fn unmerged_commits_and_untracked_files_outlive_the_worktree() {
    let it = Fixture::new(&[("a", "1")]);
    let worktree = it.as_it_is().await;
    let left_behind = it.commit_in(&worktree.folder, "a", "first try");
    it.git_in(&worktree.folder, &["checkout", "--quiet", "--detach", "main"]);
    it.commit_in(&worktree.folder, "a", "second try");
    let last = it.commit_in(&worktree.folder, "b", "more");
    write(&worktree, "untracked", "notes");
    let content = it.take(&worktree.folder);

    let mut kept = it.remove().await.unwrap();
    it.work.git(&["reflog", "expire", "--expire=now", "--all"]);
    it.work.git(&["gc", "--quiet", "--prune=now"]);
    kept.sort_by_key(|name| name.ends_with(&last));
    assert_eq!(kept, [left_behind, last].map(|commit| format!("refs/workcenter/kept/{commit}")));
    let shown: Vec<_> = kept.iter().map(|name| it.work.git(&["show", &format!("{name}:a")])).collect();
    assert_eq!(shown, ["first try", "second try"]);
    assert_eq!((it.work.git(&["branch", "--list"]), it.checkouts()), ("* main".into(), 1));
    it.checkpoints.apply(&it.workspace, &worktree.base, &content).unwrap();
    assert_eq!(it.work.read("untracked"), "notes");
    assert!(it.remove().await.unwrap().is_empty() && !it.place("1").exists());
}

#[tokio::test]
async fn commits_that_a_branch_holds_need_no_ref() {
    let it = Fixture::new(&[]);
    let worktree = it.as_it_is().await;
    it.git_in(&worktree.folder, &["switch", "--quiet", "--create", "topic"]);
    let commit = it.commit_in(&worktree.folder, "a", "1");
    it.git_in(&worktree.folder, &["switch", "--quiet", "--orphan", "unborn"]);
    assert!(it.remove().await.unwrap().is_empty());
    assert_eq!(it.work.git(&["rev-parse", "topic"]), commit);
}

#[tokio::test]
async fn a_merged_branch_is_deleted_unless_the_user_has_made_it_theirs() {
    let (it, never) = (Fixture::new(&[("a", "1")]), CancellationToken::new());
    let worktree = it.as_it_is().await;
    let earlier = it.commit_in(&worktree.folder, "a", "2");
    let merged = it.commit_in(&worktree.folder, "a", "3");
    let later = it.commit_in(&worktree.folder, "a", "4");
    let branches = [("head", &merged), ("behind", &earlier), ("ahead", &later), ("out", &merged), ("set", &merged)];
    for (name, commit) in branches {
        it.work.git(&["branch", &format!("w/{name}"), commit]);
    }
    it.git_in(&worktree.folder, &["switch", "--quiet", "w/out"]);
    it.work.git(&["config", "branch.w/set.description", "Mine"]);
    let (git, digest) = (Upstream::new(&it.shell, &it.workspace, &never), guarded_digest(&it.workspace));
    for name in ["head", "behind", "ahead", "out", "set", "gone"] {
        git.retire(&format!("w/{name}"), &merged).await.unwrap();
    }
    git.retire("w/ahead", &"3f".repeat(20)).await.unwrap();
    assert_eq!(it.work.git(&["branch", "--format=%(refname:short)"]), "main\nw/ahead\nw/out\nw/set");
    assert_eq!(guarded_digest(&it.workspace), digest);
}

#[tokio::test]
async fn a_missing_worktree_is_reported_and_its_commits_are_still_kept() {
    let it = Fixture::new(&[]);
    let worktree = it.as_it_is().await;
    let commit = it.commit_in(&worktree.folder, "a", "1");
    fs::remove_dir_all(&worktree.folder).unwrap();
    assert!(matches!(it.create("1", Start::AsItIs).await, Err(GitError::MissingWorktree(_))));
    fs::remove_dir_all(it.home.join("worktrees")).unwrap();
    assert!(matches!(Worktree::open(&it.place("1")), Err(GitError::MissingWorktree(_))));
    assert_eq!((it.remove().await.unwrap(), it.checkouts()), (vec![format!("refs/workcenter/kept/{commit}")], 1));
}

#[tokio::test]
async fn other_worktrees_are_left_alone_even_one_whose_disk_is_away() {
    let it = Fixture::new(&[("a", "1")]);
    let users = it.work.path().with_file_name("users");
    it.work.git(&["worktree", "add", "--quiet", "--detach", users.to_str().unwrap()]);
    fs::remove_dir_all(users).unwrap();
    let (_, live) = (it.as_it_is().await, it.create("10", Start::AsItIs).await.unwrap());
    it.remove().await.unwrap();
    assert_eq!((it.checkouts(), it.git_in(&live.folder, &["ls-files"])), (3, "a".into()));
}

#[tokio::test]
async fn one_that_the_user_has_locked_is_skipped() {
    let it = Fixture::new(&[]);
    let worktree = it.as_it_is().await;
    it.git_in(&worktree.folder, &["worktree", "lock", "."]);
    assert!(matches!(it.remove().await, Err(GitError::Locked(_))));
    assert_eq!(Worktree::open(&it.place("1")).unwrap(), worktree);
}

#[tokio::test]
async fn a_place_that_holds_other_files_is_neither_used_nor_emptied() {
    let it = Fixture::new(&[]);
    fs::create_dir_all(it.place("1/notes")).unwrap();
    assert!(matches!(it.create("1", Start::AsItIs).await, Err(GitError::Occupied(_))));
    assert!(matches!(it.remove().await, Err(GitError::Occupied(_))) && it.place("1/notes").exists());
}

#[tokio::test]
async fn it_goes_though_the_workspace_is_gone_and_follows_no_link() {
    let it = Fixture::new(&[]);
    let (worktree, outside) = (it.as_it_is().await, Repository::new(&[("a", "1")]));
    std::os::unix::fs::symlink(outside.path(), worktree.folder.join("link")).unwrap();
    fs::set_permissions(&worktree.folder, fs::Permissions::from_mode(0o555)).unwrap();
    fs::remove_dir_all(&it.workspace).unwrap();
    it.remove().await.unwrap();
    assert_eq!((it.place("1").exists(), outside.read("a")), (false, "1".into()));
}
