use super::*;

fn write_all(it: &Fixture, paths: &[&str]) {
    paths.iter().for_each(|path| it.work.write(path, "content"));
}

#[test]
fn ignore_files_as_people_write_them_mean_what_they_mean_to_git() {
    let rules =
        "\u{feff}*.log\r\n!keep.log\r\n# note\r\n/top\r\nbuild/\r\n*.{js,css}\r\n[\r\n名字 一\r\ndocs/**/*.tmp  \r\n";
    let it = Fixture::new(&[(".gitignore", rules), ("sub/.gitignore", "!*.log\nlocal")]);
    write_all(&it, &["a.log", "keep.log", "top", "sub/top", "build/x", "sub/build", "a.js", "名字 一", "docs/a/b.tmp"]);
    write_all(&it, &["sub/b.log", "sub/local", "local", "private", "global"]);
    it.work.write(".git/info/exclude", "private\n");
    let global = it.home.path().join("ignore");
    fs::write(&global, "global\n").unwrap();
    it.work.git(&["config", "core.excludesFile", global.to_str().unwrap()]);
    let expected = [".gitignore", "a.js", "keep.log", "local", "sub/.gitignore", "sub/b.log", "sub/build", "sub/top"];
    assert_eq!(it.files(""), expected);
    it.work.git(&["add", "--all"]);
    assert_eq!(it.take(), it.work.git(&["write-tree"]));
}

#[test]
fn the_global_ignore_file_holds_in_a_plain_folder() {
    let Some(home) = crate::testing::apart() else { return crate::testing::Apart::new().passes() };
    fs::create_dir_all(home.join(".config/git")).unwrap();
    fs::write(home.join(".config/git/ignore"), "*.swp\n").unwrap();
    let it = Fixture::new(&[]);
    let tree = it.tree(&[("a", ""), ("a.swp", ""), (".gitignore", "b"), ("b", "")]);
    assert_eq!(it.checkpoints.changed_paths(EMPTY, &tree).unwrap(), [".gitignore", "a"]);
}

#[test]
fn a_tracked_file_is_held_though_ignored_in_every_form_of_index() {
    let forms: [&[&str]; 5] = [
        &["status"],
        &["update-index", "--index-version=4"],
        &["update-index", "--split-index"],
        &["update-index", "--skip-worktree", "dist/deep/kept.js"],
        &["sparse-checkout", "set", "--sparse-index", "dist"],
    ];
    for form in forms {
        let it = Fixture::new(&[("away/a", ""), ("dist/deep/kept.js", ""), ("kept.log", "")]);
        it.work.git(form);
        it.work.write(".gitignore", "dist/\n*.log\naway\n");
        write_all(&it, &["dist/deep/kept.js.map", "dist/built.js", "other.log", "late.log"]);
        it.work.git(&["add", "--force", "late.log"]);
        let _ = fs::remove_file(it.path("away/a"));
        assert_eq!(it.files(""), [".gitignore", "dist/deep/kept.js", "kept.log", "late.log"], "{form:?}");
    }
}

#[test]
fn a_repository_with_sha256_names_is_served() {
    let it = Fixture::new(&[]);
    it.work.git(&["init", "--quiet", "--object-format=sha256", "new"]);
    it.work.write("new/.gitignore", "*.log");
    write_all(&it, &["new/kept.log", "new/other.log"]);
    it.work.git(&["-C", "new", "add", "--force", ".gitignore", "kept.log"]);
    assert_eq!(it.files("new"), [".gitignore", "kept.log"]);
}

#[test]
fn a_damaged_index_is_an_error_rather_than_a_smaller_checkpoint() {
    let it = Fixture::new(&[("kept.log", "")]);
    it.work.write(".gitignore", "*.log");
    let index = fs::read(it.path(".git/index")).unwrap();
    it.work.write(".git/index", &index[..40]);
    assert!(matches!(it.checkpoints.take(it.work.path()), Err(CheckpointError::Index(_))));
}

#[test]
fn a_subfolder_obeys_the_rules_above_it_unless_they_ignore_all_of_it() {
    let it = Fixture::new(&[("apps/web/kept.log", "")]);
    it.work.write(".gitignore", "*.log\n/apps/web/out\nscratch/\n");
    it.work.write("apps/.gitignore", "*.tmp");
    write_all(&it, &["apps/web/a.log", "apps/web/out/a", "apps/web/a.tmp", "apps/web/a", "scratch/job/a"]);
    assert_eq!(it.files("apps/web"), ["a", "kept.log"]);
    assert_eq!(it.files("scratch/job"), ["a"]);
}

#[test]
fn submodules_and_nested_repositories_are_plain_files_under_their_own_rules() {
    let (it, library) = (Fixture::new(&[]), Repository::new(&[("lib.log", ""), (".gitignore", "built")]));
    let url = library.path().to_str().unwrap();
    it.work.git(&["-c", "protocol.file.allow=always", "submodule", "add", url, "vendor/lib"]);
    it.work.git(&["clone", "--quiet", url, "nested"]);
    it.work.write(".gitignore", "*.log\nvendor/\n");
    write_all(&it, &["vendor/lib/built", "vendor/lib/new", "vendor/other", "nested/built"]);
    let inner =
        ["nested/.gitignore", "nested/lib.log", "vendor/lib/.gitignore", "vendor/lib/lib.log", "vendor/lib/new"];
    assert_eq!(it.files(""), [&[".gitignore", ".gitmodules"], &inner[..]].concat());
}

#[test]
fn a_home_inside_the_workspace_is_left_alone_and_its_own_folders_are_served() {
    let it = Fixture::new(&[("a", ""), (".gitignore", "*.txt")]);
    let checkpoints = Checkpoints::open(&it.path("home/checkpoints"), &[it.path("home")]).unwrap();
    let it = Fixture { checkpoints, ..it };
    write_all(&it, &["home/config.toml", "home/worktrees/1/b.txt"]);
    assert_eq!(it.files(""), [".gitignore", "a"]);
    assert_eq!(it.files("home/worktrees/1"), ["b.txt"]);
    assert!(matches!(it.apply(EMPTY, &it.tree(&[("home/new", "")])), Err(CheckpointError::Diverged(_))));
}

#[test]
fn an_ignore_file_that_is_a_fifo_does_not_hang() {
    let it = Fixture::new(&[("a", "")]);
    it.make_fifo(".gitignore");
    assert_eq!(it.files(""), ["a"]);
}
