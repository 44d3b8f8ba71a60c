use super::*;

/// The worktree equals the workspace, its work comes back, and it goes without a trace.
async fn round_trip(it: &Fixture) {
    fs::write(it.workspace.join("untracked"), "mine").unwrap();
    let (before, worktree) = (it.take(&it.workspace), it.as_it_is().await);
    assert_eq!(it.checkpoints.patch(&before, &worktree.base, None, 1000).unwrap().text, "");
    assert!(worktree.folder.starts_with(it.place("1")));
    write(&worktree, "untracked", "work");
    assert_eq!(it.take(&it.workspace), before);
    assert!(it.integrate(&worktree).is_empty());
    assert_eq!(it.checkpoints.changed_paths(&before, &it.take(&it.workspace)).unwrap(), ["untracked"]);
    assert!(it.remove().await.unwrap().is_empty() && !it.place("1").exists());
}

/// The workspace is a new repository, made with these options.
fn initialised(options: &[&str]) -> Fixture {
    let it = Fixture::new(&[]);
    fs::remove_dir_all(it.workspace.join(".git")).unwrap();
    it.work.git(&[&["init", "--quiet"], options].concat());
    it
}

#[tokio::test]
async fn a_repository_with_no_commit_gets_a_copy() {
    let it = initialised(&[]);
    round_trip(&it).await;
    assert!(matches!(it.create("1", from("HEAD")).await, Err(GitError::UnknownRef(_))));
    assert_eq!(it.work.git(&["for-each-ref"]), "");
}

#[tokio::test]
async fn a_folder_that_is_no_repository_gets_a_copy() {
    let it = Fixture::new(&[("a/b", "1"), (".gitignore", "*.log")]);
    fs::remove_dir_all(it.workspace.join(".git")).unwrap();
    round_trip(&it).await;
    assert!(matches!(it.create("1", from("main")).await, Err(GitError::NotARepository { .. })));
}

#[tokio::test]
async fn a_branch_called_trunk_and_newer_formats_work() {
    let known = Repository::new(&[]).git(&["version"]);
    let minor: u32 = known.split('.').nth(1).unwrap().parse().unwrap();
    let reftable = (minor >= 45 || !known.contains(" 2.")).then_some("--ref-format=reftable");
    for option in ["--initial-branch=trunk", "--object-format=sha256"].into_iter().chain(reftable) {
        let it = initialised(&[option]);
        it.commit_in(&it.workspace, "a", "1");
        round_trip(&it).await;
        let commit = it.commit_in(&it.as_it_is().await.folder, "a", "2");
        assert_eq!(it.work.git(&["rev-parse", &it.remove().await.unwrap()[0]]), commit, "{option}");
    }
}

#[tokio::test]
async fn a_sparse_checkout_stays_sparse() {
    for index in ["--sparse-index", "--no-sparse-index"] {
        let it = Fixture::new(&[("here/a", "1"), ("away/b", "1")]);
        it.work.git(&["sparse-checkout", "set", "--cone", index, "here"]);
        round_trip(&it).await;
        let worktree = it.create("2", from("main")).await.unwrap();
        assert_eq!((read(&worktree, "here/a"), read(&worktree, "away/b")), (Some("1".into()), None));
        assert_eq!(it.git_in(&worktree.folder, &["status", "--short"]), "");
    }
}

#[tokio::test]
async fn a_file_in_lfs_arrives_and_comes_back_as_its_content_and_is_committed_as_a_pointer() {
    let it = Fixture::new(&[(".gitattributes", "*.bin filter=lfs -text\n")]);
    it.work.git(&["lfs", "install", "--local"]);
    it.commit_in(&it.workspace, "a.bin", "a picture");
    round_trip(&it).await;
    let worktree = it.create("2", from("main")).await.unwrap();
    assert_eq!(read(&worktree, "a.bin").unwrap(), "a picture");
    let commit = it.commit_in(&worktree.folder, "a.bin", "another picture");
    for commit in ["main", &commit] {
        assert!(it.work.git(&["show", &format!("{commit}:a.bin")]).contains("oid sha256:"), "{commit}");
    }
    assert!(it.integrate(&worktree).is_empty());
    assert_eq!(it.work.read("a.bin"), "another picture");
}

