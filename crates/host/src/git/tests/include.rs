use std::os::unix::fs::symlink;
use std::time::Duration;

use super::*;

fn with_ignored_files() -> Fixture {
    let list = "\u{feff}# For the tests\r\n.env*\r\n!.env.live\r\nnode_modules/\r\nbuild/keep\r\nsrc\r\n";
    let it =
        Fixture::new(&[(".gitignore", ".env*\nnode_modules\nbuild\n"), ("src/a", "1"), (".worktreeinclude", list)]);
    for path in [".env", "app/.env", ".env.live", "node_modules/x/cli.js", "build/keep", "build/junk"] {
        it.work.write(path, "local");
    }
    symlink("x/cli.js", it.workspace.join("node_modules/cli")).unwrap();
    it
}

#[tokio::test]
async fn listed_ignored_files_are_copied_and_no_others() {
    let it = with_ignored_files();
    fs::set_permissions(it.workspace.join(".env"), fs::Permissions::from_mode(0o600)).unwrap();
    for (name, start) in [("1", Start::AsItIs), ("2", from("main"))] {
        let worktree = it.create(name, start).await.unwrap();
        let paths = [".env", "app/.env", "node_modules/cli", "build/keep", ".env.live", "build/junk"];
        assert_eq!(paths.map(|path| read(&worktree, path).is_some()), [true, true, true, true, false, false]);
        assert!(worktree.folder.join("node_modules/cli").is_symlink());
        assert_eq!(fs::metadata(worktree.folder.join(".env")).unwrap().permissions().mode() & 0o777, 0o600);
        assert_eq!(worktree.base, it.take(&it.workspace));
        assert_eq!(it.git_in(&worktree.folder, &["status", "--short"]), "");
    }
}

#[tokio::test]
async fn copies_never_merge_back_even_once_nothing_ignores_them() {
    let it = with_ignored_files();
    let worktree = it.as_it_is().await;
    [".gitignore", ".env", "node_modules/new", "src/a"].iter().for_each(|path| write(&worktree, path, "changed"));
    it.checkpoints.prune(std::slice::from_ref(&worktree.base), Duration::ZERO, 0).unwrap();
    let changed = it.checkpoints.changed_paths(&worktree.base, &it.take(&worktree.folder)).unwrap();
    assert_eq!(changed, [".gitignore", "src/a"]);
    assert!(it.integrate(&worktree).is_empty());
    assert_eq!([it.work.read(".env"), it.work.read("src/a")], ["local", "changed"]);
    it.remove().await.unwrap();
    it.checkpoints.prune(&[], Duration::ZERO, 0).unwrap();
    assert!(it.checkpoints.withheld(&worktree.folder).unwrap().is_empty());
}

#[tokio::test]
async fn a_subfolder_follows_both_lists_and_passes_its_copies_on() {
    let mut it = Fixture::new(&[("app/a", "1"), (".gitignore", "*.env\n.worktreeinclude")]);
    it.work.write(".worktreeinclude", "/top.env");
    it.work.write("app/.worktreeinclude", "/app.env");
    ["top.env", "app/app.env"].iter().for_each(|path| it.work.write(path, "local"));
    it.workspace.push("app");
    it.workspace = it.create("item", Start::AsItIs).await.unwrap().folder;
    let worktree = it.as_it_is().await;
    assert_eq!(["../top.env", "app.env"].map(|path| read(&worktree, path).unwrap()), ["local", "local"]);
}