#[tokio::test]
async fn the_users_filters_make_the_files_and_one_that_fails_is_quoted() {
    let it = Fixture::new(&[("a.bin", "pointer"), (".gitattributes", "*.bin filter=store")]);
    it.work.git(&["config", "filter.store.smudge", "sed s/pointer/content/"]);
    assert_eq!(read(&it.create("2", from("main")).await.unwrap(), "a.bin").unwrap(), "content");
    it.work.git(&["config", "filter.store.smudge", "echo the store is away >&2; false"]);
    it.work.git(&["config", "filter.store.required", "true"]);
    let error = it.create("1", from("main")).await.unwrap_err();
    assert!(matches!(error, GitError::Failed { .. }) && error.to_string().contains("the store is away"), "{error}");
    assert_eq!((it.checkouts(), it.place("1").exists()), (2, false));
}

#[tokio::test]
async fn line_ends_that_git_would_convert_stay_as_the_user_has_them() {
    round_trip(&Fixture::new(&[("a.txt", "one\ntwo\n"), (".gitattributes", "*.txt text eol=crlf")])).await;
}

#[tokio::test]
async fn a_subfolder_has_its_counterpart_under_the_same_rules() {
    let mut it = Fixture::new(&[("apps/web/a", "1"), ("common", "1"), (".gitignore", "*.old")]);
    it.workspace.push("apps/web");
    it.work.write(".gitignore", "*.log");
    it.work.write("apps/web/now.old", "no longer ignored");
    round_trip(&it).await;
    let worktree = it.as_it_is().await;
    write(&worktree, "a.log", "");
    assert_eq!((it.take(&worktree.folder), read(&worktree, "../../common")), (worktree.base, Some("1".into())));
}

#[tokio::test]
async fn a_subfolder_that_was_never_committed_works_as_it_is_but_not_from_a_ref() {
    let mut it = Fixture::new(&[]);
    it.work.write("new/app/a", "1");
    it.workspace.push("new/app");
    round_trip(&it).await;
    assert!(matches!(it.create("1", from("main")).await, Err(GitError::FolderNotInCommit(_))));
    assert_eq!(it.checkouts(), 1);
}

#[tokio::test]
async fn a_worktree_or_a_submodule_can_be_the_workspace() {
    let mut it = Fixture::new(&[("a", "1")]);
    it.add_submodule("lib", Repository::new(&[("b", "1")]));
    for workspace in [it.create("item", Start::AsItIs).await.unwrap().folder, it.workspace.join("lib")] {
        it.workspace = workspace;
        round_trip(&it).await;
    }
    assert_eq!(it.checkouts(), 2);
}

#[tokio::test]
async fn submodules_come_from_the_users_copies_with_their_unpushed_commits_and_edits() {
    let (it, outer) = (Fixture::new(&[]), Fixture::new(&[("b", "recorded")]));
    let inner = Repository::new(&[("c", "deep")]);
    outer.work.git(&["-c", "protocol.file.allow=always", "submodule", "add", inner.path().to_str().unwrap(), "inner"]);
    outer.work.git(&["commit", "--quiet", "--message", "Nest"]);
    it.add_submodule("vendor/lib", outer.work);
    drop(inner);
    let library = it.workspace.join("vendor/lib");
    let unpushed = it.commit_in(&library, "b", "unpushed");
    it.work.write("vendor/lib/inner/c", "edited");
    let before = it.users_state();
    round_trip(&it).await;

    let recorded = it.create("2", from("main")).await.unwrap();
    assert_eq!(["vendor/lib/b", "vendor/lib/inner/c"].map(|at| read(&recorded, at).unwrap()), ["recorded", "deep"]);
    assert_eq!(it.git_in(&recorded.folder, &["status", "--short"]), "");
    let copy = it.as_it_is().await.folder.join("vendor/lib");
    assert_eq!(it.git_in(&copy, &["rev-parse", "HEAD"]), unpushed);
    let commit = it.commit_in(&copy, "b", "work");
    assert_eq!(it.git_in(&library, &["rev-parse", &it.remove().await.unwrap()[0]]), commit);
    assert_eq!(it.git_in(&library.join("inner"), &["worktree", "list"]).lines().count(), 2);
    assert_eq!((it.users_state(), it.work.read("vendor/lib/b")), (before, "unpushed".into()));
}

#[tokio::test]
async fn a_submodule_that_lacks_its_commit_is_named_and_one_not_checked_out_stays_empty() {
    let it = Fixture::new(&[]);
    it.add_submodule("lib", Repository::new(&[("b", "1")]));
    it.work.git(&["update-index", "--cacheinfo", &format!("160000,{},lib", "1".repeat(40))]);
    it.work.git(&["commit", "--quiet", "--message", "Move the library on"]);
    assert!(matches!(it.create("1", from("main")).await, Err(GitError::SubmoduleLacksCommit { .. })));
    it.work.git(&["submodule", "deinit", "--force", "lib"]);
    round_trip(&it).await;
}
